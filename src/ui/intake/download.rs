//! Fetches a log from a URL, without cookies or a referrer, and explains any failure to the user.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use js_sys::{Array, JSON, Object, Reflect, Uint8Array};
use leptos::prelude::*;
use logpleat_model::{Link, Origin, Remote, format};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AbortController, AbortSignal, Blob, ReadableStreamDefaultReader, ReferrerPolicy, RequestCache, RequestCredentials,
    RequestInit, Response, Url,
};

use crate::{
    dom, site,
    state::{LogInput, NoticeAction, Session},
};

/// Received bytes move into a `Blob` in parts of this size, so that the browser can page them out.
const PART_BYTES: u64 = 4 << 20;
/// How much of a response is checked for HTML.
const HEAD_BYTES: i32 = 256;

enum FetchError {
    /// CORS or the network failed. The browser does not tell a page which.
    Blocked,
    Status(u16),
    WebPage,
    Interrupted {
        received: u64,
    },
    NoAttachment,
    NoGistFile,
}

impl From<JsValue> for FetchError {
    fn from(_: JsValue) -> Self {
        Self::Blocked
    }
}

impl FetchError {
    fn explain(&self, remote: &Remote) -> String {
        let host = remote.host();
        let is_mixed_content = remote.address.starts_with("http:") && site::address().starts_with("https:");
        match self {
            Self::Blocked if site::is_standalone() => "This HTML file is not allowed to use the network.".to_owned(),
            Self::Blocked if !window().navigator().on_line() => "You are offline.".to_owned(),
            Self::Blocked if is_mixed_content => "A page on HTTPS may not fetch from an http:// address.".to_owned(),
            Self::Blocked => format!("{host} does not let other pages read it (CORS), or could not be reached."),
            Self::Status(401 | 403 | 404) | Self::WebPage if remote.is_gitlab_job() => {
                "GitLab gives a job's log only to those who are logged in, and logpleat sends no cookies.".to_owned()
            }
            Self::Status(status @ (401 | 403)) => {
                format!("{host} wants a login ({status}), and logpleat sends no cookies.")
            }
            Self::Status(status @ (404 | 410)) => {
                format!("{host} has nothing at that address ({status}). It may be private, or have expired.")
            }
            Self::Status(status) => format!("{host} answered with an error ({status})."),
            Self::WebPage => format!("{host} sent a web page, perhaps a login page, in place of the log."),
            Self::Interrupted { received } => format!("The connection was cut after {}.", format::size(*received)),
            Self::NoAttachment => format!("{host} did not include the attachment in its answer. It may be private."),
            Self::NoGistFile => "The gist has no file of that name.".to_owned(),
        }
    }
}

/// Fetches and opens the log at the link's URL. Without `has_consent`, asks the user before using an unknown host.
pub fn fetch(session: Session, link: Arc<Link>, has_consent: bool) {
    let Origin::Url { address, .. } = &link.origin else { return };
    let is_fetchable = |url: &Url| ["https:", "http:"].contains(&url.protocol().as_str());
    let Some(url) = Url::new_with_base(address, &site::address()).ok().filter(is_fetchable) else {
        return session
            .notices
            .show("That is not a web address. Give one that starts with https://, or drop the file here.".to_owned());
    };
    if !(url.username() + &url.password()).is_empty() {
        return session.notices.show(
            "That address has a login in it, which a page may not send. Download the log, then drop it here."
                .to_owned(),
        );
    }
    let fragment = url.hash();
    url.set_hash("");
    let mut remote = Remote::of(&url.href());
    let gist_listing = if fragment.starts_with("#file-") { remote.gist_listing() } else { None };
    let address = if gist_listing.is_some() { url.href() + &fragment } else { url.href() };
    let is_same_origin = window().location().origin().is_ok_and(|own| remote.address.starts_with(&(own + "/")));
    if !(has_consent || is_same_origin || remote.is_known()) {
        let text = format!(
            "Fetch “{}” from {}? That host will see your IP address. No cookies are sent.",
            remote.name,
            remote.host()
        );
        return session.notices.show_with_action(text, NoticeAction::Fetch(link));
    }
    let controller = AbortController::new().unwrap_throw();
    let signal = controller.signal();
    session.notices.clear();
    session.download.start(remote.name.clone(), controller);
    spawn_local(async move {
        let outcome = async {
            if let Some(listing) = gist_listing {
                let names = gist_file_names(&listing, &signal).await?;
                remote = remote.gist_file(&fragment, &names).ok_or(FetchError::NoGistFile)?;
            }
            download(session, &remote, &signal).await
        }
        .await;
        if signal.aborted() {
            return;
        }
        session.download.stop();
        // A followed link already has a history entry, and a typed URL has none.
        let is_followed_link = !link.name.is_empty()
            || window()
                .location()
                .hash()
                .is_ok_and(|hash| Link::parse(hash.trim_start_matches('#')).as_ref() == Ok(&link));
        match outcome {
            Ok(blob) => {
                let origin = Some(Origin::Url { address, fingerprint: None });
                let name = if link.name.is_empty() { remote.name } else { link.name.clone() };
                session.loader.open(LogInput {
                    origin,
                    link: is_followed_link.then_some(link),
                    is_from_history: has_consent,
                    ..LogInput::new(name, blob)
                });
            }
            Err(error) => {
                let text = format!(
                    "Could not fetch “{}”. {} Download the log, then drop it here.",
                    remote.name,
                    error.explain(&remote)
                );
                session.notices.show_with_action(text, NoticeAction::Visit(address));
                session.loader.pending_link.set(is_followed_link.then_some(link));
            }
        }
    });
}

async fn download(session: Session, remote: &Remote, signal: &AbortSignal) -> Result<Blob, FetchError> {
    let mut response = request(&remote.address, signal).await;
    for alternative in remote.alternatives() {
        if matches!(response, Err(FetchError::Blocked | FetchError::Status(404))) {
            response = request(&alternative, signal).await.or(response);
        }
    }
    let blob = read_body(session, &response?).await?;
    if is_web_page(&site::bytes(&blob.slice_with_i32_and_i32(0, HEAD_BYTES)?).await?) {
        return Err(FetchError::WebPage);
    }
    match &remote.attachment {
        Some(id) => attachment(&blob, id).await.ok_or(FetchError::NoAttachment),
        None => Ok(blob),
    }
}

async fn gist_file_names(listing: &str, signal: &AbortSignal) -> Result<Vec<String>, FetchError> {
    let gist = JsFuture::from(request(listing, signal).await?.json()?).await?;
    let files: Object = Reflect::get(&gist, &"files".into())?.dyn_into()?;
    Ok(Object::keys(&files).iter().filter_map(|name| name.as_string()).collect())
}

fn is_web_page(head: &[u8]) -> bool {
    let head = head.trim_ascii_start().to_ascii_lowercase();
    head.starts_with(b"<!doctype html") || head.starts_with(b"<html")
}

async fn request(address: &str, signal: &AbortSignal) -> Result<Response, FetchError> {
    let options = RequestInit::new();
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    // A cached answer may be stale, or allow another origin than this one.
    options.set_cache(RequestCache::NoStore);
    options.set_signal(Some(signal));
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(address, &options)).await?.dyn_into()?;
    if response.ok() { Ok(response) } else { Err(FetchError::Status(response.status())) }
}

async fn read_body(session: Session, response: &Response) -> Result<Blob, FetchError> {
    let total = response.headers().get("content-length")?.and_then(|length| length.parse().ok());
    let (mut parts, chunks, mut received) = (Vec::new(), Array::new(), 0);
    let Some(body) = response.body() else { return Ok(dom::join_blobs(&parts)) };
    let reader = ReadableStreamDefaultReader::new(&body)?;
    loop {
        let read = JsFuture::from(reader.read()).await.map_err(|_| FetchError::Interrupted { received })?;
        let chunk = Reflect::get(&read, &"value".into())?.dyn_into::<Uint8Array>().ok();
        let before = received;
        if let Some(chunk) = &chunk {
            chunks.push(chunk);
            received += u64::from(chunk.length());
        }
        if chunk.is_none() || received / PART_BYTES > before / PART_BYTES {
            parts.push(Blob::new_with_u8_array_sequence(&chunks)?);
            chunks.set_length(0);
        }
        if chunk.is_none() {
            return Ok(dom::join_blobs(&parts));
        }
        if let Some(download) = &mut *session.download.progress.write() {
            // The stated length is of the compressed body, if it is compressed.
            (download.received, download.total) = (received, total.filter(|&total| total >= received));
        }
    }
}

/// Extracts the base64 attachment from an answer of Bugzilla's REST API.
async fn attachment(answer: &Blob, id: &str) -> Option<Blob> {
    let answer = JSON::parse(&JsFuture::from(answer.text()).await.ok()?.as_string()?).ok()?;
    let data = ["attachments", id, "data"]
        .iter()
        .try_fold(answer, |inside, key| Reflect::get(&inside, &(*key).into()).ok())?;
    let bytes = STANDARD.decode(data.as_string()?.split_ascii_whitespace().collect::<String>()).ok()?;
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&bytes[..]))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_html_at_the_start_makes_a_web_page() {
        assert!(is_web_page(b"\n  <!DOCTYPE HTML>"));
        assert!(is_web_page(b"<html lang=en>"));
        assert!(!is_web_page(b"ERROR got <html> from upstream"));
        assert!(!is_web_page(b"<?xml version='1.0'?><testsuite>"));
    }
}

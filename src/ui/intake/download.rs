//! Fetches a log from a URL, without cookies or a referrer, and explains any failure to the user.

use std::{sync::Arc, time::Duration};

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

use super::web_page::{self, is_web_page};
use crate::{
    blob_builder::BlobBuilder,
    site,
    state::{LogInput, NoticeAction, Session},
};

/// The user gets advice if the host has sent nothing for this long. A browser waits for minutes before it gives up.
const PATIENCE: Duration = Duration::from_secs(8);

enum FetchError {
    /// CORS or the network failed. The browser does not tell a page which.
    Blocked,
    Status(u16),
    WebPage,
    Interrupted {
        received: u64,
    },
    NoRoom,
    NoAttachment,
    NoGistFile,
}

impl From<JsValue> for FetchError {
    fn from(_: JsValue) -> Self {
        Self::Blocked
    }
}

impl FetchError {
    /// Whether the host says that it is busy or down, so that another try may work.
    fn is_transient(&self) -> bool {
        matches!(self, Self::Status(408 | 429 | 502..=504))
    }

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
            Self::NoRoom => "The browser has no room for it.".to_owned(),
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
    let waiting = signal.clone();
    set_timeout(move || _ = (!waiting.aborted()).then(|| session.download.mark_overdue()), PATIENCE);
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
                    ..LogInput::new(name, blob)
                });
            }
            Err(error) if error.is_transient() => {
                let text = format!("Could not fetch “{}”. {} It may be busy.", remote.name, error.explain(&remote));
                session.notices.show_with_action(text, NoticeAction::Retry(link.clone()));
                session.loader.pending_link.set(is_followed_link.then_some(link));
            }
            Err(error) => {
                let is_guessed =
                    session.download.guessed_address.get_value() == address && matches!(error, FetchError::Blocked);
                let guess = if is_guessed {
                    " It had no scheme, so https:// was tried: write http:// if the host needs that."
                } else {
                    ""
                };
                let text = format!(
                    "Could not fetch “{}”. {}{guess} Download the log, then drop it here.",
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
    let response = response?;
    let is_html = response.headers().get("content-type")?.is_some_and(|stated| stated.contains("html"));
    let blob = read_body(session, &response).await?;
    if is_web_page(&site::bytes(&blob.slice_with_i32_and_i32(0, web_page::HEAD_BYTES)?).await?, is_html) {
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
    let received = BlobBuilder::default();
    let Some(body) = response.body() else { return Ok(received.blob()) };
    let reader = ReadableStreamDefaultReader::new(&body)?;
    loop {
        let read =
            JsFuture::from(reader.read()).await.map_err(|_| FetchError::Interrupted { received: received.size() })?;
        let Ok(chunk) = Reflect::get(&read, &"value".into())?.dyn_into::<Uint8Array>() else {
            return Ok(received.blob());
        };
        received.push(chunk).await.map_err(|_| FetchError::NoRoom)?;
        // The stated length is of the compressed body, if it is compressed.
        session.download.report(received.size(), total.filter(|&total| total >= received.size()));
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

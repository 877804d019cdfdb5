//! Fetches a log from an address, without cookies or a referrer, and says what went wrong if it cannot.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use js_sys::{Array, JSON, Reflect, Uint8Array};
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
    state::{Action, Download, Input, Session},
};

/// What has arrived moves into a Blob this often, where the browser can page it out.
const PART_BYTES: u64 = 4 << 20;
const HEAD_BYTES: i32 = 256;

enum Failure {
    /// The browser tells a page no more than this, whether the cause is CORS or the network.
    Blocked,
    Status(u16),
    WebPage,
    Cut {
        received: u64,
    },
    NoAttachment,
}

impl From<JsValue> for Failure {
    fn from(_: JsValue) -> Self {
        Self::Blocked
    }
}

impl Failure {
    fn explain(&self, remote: &Remote) -> String {
        let host = remote.host();
        let is_mixed = remote.address.starts_with("http:") && site::address().starts_with("https:");
        match self {
            Self::Blocked if site::is_one_file() => "This HTML file is not allowed to use the network.".to_owned(),
            Self::Blocked if !window().navigator().on_line() => "You are offline.".to_owned(),
            Self::Blocked if is_mixed => "A page on HTTPS may not fetch from an http:// address.".to_owned(),
            Self::Blocked => format!("{host} does not let other pages read it (CORS), or could not be reached."),
            Self::Status(status @ (401 | 403)) => {
                format!("{host} wants a login ({status}), and logpleat sends no cookies.")
            }
            Self::Status(status @ (404 | 410)) => {
                format!("{host} has nothing at that address ({status}). It may be private, or have expired.")
            }
            Self::Status(status) => format!("{host} answered with an error ({status})."),
            Self::WebPage => format!("{host} sent a web page, perhaps a login page, in place of the log."),
            Self::Cut { received } => format!("The connection was cut after {}.", format::size(*received)),
            Self::NoAttachment => format!("{host} did not include the attachment in its answer. It may be private."),
        }
    }
}

/// Without `has_consent`, it asks before it fetches from a host that it does not know.
pub fn fetch(session: Session, link: Arc<Link>, has_consent: bool) {
    let Origin::Url { address, .. } = &link.origin else { return };
    let is_fetchable = |url: &Url| ["https:", "http:"].contains(&url.protocol().as_str());
    let Some(url) = Url::new_with_base(address, &site::address()).ok().filter(is_fetchable) else {
        return session
            .tell("That is not a web address. Give one that starts with https://, or drop the file here.".to_owned());
    };
    if !(url.username() + &url.password()).is_empty() {
        return session.tell(
            "That address has a login in it, which a page may not send. Download the log, then drop it here."
                .to_owned(),
        );
    }
    url.set_hash("");
    let (address, remote) = (url.href(), Remote::of(&url.href()));
    let is_own = window().location().origin().is_ok_and(|own| remote.address.starts_with(&(own + "/")));
    if !(has_consent || is_own || remote.is_known()) {
        let text = format!(
            "Fetch “{}” from {}? That host will see your IP address. No cookies are sent.",
            remote.name,
            remote.host()
        );
        return session.offer(text, Action::Fetch(link));
    }
    let controller = AbortController::new().unwrap_throw();
    let signal = controller.signal();
    session.notice.set(None);
    session.set_download(Some(controller));
    session.download.set(Some(Download { name: remote.name.clone(), received: 0, total: None }));
    spawn_local(async move {
        let outcome = download(session, &remote, &signal).await;
        if signal.aborted() {
            return;
        }
        session.set_download(None);
        // Only a link has an entry in the history already.
        let followed = window()
            .location()
            .hash()
            .is_ok_and(|hash| Link::parse(hash.trim_start_matches('#')).as_ref() == Ok(&link));
        match outcome {
            Ok(blob) => {
                let origin = Some(Origin::Url { address, fingerprint: None });
                session.open(Input { origin, link: followed.then_some(link), ..Input::new(remote.name, blob) });
            }
            Err(failure) => {
                let text = format!(
                    "Could not fetch “{}”. {} Download the log, then drop it here.",
                    remote.name,
                    failure.explain(&remote)
                );
                session.offer(text, Action::Visit(address));
                session.awaited.set(followed.then_some(link));
            }
        }
    });
}

async fn download(session: Session, remote: &Remote, signal: &AbortSignal) -> Result<Blob, Failure> {
    let mut response = request(&remote.address, signal).await;
    if let Some(fallback) =
        remote.fallback.as_ref().filter(|_| matches!(response, Err(Failure::Blocked | Failure::Status(404))))
    {
        response = request(fallback, signal).await.or(response);
    }
    let blob = receive(session, &response?).await?;
    let head = site::bytes(&blob.slice_with_i32_and_i32(0, HEAD_BYTES)?).await?.to_ascii_lowercase();
    if [&b"<!doctype html"[..], b"<html"].iter().any(|start| head.trim_ascii_start().starts_with(start)) {
        return Err(Failure::WebPage);
    }
    match &remote.attachment {
        Some(id) => attachment(&blob, id).await.ok_or(Failure::NoAttachment),
        None => Ok(blob),
    }
}

async fn request(address: &str, signal: &AbortSignal) -> Result<Response, Failure> {
    let options = RequestInit::new();
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    // A cached answer may be stale, or allow another origin than this one.
    options.set_cache(RequestCache::NoStore);
    options.set_signal(Some(signal));
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(address, &options)).await?.dyn_into()?;
    if response.ok() { Ok(response) } else { Err(Failure::Status(response.status())) }
}

async fn receive(session: Session, response: &Response) -> Result<Blob, Failure> {
    let total = response.headers().get("content-length")?.and_then(|length| length.parse().ok());
    let (mut parts, chunks, mut received) = (Vec::new(), Array::new(), 0);
    let Some(body) = response.body() else { return Ok(dom::join_blobs(&parts)) };
    let reader = ReadableStreamDefaultReader::new(&body)?;
    loop {
        let read = JsFuture::from(reader.read()).await.map_err(|_| Failure::Cut { received })?;
        let chunk = Reflect::get(&read, &"value".into())?.dyn_into::<Uint8Array>().ok();
        let before = received;
        received +=
            chunk.iter().inspect(|chunk| _ = chunks.push(chunk)).map(|chunk| u64::from(chunk.length())).sum::<u64>();
        if chunk.is_none() || received / PART_BYTES > before / PART_BYTES {
            parts.push(Blob::new_with_u8_array_sequence(&chunks)?);
            chunks.set_length(0);
        }
        if chunk.is_none() {
            return Ok(dom::join_blobs(&parts));
        }
        if let Some(download) = &mut *session.download.write() {
            // The stated length is of the compressed body, if it is compressed.
            (download.received, download.total) = (received, total.filter(|&total| total >= received));
        }
    }
}

async fn attachment(answer: &Blob, id: &str) -> Option<Blob> {
    let answer = JSON::parse(&JsFuture::from(answer.text()).await.ok()?.as_string()?).ok()?;
    let data = ["attachments", id, "data"]
        .iter()
        .try_fold(answer, |inside, key| Reflect::get(&inside, &(*key).into()).ok())?;
    let bytes = STANDARD.decode(data.as_string()?.split_ascii_whitespace().collect::<String>()).ok()?;
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&bytes[..]))).ok()
}

//! Follows a feed: opens what has come so far, and then passes on each new part.

use std::{sync::Arc, time::Duration};

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::{Link, format, served::FeedEvent};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::AbortController;

use crate::{
    blob_builder::BlobBuilder,
    dom,
    state::{LogInput, Session},
};

/// The time between updates, which leaves the page time to draw.
const UPDATE_INTERVAL: Duration = Duration::from_millis(80);
const SNIFFED_BYTES: u32 = 512;
/// Chromium fails to read the `Blob`s if about 500 MB of them are made at once.
const MAX_BACKLOG_BYTES: u64 = 400_000_000;

/// One answer of a feed.
pub struct FeedPart {
    pub bytes: Uint8Array,
    /// How many more bytes are ready now.
    pub backlog: u64,
    /// What has happened since the last part. It is reported once all bytes before it have been given.
    pub event: Option<FeedEvent>,
}

impl FeedPart {
    pub fn only(event: Option<FeedEvent>) -> Self {
        Self { bytes: Uint8Array::new_with_length(0), backlog: 0, event }
    }
}

pub trait Feed: 'static {
    /// Returns the next bytes. It may wait for some, or return none.
    async fn next(&mut self) -> FeedPart;

    /// Whether the input has an end that is worth waiting for if it is no text.
    fn is_pipe(&self) -> bool;
}

/// `link` has the log's name, and the view and the options to open it with.
pub fn follow(session: Session, mut feed: impl Feed, link: Arc<Link>) {
    let controller = AbortController::new().unwrap_throw();
    let signal = controller.signal();
    session.download.start(link.name.clone(), controller);
    spawn_local(async move {
        let (mut received, mut wanted, mut has_line, mut is_packed) = (BlobBuilder::default(), None, false, false);
        let (event, is_mid_line) = loop {
            let FeedPart { bytes, backlog, event } = feed.next().await;
            if signal.aborted() {
                return;
            }
            if received.size + u64::from(bytes.length()) + backlog > MAX_BACKLOG_BYTES {
                session.download.stop();
                return session.notices.show(format!(
                    "“{}” already has over {}, which is too much to follow. Open it as a file, or follow its end with: tail -f FILE | logpleat open",
                    link.name,
                    format::size(MAX_BACKLOG_BYTES)
                ));
            }
            is_packed |= received.size == 0
                && feed.is_pipe()
                && is_archive_or_compressed(&bytes.slice(0, SNIFFED_BYTES).to_vec());
            has_line = has_line || bytes.to_vec().contains(&b'\n');
            let (is_mid_line, is_empty) = (bytes.at(-1).is_some_and(|last| last != b'\n'), bytes.length() == 0);
            received.push(bytes);
            let wanted = *wanted.get_or_insert(received.size + backlog);
            session.download.report(received.size, Some(wanted).filter(|&wanted| wanted > received.size));
            if event.is_some_and(FeedEvent::is_final) || (has_line && !is_packed && received.size >= wanted) {
                break (event, is_mid_line);
            } else if is_empty {
                dom::sleep(UPDATE_INTERVAL).await;
            }
        };
        let (input, live) =
            (LogInput { link: Some(link.clone()), ..LogInput::new(&link.name, received.blob()) }, session.live);
        if event.is_some_and(FeedEvent::is_final) {
            let truncation_reason = (event == Some(FeedEvent::Failed)).then(|| "The input broke off.".to_owned());
            return session.loader.open(LogInput { truncation_reason, ..input });
        }
        let feed_id = live.start(received);
        live.is_mid_line.set(is_mid_line);
        session.loader.open(LogInput { is_live: true, ..input });
        pass_on(session, feed, feed_id).await;
    });
}

/// Text has no zero bytes, unless it is UTF-16.
fn is_archive_or_compressed(head: &[u8]) -> bool {
    head.contains(&0) && !head.starts_with(b"\xff\xfe") && !head.starts_with(b"\xfe\xff")
}

async fn pass_on(session: Session, mut feed: impl Feed, feed_id: u32) {
    let (live, mut waiting) = (session.live, None);
    while live.is_current(feed_id) && !untrack(|| live.has_ended()) {
        let is_opening = session.loader.opening_name.read_untracked().is_some();
        if !is_opening && !live.is_shown.get_untracked() {
            return;
        }
        if is_opening || untrack(|| session.live_hold()).is_some() {
            dom::sleep(UPDATE_INTERVAL).await;
            continue;
        }
        // The user may have paused, or opened another log, while a part was on its way.
        let Some(FeedPart { bytes, backlog, event }) = waiting.take() else {
            waiting = Some(feed.next().await);
            continue;
        };
        let lines = session.log.progress.read_untracked().last_line;
        live.append(bytes);
        event.into_iter().for_each(|event| live.report(event, lines));
        if backlog == 0 {
            dom::sleep(UPDATE_INTERVAL).await;
        }
    }
}

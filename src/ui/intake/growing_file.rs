//! Follows a dropped file by its handle, in a browser that gives one.

use std::sync::Arc;

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::{Link, Origin, served::FeedEvent};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::{
    live::{self, Feed, FeedPart},
    stored::FileHandle,
};
use crate::{site, state::Session};

const MAX_READ_BYTES: u64 = 4 << 20;
/// A file that was truncated may have grown past its old size by the next look, so its last bytes are compared.
const TAIL_BYTES: usize = 256;

/// Reads the shown log again through its handle, in the same view, and goes on reading.
pub fn follow_shown(session: Session) {
    let Some((log, handle)) = session.log.current.get_untracked().zip(session.loader.shown_handle()) else { return };
    // The file may have changed since it was dropped, so the link has no fingerprint to check.
    let link = Link {
        origin: Origin::Url { address: String::new(), fingerprint: None },
        ..log.link(session.pane.view.get_untracked(), None)
    };
    live::follow(
        session,
        FileFeed { handle: handle.unchecked_into(), offset: 0, tail: Vec::new(), is_missing: false },
        Arc::new(link),
    );
}

struct FileFeed {
    handle: FileHandle,
    offset: u64,
    /// The bytes just before `offset`.
    tail: Vec<u8>,
    is_missing: bool,
}

impl Feed for FileFeed {
    async fn next(&mut self) -> FeedPart {
        let file = self.handle.file().await.map(JsCast::unchecked_into::<Blob>);
        let was_missing = std::mem::replace(&mut self.is_missing, file.is_err());
        let Ok(file) = file else { return FeedPart::only((!was_missing).then_some(FeedEvent::Removed)) };
        let start = self.offset - self.tail.len() as u64;
        let slice = file.slice_with_f64_and_f64(start as f64, (start + MAX_READ_BYTES) as f64).unwrap_throw();
        // A read fails if the file has changed since it was looked at. The next one tries again.
        let Ok(bytes) = site::bytes(&slice).await else { return FeedPart::only(None) };
        let Some(new) = bytes.strip_prefix(&self.tail[..]) else {
            let line_end: &[u8] = if self.tail.ends_with(b"\n") { b"" } else { b"\n" };
            (self.offset, self.tail) = (0, Vec::new());
            return FeedPart { bytes: line_end.into(), backlog: file.size() as u64, event: Some(FeedEvent::Truncated) };
        };
        (self.offset, self.tail) =
            (self.offset + new.len() as u64, bytes[bytes.len().saturating_sub(TAIL_BYTES)..].to_vec());
        FeedPart {
            bytes: Uint8Array::from(new),
            backlog: (file.size() as u64).saturating_sub(self.offset),
            event: None,
        }
    }

    fn is_pipe(&self) -> bool {
        false
    }
}

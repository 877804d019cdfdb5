//! Follows a dropped file by its handle, in a browser that gives one.

use std::sync::Arc;

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::{Link, Origin, served::FeedStatus, tail::Tail};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::{
    live::{self, Feed},
    stored::FileHandle,
};
use crate::{site, state::Session};

const MAX_READ_BYTES: u64 = 4 << 20;

/// Reads the shown log again through its handle, in the same view, and goes on reading.
pub fn follow_shown(session: Session) {
    let Some((log, handle)) = session.log.current.get_untracked().zip(session.loader.shown_handle()) else { return };
    // The file may have changed since it was dropped, so the link has no fingerprint to check.
    let link = Link {
        origin: Origin::Url { address: String::new(), fingerprint: None },
        ..log.link(session.pane.view.get_untracked(), None)
    };
    let feed = FileFeed { handle: handle.unchecked_into(), tail: Tail::default(), status: FeedStatus::default() };
    live::follow(session, feed, Arc::new(link));
}

struct FileFeed {
    handle: FileHandle,
    tail: Tail,
    status: FeedStatus,
}

impl FileFeed {
    /// Returns `None` if the file is missing, or has changed since it was looked at.
    async fn read(&mut self) -> Option<Vec<u8>> {
        let file = self.handle.file().await;
        self.status.is_missing = file.is_err();
        let (file, start): (Blob, _) = (file.ok()?.unchecked_into(), self.tail.read_offset());
        let slice = file.slice_with_f64_and_f64(start as f64, (start + MAX_READ_BYTES) as f64).ok()?;
        let read = site::bytes(&slice).await.ok()?;
        let lines = self.tail.take(&read, &mut self.status);
        self.status.is_mid_line = self.tail.has_half_line();
        self.status.backlog = (file.size() as u64).saturating_sub(start + read.len() as u64);
        Some(lines)
    }
}

impl Feed for FileFeed {
    async fn next(&mut self) -> Option<(Uint8Array, FeedStatus)> {
        self.status.backlog = 0;
        let lines = self.read().await.unwrap_or_default();
        Some((Uint8Array::from(&lines[..]), self.status))
    }
}

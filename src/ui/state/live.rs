//! A log that is still being written: all that has come of it, and whether it is being followed.

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::served::FeedEvent;
use web_sys::Blob;

use crate::{blob_builder::BlobBuilder, worker_handle::WorkerHandle};

#[derive(Clone, Copy)]
pub struct LiveState {
    worker: WorkerHandle,
    /// The worker needs all of it again after a crash, or for other parse options.
    received: StoredValue<BlobBuilder, LocalStorage>,
    /// Counts the starts and stops, so that an earlier feed can tell that it is no longer wanted.
    feed_id: StoredValue<u32>,
    /// The shown log is the live one.
    pub is_shown: RwSignal<bool>,
    pub is_paused: RwSignal<bool>,
    /// The last line has no line end yet, so it is not shown.
    pub is_mid_line: RwSignal<bool>,
    /// The latest event, and how many lines had come by then.
    pub event: RwSignal<Option<(FeedEvent, u32)>>,
}

impl LiveState {
    pub(super) fn new(worker: WorkerHandle) -> Self {
        let (feed_id, is_shown, is_paused, is_mid_line, event) = Default::default();
        Self {
            worker,
            received: StoredValue::new_local(BlobBuilder::default()),
            feed_id,
            is_shown,
            is_paused,
            is_mid_line,
            event,
        }
    }

    /// Starts on a new feed, with what has come of it. Returns the feed's id.
    pub fn start(self, received: BlobBuilder) -> u32 {
        self.stop();
        self.received.set_value(received);
        self.feed_id.get_value()
    }

    pub(super) fn stop(self) {
        *self.feed_id.write_value() += 1;
        self.received.set_value(BlobBuilder::default());
        [self.is_shown, self.is_paused, self.is_mid_line].into_iter().for_each(|flag| flag.set(false));
        self.event.set(None);
    }

    pub fn is_current(self, feed_id: u32) -> bool {
        self.feed_id.get_value() == feed_id
    }

    pub fn has_ended(self) -> bool {
        self.event.read().is_some_and(|(event, _)| event.is_final())
    }

    /// Whether more of the shown log may come.
    pub fn is_growing(self) -> bool {
        self.is_shown.get() && !self.has_ended()
    }

    pub fn blob(self) -> Blob {
        self.received.read_value().blob()
    }

    pub fn append(self, bytes: Uint8Array) {
        if bytes.length() > 0 {
            self.is_mid_line.set(bytes.at(-1) != Some(b'\n'));
            self.worker.append(bytes.clone());
            self.received.write_value().push(bytes);
        }
    }

    pub fn report(self, event: FeedEvent, lines: u32) {
        self.event.set(Some((event, lines)));
        if event.is_final() {
            self.worker.end_input();
        }
    }
}

//! A log that is still being written: all that has come of it, and how much of that the worker has.

use std::rc::Rc;

use js_sys::Uint8Array;
use leptos::prelude::*;
use logpleat_model::served::{FeedEnd, FeedStatus};
use web_sys::Blob;

use super::LogInput;
use crate::{blob_builder::BlobBuilder, worker_handle::WorkerHandle};

/// Whether the feed answers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Connection {
    #[default]
    Open,
    Retrying,
    /// The command has most likely stopped. It is still asked now and then, because a tunnel may come back.
    Lost,
}

#[derive(Clone, Copy)]
pub struct LiveState {
    worker: WorkerHandle,
    /// The worker needs all of it again after a crash, or for other parse options.
    received: StoredValue<Rc<BlobBuilder>, LocalStorage>,
    /// How much of `received` the worker has. It has less while the log is held.
    shown_bytes: StoredValue<u64>,
    /// What the worker has been told of missing lines.
    truncation_reason: StoredValue<Option<&'static str>>,
    /// Counts the starts and stops, so that an earlier feed can tell that it is no longer wanted.
    feed_id: StoredValue<u32>,
    /// The shown log is the live one.
    pub is_shown: RwSignal<bool>,
    pub is_paused: RwSignal<bool>,
    pub connection: RwSignal<Connection>,
    /// The feed's status after the shown bytes.
    pub status: RwSignal<FeedStatus>,
}

impl LiveState {
    pub(super) fn new(worker: WorkerHandle) -> Self {
        let (shown_bytes, truncation_reason, feed_id, is_shown, is_paused, connection, status) = Default::default();
        let received = StoredValue::new_local(Rc::default());
        Self { worker, received, shown_bytes, truncation_reason, feed_id, is_shown, is_paused, connection, status }
    }

    /// Starts on a new feed, with what has come of it. Returns the feed's id.
    pub fn start(self, received: Rc<BlobBuilder>, status: FeedStatus, connection: Connection) -> u32 {
        self.stop();
        self.shown_bytes.set_value(received.size());
        self.received.set_value(received);
        self.status.set(status);
        self.connection.set(connection);
        self.truncation_reason.set_value(untrack(|| self.missing_lines()));
        self.feed_id.get_value()
    }

    pub(super) fn stop(self) {
        *self.feed_id.write_value() += 1;
        self.received.set_value(Rc::default());
        self.is_shown.set(false);
        self.is_paused.set(false);
    }

    pub fn is_current(self, feed_id: u32) -> bool {
        self.feed_id.get_value() == feed_id
    }

    pub fn has_ended(self) -> bool {
        self.status.read().reached_end().is_some()
    }

    /// Whether more of the shown log may come.
    pub fn is_growing(self) -> bool {
        self.is_shown.get() && !self.has_ended()
    }

    /// Says why later lines are missing, if they are.
    pub fn missing_lines(self) -> Option<&'static str> {
        match (self.status.read().reached_end(), self.connection.get()) {
            (Some(FeedEnd::Failed), _) | (None, Connection::Lost) => {
                Some("The input broke off, so later lines are missing.")
            }
            (Some(FeedEnd::NoRoom), _) => Some("The browser had no room for more, so later lines are missing."),
            _ => None,
        }
    }

    /// Gives `input` all that has been shown so far.
    pub(super) fn fill(self, input: &mut LogInput) {
        input.blob = self.blob();
        input.is_live = !untrack(|| self.has_ended());
        input.truncation_reason = self.truncation_reason.get_value().map(str::to_owned);
    }

    /// All that has been shown so far.
    pub(super) fn blob(self) -> Blob {
        self.received.read_value().slice(0..self.shown_bytes())
    }

    pub fn shown_bytes(self) -> u64 {
        self.shown_bytes.get_value()
    }

    pub fn append(self, bytes: Uint8Array) {
        *self.shown_bytes.write_value() += u64::from(bytes.length());
        self.worker.append(bytes);
    }

    pub fn set_status(self, status: FeedStatus) {
        self.status.set(status);
        self.report_missing_lines();
        if status.reached_end().is_some() {
            self.worker.end_input();
        }
    }

    /// Tells the worker whether lines are missing, so that all that is made from the log says so.
    pub fn report_missing_lines(self) {
        let reason = untrack(|| self.missing_lines());
        if reason != self.truncation_reason.get_value() {
            self.truncation_reason.set_value(reason);
            self.worker.set_truncation_reason(reason.map(str::to_owned));
        }
    }
}

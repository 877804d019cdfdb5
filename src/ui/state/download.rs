//! The download that is in progress. There is at most one.

use leptos::prelude::*;
use web_sys::AbortController;

#[derive(Clone, PartialEq)]
pub struct DownloadProgress {
    pub name: String,
    pub received: u64,
    pub total: Option<u64>,
    /// The first bytes should have come by now.
    pub is_overdue: bool,
}

#[derive(Clone, Copy)]
pub struct DownloadState {
    controller: StoredValue<Option<AbortController>, LocalStorage>,
    pub progress: RwSignal<Option<DownloadProgress>>,
    /// The last address that the user typed without a scheme, as it was completed.
    pub guessed_address: StoredValue<String>,
}

impl DownloadState {
    pub(super) fn new() -> Self {
        Self {
            controller: StoredValue::new_local(None),
            progress: RwSignal::new(None),
            guessed_address: StoredValue::default(),
        }
    }

    /// Stops any earlier download.
    pub fn start(self, name: String, controller: AbortController) {
        self.stop();
        self.controller.set_value(Some(controller));
        self.progress.set(Some(DownloadProgress { name, received: 0, total: None, is_overdue: false }));
    }

    pub fn report(self, received: u64, total: Option<u64>) {
        if let Some(download) = &mut *self.progress.write() {
            (download.received, download.total) = (received, total);
        }
    }

    pub fn mark_overdue(self) {
        self.progress.write().iter_mut().for_each(|download| download.is_overdue = true);
    }

    /// Hides the progress, and aborts the request if it is still running.
    pub fn stop(self) {
        self.progress.set(None);
        if let Some(controller) = self.controller.write_value().take() {
            controller.abort();
        }
    }
}

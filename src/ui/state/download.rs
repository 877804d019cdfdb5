//! The download that is in progress. There is at most one.

use leptos::prelude::*;
use web_sys::AbortController;

#[derive(Clone, PartialEq)]
pub struct DownloadProgress {
    pub name: String,
    pub received: u64,
    pub total: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct DownloadState {
    controller: StoredValue<Option<AbortController>, LocalStorage>,
    pub progress: RwSignal<Option<DownloadProgress>>,
}

impl DownloadState {
    pub(super) fn new() -> Self {
        Self { controller: StoredValue::new_local(None), progress: RwSignal::new(None) }
    }

    /// Stops any earlier download.
    pub fn start(self, name: String, controller: AbortController) {
        self.stop();
        self.controller.set_value(Some(controller));
        self.progress.set(Some(DownloadProgress { name, received: 0, total: None }));
    }

    /// Hides the progress, and aborts the request if it is still running.
    pub fn stop(self) {
        self.progress.set(None);
        if let Some(controller) = self.controller.write_value().take() {
            controller.abort();
        }
    }
}

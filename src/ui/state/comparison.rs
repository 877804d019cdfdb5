//! The comparison of the open log with a good run.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{CompareReply, Overview, Request, RunDiff};
use wasm_bindgen_futures::spawn_local;

use super::{LogInput, NoticeState, Pane, PanelLayout, ReloadCopies, ReloadCopy};
use crate::worker_handle::WorkerHandle;

#[derive(Clone)]
pub struct GoodRun {
    pub input: LogInput,
    /// Until the worker acknowledges this id, its replies are about an earlier good run.
    unacknowledged_id: Option<u32>,
    /// `None` until both logs have been read.
    pub diff: Option<Arc<RunDiff>>,
}

#[derive(Clone, Copy)]
pub struct ComparisonState {
    worker: WorkerHandle,
    pane: Pane,
    layout: PanelLayout,
    notices: NoticeState,
    copies: ReloadCopies,
    last_id: StoredValue<u32>,
    pub(super) reload_copy: RwSignal<Option<ReloadCopy>>,
    pub good_run: RwSignal<Option<GoodRun>, LocalStorage>,
    /// The compared log, while its good run is open in its place.
    pub(super) left: StoredValue<Option<LogInput>, LocalStorage>,
}

impl ComparisonState {
    pub(super) fn new(
        worker: WorkerHandle,
        pane: Pane,
        layout: PanelLayout,
        notices: NoticeState,
        copies: ReloadCopies,
    ) -> Self {
        let (last_id, reload_copy, good_run) = (StoredValue::new(0), RwSignal::new(None), RwSignal::new_local(None));
        Self {
            worker,
            pane,
            layout,
            notices,
            copies,
            last_id,
            reload_copy,
            good_run,
            left: StoredValue::new_local(None),
        }
    }

    pub fn start(self, input: LogInput) {
        self.stop();
        self.reload_copy.set(self.copies.keep_log(&input));
        self.send(input);
    }

    /// Compares with the good run from before a reload or Back.
    pub(super) fn restore(self, copy: ReloadCopy) {
        self.reload_copy.set(Some(copy.clone()));
        spawn_local(async move {
            let input = copy.log().await;
            if self.reload_copy.get_untracked().as_ref() != Some(&copy) {
                return;
            }
            match input {
                Some(input) => self.send(input),
                None => {
                    self.stop();
                    self.notices.add(format!("The good run {}. Choose it again with Compare.", copy.why_missing()));
                }
            }
        });
    }

    fn send(self, input: LogInput) {
        let id = self.last_id.get_value() + 1;
        self.last_id.set_value(id);
        self.worker.compare(id, input.log_blob());
        self.layout.hides_side.set(false);
        self.good_run.set(Some(GoodRun { input, unacknowledged_id: Some(id), diff: None }));
    }

    pub fn stop(self) {
        self.reload_copy.set(None);
        if self.good_run.write().take().is_some() {
            self.worker.send(Request::StopComparing);
            self.pane.change(|view| view.filter.only_new = false);
        }
    }

    /// Compares a log that has been read again with the same good run.
    pub(super) fn on_log_reloaded(self) {
        let previous = self.good_run.write().take();
        previous.into_iter().for_each(|good_run| self.send(good_run.input));
    }

    pub(super) fn on_log_opened(self, good_run: Option<LogInput>) {
        self.good_run.set(None);
        self.reload_copy.set(None);
        good_run.into_iter().for_each(|input| self.start(input));
    }

    pub(super) fn on_acknowledged(self, id: u32) {
        if let Some(good_run) = &mut *self.good_run.write_untracked()
            && good_run.unacknowledged_id == Some(id)
        {
            good_run.unacknowledged_id = None;
        }
    }

    /// Returns the log's new overview, if the reply completes the comparison.
    pub(super) fn on_reply(self, reply: CompareReply) -> Option<Overview> {
        let good_run = self.good_run.get_untracked().filter(|good_run| good_run.unacknowledged_id.is_none())?;
        match reply {
            CompareReply::Done(diff, overview) => {
                self.good_run.set(Some(GoodRun { diff: Some(Arc::new(*diff)), ..good_run }));
                Some(*overview)
            }
            CompareReply::Failed(reason) => {
                self.stop();
                self.notices.show(format!("Could not compare with “{}”. {reason}", good_run.input.name));
                None
            }
        }
    }
}

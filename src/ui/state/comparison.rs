//! The comparison of the open log with a good run.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{CompareReply, Overview, Request, RunDiff};

use super::{LogInput, NoticeState, Pane, PanelLayout};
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
    last_id: StoredValue<u32>,
    pub good_run: RwSignal<Option<GoodRun>, LocalStorage>,
}

impl ComparisonState {
    pub(super) fn new(worker: WorkerHandle, pane: Pane, layout: PanelLayout, notices: NoticeState) -> Self {
        Self { worker, pane, layout, notices, last_id: StoredValue::new(0), good_run: RwSignal::new_local(None) }
    }

    pub fn start(self, input: LogInput) {
        self.stop();
        let id = self.last_id.get_value() + 1;
        self.last_id.set_value(id);
        self.worker.compare(id, input.log_blob());
        self.layout.hides_side.set(false);
        self.good_run.set(Some(GoodRun { input, unacknowledged_id: Some(id), diff: None }));
    }

    pub fn stop(self) {
        if self.good_run.write().take().is_some() {
            self.worker.send(Request::StopComparing);
            self.pane.change(|view| view.filter.only_new = false);
        }
    }

    /// A reloaded log keeps its good run. Any other log is compared with its own `good_run`, if it has one.
    pub(super) fn on_log_opened(self, opened: &LogInput, is_reload: bool) {
        let previous = self.good_run.write().take().map(|good_run| good_run.input);
        if let Some(input) = if is_reload { previous } else { opened.good_run.as_deref().cloned() } {
            self.start(input);
        }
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

//! The open log, and what the worker has reported about it.

use std::{collections::BTreeMap, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{
    Fingerprint, LineNo, Link, Origin, Overview, ParseOptions, Preview, Progress, Request, RowKey, Slots, TimeStats,
    View,
};

use crate::worker_handle::WorkerHandle;

/// The facts about a log that are fixed once it has opened.
#[derive(PartialEq)]
pub struct OpenLog {
    pub id: u32,
    pub name: String,
    /// How the address bar refers to the log.
    pub origin: Origin,
    pub fingerprint: Fingerprint,
    /// What its marks and masks are stored under: the hash of its fingerprint, unless it has grown or is growing.
    pub key: String,
    pub parse_options: ParseOptions,
    pub is_excerpt: bool,
    /// How many values the sender of the link masked.
    pub masked: u32,
    /// The number of lines, if the log is a masked copy with all of them.
    pub count: Option<u32>,
}

impl OpenLog {
    /// A link to this log that shows `view`, with the row `at` on top.
    pub fn link(&self, view: View, at: Option<RowKey>) -> Link {
        Link {
            origin: self.origin.clone(),
            name: self.name.clone(),
            parse_options: self.parse_options.clone(),
            view,
            at,
            masked: self.masked,
            count: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct LogState {
    worker: WorkerHandle,
    pub current: RwSignal<Option<Arc<OpenLog>>>,
    pub progress: RwSignal<Progress>,
    pub time_stats: Memo<TimeStats>,
    pub overview: RwSignal<Option<Arc<Overview>>>,
    /// A live log's overview that is waiting to be shown.
    pub(super) newer_overview: StoredValue<Option<Overview>>,
    /// The answer to the last [`Self::request_preview`].
    pub preview: RwSignal<Result<Preview, String>>,
    /// The answers to [`Self::request_slots`]. A value is `None` until its answer arrives.
    pub slots: RwSignal<BTreeMap<Option<LineNo>, Option<Arc<Slots>>>>,
}

impl LogState {
    pub(super) fn new(worker: WorkerHandle) -> Self {
        let progress = RwSignal::new(Progress::default());
        Self {
            worker,
            current: RwSignal::new(None),
            progress,
            time_stats: Memo::new(move |_| progress.read().clock),
            overview: RwSignal::new(None),
            newer_overview: StoredValue::new(None),
            preview: RwSignal::new(Ok(Preview::default())),
            slots: RwSignal::default(),
        }
    }

    /// Replaces the current log with one that is still being read.
    pub(super) fn start(self, log: Arc<OpenLog>) {
        self.overview.set(None);
        self.newer_overview.set_value(None);
        self.progress.set(Progress { reading: true, ..Progress::default() });
        self.current.set(Some(log));
        self.slots.write().clear();
    }

    /// Not tracked: views read `current` instead.
    pub fn is_open(self) -> bool {
        self.current.read_untracked().is_some()
    }

    pub fn is_analysed(self) -> bool {
        self.overview.read().as_ref().is_some_and(|overview| !overview.is_partial)
    }

    /// Asks how the lines from `line` on would be parsed with `options`.
    pub fn request_preview(self, options: ParseOptions, line: LineNo) {
        self.worker.send(Request::Preview(Box::new(options), line));
    }

    /// Asks what varies in the pattern of `line`, or, without a line, for the fields of the whole log.
    pub fn request_slots(self, line: Option<LineNo>) {
        if !self.slots.read_untracked().contains_key(&line) {
            self.slots.write().insert(line, None);
            self.worker.send(Request::Slots(line));
        }
    }
}

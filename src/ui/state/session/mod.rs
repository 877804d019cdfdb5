//! Which log is open, how far it has been read, and what the reader needs to be told.

mod bundling;
mod comparing;
mod opening;
mod replies;

use std::{collections::BTreeMap, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{LineNo, Link, Overview, ParseOptions, PreviewLine, Progress, Request, Slots, TimeStats};

use self::{comparing::GoodRun, opening::Inputs};
use super::{Action, Bundle, Layout, Notice, OpenLog, Pane, Sharing, Storage, TimelineState};
use crate::worker_link::Line;

#[derive(Clone, PartialEq)]
pub struct Download {
    pub name: String,
    pub received: u64,
    pub total: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Session {
    line: Line,
    inputs: StoredValue<Inputs, LocalStorage>,
    pub log: RwSignal<Option<Arc<OpenLog>>>,
    /// The name of a log that has nothing to show yet.
    pub opening: RwSignal<Option<String>>,
    pub download: RwSignal<Option<Download>>,
    /// A link whose log the reader has yet to drop.
    pub awaited: RwSignal<Option<Arc<Link>>>,
    pub progress: RwSignal<Progress>,
    pub clock: Memo<TimeStats>,
    pub overview: RwSignal<Option<Arc<Overview>>>,
    pub good: RwSignal<Option<GoodRun>, LocalStorage>,
    pub notice: RwSignal<Option<Notice>>,
    /// The answer to the last [`Session::ask_preview`].
    pub preview: RwSignal<Result<Vec<PreviewLine>, String>>,
    /// What [`Session::ask_slots`] has found; `None` while it is looking.
    pub slots: RwSignal<BTreeMap<Option<LineNo>, Option<Arc<Slots>>>>,
    /// A session with a made-up log and no worker, to be drawn out of sight.
    pub understudy: RwSignal<Option<Session>>,
    pub bundle: Bundle,
    pub layout: Layout,
    pub storage: Storage,
    pub pane: Pane,
    pub timeline: TimelineState,
    pub sharing: Sharing,
}

impl Session {
    pub fn start() -> Self {
        let session = Self::without_worker();
        session.start_worker();
        session
    }

    fn without_worker() -> Self {
        let (line, log) = (Line(StoredValue::new_local(Default::default())), RwSignal::new(None));
        let (progress, pane) = (RwSignal::new(Progress::default()), Pane::new(line));
        let notice = RwSignal::new(None);
        let storage = Storage::new(notice);
        Self {
            line,
            inputs: StoredValue::new_local(Inputs::default()),
            log,
            opening: RwSignal::new(None),
            download: RwSignal::new(None),
            awaited: RwSignal::new(None),
            progress,
            clock: Memo::new(move |_| progress.read().clock),
            overview: RwSignal::new(None),
            good: RwSignal::new_local(None),
            notice,
            slots: RwSignal::default(),
            understudy: RwSignal::new(None),
            bundle: Bundle::new(),
            layout: Layout::default(),
            storage,
            preview: RwSignal::new(Ok(Vec::new())),
            pane,
            timeline: TimelineState::new(line),
            sharing: Sharing::new(line, log, pane, storage),
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn is_analysed(self) -> bool {
        self.overview.read().as_ref().is_some_and(|overview| !overview.is_partial)
    }

    pub fn tell(self, text: String) {
        self.notice.set(Some(Notice { text, action: None }));
    }

    pub fn offer(self, text: String, action: Action) {
        self.notice.set(Some(Notice { text, action: Some(action) }));
    }

    pub fn refuse(self, name: &str, reason: &str) {
        self.tell(format!("Could not open “{name}”. {reason}"));
    }

    /// With a log open, the notice is all that tells of a link that is waiting, so that goes too.
    pub fn dismiss(self) {
        self.notice.set(None);
        if self.log.read_untracked().is_some() {
            self.awaited.set(None);
        }
    }

    pub fn ask_preview(self, reading: ParseOptions) {
        let line = untrack(|| self.pane.cursor.get().or(self.pane.place())).map_or(1, |key| key.line);
        self.line.send(&Request::Preview(Box::new(reading), line));
    }

    /// What varies in the pattern of a line, or without one the fields of the whole log.
    pub fn ask_slots(self, line: Option<LineNo>) {
        if !self.slots.read_untracked().contains_key(&line) {
            self.slots.write().insert(line, None);
            self.line.send(&Request::Slots(line));
        }
    }

    /// Opens a finding's evidence and goes to the best of it.
    pub fn show_finding(self, at: usize) {
        if let Some(line) =
            self.overview.read_untracked().as_ref().and_then(|overview| Some(overview.findings.get(at)?.line()))
        {
            self.layout.finding.set(Some(at));
            self.pane.reveal_line(line);
        }
    }
}

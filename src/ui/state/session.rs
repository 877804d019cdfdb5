//! Which log is open, how far it has been read, and what the reader needs to be told.

use std::{collections::BTreeMap, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{
    Clock, Fingerprint, LineNo, Link, Origin, Overview, PreviewLine, Progress, Reading, Reply, Request, Slots, View,
    wording,
};
use web_sys::AbortController;

use super::{Action, Input, Layout, Notice, OpenLog, Pane, Sharing, Storage, TimelineState};
use crate::{
    dom,
    worker_link::{Line, WorkerLink},
};

const NO_WORKER: &str = "The log reader could not be started. Reload the page, or try a current browser.";
/// Back and Forward can return to this many of the logs that were open in this tab.
const RECENT_LOGS: usize = 8;

#[derive(Clone)]
struct Submitted {
    id: u32,
    input: Input,
    /// It is being read again, as after a crash, and its view is to be kept.
    is_again: bool,
}

#[derive(Default)]
struct Inputs {
    last_id: u32,
    shown: Option<Submitted>,
    /// Sent to the worker and not answered yet, oldest first.
    waiting: Vec<Submitted>,
    recent: Vec<(Arc<OpenLog>, Input)>,
    download: Option<AbortController>,
}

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
    pub clock: Memo<Clock>,
    pub overview: RwSignal<Option<Arc<Overview>>>,
    pub notice: RwSignal<Option<Notice>>,
    /// The answer to the last [`Session::ask_preview`].
    pub preview: RwSignal<Result<Vec<PreviewLine>, String>>,
    /// What [`Session::ask_slots`] has found; `None` while it is looking.
    pub slots: RwSignal<BTreeMap<Option<LineNo>, Option<Arc<Slots>>>>,
    pub layout: Layout,
    pub storage: Storage,
    pub pane: Pane,
    pub timeline: TimelineState,
    pub sharing: Sharing,
}

impl Session {
    pub fn start() -> Self {
        let (line, log) = (Line(StoredValue::new_local(None)), RwSignal::new(None));
        let (progress, pane) = (RwSignal::new(Progress::default()), Pane::new(line));
        let notice = RwSignal::new(None);
        let storage = Storage::new(notice);
        let session = Self {
            line,
            inputs: StoredValue::new_local(Inputs::default()),
            log,
            opening: RwSignal::new(None),
            download: RwSignal::new(None),
            awaited: RwSignal::new(None),
            progress,
            clock: Memo::new(move |_| progress.read().clock),
            overview: RwSignal::new(None),
            notice,
            slots: RwSignal::default(),
            layout: Layout::default(),
            storage,
            preview: RwSignal::new(Ok(Vec::new())),
            pane,
            timeline: TimelineState::new(line),
            sharing: Sharing::new(line, log, pane, storage),
        };
        session.start_worker();
        session
    }

    pub fn current() -> Self {
        expect_context()
    }

    fn start_worker(self) {
        // The crash handler drops the link that called it, so it waits until that call is over.
        let link = WorkerLink::start(move |reply| self.receive(reply), move || queue_microtask(move || self.recover()));
        if link.is_err() {
            self.tell(NO_WORKER.to_owned());
        }
        self.line.0.set_value(link.ok());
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

    pub fn open(self, mut input: Input) {
        if let Some(link) = &input.link {
            input.opening.reading.clone_from(&link.reading);
        }
        self.notice.set(None);
        self.set_download(None);
        self.submit(input, false);
    }

    /// Stops the download before it, if any.
    pub fn set_download(self, download: Option<AbortController>) {
        self.download.set(None);
        std::mem::replace(&mut self.inputs.write_value().download, download).inspect(AbortController::abort);
    }

    fn submit(self, input: Input, is_again: bool) {
        if self.line.0.read_value().is_none() {
            self.start_worker();
        }
        let mut inputs = self.inputs.write_value();
        inputs.last_id += 1;
        if let Some(link) = &*self.line.0.read_value() {
            link.open(inputs.last_id, &input.blob, &input.opening);
            self.opening.set(Some(input.name.clone()));
        }
        let id = inputs.last_id;
        inputs.waiting.push(Submitted { id, input, is_again });
    }

    /// Reads the open log again from its start, keeping the view.
    pub fn read_again(self) {
        if let Some(shown) = self.inputs.with_value(|inputs| inputs.shown.clone()) {
            self.submit(shown.input, true);
        }
    }

    /// Reads the open log another way, keeping the view.
    pub fn read_as(self, reading: Reading) {
        if let Some(mut shown) = self.inputs.with_value(|inputs| inputs.shown.clone()) {
            // The times that it was drawn on may be about to change.
            self.pane.filter(|filter| filter.time = None);
            shown.input.opening.reading = reading;
            self.notice.set(None);
            self.submit(shown.input, true);
        }
    }

    pub fn ask_preview(self, reading: Reading) {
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

    fn copy(self, text: Result<(String, u32), String>) {
        wasm_bindgen_futures::spawn_local(async move {
            match text {
                Ok((text, lines)) if dom::copy(&text).await => {
                    self.pane.announce(format!("Copied {}", wording::count(lines, "line")))
                }
                Ok(_) => self.tell("The browser refused the clipboard. Download the lines from Share.".to_owned()),
                Err(reason) => self.tell(reason),
            }
        });
    }

    /// The reader's own marks stay, whatever a link or the history brings.
    fn with_own_marks(self, mut view: View, log: &Fingerprint) -> View {
        view.marks.extend(self.storage.marks(log));
        view.marks.sort();
        view.marks.dedup();
        view
    }

    /// Shows a link's view if its log is open, or was not long ago. Says whether it did.
    pub fn return_to(self, link: &Arc<Link>, is_own: bool) -> bool {
        let is_it = |log: &OpenLog| match &link.origin {
            Origin::File(wanted) => wanted.hash == log.fingerprint.hash,
            wanted => *wanted == log.origin,
        };
        if let Some(log) = self.log.get_untracked().filter(|log| is_it(log) && log.reading == link.reading) {
            // Going back undoes a move, never a mark.
            let marks = if is_own { self.pane.view.read_untracked().marks.clone() } else { link.view.marks.clone() };
            self.pane.restore(self.with_own_marks(View { marks, ..link.view.clone() }, &log.fingerprint), link.at);
            return true;
        }
        let recent = self.inputs.read_value().recent.iter().find(|recent| is_it(&recent.0)).cloned();
        recent.map(|(_, input)| self.open(Input { link: Some(link.clone()), ..input })).is_some()
    }

    pub fn cancel(self) {
        self.opening.set(None);
        self.line.send(&Request::Cancel);
    }

    pub fn close(self) {
        self.line.send(&Request::Close);
        self.set_download(None);
        self.forget();
        self.awaited.set(None);
        self.notice.set(None);
    }

    fn forget(self) {
        self.inputs.update_value(|inputs| (inputs.shown, inputs.waiting) = (None, Vec::new()));
        self.opening.set(None);
        self.sharing.close();
        self.log.set(None);
    }

    /// Takes an answered input off the waiting list, with those before it, which the worker has dropped.
    fn answered(self, id: u32) -> Option<Submitted> {
        let mut inputs = self.inputs.write_value();
        let position = inputs.waiting.iter().position(|input| input.id == id)?;
        let input = inputs.waiting.drain(..=position).next_back();
        if inputs.waiting.is_empty() {
            self.opening.set(None);
        }
        input
    }

    /// The link whose view a newly opened log should show, once the reader is told of any mismatch.
    fn link_for(self, input: &Input, found: &Fingerprint) -> Option<Arc<Link>> {
        let link = input.link.clone().or(self.awaited.get_untracked())?;
        match &link.origin {
            Origin::Url { fingerprint: Some(then), .. } if then.hash != found.hash && input.link.is_some() => {
                self.notice.set(Some(Notice::changed(then.size, found.size)));
            }
            Origin::File(wanted) | Origin::Url { fingerprint: Some(wanted), .. } if wanted.hash != found.hash => {
                self.notice.set(Some(Notice::other_file(link)));
                return None;
            }
            _ => {}
        }
        self.awaited.set(None);
        Some(link)
    }

    fn opened(self, submitted: Submitted, fingerprint: Fingerprint) {
        let Submitted { id, input, is_again } = &submitted;
        let link = (!is_again).then(|| self.link_for(input, &fingerprint)).flatten();
        let (view, at) = match &link {
            // The reader's own copy turns out to be the one that a link wants read another way.
            Some(link) if link.reading != input.opening.reading => {
                return self.open(Input { link: Some(link.clone()), ..input.clone() });
            }
            Some(link) => (link.view.clone(), link.at),
            None if *is_again => untrack(|| (self.pane.view.get(), self.pane.place())),
            None => Default::default(),
        };
        if !is_again && input.link.is_none() {
            *self.pane.jumps.write() += 1;
        }
        let (origin, is_excerpt) =
            (input.origin(&fingerprint), input.opening.packing.is_some_and(|packing| packing.excerpt));
        let masked = input.link.as_ref().map_or(0, |link| link.masked);
        self.sharing.forget();
        self.overview.set(None);
        self.progress.set(Progress { reading: true, ..Progress::default() });
        let (name, reading) = (input.name.clone(), input.opening.reading.clone());
        let log = Arc::new(OpenLog { id: *id, name, origin, fingerprint, reading, is_excerpt, masked });
        self.log.set(Some(log.clone()));
        self.slots.write().clear();
        self.layout.finding.set(None);
        self.pane.begin(self.with_own_marks(view, &log.fingerprint), at);

        let mut inputs = self.inputs.write_value();
        inputs.recent.retain(|recent| recent.0.origin != log.origin);
        inputs.recent.insert(0, (log, input.clone()));
        inputs.recent.truncate(RECENT_LOGS);
        inputs.shown = Some(submitted);
    }

    fn receive(self, reply: Reply) {
        match reply {
            Reply::Opened { log, fingerprint } => {
                if let Some(submitted) = self.answered(log) {
                    self.opened(submitted, fingerprint);
                }
            }
            Reply::Refused { log, reason } => {
                let Some(submitted) = self.answered(log) else { return };
                self.refuse(&submitted.input.name, &reason);
                if submitted.is_again
                    && self
                        .log
                        .read_untracked()
                        .as_ref()
                        .is_some_and(|log| log.reading == submitted.input.opening.reading)
                {
                    self.line.send(&Request::Close);
                    self.forget();
                }
            }
            Reply::Progress(progress) => {
                self.pane.progressed(&progress);
                self.progress.set(progress);
            }
            Reply::Timeline(request, timeline) => self.timeline.shown.set(Some((request, Arc::new(*timeline)))),
            Reply::Preview(preview) => self.preview.set(preview),
            Reply::Share { ticket, reply } => self.sharing.receive(ticket, reply),
            Reply::Analysed(overview) => {
                self.timeline.begin(overview.timeline.clone());
                self.pane.analysed(overview.failure);
                self.overview.set(Some(Arc::new(*overview)));
            }
            Reply::Rows { ticket, window } => self.pane.receive_rows(ticket, window),
            Reply::Hits(hits) => self.pane.receive_hits(hits),
            Reply::Detail(detail) => self.pane.receive_detail(detail),
            Reply::Slots(line, slots) => _ = self.slots.write().insert(line, Some(Arc::new(slots))),
            Reply::Text(text) => self.copy(text),
            Reply::Trouble(reason) => self.tell(format!("Could not read the log any further. {reason}")),
        }
    }

    /// Replaces a crashed worker and gives it the shown log again, unless that is what it crashed on the last time.
    fn recover(self) {
        self.line.0.set_value(None);
        let (shown, opening) = self.inputs.with_value(|inputs| (inputs.shown.clone(), inputs.waiting.last().cloned()));
        let is_unfinished = self.overview.read_untracked().is_none();
        let crashed_again = |log: &Submitted| log.is_again && (is_unfinished || opening.is_some());
        let advice = "It may be too large for this browser's memory: try a part of it, or reload the page.";
        match (&shown, &opening) {
            (None, None) => return self.tell(NO_WORKER.to_owned()),
            (_, Some(log)) => {
                self.refuse(&log.input.name, &format!("The log reader crashed and was replaced. {advice}"))
            }
            (Some(log), None) if crashed_again(log) => {
                self.refuse(&log.input.name, &format!("The log reader crashed twice. {advice}"))
            }
            (Some(_), None) => self.tell("The log reader crashed and was replaced. The log was read again.".to_owned()),
        }
        self.inputs.write_value().waiting.clear();
        self.opening.set(None);
        if shown.is_none_or(|shown| opening.as_ref().map_or(crashed_again(&shown), |opening| opening.is_again)) {
            self.forget();
        } else {
            self.read_again();
        }
    }
}

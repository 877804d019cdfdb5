//! Which log is open, how far it has been read, and what the reader needs to be told.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Clock, Overview, Progress, Reply, Request};
use web_sys::Blob;

use super::Pane;
use crate::worker_link::WorkerLink;

const NO_WORKER: &str = "The log reader could not be started. Reload the page, or try a current browser.";

#[derive(Clone)]
struct Input {
    id: u32,
    name: String,
    blob: Blob,
    /// It is being read again after a crash, and its view is to be kept.
    is_recovery: bool,
}

#[derive(Default)]
struct Inputs {
    last_id: u32,
    shown: Option<Input>,
    /// Sent to the worker and not answered yet, oldest first.
    waiting: Vec<Input>,
}

#[derive(Clone, Copy)]
pub struct Session {
    link: StoredValue<Option<WorkerLink>, LocalStorage>,
    inputs: StoredValue<Inputs, LocalStorage>,
    /// The open log's id and name.
    pub log: RwSignal<Option<(u32, String)>>,
    /// The name of a log that has nothing to show yet.
    pub opening: RwSignal<Option<String>>,
    pub progress: RwSignal<Progress>,
    pub clock: Memo<Clock>,
    pub overview: RwSignal<Option<Arc<Overview>>>,
    pub notice: RwSignal<Option<String>>,
    pub pane: Pane,
}

impl Session {
    pub fn start() -> Self {
        let link = StoredValue::new_local(None);
        let progress = RwSignal::new(Progress::default());
        let session = Self {
            link,
            inputs: StoredValue::new_local(Inputs::default()),
            log: RwSignal::new(None),
            opening: RwSignal::new(None),
            progress,
            clock: Memo::new(move |_| progress.read().clock),
            overview: RwSignal::new(None),
            notice: RwSignal::new(None),
            pane: Pane::new(link),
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
        self.link.set_value(link.ok());
    }

    fn send(self, request: &Request) {
        self.link.with_value(|link| link.iter().for_each(|link| link.send(request)));
    }

    pub fn tell(self, notice: String) {
        self.notice.set(Some(notice));
    }

    pub fn refuse(self, name: &str, reason: &str) {
        self.tell(format!("Could not open “{name}”. {reason}"));
    }

    pub fn open(self, name: String, blob: Blob) {
        self.notice.set(None);
        self.submit(Input { id: 0, name, blob, is_recovery: false });
    }

    fn submit(self, mut input: Input) {
        if self.link.read_value().is_none() {
            self.start_worker();
        }
        self.inputs.update_value(|inputs| {
            inputs.last_id += 1;
            input.id = inputs.last_id;
            inputs.waiting.push(input.clone());
        });
        if let Some(link) = &*self.link.read_value() {
            link.open(input.id, &input.blob);
            self.opening.set(Some(input.name));
        }
    }

    /// Reads the open log again from its start, keeping the view.
    pub fn read_again(self) {
        if let Some(shown) = self.inputs.with_value(|inputs| inputs.shown.clone()) {
            self.submit(Input { is_recovery: true, ..shown });
        }
    }

    pub fn cancel(self) {
        self.opening.set(None);
        self.send(&Request::Cancel);
    }

    pub fn close(self) {
        self.send(&Request::Close);
        self.forget();
        self.notice.set(None);
    }

    fn forget(self) {
        self.inputs.update_value(|inputs| (inputs.shown, inputs.waiting) = (None, Vec::new()));
        self.opening.set(None);
        self.log.set(None);
    }

    /// Takes an answered input off the waiting list, with those before it, which the worker has dropped.
    fn answered(self, id: u32) -> Option<Input> {
        let mut inputs = self.inputs.write_value();
        let position = inputs.waiting.iter().position(|input| input.id == id)?;
        let input = inputs.waiting.drain(..=position).next_back();
        if inputs.waiting.is_empty() {
            self.opening.set(None);
        }
        input
    }

    fn receive(self, reply: Reply) {
        match reply {
            Reply::Opened { log } => {
                let Some(input) = self.answered(log) else { return };
                self.overview.set(None);
                self.progress.set(Progress { reading: true, ..Progress::default() });
                self.log.set(Some((input.id, input.name.clone())));
                self.pane.begin(input.is_recovery);
                self.inputs.write_value().shown = Some(input);
            }
            Reply::Refused { log, reason } => {
                let Some(input) = self.answered(log) else { return };
                self.refuse(&input.name, &reason);
                if input.is_recovery {
                    self.send(&Request::Close);
                    self.forget();
                }
            }
            Reply::Progress(progress) => {
                self.progress.set(progress);
                self.pane.refresh();
            }
            Reply::Analysed(overview) => {
                self.overview.set(Some(Arc::new(*overview)));
                self.pane.analysed();
            }
            Reply::Rows { ticket, window } => self.pane.receive_rows(ticket, window),
            Reply::Hits(hits) => self.pane.receive_hits(hits),
            Reply::Detail(detail) => self.pane.receive_detail(detail),
            Reply::Trouble(reason) => self.tell(format!("Could not read the log any further. {reason}")),
        }
    }

    /// Replaces a crashed worker and gives it the shown log again, unless that is what it crashed on the last time.
    fn recover(self) {
        self.link.set_value(None);
        let (shown, opening) = self.inputs.with_value(|inputs| (inputs.shown.clone(), inputs.waiting.last().cloned()));
        let is_unfinished = self.overview.read_untracked().is_none();
        let crashed_again = |input: &Input| input.is_recovery && (is_unfinished || opening.is_some());
        let advice = "It may be too large for this browser's memory: try a part of it, or reload the page.";
        match (&shown, &opening) {
            (None, None) => return self.tell(NO_WORKER.to_owned()),
            (_, Some(input)) => self.refuse(&input.name, &format!("The log reader crashed and was replaced. {advice}")),
            (Some(input), None) if crashed_again(input) => {
                self.refuse(&input.name, &format!("The log reader crashed twice. {advice}"))
            }
            (Some(_), None) => self.tell("The log reader crashed and was replaced. The log was read again.".to_owned()),
        }
        self.inputs.write_value().waiting.clear();
        self.opening.set(None);
        if shown.is_none_or(|shown| opening.as_ref().map_or(crashed_again(&shown), |opening| opening.is_recovery)) {
            self.forget();
        } else {
            self.read_again();
        }
    }
}

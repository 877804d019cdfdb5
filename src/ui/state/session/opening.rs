//! Hands logs to the worker, and takes up the one that it opens.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Fingerprint, Link, Origin, ParseOptions, Progress, Request, View};
use web_sys::AbortController;

use super::Session;
use crate::{
    state::{Input, Notice, OpenLog},
    worker_link::{Links, WorkerLink},
};

/// A worker never gives memory back, nor at once what it has unpacked. So one that holds this much is not used again.
const HEAVY_BYTES: u64 = 32 << 20;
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
pub(super) struct Inputs {
    last_id: u32,
    shown: Option<Submitted>,
    /// Sent to the worker and not answered yet, oldest first.
    waiting: Vec<Submitted>,
    recent: Vec<(Arc<OpenLog>, Input)>,
    download: Option<AbortController>,
}

impl Session {
    fn new_worker(self) -> Option<WorkerLink> {
        // The crash handler drops the link that called it, so it waits until that call is over.
        let on_reply = move |reply| logpleat_wire::decode(&reply).map(|reply| self.receive(reply));
        let link = WorkerLink::start(on_reply, move || queue_microtask(move || self.recover()));
        link.inspect_err(|_| self.tell(NO_WORKER.to_owned())).ok()
    }

    pub(super) fn start_worker(self) {
        self.line.0.set_value(Links { current: self.new_worker(), next: None });
    }

    fn is_heavy(self) -> bool {
        let good_bytes = self.good.read_untracked().as_ref().map_or(0, |good| good.input.blob.size() as u64);
        self.log.read_untracked().is_some() && self.progress.read_untracked().bytes_total + good_bytes > HEAVY_BYTES
    }

    pub fn open(self, mut input: Input) {
        if let Some(link) = &input.link {
            input.opening.reading.clone_from(&link.reading);
        }
        self.notice.set(None);
        self.set_download(None);
        self.bundle.incoming.set_value(None);
        self.submit(input, false);
    }

    /// For a log, a good run or a bundle.
    pub(super) fn next_id(self) -> u32 {
        let mut inputs = self.inputs.write_value();
        inputs.last_id += 1;
        inputs.last_id
    }

    /// Stops the download before it, if any.
    pub fn set_download(self, download: Option<AbortController>) {
        self.download.set(None);
        std::mem::replace(&mut self.inputs.write_value().download, download).inspect(AbortController::abort);
    }

    fn submit(self, input: Input, is_again: bool) {
        if self.line.0.read_value().current.is_none() {
            self.start_worker();
        }
        let (id, mut links) = (self.next_id(), self.line.0.write_value());
        if links.next.is_none() && self.is_heavy() {
            links.next = self.new_worker().map(|link| (link, id));
        }
        if let Some(link) = links.next.as_ref().map(|next| &next.0).or(links.current.as_ref()) {
            link.open(id, &input.blob, input.shortfall.as_deref(), &input.opening);
            self.opening.set(Some(input.name.clone()));
        }
        self.inputs.write_value().waiting.push(Submitted { id, input, is_again });
    }

    /// Reads the open log again from its start, keeping the view.
    pub fn read_again(self) {
        if let Some(shown) = self.inputs.with_value(|inputs| inputs.shown.clone()) {
            self.submit(shown.input, true);
        }
    }

    /// Reads the open log another way, keeping the view.
    pub fn read_as(self, reading: ParseOptions) {
        if let Some(mut shown) = self.inputs.with_value(|inputs| inputs.shown.clone()) {
            // The times that it was drawn on may be about to change.
            self.pane.filter(|filter| filter.time = None);
            shown.input.opening.reading = reading;
            self.notice.set(None);
            self.submit(shown.input, true);
        }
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

    /// The shown log is left be.
    pub fn cancel_opening(self) {
        self.opening.set(None);
        self.bundle.incoming.set_value(None);
        self.line.0.write_value().next = None;
        self.line.send(&Request::CancelOpening);
    }

    pub fn stop_reading(self) {
        self.cancel_opening();
        self.line.send(&Request::Cancel);
    }

    pub fn close(self) {
        if self.is_heavy() {
            self.start_worker()
        } else {
            self.line.send(&Request::Close)
        }
        self.set_download(None);
        self.bundle.incoming.set_value(None);
        self.bundle.close();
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

    pub(super) fn found_archive(self, id: u32) {
        let is_wanted = self.opening.read_untracked().is_some();
        let Some(Submitted { input, .. }) = self.answered(id) else { return };
        if input.is_from_bundle {
            self.bundle.refuse(&input.name, "It is an archive. Its files are listed once it has been read.");
        } else if is_wanted && self.inputs.read_value().waiting.is_empty() {
            self.open_bundle(input.name.clone(), vec![(input.name, input.blob)]);
        }
    }

    pub(super) fn refused(self, id: u32, reason: &str) {
        let Some(Submitted { input, is_again, .. }) = self.answered(id) else { return };
        // Back and Forward may return to a file whose bundle has been closed.
        if input.is_from_bundle && !is_again && self.bundle.name.read_untracked().is_some() {
            return self.bundle.refuse(&input.name, reason);
        }
        self.refuse(&input.name, reason);
        if is_again && self.log.read_untracked().as_ref().is_some_and(|log| log.reading == input.opening.reading) {
            self.line.send(&Request::Close);
            self.forget();
        }
    }

    pub(super) fn opened(self, id: u32, fingerprint: Fingerprint) {
        let Some(submitted) = self.answered(id) else { return };
        self.line.0.update_value(|links| links.take_up(id));
        let Submitted { id, input, is_again } = &submitted;
        let link = (!is_again).then(|| self.link_for(input, &fingerprint)).flatten();
        let (view, at) = match &link {
            // The reader's own copy turns out to be the one that a link wants read another way.
            Some(link) if link.reading != input.opening.reading => {
                return self.open(Input { link: Some(link.clone()), ..input.clone() });
            }
            Some(link) => (link.view.clone(), link.at),
            None if *is_again => untrack(|| (self.pane.view.get(), self.pane.place())),
            None => (View { search: input.search.clone(), ..View::default() }, None),
        };
        if !is_again && input.link.is_none() {
            *self.pane.jumps.write() += 1;
        }
        let (origin, is_excerpt) =
            (input.origin(&fingerprint), input.opening.packing.is_some_and(|packing| packing.excerpt));
        let masked = input.link.as_ref().map_or(0, |link| link.masked);
        if !input.is_from_bundle && !is_again {
            self.bundle.close();
        }
        self.sharing.forget();
        self.overview.set(None);
        self.progress.set(Progress { reading: true, ..Progress::default() });
        let (name, reading) = (input.name.clone(), input.opening.reading.clone());
        let log = Arc::new(OpenLog { id: *id, name, origin, fingerprint, reading, is_excerpt, masked });
        self.log.set(Some(log.clone()));
        self.slots.write().clear();
        self.layout.finding.set(None);
        self.pane.begin(self.with_own_marks(view, &log.fingerprint), at);
        if !input.search.is_empty() && !is_again {
            self.pane.next_hit(true);
        }
        self.carry_comparison(*is_again, input.good.as_deref().cloned().filter(|_| !is_again));

        let mut inputs = self.inputs.write_value();
        inputs.recent.retain(|recent| recent.0.origin != log.origin);
        inputs.recent.insert(0, (log, input.clone()));
        inputs.recent.truncate(RECENT_LOGS);
        inputs.shown = Some(submitted);
    }

    /// Replaces a crashed worker and gives it the shown log again, unless that is what it crashed on the last time.
    fn recover(self) {
        self.line.0.set_value(Links::default());
        let (shown, opening) = self.inputs.with_value(|inputs| (inputs.shown.clone(), inputs.waiting.last().cloned()));
        let opening = opening.filter(|_| self.opening.read_untracked().is_some());
        let is_unfinished = !untrack(|| self.is_analysed());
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

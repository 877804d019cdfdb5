//! Opens, reloads and closes logs.
//!
//! [`LogLoader`] sends a log to the main worker. The shown log stays until the worker reports that the new one has
//! opened, and the loader then resets the other parts of the state.

mod keeping;
mod link_match;
mod queue;
mod recovery;

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Fingerprint, Link, Origin, ParseOptions, Request, View};

use self::{
    link_match::LinkMatch,
    queue::OpenQueue,
    recovery::{AffectedLog, Recovery},
};
use super::{
    BrowserStorage, BundleState, ComparisonState, DownloadState, HistoryEntry, LiveState, LogInput, LogState,
    MarkEditor, Notice, NoticeState, OpenLog, Pane, PanelLayout, RecentState, ReloadCopies, ReloadCopy, ShareState,
};
use crate::worker_handle::WorkerHandle;

/// A worker never returns wasm memory, and is slow to free what it has unpacked. One that holds more is not reused.
const MAX_REUSED_WORKER_BYTES: u64 = 32 << 20;
/// Back and Forward can return to this many of the logs that were open in this tab.
const MAX_RECENT_LOGS: usize = 8;
const MATCHED_BY_COUNT: &str = "The link was made from a masked copy. This file has the same number of lines.";

pub(super) const NO_WORKER: &str = "The log reader could not be started. Reload the page, or try a current browser.";

#[derive(Clone)]
struct OpenRequest {
    input: LogInput,
    /// The shown log is being read again, as after a crash, and keeps its view.
    is_reload: bool,
}

impl OpenRequest {
    fn as_affected(&self) -> AffectedLog<'_> {
        AffectedLog { name: &self.input.name, is_reload: self.is_reload }
    }
}

/// The inputs of the logs that are opening, are shown, or were shown recently.
#[derive(Default)]
pub(super) struct OpenHistory {
    queue: OpenQueue<OpenRequest>,
    shown: Option<OpenRequest>,
    /// Newest first.
    recent: Vec<(Arc<OpenLog>, LogInput)>,
}

#[derive(Clone, Copy)]
pub struct LogLoader {
    pub(super) worker: WorkerHandle,
    pub(super) history: StoredValue<OpenHistory, LocalStorage>,
    /// The name of a log or bundle that is opening and has nothing to show yet.
    pub opening_name: RwSignal<Option<String>>,
    /// A link that is waiting for the user to drop its log.
    pub pending_link: RwSignal<Option<Arc<Link>>>,
    /// The history entry that a reload, Back or Forward has led to, until its log has opened.
    pub returned_to: StoredValue<Option<HistoryEntry>>,
    /// The shown log's copy, if it has one outside the list of recent logs.
    pub(super) reload_copy: RwSignal<Option<ReloadCopy>>,

    // The parts of the state that a change of log affects.
    pub(super) log: LogState,
    pub(super) pane: Pane,
    pub(super) layout: PanelLayout,
    pub(super) marks: MarkEditor,
    pub(super) sharing: ShareState,
    pub(super) comparison: ComparisonState,
    pub(super) bundle: BundleState,
    pub(super) download: DownloadState,
    pub(super) notices: NoticeState,
    pub(super) recent: RecentState,
    pub(super) live: LiveState,
    pub(super) storage: BrowserStorage,
    pub(super) copies: ReloadCopies,
}

impl LogLoader {
    pub fn open(self, mut input: LogInput) {
        if let Some(link) = &input.link {
            input.params.parse_options.clone_from(&link.parse_options);
        }
        self.notices.clear();
        self.download.stop();
        self.bundle.cancel_incoming();
        self.submit_with_key(input);
    }

    /// Reads the open log again from its start, keeping the view.
    pub fn reload(self) {
        if let Some(input) = self.shown_input() {
            self.submit(input, true);
        }
    }

    /// Reads the open log again with other options, keeping the view.
    pub fn reload_with(self, options: ParseOptions) {
        if let Some(mut input) = self.shown_input() {
            // The new options may change the log's times, which would make the time filter wrong.
            self.pane.filter(|filter| filter.time = None);
            input.params.parse_options = options;
            self.notices.clear();
            self.submit(input, true);
        }
    }

    /// Shows a link's view if its log is open or was open recently. Returns whether it was.
    pub fn return_to(self, link: &Arc<Link>) -> bool {
        let is_linked = |log: &OpenLog| match &link.origin {
            Origin::File(wanted) => wanted.hash == log.fingerprint.hash,
            wanted => *wanted == log.origin,
        };
        if let Some(log) = self.log.current.get_untracked()
            && is_linked(&log)
            && log.parse_options == link.parse_options
        {
            self.returned_to.set_value(None);
            self.pane.restore(self.marks.add_linked(link.view.clone()), link.at);
            return true;
        }
        let recent = self.history.read_value().recent.iter().find(|(log, _)| is_linked(log)).cloned();
        let Some((_, input)) = recent else { return false };
        self.open(LogInput { link: Some(link.clone()), ..input });
        true
    }

    /// Cancels a log that is not shown yet. The shown log stays.
    pub fn cancel_opening(self) {
        self.opening_name.set(None);
        self.bundle.cancel_incoming();
        self.worker.cancel_opening();
    }

    /// Stops reading the shown log. The worker then analyses the part that it has read.
    pub fn stop_reading(self) {
        self.cancel_opening();
        self.worker.send(Request::Cancel);
    }

    pub fn close(self) {
        self.bundle.close();
        self.close_log();
    }

    /// Closes the log, and leaves its bundle open.
    pub fn close_log(self) {
        if self.is_worker_too_large() {
            self.worker.restart();
        } else {
            self.worker.send(Request::Close);
        }
        self.download.stop();
        self.bundle.cancel_incoming();
        self.clear_log();
        self.pending_link.set(None);
        self.notices.clear();
    }

    /// While a log is open, the notice is the only sign of a pending link, so dismissing it drops the link too.
    pub fn dismiss_notice(self) {
        self.notices.clear();
        if self.log.is_open() {
            self.pending_link.set(None);
        }
    }

    /// Returns the history entry that the log belongs to, if the user has returned to one.
    pub(super) fn on_opened(self, id: u32, fingerprint: Fingerprint, count: Option<u32>) -> Option<HistoryEntry> {
        let mut request = self.take_request(id)?;
        self.worker.on_opened(id);
        let (input, is_reload) = (&request.input, request.is_reload);
        let link = if is_reload { None } else { self.link_to_apply(input, &fingerprint, count) };
        let (view, at) = match &link {
            // The user's own copy matches a pending link, but that link has other parse options.
            Some(link) if link.parse_options != input.params.parse_options => {
                self.open(LogInput { link: Some(link.clone()), ..input.clone() });
                return None;
            }
            Some(link) => (link.view.clone(), link.at),
            None if is_reload => untrack(|| (self.pane.view.get(), self.pane.top_key())),
            None => {
                let mut view = View { search: input.search.clone(), ..View::default() };
                input.followed.iter().for_each(|query| super::follow_id::follow_in(&mut view, query.clone()));
                (view, None)
            }
        };
        let entry = if is_reload { None } else { self.take_entry(link.as_deref()) };
        // An id that is followed into other files has made its step already.
        if !is_reload && input.link.is_none() && entry.is_none() && input.followed.is_none() {
            self.pane.add_history_step();
        }
        let has_bundle = input.is_from_bundle || entry.as_ref().is_some_and(|entry| entry.bundle.is_some());
        if !is_reload && !has_bundle {
            self.bundle.close();
        }
        let masked = input.link.as_ref().map_or(0, |link| link.masked);
        let log = Arc::new(OpenLog {
            id,
            name: input.name.clone(),
            origin: input.origin(&fingerprint),
            key: keeping::key(input, &fingerprint, entry.as_ref()),
            fingerprint,
            parse_options: input.params.parse_options.clone(),
            is_excerpt: input.params.packing.is_some_and(|packing| packing.excerpt),
            masked,
            count: count.filter(|_| masked > 0 && input.params.packing.is_some()),
        });
        self.sharing.reset();
        // What was secret in the last log is likely to be in the next.
        let last_masks = untrack(|| self.sharing.own_masks());
        self.log.start(log.clone());
        self.layout.reset();
        self.sharing.add_masks(last_masks);
        entry.iter().for_each(|entry| self.sharing.add_masks(entry.masks.clone()));
        let view = self.marks.add_linked(view);
        // A step in the history stores nothing, because the log may have been forgotten since.
        match &entry {
            _ if is_reload => {}
            Some(entry) if input.link.is_some() => self.reload_copy.set(entry.log.clone()),
            _ => self.keep(&log, input, log.link(view.clone(), at)),
        }
        if input.is_live {
            self.live.is_shown.set(true)
        } else {
            self.live.stop()
        }
        let sticks_to_end = input.is_live && (!is_reload || self.pane.sticks_to_end.get_untracked());
        self.pane.is_live.set_value(input.is_live);
        self.pane.reset(view, at);
        if sticks_to_end {
            self.pane.stick_to_end();
        }
        if let Some(line) = input.line.filter(|_| !is_reload && input.link.is_none()) {
            self.pane.open_at(line);
        }
        if !is_reload && !input.search.is_empty() {
            self.pane.next_hit(true);
        }
        match is_reload {
            true => self.comparison.on_log_reloaded(),
            false => self.comparison.on_log_opened(input.good_run.as_deref().filter(|_| entry.is_none()).cloned()),
        }
        request.input.key = Some(log.key.clone());

        let mut history = self.history.write_value();
        history.recent.retain(|(recent, _)| recent.origin != log.origin);
        if !request.input.is_live {
            history.recent.insert(0, (log, request.input.clone()));
        }
        history.recent.truncate(MAX_RECENT_LOGS);
        history.shown = Some(request);
        entry
    }

    pub(super) fn on_refused(self, id: u32, reason: &str) {
        let Some(OpenRequest { input, is_reload }) = self.take_request(id) else { return };
        // Back and Forward may return to a file whose bundle has been closed.
        if input.is_from_bundle && !is_reload && self.bundle.name.read_untracked().is_some() {
            return self.bundle.show_open_error(&input.name, reason);
        }
        self.notices.show_open_error(&input.name, reason);
        // A failed reload with unchanged options means that the file itself can no longer be read.
        if is_reload
            && self.log.current.get_untracked().is_some_and(|log| log.parse_options == input.params.parse_options)
        {
            self.worker.send(Request::Close);
            self.clear_log();
        }
    }

    /// Log `id` has turned out to be an archive. Returns its input, if it should now be opened as a bundle.
    pub(super) fn on_archive(self, id: u32) -> Option<LogInput> {
        let is_cancelled = self.opening_name.read_untracked().is_none();
        let input = self.take_request(id)?.input;
        if input.is_from_bundle {
            self.bundle.show_open_error(&input.name, "It is an archive. Its files are listed once it has been read.");
            return None;
        }
        (!is_cancelled && self.history.read_value().queue.is_empty()).then_some(input)
    }

    /// Ends the crashed worker, tells the user, and reloads the shown log if [`Recovery`] allows that.
    pub(super) fn recover_from_crash(self) {
        self.worker.terminate();
        let shown = self.history.read_value().shown.clone();
        let is_opening = self.opening_name.read_untracked().is_some();
        let opening = if is_opening { self.history.read_value().queue.newest().cloned() } else { None };
        let recovery = Recovery::choose(
            shown.as_ref().map(OpenRequest::as_affected),
            opening.as_ref().map(OpenRequest::as_affected),
            untrack(|| self.log.is_analysed()),
        );
        let advice = "It may be too large for this browser's memory: try a part of it, or reload the page.";
        let reloads = match recovery {
            Recovery::WorkerUnavailable => return self.notices.show(NO_WORKER.to_owned()),
            Recovery::OpenFailed { name, reloads_shown } => {
                self.notices.show_open_error(name, &format!("The log reader crashed and was replaced. {advice}"));
                reloads_shown
            }
            Recovery::CrashedTwice { name } => {
                self.notices.show_open_error(name, &format!("The log reader crashed twice. {advice}"));
                false
            }
            Recovery::Reload => {
                self.notices.show("The log reader crashed and was replaced. The log was read again.".to_owned());
                true
            }
        };
        self.history.write_value().queue.clear();
        self.opening_name.set(None);
        if reloads { self.reload() } else { self.clear_log() }
    }

    /// The handle of the shown file, if the browser gave one. With it, the file can be followed.
    pub fn shown_handle(self) -> Option<wasm_bindgen::JsValue> {
        self.shown_input()?.handle
    }

    fn submit(self, mut input: LogInput, is_reload: bool) {
        if input.is_live {
            self.live.fill(&mut input);
        }
        let (name, log, params, is_live) = (input.name.clone(), input.log_blob(), input.params.clone(), input.is_live);
        let id = self.history.write_value().queue.push(OpenRequest { input, is_reload });
        if self.worker.open(id, log, params, is_live, self.is_worker_too_large()) {
            self.opening_name.set(Some(name));
        }
    }

    fn take_request(self, id: u32) -> Option<OpenRequest> {
        let mut history = self.history.write_value();
        let request = history.queue.take(id)?;
        if history.queue.is_empty() {
            self.opening_name.set(None);
        }
        Some(request)
    }

    pub(super) fn shown_input(self) -> Option<LogInput> {
        self.history.read_value().shown.as_ref().map(|shown| shown.input.clone())
    }

    fn is_worker_too_large(self) -> bool {
        let good_run_bytes =
            self.comparison.good_run.read_untracked().as_ref().map_or(0.0, |run| run.input.blob.size());
        let bytes = self.log.progress.read_untracked().bytes_total + good_run_bytes as u64;
        self.log.is_open() && bytes > MAX_REUSED_WORKER_BYTES
    }

    fn clear_log(self) {
        self.history.update_value(|history| {
            history.shown = None;
            history.queue.clear();
        });
        self.opening_name.set(None);
        self.live.stop();
        self.sharing.close();
        self.reload_copy.set(None);
        self.comparison.on_log_opened(None);
        self.log.current.set(None);
    }

    /// Returns the link whose view a newly opened log should show, and tells the user of any mismatch.
    fn link_to_apply(self, input: &LogInput, opened: &Fingerprint, count: Option<u32>) -> Option<Arc<Link>> {
        let link = input.link.clone().or(self.pending_link.get_untracked())?;
        match LinkMatch::of(&link.origin, opened, input.link.is_some()) {
            LinkMatch::Same => {}
            LinkMatch::Changed { old_size } => {
                self.notices.current.set(Some(Notice::log_changed(old_size, opened.size)))
            }
            LinkMatch::OtherLog if link.count.is_some() && link.count == count => {
                self.notices.show(MATCHED_BY_COUNT.to_owned())
            }
            LinkMatch::OtherLog => {
                self.notices.current.set(Some(Notice::other_file(link)));
                return None;
            }
        }
        self.pending_link.set(None);
        Some(link)
    }
}

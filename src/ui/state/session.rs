//! Connects the parts of the page's state, and routes each reply of the worker to its part.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{LineNo, Overview, Reply, RowKey, WarmupData, format, sort_with};
use logpleat_wire::FromWorker;

use super::{
    BrowserStorage, BundleLoader, BundleState, ComparisonState, DownloadState, ExploreState, LiveState, LogLoader,
    LogState, MarkEditor, NoticeState, Pane, PanelLayout, PastQueries, RecentState, ReloadCopies, ShareState,
    TimelineState, loader::NO_WORKER,
};
use crate::worker_handle::{WorkerConnection, WorkerHandle};

/// All of the page's state. Components get it with [`Session::current`].
#[derive(Clone, Copy)]
pub struct Session {
    pub log: LogState,
    pub loader: LogLoader,
    pub download: DownloadState,
    pub live: LiveState,
    pub bundle: BundleState,
    pub bundle_loader: BundleLoader,
    pub comparison: ComparisonState,
    pub pane: Pane,
    pub timeline: TimelineState,
    pub explore: ExploreState,
    pub marks: MarkEditor,
    pub sharing: ShareState,
    pub notices: NoticeState,
    pub layout: PanelLayout,
    pub storage: BrowserStorage,
    pub recent: RecentState,
    pub(super) copies: ReloadCopies,
    pub past_queries: PastQueries,
    /// A session with a made-up log and no worker, which is drawn off screen to warm up the page's code.
    pub warmup: RwSignal<Option<Session>>,
}

impl Session {
    /// Creates the state and starts the main worker.
    pub fn start() -> Self {
        let worker = WorkerHandle::new();
        let session = Self::new(worker);
        worker.connect(move || session.spawn_worker());
        session.follow_storage();
        session.copies.delete_surplus();
        session
    }

    /// Keeps the open log's marks and masks as they are stored, whichever tab changes them.
    fn follow_storage(self) {
        self.storage.watch_other_pages();
        Effect::new(move || {
            self.marks.load();
            self.sharing.load_masks();
        });
        let work = Memo::new(move |_| {
            let log = self.log.current.read().as_ref().map(|log| log.id);
            (log, self.pane.view.read().marks.clone(), self.sharing.own_masks())
        });
        Effect::new(move || {
            if work.with(|(_, marks, masks)| !marks.is_empty() || !masks.is_empty()) {
                self.loader.remember_version();
            }
        });
        self.sharing.follow_bundle();
    }

    fn new(worker: WorkerHandle) -> Self {
        let (log, pane, layout) = (LogState::new(worker), Pane::new(worker), PanelLayout::default());
        let (notices, download, bundle) = (NoticeState::default(), DownloadState::new(), BundleState::new());
        let storage = BrowserStorage::new(notices);
        let (marks, recent) = (MarkEditor { log, pane, layout, storage }, RecentState::new(storage));
        let sharing = ShareState::new(worker, log.current, pane, bundle, storage);
        let copies = ReloadCopies::new(storage);
        let comparison = ComparisonState::new(worker, pane, layout, notices, copies);
        let live = LiveState::new(worker);
        let loader = LogLoader {
            live,
            worker,
            history: StoredValue::new_local(Default::default()),
            opening_name: RwSignal::new(None),
            pending_link: RwSignal::new(None),
            returned_to: StoredValue::new(None),
            reload_copy: RwSignal::new(None),
            log,
            pane,
            layout,
            marks,
            sharing,
            comparison,
            bundle,
            download,
            notices,
            recent,
            storage,
            copies,
        };
        Self {
            log,
            loader,
            live,
            download,
            bundle,
            bundle_loader: BundleLoader::new(bundle, loader, comparison, download, notices),
            comparison,
            pane,
            timeline: TimelineState::new(worker),
            explore: ExploreState::new(worker),
            marks,
            sharing,
            notices,
            layout,
            storage,
            recent,
            copies,
            past_queries: PastQueries { log, storage },
            warmup: RwSignal::new(None),
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// Opens a finding's evidence and goes to its best line.
    pub fn show_finding(self, index: usize) {
        let overview = self.log.overview.get_untracked();
        if let Some(finding) = overview.as_ref().and_then(|overview| overview.findings.get(index)) {
            self.layout.open_finding.set(Some(index));
            self.layout.trouble_step.set(Some(index));
            self.pane.show_line(finding.line());
        }
    }

    /// Goes to the next or previous finding. After the findings come the errors that none of them cites.
    pub fn step_through_trouble(self, forward: bool) {
        let overview = self.log.overview.get_untracked().unwrap_or_default();
        let is_cited =
            |line| overview.findings.iter().flat_map(|finding| &finding.evidence).any(|evidence| evidence.line == line);
        let mut errors: Vec<LineNo> =
            overview.errors.iter().map(|group| group.first).filter(|&line| !is_cited(line)).collect();
        sort_with(&mut errors, Ord::cmp);
        let (findings, count) = (overview.findings.len(), overview.findings.len() + errors.len());
        if count == 0 {
            return self.pane.announce("Nothing stands out".to_owned());
        }
        // The log may have opened at the first finding.
        let is_at_first = overview
            .findings
            .first()
            .is_some_and(|first| untrack(|| self.pane.cursor.get()) == Some(RowKey::line(first.line())));
        let at = self.layout.trouble_step.get_untracked().or(is_at_first.then_some(0));
        let next = if forward { at.map_or(0, |at| (at + 1) % count) } else { (at.unwrap_or(0) + count - 1) % count };
        match next.checked_sub(findings) {
            None => self.show_finding(next),
            Some(error) => {
                self.layout.open_finding.set(None);
                self.layout.trouble_step.set(Some(next));
                self.pane.show_line(errors[error]);
                self.pane.announce(format!("Other error {} of {}", error + 1, errors.len()));
            }
        }
    }

    fn spawn_worker(self) -> Option<WorkerConnection> {
        let on_message = move |message| {
            if let FromWorker::Reply(reply) = message {
                self.on_reply(*reply)
            }
        };
        // Recovery drops the connection that reported the crash, so it waits until that call has returned.
        let on_crash = move || queue_microtask(move || self.loader.recover_from_crash());
        WorkerConnection::start(on_message, on_crash).inspect_err(|_| self.notices.show(NO_WORKER.to_owned())).ok()
    }

    fn on_reply(self, reply: Reply) {
        match reply {
            Reply::Opened { log, fingerprint, count } => {
                if let Some(entry) = self.loader.on_opened(log, fingerprint, count) {
                    self.restore_beside_log(entry);
                }
            }
            Reply::Refused { log, reason } => self.loader.on_refused(log, &reason),
            Reply::IsArchive { log } => {
                if let Some(archive) = self.loader.on_archive(log) {
                    self.bundle_loader.open(archive.name.clone(), vec![(archive.name, archive.blob)]);
                }
            }
            Reply::Progress(progress) => {
                self.pane.on_progress(&progress);
                self.log.progress.set(progress);
            }
            Reply::Timeline(request, timeline) => self.timeline.shown.set(Some((request, Arc::new(*timeline)))),
            Reply::Preview(preview) => self.log.preview.set(preview),
            Reply::Share { ticket, reply } => self.sharing.on_reply(ticket, reply),
            Reply::PartlyAnalysed(overview) => self.show_overview(*overview),
            Reply::Analysed(overview) if untrack(|| self.live.is_shown.get() && self.log.is_analysed()) => {
                self.on_refreshed(*overview)
            }
            Reply::Analysed(overview) => {
                self.pane.on_analysed(overview.failure);
                self.show_overview(*overview);
            }
            Reply::Comparing(id) => self.comparison.on_acknowledged(id),
            Reply::Compare(reply) => {
                if let Some(overview) = self.comparison.on_reply(reply) {
                    self.replace_overview(overview);
                }
            }
            Reply::Overview(overview) => self.replace_overview(*overview),
            Reply::Rows { ticket, window } => self.pane.on_rows(ticket, window),
            Reply::Explore(reply) => self.explore.on_reply(reply),
            Reply::Hits(hits) => self.pane.on_hits(hits),
            Reply::Detail(detail) => self.pane.on_detail(detail),
            Reply::Slots(line, slots) => _ = self.log.slots.write().insert(line, Some(Arc::new(slots))),
            Reply::Text(text) => self.copy_to_clipboard(text),
            Reply::WholeText(text) => self.on_whole_text(text),
            Reply::WarmedUp(data) => self.warm_up(*data),
            Reply::ReadFailed(reason) => self.notices.show(format!("Could not read the log any further. {reason}")),
        }
    }

    fn show_overview(self, overview: Overview) {
        self.timeline.reset(overview.timeline.clone());
        self.log.overview.set(Some(Arc::new(overview)));
    }

    /// Shows new findings for the same log, as when one is dismissed or a comparison starts.
    fn replace_overview(self, overview: Overview) {
        self.layout.open_finding.set(None);
        self.layout.trouble_step.set(None);
        if self.log.overview.get_untracked().is_none_or(|shown| shown.timeline != overview.timeline) {
            self.timeline.reset(overview.timeline.clone());
        }
        self.log.overview.set(Some(Arc::new(overview)));
        self.pane.relayout();
    }

    fn warm_up(self, WarmupData { progress, overview, window }: WarmupData) {
        if self.loader.opening_name.read_untracked().is_none() {
            let warmup = Self::new(WorkerHandle::new());
            warmup.log.progress.set(progress);
            warmup.show_overview(overview);
            warmup.pane.on_rows(0, window);
            self.warmup.set(Some(warmup));
        }
    }

    fn copy_to_clipboard(self, text: Result<(String, u32), String>) {
        match (self.pane.pending_copy.write_value().take(), text) {
            (Some(copy), Ok((text, lines))) => copy.finish(&text, move |is_copied| match is_copied {
                true => self.pane.announce(format!("Copied {}", format::count(lines, "line"))),
                false => {
                    self.notices.show("The browser refused the clipboard. Download the lines from Share.".to_owned())
                }
            }),
            (_, Err(reason)) => self.notices.show(reason),
            (None, Ok(_)) => {}
        }
    }
}

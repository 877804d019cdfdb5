//! Serves the page's requests for one log, without blocking for long.
//!
//! The main type is [`Service`]. Each step does the most urgent work: opening a log, then rows, then other requests,
//! then a search, then reading, and last a comparison.

mod explore;
mod warmup;

use std::ops::Range;

use logpleat_model::{
    CompareReply, ExploreReply, ExploreRequest, ExportRequest, LineNo, OpenParams, Origin, ParseOptions, Reply,
    Request, RowTarget, RowsRequest, ShareReply, TimelineRequest,
};

pub use warmup::Warmup;

use crate::{
    bundle,
    index::{OpenError, StepStatus},
    log::{Baseline, CHUNK_BYTES, Log, LogStep, SMALL_LOG_BYTES},
    share::ShareJob,
    source::{ReadError, Source},
    view::{self, Viewer},
};

/// Reads a log a step at a time, and answers requests about it meanwhile.
///
/// Pass requests to [`Service::handle`], call [`Service::step`] until it returns false, and collect the answers with
/// [`Service::take_replies`].
#[derive(Default)]
pub struct Service {
    shown: Option<ShownLog>,
    /// A log that will replace the shown one once it has something to show.
    incoming: Option<(u32, Log)>,
    replies: Vec<Reply>,
}

/// The open log, and the requests that are waiting for it.
struct ShownLog {
    log: Log,
    viewer: Viewer,
    /// The pending request for rows. A newer request replaces it, as it does for every kind but `slots`.
    rows: Option<RowsRequest>,
    /// A request for a search hit, which may have to wait for the search.
    seek: Option<RowsRequest>,
    detail: Option<LineNo>,
    slots: Vec<Option<LineNo>>,
    timeline: Option<TimelineRequest>,
    preview: Option<(ParseOptions, LineNo)>,
    share_job: Option<(u32, ShareJob)>,
    baseline: Option<Baseline>,
    explorer: explore::Explorer,
}

impl Service {
    /// Starts opening a log. The shown log stays until the new one has rows.
    ///
    /// `id` comes back in [`Reply::Opened`], [`Reply::Refused`] or [`Reply::IsArchive`].
    pub fn open(&mut self, id: u32, source: Box<dyn Source>, params: &OpenParams) {
        self.incoming = None;
        match Log::open(source, params) {
            Ok(log) => self.incoming = Some((id, log)),
            Err(OpenError::NotText(kind)) if kind.is_bundle() => self.replies.push(Reply::IsArchive { log: id }),
            Err(error) => self.replies.push(Reply::Refused { log: id, reason: error.to_string() }),
        }
    }

    /// Compares the shown log with a good run, once both are analysed. The answer is [`Reply::Compare`].
    pub fn compare(&mut self, good: Box<dyn Source>) {
        let Some(shown) = &mut self.shown else { return };
        match bundle::open_one_log(good) {
            Ok(good) => shown.baseline = Some(Baseline::new(good)),
            Err(error) => self.replies.push(Reply::Compare(CompareReply::Failed(error.to_string()))),
        }
    }

    /// Accepts a request. Most are answered by a later [`Service::step`]. A request about the shown log is ignored if
    /// there is none.
    pub fn handle(&mut self, request: Request) {
        match (request, &mut self.shown) {
            (Request::Close, _) => (self.shown, self.incoming) = (None, None),
            (Request::CancelOpening, _) => self.incoming = None,
            (Request::Cancel, _) if self.incoming.is_some() => self.incoming = None,
            (Request::Cancel, Some(shown)) => {
                shown.log.stop_reading();
                self.replies.push(Reply::Progress(shown.log.progress()));
                shown.report_hits(&mut self.replies);
            }
            (Request::Rows(request), Some(shown)) => shown.request_rows(*request, &mut self.replies),
            (Request::Detail(line), Some(shown)) => shown.detail = Some(line),
            (Request::Slots(line), Some(shown)) => shown.slots.push(line),
            (Request::Text(start, end), Some(shown)) => {
                self.replies.push(Reply::Text(shown.viewer.text(&shown.log.index, start, end)))
            }
            (Request::Share { ticket, request }, Some(_)) => self.export(ticket, (*request).into()),
            (Request::Preview(options, line), Some(shown)) => shown.preview = Some((*options, line)),
            (Request::Timeline(request), Some(shown)) => shown.timeline = Some(request),
            (Request::StopComparing, Some(shown)) => {
                shown.baseline = None;
                shown.log.clear_comparison();
                shown.viewer.invalidate();
                self.replies.extend(shown.log.analysis().map(|_| Reply::Overview(Box::new(shown.log.overview()))));
            }
            (Request::StopSharing, Some(shown)) => {
                shown.share_job = None;
                shown.log.share_cache.get_mut().release_memory();
            }
            (_, None) => {}
        }
    }

    /// Like [`Request::Share`], with more forms. The answers are [`Reply::Share`]s with this `ticket`.
    pub fn export(&mut self, ticket: u32, mut request: ExportRequest) {
        let Some(shown) = &mut self.shown else { return };
        let file = shown.log.file_fingerprint();
        // A link that asks for the recipient's own copy means the file, not an excerpt of it.
        if request.link.origin == Origin::File(shown.log.fingerprint.clone()) {
            request.link.origin = Origin::File(file.clone());
        }
        shown.share_job = Some((ticket, ShareJob::new(request, file)));
    }

    /// Accepts a request about the filtered lines. It is answered once the rows of its view have been asked for.
    pub fn explore(&mut self, request: ExploreRequest) {
        if let Some(shown) = &mut self.shown {
            shown.explorer.handle(request);
        }
    }

    /// Returns the answers to [`Service::explore`] since the previous call.
    pub fn take_explore_replies(&mut self) -> Vec<ExploreReply> {
        self.shown.as_mut().map(|shown| std::mem::take(&mut shown.explorer.replies)).unwrap_or_default()
    }

    /// Does the next piece of work, usually a few milliseconds of it. Returns false if there is nothing to do until a
    /// request, a scanned chunk or the source's bytes arrive.
    pub fn step(&mut self) -> bool {
        if self.incoming.is_some() {
            self.step_incoming();
            return true;
        }
        let Some(shown) = &mut self.shown else { return false };
        shown.step(&mut self.replies).unwrap_or_else(|error| {
            self.replies.extend([Reply::Trouble(error.to_string()), Reply::Progress(shown.log.progress())]);
            true
        })
    }

    /// Returns whether the shown log is a large, plain file that is still being read, so that
    /// [`ScanWorker`](crate::ScanWorker)s would speed it up.
    pub fn wants_scan_workers(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.log.wants_scan_workers())
    }

    /// Returns a byte range for an idle scan worker, if one is ready. `workers` is the size of the pool, at least 1.
    pub fn next_scan_job(&mut self, workers: usize) -> Option<Range<u64>> {
        let log = self.parallel_log()?;
        log.scheduler.assign_job(&log.index, workers as u64, CHUNK_BYTES as u64)
    }

    /// Returns the keys of all shapes once the shown log has hit the cap on shapes, so that scan workers can skip
    /// building new ones.
    pub fn shape_keys(&self) -> Option<Vec<u64>> {
        Some(self.shown.as_ref()?.log.index.shapes.shape_keys.as_ref()?.iter().copied().collect())
    }

    /// Accepts a chunk from [`ScanStep::Part`](crate::ScanStep::Part).
    pub fn deliver(&mut self, chunk: &[u8]) {
        if let Some(log) = self.parallel_log() {
            log.scheduler.receive_chunk(chunk);
        }
    }

    /// Ends a job, whether it was completed or its worker failed. The service scans any part that was not delivered.
    pub fn end_scan_job(&mut self, scan_job: &Range<u64>) {
        if let Some(log) = self.parallel_log() {
            log.scheduler.end_job(scan_job.end);
        }
    }

    fn parallel_log(&mut self) -> Option<&mut Log> {
        self.shown.as_mut().map(|shown| &mut shown.log).filter(|log| log.wants_scan_workers())
    }

    /// Returns the replies since the previous call.
    pub fn take_replies(&mut self) -> Vec<Reply> {
        std::mem::take(&mut self.replies)
    }

    fn step_incoming(&mut self) {
        let Some((id, mut log)) = self.incoming.take() else { return };
        if let Err(error) = log.step() {
            self.replies.push(Reply::Refused { log: id, reason: error.to_string() });
        } else if log.analysis().is_none() && log.index.text.source.expected_size() <= SMALL_LOG_BYTES {
            self.incoming = Some((id, log));
        } else {
            self.replies.extend([
                Reply::Opened { log: id, fingerprint: log.fingerprint.clone() },
                Reply::Progress(log.progress()),
            ]);
            self.replies.extend(log.analysis().map(|_| Reply::Analysed(Box::new(log.overview()))));
            self.shown = Some(ShownLog::new(log));
        }
    }
}

impl ShownLog {
    fn new(log: Log) -> Self {
        Self {
            log,
            viewer: Viewer::default(),
            rows: None,
            seek: None,
            detail: None,
            slots: Vec::new(),
            timeline: None,
            preview: None,
            share_job: None,

            baseline: None,
            explorer: explore::Explorer::default(),
        }
    }

    fn request_rows(&mut self, request: RowsRequest, replies: &mut Vec<Reply>) {
        self.seek.take_if(|seek| seek.view != request.view || !matches!(request.place, RowTarget::Index(_)));
        self.rows = None;
        if self.viewer.set_view(self.log.log_ref(), &request.view) {
            self.report_hits(replies);
        }
        let is_seek = matches!(request.place, RowTarget::HitFrom(_) | RowTarget::HitBefore(_));
        *if is_seek { &mut self.seek } else { &mut self.rows } = Some(request);
    }

    fn report_hits(&self, replies: &mut Vec<Reply>) {
        replies.extend(self.viewer.hits(&self.log.index, self.log.is_reading()).map(Reply::Hits));
    }

    fn step(&mut self, replies: &mut Vec<Reply>) -> Result<bool, ReadError> {
        let (log_ref, is_reading) = (self.log.log_ref(), self.log.is_reading());
        for waiting in [&mut self.rows, &mut self.seek] {
            let Some(request) = waiting.take() else { continue };
            match self.viewer.rows(log_ref, &request, is_reading) {
                Some(window) => {
                    replies.push(Reply::Rows { ticket: request.ticket, window: window? });
                    return Ok(true);
                }
                None => *waiting = Some(request),
            }
        }
        if let Some(line) = self.detail.take() {
            replies.extend(view::detail(log_ref, line)?.map(Reply::Detail));
        } else if let Some(line) = self.slots.pop_if(|_| log_ref.analysis.is_some()) {
            replies.push(Reply::Slots(line, view::slots(log_ref, line)?));
        } else if let Some(request) = self.timeline.take() {
            let timeline = self.log.best_analysis().and_then(|analysis| analysis.timeline(log_ref.index, &request));
            replies.extend(timeline.map(|timeline| Reply::Timeline(request, Box::new(timeline))));
        } else if let Some((options, line)) = self.preview.take() {
            replies.push(Reply::Preview(view::preview(log_ref.index, &options, line)));
        } else if let Some((ticket, mut share_job)) = self.share_job.take_if(|_| log_ref.analysis.is_some()) {
            let reply = share_job.step(log_ref, &mut self.log.share_cache.borrow_mut());
            let reply = reply.unwrap_or_else(|error| ShareReply::Failed(error.to_string()));
            self.share_job =
                matches!(reply, ShareReply::Working { .. } | ShareReply::Part(_)).then_some((ticket, share_job));
            replies.push(Reply::Share { ticket, reply });
        } else if self.viewer.can_search(log_ref.index) {
            let searched = self.viewer.search_step(log_ref);
            if searched != Ok(false) {
                self.report_hits(replies);
            }
            searched?;
        } else if log_ref.analysis.is_none() {
            match self.log.step()? {
                LogStep::Waiting => return Ok(false),
                LogStep::PartiallyAnalysed => replies.push(Reply::Glimpsed(Box::new(self.log.overview()))),
                LogStep::Worked => {}
            }
            // Attaching continuation lines changes the counts.
            replies.extend((is_reading || self.log.analysis().is_some()).then(|| Reply::Progress(self.log.progress())));
            replies.extend(self.log.analysis().map(|_| Reply::Analysed(Box::new(self.log.overview()))));
        } else {
            return Ok(self.explorer.step(log_ref, &self.viewer)? || self.step_baseline(replies));
        }
        Ok(true)
    }

    fn step_baseline(&mut self, replies: &mut Vec<Reply>) -> bool {
        let Some(baseline) = &mut self.baseline else { return false };
        let diff = match baseline.step(&self.log) {
            Ok(StepStatus::Ended) => baseline.apply(&mut self.log),
            Ok(status) => return status == StepStatus::InProgress,
            Err(error) => Err(error),
        };
        self.baseline = None;
        self.viewer.invalidate();
        replies.push(Reply::Compare(match diff {
            Ok(diff) => CompareReply::Done(Box::new(diff), Box::new(self.log.overview())),
            Err(error) => CompareReply::Failed(error.to_string()),
        }));
        true
    }
}

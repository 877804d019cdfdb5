//! Serves the page's requests for one log, without blocking for long.
//!
//! The main type is [`Service`]. Each step does the most urgent work: opening a log, then rows, then other requests,
//! then a search, then reading, and last a comparison.

mod explore;
mod live;
mod shown_log;
mod warmup;

use std::{ops::Range, rc::Rc};

use logpleat_model::{CompareReply, OpenParams, ParseOptions, Reply, Request};

pub use warmup::Warmup;

use self::{live::LiveInput, shown_log::ShownLog};
use crate::{
    bundle,
    explore::view,
    log::{Baseline, CHUNK_BYTES, Log, SMALL_LOG_BYTES},
    read::{
        index::OpenError,
        source::{GrowingSource, Source},
    },
    share::ShareJob,
};

/// Reads a log a step at a time, and answers requests about it meanwhile.
///
/// Pass requests to [`Service::handle`], call [`Service::step`] until it returns false, and collect the answers with
/// [`Service::take_replies`].
#[derive(Default)]
pub struct Service {
    shown: Option<ShownLog>,
    /// A log that will replace the shown one once it has something to show.
    incoming: Option<(u32, Log, Option<LiveInput>)>,
    replies: Vec<Reply>,
}

impl Service {
    /// Starts opening a log. The shown log stays until the new one has rows.
    ///
    /// `id` comes back in [`Reply::Opened`], [`Reply::Refused`] or [`Reply::IsArchive`].
    pub fn open(&mut self, id: u32, source: Box<dyn Source>, params: &OpenParams) {
        self.incoming = None;
        self.receive(id, Log::open(source, params).map(|log| (log, None)));
    }

    /// Like [`Service::open`], for a log that is still being written. `first` must not be empty.
    pub fn open_live(&mut self, id: u32, first: Box<dyn Source>, options: &ParseOptions) {
        self.incoming = None;
        let open = || {
            let source = Rc::new(GrowingSource::new(first)?);
            Ok((Log::open_snapshot(&source, options, true)?, Some(LiveInput::new(source))))
        };
        self.receive(id, open());
    }

    /// Adds bytes to the shown log, if it is live. Each whole line shows at once, and a [`Reply::Progress`] says so.
    pub fn append(&mut self, bytes: &[u8]) {
        let error = self.live_input().and_then(|live| live.source.append(bytes).err());
        self.replies.extend(error.map(|error| Reply::ReadFailed(error.0)));
    }

    /// Allows one more analysis of a live log, as soon as it has new lines. The answer is [`Reply::Analysed`].
    ///
    /// An analysis takes longer as the log grows, so the host decides how often to allow one.
    pub fn refresh_live(&mut self) {
        self.live_input().into_iter().for_each(|live| live.may_refresh = true);
    }

    /// Ends a live log. After one more [`Reply::Analysed`], all is as if the whole file had been opened.
    pub fn end_input(&mut self) {
        self.live_input().into_iter().for_each(LiveInput::end);
    }

    /// Says why a live log's later lines are missing, or with `None` that they are coming again. The next
    /// [`Reply::Analysed`] and all later exports know of it.
    pub fn set_truncation_reason(&mut self, reason: Option<String>) {
        if let Some(live) = self.live_input() {
            live.set_truncation_reason(reason);
        }
    }

    fn live_input(&mut self) -> Option<&mut LiveInput> {
        self.shown.as_mut()?.live.as_mut()
    }

    fn receive(&mut self, id: u32, opened: Result<(Log, Option<LiveInput>), OpenError>) {
        match opened {
            Ok((log, live)) => self.incoming = Some((id, log, live)),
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
            (Request::WholeText(line, field), Some(shown)) => {
                self.replies.push(Reply::WholeText(view::whole_text(&shown.log.index, line, field.as_ref())))
            }
            (Request::Share { ticket, request }, Some(shown)) => {
                shown.share_job = Some((ticket, ShareJob::new(*request, shown.log.file_fingerprint())))
            }
            (Request::Explore(request), Some(shown)) => shown.explorer.handle(request),
            (Request::Preview(options, line), Some(shown)) => shown.preview = Some((*options, line)),
            (Request::Timeline(request), Some(shown)) => shown.timeline = Some(request),
            (Request::StopComparing, Some(shown)) => {
                shown.baseline = None;
                shown.log.set_comparison(None);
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

    /// Does the next piece of work, usually a few milliseconds of it. Returns false if there is nothing to do until a
    /// request, a scanned chunk or the source's bytes arrive.
    pub fn step(&mut self) -> bool {
        if self.incoming.is_some() {
            self.step_incoming();
            return true;
        }
        let Some(shown) = &mut self.shown else { return false };
        shown.step(&mut self.replies).unwrap_or_else(|error| {
            self.replies.extend([Reply::ReadFailed(error.to_string()), Reply::Progress(shown.log.progress())]);
            true
        })
    }

    /// Returns whether the shown log is a large, plain file that is still being read, so that
    /// [`ScanWorker`](crate::ScanWorker)s would speed it up.
    pub fn wants_scan_workers(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.live.is_none() && shown.log.wants_scan_workers())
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
        let Some((id, mut log, live)) = self.incoming.take() else { return };
        if let Err(error) = log.step() {
            self.replies.push(Reply::Refused { log: id, reason: error.to_string() });
        } else if log.analysis().is_none() && log.index.text.source.expected_size() <= SMALL_LOG_BYTES {
            self.incoming = Some((id, log, live));
        } else {
            self.replies.extend([
                Reply::Opened { log: id, fingerprint: log.fingerprint.clone(), count: log.line_count },
                Reply::Progress(log.progress()),
            ]);
            self.replies.extend(log.analysis().map(|_| Reply::Analysed(Box::new(log.overview()))));
            self.shown = Some(ShownLog::new(log, live));
        }
    }
}

//! Answers the requests about the open log, the most urgent first.

use logpleat_model::{CompareReply, LineNo, ParseOptions, Reply, RowTarget, RowsRequest, ShareReply, TimelineRequest};

use super::{
    explore::Explorer,
    live::{LiveInput, LiveStep},
};
use crate::{
    explore::view::{self, Viewer},
    log::{Baseline, Log, LogStep},
    read::{index::StepStatus, source::ReadError},
    share::ShareJob,
};

/// The open log, and the requests that are waiting for it.
pub struct ShownLog {
    pub log: Log,
    pub viewer: Viewer,
    /// The pending request for rows. A newer request replaces it, as it does for every kind but `slots`.
    pub rows: Option<RowsRequest>,
    /// A request for a search hit, which may have to wait for the search.
    pub seek: Option<RowsRequest>,
    pub detail: Option<LineNo>,
    pub slots: Vec<Option<LineNo>>,
    pub timeline: Option<TimelineRequest>,
    pub preview: Option<(ParseOptions, LineNo)>,
    pub share_job: Option<(u32, ShareJob)>,
    pub baseline: Option<Baseline>,
    pub explorer: Explorer,
    /// Set if the log is still being written, or was when it was opened.
    pub live: Option<LiveInput>,
}

impl ShownLog {
    pub fn new(log: Log, live: Option<LiveInput>) -> Self {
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
            explorer: Explorer::default(),
            live,
        }
    }

    pub fn request_rows(&mut self, request: RowsRequest, replies: &mut Vec<Reply>) {
        self.seek.take_if(|seek| seek.view != request.view || !matches!(request.target, RowTarget::Index(_)));
        self.rows = None;
        if self.viewer.set_view(self.log.log_ref(), &request.view) {
            self.report_hits(replies);
        }
        let is_seek = matches!(request.target, RowTarget::HitFrom(_) | RowTarget::HitBefore(_));
        *if is_seek { &mut self.seek } else { &mut self.rows } = Some(request);
    }

    pub fn report_hits(&self, replies: &mut Vec<Reply>) {
        replies.extend(self.viewer.hits(&self.log.index, self.log.is_reading()).map(Reply::Hits));
    }

    pub fn step(&mut self, replies: &mut Vec<Reply>) -> Result<bool, ReadError> {
        if self.log.correct(self.viewer.view()) {
            self.viewer.invalidate();
            replies.push(Reply::Overview(Box::new(self.log.overview())));
        }
        let (log_ref, is_reading) = (self.log.log_ref(), self.log.is_reading());
        let is_analysis_current = log_ref.analysis.is_some() && self.live.as_ref().is_none_or(LiveInput::is_current);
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
        } else if let Some((ticket, mut share_job)) =
            self.share_job.take_if(|(_, job)| job.has_started || is_analysis_current)
        {
            // The page knows only the fingerprint of an excerpt, or of the start of a live log.
            if self.live.is_some() || log_ref.index.digest.is_some() {
                share_job.identify_file(self.log.file_fingerprint());
            }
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
                LogStep::PartiallyAnalysed => replies.push(Reply::PartlyAnalysed(Box::new(self.log.overview()))),
                LogStep::Worked => {}
            }
            self.log.correct(self.viewer.view());
            // Attaching continuation lines changes the counts.
            replies.extend((is_reading || self.log.analysis().is_some()).then(|| Reply::Progress(self.log.progress())));
            replies.extend(self.log.analysis().map(|_| Reply::Analysed(Box::new(self.log.overview()))));
        } else {
            return Ok(self.extend_live(replies)?
                || self.explorer.step(self.log.log_ref(), &self.viewer, replies)?
                || self.refresh_live(replies)?
                || self.step_baseline(replies));
        }
        Ok(true)
    }

    fn extend_live(&mut self, replies: &mut Vec<Reply>) -> Result<bool, ReadError> {
        self.live.as_mut().map_or(Ok(false), |live| live.extend(&mut self.log, &mut self.viewer, replies))
    }

    fn refresh_live(&mut self, replies: &mut Vec<Reply>) -> Result<bool, ReadError> {
        let Some(live) = &mut self.live else { return Ok(false) };
        let step =
            live.refresh(&mut self.log, &mut self.viewer, self.share_job.is_some() || self.baseline.is_some())?;
        if step == LiveStep::Refreshed {
            if self.log.correct(self.viewer.view()) {
                self.viewer.invalidate();
            }
            self.explorer.cancel_started_stats();
            self.baseline.iter_mut().for_each(Baseline::restart);
            replies.extend([Reply::Analysed(Box::new(self.log.overview())), Reply::Progress(self.log.progress())]);
            self.report_hits(replies);
        }
        Ok(step != LiveStep::Idle)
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

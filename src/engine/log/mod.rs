//! Takes one log from its first chunk to its finished analysis.
//!
//! The main type is [`Log`], a state machine over [`LogStage`]. `parallel_scan` shares the scan with other threads,
//! `baseline` compares the log with a good run, and `report` builds the command's JSON.

mod baseline;
mod corrections;
mod growth;
mod line_stream;
mod masking;
mod parallel_scan;
mod report;
mod stats;
mod threads;

use std::{cell::RefCell, rc::Rc};

use logpleat_model::{
    ExportRequest, Fingerprint, OpenParams, Overview, ParseOptions, Progress, ShareOutput, ShareReply, format,
};

pub use baseline::Baseline;
pub use line_stream::LineStream;
pub use masking::LogMasker;
pub use parallel_scan::{ScanStep, ScanWorker};
pub use threads::ThreadOptions;

use self::{
    corrections::Corrections,
    parallel_scan::{NextChunk, ScanScheduler},
};
use crate::{
    analysis::{Analyser, Analysis, compare::ComparisonResult, message},
    explore::view::LogRef,
    read::{
        index::{self, Index, IndexFinisher, OpenError, Profile, StepStatus},
        source::{self, ReadError, Slice, Source},
    },
    share::{self, ShareCache, ShareError, ShareJob, Unpacked},
};

/// The bytes in one step of the scan, which takes about ten milliseconds.
pub(crate) const CHUNK_BYTES: usize = 2 << 20;

/// A log up to this size is analysed before it is shown. The delay is too short to notice, and the rows do not jump
/// when folds appear.
pub(crate) const SMALL_LOG_BYTES: u64 = 4 << 20;
/// The first chunk is short, so that rows come soon.
const FIRST_CHUNK_BYTES: usize = 128 << 10;
/// For a smaller log, scan workers would not start in time to be useful.
const MIN_PARALLEL_BYTES: u64 = 12 << 20;

enum LogStage {
    Reading,
    /// Reading is paused while the part that has been read is analysed.
    PartialAnalysis(Box<Analyser>),
    /// The log is scanned again with a corrected profile. The old index serves rows meanwhile.
    Rereading(Box<Index>),
    Finishing(IndexFinisher),
    Analysing(Box<Analyser>),
    Done(Box<Analysis>),
}

impl LogStage {
    fn finishing() -> Self {
        Self::Finishing(IndexFinisher::new(message::urgency))
    }
}

/// An indexed and analysed log. Its text stays in the [`Source`], and is read again on demand.
pub struct Log {
    pub(crate) index: Index,
    /// Identifies the log's content, for links.
    pub fingerprint: Fingerprint,
    /// The number of lines, if they were counted for the fingerprint.
    pub(crate) line_count: Option<u32>,
    stage: LogStage,
    pub(crate) scheduler: ScanScheduler,
    /// The latest partial analysis, and how many bytes it covers.
    partial: Option<(Box<Analysis>, u64)>,
    /// The differences from a good run, while the log is compared with one.
    comparison: Option<ComparisonResult>,
    /// Those that the findings were last chosen with.
    corrections: Corrections,
    pub(crate) share_cache: RefCell<ShareCache>,
    /// What was left of the source when reading was cancelled or failed.
    unread_bytes: u64,
}

/// The outcome of one step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LogStep {
    Worked,
    /// Nothing could be done until the source or a scan worker delivers.
    Waiting,
    PartiallyAnalysed,
}

impl Log {
    /// Reads and analyses all of `source`, detecting its compression, encoding and format.
    ///
    /// Fails if the source cannot be read, or is empty, binary or an archive.
    pub fn read(source: Box<dyn Source>) -> Result<Self, OpenError> {
        Self::read_with_options(source, ParseOptions::default())
    }

    /// Like [`Log::read`], with overrides for what is detected. It also fails if the encoding or layout is invalid.
    pub fn read_with_options(source: Box<dyn Source>, options: ParseOptions) -> Result<Self, OpenError> {
        Self::open(source, &OpenParams { packing: None, parse_options: options })?.finish(CHUNK_BYTES)
    }

    pub(crate) fn finish(self, chunk_bytes: usize) -> Result<Self, OpenError> {
        let mut log = self;
        while log.analysis().is_none() {
            log.step_by(chunk_bytes)?;
        }
        Ok(log)
    }

    pub(crate) fn open(mut source: Box<dyn Source>, params: &OpenParams) -> Result<Self, OpenError> {
        let (mut gaps, mut digest) = (Vec::new(), None);
        if let Some(packing) = params.packing {
            let mut bytes = Vec::new();
            source.read_range(0..source.size(), &mut bytes)?;
            Unpacked { text: bytes, gaps, digest } = share::unpack(&bytes, packing)?;
            source = Box::new(bytes);
        }
        let (fingerprint, line_count) = source::fingerprint(&*source)?;
        let (text, sample) = match params.packing {
            Some(_) => {
                let sample = index::sample(&*source)?;
                (
                    index::DecodedText {
                        source: source.into(),
                        encoding: "UTF-8",
                        steps: Vec::new(),
                        is_unconverted: false,
                    },
                    sample,
                )
            }
            None => index::unpack(source.into(), &params.parse_options.encoding)?,
        };
        let profile = Profile::sniff(&sample, &params.parse_options)?;
        let mut index = Index::new(text, profile, gaps);
        index.digest = digest;
        let line_count = line_count.filter(|_| index.gaps.is_empty());
        Ok(Self { line_count, ..Self::new(index, fingerprint, LogStage::Reading) })
    }

    fn new(index: Index, fingerprint: Fingerprint, stage: LogStage) -> Self {
        let (scheduler, partial, comparison, corrections, share_cache) = Default::default();
        Self {
            index,
            fingerprint,
            stage,
            scheduler,
            partial,
            comparison,
            corrections,
            share_cache,
            unread_bytes: 0,
            line_count: None,
        }
    }

    /// Identifies the file that the log is, or that it is an excerpt of.
    pub(crate) fn file_fingerprint(&self) -> Fingerprint {
        let of_sender = self.index.digest.as_ref().map(index::Digest::fingerprint).filter(|file| !file.hash.is_empty());
        of_sender.unwrap_or_else(|| self.fingerprint.clone())
    }

    /// Makes a link, the data of an HTML file, a bug comment, Markdown or plain text, with secrets masked.
    pub fn export(&self, request: ExportRequest) -> Result<ShareOutput, ShareError> {
        let (mut job, mut parts) = (ShareJob::new(request, self.file_fingerprint()), String::new());
        loop {
            match job.step(self.log_ref(), &mut self.share_cache.borrow_mut())? {
                ShareReply::Part(part) => parts += &part,
                ShareReply::Done(output) => return Ok(ShareOutput { text: parts + &output.text, ..output }),
                _ => {}
            }
        }
    }

    /// Does the next piece of work on the shown log. After an error, later steps go on with what has been read.
    pub(crate) fn step(&mut self) -> Result<LogStep, ReadError> {
        if matches!(self.stage, LogStage::Reading) && self.is_partial_analysis_due() {
            self.stage = LogStage::PartialAnalysis(Box::new(Analyser::partial()));
        }
        self.step_by(if self.index.columns.len() == 0 { FIRST_CHUNK_BYTES } else { CHUNK_BYTES })
    }

    /// Like `step`, for a log that is not shown: there is no short first chunk and no partial analysis.
    pub(crate) fn step_in_background(&mut self) -> Result<LogStep, ReadError> {
        self.step_by(CHUNK_BYTES)
    }

    pub(crate) fn set_comparison(&mut self, outcome: Option<ComparisonResult>) {
        if std::mem::replace(&mut self.comparison, outcome).is_some() || self.comparison.is_some() {
            self.choose_findings();
            self.share_cache.get_mut().release_memory();
        }
    }

    /// Partial analyses come at growing intervals, and none in the second half, so that they cost little beside the scan.
    fn is_partial_analysis_due(&self) -> bool {
        let Index { columns, text, shapes, markers, .. } = &self.index;
        let due = self.partial.as_ref().map_or(CHUNK_BYTES as u64 / 2, |&(_, last)| {
            let cost = (shapes.all.len() as u64 * 4 + markers.count() as u64) << 10;
            last + (3 * last).min(last + (256 << 20)).max(cost)
        });
        let size = text.source.expected_size();
        size > SMALL_LOG_BYTES && (due..size / 2).contains(&columns.end())
    }

    pub(crate) fn step_by(&mut self, chunk_bytes: usize) -> Result<LogStep, ReadError> {
        match &mut self.stage {
            LogStage::Reading => {
                let read = match self.scheduler.next_chunk(self.index.columns.end()) {
                    NextChunk::Wait => return Ok(LogStep::Waiting),
                    NextChunk::Add(chunk) => self.index.add(*chunk),
                    NextChunk::Scan(max_bytes) => self.index.read_chunk(chunk_bytes.min(max_bytes)),
                };
                if read.is_err() || self.index.is_complete() {
                    self.stop_reading();
                }
                read?;
            }
            LogStage::PartialAnalysis(analyser) => {
                if analyser.step(&self.index)? == StepStatus::Ended {
                    (self.partial, self.stage) = (Some((analyser.take(), self.index.columns.end())), LogStage::Reading);
                    return Ok(LogStep::PartiallyAnalysed);
                }
            }
            LogStage::Rereading(index) => {
                let read = index.read_chunk(chunk_bytes);
                if index.is_complete() {
                    std::mem::swap(&mut self.index, index);
                }
                if read.is_err() || index.is_complete() {
                    self.stage = LogStage::finishing();
                }
                read?;
            }
            LogStage::Finishing(finisher) => match finisher.step(&mut self.index)? {
                StepStatus::InProgress => {}
                StepStatus::Waiting => return Ok(LogStep::Waiting),
                StepStatus::Ended => self.stage = LogStage::Analysing(Box::new(Analyser::new())),
            },
            LogStage::Analysing(analyser) => match analyser.step(&self.index)? {
                StepStatus::InProgress => {}
                StepStatus::Waiting => return Ok(LogStep::Waiting),
                StepStatus::Ended => (self.stage, self.partial) = (LogStage::Done(analyser.take()), None),
            },
            LogStage::Done(_) => {}
        }
        Ok(LogStep::Worked)
    }

    pub(crate) fn wants_scan_workers(&self) -> bool {
        let text = &self.index.text;
        self.is_reading() && text.is_unconverted && text.source.size() > MIN_PARALLEL_BYTES
    }

    pub(crate) fn stop_reading(&mut self) {
        if self.is_reading() {
            self.scheduler = ScanScheduler::default();
            if !self.index.is_complete() && !self.index.is_growing {
                return self.cut_off();
            }
            let corrected = if self.index.is_complete() { self.index.with_other_date_order() } else { None };
            self.stage = match corrected {
                Some(corrected) => LogStage::Rereading(Box::new(corrected)),
                None => LogStage::finishing(),
            };
        }
    }

    /// Makes the part that has been read the whole source, so that all that is made from the log says that it is a part.
    fn cut_off(&mut self) {
        let (source, end) = (&mut self.index.text.source, self.index.columns.end());
        let (read, size) = (format::size(end), source.expected_size());
        let reason = format!("Reading stopped after {read} of {}.", format::size(size));
        *source = Rc::new(Slice::new(source.clone(), 0..end, Some(reason)));
        (self.unread_bytes, self.stage) = (size.saturating_sub(end), LogStage::finishing());
    }

    /// Returns whether all lines and records are known. The analysis may not have finished.
    pub(crate) fn is_indexed(&self) -> bool {
        matches!(self.stage, LogStage::Analysing(_) | LogStage::Done(_))
    }

    pub(crate) fn is_reading(&self) -> bool {
        matches!(self.stage, LogStage::Reading | LogStage::PartialAnalysis(_))
    }

    pub(crate) fn analysis(&self) -> Option<&Analysis> {
        match &self.stage {
            LogStage::Done(analysis) => Some(analysis),
            _ => None,
        }
    }

    /// Returns the finished analysis, or until then the latest partial one.
    pub(crate) fn best_analysis(&self) -> Option<&Analysis> {
        self.analysis().or(self.partial.as_ref().map(|partial| &*partial.0))
    }

    pub(crate) fn log_ref(&self) -> LogRef<'_> {
        LogRef {
            index: &self.index,
            analysis: self.analysis(),
            new_lines: self.comparison.as_ref().map(|comparison| &comparison.new_lines),
            run_diff: self.comparison.as_ref().map(|comparison| &comparison.run_diff),
            good_run_matches: self.comparison.as_ref().map(|comparison| &comparison.matches),
        }
    }

    /// Returns the overrides that the log was opened with.
    pub fn parse_options(&self) -> &ParseOptions {
        &self.index.profile.options
    }

    /// Returns the findings, outline, patterns and timeline that the page shows beside the rows.
    pub fn overview(&self) -> Overview {
        self.best_analysis().map(|analysis| analysis.overview.clone()).unwrap_or_default()
    }

    /// Returns how much has been read, with the counts of lines by level.
    pub fn progress(&self) -> Progress {
        let Index { columns, text, stats, .. } = &self.index;
        let (counts, reading) = (columns.total().counts, self.is_reading());
        let (bytes_read, bytes_total) = (
            columns.end(),
            if self.index.is_growing && !reading {
                columns.end()
            } else {
                text.source.expected_size() + self.unread_bytes
            },
        );
        Progress { bytes_read, bytes_total, counts, last_line: columns.len(), clock: stats.clock, reading }
    }
}

//! Shares the scan of a large file with workers on other threads.
//!
//! [`ScanScheduler`] hands out byte ranges as jobs, and a [`ScanWorker`] scans them. The workers are only a speed-up:
//! any range that they skip, or split in the wrong place, is scanned by the log itself.

use std::{collections::BTreeMap, ops::Range};

use logpleat_model::ParseOptions;

use super::CHUNK_BYTES;
use crate::read::{
    index::{Index, OpenError, Profile, ScanContext, ScannedChunk, ShapeKeys, line_start_from, sample},
    source::{ReadError, Source},
};

/// Starting a read costs a few milliseconds, so jobs are long, and get shorter only near the end of the file.
const MAX_JOB_BYTES: u64 = 12 << 20;

/// Tracks the jobs of scan workers, and holds their chunks until the index reaches them.
#[derive(Default)]
pub struct ScanScheduler {
    /// The unscanned bytes of each running job.
    running_jobs: Vec<Range<u64>>,
    /// The end of the last job that was assigned.
    assigned_end: u64,
    /// Scanned chunks that are not in the index yet, by start offset.
    received: BTreeMap<u64, ScannedChunk>,
}

pub enum NextChunk {
    /// A worker has scanned the next chunk.
    Add(Box<ScannedChunk>),
    /// A worker is still scanning the next chunk.
    Wait,
    /// No worker has the next bytes, so the log must scan up to this many itself.
    Scan(usize),
}

impl ScanScheduler {
    /// Returns the next byte range to scan. Returns `None` at the end of the file, and while the workers are far ahead
    /// of the index.
    pub fn assign_job(&mut self, index: &Index, workers: u64, min_bytes: u64) -> Option<Range<u64>> {
        let (source, indexed) = (&*index.text.source, index.columns.end());
        let start = self.assigned_end.max(indexed);
        // While most lines bring a new shape, a scanned chunk may be larger than its text, so jobs stay small.
        let is_varied = index.shapes.shape_keys.is_none() && index.shapes.all.len() > index.columns.len() as usize / 20;
        let max_bytes = if is_varied { min_bytes } else { MAX_JOB_BYTES };
        if start >= source.size() || start > indexed + (workers + 1) * max_bytes.max(MAX_JOB_BYTES / 8) {
            return None;
        }
        let bytes = ((source.size() - start) / (2 * workers)).clamp(min_bytes, max_bytes);
        self.assigned_end = line_start_from(source, start + bytes, index.profile.terminator).ok()?;
        self.running_jobs.push(start..self.assigned_end);
        Some(start..self.assigned_end)
    }

    /// Stores a chunk that a worker has encoded. Bytes that do not decode are ignored.
    pub fn receive_chunk(&mut self, bytes: &[u8]) {
        postcard::from_bytes(bytes).into_iter().for_each(|chunk| self.add_chunk(chunk));
    }

    pub fn add_chunk(&mut self, chunk: ScannedChunk) {
        if let Some(job) = self.running_jobs.iter_mut().find(|job| job.start == chunk.start && !job.is_empty()) {
            job.start = chunk.end;
        }
        self.received.insert(chunk.start, chunk);
    }

    /// Forgets the job that ends at `end`, whether or not it was completed.
    pub fn end_job(&mut self, end: u64) {
        self.running_jobs.retain(|job| job.end != end);
    }

    /// Decides how to extend an index that ends at `offset`.
    pub fn next_chunk(&mut self, offset: u64) -> NextChunk {
        self.received = self.received.split_off(&offset);
        if let Some(chunk) = self.received.remove(&offset) {
            return NextChunk::Add(Box::new(chunk));
        }
        let starts = self.running_jobs.iter().map(|job| job.start).chain(self.received.keys().copied());
        match starts.filter(|&start| start > offset).min() {
            _ if self.running_jobs.iter().any(|job| job.contains(&offset)) => NextChunk::Wait,
            start => {
                NextChunk::Scan(start.map_or(usize::MAX, |start| (start - offset).try_into().unwrap_or(usize::MAX)))
            }
        }
    }
}

/// Scans parts of a large file on another thread, for a [`Service`](crate::Service).
pub struct ScanWorker {
    source: Box<dyn Source>,
    profile: Profile,
    shape_keys: Option<ShapeKeys>,
    remaining: Range<u64>,
    pub(crate) chunk_bytes: u64,
    buffer: Vec<u8>,
}

/// The result of [`ScanWorker::step`].
pub enum ScanStep {
    /// An encoded chunk to pass to [`Service::deliver`](crate::Service::deliver).
    Part(Vec<u8>),
    /// The source is still fetching the bytes. Step again when they have come.
    Waiting,
    /// The job is complete. Call [`Service::end_scan_job`](crate::Service::end_scan_job).
    Done,
}

impl ScanWorker {
    /// Creates a worker for the same file and options that the service opened. It detects the format in the same way,
    /// so it needs nothing from the service but its jobs.
    pub fn new(source: Box<dyn Source>, options: &ParseOptions) -> Result<Self, OpenError> {
        let profile = Profile::sniff(&sample(&*source)?, options)?;
        Ok(Self {
            source,
            profile,
            shape_keys: None,
            remaining: 0..0,
            chunk_bytes: CHUNK_BYTES as u64,
            buffer: Vec::new(),
        })
    }

    /// Accepts the result of [`Service::shape_keys`](crate::Service::shape_keys). This is a speed-up only.
    pub fn set_shape_keys(&mut self, keys: Vec<u64>) {
        self.shape_keys = Some(keys.into_iter().collect());
    }

    /// Starts a job from [`Service::next_scan_job`](crate::Service::next_scan_job), replacing any current one.
    pub fn begin(&mut self, scan_job: Range<u64>) {
        self.remaining = scan_job;
    }

    /// Scans the next chunk of the current job.
    pub fn step(&mut self) -> Result<ScanStep, ReadError> {
        let Range { start, end } = self.remaining;
        if start < end && !self.source.poll_range(start..end.min(start + self.chunk_bytes), end) {
            return Ok(ScanStep::Waiting);
        }
        let Some(chunk) = self.scan_next()? else { return Ok(ScanStep::Done) };
        postcard::to_allocvec(&chunk).map(ScanStep::Part).map_err(|error| ReadError(error.to_string()))
    }

    /// Returns the text of the chunk that was scanned last, unless it has a line too long to be held.
    pub(super) fn text_of(&self, chunk: &ScannedChunk) -> Option<&[u8]> {
        self.buffer.get(..usize::try_from(chunk.end - chunk.start).ok()?)
    }

    /// Returns `None` at the end of the job.
    pub(super) fn scan_next(&mut self) -> Result<Option<ScannedChunk>, ReadError> {
        let Range { start, end } = self.remaining;
        let bytes = end.saturating_sub(start).min(self.chunk_bytes);
        if bytes == 0 {
            return Ok(None);
        }
        let context = ScanContext { profile: &self.profile, shape_keys: self.shape_keys.as_ref() };
        let chunk = ScannedChunk::scan(&*self.source, context, start, bytes as usize, None, &mut self.buffer)?;
        self.remaining.start = chunk.end;
        Ok(Some(chunk))
    }
}

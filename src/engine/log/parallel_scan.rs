//! Shares the scan of a large file with other threads. Their work is only ever a short cut: whatever they leave out, or
//! cut in the wrong place, is scanned here.

use std::{collections::BTreeMap, ops::Range};

use logpleat_model::ParseOptions;

use super::CHUNK_BYTES;
use crate::{
    index::{Index, OpenError, Profile, ScanContext, ScannedChunk, ShapeKeys, line_start_from, sample},
    source::{ReadError, Source},
};

/// Starting to read costs a few milliseconds, so errands are long, and shorten only near the end.
const MAX_JOB_BYTES: u64 = 12 << 20;

#[derive(Default)]
pub struct ScanScheduler {
    /// What is left of each.
    running_jobs: Vec<Range<u64>>,
    assigned_end: u64,
    /// By start.
    received: BTreeMap<u64, ScannedChunk>,
}

pub enum NextChunk {
    Add(Box<ScannedChunk>),
    Wait,
    /// At most this many bytes.
    Scan(usize),
}

impl ScanScheduler {
    /// `None` at the end, and while the helpers are far ahead of the index.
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

    pub fn receive_chunk(&mut self, bytes: &[u8]) {
        let Ok(chunk) = postcard::from_bytes::<ScannedChunk>(bytes) else { return };
        if let Some(job) = self.running_jobs.iter_mut().find(|job| job.start == chunk.start && !job.is_empty()) {
            job.start = chunk.end;
        }
        self.received.insert(chunk.start, chunk);
    }

    /// The errand that ends at `end` is over, done or not.
    pub fn end_job(&mut self, end: u64) {
        self.running_jobs.retain(|job| job.end != end);
    }

    /// For an index that ends at `offset`.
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

/// Runs errands for a [`Service`](crate::Service) on another thread.
pub struct ScanWorker {
    source: Box<dyn Source>,
    profile: Profile,
    shape_keys: Option<ShapeKeys>,
    remaining: Range<u64>,
    pub(crate) chunk_bytes: u64,
    buffer: Vec<u8>,
}

pub enum ScanStep {
    /// For [`Service::deliver`](crate::Service::deliver).
    Part(Vec<u8>),
    /// The source's bytes are on their way.
    Waiting,
    Done,
}

impl ScanWorker {
    /// It sniffs the same file the same way, so it needs nothing from the service but its errands.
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

    /// From [`Service::shape_keys`](crate::Service::shape_keys).
    pub fn set_shape_keys(&mut self, keys: Vec<u64>) {
        self.shape_keys = Some(keys.into_iter().collect());
    }

    pub fn begin(&mut self, scan_job: Range<u64>) {
        self.remaining = scan_job;
    }

    pub fn step(&mut self) -> Result<ScanStep, ReadError> {
        let Range { start, end } = self.remaining;
        let bytes = end.saturating_sub(start).min(self.chunk_bytes);
        if bytes == 0 {
            return Ok(ScanStep::Done);
        }
        if !self.source.poll_range(start..start + bytes, end) {
            return Ok(ScanStep::Waiting);
        }
        let context = ScanContext { profile: &self.profile, shape_keys: self.shape_keys.as_ref() };
        let chunk = ScannedChunk::scan(&*self.source, context, start, bytes as usize, None, &mut self.buffer)?;
        self.remaining.start = chunk.end;
        postcard::to_allocvec(&chunk).map(ScanStep::Part).map_err(|error| ReadError(error.to_string()))
    }
}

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
    out: Vec<Range<u64>>,
    given_to: u64,
    /// By start.
    delivered: BTreeMap<u64, ScannedChunk>,
}

pub enum NextChunk {
    Add(Box<ScannedChunk>),
    Wait,
    /// At most this many bytes.
    Scan(usize),
}

impl ScanScheduler {
    /// `None` at the end, and while the helpers are far ahead of the index.
    pub fn give(&mut self, index: &Index, helpers: u64, least_bytes: u64) -> Option<Range<u64>> {
        let (source, indexed) = (&*index.text.source, index.columns.end());
        let start = self.given_to.max(indexed);
        // Until the log has shown that its shapes repeat, parts may be larger than their text.
        let is_varied = index.shapes.shape_keys.is_none() && index.shapes.all.len() > index.columns.len() as usize / 20;
        let most_bytes = if is_varied { least_bytes } else { MAX_JOB_BYTES };
        if start >= source.size() || start > indexed + (helpers + 1) * most_bytes.max(MAX_JOB_BYTES / 8) {
            return None;
        }
        let bytes = ((source.size() - start) / (2 * helpers)).clamp(least_bytes, most_bytes);
        self.given_to = line_start_from(source, start + bytes, index.profile.terminator).ok()?;
        self.out.push(start..self.given_to);
        Some(start..self.given_to)
    }

    pub fn deliver(&mut self, bytes: &[u8]) {
        let Ok(part) = postcard::from_bytes::<ScannedChunk>(bytes) else { return };
        self.out
            .iter_mut()
            .filter(|left| left.start == part.start && !left.is_empty())
            .take(1)
            .for_each(|left| left.start = part.end);
        self.delivered.insert(part.start, part);
    }

    /// The errand that ends at `end` is over, done or not.
    pub fn end(&mut self, end: u64) {
        self.out.retain(|left| left.end != end);
    }

    /// For an index that ends at `offset`.
    pub fn next(&mut self, offset: u64) -> NextChunk {
        self.delivered = self.delivered.split_off(&offset);
        if let Some(part) = self.delivered.remove(&offset) {
            return NextChunk::Add(Box::new(part));
        }
        let starts = self.out.iter().map(|left| left.start).chain(self.delivered.keys().copied());
        match starts.filter(|&start| start > offset).min() {
            _ if self.out.iter().any(|left| left.contains(&offset)) => NextChunk::Wait,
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
    left: Range<u64>,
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
    pub fn new(source: Box<dyn Source>, reading: &ParseOptions) -> Result<Self, OpenError> {
        let profile = Profile::sniff(&sample(&*source)?, reading)?;
        Ok(Self { source, profile, shape_keys: None, left: 0..0, chunk_bytes: CHUNK_BYTES as u64, buffer: Vec::new() })
    }

    /// From [`Service::shape_keys`](crate::Service::shape_keys).
    pub fn set_shape_keys(&mut self, keys: Vec<u64>) {
        self.shape_keys = Some(keys.into_iter().collect());
    }

    pub fn begin(&mut self, scan_job: Range<u64>) {
        self.left = scan_job;
    }

    pub fn step(&mut self) -> Result<ScanStep, ReadError> {
        let Range { start, end } = self.left;
        let bytes = end.saturating_sub(start).min(self.chunk_bytes);
        if bytes == 0 {
            return Ok(ScanStep::Done);
        }
        if !self.source.poll_range(start..start + bytes, end) {
            return Ok(ScanStep::Waiting);
        }
        let context = ScanContext { profile: &self.profile, shape_keys: self.shape_keys.as_ref() };
        let part = ScannedChunk::scan(&*self.source, context, start, bytes as usize, None, &mut self.buffer)?;
        self.left.start = part.end;
        postcard::to_allocvec(&part).map(ScanStep::Part).map_err(|error| ReadError(error.to_string()))
    }
}

//! Cuts a source into chunks of whole lines, and scans them.

use serde::{Deserialize, Serialize};

use super::{
    PARSE_LIMIT, ScanContext,
    scan::{ChunkEnd, ScanOutput, scan},
};
use crate::read::source::{ReadError, Source};

const MIN_SKIP_BYTES: u64 = 4 << 10;
const MAX_SKIP_BYTES: u64 = 4 << 20;

/// A chunk that has been scanned, on any thread, and waits to be added to the index.
#[derive(Serialize, Deserialize)]
pub struct ScannedChunk {
    pub start: u64,
    pub end: u64,
    pub(super) scanned: ScanOutput,
}

impl ScannedChunk {
    /// Scans about `size` bytes from `start`. In an excerpt, stops at the offset `gap`.
    pub fn scan(
        source: &dyn Source,
        context: ScanContext,
        start: u64,
        size: usize,
        gap: Option<u64>,
        buffer: &mut Vec<u8>,
    ) -> Result<Self, ReadError> {
        let to_gap = gap.map_or(usize::MAX, |gap| gap.saturating_sub(start) as usize);
        let mut end = read(source, start, size.min(to_gap), context.profile.terminator, buffer)?;
        if buffer.len() > to_gap {
            buffer.truncate(to_gap);
            end = start + to_gap as u64;
        }
        let chunk_end = match size {
            _ if end == source.size() || Some(end) == gap => ChunkEnd::Nothing,
            bytes if bytes > 4 * PARSE_LIMIT => ChunkEnd::Far,
            _ => ChunkEnd::Near,
        };
        let scanned = scan(buffer, context, chunk_end);
        if scanned.lines.len() == 0 && chunk_end == ChunkEnd::Near {
            return Self::scan(source, context, start, 2 * size.max(buffer.len()), gap, buffer);
        }
        Ok(Self { start, end: scanned.unfinished_from.map_or(end, |left| start + u64::from(left)), scanned })
    }
}

/// Fills `buffer` with about `size` bytes of whole lines from `offset`, and gives the offset of the line after them.
/// If a line is longer than both `size` and [`PARSE_LIMIT`], the buffer may hold only its start.
fn read(source: &dyn Source, offset: u64, size: usize, terminator: u8, buffer: &mut Vec<u8>) -> Result<u64, ReadError> {
    let mut size = size.max(1);
    loop {
        source.read_range(offset..offset + size as u64, buffer)?;
        let end = offset + buffer.len() as u64;
        if end == source.size() {
            return Ok(end);
        }
        if let Some(last) = memchr::memrchr(terminator, buffer) {
            buffer.truncate(last + 1);
            return Ok(offset + buffer.len() as u64);
        }
        // One byte more may be the CR of a line that is just short enough.
        if size > PARSE_LIMIT + 1 {
            return line_start_from(source, end + 1, terminator);
        }
        size *= 2;
    }
}

/// Returns the start of the first line at or after `from`, or the end of the source. `from` must not be 0.
pub fn line_start_from(source: &dyn Source, from: u64, terminator: u8) -> Result<u64, ReadError> {
    let (mut offset, mut buffer) = (from - 1, Vec::new());
    while offset < source.size() {
        let length = (8 * buffer.len() as u64).clamp(MIN_SKIP_BYTES, MAX_SKIP_BYTES);
        source.read_range(offset..offset + length, &mut buffer)?;
        if let Some(at) = memchr::memchr(terminator, &buffer) {
            return Ok(offset + at as u64 + 1);
        }
        offset += buffer.len() as u64;
    }
    Ok(source.size())
}

//! Cuts a source into chunks of whole lines.

use super::PARSE_LIMIT;
use crate::source::{ReadError, Source};

const SKIP_BYTES: u64 = 4 << 20;

/// Fills `buffer` with about `size` bytes of whole lines from `offset`, and gives the offset of the line after them.
/// Of a line that is longer than `size` and than [`PARSE_LIMIT`], the buffer may hold only the head.
pub fn read(
    source: &dyn Source,
    offset: u64,
    size: usize,
    terminator: u8,
    buffer: &mut Vec<u8>,
) -> Result<u64, ReadError> {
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
            return end_of_line(source, end, terminator);
        }
        size *= 2;
    }
}

fn end_of_line(source: &dyn Source, from: u64, terminator: u8) -> Result<u64, ReadError> {
    let (mut offset, mut buffer) = (from, Vec::new());
    while offset < source.size() {
        source.read_range(offset..offset + SKIP_BYTES, &mut buffer)?;
        if let Some(at) = memchr::memchr(terminator, &buffer) {
            return Ok(offset + at as u64 + 1);
        }
        offset += buffer.len() as u64;
    }
    Ok(offset)
}

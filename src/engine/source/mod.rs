//! Random access to a log's bytes. The engine keeps no text; it comes back here for it.

mod fingerprint;

use std::ops::Range;

pub use fingerprint::fingerprint;

/// A failure to read, in words fit to show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub String);

pub trait Source {
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset` on. Callers stay within [`Source::size`].
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError>;

    /// Makes `buffer` hold the bytes of `range`, or as many of them as exist.
    fn read_range(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
        let length = range.end.min(self.size()).saturating_sub(range.start);
        buffer.resize(length as usize, 0);
        if length == 0 { Ok(()) } else { self.read_at(range.start, buffer) }
    }
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

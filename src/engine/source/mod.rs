//! Random access to a log's bytes. The engine keeps no text; it comes back here for it.

mod decompress;
mod fingerprint;
mod slice;
mod stream;

use std::ops::Range;

pub use decompress::Compression;
pub use fingerprint::fingerprint;
pub use slice::Slice;
pub use stream::Stream;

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

    /// For a pass that goes on to `until`: whether `range` can be read without waiting for the disk. If not, it is on
    /// its way, and the host calls again when it has come.
    fn is_at_hand(&self, _range: Range<u64>, _until: u64) -> bool {
        true
    }

    /// An estimate, for a source that grows as it is read. Its size is final once a read has reached it.
    fn expected_size(&self) -> u64 {
        self.size()
    }

    /// Why it holds less than the file did.
    fn shortfall(&self) -> Option<String> {
        None
    }

    /// It will not be read for a while, so it need keep nothing in memory.
    fn set_aside(&self) {}

    /// Empty storage for what this source unpacks to.
    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Ok(Box::new(Vec::new()))
    }
}

pub trait Spool: Source {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError>;
}

impl Spool for Vec<u8> {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.extend_from_slice(bytes);
        Ok(())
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

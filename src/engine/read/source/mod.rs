//! Random access to a log's bytes, through the [`Source`] trait.
//!
//! The engine keeps no text, and reads it from the source again when it needs it. A compressed file is read through a
//! [`Stream`], whose output goes to a [`Spool`] so that it has random access too.

mod decompress;
mod fingerprint;
mod growing;
mod slice;
mod stream;

use std::ops::Range;

pub use decompress::decompressor;
pub use fingerprint::fingerprint;
pub use growing::GrowingSource;
pub use logpleat_model::framing::Compression;
pub use slice::Slice;
pub use stream::Stream;

/// A source could not be read. The text is a message for the user, because only the host knows the possible causes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub String);

/// The bytes of a file, in memory or wherever the host keeps them.
pub trait Source {
    /// The number of bytes that can be read now.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset` on. Callers stay within [`Source::size`].
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError>;

    /// Makes `buffer` hold the bytes of `range`, or as many of them as exist.
    fn read_range(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> Result<(), ReadError> {
        let length = range.end.min(self.size()).saturating_sub(range.start);
        // Growing the buffer would copy what is about to be overwritten, and zero the rest one byte at a time.
        if length as usize > buffer.capacity().min(buffer.len() + buffer.len() / 64) {
            *buffer = vec![0; length as usize];
        }
        buffer.resize(length as usize, 0);
        if length == 0 { Ok(()) } else { self.read_at(range.start, buffer) }
    }

    /// Returns whether `range` can be read without waiting for the disk, in a sequential read that goes on to `until`.
    ///
    /// After `false`, the source starts to fetch the bytes, and the host steps the engine again when they have come.
    fn poll_range(&self, _range: Range<u64>, _until: u64) -> bool {
        true
    }

    /// Estimates the final size of a source that grows as it is read, such as one that is being decompressed.
    fn expected_size(&self) -> u64 {
        self.size()
    }

    /// Says why the source holds less than the file did, such as a gzip that was cut short.
    fn truncation_reason(&self) -> Option<String> {
        None
    }

    /// Frees any cache, because the source will not be read for a while.
    fn release_memory(&self) {}

    /// Creates empty storage for this source's decompressed or decoded bytes. The default is in memory.
    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Ok(Box::new(Vec::new()))
    }
}

/// Temporary storage that is written in order and read anywhere.
pub trait Spool: Source {
    /// Adds `bytes` at the end. Fails when the host has no room for them.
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

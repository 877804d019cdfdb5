//! Stores decompressed bytes in `Blob`s. They lie outside wasm's memory, the browser moves them to disk as they grow,
//! and they are freed when the worker ends.

use logpleat_engine::{ReadError, Source, Spool};

use crate::blob_source::{BlobSource, blob_from_bytes, describe_error};

const NO_ROOM: &str = "The browser has no room to keep it unpacked. Unpack it yourself, then open that.";

/// Several sources read as one. Tests use parts in memory.
pub struct BlobSpool<Part = BlobSource> {
    /// Each part with the offset at which it starts.
    parts: Vec<(u64, Part)>,
}

impl BlobSpool {
    pub fn new() -> Self {
        Self { parts: Vec::new() }
    }
}

impl<Part: Source> Source for BlobSpool<Part> {
    fn size(&self) -> u64 {
        self.parts.last().map_or(0, |(start, part)| start + part.size())
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        let first = self.parts.partition_point(|(start, _)| *start <= offset) - 1;
        for (start, part) in &self.parts[first..] {
            let end = start + part.size();
            let (head, rest) = buffer.split_at_mut((end - offset).min(buffer.len() as u64) as usize);
            part.read_at(offset - start, head).map_err(|_| ReadError(NO_ROOM.to_owned()))?;
            (offset, buffer) = (end, rest);
            if buffer.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

impl Spool for BlobSpool {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        let part = BlobSource::new(blob_from_bytes(bytes).map_err(describe_error)?);
        // A browser that has no room reports that only when the Blob is read.
        part.read_slice(0, 1).map_err(|_| ReadError(NO_ROOM.to_owned()))?;
        self.parts.push((self.size(), part));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_reads_the_same_as_from_one_source() {
        let whole = b"rye spelt oat";
        let spool =
            BlobSpool { parts: [0..4, 4..5, 5..13].map(|part| (part.start as u64, whole[part].to_vec())).into() };
        assert_eq!(spool.size(), 13);
        for start in 0..whole.len() {
            for end in start..=whole.len() {
                let mut buffer = vec![0; end - start];
                spool.read_at(start as u64, &mut buffer).unwrap();
                assert_eq!(buffer, whole[start..end]);
            }
        }
    }

    #[test]
    fn an_unreadable_part_is_reported_as_a_lack_of_room() {
        struct Unreadable;
        impl Source for Unreadable {
            fn size(&self) -> u64 {
                8
            }

            fn read_at(&self, _: u64, _: &mut [u8]) -> Result<(), ReadError> {
                Err(ReadError("moved".to_owned()))
            }
        }
        assert_eq!(BlobSpool { parts: vec![(0, Unreadable)] }.read_at(2, &mut [0]).unwrap_err().0, NO_ROOM);
    }
}

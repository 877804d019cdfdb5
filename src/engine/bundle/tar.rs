//! Lists the members of a tar, one header at a time.

use std::rc::Rc;

use tar::{EntryType, Header, PaxExtensions};

use super::content::{ArchiveEntry, MemberContent, read_to_end};
use crate::read::source::{ReadError, Source};

const BLOCK: u64 = 512;
/// The offset, in a block of a sparse file's map, of the byte that says whether another block follows.
const SPARSE_IS_EXTENDED_OFFSET: usize = 504;
const BUFFER_BYTES: u64 = 64 << 10;
/// The most bytes that are read of a long name or of PAX attributes.
const MAX_METADATA_BYTES: u64 = 32 << 10;

pub struct TarReader {
    source: Rc<dyn Source>,
    offset: u64,
    /// The most recently read bytes, and their offset.
    buffer: (u64, Vec<u8>),
    /// The next member's name, if an extension header gave one. `size` and `is_sparse` come from such headers too.
    name: Option<Vec<u8>>,
    size: Option<u64>,
    is_sparse: bool,
}

pub enum TarEntry {
    File(ArchiveEntry),
    /// A folder, a link, or an extension header for the next member.
    Other,
    End,
}

impl TarReader {
    pub fn new(source: Rc<dyn Source>) -> Self {
        Self { source, offset: 0, buffer: Default::default(), name: None, size: None, is_sparse: false }
    }

    /// Returns `length` bytes at `offset`, or fewer at the end of the file.
    fn read(&mut self, offset: u64, length: u64) -> Result<&[u8], ReadError> {
        let (start, bytes) = &mut self.buffer;
        if offset < *start || offset + length > *start + bytes.len() as u64 {
            *start = offset;
            self.source.read_range(offset..offset + BUFFER_BYTES, bytes)?;
        }
        let rest = &bytes[(offset - *start) as usize..];
        Ok(&rest[..rest.len().min(length as usize)])
    }

    fn incomplete_error(&self, problem: &str) -> ReadError {
        let cause = self.source.truncation_reason().unwrap_or_else(|| format!("The tar file is {problem}."));
        ReadError(format!("{cause} Any files after those listed are missing. Download it again."))
    }

    /// Reads to the end of the source, because a compressed tar's checksum comes after its last file.
    fn end(&self) -> Result<TarEntry, ReadError> {
        let truncation_reason = read_to_end(self.source.clone())?.truncation_reason();
        let to_error =
            |cause| ReadError(format!("{cause} Its files may not be as they were written. Download it again."));
        truncation_reason.map_or(Ok(TarEntry::End), |cause| Err(to_error(cause)))
    }

    pub fn release_memory(self) {
        self.source.release_memory();
    }

    pub fn step(&mut self) -> Result<TarEntry, ReadError> {
        let block = self.read(self.offset, BLOCK)?.to_vec();
        if block.len() < BLOCK as usize {
            return Err(self.incomplete_error("cut short"));
        }
        if block.iter().all(|&byte| byte == 0) {
            return self.end();
        }
        let (header, mut summed) = (Header::from_byte_slice(&block), Header::from_byte_slice(&block).clone());
        summed.set_cksum();
        let stated = if header.cksum().ok() == summed.cksum().ok() { header.entry_size().ok() } else { None };
        let size = stated
            .map(|stated| self.size.take().unwrap_or(stated))
            .filter(|&size| size < 1 << 50)
            .ok_or_else(|| self.incomplete_error("damaged"))?;
        let mut start = self.offset + BLOCK;
        let mut is_extended_map =
            header.entry_type().is_gnu_sparse() && header.as_gnu().is_some_and(|gnu| gnu.is_extended());
        while is_extended_map {
            is_extended_map = self.read(start, BLOCK)?.get(SPARSE_IS_EXTENDED_OFFSET) == Some(&1);
            start += BLOCK;
        }
        self.offset = start + size.next_multiple_of(BLOCK);
        match header.entry_type() {
            EntryType::GNULongName => self.name = Some(self.read(start, size.min(MAX_METADATA_BYTES))?.to_vec()),
            EntryType::XHeader => {
                let attributes = self.read(start, size.min(MAX_METADATA_BYTES))?.to_vec();
                let attribute = |key: &str| {
                    PaxExtensions::new(&attributes).map_while(Result::ok).find(|attribute| attribute.key() == Ok(key))
                };
                self.name = attribute("GNU.sparse.name").or(attribute("path")).map(|path| path.value_bytes().to_vec());
                self.is_sparse = attribute("GNU.sparse.major").or(attribute("GNU.sparse.size")).is_some();
                self.size = attribute("size").and_then(|size| size.value().ok()?.parse().ok());
            }
            EntryType::GNULongLink => {}
            kind @ (EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse) => {
                // A compressed tar is unpacked only as far as it has been read, so read past the member.
                self.read(self.offset, BLOCK)?;
                let (name, end) = (
                    self.name.take().unwrap_or_else(|| header.path_bytes().into_owned()),
                    self.source.size().clamp(start, start + size),
                );
                let truncation_reason =
                    (end < start + size).then(|| "The tar file ends in the middle of it.".to_owned());
                let stored = MemberContent::Stored(self.source.clone(), start..end, truncation_reason);
                let content = if std::mem::take(&mut self.is_sparse) || kind == EntryType::GNUSparse {
                    Err("It is a sparse file. Unpack it yourself, then open that.".to_owned())
                } else {
                    Ok(stored)
                };
                return Ok(TarEntry::File(ArchiveEntry {
                    name: String::from_utf8_lossy(&name).trim_end_matches('\0').to_owned(),
                    size,
                    content,
                }));
            }
            _ => self.name = None,
        }
        Ok(TarEntry::Other)
    }
}

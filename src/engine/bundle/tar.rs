//! The members of a tar, one header at a time.

use std::rc::Rc;

use tar::{EntryType, Header, PaxExtensions};

use super::content::{ArchiveEntry, MemberContent, whole};
use crate::source::{ReadError, Source};

const BLOCK: u64 = 512;
/// In a block of a sparse file's map, the byte that says whether another follows.
const MAP_GOES_ON_AT: usize = 504;
const WINDOW_BYTES: u64 = 64 << 10;
/// Of a long name, or of extended attributes.
const MAX_NOTE_BYTES: u64 = 32 << 10;

pub struct TarReader {
    source: Rc<dyn Source>,
    offset: u64,
    window: (u64, Vec<u8>),
    /// What the headers before say of the next member.
    name: Option<Vec<u8>>,
    size: Option<u64>,
    is_sparse: bool,
}

pub enum TarEntry {
    File(ArchiveEntry),
    /// A folder, a link, or a note on the next member.
    Other,
    End,
}

impl TarReader {
    pub fn new(source: Rc<dyn Source>) -> Self {
        Self { source, offset: 0, window: Default::default(), name: None, size: None, is_sparse: false }
    }

    /// As many of these bytes as there are.
    fn read(&mut self, offset: u64, length: u64) -> Result<&[u8], ReadError> {
        let (start, bytes) = &mut self.window;
        if offset < *start || offset + length > *start + bytes.len() as u64 {
            *start = offset;
            self.source.read_range(offset..offset + WINDOW_BYTES, bytes)?;
        }
        let rest = &bytes[(offset - *start) as usize..];
        Ok(&rest[..rest.len().min(length as usize)])
    }

    fn fault(&self, fault: &str) -> ReadError {
        let cause = self.source.truncation_reason().unwrap_or_else(|| format!("The tar file is {fault}."));
        ReadError(format!("{cause} Any files after those listed are missing. Download it again."))
    }

    /// A compressed tar's checksum comes after its last file.
    fn end(&self) -> Result<TarEntry, ReadError> {
        let shortfall = whole(self.source.clone())?.truncation_reason();
        let doubt = |cause| ReadError(format!("{cause} Its files may not be as they were written. Download it again."));
        shortfall.map_or(Ok(TarEntry::End), |cause| Err(doubt(cause)))
    }

    pub fn release_memory(self) {
        self.source.release_memory();
    }

    pub fn step(&mut self) -> Result<TarEntry, ReadError> {
        let block = self.read(self.offset, BLOCK)?.to_vec();
        if block.len() < BLOCK as usize {
            return Err(self.fault("cut short"));
        }
        if block.iter().all(|&byte| byte == 0) {
            return self.end();
        }
        let (header, mut summed) = (Header::from_byte_slice(&block), Header::from_byte_slice(&block).clone());
        summed.set_cksum();
        let stated = header.entry_size().ok().filter(|_| header.cksum().ok() == summed.cksum().ok());
        let size = stated
            .map(|stated| self.size.take().unwrap_or(stated))
            .filter(|&size| size < 1 << 50)
            .ok_or_else(|| self.fault("damaged"))?;
        let mut start = self.offset + BLOCK;
        let mut map_goes_on =
            header.entry_type().is_gnu_sparse() && header.as_gnu().is_some_and(|gnu| gnu.is_extended());
        while map_goes_on {
            map_goes_on = self.read(start, BLOCK)?.get(MAP_GOES_ON_AT) == Some(&1);
            start += BLOCK;
        }
        self.offset = start + size.next_multiple_of(BLOCK);
        match header.entry_type() {
            EntryType::GNULongName => self.name = Some(self.read(start, size.min(MAX_NOTE_BYTES))?.to_vec()),
            EntryType::XHeader => {
                let notes = self.read(start, size.min(MAX_NOTE_BYTES))?.to_vec();
                let note =
                    |key: &str| PaxExtensions::new(&notes).map_while(Result::ok).find(|note| note.key() == Ok(key));
                self.name = note("GNU.sparse.name").or(note("path")).map(|path| path.value_bytes().to_vec());
                self.is_sparse = note("GNU.sparse.major").or(note("GNU.sparse.size")).is_some();
                self.size = note("size").and_then(|size| size.value().ok()?.parse().ok());
            }
            EntryType::GNULongLink => {}
            kind @ (EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse) => {
                // A compressed tar is unpacked as far as it is read.
                self.read(self.offset, BLOCK)?;
                let (name, end) = (
                    self.name.take().unwrap_or_else(|| header.path_bytes().into_owned()),
                    self.source.size().clamp(start, start + size),
                );
                let shortfall = (end < start + size).then(|| "The tar file ends in the middle of it.".to_owned());
                let stored = MemberContent::Stored(self.source.clone(), start..end, shortfall);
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

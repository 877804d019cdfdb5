//! A source that is still being written. It shows only whole lines until it has ended.

use std::cell::RefCell;

use super::{ReadError, Source, Spool};

/// Appended bytes are spooled in parts of this size, because a read of each small part would be slow.
const PART_BYTES: usize = 4 << 20;
const SEARCH_BYTES: u64 = 64 << 10;

pub struct GrowingSource {
    first: Box<dyn Source>,
    appended: RefCell<AppendedBytes>,
    /// In UTF-16LE a zero byte follows each line feed.
    is_utf_16le: bool,
}

#[derive(Default)]
struct AppendedBytes {
    spool: Option<Box<dyn Spool>>,
    /// The bytes after those in the spool.
    recent: Vec<u8>,
    /// The offset after the last line feed, or the whole size once the input has ended.
    lines_end: u64,
}

impl AppendedBytes {
    fn spooled(&self) -> u64 {
        self.spool.as_ref().map_or(0, |spool| spool.size())
    }
}

impl GrowingSource {
    /// `first` is what has been written so far. It also provides the storage for the rest.
    pub fn new(first: Box<dyn Source>) -> Result<Self, ReadError> {
        let (mut start, mut piece, mut lines_end) = (first.size(), Vec::new(), None);
        while start > 0 && lines_end.is_none() {
            let end = start;
            start = start.saturating_sub(SEARCH_BYTES);
            first.read_range(start..end, &mut piece)?;
            lines_end = memchr::memrchr(b'\n', &piece).map(|at| start + at as u64 + 1);
        }
        first.read_range(0..2, &mut piece)?;
        let appended = AppendedBytes { lines_end: lines_end.unwrap_or(0), ..AppendedBytes::default() };
        Ok(Self { first, appended: appended.into(), is_utf_16le: piece == b"\xff\xfe" })
    }

    fn written(&self) -> u64 {
        let appended = self.appended.borrow();
        self.first.size() + appended.spooled() + appended.recent.len() as u64
    }

    /// Fails if the host has no room. The bytes then stay in memory.
    pub fn append(&self, bytes: &[u8]) -> Result<(), ReadError> {
        let (start, appended) = (self.written(), &mut *self.appended.borrow_mut());
        appended.lines_end = memchr::memrchr(b'\n', bytes).map_or(appended.lines_end, |at| start + at as u64 + 1);
        appended.recent.extend_from_slice(bytes);
        while appended.recent.len() >= 2 * PART_BYTES {
            let spool = match &mut appended.spool {
                Some(spool) => spool,
                none => none.insert(self.first.spool()?),
            };
            spool.append(&appended.recent[..PART_BYTES])?;
            appended.recent.drain(..PART_BYTES);
        }
        Ok(())
    }

    /// Shows the last line, although it has no line end.
    pub fn end(&self) {
        let written = self.written();
        self.appended.borrow_mut().lines_end = written;
    }
}

impl Source for GrowingSource {
    fn size(&self) -> u64 {
        let end = self.appended.borrow().lines_end;
        if self.is_utf_16le { end.next_multiple_of(2).min(self.written()) } else { end }
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        let appended = self.appended.borrow();
        let spool = appended.spool.as_deref().map(|spool| spool as &dyn Source);
        for part in [Some(&*self.first), spool, Some(&appended.recent)].into_iter().flatten() {
            let (head, rest) =
                buffer.split_at_mut(part.size().saturating_sub(offset).min(buffer.len() as u64) as usize);
            if !head.is_empty() {
                part.read_at(offset, head)?;
            }
            (offset, buffer) = (offset.saturating_sub(part.size()), rest);
        }
        Ok(())
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        self.first.spool()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_written_line_waits_and_every_byte_reads_back() {
        let source = GrowingSource::new(Box::new(b"one\ntw".to_vec())).unwrap();
        assert_eq!(source.size(), 4);
        let rest: Vec<u8> = (0..2 * PART_BYTES + 99).map(|at| b'a' + (at % 23) as u8).collect();
        source.append(&rest).unwrap();
        assert_eq!(source.size(), 4);
        source.end();
        let mut all = Vec::new();
        source.read_range(1..u64::MAX, &mut all).unwrap();
        assert!(all == [b"ne\ntw", &rest[..]].concat());
    }
}

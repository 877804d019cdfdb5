//! A source that is still being written. It shows only whole lines until it has ended.
//!
//! Two kinds of input are shown whole, because their lines appear only when they are converted: compressed bytes, and
//! text that has no line feed yet.

use std::cell::RefCell;

use logpleat_model::framing::{HEAD_BYTES, Head};

use super::{ReadError, Source, Spool};

/// Appended bytes are spooled in parts of this size, because a read of each small part would be slow.
const PART_BYTES: usize = 4 << 20;
const SEARCH_BYTES: u64 = 64 << 10;

pub struct GrowingSource {
    first: Box<dyn Source>,
    appended: RefCell<AppendedBytes>,
    truncation_reason: RefCell<Option<String>>,
}

#[derive(Default)]
struct AppendedBytes {
    spool: Option<Box<dyn Spool>>,
    /// The bytes after those in the spool.
    recent: Vec<u8>,
    head: Head,
    /// The offset after the last line feed.
    lines_end: Option<u64>,
    /// The most bytes that were shown while there was no line feed.
    first_line_bytes: u64,
    has_ended: bool,
}

impl AppendedBytes {
    fn spooled(&self) -> u64 {
        self.spool.as_ref().map_or(0, |spool| spool.size())
    }
}

impl GrowingSource {
    /// `first` is what has been written so far. It also provides the storage for the rest.
    pub fn new(first: Box<dyn Source>) -> Result<Self, ReadError> {
        let (mut appended, mut piece) = (AppendedBytes::default(), Vec::new());
        first.read_range(0..HEAD_BYTES as u64, &mut piece)?;
        appended.head.extend(&piece);
        let source = Self { truncation_reason: first.truncation_reason().into(), first, appended: appended.into() };
        source.find_lines_end(0)?;
        Ok(source)
    }

    /// Looks for the last line feed, going back no further than the code unit at `from`.
    fn find_lines_end(&self, from: u64) -> Result<(), ReadError> {
        let (framing, written) = (self.appended.borrow().head.framing(), self.written());
        let (mut end, mut piece) = (written, Vec::new());
        while end > from {
            let start = end.saturating_sub(SEARCH_BYTES).max(from);
            let start = start - start % framing.line_feed().len() as u64;
            piece.resize((end - start) as usize, 0);
            self.read_at(start, &mut piece)?;
            if let Some(length) = framing.lines_end(&piece) {
                self.appended.borrow_mut().lines_end = Some(start + length as u64);
                return Ok(());
            }
            end = start;
        }
        if !self.has_line_end() {
            self.appended.borrow_mut().first_line_bytes = written;
        }
        Ok(())
    }

    pub fn has_line_end(&self) -> bool {
        self.appended.borrow().lines_end.is_some()
    }

    /// Whether an index that ends at `offset` has only whole lines, so that later lines can be added to it.
    pub fn can_go_on_from(&self, offset: u64) -> bool {
        let first_line_bytes = self.appended.borrow().first_line_bytes;
        first_line_bytes == 0 || offset > first_line_bytes
    }

    fn written(&self) -> u64 {
        let appended = self.appended.borrow();
        self.first.size() + appended.spooled() + appended.recent.len() as u64
    }

    /// Fails if the host has no room. The bytes then stay in memory.
    pub fn append(&self, bytes: &[u8]) -> Result<(), ReadError> {
        let start = self.written();
        self.appended.borrow_mut().head.extend(bytes);
        self.appended.borrow_mut().recent.extend_from_slice(bytes);
        self.find_lines_end(start)?;
        let appended = &mut *self.appended.borrow_mut();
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
        self.appended.borrow_mut().has_ended = true;
    }

    /// Says why later lines are missing, or with `None` that they are coming again.
    pub fn set_truncation_reason(&self, reason: Option<String>) {
        self.truncation_reason.replace(reason);
    }
}

impl Source for GrowingSource {
    fn size(&self) -> u64 {
        let appended = self.appended.borrow();
        appended.lines_end.filter(|_| !appended.has_ended).unwrap_or_else(|| self.written())
    }

    fn truncation_reason(&self) -> Option<String> {
        self.truncation_reason.borrow().clone()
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

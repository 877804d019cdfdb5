//! A source with some of its bytes replaced. Only the differences are stored.

use std::{ops::Range, rc::Rc};

use crate::read::source::{ReadError, Source};

pub struct EditedSource {
    original: Rc<dyn Source>,
    /// The edits, in order of offset.
    edits: Vec<Edit>,
}

struct Edit {
    /// The range of the original that is replaced.
    original: Range<u64>,
    /// Where the replacement starts in the edited text.
    start: u64,
    replacement: Box<[u8]>,
}

impl Edit {
    fn end(&self) -> u64 {
        self.start + self.replacement.len() as u64
    }
}

impl EditedSource {
    pub fn new(original: Rc<dyn Source>) -> Self {
        Self { original, edits: Vec::new() }
    }

    pub fn is_unchanged(&self) -> bool {
        self.edits.is_empty()
    }

    /// Replaces the bytes `old` at `offset` of the original. Calls must come in order of offset.
    pub fn replace(&mut self, offset: u64, old: &[u8], new: &[u8]) {
        let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        if old != new {
            let original = offset + head as u64..offset + (old.len() - tail) as u64;
            let replacement = new[head..new.len() - tail].into();
            self.edits.push(Edit { start: self.edited_offset(original.start), original, replacement });
        }
    }

    /// Converts an offset in the original, which must not be inside an edit, to one in the edited text.
    pub fn edited_offset(&self, offset: u64) -> u64 {
        let before = &self.edits[..self.edits.partition_point(|edit| edit.original.end <= offset)];
        before.last().map_or(offset, |edit| edit.end() + (offset - edit.original.end))
    }

    /// Converts an offset in the edited text to one in the original. An offset inside a replacement gives the end of
    /// the replaced range.
    fn original_offset(&self, offset: u64) -> u64 {
        let before = &self.edits[..self.edits.partition_point(|edit| edit.start <= offset)];
        before.last().map_or(offset, |edit| edit.original.end + offset.saturating_sub(edit.end()))
    }
}

impl Source for EditedSource {
    fn size(&self) -> u64 {
        self.edited_offset(self.original.size())
    }

    fn truncation_reason(&self) -> Option<String> {
        self.original.truncation_reason()
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        // One read serves all the pieces between the edits, because a read of a file is slow in a browser.
        let (first, mut original) = (self.original_offset(offset), Vec::new());
        self.original.read_range(first..self.original_offset(offset + buffer.len() as u64), &mut original)?;
        while !buffer.is_empty() {
            let available = match self.edits.get(self.edits.partition_point(|edit| edit.end() <= offset)) {
                Some(edit) if edit.start <= offset => &edit.replacement[(offset - edit.start) as usize..],
                next => {
                    let rest = &original[(self.original_offset(offset) - first) as usize..];
                    next.map_or(rest, |next| &rest[..(next.start - offset).min(rest.len() as u64) as usize])
                }
            };
            let (piece, rest) = buffer.split_at_mut(available.len().min(buffer.len()));
            piece.copy_from_slice(&available[..piece.len()]);
            (offset, buffer) = (offset + piece.len() as u64, rest);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_reads_as_the_edited_text() {
        let mut source = EditedSource::new(Rc::new(b"key=abc\nplain\nid=123456 x\nend\ncut".to_vec()));
        source.replace(0, b"key=abc", b"key=MASKED-1");
        source.replace(14, b"id=123456 x", b"id=M x");
        source.replace(26, b"end", b"ended");
        source.replace(30, b"cut", b"c");
        let expected = b"key=MASKED-1\nplain\nid=M x\nended\nc";
        assert_eq!(source.size(), expected.len() as u64);
        for (start, end) in (0..=expected.len()).flat_map(|end| (0..=end).map(move |start| (start, end))) {
            let mut read = Vec::new();
            source.read_range(start as u64..end as u64, &mut read).unwrap();
            assert_eq!(read, expected[start..end], "{start}..{end}");
        }
    }
}

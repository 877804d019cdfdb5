//! Splits a line's text into styled pieces, and clips long lines.

use std::ops::Range;

use logpleat_model::{LineNo, Style, StyledText, format};

use crate::read::{
    index::{Index, LineReader, PARSE_LIMIT},
    record::{LineBuffer, Record},
    source::ReadError,
    text::{self, boundary_before, escapes},
};

/// A cut moves up to this far to fall between words.
const WORD_BYTES: usize = 16;

/// Text without escape sequences, and the styles that they gave it.
#[derive(Clone, Default)]
pub struct StyledLine {
    pub text: String,
    styles: escapes::Styles,
    /// For a line that is longer than the parse limit, the range of the source that `text` does not cover.
    unread: Option<Range<u64>>,
}

/// How many bytes of a long text to keep at each end.
#[derive(Clone, Copy)]
pub struct ClipLengths {
    pub head: usize,
    pub tail: usize,
}

impl StyledLine {
    fn new(text: &str) -> Self {
        let (text, styles) = escapes::strip_keeping_styles(text);
        Self { text: text.into_owned(), styles, unread: None }
    }

    /// Styles a line. `text` is the part of the line that was parsed.
    pub fn of(index: &Index, line: LineNo, text: &LineBuffer) -> Self {
        let bytes = index.columns.bytes(line);
        let unread = bytes.start + PARSE_LIMIT as u64..bytes.end;
        Self { unread: (unread.start + 2 < unread.end).then_some(unread), ..Self::new(&text.written) }
    }

    /// Returns the message of `record`, which must have been parsed from the same line.
    pub fn message(&self, line: &LineBuffer, record: &Record) -> Self {
        let raw = record.message.raw;
        // A message that was unwrapped from an envelope is a copy, so it has no offset in the line.
        let start = raw
            .as_ptr()
            .addr()
            .checked_sub(line.plain().as_ptr().addr())
            .filter(|start| start + raw.len() <= self.text.len());
        let reaches_end = start.is_none_or(|start| start + raw.len() == self.text.len()) && !raw.is_empty();
        let unread = if reaches_end { self.unread.clone() } else { None };
        let start = match start {
            Some(start) if !record.message.escaped => start,
            _ => return Self { unread, ..Self::new(record.message.text().trim_end()) },
        };
        let styles = self.styles.iter().map(|&(offset, style)| (offset.saturating_sub(start), style)).collect();
        Self { text: raw.to_owned(), styles, unread }
    }

    fn runs(&self, range: Range<usize>) -> Vec<StyledText> {
        let (start, end) = (boundary_before(&self.text, range.start), boundary_before(&self.text, range.end));
        let starts = [(0, Style::PLAIN)].into_iter().chain(self.styles.iter().copied());
        let ends = self.styles.iter().map(|style| style.0).chain([end]);
        let pieces = starts.zip(ends).map(|((from, style), to)| (from.max(start), to.min(end), style));
        pieces
            .filter(|(from, to, _)| from < to)
            .map(|(from, to, style)| StyledText::new(&self.text[from..to], style))
            .collect()
    }

    /// Returns the whole text if it is short, or else its head and tail with a marker between them.
    pub fn clip(&self, reader: &mut LineReader, keep: ClipLengths) -> Result<Vec<StyledText>, ReadError> {
        let length = self.text.len();
        match &self.unread {
            Some(unread) => {
                self.head_and_source(reader, keep, unread.end.saturating_sub(keep.tail as u64).max(unread.start))
            }
            None if length <= keep.head + keep.tail + 20 => Ok(self.runs(0..length)),
            None => {
                let (head, tail) = (self.space_near(keep.head - WORD_BYTES), self.space_near(length - keep.tail));
                Ok(self.head_and_range(
                    head.unwrap_or(keep.head),
                    tail.map_or(length - keep.tail, |space| space + 1)..length,
                ))
            }
        }
    }

    fn space_near(&self, from: usize) -> Option<usize> {
        memchr::memchr(b' ', &self.text.as_bytes()[from..from + WORD_BYTES]).map(|at| from + at)
    }

    /// Returns the first `head` bytes, a marker, and the range `later`.
    pub fn head_and_range(&self, head: usize, later: Range<usize>) -> Vec<StyledText> {
        let more = (later.end < self.text.len()).then(|| StyledText::new("…", Style::PLAIN));
        let gap = gap((later.start - head) as u64);
        self.runs(0..head).into_iter().chain([gap]).chain(self.runs(later)).chain(more).collect()
    }

    /// Returns the head, a marker, and `keep.tail` bytes of the source at the offset `from`.
    pub fn head_and_source(
        &self,
        reader: &mut LineReader,
        keep: ClipLengths,
        from: u64,
    ) -> Result<Vec<StyledText>, ReadError> {
        let Some(unread) = &self.unread else { return self.clip(reader, keep) };
        let terminator = reader.index.profile.terminator;
        let bytes = text::trim_line_end(reader.bytes(from..unread.end.min(from + keep.tail as u64))?, terminator);
        let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
        let later = Self::new(&text::decode(&bytes[bytes.iter().take_while(is_continuation).count()..]));
        let skipped = (from + self.text.len() as u64).saturating_sub(unread.start + keep.head as u64);
        Ok(self.runs(0..keep.head).into_iter().chain([gap(skipped)]).chain(later.runs(0..later.text.len())).collect())
    }
}

fn gap(bytes: u64) -> StyledText {
    StyledText::new(
        if bytes < 10_000 { "…".to_owned() } else { format!("… {} …", format::size(bytes)) },
        Style::Clipped,
    )
}

//! Reads indexed lines from the source again. A buffered window lets neighbouring lines share one read.

use std::ops::{Range, RangeInclusive};

use logpleat_model::LineNo;

use super::{Index, LineFlag};
use crate::read::{
    record::{LineBuffer, OpenConstruct, Record},
    source::ReadError,
    text,
};

/// Only this much of a line is parsed. The rest can still be searched, and its end is shown.
pub const PARSE_LIMIT: usize = 256 << 10;

/// The later parts of a record are looked for in this many lines.
const MAX_PART_LINES: LineNo = 200;

const MIN_WINDOW: u64 = 32 << 10;
const MAX_WINDOW: u64 = 2 << 20;
/// In a browser, starting a read takes as long as reading this many bytes more.
const NEAR_BYTES: u64 = 128 << 10;

pub struct LineReader<'a> {
    pub index: &'a Index,
    window: Vec<u8>,
    window_start: u64,
}

impl<'a> LineReader<'a> {
    pub(super) fn new(index: &'a Index) -> Self {
        Self { index, window: Vec::new(), window_start: 0 }
    }

    pub fn bytes(&mut self, range: Range<u64>) -> Result<&[u8], ReadError> {
        let held = self.window.len() as u64;
        if range.start < self.window_start || range.end > self.window_start + held {
            // The window doubles while reads stay close together, and starts a little early for callers that look back.
            let near = self.window_start.saturating_sub(NEAR_BYTES)..self.window_start + held + NEAR_BYTES;
            let is_near = held > 0 && near.contains(&range.start);
            let size = if is_near { (2 * held).clamp(MIN_WINDOW, MAX_WINDOW) } else { MIN_WINDOW };
            self.window_start = range.start.saturating_sub(if is_near { size / 8 } else { 0 });
            let wanted = self.window_start..range.end.max(self.window_start + size);
            let read = self.index.text.source.read_range(wanted, &mut self.window);
            read.inspect_err(|_| self.window.clear())?;
        }
        Ok(&self.window[(range.start - self.window_start) as usize..(range.end - self.window_start) as usize])
    }

    /// Brings all of `lines` into the window with one read, if they fit.
    pub fn preload(&mut self, lines: RangeInclusive<LineNo>) -> Result<(), ReadError> {
        let range = self.index.columns.offset(*lines.start())..self.index.columns.offset(lines.end() + 1);
        if range.end - range.start <= MAX_WINDOW { self.bytes(range).map(drop) } else { Ok(()) }
    }

    /// Up to `limit` bytes of a line, without its line end.
    pub fn head(&mut self, line: LineNo, limit: usize) -> Result<&[u8], ReadError> {
        let (range, terminator) = (self.index.columns.bytes(line), self.index.profile.terminator);
        let end = range.end.min(range.start.saturating_add(limit as u64).saturating_add(2));
        let bytes = text::trim_line_end(self.bytes(range.start..end)?, terminator);
        Ok(&bytes[..bytes.len().min(limit)])
    }

    /// Reads up to [`PARSE_LIMIT`] bytes of a line, together with the lines that are joined to it.
    pub fn line(&mut self, line: LineNo) -> Result<LineBuffer<'_>, ReadError> {
        let (columns, profile) = (&self.index.columns, &self.index.profile);
        let may_be_part = self.index.stats.has_partial_lines && columns.meta(line).has(LineFlag::Rewritten);
        let is_part = may_be_part
            && profile.parser.parse(&LineBuffer::decode(self.head(line, PARSE_LIMIT)?)).open
                == Some(OpenConstruct::Partial);
        if !(is_part || columns.is_joined(line + 1)) || columns.is_joined(line) {
            return self.head(line, PARSE_LIMIT).map(LineBuffer::decode);
        }
        // The parts of a record may have another stream's lines between them.
        let furthest = || {
            columns
                .line_at(columns.offset(line) + 2 * PARSE_LIMIT as u64, line..=columns.len().min(line + MAX_PART_LINES))
        };
        let last = columns.last_joined(line).max(if is_part { furthest() } else { line });
        let bytes = self
            .bytes(columns.offset(line)..columns.offset(last + 1).min(columns.offset(line) + 3 * PARSE_LIMIT as u64))?;
        let mut pieces = text::split_lines(bytes, profile.terminator).map(|(_, piece)| piece);
        let first = LineBuffer::decode(pieces.next().unwrap_or_default());
        let joined = profile.parser.join(&first, &profile.parser.parse(&first), pieces, PARSE_LIMIT);
        Ok(joined.at_end().map_or(first, |(whole, _)| LineBuffer::new(whole)))
    }

    /// Parses a line again, just as the scan did.
    pub fn with_record<T>(&mut self, line: LineNo, then: impl FnOnce(&Record) -> T) -> Result<T, ReadError> {
        let parser = &self.index.profile.parser;
        Ok(then(&parser.parse(&self.line(line)?)))
    }
}

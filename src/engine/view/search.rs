//! Searches the whole log a chunk at a time. A line is a hit if it matches as written or as the page shows it.

use std::ops::Range;

use foldhash::HashMap;
use logpleat_model::{LineNo, Needle, Place};
use regex::bytes::{Regex, RegexBuilder};

use super::line_set::LineSet;
use crate::{
    index::{Index, PARSE_LIMIT, Reader},
    record::Line,
    source::ReadError,
    text::{self, escapes},
};

const STEP_BYTES: u64 = 4 << 20;
const STEP_LINES: LineNo = 200_000;
/// The pieces of a line too long for one step overlap by this much.
const OVERLAP_BYTES: u64 = 16 << 10;

pub struct Search {
    regex: Regex,
    /// Fields are shown as `key=value` whatever their format, so such a search must try them that way too.
    tries_fields: bool,
    /// Decided for the lines searched so far.
    pub hits: LineSet,
    /// Where the hit is, for lines too long to look through again.
    far_hits: HashMap<LineNo, u64>,
}

/// `None` for an empty or invalid search.
pub fn compile(search: &str) -> Option<Regex> {
    let pattern = Needle::parse(search).ok()??.engine_pattern();
    RegexBuilder::new(&pattern).multi_line(true).crlf(true).size_limit(64 << 20).build().ok()
}

impl Search {
    /// `None` for an empty or invalid search, which the page has already explained.
    pub fn new(search: &str) -> Option<Self> {
        let regex = compile(search)?;
        Some(Self { regex, tries_fields: search.contains('='), hits: LineSet::default(), far_hits: HashMap::default() })
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.regex.find(text.as_bytes()).map(|found| found.range())
    }

    /// The offset in the source of an overlong line's hit.
    pub fn far_hit(&self, line: LineNo) -> Option<u64> {
        self.far_hits.get(&line).copied()
    }

    pub fn step(&mut self, index: &Index) -> Result<(), ReadError> {
        self.search_chunk(index)
            .inspect_err(|_| (self.hits.len()..index.columns.len()).for_each(|_| self.hits.push(false)))
    }

    fn search_chunk(&mut self, index: &Index) -> Result<(), ReadError> {
        let (columns, first) = (&index.columns, self.hits.len() + 1);
        let start = columns.offset(first);
        let fits = |&line: &LineNo| {
            let bytes = columns.bytes(line);
            line - first < STEP_LINES
                && bytes.end - start <= STEP_BYTES
                && bytes.end - bytes.start <= PARSE_LIMIT as u64
        };
        let mut reader = index.reader();
        let Some(last) = (first..=columns.len()).take_while(fits).last() else {
            return self.search_overlong(&mut reader, first);
        };
        let chunk = reader.bytes(start..columns.offset(last + 1))?;
        // One search of the whole chunk passes over lines without a match far faster than one for each.
        let mut next_match = self.regex.find(chunk).map_or(usize::MAX, |found| found.start());
        let (is_quoted, mut line_reader) = (!index.profile.parser.quote.is_empty(), index.reader());
        for line in first..=last {
            let (offset, end) = ((columns.offset(line) - start) as usize, (columns.offset(line + 1) - start) as usize);
            let bytes = text::trim_line_end(&chunk[offset..end], index.profile.terminator);
            if next_match < offset {
                next_match = self.regex.find_at(chunk, offset).map_or(usize::MAX, |found| found.start());
            }
            let is_hit = if columns.is_joined(line) {
                false
            } else if columns.is_joined(line + 1) {
                self.matches_as_shown(index, &line_reader.line(line)?)
            } else if columns.is_disguised(line) || is_quoted || (self.tries_fields && columns.has_fields(line)) {
                self.matches_as_shown(index, &Line::decode(bytes))
            } else {
                next_match <= offset + bytes.len() && self.regex.is_match(bytes)
            };
            self.hits.push(is_hit && !columns.is_absent(line));
        }
        Ok(())
    }

    fn matches_as_shown(&self, index: &Index, line: &Line) -> bool {
        let is_match = |text: &str| self.regex.is_match(text.as_bytes());
        let record = index.profile.parser.parse(line);
        is_match(line.plain())
            || is_match(record.body)
            || (record.message.escaped && is_match(&escapes::strip(&record.message.text())))
            || record
                .fields
                .iter()
                .filter(|field| self.tries_fields || field.value.escaped)
                .any(|field| is_match(&format!("{}={}", field.key, field.value.text())))
    }

    fn search_overlong(&mut self, reader: &mut Reader, line: LineNo) -> Result<(), ReadError> {
        let bytes = reader.index.columns.bytes(line);
        for from in bytes.clone().step_by(STEP_BYTES as usize) {
            if let Some(found) = self.regex.find(reader.bytes(from..bytes.end.min(from + STEP_BYTES + OVERLAP_BYTES))?)
            {
                self.far_hits.insert(line, from + found.start() as u64);
                break;
            }
        }
        self.hits.push(self.far_hits.contains_key(&line));
        Ok(())
    }

    /// The shown hit that `place` asks for, if any; or `None` while the search has not got far enough to say.
    pub fn seek(&self, place: Place, shown: &LineSet, searched_all: bool) -> Option<Option<LineNo>> {
        let (found, wrapped) = match place {
            Place::HitBefore(line) => {
                let is_known = searched_all || self.hits.len() >= line.saturating_sub(1);
                let found = self.hits.last_shared(shown, line.saturating_sub(1)).filter(|_| is_known);
                (found, self.hits.last_shared(shown, LineNo::MAX))
            }
            Place::HitFrom(line) => (self.hits.first_shared(shown, line), self.hits.first_shared(shown, 1)),
            _ => return Some(None),
        };
        (found.is_some() || searched_all).then_some(found.or(wrapped))
    }
}

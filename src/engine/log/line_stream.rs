//! Parses lines as they arrive, without waiting for the end of the log.

use std::rc::Rc;

use foldhash::HashMap;
use logpleat_model::{LineNo, ParseOptions, TimeMode, report};

use super::Log;
use crate::{
    analysis::pattern::fixed_words_hash,
    explore::query::Search,
    read::{
        index::{OpenError, SAMPLE_BYTES, Shape},
        source::{GrowingSource, ReadError, Source},
        text,
    },
};

const BATCH_LINES: LineNo = 10_000;

/// Gives the lines of a log while it is still being written.
///
/// What depends on later lines differs from [`Log::lines`]: patterns are numbered in order of appearance, and the format
/// and the year come from the lines so far.
pub struct LineStream {
    source: Rc<GrowingSource>,
    options: ParseOptions,
    query: String,
    /// The index so far, with the search of it.
    current: Option<(Log, Option<Search>)>,
    /// The size of the source when its format was last detected.
    sampled_bytes: u64,
    lines_done: LineNo,
    /// Whether the query found the record of the last line that is done.
    was_found: bool,
    pattern_ids: HashMap<u64, u32>,
    /// The pattern of each shape of the current index.
    shape_patterns: Vec<Option<u32>>,
}

impl LineStream {
    /// `first` is what has been written so far, and provides the storage for the rest. An empty `query` finds all lines.
    pub fn new(first: Box<dyn Source>, options: ParseOptions, query: &str) -> Result<Self, ReadError> {
        let (source, query) = (Rc::new(GrowingSource::new(first)?), query.to_owned());
        let (current, sampled_bytes, lines_done, was_found, pattern_ids, shape_patterns) = Default::default();
        Ok(Self { source, options, query, current, sampled_bytes, lines_done, was_found, pattern_ids, shape_patterns })
    }

    /// Adds bytes, which may end in the middle of a line.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.source.append(bytes)
    }

    /// Ends the input. If no line has been given yet, as for compressed input, this returns the whole log instead.
    pub fn end(&mut self) -> Result<Option<Log>, OpenError> {
        self.source.end();
        (self.lines_done == 0)
            .then(|| Log::open_snapshot(&self.source, &self.options, false)?.finish(super::CHUNK_BYTES))
            .transpose()
    }

    /// Returns the next lines that the query finds, or `None` until more bytes have come.
    pub fn next_lines(&mut self) -> Result<Option<Vec<report::Line>>, OpenError> {
        self.detect_format()?;
        let Some((log, search)) = &mut self.current else { return Ok(None) };
        if log.index.columns.len() <= self.lines_done && log.can_extend(&self.source) {
            log.extend(&self.source)?;
        }
        let (index, first) = (&log.index, self.lines_done + 1);
        while let Some(search) = search.as_mut().filter(|search| search.has_lines_left(index)) {
            search.step(index, None)?;
        }
        let (last, mut reader, mut lines) =
            (index.columns.len().min(self.lines_done + BATCH_LINES), index.reader(), Vec::new());
        if first > last {
            return Ok(None);
        }
        self.shape_patterns.resize(index.shapes.all.len(), None);
        let mut record = index.columns.record_start(first);
        for line in first..=last {
            let continues = index.columns.continues(line);
            record = if continues { record } else { line };
            self.was_found =
                (continues && self.was_found) || search.as_ref().is_none_or(|search| search.records.contains(line));
            if self.was_found {
                let pattern = index.columns.record_shape(line).map(|shape| {
                    *self.shape_patterns[shape as usize].get_or_insert_with(|| {
                        let next = self.pattern_ids.len() as u32;
                        *self.pattern_ids.entry(pattern_key(index.shapes.get(shape))).or_insert(next)
                    })
                });
                lines.push(report::Line { pattern, ..log.line_report(&mut reader, line, record)? });
            }
        }
        self.lines_done = last;
        Ok(Some(lines))
    }

    /// Indexes the log again whenever it has doubled, until the sample is complete.
    fn detect_format(&mut self) -> Result<(), OpenError> {
        let size = self.source.size();
        if !self.source.has_line_end() || size <= 2 * self.sampled_bytes || self.sampled_bytes >= SAMPLE_BYTES {
            return Ok(());
        }
        self.sampled_bytes = size;
        match Log::open_snapshot(&self.source, &self.options, true) {
            Ok(mut log) if log.index.text.is_unconverted => {
                while !log.is_indexed() {
                    log.step_in_background()?;
                }
                (self.current, self.shape_patterns) =
                    (Some((log, Search::new(&self.query, TimeMode::Utc))), Vec::new());
            }
            Err(error @ OpenError::NotText(_)) => return Err(error),
            // Compressed input cannot be read until it has ended, and `end` reports any other error.
            _ => {}
        }
        Ok(())
    }
}

fn pattern_key(shape: &Shape) -> u64 {
    text::hash(
        fixed_words_hash(&shape.example) ^ shape.level.map_or(0, |level| level as u64 + 1),
        shape.origin.as_bytes(),
    )
}

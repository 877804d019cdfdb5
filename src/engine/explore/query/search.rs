//! Runs a query over the whole log, a chunk at a time. The query is evaluated for whole records, and text may match
//! either as it is written or as the page shows it.

use std::ops::Range;

use foldhash::HashMap;
use logpleat_model::{LineNo, Needle, Pipeline, Query, RowTarget, Term, TimeMode};
use regex::bytes::Regex;

use super::{
    field::{tested_value, unit_note},
    line_set::LineSet,
    matcher::{Matcher, build_regex, fold_case},
    zone::zone_shift,
};
use crate::{
    analysis::Analysis,
    read::{
        index::{Index, LineFlag, LineReader, PARSE_LIMIT},
        record::{LineBuffer, REQUEST_KEYS},
        source::ReadError,
        text,
    },
};

const STEP_BYTES: u64 = 2 << 20;
const STEP_LINES: LineNo = 100_000;
/// The pieces of a line too long for one step overlap by this much.
const OVERLAP_BYTES: u64 = 16 << 10;

/// One bit for each term of the query.
type TermBits = u64;

/// One query's progress through a log, and its results so far.
pub struct Search {
    query: Query,
    times: TimeMode,
    /// For each term, a matcher for its text. A field test matches the last part of its key, because a line without
    /// that need not be parsed.
    matchers: Vec<Option<Matcher>>,
    /// The text terms that are not negated.
    positive_terms: TermBits,
    highlighter: Option<Regex>,
    /// For each shape, the field tests whose key it has.
    field_terms_by_shape: Vec<TermBits>,
    /// The lines that match, among those searched so far.
    pub hits: LineSet,
    /// All lines of the matching records.
    pub records: LineSet,
    /// The source offset of the hit in each line that is too long to search again when its row is built.
    long_line_hits: HashMap<LineNo, u64>,
    /// The current chunk. `folded` is its case-folded copy.
    chunk: Vec<u8>,
    folded: Vec<u8>,
}

/// Compiles plain text or a `/regex/`. Returns `None` if it is empty, invalid or too complex.
pub fn compile_needle(needle: &str) -> Option<Regex> {
    build_regex(&Needle::parse(needle).ok()??)
}

/// Returns the search box's text without its pipeline. Text that the log itself has was pasted, and is kept whole.
pub fn filter_part<'a>(search: &'a str, index: &Index) -> &'a str {
    match Pipeline::split(search) {
        (query, Some(_)) if !index.shapes.all.iter().any(|shape| shape.example.contains(search.trim())) => query,
        _ => search,
    }
}

/// Searches a whole log in one call, and returns the number of matching lines.
pub fn count_hits(query: &str, index: &Index, analysis: Option<&Analysis>) -> Result<u32, ReadError> {
    let Some(mut search) = Search::new(query, TimeMode::Utc) else { return Ok(0) };
    while search.has_lines_left(index) {
        search.step(index, analysis)?;
    }
    Ok(search.hits.count())
}

fn bits(terms: impl Iterator<Item = usize>) -> TermBits {
    terms.fold(0, |bits, term| bits | 1 << term)
}

impl Search {
    /// Returns `None` for an empty query. Times in it are taken as `times` shows them.
    pub fn new(query: &str, times: TimeMode) -> Option<Self> {
        let query = Query::parse(query)?;
        let matcher = |term: &Term| match term {
            Term::Text(needle) => Matcher::new(needle),
            Term::Field(test) => {
                Matcher::new(&Needle::literal(test.key.rsplit('.').find(|key| key.parse::<u32>().is_err())?).ok()?)
            }
            Term::Level(..) | Term::Time(..) => None,
        };
        Some(Self {
            matchers: query.terms.iter().map(matcher).collect(),
            positive_terms: bits(
                query.wanted_terms().into_iter().filter(|&at| matches!(query.terms[at], Term::Text(_))),
            ),
            highlighter: query.highlighter().as_ref().and_then(build_regex),
            query,
            times,
            field_terms_by_shape: Vec::new(),
            hits: LineSet::default(),
            records: LineSet::default(),
            long_line_hits: HashMap::default(),
            chunk: Vec::new(),
            folded: Vec::new(),
        })
    }

    /// Returns whether the results so far may change once the log's records and patterns are known.
    pub fn depends_on_analysis(&self, index: &Index) -> bool {
        let counts = index.columns.total().counts;
        counts.records() < counts.total() || self.query.needs_analysis()
    }

    /// Returns whether the results would differ if rows showed their times in this mode.
    pub fn depends_on_zone(&self, times: TimeMode) -> bool {
        times != self.times && self.query.terms.iter().any(|term| matches!(term, Term::Time(..)))
    }

    pub fn unit_note(&self, index: &Index) -> Option<String> {
        unit_note(&self.query, index)
    }

    pub fn has_lines_left(&self, index: &Index) -> bool {
        self.hits.len() < index.columns.len()
    }

    /// Returns whether the next step can run without waiting for the disk.
    pub fn is_ready(&self, index: &Index) -> bool {
        let (columns, first) = (&index.columns, self.hits.len() + 1);
        let bytes = columns.offset(first)..columns.offset(self.step_end(index) + 1);
        self.matchers().next().is_none() || index.text.source.poll_range(bytes, columns.end())
    }

    /// Returns the last line of the next step.
    fn step_end(&self, index: &Index) -> LineNo {
        let (columns, first) = (&index.columns, self.hits.len() + 1);
        columns.line_at(columns.offset(first) + STEP_BYTES, first..=columns.len().min(first + STEP_LINES))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.highlighter.as_ref()?.find(text.as_bytes()).map(|found| found.range())
    }

    /// Returns the source offset of the hit in a line that is longer than the parse limit.
    pub fn long_line_hit(&self, line: LineNo) -> Option<u64> {
        self.long_line_hits.get(&line).copied()
    }

    /// Searches the next chunk. After an error, all remaining lines count as not matching.
    pub fn step(&mut self, index: &Index, analysis: Option<&Analysis>) -> Result<(), ReadError> {
        let searched = self.search_chunk(index, analysis);
        if !self.has_lines_left(index) {
            (self.chunk, self.folded) = Default::default();
        }
        searched.inspect_err(|_| {
            [&mut self.hits, &mut self.records]
                .into_iter()
                .for_each(|set| set.push_many(false, index.columns.len() - set.len()));
        })
    }

    fn search_chunk(&mut self, index: &Index, analysis: Option<&Analysis>) -> Result<(), ReadError> {
        let first = self.hits.len() + 1;
        let (columns, mut reader) = (&index.columns, index.reader());
        self.update_field_terms(index);
        let step_end = self.step_end(index);
        let is_overlong = |&line: &LineNo| columns.offset(line + 1) - columns.offset(line) > PARSE_LIMIT as u64;
        let overlong = if index.stats.overlong_lines > 0 { (first..=step_end).find(is_overlong) } else { None };
        let found = match overlong {
            Some(line) if line == first => vec![self.scan_overlong(&mut reader, line)?],
            Some(line) => self.scan(&mut reader, first, line - 1)?,
            None => {
                let whole_records = (first..=step_end).rfind(|&line| !columns.continues(line + 1));
                self.scan(&mut reader, first, whole_records.unwrap_or(step_end))?
            }
        };
        let needs_text =
            self.query.terms.iter().all(|term| matches!(term, Term::Text(_))) && !self.query.accepts(&mut |_| false);
        let mut start = 0;
        while start < found.len() {
            // Most records contain none of the terms, so they are skipped in bulk.
            if needs_text && found[start] == 0 {
                let next = found[start..].iter().position(|&terms| terms != 0).map(|at| first + (start + at) as LineNo);
                let stop = next.map_or(first + found.len() as LineNo, |line| columns.record_start(line));
                let skipped = stop.saturating_sub(first + start as LineNo);
                [&mut self.hits, &mut self.records].into_iter().for_each(|set| set.push_many(false, skipped));
                start += skipped as usize;
                if next.is_none() {
                    break;
                }
            }
            let line = first + start as LineNo;
            let continuations =
                (1..found.len() - start).take_while(|&next| columns.continues(line + next as LineNo)).count();
            let lines = &found[start..start + 1 + continuations];
            let in_record = lines.iter().fold(0, |all, terms| all | terms);
            let passes = !columns.is_absent(line) && self.accepts(&mut reader, analysis, line, in_record)?;
            // A line is a hit if its own words are enough. A record whose words are spread over its lines is one hit.
            let is_enough = |terms: TermBits| {
                let is_met = &mut |at: usize| (terms | !self.positive_terms) >> at & 1 == 1;
                terms & self.positive_terms != 0 && self.query.has_wanted(is_met)
            };
            let has_whole_hit = passes && lines.iter().copied().any(is_enough);
            let first_hit = lines.iter().position(|terms| terms & self.positive_terms != 0).unwrap_or(0);
            for (at, &terms) in lines.iter().enumerate() {
                self.hits.push(if has_whole_hit { is_enough(terms) } else { passes && at == first_hit });
                self.records.push(passes);
            }
            start += lines.len();
        }
        Ok(())
    }

    /// Returns whether the record that holds `line` matches, without searching any other.
    pub fn accepts_record(&mut self, index: &Index, analysis: &Analysis, line: LineNo) -> Result<bool, ReadError> {
        let (columns, mut reader) = (&index.columns, index.reader());
        let (first, last) = (columns.record_start(line), columns.record_end(line));
        self.update_field_terms(index);
        let found = self.scan(&mut reader, first, last)?.into_iter().fold(0, |all, terms| all | terms);
        self.accepts(&mut reader, Some(analysis), first, found)
    }

    fn update_field_terms(&mut self, index: &Index) {
        for shape in &index.shapes.all[self.field_terms_by_shape.len().min(index.shapes.all.len())..] {
            let has_field = |term: &Term| {
                let Term::Field(test) = term else { return false };
                test.key.starts_with('$')
                    || shape.fields.iter().any(|field| field.0.eq_ignore_ascii_case(&test.key))
                    || (REQUEST_KEYS.iter().any(|key| key.eq_ignore_ascii_case(&test.key)) && shape.may_be_request())
            };
            self.field_terms_by_shape
                .push(bits((0..self.query.terms.len()).filter(|&at| has_field(&self.query.terms[at]))));
        }
    }

    /// Evaluates the query for the record that starts on `line`. `found` has the terms whose text is in the record.
    fn accepts(
        &self,
        reader: &mut LineReader,
        analysis: Option<&Analysis>,
        line: LineNo,
        found: TermBits,
    ) -> Result<bool, ReadError> {
        let (columns, mut outcome) = (&reader.index.columns, Ok(()));
        let accepts = self.query.accepts(&mut |at| match &self.query.terms[at] {
            Term::Text(_) => found >> at & 1 == 1,
            Term::Level(comparison, level) => columns.level(line).is_some_and(|own| comparison.accepts(own.cmp(level))),
            Term::Time(comparison, time_spec) => {
                let mut shift = || zone_shift(reader, line, self.times).map_err(|error| outcome = Err(error)).ok();
                columns
                    .time(line)
                    .and_then(|time| Some(time + shift()?))
                    .is_some_and(|time| comparison.accepts(time_spec.compare(time)))
            }
            Term::Field(test) => {
                let may_have_it =
                    (found | columns.shape(line).map_or(0, |shape| self.field_terms_by_shape[shape as usize])) >> at
                        & 1
                        == 1;
                let value = may_have_it
                    .then(|| tested_value(reader, analysis, line, test).map_err(|error| outcome = Err(error)).ok()?);
                value.flatten().is_some_and(|value| test.accepts(&value))
            }
        });
        outcome.map(|()| accepts)
    }

    fn matchers(&self) -> impl Iterator<Item = (usize, &Matcher)> {
        self.matchers.iter().enumerate().filter_map(|(term, matcher)| Some((term, matcher.as_ref()?)))
    }

    /// Returns, for each line from `first` to `last`, the terms whose text it contains.
    fn scan(&mut self, reader: &mut LineReader, first: LineNo, last: LineNo) -> Result<Vec<TermBits>, ReadError> {
        let (index, mut found) = (reader.index, vec![0; (last - first + 1) as usize]);
        if self.matchers().next().is_none() {
            return Ok(found);
        }
        let (columns, start) = (&index.columns, index.columns.offset(first));
        index.text.source.read_range(start..columns.offset(last + 1), &mut self.chunk)?;
        let chunk = &self.chunk[..];
        if self.matchers().any(|(_, matcher)| matcher.needs_case_folding()) {
            fold_case(chunk, &mut self.folded);
        }
        let offset_of = |line: LineNo| (columns.offset(line) - start) as usize;
        let bytes =
            |line: LineNo| text::trim_line_end(&chunk[offset_of(line)..offset_of(line + 1)], index.profile.terminator);
        for (term, matcher) in self.matchers() {
            let mut next = first;
            matcher.for_each_candidate(chunk, &self.folded, |at, end| {
                let from = if next <= last && at >= offset_of(next) { next } else { first };
                let line = columns.line_at(start + at as u64, from..=last);
                let is_inside = end.is_some_and(|end| end <= offset_of(line) + bytes(line).len());
                found[(line - first) as usize] |=
                    TermBits::from(is_inside || matcher.regex.is_match(bytes(line))) << term;
                next = line + 1;
                (next <= last).then(|| offset_of(next))
            });
        }
        let (is_quoted, mut rewritten) = (!index.profile.parser.quote.is_empty(), Vec::new());
        if !is_quoted && !index.stats.has_rewritten_lines {
            return Ok(found);
        }
        columns.for_each_line(first..=columns.len().min(last + 1), |line, meta, _| {
            if is_quoted || meta.has(LineFlag::Rewritten) || meta.is_joined() {
                rewritten.extend(
                    (line - LineNo::from(meta.is_joined())..=line).filter(|line| (first..=last).contains(line)),
                );
            }
        });
        rewritten.dedup();
        for line in rewritten {
            found[(line - first) as usize] = match line {
                _ if columns.is_joined(line) => 0,
                _ if columns.is_joined(line + 1) || index.stats.has_partial_lines => {
                    self.found_as_shown(index, &reader.line(line)?)
                }
                _ => self.found_as_shown(index, &LineBuffer::decode(bytes(line))),
            };
        }
        Ok(found)
    }

    fn found_as_shown(&self, index: &Index, line: &LineBuffer) -> TermBits {
        let record = index.profile.parser.parse(line);
        let escaped = record.fields.iter().filter(|field| field.value.escaped).map(|field| field.value.text());
        let texts: Vec<_> =
            [line.plain().into(), record.body.into(), record.plain_message()].into_iter().chain(escaped).collect();
        bits(
            self.matchers()
                .filter(|(_, matcher)| texts.iter().any(|text| matcher.regex.is_match(text.as_bytes())))
                .map(|(term, _)| term),
        )
    }

    fn scan_overlong(&mut self, reader: &mut LineReader, line: LineNo) -> Result<TermBits, ReadError> {
        let (bytes, mut found, mut long_line_hit) = (reader.index.columns.bytes(line), 0, None);
        for from in bytes.clone().step_by(STEP_BYTES as usize) {
            let piece = reader.bytes(from..bytes.end.min(from + STEP_BYTES + OVERLAP_BYTES))?;
            for (term, hit) in self.matchers().filter_map(|(term, matcher)| Some((term, matcher.regex.find(piece)?))) {
                found |= 1 << term;
                long_line_hit =
                    long_line_hit.or((self.positive_terms >> term & 1 == 1).then_some(from + hit.start() as u64));
            }
        }
        self.long_line_hits.extend(long_line_hit.map(|offset| (line, offset)));
        Ok(found)
    }

    /// Finds the shown hit that `target` asks for. Returns `Some(None)` if there is none, and `None` if the search has
    /// not got far enough to tell.
    pub fn seek(&self, target: RowTarget, shown: &LineSet, searched_all: bool) -> Option<Option<LineNo>> {
        let first_from = |line: LineNo| self.hits.first_in_both(shown, self.hits.select(self.hits.rank(line))?);
        let found = match target {
            RowTarget::HitBefore(line) if searched_all || self.hits.len() >= line.saturating_sub(1) => {
                self.hits.last_in_both(shown, line.saturating_sub(1))
            }
            RowTarget::HitBefore(_) => None,
            RowTarget::HitFrom(line) => first_from(line),
            _ => return Some(None),
        };
        let wrapped = || {
            if matches!(target, RowTarget::HitFrom(_)) {
                first_from(1)
            } else {
                self.hits.last_in_both(shown, LineNo::MAX)
            }
        };
        (found.is_some() || searched_all).then(|| found.or_else(wrapped))
    }
}

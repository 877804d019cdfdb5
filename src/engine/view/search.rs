//! Runs a query over the whole log, a chunk at a time. It judges whole records, and text may match as it is written or
//! as the page shows it.

use std::ops::Range;

use foldhash::HashMap;
use logpleat_model::{LineNo, Needle, Query, RowTarget, Term};
use regex::bytes::Regex;

use super::{
    LogRef, line_row,
    line_set::LineSet,
    matcher::{Matcher, blur, build},
};
use crate::{
    index::{Index, LineFlag, LineReader, PARSE_LIMIT},
    record::LineBuffer,
    source::ReadError,
    text,
};

const STEP_BYTES: u64 = 2 << 20;
const STEP_LINES: LineNo = 100_000;
/// The pieces of a line too long for one step overlap by this much.
const OVERLAP_BYTES: u64 = 16 << 10;

/// A bit for each term of the query.
type TermBits = u64;

pub struct Search {
    query: Query,
    /// By term: its text, or for a field the end of its key, without which a line need not be parsed.
    matchers: Vec<Option<Matcher>>,
    /// The terms of text that a line is found by.
    wanted: TermBits,
    highlighter: Option<Regex>,
    /// By shape, the terms whose fields it has.
    keyed: Vec<TermBits>,
    /// The lines that it is found on, and all the lines of their records. Both are decided for the lines searched so far.
    pub hits: LineSet,
    pub records: LineSet,
    /// Where the hit is, for lines too long to look through again.
    far_hits: HashMap<LineNo, u64>,
    /// The current chunk, as it is and for the matchers.
    chunk: Vec<u8>,
    blurred: Vec<u8>,
}

/// Text or a `/regex/`. `None` if it is empty or invalid.
pub fn compile(needle: &str) -> Option<Regex> {
    build(&Needle::parse(needle).ok()??)
}

/// All the text that a query names, whether to find it or to rule it out.
pub fn terms_of(query: &str) -> Vec<Regex> {
    let regex = |term: &Term| match term {
        Term::Text(needle) => build(needle),
        Term::Field(test) => build(&Needle::literal(&test.value.replace('*', "")).ok()?),
        Term::Level(..) | Term::Time(..) => None,
    };
    Query::parse(query).iter().flat_map(|query| &query.terms).filter_map(regex).collect()
}

/// The lines of a whole log that a query finds.
pub fn count_hits(query: &str, log_ref: LogRef) -> Result<u32, ReadError> {
    let Some(mut search) = Search::new(query) else { return Ok(0) };
    while search.is_behind(log_ref.index) {
        search.step(log_ref)?;
    }
    Ok(search.hits.count())
}

fn bits(terms: impl Iterator<Item = usize>) -> TermBits {
    terms.fold(0, |bits, term| bits | 1 << term)
}

impl Search {
    /// `None` for an empty query.
    pub fn new(query: &str) -> Option<Self> {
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
            wanted: bits(query.wanted_terms().into_iter().filter(|&at| matches!(query.terms[at], Term::Text(_)))),
            highlighter: query.highlighter().as_ref().and_then(build),
            query,
            keyed: Vec::new(),
            hits: LineSet::default(),
            records: LineSet::default(),
            far_hits: HashMap::default(),
            chunk: Vec::new(),
            blurred: Vec::new(),
        })
    }

    /// Whether what it has found so far may change once the log's records and patterns are known.
    pub fn awaits_analysis(&self, index: &Index) -> bool {
        let counts = index.columns.total().counts;
        counts.records() < counts.total()
            || self.query.terms.iter().any(|term| matches!(term, Term::Field(test) if test.key.starts_with('$')))
    }

    pub fn is_behind(&self, index: &Index) -> bool {
        self.hits.len() < index.columns.len()
    }

    /// Whether the next step would not have to wait for the disk.
    pub fn is_ready(&self, index: &Index) -> bool {
        let (columns, first) = (&index.columns, self.hits.len() + 1);
        let bytes = columns.offset(first)..columns.offset(self.reach(index) + 1);
        self.matchers().next().is_none() || index.text.source.poll_range(bytes, columns.end())
    }

    /// The last line of the next step.
    fn reach(&self, index: &Index) -> LineNo {
        let (columns, first) = (&index.columns, self.hits.len() + 1);
        columns.line_at(columns.offset(first) + STEP_BYTES, first..=columns.len().min(first + STEP_LINES))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.highlighter.as_ref()?.find(text.as_bytes()).map(|found| found.range())
    }

    /// The offset in the source of an overlong line's hit.
    pub fn far_hit(&self, line: LineNo) -> Option<u64> {
        self.far_hits.get(&line).copied()
    }

    /// After an error, the lines that are left count as having no hit.
    pub fn step(&mut self, log_ref: LogRef) -> Result<(), ReadError> {
        let searched = self.search_chunk(log_ref);
        if !self.is_behind(log_ref.index) {
            (self.chunk, self.blurred) = Default::default();
        }
        searched.inspect_err(|_| {
            [&mut self.hits, &mut self.records]
                .into_iter()
                .for_each(|set| set.push_many(false, log_ref.index.columns.len() - set.len()));
        })
    }

    fn search_chunk(&mut self, log_ref: LogRef) -> Result<(), ReadError> {
        let (index, first) = (log_ref.index, self.hits.len() + 1);
        let (columns, mut reader) = (&index.columns, index.reader());
        self.note_shapes(index);
        let reach = self.reach(index);
        let is_overlong = |&line: &LineNo| columns.offset(line + 1) - columns.offset(line) > PARSE_LIMIT as u64;
        let found = match (first..=reach).take_while(|_| index.stats.overlong_lines > 0).find(is_overlong) {
            Some(line) if line == first => vec![self.scan_overlong(&mut reader, line)?],
            Some(line) => self.scan(&mut reader, first, line - 1)?,
            None => {
                let whole_records = (first..=reach).rfind(|&line| !columns.continues(line + 1));
                self.scan(&mut reader, first, whole_records.unwrap_or(reach))?
            }
        };
        let needs_text =
            self.query.terms.iter().all(|term| matches!(term, Term::Text(_))) && !self.query.accepts(&mut |_| false);
        let mut start = 0;
        while start < found.len() {
            // Most records have none of the text, and can be passed over together.
            if needs_text && found[start] == 0 {
                let next = found[start..].iter().position(|&terms| terms != 0).map(|at| first + (start + at) as LineNo);
                let stop = next.map_or(first + found.len() as LineNo, |line| columns.record_start(line));
                let passed = stop.saturating_sub(first + start as LineNo);
                [&mut self.hits, &mut self.records].into_iter().for_each(|set| set.push_many(false, passed));
                start += passed as usize;
                if next.is_none() {
                    break;
                }
            }
            let line = first + start as LineNo;
            let lines = &found[start
                ..start
                    + 1
                    + (1..found.len() - start).take_while(|&next| columns.continues(line + next as LineNo)).count()];
            let in_record = lines.iter().fold(0, |all, terms| all | terms);
            let passes = !columns.is_absent(line) && self.accepts(log_ref, &mut reader, line, in_record)?;
            for (at, terms) in lines.iter().enumerate() {
                self.hits.push(passes && (terms & self.wanted != 0 || (at == 0 && in_record & self.wanted == 0)));
                self.records.push(passes);
            }
            start += lines.len();
        }
        Ok(())
    }

    fn note_shapes(&mut self, index: &Index) {
        for shape in &index.shapes.all[self.keyed.len().min(index.shapes.all.len())..] {
            let has_field = |term: &Term| {
                let Term::Field(test) = term else { return false };
                test.key.starts_with('$') || shape.fields.iter().any(|field| field.0.eq_ignore_ascii_case(&test.key))
            };
            self.keyed.push(bits((0..self.query.terms.len()).filter(|&at| has_field(&self.query.terms[at]))));
        }
    }

    /// `found` are the terms whose text is in the record that starts on `line`.
    fn accepts(
        &self,
        log_ref: LogRef,
        reader: &mut LineReader,
        line: LineNo,
        found: TermBits,
    ) -> Result<bool, ReadError> {
        let (columns, mut outcome) = (&log_ref.index.columns, Ok(()));
        let accepts = self.query.accepts(&mut |at| match &self.query.terms[at] {
            Term::Text(_) => found >> at & 1 == 1,
            Term::Level(comparison, level) => columns.level(line).is_some_and(|own| comparison.accepts(own.cmp(level))),
            Term::Time(comparison, moment) => {
                columns.time(line).is_some_and(|time| comparison.accepts(moment.place(time)))
            }
            Term::Field(test) => {
                let may_have_it =
                    (found | columns.shape(line).map_or(0, |shape| self.keyed[shape as usize])) >> at & 1 == 1;
                let value = may_have_it.then(|| {
                    line_row::value(log_ref, reader, line, &test.key).map_err(|error| outcome = Err(error)).ok()?
                });
                value.flatten().is_some_and(|value| test.accepts(&value))
            }
        });
        outcome.map(|()| accepts)
    }

    fn matchers(&self) -> impl Iterator<Item = (usize, &Matcher)> {
        self.matchers.iter().enumerate().filter_map(|(term, matcher)| Some((term, matcher.as_ref()?)))
    }

    /// For each of these lines, the terms whose text it has.
    fn scan(&mut self, reader: &mut LineReader, first: LineNo, last: LineNo) -> Result<Vec<TermBits>, ReadError> {
        let (index, mut found) = (reader.index, vec![0; (last - first + 1) as usize]);
        if self.matchers().next().is_none() {
            return Ok(found);
        }
        let (columns, start) = (&index.columns, index.columns.offset(first));
        index.text.source.read_range(start..columns.offset(last + 1), &mut self.chunk)?;
        let chunk = &self.chunk[..];
        if self.matchers().any(|(_, matcher)| matcher.needs_blurred()) {
            blur(chunk, &mut self.blurred);
        }
        let place = |line: LineNo| (columns.offset(line) - start) as usize;
        let bytes = |line: LineNo| text::trim_line_end(&chunk[place(line)..place(line + 1)], index.profile.terminator);
        for (term, matcher) in self.matchers() {
            let mut next = first;
            matcher.each(chunk, &self.blurred, |at, end| {
                let from = if next <= last && at >= place(next) { next } else { first };
                let line = columns.line_at(start + at as u64, from..=last);
                let is_inside = end.is_some_and(|end| end <= place(line) + bytes(line).len());
                found[(line - first) as usize] |=
                    TermBits::from(is_inside || matcher.regex.is_match(bytes(line))) << term;
                next = line + 1;
                (next <= last).then(|| place(next))
            });
        }
        let (is_quoted, mut unusual) = (!index.profile.parser.quote.is_empty(), Vec::new());
        if !is_quoted && !index.stats.has_rewritten_lines {
            return Ok(found);
        }
        columns.each(first..=columns.len().min(last + 1), |line, meta, _| {
            if is_quoted || meta.has(LineFlag::Rewritten) || meta.is_joined() {
                unusual.extend(
                    (line - LineNo::from(meta.is_joined())..=line).filter(|line| (first..=last).contains(line)),
                );
            }
        });
        unusual.dedup();
        for line in unusual {
            found[(line - first) as usize] = match line {
                _ if columns.is_joined(line) => 0,
                _ if columns.is_joined(line + 1) => self.found_as_shown(index, &reader.line(line)?),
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
        let (bytes, mut found, mut far_hit) = (reader.index.columns.bytes(line), 0, None);
        for from in bytes.clone().step_by(STEP_BYTES as usize) {
            let piece = reader.bytes(from..bytes.end.min(from + STEP_BYTES + OVERLAP_BYTES))?;
            for (term, hit) in self.matchers().filter_map(|(term, matcher)| Some((term, matcher.regex.find(piece)?))) {
                found |= 1 << term;
                far_hit = far_hit.or((self.wanted >> term & 1 == 1).then_some(from + hit.start() as u64));
            }
        }
        self.far_hits.extend(far_hit.map(|offset| (line, offset)));
        Ok(found)
    }

    /// The shown hit that `place` asks for, if any; or `None` while the search has not got far enough to say.
    pub fn seek(&self, place: RowTarget, shown: &LineSet, searched_all: bool) -> Option<Option<LineNo>> {
        let first_from = |line: LineNo| self.hits.first_shared(shown, self.hits.select(self.hits.rank(line))?);
        let found = match place {
            RowTarget::HitBefore(line) if searched_all || self.hits.len() >= line.saturating_sub(1) => {
                self.hits.last_shared(shown, line.saturating_sub(1))
            }
            RowTarget::HitBefore(_) => None,
            RowTarget::HitFrom(line) => first_from(line),
            _ => return Some(None),
        };
        let wrapped = || {
            if matches!(place, RowTarget::HitFrom(_)) {
                first_from(1)
            } else {
                self.hits.last_shared(shown, LineNo::MAX)
            }
        };
        (found.is_some() || searched_all).then(|| found.or_else(wrapped))
    }
}

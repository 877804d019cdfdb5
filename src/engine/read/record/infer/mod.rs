//! Infers from a sample what no single line can show: the layers around the lines, a table's columns, the members of
//! JSON records, the scale of numeric levels, and the layout of a header that no format knows.

mod clocks;
pub mod columns;
mod layout;
mod members;
mod token;
mod vote;
mod wrap_width;

use std::collections::BTreeMap;

pub use clocks::TextClock;
pub use layout::HeaderLayout;
pub use members::LearntMembers;
pub use token::first_time;
pub use wrap_width::WrapWidth;

use super::{
    FormatId, Joined, LineBuffer, LineKind, LineStart, Record, RecordParser,
    format::Format,
    level_scale,
    parser::{NO_BREAK_SPACES, ParseContext},
    table::Table,
    wrapper::{self, names::PrefixColumns, stamp::LineStamps, task::TaskPrefixes},
};
use crate::read::text::reshape::JsonNesting;

const MAX_LINES: usize = 600;
/// Headers are learnt from more lines, because a log may mix several layouts.
const MAX_HEADER_LINES: usize = 2000;
/// Task prefixes are learnt from runs of this many neighbouring lines.
const RUN_LINES: usize = 20;
/// A short paste is repeated this many times, so that it is read as a longer one would be.
const PASTE_REPEATS: usize = 8;
const SHORT_PASTE_LINES: usize = 2;
const MAX_JOIN_TRIES: usize = 40;
const MAX_JOIN_BYTES: usize = 64 << 10;

pub(super) const FORMAT: Format = Format { name: "inferred layout", starts: LineStart::ALL, parse, samples: &[] };

#[inline]
fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    context.parser.layouts.iter().find_map(|layout| layout.parse(line, record, context.parser.dates))
}

/// Whether no named format has read the line, and it is no part of a stack trace.
fn is_open(record: &Record) -> bool {
    [FormatId::Dmesg, FormatId::Header].contains(&record.format)
        || (record.format == FormatId::Text && matches!(LineKind::of(record), LineKind::Plain | LineKind::Indented))
}

impl RecordParser {
    /// `lines` are runs of the log's lines, the first run from its start, without blank ones.
    #[inline(never)]
    pub fn learn(&mut self, lines: &[LineBuffer]) {
        let spread: Vec<&LineBuffer> = lines.iter().step_by(lines.len() / MAX_LINES + 1).collect();
        self.has_no_break_spaces =
            lines.iter().any(|line| !line.plain().is_ascii() && line.plain().contains(NO_BREAK_SPACES));
        self.learn_quote(&spread);
        self.learn_stamps(&spread);
        let first: Vec<&str> = lines.iter().take(MAX_LINES).map(|line| self.unquote(line.plain())).collect();
        let all = lines.iter().map(|line| self.unquote(line.plain()));
        self.tables = Table::find(&first, all, &self.context());
        self.has_services = spread.iter().filter(|line| wrapper::service(self.parse(line).body).is_some()).count() * 2
            > spread.len().max(3);
        self.learn_task_prefixes(lines);
        let records: Vec<Record> = spread.iter().map(|line| self.parse(line)).collect();
        let prefix_columns = PrefixColumns::learn(&records, &self.context()).filter(|_| self.tables.is_empty());
        drop(records);
        self.prefix_columns = prefix_columns;
        self.learn_members(lines);
        self.learn_spread_json(lines);
        if self.level_scale.is_none() {
            self.level_scale = level_scale::infer(spread.iter().map(|line| self.parse(line)));
        }
        let spread: Vec<&LineBuffer> = lines.iter().step_by(lines.len() / MAX_HEADER_LINES + 1).collect();
        if spread.iter().all(|line| self.parse(line).time.is_none()) {
            // Only neighbouring lines tell a clock from a count.
            let first: Vec<&LineBuffer> = lines.iter().take(MAX_HEADER_LINES).collect();
            self.dates.elapsed = clocks::elapsed_column(&self.open_texts(&first), self.dates);
        }
        self.learn_layouts(&spread);
        self.learn_columns(&spread);
        self.has_announced_times = !self.has_spread_json && spread.iter().all(|line| self.parse(line).time.is_none());
        if self.has_announced_times {
            self.dates.elapsed = None;
            self.text_clock = TextClock::learn(&self.open_texts(&spread), self.dates);
        }
        self.wrap_width = WrapWidth::learn(lines);
    }

    /// The texts of the lines that no named format reads.
    fn open_texts<'a>(&'a self, lines: &[&'a LineBuffer]) -> Vec<&'a str> {
        lines.iter().map(|line| self.parse(line)).filter(is_open).map(|record| record.body).collect()
    }

    /// Learns from the JSON objects that begin a line, if they make up a good share of the log.
    #[inline(never)]
    fn learn_members(&mut self, lines: &[LineBuffer]) {
        let records: Vec<Record> = lines.iter().take(MAX_HEADER_LINES).map(|line| self.parse(line)).collect();
        let (mut objects, mut is_covered, mut spread) = (Vec::new(), vec![false; records.len()], 0);
        for (at, record) in records.iter().enumerate() {
            let first = record.body.trim_ascii_start().trim_start_matches(['[', ',']);
            if !first.starts_with('{')
                || objects.len() == MAX_LINES
                || (first.trim_ascii() == "{" && spread == MAX_JOIN_TRIES)
            {
                continue;
            }
            let mut nesting = JsonNesting::default();
            let rest = records[at + 1..].iter().map(|record| record.body).take_while(|_| first.trim_ascii() == "{");
            let parts: Vec<&str> = std::iter::once(first).chain(rest).collect();
            if let Some(last) = parts.iter().position(|part| nesting.add_all(part)) {
                objects.push(parts[..=last].concat().trim_end_matches([',', ']', ' ']).to_owned());
                is_covered[at..=at + last].fill(true);
                spread += usize::from(last > 0);
            }
        }
        let covered = is_covered.iter().filter(|&&is_covered| is_covered).count();
        let read = is_covered
            .iter()
            .rposition(|&is_covered| is_covered)
            .filter(|_| spread == MAX_JOIN_TRIES || objects.len() == MAX_LINES);
        let is_log = covered * 3 >= read.unwrap_or(records.len());
        let objects: Vec<&str> = objects.iter().map(String::as_str).filter(|_| is_log).collect();
        let members = LearntMembers::learn(&objects, &self.context());
        drop(records);
        self.members = members;
    }

    /// The row that names a table's columns, which an excerpt needs too.
    pub fn table_heading(&self) -> Option<&str> {
        self.tables.first().filter(|table| !table.heading.is_empty()).map(|table| table.heading.as_str())
    }

    /// Sets `quote` to the punctuation that many lines start with, if more lines parse without it.
    #[inline(never)]
    fn learn_quote(&mut self, lines: &[&LineBuffer]) {
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        for line in lines.iter().map(|line| line.plain()) {
            let lead = &line[..line.bytes().take(12).take_while(|byte| b">|#;:/ \t".contains(byte)).count()];
            // Markdown's way to quote code is to indent it.
            let quote = Some(lead.trim_end())
                .filter(|marks| !marks.is_empty())
                .or(["    ", "\t"].into_iter().find(|&indent| lead.starts_with(indent)));
            if let Some(quote) = quote {
                *votes.entry(quote).or_default() += 1;
            }
        }
        let Some(bare) =
            votes.iter().max_by_key(|&(quote, &count)| (count, usize::MAX - quote.len())).map(|vote| *vote.0)
        else {
            return;
        };
        let rests: Vec<&str> = lines.iter().filter_map(|line| line.plain().strip_prefix(bare)).collect();
        let is_indent = bare.trim().is_empty();
        if rests.len() * 50 < lines.len() * if is_indent { 49 } else { 5 } {
            return;
        }
        let timed = |parser: &Self| {
            lines
                .iter()
                .map(|line| parser.parse(line))
                .filter(|record| record.has_header() || record.time.is_some())
                .count()
        };
        let as_written = timed(self);
        let is_spaced = !is_indent && rests.iter().all(|rest| rest.is_empty() || rest.starts_with(' '));
        self.quote = format!("{bare}{}", if is_spaced { " " } else { "" });
        let is_quoted_text = (bare.starts_with('>') || is_indent) && rests.len() * 10 >= lines.len() * 9;
        if !is_quoted_text && timed(self) <= as_written * 2 {
            self.quote.clear();
        }
    }

    #[inline(never)]
    fn learn_stamps(&mut self, lines: &[&LineBuffer]) {
        let lines: Vec<_> = lines.iter().map(|line| (self.unquote(line.plain()), self.parse(line))).collect();
        let stamps = LineStamps::learn(&lines, &self.context()).filter(|_| self.custom.is_none());
        drop(lines);
        self.stamps = stamps;
    }

    #[inline(never)]
    fn learn_task_prefixes(&mut self, lines: &[LineBuffer]) {
        let runs = lines.chunks(RUN_LINES).step_by(lines.len() / MAX_HEADER_LINES + 1).flatten();
        let prefixes = TaskPrefixes::learn(&runs.map(|line| self.parse(line)).collect::<Vec<_>>(), &self.context());
        self.task_prefixes = prefixes;
    }

    /// Many outputs print a JSON document, so it takes a good share of the lines for such objects to be the log.
    #[inline(never)]
    fn learn_spread_json(&mut self, lines: &[LineBuffer]) {
        self.has_spread_json = true;
        let (mut at, mut tries, mut joined) = (0, 0, 0);
        while tries < MAX_JOIN_TRIES
            && let Some(line) = lines.get(at)
        {
            let record = self.parse(line);
            at += 1;
            if record.open.is_some() && !record.has_header() {
                tries += 1;
                let following = lines[at..].iter().map(|line| line.written.as_bytes());
                if let Joined::Whole(_, count) = self.join(line, &record, following, MAX_JOIN_BYTES) {
                    (at, joined) = (at + count as usize, joined + count as usize + 1);
                }
            }
        }
        self.has_spread_json = joined * 4 > at;
    }

    /// Learns where the time and the level stand in the lines that no named format reads.
    #[inline(never)]
    fn learn_layouts(&mut self, lines: &[&LineBuffer]) {
        let records: Vec<Record> = lines.iter().map(|line| self.parse(line)).collect();
        let open: Vec<&Record> = records.iter().filter(|record| is_open(record)).collect();
        let is_short = open.iter().filter(|record| LineKind::of(record) == LineKind::Plain).count()
            <= SHORT_PASTE_LINES
            && records.iter().filter(|record| record.has_header()).count() <= SHORT_PASTE_LINES;
        let (count, total) =
            if is_short { (open.len() * PASTE_REPEATS, open.len() * PASTE_REPEATS) } else { (open.len(), lines.len()) };
        let sample: Vec<_> =
            open.iter().cycle().take(count).filter_map(|record| vote::SampleLine::new(record, self.dates)).collect();
        let layouts = vote::layouts(&sample, total, self.dates);
        drop(records);
        self.layouts = layouts;
    }

    /// Learns the columns before the message, for each layout and for the general header.
    #[inline(never)]
    fn learn_columns(&mut self, lines: &[&LineBuffer]) {
        let mut messages = vec![Vec::new(); self.layouts.len() + 1];
        for record in lines.iter().map(|line| self.parse(line)) {
            let layout = match record.format {
                FormatId::Inferred => {
                    self.layouts.iter().position(|layout| layout.find(record.body, self.dates).is_some())
                }
                FormatId::Header if record.time.is_some() => Some(self.layouts.len()),
                _ => None,
            };
            if let Some(layout) = layout {
                messages[layout].push(record.message.raw);
            }
        }
        let mut ends: Vec<_> = messages.into_iter().map(columns::learn).collect();
        self.header_ends = ends.pop().unwrap_or_default();
        for (layout, ends) in self.layouts.iter_mut().zip(ends) {
            layout.ends = ends;
        }
    }
}

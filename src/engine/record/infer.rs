//! Infers from a sample what no single line can show: a quote prefix, a table's columns, and the layout of a header
//! that no format knows.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    FormatId, Joined, LineBuffer, Record, RecordParser,
    format::{Format, header},
    level,
    pairs::{is_number, word},
    parser::ParseContext,
    table::Table,
    time::{Timestamp, parse_date},
    wrapper,
};

const MAX_LINES: usize = 600;
const MAX_COLUMNS: usize = 12;
const COLUMN_KEYS: [&str; 8] = ["col1", "col2", "col3", "col4", "col5", "col6", "col7", "col8"];
const MAX_LEARNT_ENDS: usize = 3;
const MAX_JOIN_TRIES: usize = 40;
const MAX_JOIN_BYTES: usize = 64 << 10;

pub(super) const FORMAT: Format = Format { name: "inferred layout", parse, samples: &[] };

#[derive(Clone, Debug, Default)]
pub struct InferredLayout {
    /// The index of the word that starts the time.
    time: Option<usize>,
    /// The index of the word that is the level.
    level: Option<usize>,
    /// How many words make up the header.
    columns: usize,
    /// The delimiter of each column that follows the time and the level.
    ends: Vec<ColumnEnd>,
}

#[derive(Clone, Copy, Debug)]
enum ColumnEnd {
    Number,
    /// This text, after at most this many words.
    Mark(&'static str, usize),
}

const COLUMN_ENDS: [ColumnEnd; 6] = [
    ColumnEnd::Mark("|", 1),
    ColumnEnd::Mark("\t", 1),
    ColumnEnd::Number,
    ColumnEnd::Mark("  ", 1),
    ColumnEnd::Mark(" - ", 2),
    ColumnEnd::Mark(": ", 2),
];

impl ColumnEnd {
    fn split(self, text: &str) -> Option<(&str, &str)> {
        let text = text.trim_ascii_start();
        match self {
            Self::Number => Some(word(text)).filter(|(number, _)| is_number(number.trim_start_matches('-'))),
            Self::Mark(mark, words) => {
                let (name, rest) =
                    text.split_once(mark).filter(|(name, _)| name.trim_ascii().split(' ').count() <= words)?;
                Some((name.trim_ascii(), rest.trim_ascii_start()))
            }
        }
    }
}

impl InferredLayout {
    /// Adds the learnt columns to `record` as fields, and returns the message after them.
    pub fn take_columns<'a>(&self, mut text: &'a str, record: &mut Record<'a>) -> &'a str {
        for end in &self.ends {
            let Some((name, rest)) = end.split(text) else { break };
            record.add_name(name, false);
            text = rest;
        }
        text
    }
}

/// Yields the rest of `line` from the start of each word.
fn columns(line: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(line.trim_ascii_start()), |rest| Some(word(rest).1))
        .take_while(|rest| !rest.is_empty())
        .take(MAX_COLUMNS)
}

fn time_at<'a>(column: &'a str, context: &ParseContext) -> Option<(Timestamp, &'a str)> {
    let (time, rest) = Timestamp::parse(column.trim_start_matches(['[', '(']), context.parser.dates.with_bare())?;
    (!rest.starts_with(char::is_alphanumeric)).then(|| (time, rest.trim_start_matches([']', ')'])))
}

fn level_at(column: &str) -> Option<logpleat_model::Level> {
    let name = word(column).0.trim_matches(['[', ']', '<', '>', ':', ',', '|']);
    level::from_name(name).or_else(|| level::from_letter(name))
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let layout = &context.parser.layout;
    let (time_column, mut rest) = (layout.time?, line);
    for (at, column) in columns(line).enumerate().take(layout.columns) {
        // A time may take several words.
        if column.len() > rest.len() {
            continue;
        }
        match time_at(column, context) {
            Some((time, after)) => (record.time, rest) = (record.time.or((at == time_column).then_some(time)), after),
            None => {
                let name = word(column).0;
                rest = &column[name.len()..];
                match level_at(column) {
                    Some(level) if Some(at) == layout.level => record.level = Some(level),
                    _ if parse_date(name).is_none() => {
                        record.add_under_first_free(&COLUMN_KEYS, name.trim_matches(['[', ']', ':', '|']))
                    }
                    _ => {}
                }
            }
        }
    }
    record.time?;
    header::read_names_and_message(rest, record, context);
    Some(())
}

impl RecordParser {
    /// `lines` are runs of the log's lines, the first run from its start, without blank ones.
    pub fn learn(&mut self, lines: &[LineBuffer]) {
        let spread: Vec<&LineBuffer> = lines.iter().step_by(lines.len() / MAX_LINES + 1).collect();
        self.learn_quote(&spread);
        let first: Vec<&str> = lines.iter().take(MAX_LINES).map(|line| self.unquote(line.plain())).collect();
        self.table = Table::find(&first, &self.context());
        self.has_services = spread.iter().filter(|line| wrapper::service(self.parse(line).body).is_some()).count() * 2
            > spread.len().max(3);
        self.learn_spread_json(lines);
        self.learn_columns(&spread);
        while self.layout.ends.len() < MAX_LEARNT_ENDS && self.learn_end(&spread) {}
    }

    fn context(&self) -> ParseContext<'_> {
        ParseContext { parser: self, after_time: false }
    }

    /// The row that names a table's columns, which an excerpt needs too.
    pub fn table_heading(&self) -> Option<&str> {
        self.table.as_ref().map(|table| table.heading.as_str())
    }

    /// Sets `quote` to the punctuation that many lines start with, if more lines parse without it.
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

    /// Many outputs print a JSON document, so it takes a good share of the lines for such objects to be the log.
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

    /// A column is the time, or the level, if it is one on most of the lines that no format gives a time.
    fn learn_columns(&mut self, lines: &[&LineBuffer]) {
        let records = lines.iter().map(|line| self.parse(line));
        let untimed: Vec<&str> = records
            .filter(|record| record.time.is_none() && [FormatId::TEXT, FormatId::HEADER].contains(&record.format))
            .map(|record| record.body)
            .collect();
        let heads: Vec<&str> = untimed.into_iter().filter(|line| !line.starts_with([' ', '\t'])).collect();
        if heads.len() < 3 || heads.len() * 3 < lines.len() {
            return;
        }
        let context = self.context();
        let (mut times, mut precise, mut levels) = ([0; MAX_COLUMNS], [0; MAX_COLUMNS], [0; MAX_COLUMNS]);
        for line in &heads {
            let mut rest = *line;
            for (at, column) in columns(line).enumerate() {
                if column.len() <= rest.len()
                    && let Some((time, after)) = time_at(column, &context)
                {
                    (times[at], precise[at], rest) =
                        (times[at] + 1, precise[at] + usize::from(time.is_precise()), after);
                }
                levels[at] += usize::from(level_at(column).is_some());
            }
        }
        let is_usual = |count: &usize| count * 10 >= heads.len() * 7;
        let (Some(first), Some(last)) = (times.iter().position(is_usual), times.iter().rposition(is_usual)) else {
            return;
        };
        let level = levels.iter().position(is_usual);
        // Unless there is a level column too, a time late in the line is more likely part of the message.
        let has_message = |line: &&str| {
            columns(line)
                .nth(last)
                .and_then(|column| time_at(column, &context))
                .is_some_and(|(_, rest)| rest.trim_ascii().len() > 3)
        };
        if level.is_some() || is_usual(&heads.iter().copied().filter(has_message).count()) {
            let time = precise.iter().position(is_usual).unwrap_or(first);
            self.layout = InferredLayout {
                time: Some(time),
                level,
                columns: level.map_or(last, |level| level.max(last)) + 1,
                ends: Vec::new(),
            };
        }
    }

    /// Learns one more column, if nearly all messages start with one and differ after it. Returns whether it did.
    fn learn_end(&mut self, lines: &[&LineBuffer]) -> bool {
        let records = lines.iter().map(|line| self.parse(line));
        let is_open_ended =
            |record: &Record| [FormatId::INFERRED, FormatId::HEADER].contains(&record.format) && record.time.is_some();
        let messages: Vec<&str> = records.filter(is_open_ended).map(|record| record.message.raw).collect();
        let fits = |end: &ColumnEnd| {
            let rests: Vec<&str> = messages.iter().filter_map(|message| Some(word(end.split(message)?.1).0)).collect();
            let words: BTreeSet<&str> =
                rests.iter().copied().filter(|first| !first.starts_with(char::is_numeric)).collect();
            let is_barred = matches!(end, ColumnEnd::Mark("|" | "\t", _));
            rests.len() * 10 >= messages.len() * 9 && rests.len() >= 5 && (is_barred || words.len() >= 4)
        };
        let end = COLUMN_ENDS.into_iter().find(fits);
        self.layout.ends.extend(end);
        end.is_some()
    }
}

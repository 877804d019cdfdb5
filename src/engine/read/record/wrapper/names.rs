//! The names and times that any collector puts before a program's lines, such as stern's `POD CONTAINER `.
//!
//! They are learnt from the log: where whole records start after the same kinds of column, those columns are a wrapper.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Wrapper, WrapperId};
use crate::read::record::{
    FormatId, LineStart, Record,
    infer::first_time,
    layers::whole_record,
    level,
    pairs::{bracketed, word},
    parser::ParseContext,
    time::{DateOptions, Timestamp},
};
use crate::read::text::{english, head};

const SOURCE_KEYS: [&str; 5] = ["source", "source2", "source3", "source4", "source5"];
const MAX_NAME_BYTES: usize = 200;
const MAX_PREFIX_BYTES: usize = 300;
const MARKS: [&str; 6] = ["|", "-", ":", ">", "›", "→"];

pub(super) const WRAPPER: Wrapper = Wrapper { name: "prefix columns", starts: LineStart::ALL, peel, samples: &[] };

#[derive(Clone, Debug, Default)]
pub struct PrefixColumns {
    forms: Vec<ColumnForm>,
    /// Many lines end in a JSON record. All that stands before one is a prefix, whatever its columns.
    has_json: bool,
    /// The first names in the sample.
    known: HashSet<String>,
    /// Some of those are like a pod's name, so more such names may come.
    has_generated_names: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ColumnForm {
    is_time: bool,
    /// What stands by itself after the column.
    mark: Option<&'static str>,
}

struct Column<'a> {
    name: &'a str,
    time: Option<Timestamp>,
    /// Starts with the white space after the column.
    rest: &'a str,
}

impl<'a> Column<'a> {
    fn of(text: &'a str, dates: DateOptions) -> Option<Self> {
        let text = text.trim_ascii_start();
        let is_labels = is_match!(text, r#"^\{\w+=""#);
        let (written, rest) = match text.strip_prefix('[') {
            Some(inside) => inside.split_once(']')?,
            None if is_labels => bracketed(text).map(|(labels, rest)| (labels.raw, rest))?,
            None => match Timestamp::parse(text, dates.accepting_epoch()) {
                Some((_, rest)) => text.split_at(text.len() - rest.len()),
                None => text.split_at(word(text).0.trim_end_matches(':').len()),
            },
        };
        let time = Timestamp::parse(written, dates.accepting_epoch()).filter(|(_, rest)| rest.is_empty());
        let is_name = (1..MAX_NAME_BYTES).contains(&written.len())
            && written.contains(char::is_alphanumeric)
            && (is_labels || !written.contains(['=', '"', '{', ',']))
            && !english::is_filler(written)
            && level::from_name(written.trim_ascii()).is_none();
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let is_closed = rest.is_empty() || rest.starts_with([' ', '\t']);
        (is_closed && (time.is_some() || is_name)).then(|| Self {
            name: written,
            time: time.map(|(time, _)| time),
            rest,
        })
    }

    fn form(&self) -> ColumnForm {
        let next = word(self.rest.trim_ascii_start()).0;
        ColumnForm { is_time: self.time.is_some(), mark: MARKS.into_iter().find(|&mark| mark == next) }
    }

    /// The text after the column and its mark, with its own indentation.
    fn inside(&self, form: ColumnForm) -> Option<&'a str> {
        let rest = form.mark.map_or(Some(self.rest), |mark| self.rest.trim_ascii_start().strip_prefix(mark))?;
        (self.time.is_some() == form.is_time).then(|| rest.strip_prefix([' ', '\t']).unwrap_or(rest))
    }
}

fn is_generated(name: &str) -> bool {
    name.contains(char::is_alphabetic) && name.contains(['-', '_', '/', '@']) && name.contains(char::is_numeric)
}

/// Whether no logger's header has been found in the line, or only a time.
fn lacks_header(record: &&Record) -> bool {
    record.format == FormatId::Text || (record.format == FormatId::Header && record.level.is_none())
}

/// Splits a line before the JSON record that it ends in, unless a sentence introduces that.
fn split_at_json<'a>(line: &'a str, context: &ParseContext<'a>) -> Option<(&'a str, &'a str)> {
    let (prefix, json) = line.split_at(head(line, MAX_PREFIX_BYTES).find("{\"").filter(|&at| at > 0)?);
    let is_prose = prefix.split(' ').any(|word| word.len() > 1 && english::is_filler(word));
    let is_quoted = prefix.contains(['"', '{']) || prefix.ends_with('=') || !prefix.contains(char::is_alphanumeric);
    (!is_prose && !is_quoted && whole_record(json, context) == Some(FormatId::Json)).then_some((prefix, json))
}

impl PrefixColumns {
    /// `records` is a sample of the log, read without this wrapper.
    #[inline(never)]
    pub fn learn<'a>(records: &[Record<'a>], context: &ParseContext<'a>) -> Option<Self> {
        let is_before_json = |record: &&Record<'a>| {
            let is_own = |(_, json): (&str, &str)| lacks_header(record) || record.message.raw == json;
            split_at_json(record.body, context).is_some_and(is_own)
        };
        let has_json = records.iter().filter(is_before_json).count() * 3 > records.len();
        let columns = Self::learn_columns(records, context).or(has_json.then(Self::default))?;
        Some(Self { has_json, ..columns })
    }

    fn learn_columns<'a>(records: &[Record<'a>], context: &ParseContext<'a>) -> Option<Self> {
        let mut votes: BTreeMap<Vec<ColumnForm>, Vec<(&str, FormatId)>> = BTreeMap::new();
        for (forms, name, format) in
            records.iter().filter(lacks_header).filter_map(|record| before_record(record.body, context))
        {
            votes.entry(forms).or_default().push((name, format));
        }
        let (forms, votes) = votes.into_iter().max_by_key(|(_, votes)| votes.len())?;
        let known: HashSet<String> = votes.iter().map(|(name, _)| (*name).to_owned()).collect();
        let prefix =
            Self { forms, has_generated_names: known.iter().any(|name| is_generated(name)), known, has_json: false };
        let fitting = records.iter().filter_map(|record| prefix.split(record.body, &mut Record::default(), context));
        let (mut lines, mut whole) = (0, 0);
        for inside in fitting {
            (lines, whole) = (lines + 1, whole + usize::from(whole_record(inside, context).is_some()));
        }
        // If a time and a level follow on every line, the columns may as well be the logger's own.
        let is_wrapper = whole < lines || votes.iter().any(|&(_, format)| format != FormatId::Header);
        (is_wrapper && lines * 2 > records.len() && whole * 10 >= lines).then_some(prefix)
    }

    fn split<'a>(&self, line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<&'a str> {
        let (mut inside, mut keys) = (line, SOURCE_KEYS.into_iter());
        let mut names = None::<std::ops::Range<usize>>;
        for &form in &self.forms {
            let column = Column::of(inside, context.parser.dates)?;
            inside = column.inside(form)?;
            if form.is_time {
                record.time = column.time;
                continue;
            }
            let start = column.name.as_ptr().addr() - line.as_ptr().addr();
            names = Some(names.map_or(start, |names| names.start)..start + column.name.len());
            record.add(keys.next()?, column.name.trim_ascii());
        }
        record.source = names.map_or("", |names| &line[names]);
        let first = record.fields.first().map_or("", |field| field.value.raw);
        let is_source = self.known.contains(first) || (self.has_generated_names && is_generated(first));
        (is_source || whole_record(inside, &context.inside(WrapperId::Columns, record)).is_some()).then_some(inside)
    }
}

/// Returns the columns before a whole record, the first name among them, and the record's format.
fn before_record<'a>(mut text: &'a str, context: &ParseContext<'a>) -> Option<(Vec<ColumnForm>, &'a str, FormatId)> {
    let (mut forms, mut first_name) = (Vec::new(), None);
    while forms.len() < SOURCE_KEYS.len() {
        let column = Column::of(text, context.parser.dates)?;
        forms.push(column.form());
        first_name = first_name.or(column.time.is_none().then_some(column.name.trim_ascii()));
        text = column.inside(column.form())?;
        if let Some(format) = whole_record(text, context) {
            return Some((forms, first_name.unwrap_or_default(), format));
        }
    }
    None
}

fn peel<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<&'a str> {
    let prefix = context.parser.prefix_columns.as_ref().filter(|_| !context.outer.contains(WrapperId::Columns))?;
    let mut columns = Record::default();
    if let Some(inside) = prefix.split(line, &mut columns, context).filter(|_| !prefix.forms.is_empty()) {
        *record = columns;
        return Some(inside);
    }
    let (names, json) = prefix.has_json.then(|| split_at_json(line, context))??;
    let (time, range) = first_time(names, context.parser.dates).unzip();
    let range = range.unwrap_or(0..0);
    let words = [&names[..range.start], &names[range.end..]].into_iter().flat_map(str::split_ascii_whitespace);
    let names = words.map(|name| name.trim_end_matches([':', '|'])).filter(|name| name.contains(char::is_alphanumeric));
    for (at, name) in names.enumerate() {
        record.add(SOURCE_KEYS.get(at).unwrap_or(&"more"), name);
    }
    record.time = time;
    Some(json)
}

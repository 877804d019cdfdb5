//! The names and times that any collector puts before a program's lines, such as stern's `POD CONTAINER `.
//!
//! They are learnt from the log: where whole records start after the same kinds of column, those columns are a wrapper.

use std::collections::{BTreeMap, BTreeSet};

use super::{Wrapper, WrapperId};
use crate::read::record::{
    FormatId, LineStart, Record,
    layers::whole_record,
    level,
    pairs::word,
    parser::ParseContext,
    time::{DateOptions, Timestamp},
};

const SOURCE_KEYS: [&str; 5] = ["source", "source2", "source3", "source4", "source5"];
const MAX_NAME_BYTES: usize = 200;
const MARKS: [&str; 6] = ["|", "-", ":", ">", "›", "→"];

pub(super) const WRAPPER: Wrapper = Wrapper { name: "prefix columns", starts: LineStart::ALL, peel, samples: &[] };

#[derive(Clone, Debug)]
pub struct PrefixColumns {
    forms: Vec<ColumnForm>,
    /// The first names in the sample.
    known: BTreeSet<String>,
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
        let (written, rest) = match text.strip_prefix('[') {
            Some(inside) => inside.split_once(']')?,
            None => match Timestamp::parse(text, dates.accepting_epoch()) {
                Some((_, rest)) => text.split_at(text.len() - rest.len()),
                None => text.split_at(word(text).0.trim_end_matches(':').len()),
            },
        };
        let time = Timestamp::parse(written, dates.accepting_epoch()).filter(|(_, rest)| rest.is_empty());
        let is_name = (1..MAX_NAME_BYTES).contains(&written.len())
            && written.contains(char::is_alphanumeric)
            && !written.contains(['=', '"', '{', ','])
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

impl PrefixColumns {
    /// `records` is a sample of the log, read without this wrapper.
    pub fn learn<'a>(records: &[Record<'a>], context: &ParseContext<'a>) -> Option<Self> {
        let mut votes: BTreeMap<Vec<ColumnForm>, Vec<(&str, FormatId)>> = BTreeMap::new();
        let is_open = |record: &&Record| match record.format {
            FormatId::Header => record.level.is_none(),
            format => format == FormatId::Text,
        };
        for (forms, name, format) in
            records.iter().filter(is_open).filter_map(|record| before_record(record.body, context))
        {
            votes.entry(forms).or_default().push((name, format));
        }
        let (forms, votes) = votes.into_iter().max_by_key(|(_, votes)| votes.len())?;
        let known: BTreeSet<String> = votes.iter().map(|(name, _)| (*name).to_owned()).collect();
        let prefix = Self { forms, has_generated_names: known.iter().any(|name| is_generated(name)), known };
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
    let inside = prefix.split(line, &mut columns, context)?;
    *record = columns;
    Some(inside)
}

//! CSV and TSV, as log tools export them: a row of column names, then a record in each row.

use super::{
    OpenConstruct, Record, Value,
    format::Format,
    keys::{KeyRole, role_in},
    pairs::Escaping,
    parser::ParseContext,
    time::Timestamp,
};

const DELIMITERS: [char; 3] = [',', '\t', ';'];
/// A title and a few empty rows may come before the names.
const MAX_LINES_ABOVE: usize = 12;
const TRIED_ROWS: usize = 20;

pub(super) const FORMAT: Format = Format { name: "table", parse, samples: &[] };

#[derive(Clone, Debug)]
pub struct Table {
    delimiter: char,
    columns: Vec<String>,
    /// The row of names, as written.
    pub heading: String,
}

/// Calls `take` with each cell of `row`. Returns whether the last cell's quote is still open.
///
/// `csv-core` copies each cell, so a record could not borrow from its line, and on wasm it takes twice as long.
fn cells<'a>(row: &'a str, delimiter: char, mut take: impl FnMut(Value<'a>)) -> bool {
    let mut rest = row;
    loop {
        let Some(body) = rest.strip_prefix('"') else {
            let (cell, after) = rest.split_once(delimiter).map_or((rest, None), |(cell, after)| (cell, Some(after)));
            take(Value::plain(cell));
            let Some(after) = after else { return false };
            rest = after;
            continue;
        };
        let mut quotes = memchr::memchr_iter(b'"', body.as_bytes());
        let mut escaped = false;
        let end = loop {
            match quotes.next() {
                Some(at) if body[at + 1..].starts_with('"') => escaped = quotes.next().is_some(),
                end => break end,
            }
        };
        take(Value { raw: &body[..end.unwrap_or(body.len())], escaped, escaping: Escaping::DoubledQuotes });
        match end.and_then(|end| body[end + 1..].split_once(delimiter)) {
            Some((_, after)) => rest = after,
            None => return end.is_none(),
        }
    }
}

impl Table {
    /// Looks for a row of column names, followed by rows with as many cells and a time in one of them.
    pub(super) fn find(lines: &[&str], context: &ParseContext) -> Option<Self> {
        let headings = lines
            .iter()
            .enumerate()
            .take(MAX_LINES_ABOVE)
            .flat_map(|heading| DELIMITERS.map(|delimiter| (heading, delimiter)));
        headings.into_iter().find_map(|((at, heading), delimiter)| {
            let mut columns = Vec::new();
            cells(heading, delimiter, |cell| columns.push(cell.text().trim().to_owned()));
            let is_name =
                |name: &String| name.len() <= 60 && !name.starts_with(char::is_numeric) && !name.contains(['{', '=']);
            let has_role = columns
                .iter()
                .any(|name| matches!(role_in(name, context), Some(KeyRole::Time | KeyRole::Message | KeyRole::Level)));
            let table = (columns.len() >= 2 && columns.iter().all(is_name) && has_role).then(|| Self {
                delimiter,
                columns,
                heading: (*heading).to_owned(),
            })?;
            let timed = lines[at + 1..].iter().take(TRIED_ROWS).filter(|row| {
                let (mut count, mut has_time) = (0, false);
                cells(row, delimiter, |cell| {
                    (count, has_time) =
                        (count + 1, has_time || Timestamp::parse_value(cell.raw, context.parser.dates).is_some())
                });
                has_time && count == table.columns.len()
            });
            (timed.count() * 4 >= lines[at + 1..].len().clamp(1, TRIED_ROWS)).then_some(table)
        })
    }
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<()> {
    let table = context.parser.table.as_ref()?;
    let (mut columns, mut count) = (table.columns.iter(), 0);
    let is_open = cells(line, table.delimiter, |cell| {
        let key = columns.next().map_or("more", String::as_str);
        count += 1;
        if !cell.raw.is_empty() {
            record.take_pair(key, cell, context);
        }
    });
    record.take_by_value(context);
    (is_open || (count >= table.columns.len() && record.time.is_some())).then_some(())?;
    (record.open, record.is_envelope) = (is_open.then_some(OpenConstruct::Cell), !record.message.raw.is_empty());
    Some(())
}

//! Logs that are tables with a record in each row: CSV and its relatives, W3C extended logs, and PostgreSQL's csvlog.

mod cells;
mod heading;

pub use cells::cells;

use super::{
    LineStart, OpenConstruct, Record, Value,
    format::Format,
    keys::{KeyRole, role_in},
    parser::ParseContext,
    time::Timestamp,
};

pub(super) const FORMAT: Format = Format { name: "table", starts: LineStart::ALL, parse, samples: &[] };

#[derive(Clone, Debug)]
pub struct Table {
    delimiter: char,
    pub columns: Vec<String>,
    /// How many cells a row has at least. Spreadsheets leave out empty cells at the end.
    min_cells: usize,
    /// A W3C log, in which `-` is an empty cell, times are in UTC, and rows have exactly one cell for each column.
    is_w3c: bool,
    /// The row that names the columns, as written. It is empty if the format fixes the columns.
    pub heading: String,
}

#[inline]
fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<()> {
    if context.in_envelope() {
        return None;
    }
    context.parser.tables.iter().find_map(|table| {
        *record = Record::default();
        table.parse(line, record, context)
    })
}

impl Table {
    fn parse<'a>(&'a self, line: &'a str, record: &mut Record<'a>, context: &ParseContext<'a>) -> Option<()> {
        let (mut count, mut serial_days) = (0, None);
        let is_open = cells(line, self.delimiter, |cell| {
            let key = self.columns.get(count).filter(|name| !name.is_empty()).map_or("more", String::as_str);
            count += 1;
            if cell.raw.is_empty() || (self.is_w3c && cell.raw == "-") {
                record.has_message_key |= role_in(key, context) == Some(KeyRole::Message);
                return;
            }
            // A spreadsheet may have the date and the time of day in two columns, which then add up.
            match serial_number(cell.raw) {
                Some(days) if role_in(key, context) == Some(KeyRole::Time) => *serial_days.get_or_insert(0.0) += days,
                _ => record.take_pair(key, cell, context),
            }
        });
        if let Some(day) = serial_days.and_then(Timestamp::from_serial_days) {
            record.time = Some(record.time.map_or(day, |time| time.on_day_of(&day)));
        }
        record.finish_pairs(context);
        if self.is_w3c {
            record.time = record.time.map(Timestamp::in_utc);
            record.message = Value::plain(self.request(line).unwrap_or_default());
        } else {
            record.take_by_value(context);
        }
        let is_row = if self.is_w3c { count == self.columns.len() } else { count >= self.min_cells };
        (is_open || (is_row && record.time.is_some())).then_some(())?;
        record.open = is_open.then_some(OpenConstruct::Cell);
        record.is_envelope = !record.message.raw.is_empty() && !self.is_w3c;
        Some(())
    }

    /// The method and the path of a W3C row, if they stand side by side, or else the path alone.
    fn request<'a>(&self, line: &'a str) -> Option<&'a str> {
        let path = self.columns.iter().position(|name| name == "cs-uri-stem" || name == "cs-uri")?;
        let first = if self.columns[..path].last().is_some_and(|name| name == "cs-method") { path - 1 } else { path };
        let start: usize = line.split(self.delimiter).take(first).map(|cell| cell.len() + 1).sum();
        let end: usize = line.split(self.delimiter).take(path + 1).map(|cell| cell.len() + 1).sum();
        line.get(start..end - 1)
    }
}

/// Parses a spreadsheet's number of days since 1900: a date from 1982 to 2064, or a fraction of a day.
fn serial_number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, "0"));
    let is_plausible = whole == "0" || (whole.len() == 5 && whole.starts_with(['3', '4', '5']));
    let days: f64 = is_plausible.then(|| format!("{whole}.{fraction}"))?.parse().ok()?;
    (days < 60_000.0).then_some(days)
}

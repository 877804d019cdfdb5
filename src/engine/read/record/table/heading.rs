//! Finds a table's delimiter and the names of its columns.

use logpleat_model::MAX_MERGED_FILES;

use super::{Table, cells};
use crate::read::record::{
    Record,
    keys::{KeyRole, role_in},
    parser::ParseContext,
    time::Timestamp,
};

const DELIMITERS: [char; 4] = [',', '\t', ';', '|'];
/// A title and a few empty rows may come before the names.
const MAX_LINES_ABOVE: usize = 12;
const TRIED_ROWS: usize = 20;
const MAX_NAME_BYTES: usize = 60;
/// A W3C log names its columns again after each restart of the server, and they may have changed.
const MAX_W3C_TABLES: usize = 4;
/// The columns of PostgreSQL's csvlog. Versions before 13 have only the first 23.
const POSTGRES_COLUMNS: &str = "log_time user database pid connection session_id session_line command session_start \
    virtual_transaction transaction error_severity sql_state message detail hint internal_query internal_query_position \
    context query query_position location application backend_type leader_pid query_id";
const MIN_POSTGRES_COLUMNS: usize = 23;

/// A merge puts each table's heading first. It has no time and no level.
fn merged_heading(line: &str) -> Option<&str> {
    let (place, heading) = line.strip_prefix("[file ")?.split_once("||] ")?;
    (place.rsplit_once(':')?.1.parse::<usize>().ok()? <= MAX_LINES_ABOVE).then_some(heading)
}

impl Table {
    /// Finds the tables of a log from its `first` lines, and from `all` of its sample.
    #[inline(never)]
    pub fn find<'a>(first: &[&str], all: impl Iterator<Item = &'a str>, context: &ParseContext) -> Vec<Self> {
        let mut tables: Vec<Self> = Vec::new();
        for table in all.filter_map(Self::w3c) {
            if tables.len() < MAX_W3C_TABLES && tables.iter().all(|known| known.columns != table.columns) {
                tables.push(table);
            }
        }
        let merged_headings = first.iter().take(MAX_MERGED_FILES).filter_map(|line| merged_heading(line));
        for heading in merged_headings {
            tables
                .extend(DELIMITERS.into_iter().find_map(|delimiter| Self::named_by(heading, delimiter, &[], context)));
        }
        tables.dedup_by(|next, table| next.columns == table.columns);
        if tables.is_empty() {
            tables.extend(Self::with_heading(first, context).or_else(|| Self::postgres(first, context)));
        }
        tables
    }

    /// Parses a `#Fields:` line. Zeek's `#fields` is the same with tabs.
    fn w3c(line: &str) -> Option<Self> {
        let names = line.strip_prefix("#Fields:").or_else(|| line.strip_prefix("#fields\t"))?;
        let columns: Vec<String> = names.split_ascii_whitespace().map(str::to_owned).collect();
        // CloudFront parts the names by spaces, but the cells by tabs.
        let has_tabs = line.contains('\t') || names.contains("x-edge-location");
        let (delimiter, min_cells) = (if has_tabs { '\t' } else { ' ' }, columns.len());
        (min_cells >= 2).then(|| Self { delimiter, columns, min_cells, is_w3c: true, heading: line.to_owned() })
    }

    /// Looks for a row of column names, followed by rows that have a time.
    fn with_heading(lines: &[&str], context: &ParseContext) -> Option<Self> {
        (0..lines.len().min(MAX_LINES_ABOVE)).find_map(|at| {
            let rows = &lines[at + 1..lines.len().min(at + 1 + TRIED_ROWS)];
            let is_table = |table: &Self| table.count_timed(rows, context) * 4 >= rows.len().max(1);
            DELIMITERS
                .into_iter()
                .filter_map(|delimiter| Self::named_by(lines[at], delimiter, rows, context))
                .find(is_table)
        })
    }

    fn named_by(heading: &str, delimiter: char, rows: &[&str], context: &ParseContext) -> Option<Self> {
        let mut columns = Vec::new();
        cells(heading, delimiter, |cell| columns.push(cell.text().trim().to_owned()));
        while columns.pop_if(|name| name.is_empty()).is_some() {}
        let is_name = |name: &String| {
            name.len() <= MAX_NAME_BYTES && !name.starts_with(char::is_numeric) && !name.contains(['{', '='])
        };
        let has_role = |role: KeyRole| columns.iter().any(|name| role_in(name, context) == Some(role));
        let is_log = [KeyRole::Time, KeyRole::Message, KeyRole::Level].into_iter().any(has_role);
        if columns.len() < 2 || !is_log || !columns.iter().all(is_name) {
            return None;
        }
        // Event Viewer writes the message in a last column that it gives no name.
        let has_more_cells = |row: &&str| {
            let mut filled = Vec::new();
            cells(row, delimiter, |cell| filled.push(!cell.raw.is_empty()));
            filled.get(columns.len()) == Some(&true)
        };
        let min_cells = columns.len().div_ceil(2).max(2);
        if !has_role(KeyRole::Message) && rows.first().is_some_and(has_more_cells) {
            columns.push("Message".to_owned());
        }
        Some(Self { delimiter, columns, min_cells, is_w3c: false, heading: heading.to_owned() })
    }

    fn postgres(lines: &[&str], context: &ParseContext) -> Option<Self> {
        let columns: Vec<String> = POSTGRES_COLUMNS.split(' ').map(str::to_owned).collect();
        let is_row = |row: &&str| {
            let mut values = Vec::new();
            cells(row, ',', |cell| values.push(cell.raw));
            // The session's start is a time too, and the state is a code of five characters.
            let is_time = |at: usize| Timestamp::parse_value(values[at], context.parser.dates).is_some();
            values.len() > 13 && values[12].len() == 5 && is_time(0) && is_time(8)
        };
        let table =
            Self { delimiter: ',', columns, min_cells: MIN_POSTGRES_COLUMNS, is_w3c: false, heading: String::new() };
        lines.iter().take(TRIED_ROWS).any(is_row).then_some(table)
    }

    fn count_timed(&self, rows: &[&str], context: &ParseContext) -> usize {
        let has_time = |row: &&&str| {
            let mut record = Record::default();
            self.parse(row, &mut record, context).is_some() && record.time.is_some()
        };
        rows.iter().filter(has_time).count()
    }
}

//! Finds the cells under a secret's heading, in a log that is a table and in a table that a log prints.

use super::{
    SecretKind,
    keys::KeyKind,
    line::{Line, Placed},
    vocabulary::Requirement,
};
use crate::read::record::{Record, RecordParser, cells};

const MAX_HEADING_BYTES: usize = 40;
/// The last stands for two or more spaces.
const DELIMITERS: [char; 5] = ['|', '\t', ',', ';', ' '];

#[derive(Clone, Copy)]
enum SecretColumn {
    Header,
    Key(KeyKind),
}

impl SecretColumn {
    fn of(heading: &str) -> Option<Self> {
        let is_header = bytes_regex!(r"(?i)(?:cookie|authorization)s?\)?$").is_match(heading.as_bytes());
        if is_header { Some(Self::Header) } else { KeyKind::of(heading.as_bytes()).map(Self::Key) }
    }

    fn place(self, cell: &str, line: &Line) -> Option<Placed> {
        let (cell, kind) =
            (cell.as_bytes(), if let Self::Header = self { SecretKind::Authorization } else { SecretKind::Password });
        let is_secret = match self {
            Self::Header => Requirement::Unusual.is_met_by(cell),
            Self::Key(kind) => kind.accepts(kind.requirement(), cell),
        };
        is_secret.then(|| line.place(cell, kind))
    }
}

/// Whether the log is a table with a secret column, so that every row must be read.
pub fn has_secret_column(parser: &RecordParser) -> bool {
    parser.table_columns().any(|heading| SecretColumn::of(heading).is_some())
}

/// `lines` are those of the row, which are several if a cell has line breaks.
pub fn read_row(row: &Record, parser: &RecordParser, lines: &[Line], placed: &mut Vec<Placed>) {
    for field in row.fields.iter().filter(|field| parser.table_columns().any(|heading| heading == field.key)) {
        let Some(column) = SecretColumn::of(field.key) else { continue };
        for part in field.value.raw.lines() {
            let line = lines.iter().find(|line| line.plain.contains(part)).unwrap_or(&lines[0]);
            placed.extend(column.place(part, line));
        }
    }
}

#[derive(Default)]
pub struct PrintedTableReader {
    delimiter: char,
    /// One for each cell of the heading. It is empty outside a table.
    columns: Vec<Option<SecretColumn>>,
}

fn split(text: &str, delimiter: char) -> Vec<&str> {
    if delimiter == ' ' {
        return text.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
    }
    let mut found = Vec::new();
    cells(text, delimiter, |cell| found.push(cell.raw));
    found
}

impl PrintedTableReader {
    pub fn is_idle(&self) -> bool {
        self.columns.is_empty()
    }

    pub fn read(&mut self, line: &Line, placed: &mut Vec<Placed>) {
        if !self.is_idle() {
            let cells = split(line.printed, self.delimiter);
            if bytes_regex!(r"\A[\s|+:=-]+\z").is_match(line.printed.as_bytes()) {
                return;
            } else if cells.len() == self.columns.len() {
                return placed.extend(
                    cells.iter().zip(&self.columns).filter_map(|(cell, column)| column.as_ref()?.place(cell, line)),
                );
            }
        }
        *self =
            DELIMITERS.into_iter().find_map(|delimiter| Self::headed_by(line.printed, delimiter)).unwrap_or_default();
    }

    fn headed_by(text: &str, delimiter: char) -> Option<Self> {
        // Prose has a space after a comma, and a heading that is aligned by spaces is in capitals.
        let is_prose = text.contains(", ") || (delimiter == ' ' && text.contains(char::is_lowercase));
        let cells = (text.contains(delimiter) && !is_prose).then(|| split(text, delimiter))?;
        let is_name = |cell: &&str| {
            cell.len() <= MAX_HEADING_BYTES
                && bytes_regex!(r"\A(?:[A-Za-z][A-Za-z_()-]*\d?(?: [A-Za-z]+){0,2})?\z").is_match(cell.as_bytes())
        };
        if cells.iter().filter(|cell| !cell.is_empty()).count() < 2 || !cells.iter().all(is_name) {
            return None;
        }
        let columns: Vec<Option<SecretColumn>> = cells.into_iter().map(SecretColumn::of).collect();
        columns.iter().any(Option::is_some).then_some(Self { delimiter, columns })
    }
}

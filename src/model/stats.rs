//! The table that a [`Pipeline`] gives, and its forms as text.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::{Axis, LineNo, Pipeline, format, quantity};

/// The groups of a [`Pipeline`], with their numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StatsTable {
    /// The unit of each measure.
    pub units: Vec<Unit>,
    /// For each measure, whether some of its numbers are estimates.
    pub is_approximate: Vec<bool>,
    /// One row for each group. A chart has one for each group in each slice of the axis.
    pub rows: Vec<StatsRow>,
    /// How many records were counted.
    pub records: u32,
    /// How many groups there are, listed or not.
    pub groups: u32,
    /// For a chart, what its measure is of: the key, or the words before a variable part of the message.
    pub subject: String,
    /// The line numbers that a chart's slices divide, if they do not divide the axis that was asked for.
    pub own_axis: Option<Axis>,
    /// What the user should know about the numbers.
    pub notes: Vec<String>,
}

/// One group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StatsRow {
    /// The value of each key. It is `None` for records without that field.
    pub keys: Vec<Option<String>>,
    /// The row stands for all groups past the cap. It has only the measures that can be added up or compared.
    pub is_other: bool,
    /// In a chart, the index of the slice of the axis.
    pub bin: usize,
    /// Each measure's number. It is `None` if no record had a number for it.
    pub values: Vec<Option<f64>>,
    /// The line with the first measure's extreme value, or else the group's first line.
    pub line: LineNo,
}

/// What a measure's numbers are amounts of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// The log wrote no unit.
    #[default]
    None,
    /// A duration.
    Milliseconds,
    /// A size.
    Bytes,
    /// Hundredths, as the log wrote them.
    Percent,
    /// A part of the whole, from 0 to 1.
    Fraction,
}

impl Unit {
    /// Parses a number, which may have a unit.
    pub fn parse(text: &str) -> Option<(f64, Self)> {
        if let Ok(number) = text.parse::<f64>() {
            return number.is_finite().then_some((number, Self::None));
        }
        let unit = match text.trim_end().as_bytes() {
            [.., b'%'] => Self::Percent,
            [.., b'b' | b'B'] | [.., b't' | b'T', b'e' | b'E', b's' | b'S'] => Self::Bytes,
            [.., b'0'..=b'9' | b'.'] => Self::None,
            _ => Self::Milliseconds,
        };
        Some((quantity(text)?, unit))
    }

    /// Formats a number for a person.
    pub fn format(self, number: f64) -> String {
        let (sign, size) = (if number < 0.0 { "-" } else { "" }, number.abs());
        match self {
            Self::Milliseconds if size >= 60_000.0 => format!("{sign}{}", format::duration(size.round() as i64)),
            Self::Milliseconds if size >= 999.5 => format!("{} s", rounded(number / 1000.0)),
            Self::Milliseconds => format!("{} ms", rounded(number)),
            Self::Bytes if size >= 1000.0 => format!("{sign}{}", format::size(size.round() as u64)),
            Self::Bytes => format!("{} B", rounded(number)),
            Self::Percent => format!("{}%", rounded(number)),
            Self::Fraction => format!("{}%", rounded(number * 100.0)),
            Self::None => rounded(number),
        }
    }
}

/// Keeps all whole digits, and three significant digits at least.
fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-6..1e18).contains(&size) => format!("{number:.2e}"),
        size @ 100.0.. => format!("{}{}", if number < 0.0 { "-" } else { "" }, format::number(size.round() as u64)),
        size => {
            let decimals = (2.0 - size.log10().floor()) as usize;
            format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    }
}

impl StatsRow {
    /// The text of the key at this index.
    pub fn label(&self, at: usize) -> &str {
        match self.keys.get(at) {
            _ if self.is_other => "(other)",
            Some(Some(value)) => value,
            _ => "(none)",
        }
    }
}

impl Pipeline {
    /// Returns the order of the table's rows. In a chart the highest comes first.
    pub fn row_order(&self) -> impl Fn(&StatsRow, &StatsRow) -> Ordering + use<> {
        let named = |(name, is_descending): &(String, bool)| {
            Some((self.columns().iter().position(|column| column == name)?, *is_descending))
        };
        let keys = self.keys.len();
        let (column, is_descending) =
            self.sort.as_ref().filter(|_| !self.is_chart).and_then(named).unwrap_or((keys, true));
        let number = move |row: &StatsRow| {
            let number = column.checked_sub(keys).map_or_else(|| quantity(row.label(column)), |at| row.values[at]);
            number.unwrap_or(f64::NEG_INFINITY)
        };
        move |one, other| {
            let by_text = || one.keys.get(column).cmp(&other.keys.get(column));
            let order = number(one).total_cmp(&number(other)).then_with(by_text);
            if is_descending { order.reverse() } else { order }.then_with(|| one.keys.cmp(&other.keys))
        }
    }
}

impl StatsTable {
    /// A chart divides its axis into this many slices.
    pub const CHART_BINS: usize = 180;

    /// A table that only says why it has no figures.
    pub fn refusal(note: &str) -> Self {
        Self { notes: vec![note.to_owned()], ..Self::default() }
    }

    /// Returns whether this is a [`refusal`](Self::refusal).
    pub fn is_refusal(&self) -> bool {
        self.units.is_empty()
    }

    /// Returns whether some groups have no rows of their own. Another order would then list others.
    pub fn is_cut(&self) -> bool {
        self.listed() < self.groups as usize
    }

    fn listed(&self) -> usize {
        self.rows.iter().filter(|row| !row.is_other).count()
    }

    /// Sorts the rows and keeps as many as the pipeline says. The row for other groups stays last.
    pub fn arrange(&mut self, pipeline: &Pipeline) {
        let (order, limit) = (pipeline.row_order(), pipeline.limit.unwrap_or(usize::MAX));
        crate::sort_with(&mut self.rows, |one, other| {
            (one.bin, one.is_other).cmp(&(other.bin, other.is_other)).then_with(|| order(one, other))
        });
        if pipeline.is_chart {
            return;
        }
        if self.is_cut() && self.listed() < limit {
            let (listed, all) = (format::number(self.listed() as u32), format::number(self.groups));
            self.notes.push(format!("Only {listed} of the {all} groups are listed."));
        }
        self.rows.truncate(limit);
    }

    /// The cell of a measure for a person, with its unit. An estimate starts with `≈`.
    pub fn cell(&self, row: &StatsRow, measure: usize) -> String {
        let estimate = if self.is_approximate[measure] { "≈" } else { "" };
        row.values[measure]
            .map(|number| format!("{estimate}{}", self.units[measure].format(number)))
            .unwrap_or_default()
    }

    /// The names of the columns, and then each row's cells, for a person.
    pub fn cells(&self, pipeline: &Pipeline) -> Vec<Vec<String>> {
        let cells = |row: &StatsRow| {
            let keys = (0..pipeline.keys.len()).map(|at| row.label(at).to_owned());
            keys.chain((0..row.values.len()).map(|at| self.cell(row, at)))
                .map(|cell| format::printable(&cell))
                .collect()
        };
        [pipeline.columns().iter().map(|name| format::printable(name)).collect()]
            .into_iter()
            .chain(self.rows.iter().map(cells))
            .collect()
    }

    /// A Markdown table, in which the log's text cannot become markup.
    pub fn markdown(&self, pipeline: &Pipeline) -> String {
        let keys = pipeline.keys.len();
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let escape = |(number, cells): (usize, Vec<String>)| {
            let cell = |(at, cell): (usize, String)| {
                if number == 0 || at < keys { format::code_span(&cell).replace('|', "\\|") } else { cell }
            };
            line(cells.into_iter().enumerate().map(cell).collect())
        };
        let mut lines: Vec<String> = self.cells(pipeline).into_iter().enumerate().map(escape).collect();
        lines.insert(
            1,
            line(
                (0..keys + pipeline.measures.len())
                    .map(|at| if at < keys { "---" } else { "--:" }.to_owned())
                    .collect(),
            ),
        );
        lines.concat() + &self.notes.iter().map(|note| format!("\n{}\n", format::code_span(note))).collect::<String>()
    }

    /// CSV with plain numbers, in the units that the heading names. Text that a spreadsheet would run starts with `'`.
    pub fn csv(&self, pipeline: &Pipeline) -> String {
        let text = |cell: &str| {
            let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
            format!("\"{}{}\"", if is_formula { "'" } else { "" }, format::printable(cell).replace('"', "\"\""))
        };
        let unit = |at: usize| match at.checked_sub(pipeline.keys.len()).map(|measure| self.units[measure]) {
            Some(Unit::Milliseconds) => " [ms]",
            Some(Unit::Bytes) => " [bytes]",
            _ => "",
        };
        let heading: Vec<String> =
            pipeline.columns().iter().enumerate().map(|(at, name)| text(&format!("{name}{}", unit(at)))).collect();
        let cells = |row: &StatsRow| {
            let keys = (0..pipeline.keys.len())
                .map(|at| if row.is_other || row.keys[at].is_some() { text(row.label(at)) } else { String::new() });
            keys.chain(row.values.iter().map(|number| number.map(|number| number.to_string()).unwrap_or_default()))
                .collect()
        };
        [heading]
            .into_iter()
            .chain(self.rows.iter().map(cells))
            .map(|cells: Vec<String>| cells.join(",") + "\n")
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_units() {
        let shown = ["1.234s", "0.04ms", "90s", "2048B", "12.5%", "1e-3", "-1,234.6", "0"].map(|text| {
            let (number, unit) = Unit::parse(text).unwrap();
            unit.format(number)
        });
        assert_eq!(shown, ["1.23 s", "0.04 ms", "1 min 30 s", "2 KB", "12.5%", "0.001", "-1,235", "0"]);
        assert_eq!(["NaN", "inf", "3d4b", ""].map(Unit::parse), [None; 4]);
    }

    #[test]
    fn a_value_stays_text_in_markdown_and_in_a_spreadsheet() {
        let row = |key: &str| StatsRow {
            keys: vec![Some(key.to_owned())],
            values: vec![Some(1500.0)],
            ..StatsRow::default()
        };
        let rows = ["=cmd|\"x\"", "`a`\n<b>", "-3"].map(row).into();
        let table =
            StatsTable { units: vec![Unit::Milliseconds], is_approximate: vec![false], rows, ..StatsTable::default() };
        let pipeline = Pipeline::parse("max(took) by user").unwrap();
        assert_eq!(
            table.csv(&pipeline),
            "\"user\",\"max(took) [ms]\"\n\"'=cmd|\"\"x\"\"\",1500\n\"`a`\\n<b>\",1500\n\"-3\",1500\n"
        );
        assert_eq!(
            table.markdown(&pipeline).lines().skip(2).take(2).collect::<Vec<_>>(),
            ["| `=cmd\\|\"x\"` | 1.5 s |", "| `` `a`\\n<b> `` | 1.5 s |"]
        );
    }
}

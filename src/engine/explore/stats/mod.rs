//! Answers questions about the filtered records: counts, sums and percentiles by group, and what sets them apart.
//!
//! [`StatsJob`] reads every filtered record once, in steps, and holds only its groups. [`facets`] gives the side panel's
//! lists for the same records.

mod accumulator;
mod differences;
mod facets;
mod keys;
mod locator;
mod number_parser;

use foldhash::HashMap;
use logpleat_model::{Aggregate, Axis, AxisKind, LineNo, Pipeline, StatsRow, StatsTable, Unit, format, sort_with};

pub use facets::{FacetLines, facets};

use self::{
    accumulator::{Accumulator, Budget},
    keys::{KeyReader, KeyValues},
    number_parser::NumberParser,
};
use crate::{
    analysis::timeline::{BINS, Slices},
    explore::{query::LineSet, view::LogRef},
    read::{index::StepStatus, source::ReadError, text},
};

/// Further groups are counted together.
const MAX_GROUPS: usize = 10_000;
/// A chart has a group in each slice for each series, so it has fewer series.
const MAX_SERIES: usize = 40;
const MAX_KEY_BYTES: usize = 400;
const STEP_BYTES: u64 = 2 << 20;
const STEP_LINES: LineNo = 50_000;
/// These start each key's value in a group's id. Neither byte occurs in UTF-8.
const PRESENT: u8 = 0xff;
const MISSING: u8 = 0xfe;

struct Group {
    keys: Vec<Option<String>>,
    /// The group's cell in each slice of a chart. A table has one.
    cells: Vec<Option<Cell>>,
}

struct Cell {
    records: u32,
    first: LineNo,
    /// One for each measured field.
    fields: Vec<Accumulator>,
}

/// A field that measures are computed of.
struct MeasuredField {
    key: String,
    parser: NumberParser,
    wants_numbers: bool,
    wants_distinct: bool,
    wants_percentiles: bool,
    unit: Unit,
    has_mixed_units: bool,
    not_numbers: u32,
}

pub struct StatsJob {
    /// Reads the keys of the groups, and then the measured fields.
    key_reader: KeyReader,
    totals: Totals,
    next_line: LineNo,
    truncation_reason: Option<String>,
}

/// The figures of the records so far.
struct Totals {
    pipeline: Pipeline,
    fields: Vec<MeasuredField>,
    chart_axis: Option<(AxisKind, Axis, Slices)>,
    groups: Vec<Group>,
    ids: HashMap<Vec<u8>, usize>,
    budget: Budget,
    records: u32,
}

impl StatsJob {
    /// `axis` is used only by a chart.
    pub fn new(pipeline: Pipeline, axis: Option<(AxisKind, Axis)>) -> Self {
        let mut names: Vec<&String> =
            pipeline.measures.iter().map(|measure| &measure.key).filter(|key| !key.is_empty()).collect();
        sort_with(&mut names, Ord::cmp);
        names.dedup();
        let field = |key: &String| {
            let wants = |test: fn(Aggregate) -> bool| {
                pipeline.measures.iter().any(|measure| measure.key == *key && test(measure.function))
            };
            MeasuredField {
                key: key.clone(),
                parser: NumberParser::default(),
                wants_numbers: wants(Aggregate::is_of_numbers),
                wants_distinct: wants(|function| function == Aggregate::Distinct),
                wants_percentiles: wants(|function| matches!(function, Aggregate::Permille(_))),
                unit: Unit::None,
                has_mixed_units: false,
                not_numbers: 0,
            }
        };
        let with_slices = |(kind, axis): (AxisKind, Axis)| (kind, axis.clone(), Slices::new(&axis, BINS));
        let key_reader = KeyReader::new(pipeline.keys.iter().chain(names.iter().copied()));
        let totals = Totals {
            fields: names.into_iter().map(field).collect(),
            chart_axis: axis.filter(|_| pipeline.is_chart).map(with_slices),
            pipeline,
            groups: Vec::new(),
            ids: HashMap::default(),
            budget: Budget::default(),
            records: 0,
        };
        Self { key_reader, totals, next_line: 1, truncation_reason: None }
    }

    pub fn percent(&self, log_ref: LogRef) -> u8 {
        (u64::from(self.next_line - 1) * 99 / u64::from(log_ref.index.columns.len().max(1))) as u8
    }

    /// Adds the next few megabytes of the records among `shown`.
    pub fn step(&mut self, log_ref: LogRef, shown: &LineSet) -> Result<StepStatus, ReadError> {
        let (index, columns) = (log_ref.index, &log_ref.index.columns);
        let Some(first) = shown.select(shown.rank(self.next_line)) else {
            self.truncation_reason = index.truncation_reason();
            return Ok(StepStatus::Ended);
        };
        let last = columns.line_at(columns.offset(first) + STEP_BYTES, first..=columns.len().min(first + STEP_LINES));
        let needs_text = self.key_reader.needs_text();
        // A few scattered lines are read where they lie.
        let is_dense = shown.count_in(first, last) * 50 > last - first;
        if needs_text
            && is_dense
            && !index.text.source.poll_range(columns.offset(first)..columns.offset(last + 1), columns.end())
        {
            return Ok(StepStatus::Waiting);
        }
        let (mut reader, mut id) = (index.reader(), Vec::new());
        if needs_text && is_dense {
            reader
                .bytes(columns.offset(first)..columns.offset(last + 1).min(columns.offset(first) + 2 * STEP_BYTES))?;
        }
        for line in index.records(first..=last).filter(|&line| shown.contains(line)) {
            let Some(bin) = self.totals.bin(log_ref, line) else { continue };
            self.key_reader.read(log_ref, &mut reader, line, |values| self.totals.add(line, bin, &mut id, values))?;
        }
        self.next_line = last + 1;
        Ok(StepStatus::InProgress)
    }

    pub fn finish(self) -> StatsTable {
        let mut table = self.totals.into_table();
        table
            .notes
            .extend(self.truncation_reason.map(|reason| format!("These figures are of a part of the log. {reason}")));
        table
    }
}

impl Totals {
    /// Returns `None` for a record that a chart's axis has no place for.
    fn bin(&mut self, log_ref: LogRef, line: LineNo) -> Option<usize> {
        let Some((kind, axis, slices)) = &mut self.chart_axis else { return Some(0) };
        let value = if kind.is_time() { log_ref.index.columns.time(line)? } else { line.into() };
        (axis.start()..=axis.end()).contains(&value).then(|| slices.of(value))
    }

    /// `id` is a buffer that is kept between records.
    fn add(&mut self, line: LineNo, bin: usize, id: &mut Vec<u8>, values: &KeyValues) {
        let (keys, measured) = values.split_at(self.pipeline.keys.len());
        id.clear();
        for value in keys {
            id.push(if value.is_some() { PRESENT } else { MISSING });
            id.extend(value.as_deref().map_or("", |value| text::head(value, MAX_KEY_BYTES)).as_bytes());
        }
        let (most, bins) = if self.chart_axis.is_some() { (MAX_SERIES, BINS) } else { (MAX_GROUPS, 1) };
        let group = self.ids.get(id).copied().unwrap_or_else(|| {
            if self.groups.len() < most {
                self.ids.insert(id.clone(), self.groups.len());
            }
            if self.groups.len() <= most {
                let keys = keys.iter().map(|value| {
                    value.as_ref().filter(|_| self.groups.len() < most).map(|value| text::shorten(value, MAX_KEY_BYTES))
                });
                self.groups.push(Group { keys: keys.collect(), cells: (0..bins).map(|_| None).collect() });
            }
            self.groups.len() - 1
        });
        let new_cell =
            || Cell { records: 0, first: line, fields: self.fields.iter().map(|_| Accumulator::default()).collect() };
        let cell = self.groups[group].cells[bin].get_or_insert_with(new_cell);
        (cell.records, self.records) = (cell.records + 1, self.records + 1);
        for ((field, accumulator), value) in self.fields.iter_mut().zip(&mut cell.fields).zip(measured) {
            let Some(value) = value else { continue };
            accumulator.add_value(field.wants_distinct.then_some(value), &mut self.budget);
            match field.wants_numbers.then(|| field.parser.parse(value)) {
                Some(Some((number, unit))) => {
                    field.has_mixed_units |= unit != field.unit && ![unit, field.unit].contains(&Unit::None);
                    field.unit = if field.unit == Unit::None { unit } else { field.unit };
                    accumulator.add_number(number, line, field.wants_percentiles, &mut self.budget);
                }
                Some(None) => field.not_numbers += 1,
                None => {}
            }
        }
    }

    fn into_table(mut self) -> StatsTable {
        let field_of = |key: &str| self.fields.iter().position(|field| field.key == key);
        let measures: Vec<(Aggregate, Option<usize>)> =
            self.pipeline.measures.iter().map(|measure| (measure.function, field_of(&measure.key))).collect();
        let mut table = StatsTable::default();
        (table.records, table.notes, table.is_approximate) = (self.records, self.notes(), vec![false; measures.len()]);
        let unit = |&(function, field): &(Aggregate, Option<usize>)| match field {
            Some(field) if function.is_of_numbers() => self.fields[field].unit,
            _ if function == Aggregate::Share => Unit::Fraction,
            _ => Unit::None,
        };
        table.units = measures.iter().map(unit).collect();
        // A count of nothing is still a count.
        if self.groups.is_empty() && self.pipeline.keys.is_empty() && self.chart_axis.is_none() {
            let fields = self.fields.iter().map(|_| Accumulator::default()).collect();
            self.groups.push(Group { keys: Vec::new(), cells: vec![Some(Cell { records: 0, first: 1, fields })] });
        }
        let admitted = self.ids.len().max(1);
        for (at, group) in self.groups.into_iter().enumerate() {
            for (bin, mut cell) in group.cells.into_iter().enumerate().filter_map(|(bin, cell)| Some((bin, cell?))) {
                let line = measures[0]
                    .1
                    .and_then(|field| cell.fields[field].extreme_line(measures[0].0))
                    .unwrap_or(cell.first);
                let value = |(&(function, field), is_approximate): (&(Aggregate, Option<usize>), &mut bool)| match field
                {
                    Some(field) => {
                        *is_approximate |= cell.fields[field].is_approximate(function);
                        cell.fields[field].value(function)
                    }
                    None if function == Aggregate::Share => {
                        (self.records > 0).then(|| f64::from(cell.records) / f64::from(self.records))
                    }
                    None => Some(cell.records.into()),
                };
                let values = measures.iter().zip(&mut table.is_approximate).map(value).collect();
                table.rows.push(StatsRow { keys: group.keys.clone(), is_other: at >= admitted, bin, values, line });
            }
        }
        table.notes.extend(self.budget.notes());
        table
    }

    fn notes(&self) -> Vec<String> {
        let cells = || self.groups.iter().flat_map(|group| group.cells.iter().flatten());
        let unknown = |key: &str| format!("No matching record has “{key}”.");
        let keys = self
            .pipeline
            .keys
            .iter()
            .enumerate()
            .filter(|(at, _)| self.groups.iter().all(|group| group.keys[*at].is_none()));
        let of_field = |(at, field): (usize, &MeasuredField)| match field {
            _ if cells().all(|cell| cell.fields[at].is_empty()) => Some(unknown(&field.key)),
            MeasuredField { has_mixed_units: true, key, .. } => {
                Some(format!("“{key}” mixes units of different kinds."))
            }
            MeasuredField { not_numbers: 0, .. } => None,
            MeasuredField { not_numbers, key, .. } => Some(format!(
                "“{key}” is no number in {}, which its measures leave out.",
                format::count(*not_numbers, "record")
            )),
        };
        let other = (self.groups.len() > self.ids.len()).then(|| {
            format!(
                "Only the first {} groups to appear are listed, and the rest are “(other)”.",
                format::number(self.ids.len() as u32)
            )
        });
        let notes =
            keys.map(|(_, key)| unknown(key)).chain(self.fields.iter().enumerate().filter_map(of_field)).chain(other);
        if self.records == 0 { Vec::new() } else { notes.collect() }
    }
}

//! Adds records to their groups.
//!
//! Memory holds only so many groups. When there are more, each pass over the records counts the groups whose hashes lie
//! in one range, so every group is counted whole.

use std::ops::Range;

use foldhash::HashMap;
use logpleat_model::{Aggregate, LineNo, Pipeline, StatsRow, StatsTable, Unit, format, sort_with};
use smallvec::SmallVec;

use super::{
    accumulator::{Accumulator, Budget},
    keys::KeyValues,
    leaders::Leaders,
    number_parser::NumberParser,
};
use crate::read::text;

/// The groups of one pass take about this much memory. Tests reach the limit sooner.
const MAX_PASS_BYTES: usize = if cfg!(test) { 256 << 10 } else { 64 << 20 };
/// What a group takes apart from its id and its accumulators.
const GROUP_BYTES: usize = 100;
const HASHES: u64 = 1 << 32;
const MAX_KEY_BYTES: usize = 400;
/// These stand in a group's id before each key, and for a missing value. Neither byte occurs in UTF-8.
const KEY_START: u8 = 0xff;
const MISSING: u8 = 0xfe;

/// A group's figures in one slice of a chart. In a table it has one cell.
struct Cell {
    bin: usize,
    records: u32,
    first: LineNo,
    /// One for each measured field.
    fields: Box<[Accumulator]>,
}

/// A field that measures are computed of.
#[derive(Default)]
struct MeasuredField {
    key: String,
    parser: NumberParser,
    wants_numbers: bool,
    wants_distinct: bool,
    wants_percentiles: bool,
    is_found: bool,
    unit: Unit,
    has_mixed_units: bool,
    /// How many values are no numbers, and the line of the first.
    not_numbers: Option<(u32, LineNo)>,
    /// The number of the record that is being added.
    number: Option<f64>,
}

#[derive(Default)]
pub struct Totals {
    pub pipeline: Pipeline,
    fields: Vec<MeasuredField>,
    found_keys: [bool; Pipeline::MAX_KEYS],
    /// The hashes of the groups that this pass counts.
    hashes: Range<u64>,
    groups: HashMap<Box<[u8]>, SmallVec<[Cell; 1]>>,
    bytes: usize,
    /// The id of the record that is being added.
    id: Vec<u8>,
    budget: Budget,
    leaders: Leaders,
    /// All but the rows.
    table: StatsTable,
    /// The records with something to chart that have a time, and those that have none.
    timed: u32,
    untimed: u32,
}

fn hash(id: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(id) % HASHES
}

impl MeasuredField {
    fn new(key: &str, pipeline: &Pipeline) -> Self {
        let wants = |test: fn(Aggregate) -> bool| {
            pipeline.measures.iter().any(|measure| measure.key == key && test(measure.function))
        };
        Self {
            key: key.to_owned(),
            wants_numbers: wants(Aggregate::is_of_numbers),
            wants_distinct: wants(|function| function == Aggregate::Distinct),
            wants_percentiles: wants(|function| matches!(function, Aggregate::Permille(_))),
            ..Self::default()
        }
    }

    fn read(&mut self, value: &str, line: LineNo, is_first_pass: bool) {
        let parsed = self.wants_numbers.then(|| self.parser.parse(value));
        (self.is_found, self.number) = (true, parsed.flatten().map(|parsed| parsed.0));
        match parsed {
            Some(Some((_, unit))) => {
                self.has_mixed_units |= unit != self.unit && ![unit, self.unit].contains(&Unit::None);
                self.unit = if self.unit == Unit::None { unit } else { self.unit };
            }
            Some(None) if is_first_pass => self.not_numbers.get_or_insert((0, line)).0 += 1,
            _ => {}
        }
    }

    fn note(&self) -> Option<String> {
        let key = &self.key;
        match self.not_numbers {
            _ if !self.is_found => Some(unknown(key)),
            _ if self.has_mixed_units => Some(format!("“{key}” mixes units of different kinds.")),
            not_numbers => not_numbers.map(|(count, first)| {
                let records = format::count(count, "record");
                format!("“{key}” is no number in {records}, first on line {first}. Its measures leave those out.")
            }),
        }
    }
}

fn unknown(key: &str) -> String {
    format!("No matching record has “{key}”.")
}

impl Totals {
    pub fn new(pipeline: Pipeline) -> Self {
        let mut keys: Vec<&str> =
            pipeline.measures.iter().map(|measure| &*measure.key).filter(|key| !key.is_empty()).collect();
        sort_with(&mut keys, Ord::cmp);
        keys.dedup();
        let fields = keys.into_iter().map(|key| MeasuredField::new(key, &pipeline)).collect();
        let table = StatsTable { is_approximate: vec![false; pipeline.measures.len()], ..StatsTable::default() };
        Self { pipeline, fields, table, hashes: 0..HASHES, ..Self::default() }
    }

    /// The keys whose values `add` needs.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.pipeline.keys.iter().chain(self.fields.iter().map(|field| &field.key))
    }

    /// Returns the progress from 0 to 1, given that of the current pass.
    pub fn progress(&self, of_pass: f64) -> f64 {
        (self.hashes.start as f64 + of_pass * (self.hashes.end - self.hashes.start) as f64) / HASHES as f64
    }

    pub fn is_mostly_untimed(&self) -> bool {
        self.untimed > self.timed
    }

    /// `bin` is `None` for a record that a chart has no place for, because it has no time.
    pub fn add(&mut self, line: LineNo, bin: Option<usize>, values: &KeyValues) {
        let ((keys, measured), is_first_pass) = (values.split_at(self.pipeline.keys.len()), self.hashes.start == 0);
        if is_first_pass && measured.iter().all(Option::is_some) {
            *if bin.is_some() { &mut self.timed } else { &mut self.untimed } += 1;
        }
        let Some(bin) = bin else { return };
        self.table.records += u32::from(is_first_pass);
        for (field, value) in self.fields.iter_mut().zip(measured) {
            value.iter().for_each(|value| field.read(value, line, is_first_pass));
        }
        self.id.clear();
        for (value, is_found) in keys.iter().zip(&mut self.found_keys) {
            *is_found |= value.is_some();
            self.id.push(KEY_START);
            match value {
                Some(value) if value.len() > MAX_KEY_BYTES => {
                    self.id.extend(text::shorten(value, MAX_KEY_BYTES).bytes())
                }
                Some(value) => self.id.extend(value.bytes()),
                None => self.id.push(MISSING),
            }
        }
        if self.hashes == (0..HASHES) || self.hashes.contains(&hash(&self.id)) {
            self.add_to_group(line, bin, measured);
        }
        if self.bytes > MAX_PASS_BYTES && self.groups.len() > 1 {
            self.hashes.end = self.hashes.start.midpoint(self.hashes.end + 1);
            self.groups.retain(|id, _| self.hashes.contains(&hash(id)));
            self.bytes /= 2;
        }
    }

    fn add_to_group(&mut self, line: LineNo, bin: usize, measured: &[Option<std::borrow::Cow<str>>]) {
        let cells = match self.groups.get_mut(&self.id[..]) {
            Some(cells) => cells,
            None => self.groups.entry(self.id[..].into()).or_default(),
        };
        let at = cells.binary_search_by_key(&bin, |cell| cell.bin).unwrap_or_else(|at| {
            let fields = self.fields.iter().map(|_| Accumulator::default()).collect();
            cells.insert(at, Cell { bin, records: 0, first: line, fields });
            self.bytes += GROUP_BYTES + self.id.len() + self.fields.len() * size_of::<Accumulator>();
            at
        });
        cells[at].records += 1;
        for ((field, accumulator), value) in self.fields.iter().zip(&mut cells[at].fields).zip(measured) {
            let Some(value) = value else { continue };
            accumulator.add_value(field.wants_distinct.then_some(value), &mut self.budget);
            if let Some(number) = field.number {
                accumulator.add_number(number, line, field.wants_percentiles, &mut self.budget);
            }
        }
    }

    fn field_of_measures(&self) -> Vec<(Aggregate, Option<usize>)> {
        let field_of = |key: &str| self.fields.iter().position(|field| field.key == key);
        self.pipeline.measures.iter().map(|measure| (measure.function, field_of(&measure.key))).collect()
    }

    /// Turns the groups of this pass into rows. Returns whether it was the last.
    pub fn end_pass(&mut self) -> bool {
        // A count of nothing is still a count.
        if self.table.records == 0 && self.pipeline.keys.is_empty() && !self.pipeline.is_chart {
            let fields = self.fields.iter().map(|_| Accumulator::default()).collect();
            self.groups.insert([].into(), [Cell { bin: 0, records: 0, first: 1, fields }].into());
        }
        let (measures, StatsTable { records, is_approximate, .. }) = (self.field_of_measures(), &mut self.table);
        let mut row = |id: &[u8], mut cell: Cell| {
            let (function, field) = measures[0];
            let line = field.and_then(|field| cell.fields[field].extreme_line(function)).unwrap_or(cell.first);
            let value = |(&(function, field), is_approximate): (&(Aggregate, Option<usize>), &mut bool)| match field {
                Some(field) => {
                    *is_approximate |= cell.fields[field].is_approximate(function);
                    cell.fields[field].value(function)
                }
                None if function == Aggregate::Share => {
                    (*records > 0).then(|| f64::from(cell.records) / f64::from(*records))
                }
                None => Some(cell.records.into()),
            };
            let values = measures.iter().zip(is_approximate.iter_mut()).map(value).collect();
            let keys = id.split(|&byte| byte == KEY_START).skip(1).map(|key| String::from_utf8(key.to_vec()).ok());
            StatsRow { keys: keys.collect(), is_other: false, bin: cell.bin, values, line }
        };
        let groups = self.groups.drain().map(|(id, cells)| cells.into_iter().map(|cell| row(&id, cell)).collect());
        self.leaders.extend(&self.pipeline, groups);
        for note in std::mem::take(&mut self.budget).notes() {
            self.table.notes.extend((!self.table.notes.contains(&note)).then_some(note));
        }
        let Range { start, end } = self.hashes;
        (self.hashes, self.bytes) = (end..HASHES.min(2 * end - start), 0);
        end == HASHES
    }

    pub fn into_table(self) -> StatsTable {
        let unit = |(function, field): (Aggregate, Option<usize>)| match field {
            Some(field) if function.is_of_numbers() => self.fields[field].unit,
            _ if function == Aggregate::Share => Unit::Fraction,
            _ => Unit::None,
        };
        let units = self.field_of_measures().into_iter().map(unit).collect();
        let keys = self.pipeline.keys.iter().zip(self.found_keys).filter(|key| !key.1).map(|key| unknown(key.0));
        let untimed = (self.untimed > 0)
            .then(|| format!("The chart leaves out {} with no time.", format::count(self.untimed, "record")));
        let notes = keys.chain(self.fields.iter().filter_map(MeasuredField::note)).chain(untimed);
        let notes = notes.filter(|_| self.table.records > 0).chain(self.table.notes).collect();
        StatsTable { units, notes, groups: self.leaders.count, rows: self.leaders.into_rows(), ..self.table }
    }
}

//! Reads and summarizes the values that vary between a pattern's lines.
//!
//! A *slot* is a field, or a part of the message that varies. The second such part has the key `$2`.

mod trends;

use std::cmp::Reverse;

use foldhash::HashMap;
use logpleat_model::{LineNo, Slot, Slots, SortOn, quantity, sort_with};

pub use trends::describe_values;

use super::Patterns;
use crate::read::{
    index::{Index, LineReader, ShapeId},
    record::{LINE_KEY, Record},
    source::ReadError,
    text::{english, shorten},
};

const MAX_SLOTS: usize = 200;
const MAX_DISTINCT: usize = 5000;
const TOP_VALUES: usize = 6;
const MAX_VALUE_BYTES: usize = 200;
const MAX_STATE_BYTES: usize = 24;

/// Lines that lie within this many bytes are cheap to read, however many they are.
const NEAR_BYTES: u64 = 16 << 20;
const MAX_NEAR_LINES: u32 = 30_000;
const MAX_FAR_LINES: u32 = 600;
const FAR_RUN_LINES: usize = 15;

/// The values of one slot over several lines.
#[derive(Default)]
struct SlotColumn {
    key: String,
    label: String,
    values: Vec<(LineNo, String)>,
}

/// Calls `each` with the key, the text before and the value of each slot of a line.
pub fn each_slot(patterns: &Patterns, shape: ShapeId, record: &Record, mut each: impl FnMut(&str, &str, &str)) {
    let (message, mut done) = (record.plain_message(), 0);
    for (number, range) in (1..).zip(patterns.places(shape, &message)) {
        each(&format!("${number}"), &message[std::mem::replace(&mut done, range.end)..range.start], &message[range]);
    }
    for node in record.tree().iter().filter(|node| !node.has_children && node.path != LINE_KEY) {
        each(&node.path, "", &node.value);
    }
}

/// Returns the sampling step for `count` lines that lie in `first..=last`. It is 1 if all of them are cheap to read.
pub fn stride(index: &Index, count: u32, first: LineNo, last: LineNo) -> usize {
    let is_near = index.columns.offset(last) - index.columns.offset(first) <= NEAR_BYTES;
    count.div_ceil(if is_near { MAX_NEAR_LINES } else { MAX_FAR_LINES }).max(1) as usize
}

/// Samples `lines` at the rate that [`stride`] gives. Lines that lie far apart are taken in runs, to save reads.
pub fn sample(
    index: &Index,
    lines: impl Iterator<Item = LineNo>,
    count: u32,
    first: LineNo,
    last: LineNo,
) -> Vec<LineNo> {
    let stride = stride(index, count, first, last);
    let run = if index.columns.offset(last) - index.columns.offset(first) <= NEAR_BYTES { 1 } else { FAR_RUN_LINES };
    let (mut lines, mut taken) = (lines.peekable(), Vec::new());
    while lines.peek().is_some() {
        taken.extend(lines.by_ref().take(run));
        if stride > 1 {
            lines.nth((stride - 1) * run - 1);
        }
    }
    taken
}

fn read_columns(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: &[LineNo],
    with_derived_fields: bool,
) -> Result<Vec<SlotColumn>, ReadError> {
    let (mut columns, mut positions) = (Vec::<SlotColumn>::new(), HashMap::<String, usize>::default());
    for &line in lines {
        let Some(shape) = reader.index.columns.record_shape(line) else { continue };
        let mut add = |key: &str, before: &str, value: &str| {
            if !positions.contains_key(key) && columns.len() < MAX_SLOTS {
                positions.insert(key.to_owned(), columns.len());
                columns.push(SlotColumn { key: key.to_owned(), label: label(key, before), values: Vec::new() });
            }
            if let Some(&at) = positions.get(key)
                && columns[at].values.last().is_none_or(|last| last.0 != line)
            {
                columns[at].values.push((line, shorten(value, MAX_VALUE_BYTES)));
            }
        };
        let is_request = with_derived_fields && reader.index.shapes.all[shape as usize].may_be_request();
        reader.with_record(line, |record| {
            each_slot(patterns, shape, record, &mut add);
            if is_request {
                record.derived_fields().iter().for_each(|(key, value)| add(key, "", value));
            }
        })?;
    }
    Ok(columns)
}

/// Returns the key and the value of every slot of `lines`.
pub fn values(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: &[LineNo],
) -> Result<impl Iterator<Item = (String, String)> + use<>, ReadError> {
    let columns = read_columns(reader, patterns, lines, true)?.into_iter();
    Ok(columns
        .flat_map(|SlotColumn { key, values, .. }| values.into_iter().map(move |(_, value)| (key.clone(), value))))
}

/// Returns the label that the slot with this key has on `line`, or else the key.
pub fn label_on(reader: &mut LineReader, patterns: &Patterns, line: LineNo, key: &str) -> Result<String, ReadError> {
    let own = read_columns(reader, patterns, &[line], false)?.into_iter().find(|column| column.key == key);
    Ok(own.map_or_else(|| key.to_owned(), |column| column.label))
}

/// Names a slot after the last words before it, or else by its key.
pub fn label(key: &str, before: &str) -> String {
    let clause = before.rsplit([',', ';', '|']).find(|clause| clause.contains(char::is_alphabetic)).unwrap_or(before);
    let mut words: Vec<&str> = english::plain_words(clause).collect();
    let is_alone = words.len() == 1;
    words.pop_if(|last| english::is_among(last, "is are was") && !is_alone);
    let last_two = &words[words.len().saturating_sub(2)..];
    let skipped = usize::from(last_two.len() == 2 && (english::is_filler(last_two[0]) || before.ends_with('=')));
    if words.is_empty() { key.to_owned() } else { shorten(&last_two[skipped..].join(" "), 40) }
}

/// Whether a value is a time, a measurement or a long id. Those always differ, so a change in them means nothing.
pub fn is_noise(label: &str, value: &str) -> bool {
    let is_measured = value.starts_with(char::is_numeric) && !value.chars().all(char::is_numeric);
    is_measured
        || (value.len() > MAX_STATE_BYTES && value.contains(char::is_numeric))
        || english::key_ends_in(label, "in took after elapsed duration time at pid thread port")
}

/// Summarizes the slots that vary between `lines`, a sample of `total_lines`. With `fields_only`, it summarizes every
/// field instead, whether it varies or not.
pub fn summarize(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: &[LineNo],
    total_lines: u32,
    fields_only: bool,
) -> Result<Slots, ReadError> {
    let is_wanted = |slot: &Slot| if fields_only { !slot.key.starts_with('$') } else { slot.distinct > 1 };
    let mut slots: Vec<Slot> = read_columns(reader, patterns, lines, fields_only)?
        .iter()
        .map(SlotColumn::describe)
        .filter(is_wanted)
        .collect();
    slots.sort_on(|slot| fields_only.then_some((slot.distinct == 1, Reverse(slot.lines))));
    Ok(Slots { slots, lines_read: lines.len() as u32, lines: total_lines })
}

impl SlotColumn {
    /// Returns each distinct value with its count: the most frequent first, and then in order of appearance.
    fn counts(&self) -> Vec<(&str, u32)> {
        let mut counts: HashMap<&str, (usize, u32)> = HashMap::default();
        for (at, (_, value)) in self.values.iter().enumerate() {
            if counts.len() < MAX_DISTINCT || counts.contains_key(value.as_str()) {
                counts.entry(value).or_insert((at, 0)).1 += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_on(|(_, (at, count))| (Reverse(*count), *at));
        counts.into_iter().map(|(value, (_, count))| (value, count)).collect()
    }

    fn describe(&self) -> Slot {
        let counts = self.counts();
        let mut numbers: Vec<(f64, &str)> =
            self.values.iter().filter_map(|(_, value)| Some((quantity(value)?, value.as_str()))).collect();
        sort_with(&mut numbers, |one, other| one.0.total_cmp(&other.0));
        let is_amount = !english::is_identifier_key(&self.key) && !english::is_identifier_key(&self.label);
        let is_numeric_range = is_amount && counts.len() > TOP_VALUES && numbers.len() * 10 >= self.values.len() * 9;
        Slot {
            key: self.key.clone(),
            label: self.label.clone(),
            lines: self.values.len() as u32,
            distinct: counts.len() as u32,
            has_more: counts.len() == MAX_DISTINCT,
            top: counts.iter().take(TOP_VALUES).map(|&(value, count)| (value.to_owned(), count)).collect(),
            spread: is_numeric_range
                .then(|| [0, numbers.len() / 2, numbers.len() - 1].map(|at| numbers[at].1.to_owned())),
        }
    }
}

//! Finds the records in which a value breaks a long habit, such as one `paid=cheque` after thirty `paid=cash`.

use foldhash::HashMap;
use logpleat_model::LineNo;
use smallvec::SmallVec;

use crate::{
    analysis::pattern::{PatternId, Patterns, slots},
    read::{
        index::{Index, Rescan, RescanBatch, StepStatus},
        source::ReadError,
        text,
    },
};

/// A value is a habit once this many records in a row have had it.
const HABIT_RECORDS: u32 = 10;
/// A slot with more values than this is a counter or an id, and has no habit to break.
const MAX_VALUES: usize = 3;
/// No more records are read. No finding depends on them.
const MAX_READ_RECORDS: u32 = 200_000;

#[derive(Default)]
struct Habit {
    /// A hash of each value so far.
    values: SmallVec<[u64; MAX_VALUES + 1]>,
    latest: u64,
    in_a_row: u32,
    breaks: SmallVec<[LineNo; MAX_VALUES]>,
    is_restless: bool,
}

impl Habit {
    fn add(&mut self, value: u64, line: LineNo) {
        if !self.is_restless && !self.values.contains(&value) {
            self.values.push(value);
            self.breaks.extend((self.in_a_row >= HABIT_RECORDS).then_some(line));
            self.is_restless = self.values.len() > MAX_VALUES;
        }
        (self.in_a_row, self.latest) = (if value == self.latest { self.in_a_row + 1 } else { 1 }, value);
    }
}

pub struct HabitFinder {
    /// For each pattern, how many of its varying slots may yet have a habit. Its records are read while any may.
    calm_slots: Vec<usize>,
    /// By pattern and by a hash of the slot's key.
    habits: HashMap<(PatternId, u64), Habit>,
    rescan: Rescan,
    records_read: u32,
}

impl HabitFinder {
    pub fn new(index: &Index, patterns: &Patterns) -> Self {
        let mut calm_slots = vec![0; patterns.all.len()];
        for (id, shape) in (0..).zip(&index.shapes.all).filter(|(_, shape)| shape.count > 0) {
            let (pattern, fields) = (patterns.of_shape(id), 0..shape.fields.len());
            let varying = patterns.slot_count(id) + fields.filter(|&at| shape.constant_field(at).is_none()).count();
            let has_other_shapes = shape.count < patterns.get(pattern).count;
            if patterns.get(pattern).count > HABIT_RECORDS {
                calm_slots[pattern as usize] = calm_slots[pattern as usize].max(varying).max(has_other_shapes.into());
            }
        }
        Self { calm_slots, habits: HashMap::default(), rescan: Rescan::new(), records_read: 0 }
    }

    #[inline(never)]
    pub fn step(&mut self, index: &Index, patterns: &Patterns) -> Result<StepStatus, ReadError> {
        let is_calm = |shape: u32| self.calm_slots[patterns.of_shape(shape) as usize] > 0;
        let wanted: Vec<bool> = (0..index.shapes.all.len() as u32).map(is_calm).collect();
        let Some(RescanBatch { mut reader, lines }) = self.rescan.step(index, &wanted)? else {
            return Ok(StepStatus::Waiting);
        };
        for (line, shape) in lines.into_iter().filter(|&(line, _)| index.columns.record_shape(line).is_some()) {
            let pattern = patterns.of_shape(shape);
            if self.calm_slots[pattern as usize] > 0 && !self.is_coarse() {
                reader.with_record(line, |record| {
                    slots::each_slot(patterns, shape, record, |key, before, value| {
                        self.add(pattern, [key, before, value], line)
                    })
                })?;
                self.records_read += 1;
            }
        }
        Ok(StepStatus::ended_if(self.rescan.has_ended(index) || self.is_coarse()))
    }

    fn add(&mut self, pattern: PatternId, [key, before, value]: [&str; 3], line: LineNo) {
        let habit = self.habits.entry((pattern, text::hash(0, key.as_bytes()))).or_default();
        let (was_restless, values) = (habit.is_restless, habit.values.len());
        habit.add(text::hash(0, value.as_bytes()), line);
        if values > 0 && habit.values.len() > values && slots::is_noise(&slots::label(key, before), value) {
            habit.is_restless = true;
        }
        // A nested field has several slots, and must not use up the count of its neighbours.
        if habit.is_restless && !was_restless && !key.contains(['.', '[']) {
            self.calm_slots[pattern as usize] = self.calm_slots[pattern as usize].saturating_sub(1);
        }
    }

    /// Whether the end of the log was not searched.
    pub fn is_coarse(&self) -> bool {
        self.records_read >= MAX_READ_RECORDS
    }

    /// Returns the records that break a habit, in no particular order.
    pub fn finish(self) -> impl Iterator<Item = LineNo> {
        self.habits.into_values().filter(|habit| !habit.is_restless).flat_map(|habit| habit.breaks)
    }
}

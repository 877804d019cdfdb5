//! Finds values that the good run never has in the same slot. Ids, times and amounts always differ, and do not count.

use foldhash::HashMap;
use logpleat_model::{LineNo, NewValue, SortOn, format};

use super::{
    BAD, GOOD, RunPair,
    merged_patterns::{MergedPatterns, looks_generated},
};
use crate::{
    analysis::{
        message::word,
        pattern::{PatternId, slots},
    },
    read::{
        index::{Rescan, RescanBatch, StepStatus},
        source::ReadError,
        text::{self, english},
    },
};

/// The rarest patterns are read, up to this many lines of both runs.
const MAX_LINES: u32 = 300_000;
/// A slot with more distinct values than this holds names, which the next run need not share.
const MAX_KNOWN_VALUES: usize = 8;
/// Any new short number counts in a slot where the good run has this many lines for each of its values.
const STEADY_LINES: u32 = 10;
const MAX_VALUE_BYTES: usize = 120;
const MAX_LISTED: usize = 200;

/// The values of one slot of one pattern.
#[derive(Default)]
struct SlotValues {
    /// The good run's values, each with whether the bad run has it too.
    good: Vec<(String, bool)>,
    good_lines: u32,
    /// The values that only the bad run has, each with its lines and the message of the first.
    new: Vec<(String, Vec<LineNo>, String)>,
}

/// A value, and the text on either side of it. A field has its key before it.
struct ValueInContext<'a> {
    before: &'a str,
    value: &'a str,
    after: &'a str,
}

pub struct ValueFinder {
    /// Whether a pattern's lines are read, indexed by pattern.
    is_read: Vec<bool>,
    /// The run being read. The good run comes first.
    run: usize,
    rescan: Rescan,
    /// Keyed by pattern and slot key.
    values_by_slot: HashMap<(PatternId, String), SlotValues>,
}

impl ValueFinder {
    pub fn new(merged: &MergedPatterns) -> Self {
        let (mut is_read, mut lines) = (vec![false; merged.lines_by_run.len()], 0_u32);
        for (id, [good, bad]) in
            merged.lines_by_run.iter().enumerate().rev().filter(|(_, runs)| runs.iter().all(|run| run.count > 0))
        {
            lines = lines.saturating_add(good.count + bad.count);
            is_read[id] = lines <= MAX_LINES && merged.has_words(id as PatternId);
        }
        Self { is_read, run: GOOD, rescan: Rescan::new(), values_by_slot: HashMap::default() }
    }

    pub fn step(&mut self, runs: RunPair, merged: &MergedPatterns) -> Result<StepStatus, ReadError> {
        let (run, index) = (self.run, runs[self.run].index);
        let pattern = |shape| merged.patterns.of_shape(merged.shape(run, shape));
        let is_wanted = |shape: u32| index.shapes.get(shape).count > 0 && self.is_read[pattern(shape) as usize];
        let wanted: Vec<bool> = (0..index.shapes.all.len() as u32).map(is_wanted).collect();
        let Some(RescanBatch { mut reader, lines }) = self.rescan.step(index, &wanted)? else {
            return Ok(StepStatus::Waiting);
        };
        for (line, shape) in lines.into_iter().filter(|&(line, _)| !index.columns.continues(line)) {
            reader.with_record(line, |record| {
                let (message, mut done) = (record.plain_message(), 0);
                slots::each_slot(&merged.patterns, merged.shape(run, shape), record, |key, before, value| {
                    let slot = self.values_by_slot.entry((pattern(shape), key.to_owned())).or_default();
                    let is_field = !key.starts_with('$');
                    done += before.len() + value.len();
                    let (before, after) =
                        if is_field { (key, "") } else { (before, message.get(done..).unwrap_or_default()) };
                    let occurrence = ValueInContext { before, value: text::head(value, MAX_VALUE_BYTES), after };
                    if run == GOOD {
                        slot.add_good(occurrence.value)
                    } else {
                        slot.add_bad(&occurrence, line, &message)
                    }
                })
            })?;
        }
        let has_ended = self.rescan.has_ended(index);
        if has_ended && run == GOOD {
            (self.run, self.rescan) = (BAD, Rescan::new());
        }
        Ok(StepStatus::ended_if(has_ended && run == BAD))
    }

    /// Returns the new values, and all the lines that have one, sorted.
    pub fn new_values(&self) -> (Vec<NewValue>, Vec<LineNo>) {
        let (mut values, mut all_lines) = (Vec::new(), Vec::new());
        for ((_, key), slot) in self.values_by_slot.iter().filter(|(_, slot)| slot.new.len() <= MAX_KNOWN_VALUES) {
            for (value, lines, example) in &slot.new {
                values.push(NewValue {
                    example: example.clone(),
                    value: value.clone(),
                    count: lines.len() as u32,
                    first: lines[0],
                    good: slot.good.iter().map(|known| known.0.clone()).collect(),
                    replaced: slot.good.iter().filter(|known| !known.1).map(|known| known.0.clone()).collect(),
                    key: Some(key.clone()).filter(|key| !key.starts_with('$')),
                });
                all_lines.extend(lines);
            }
        }
        values.sort_on(|new| (new.first, new.value.clone(), new.key.clone()));
        values.truncate(MAX_LISTED);
        all_lines.sort_unstable();
        (values, all_lines)
    }

    pub fn remark(&self, merged: &MergedPatterns) -> Option<String> {
        let is_unread = |&id: &usize| {
            !self.is_read[id]
                && merged.lines_by_run[id].iter().all(|run| run.count > 0)
                && merged.has_words(id as PatternId)
        };
        let unread = (0..self.is_read.len()).filter(is_unread).count() as u32;
        (unread > 0)
            .then(|| format!("Values were not compared in the {} with most lines.", format::count(unread, "pattern")))
    }
}

impl SlotValues {
    fn add_good(&mut self, value: &str) {
        self.good_lines += 1;
        if self.good.len() <= MAX_KNOWN_VALUES && !self.good.iter().any(|known| known.0 == value) {
            self.good.push((value.to_owned(), false));
        }
    }

    fn add_bad(&mut self, occurrence: &ValueInContext, line: LineNo, message: &str) {
        let value = occurrence.value;
        if let Some((_, is_shared)) = self.good.iter_mut().find(|known| known.0 == value) {
            *is_shared = true;
            return;
        }
        if !(1..=MAX_KNOWN_VALUES).contains(&self.good.len()) || !self.is_significant(occurrence) {
            return;
        }
        match self.new.iter().position(|new| new.0 == value) {
            Some(at) => self.new[at].1.push(line),
            None if self.new.len() <= MAX_KNOWN_VALUES => {
                let message = text::on_one_line(&text::shorten(message.trim(), 2 * MAX_VALUE_BYTES));
                self.new.push((value.to_owned(), vec![line], message))
            }
            None => {}
        }
    }

    /// Whether a value that the good run lacks in this slot is more than an id or an amount.
    fn is_significant(&self, &ValueInContext { before, value, after }: &ValueInContext) -> bool {
        let label = english::plain_words(before).last().unwrap_or(before);
        let noun = after.strip_prefix(' ').and_then(|after| english::plain_words(after).next()).unwrap_or_default();
        let is_steady = self.good_lines >= STEADY_LINES * self.good.len() as u32;
        let is_code = value.len() <= 4 && (is_steady || english::key_ends_in(label, "code status signal"));
        let counts_failures = self.good.iter().all(|known| known.0 == "0")
            && [label, noun].iter().any(|word| word::counts_failures(word));
        let finds_no_tests = value == "0" && english::is_among(noun, "tests passed passing specs");
        let is_word =
            value.contains(char::is_alphabetic) && !value.contains(char::is_numeric) && !looks_generated(value);
        let follows_version_label = english::key_ends_in(label, "version");
        let is_new_version = version(value, follows_version_label)
            .is_some_and(|new| self.good.iter().all(|known| version(&known.0, follows_version_label) != Some(new)));
        (value.parse::<i32>().is_ok() && (is_code || counts_failures || finds_no_tests)) || is_word || is_new_version
    }
}

/// Returns the version number in `1.4.2`, `v1.4` or `oven-1.4.2-linux.zip`, but not in an IP address. A bare `1.4` is
/// an amount, unless it `follows_version_label`.
fn version(value: &str, follows_version_label: bool) -> Option<&str> {
    let [name, number, patch] = groups!(
        value,
        r"^([A-Za-z][\w-]*[-@]|v)?(\d{1,3}\.\d{1,3}(\.\d{1,3})?(?:-(?:alpha|beta|rc|pre)\.?\d*)?)(?:[-+][A-Za-z][\w.-]*)?$"
    )?;
    (follows_version_label || !name.is_empty() || !patch.is_empty()).then_some(number)
}

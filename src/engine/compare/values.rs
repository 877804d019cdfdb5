//! Values that the good run never has in their place. Ids, times and amounts always differ, and do not count.

use foldhash::HashMap;
use logpleat_model::{LineNo, NewValue, SortOn, wording};

use super::{
    BAD, GOOD, Runs,
    joint::{Joint, looks_generated},
};
use crate::{
    index::{Pace, Revisit, Stretch},
    pattern::{PatternId, slots},
    record::Record,
    source::ReadError,
    text::{self, sense},
};

/// The rarest patterns are read, up to this many lines of both runs.
const MAX_LINES: u32 = 300_000;
/// A place with more values than this in the good run holds names, which the next run need not share.
const MAX_KNOWN_VALUES: usize = 8;
/// Any number is telling in a place where the good run has each of its values this often.
const STEADY_LINES: u32 = 10;
const MAX_VALUE_BYTES: usize = 120;
const MAX_LISTED: usize = 200;

#[derive(Default)]
struct Place {
    good: Vec<String>,
    good_lines: u32,
    /// Each with its lines, and the message of the first.
    new: Vec<(String, Vec<LineNo>, String)>,
}

pub struct ValueFinder {
    /// By pattern.
    is_read: Vec<bool>,
    run: usize,
    revisit: Revisit,
    /// By pattern and slot.
    places: HashMap<(PatternId, String), Place>,
}

impl ValueFinder {
    pub fn new(joint: &Joint) -> Self {
        let (mut is_read, mut lines) = (vec![false; joint.extents.len()], 0_u32);
        for (id, [good, bad]) in
            joint.extents.iter().enumerate().rev().filter(|(_, runs)| runs.iter().all(|run| run.count > 0))
        {
            lines = lines.saturating_add(good.count + bad.count);
            is_read[id] = lines <= MAX_LINES && joint.has_words(id as PatternId);
        }
        Self { is_read, run: GOOD, revisit: Revisit::new(), places: HashMap::default() }
    }

    pub fn step(&mut self, runs: Runs, joint: &Joint) -> Result<Pace, ReadError> {
        let (run, index) = (self.run, runs[self.run].index);
        let pattern = |shape| joint.patterns.of_shape(joint.shape(run, shape));
        let is_wanted = |shape: u32| index.shapes.get(shape).count > 0 && self.is_read[pattern(shape) as usize];
        let wanted: Vec<bool> = (0..index.shapes.all.len() as u32).map(is_wanted).collect();
        let Some(Stretch { mut reader, lines }) = self.revisit.step(index, &wanted)? else { return Ok(Pace::Waiting) };
        for (line, shape) in lines.into_iter().filter(|&(line, _)| !index.columns.continues(line)) {
            reader.with_record(line, |record| {
                slots::each_slot(&joint.patterns, joint.shape(run, shape), record, |key, before, value| {
                    let place = self.places.entry((pattern(shape), key.to_owned())).or_default();
                    let (label, value) =
                        (sense::wording(before).last().unwrap_or(key), text::head(value, MAX_VALUE_BYTES));
                    if run == GOOD { place.learn(value) } else { place.judge(label, value, line, record) }
                })
            })?;
        }
        let has_ended = self.revisit.has_ended(index);
        if has_ended && run == GOOD {
            (self.run, self.revisit) = (BAD, Revisit::new());
        }
        Ok(Pace::ended_if(has_ended && run == BAD))
    }

    /// Also gives all their lines, in order.
    pub fn found(&self) -> (Vec<NewValue>, Vec<LineNo>) {
        let (mut values, mut all_lines) = (Vec::new(), Vec::new());
        for place in self.places.values().filter(|place| place.new.len() <= MAX_KNOWN_VALUES) {
            for (value, lines, example) in &place.new {
                let (example, good) = (example.clone(), place.good.clone());
                values.push(NewValue {
                    example,
                    value: value.clone(),
                    count: lines.len() as u32,
                    first: lines[0],
                    good,
                });
                all_lines.extend(lines);
            }
        }
        values.sort_on(|new| (new.first, new.value.clone()));
        values.truncate(MAX_LISTED);
        all_lines.sort_unstable();
        (values, all_lines)
    }

    pub fn remark(&self, joint: &Joint) -> Option<String> {
        let is_unread = |&id: &usize| {
            !self.is_read[id] && joint.extents[id].iter().all(|run| run.count > 0) && joint.has_words(id as PatternId)
        };
        let unread = (0..self.is_read.len()).filter(is_unread).count() as u32;
        (unread > 0)
            .then(|| format!("Values were not compared in the {} with most lines.", wording::count(unread, "pattern")))
    }
}

impl Place {
    fn learn(&mut self, value: &str) {
        self.good_lines += 1;
        if self.good.len() <= MAX_KNOWN_VALUES && !self.good.iter().any(|known| known == value) {
            self.good.push(value.to_owned());
        }
    }

    fn judge(&mut self, label: &str, value: &str, line: LineNo, record: &Record) {
        let is_steady = self.good_lines >= STEADY_LINES * self.good.len() as u32;
        let is_code = value.len() <= 4
            && value.parse::<i32>().is_ok()
            && (is_steady || sense::key_ends_in(label, "code status signal"));
        let is_word =
            value.contains(char::is_alphabetic) && !value.contains(char::is_numeric) && !looks_generated(value);
        let is_known = self.good.iter().any(|known| known == value);
        if is_known || !(1..=MAX_KNOWN_VALUES).contains(&self.good.len()) || !(is_code || is_word || is_version(value))
        {
            return;
        }
        match self.new.iter().position(|new| new.0 == value) {
            Some(at) => self.new[at].1.push(line),
            None if self.new.len() <= MAX_KNOWN_VALUES => {
                let message = text::on_one_line(&text::shorten(record.plain_message().trim(), 2 * MAX_VALUE_BYTES));
                self.new.push((value.to_owned(), vec![line], message))
            }
            None => {}
        }
    }
}

/// `1.4.2`, `v1.4.2` or `oven-1.4.2`, but no address.
fn is_version(value: &str) -> bool {
    groups!(value, r"^(?:[A-Za-z][\w-]*[-@]|v)?(\d{1,3}\.\d{1,3}\.\d{1,3})(?:-[a-z]+\.?\d?)?$").is_some_and(|[_]| true)
}

//! Finds the stretches of a run in which one message keeps coming.

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis};

use super::PartFinder;
use crate::{
    analysis::{chapter::run::Run, message::Message, pattern::PatternId},
    read::capacity::{self, Claim},
};

const MAX_BURSTS: usize = 500;
/// A burst is over once its message is absent for this many records, or for one part in so many of the run.
const MIN_LULL_RECORDS: u32 = 50;
const LULL_DIVISOR: u32 = 10;
/// The least number of records in a burst, and the least share of the records: for trouble, and for any other message.
const TROUBLE: (u32, f32) = (3, 0.03);
const ROUTINE: (u32, f32) = (10, 0.25);
/// A message that is no trouble must last for one part in this many of the run.
const ROUTINE_DIVISOR: u32 = 16;
/// Unless it is known to last this long, it may be a listing.
const MIN_ROUTINE_TIME: Millis = 3000;
/// A failure among this many last records of a run that failed is a burst by itself, which lasts to the end.
const LAST_RECORDS: u32 = 30;

pub struct Burst {
    pub pattern: PatternId,
    pub is_trouble: bool,
    pub count: u32,
    pub lines: (LineNo, LineNo),
    /// The first and the last record, counted from the start of the run.
    pub records: (u32, u32),
}

impl Burst {
    /// The message's share of the burst's records.
    pub fn density(&self) -> f32 {
        self.count as f32 / (self.records.1 - self.records.0 + 1) as f32
    }
}

impl PartFinder<'_> {
    /// Returns the bursts in the order in which they begin. The run has `records` records.
    pub(super) fn bursts(&self, run: &Run, records: u32) -> Vec<Burst> {
        let lull = MIN_LULL_RECORDS.max(records / LULL_DIVISOR);
        let (mut bursts, mut latest, mut record) = (Vec::<Burst>::new(), HashMap::<_, usize>::default(), 0);
        self.index.columns.for_each_line(run.start..=run.end, |line, meta, _| {
            let Some(pattern) = self.patterns.of_meta(meta) else { return };
            // One error may have many patterns, as it has on a server's routes.
            let may_be_error = self.survey.habits_of(pattern).urgency > 0;
            let key = may_be_error.then(|| self.errors.id_of(self.index, line)).flatten().ok_or(pattern);
            match latest.get(&key).map(|&at| &mut bursts[at]).filter(|burst| record - burst.records.1 < lull) {
                Some(burst) => (burst.count, burst.lines.1, burst.records.1) = (burst.count + 1, line, record),
                None => {
                    let is_trouble = Message::at(self.index, line).is_warning_or_failure();
                    latest.insert(key, bursts.len());
                    bursts.push(Burst {
                        pattern,
                        is_trouble,
                        count: 1,
                        lines: (line, line),
                        records: (record, record),
                    });
                }
            }
            record += 1;
        });
        bursts.retain_mut(|burst| {
            let (count, density) = if burst.is_trouble { TROUBLE } else { ROUTINE };
            let ends_run = run.last_error().is_some()
                && self.survey.habits_of(burst.pattern).urgency > 1
                && record - burst.records.0 <= LAST_RECORDS;
            burst.lines.1 = if ends_run { run.end } else { self.index.columns.record_end(burst.lines.1).min(run.end) };
            let [from, to] = [burst.lines.0, burst.lines.1].map(|line| self.index.columns.time(line));
            let is_brief = from.zip(to).is_none_or(|(from, to)| (to - from).abs() < MIN_ROUTINE_TIME);
            let is_long =
                burst.is_trouble || (burst.records.1 - burst.records.0 >= record / ROUTINE_DIVISOR && !is_brief);
            ends_run || (burst.count >= count && burst.density() >= density && is_long)
        });
        capacity::retain(&mut bursts, MAX_BURSTS, |burst| Claim {
            gravity: burst.is_trouble.into(),
            weight: burst.count.into(),
            last: burst.lines.1,
        });
        bursts
    }
}

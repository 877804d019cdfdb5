//! Finds the stretches of a run in which one message keeps coming, and the failure that a run ends with.

use logpleat_model::{LineNo, Millis, SortOn};

use super::PartFinder;
use crate::{
    analysis::{
        chapter::{boundary::ABSENCE_RECORDS, run::Run},
        message::{Cue, Message},
        pattern::PatternId,
    },
    read::capacity::{self, Claim},
};

const MAX_BURSTS: usize = 500;
/// A burst is over once its message is absent for this many records, or for one part in so many of the run.
const MIN_LULL_RECORDS: u32 = 50;
const LULL_DIVISOR: u32 = 10;
/// An episode of fewer lines is quicker to read than its title.
pub const MIN_EPISODE_LINES: LineNo = 5;
/// The least number of records in a burst, and the message's least share of it.
const TROUBLE: (u32, f32) = (3, 0.1);
const ROUTINE: (u32, f32) = (10, 0.25);
/// A message that is no trouble must last for one part in this many of the run.
const ROUTINE_DIVISOR: u32 = 16;
/// Unless a burst is known to last this long, it may be a listing. That is no episode if nothing fails in it.
const MIN_TIME: Millis = 3000;
/// A failure lasts to the end of a run that failed if it is among this many last records, and so does a crash's report.
const LAST_RECORDS: u32 = 30;
const REPORT_RECORDS: u32 = 400;

#[derive(Clone, Copy, Default)]
pub struct Burst {
    pub pattern: PatternId,
    pub is_trouble: bool,
    pub count: u32,
    pub lines: (LineNo, LineNo),
    /// How many of those lines are in the message's own records.
    pub own_lines: u32,
    /// The first and the last record, counted from the start of the run.
    records: (u32, u32),
    /// The message must come again before this record. Each time that it comes buys a longer wait, so that a stray
    /// early record does not begin the burst.
    deadline: u32,
}

impl Burst {
    /// The message's share of the burst's records, or of its lines if that is more.
    pub fn density(&self) -> f32 {
        let share = |own: u32, (first, last): (u32, u32)| own as f32 / (last - first + 1) as f32;
        share(self.count, self.records).max(share(self.own_lines, self.lines))
    }
}

impl PartFinder<'_> {
    /// Returns the bursts that may be episodes, in the order in which they begin. The run has `records` records.
    /// `open` is a buffer that all runs share.
    pub(super) fn bursts(&self, run: &Run, records: u32, open: &mut Vec<Burst>) -> Vec<Burst> {
        open.resize(self.patterns.all.len() + self.errors.all.len(), Burst::default());
        let mut bursts = self.all_bursts(run, MIN_LULL_RECORDS.max(records / LULL_DIVISOR), open);
        bursts.retain_mut(|burst| {
            let habits = self.survey.habits_of(burst.pattern);
            let is_brief = |lines: [LineNo; 2]| {
                let [from, to] = lines.map(|line| self.index.columns.time(line));
                from.zip(to).is_none_or(|(from, to)| (to - from).abs() < MIN_TIME)
            };
            let (first, left) = (burst.lines.0, records.saturating_sub(burst.records.0));
            let is_report = habits.cues.has(Cue::Crash) && left <= REPORT_RECORDS && self.nothing_goes_on(first, run);
            let is_last = run.last_error().is_some() && habits.urgency > 1 && left <= LAST_RECORDS;
            let lasts = !is_brief([first, self.index.columns.record_start(burst.lines.1)]);
            let ((count, density), is_long) = match (habits.urgency > 1, burst.is_trouble) {
                (true, _) => (TROUBLE, true),
                (_, true) => (TROUBLE, lasts),
                _ => (ROUTINE, lasts && burst.records.1 - burst.records.0 >= records / ROUTINE_DIVISOR),
            };
            // One failure is enough if it has a long trace.
            let is_many = burst.count >= count || (habits.urgency > 1 && burst.own_lines > MIN_EPISODE_LINES);
            let is_enough = is_long && is_many && burst.density() >= density;
            burst.lines.1 = if is_last || is_report { run.end } else { burst.lines.1 };
            burst.lines.1 - first >= MIN_EPISODE_LINES && (is_last || is_report || is_enough)
        });
        bursts.sort_on(|burst| burst.lines.0);
        capacity::retain(&mut bursts, MAX_BURSTS, |burst| Claim {
            gravity: burst.is_trouble.into(),
            weight: burst.own_lines.into(),
            last: burst.lines.1,
        });
        bursts
    }

    /// Whether the rest of the run is written at once, and few of its messages came before.
    fn nothing_goes_on(&self, first: LineNo, run: &Run) -> bool {
        let patterns =
            || self.index.records(first..=run.end).filter_map(|line| self.patterns.of_line(self.index, line));
        self.time_left(first, run).is_none_or(|left| left < MIN_TIME)
            && 2 * patterns().filter(|&id| self.patterns.get(id).first < first).count() < patterns().count()
    }

    /// `open` has an empty place for each pattern and each group of errors, and is left so.
    #[inline(never)]
    fn all_bursts(&self, run: &Run, lull: u32, open: &mut [Burst]) -> Vec<Burst> {
        let (mut bursts, mut keys) = (Vec::<Burst>::new(), Vec::new());
        // Most bursts of a long log are a stray record or two.
        let mut close = |burst: Burst| {
            let habits = self.survey.habits_of(burst.pattern);
            let is_grave = habits.urgency > 1 || habits.cues.has(Cue::Crash);
            if is_grave || burst.count >= TROUBLE.0 {
                let is_trouble = Message::at(self.index, burst.lines.0).is_warning_or_failure();
                if is_grave || is_trouble || burst.count >= ROUTINE.0 {
                    bursts.push(Burst { is_trouble, ..burst });
                }
            }
        };
        let (mut record, mut current) = (0, usize::MAX);
        for (line, &meta) in (run.start..).zip(self.index.columns.metas(run.start..=run.end).flatten()) {
            let pattern = self.patterns.of_meta(meta);
            if let Some(pattern) = pattern {
                // One error may have many patterns, as it has on a server's routes.
                let may_be_error = self.survey.habits_of(pattern).urgency > 0;
                let group = may_be_error.then(|| self.errors.id_of(self.index, line)).flatten();
                current = group.map_or(pattern as usize, |group| self.patterns.all.len() + group);
                let burst = &mut open[current];
                if record >= burst.deadline {
                    if burst.count == 0 {
                        keys.push(current)
                    } else {
                        close(*burst)
                    }
                    let (lines, records) = ((line, line), (record, record));
                    *burst = Burst { pattern, lines, records, deadline: record, ..Burst::default() };
                }
                burst.deadline = (burst.deadline + ABSENCE_RECORDS).min(record + lull);
                (burst.count, burst.records.1, record) = (burst.count + 1, record, record + 1);
            }
            if let Some(burst) = open.get_mut(current).filter(|_| pattern.is_some() || meta.continues()) {
                (burst.own_lines, burst.lines.1) = (burst.own_lines + 1, line);
            }
        }
        keys.into_iter().for_each(|key| close(std::mem::take(&mut open[key])));
        bursts
    }
}

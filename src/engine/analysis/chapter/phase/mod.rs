//! Finds the states that objects move through, and the operations that a log begins and ends.
//!
//! A [`PhaseLane`] holds the successive states of one object. They come from a field ([`StateFinder`]) or from "A -> B"
//! messages ([`Transitions`]). An [`Operation`] runs from a line that begins something to the line that ends it,
//! and [`EventFinder`] finds those.

mod events;
mod object_keys;
mod objects;
mod pairs;
mod passes;
mod state_tracker;
mod states;
mod transitions;

use logpleat_model::{LineNo, Millis, SortOn, Status};

pub use events::EventFinder;
pub use object_keys::object_keys;
pub use states::StateFinder;

pub use transitions::{Transition, Transitions};

use crate::{
    analysis::chapter::run::{Run, run_of},
    read::{index::Index, text::shorten},
};

/// Fewer lines than this before or between phases get no phase of their own.
const MIN_GAP_LINES: u32 = 5;
const MAX_TITLE_BYTES: usize = 300;

/// The lines during which an object is in one state.
#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub title: String,
    pub start: LineNo,
    pub end: LineNo,
    /// When the phase began, and when the next one did.
    pub times: Option<(Millis, Millis)>,
    /// `Failed` if this is the object's last state and its name says that it failed.
    pub status: Option<Status>,
    /// The phase is still going when the log ends.
    pub unfinished: bool,
}

/// The phases of one object, or of the whole log, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct PhaseLane {
    pub name: String,
    /// The object that moves through the phases, such as `job nightly-7`.
    pub object: Option<String>,
    pub phases: Vec<Phase>,
}

/// Operations of one kind, in order of their beginnings. Each has an end, and they may overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct OperationLane {
    pub name: String,
    pub all: Vec<Operation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    pub label: String,
    pub start: LineNo,
    pub end: LineNo,
    pub has_failed: bool,
    /// The duration that its last line states.
    pub stated_duration: Option<Millis>,
}

impl Operation {
    pub fn times(&self, index: &Index) -> Option<(Millis, Millis)> {
        let (end, has_break) = (index.columns.time(self.end), index.clock.has_break_in(self.start..=self.end));
        let start =
            end.zip(self.stated_duration).map(|(end, duration)| end - duration).or(index.columns.time(self.start));
        start.zip(end).filter(|(from, to)| from <= to && !has_break)
    }
}

impl Phase {
    fn new(title: &str, start: LineNo, end: LineNo) -> Self {
        Self { title: shorten(title.trim(), MAX_TITLE_BYTES), start, end, times: None, status: None, unfinished: false }
    }
}

impl PhaseLane {
    /// Returns the first line of the first phase and the last line of the last.
    pub fn line_range(&self) -> (LineNo, LineNo) {
        (self.phases[0].start, self.phases[self.phases.len() - 1].end)
    }
}

/// The lines that open and close each operation that has its lines to itself, sorted.
/// Two operations that overlap ran side by side, unless one holds the other.
pub fn nested(operations: &[OperationLane]) -> Vec<(LineNo, LineNo)> {
    let all = operations.iter().flat_map(|lane| &lane.all);
    let mut all: Vec<_> = all.map(|operation| (operation.start, operation.end)).collect();
    all.sort_on(|lines| lines.0);
    // The earlier operations that have not ended, the one that ends last first.
    let mut open = Vec::<usize>::new();
    let mut is_crossed = vec![false; all.len()];
    for (at, &(start, end)) in all.iter().enumerate() {
        while let Some(earlier) = open.pop_if(|earlier| all[*earlier].1 < end) {
            if all[earlier].1 > start {
                (is_crossed[earlier], is_crossed[at]) = (true, true);
            }
        }
        open.push(at);
    }
    all.into_iter().zip(is_crossed).filter(|(_, is_crossed)| !is_crossed).map(|(lines, _)| lines).collect()
}

/// Ends each phase with its run, and drops the operations that seem to outlast theirs.
pub fn confine_to_runs(lanes: &mut [PhaseLane], operations: &mut [OperationLane], runs: &[Run], index: &Index) {
    let last = index.columns.len();
    for phase in lanes.iter_mut().flat_map(|lane| &mut lane.phases) {
        let run = run_of(runs, phase.start);
        if run.end < last && (phase.unfinished || phase.end >= run.end) {
            (phase.unfinished, phase.end) = (false, phase.end.min(run.end));
            phase.times = phase.times.zip(run.times).map(|(own, run)| (own.0, run.1)).filter(|(from, to)| from <= to);
        }
    }
    for lane in operations {
        lane.all.retain(|operation| run_of(runs, operation.start).contains(operation.end));
    }
}

/// Each phase lasts until the next one starts. The last lasts to the end of the log if it is unfinished.
fn set_times(phases: &mut [Phase], index: &Index) {
    let columns = &index.columns;
    if index.profile.timing.is_newest_first {
        return set_times_backwards(phases, index);
    }
    let first_time = |phase: &Phase| (phase.start..=phase.end).find_map(|line| columns.time(line));
    for at in 0..phases.len() {
        let phase = &phases[at];
        let last_line = if phase.unfinished { columns.len() } else { phase.end };
        let last_time = || (phase.start..=last_line).rev().find_map(|line| columns.time(line));
        let end = phases.get(at + 1).and_then(first_time).or_else(last_time);
        let has_break = index.clock.has_break_in(phase.start..=phases.get(at + 1).map_or(last_line, |next| next.start));
        // Times that run backwards give no duration.
        phases[at].times = first_time(phase).zip(end).filter(|(from, to)| from <= to && !has_break);
    }
}

/// Sets the times in a log that runs newest first, where each phase lasts until the one above it starts.
fn set_times_backwards(phases: &mut [Phase], index: &Index) {
    let mut later_start = None;
    for phase in phases {
        let times = index.times_of(phase.start..=phase.end);
        phase.times = times.map(|(from, to)| (from, later_start.unwrap_or(to).max(from)));
        later_start = times.map(|times| times.0);
    }
}

/// Returns a phase for the lines before line `first_phase`, if there are enough of them.
pub fn lead_in(index: &Index, first_phase: LineNo) -> Option<Phase> {
    let (start, title) = (index.body().0, if index.profile.timing.is_newest_first { "Latest" } else { "Beginning" });
    (first_phase >= start + MIN_GAP_LINES).then(|| Phase::new(title, start, first_phase - 1))
}

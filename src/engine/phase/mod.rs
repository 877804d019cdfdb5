//! Phases that no marker announces: the states of an object, operations that begin and end, and steady stretches.

mod events;
mod pairs;
mod passes;
mod states;
mod steady_periods;
mod tracker;
mod transitions;

use logpleat_model::{LineNo, Millis, SectionKind, SortOn};

pub use events::EventFinder;
pub use pairs::keys;
pub use states::StateFinder;
pub use steady_periods::steady_periods;
pub use transitions::{Transition, Transitions};

use crate::{dialect::SectionDraft, index::Index};

/// Fewer lines than this between phases are not worth a section.
const MIN_GAP_LINES: u32 = 5;

/// The phases of one object, or of the whole log, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct PhaseLane {
    pub name: String,
    /// What moves through the phases, such as `job nightly-7`.
    pub object: Option<String>,
    pub phases: Vec<SectionDraft>,
    /// The log names no states: these are its steady stretches.
    pub is_inferred: bool,
}

/// Operations of one kind, in order of their beginnings. They may overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Operations {
    pub name: String,
    pub all: Vec<Operation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    pub label: String,
    pub start: LineNo,
    /// `None` if the log ends first.
    pub end: Option<LineNo>,
    pub has_failed: bool,
}

impl Operation {
    /// One that is open lasts to the log's `latest` time.
    pub fn times(&self, index: &Index, latest: Option<Millis>) -> Option<(Millis, Millis)> {
        let end = self.end.map_or(latest, |end| index.columns.time(end));
        index.columns.time(self.start).zip(end).filter(|(from, to)| from <= to)
    }
}

impl PhaseLane {
    fn extent(&self) -> (LineNo, LineNo) {
        (self.phases[0].start, self.phases[self.phases.len() - 1].end)
    }
}

/// Each phase lasts until the next one starts. The last lasts to the end of the log if it is unfinished.
fn set_times(phases: &mut [SectionDraft], index: &Index) {
    let columns = &index.columns;
    if index.profile.timing.is_newest_first {
        return set_times_backwards(phases, index);
    }
    let first_time = |phase: &SectionDraft| (phase.start..=phase.end).find_map(|line| columns.time(line));
    for at in 0..phases.len() {
        let phase = &phases[at];
        let last_line = if phase.unfinished { columns.len() } else { phase.end };
        let last_time = || (phase.start..=last_line).rev().find_map(|line| columns.time(line));
        let end = phases.get(at + 1).and_then(first_time).or_else(last_time);
        // Times that run backwards give no duration.
        phases[at].times = first_time(phase).zip(end).filter(|(from, to)| from <= to);
    }
}

/// The phase at the top is the latest, and the one that may be unfinished.
fn set_times_backwards(phases: &mut [SectionDraft], index: &Index) {
    let mut later_start = None;
    for phase in phases {
        let times = index.columns.stats(phase.start..=phase.end).times;
        phase.times = times.map(|(from, to)| (from, later_start.unwrap_or(to).max(from)));
        later_start = times.map(|times| times.0);
    }
}

/// Sections must nest, so of objects whose lines interleave, only the one that spans most gets them.
pub fn sections(lanes: &[PhaseLane], index: &Index) -> Vec<SectionDraft> {
    let mut lanes: Vec<&PhaseLane> = lanes.iter().collect();
    lanes.sort_on(|lane| std::cmp::Reverse(lane.extent().1 - lane.extent().0));
    let mut taken = std::collections::BTreeMap::new();
    let mut drafts = Vec::new();
    for lane in lanes {
        let (start, end) = lane.extent();
        if taken.range(..=end).next_back().is_some_and(|(_, &taken_end)| taken_end >= start) {
            continue;
        }
        taken.insert(start, end);
        let unfinished = lane.phases.iter().any(|phase| phase.unfinished);
        drafts.extend(
            lane.object.iter().map(|object| SectionDraft {
                unfinished,
                ..SectionDraft::new(SectionKind::Object, object, start, end)
            }),
        );
        drafts.extend(lane.phases.iter().cloned());
    }
    let first = taken.keys().next().copied();
    drafts.extend(first.and_then(|first| lead_in(index, first)));
    drafts
}

/// The lines before the first phase.
fn lead_in(index: &Index, first_phase: LineNo) -> Option<SectionDraft> {
    let (start, title) = (index.body().0, if index.profile.timing.is_newest_first { "Latest" } else { "Beginning" });
    (first_phase >= start + MIN_GAP_LINES).then(|| SectionDraft::new(SectionKind::Phase, title, start, first_phase - 1))
}

//! An object that ends in a failed state, or is still in one phase far longer than its other phases or its peers took.

use logpleat_model::{LineNo, Millis, SortOn, Status};

use crate::analysis::{
    chapter::phase::{Phase, PhaseLane},
    finding::{
        Candidate, Facts, FindingContext,
        candidate::{ObjectState, UsualStay},
        limits::stuck::*,
    },
    message::word::StateKind,
};

fn length(phase: &Phase) -> Millis {
    phase.times.map_or(0, |(from, to)| to - from)
}

fn state(lane: &PhaseLane, phase: &Phase, objects: usize) -> ObjectState {
    ObjectState {
        object: lane.object.clone(),
        phase: phase.title.clone(),
        start: phase.start,
        others: objects as u32 - 1,
    }
}

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let lanes = || context.lanes.iter();
    let mut longest_stays = foldhash::HashMap::<&str, Millis>::default();
    for phase in lanes().flat_map(|lane| &lane.phases).filter(|phase| !phase.unfinished) {
        let known = longest_stays.entry(&phase.title).or_default();
        *known = length(phase).max(*known);
    }
    // A state with an ordinary name may be where the object belongs, unless the log keeps reporting it.
    let is_unsettled = |phase: &Phase| {
        let pattern = context.pattern(phase.start);
        StateKind::of(&phase.title) == StateKind::Passing
            || (context.lanes.len() > 2 && longest_stays.contains_key(phase.title.as_str()))
            || (phase.start..=phase.end).filter(|&line| context.pattern(line) == pattern).nth(2).is_some()
    };
    let is_stuck = |lane: &PhaseLane, phase: &Phase| {
        let others = lane.phases.iter().filter(|other| !other.unfinished).map(length).max();
        let usual = longest_stays.get(phase.title.as_str()).copied();
        // With no peers to compare with, the phase must span several lines: a state may simply be the last one logged.
        let is_far_longer = usual
            .or(if phase.end > phase.start + 2 { others } else { None })
            .is_some_and(|usual| length(phase) > usual * MIN_TIMES_LONGER);
        phase.unfinished
            && length(phase) >= MIN_STAY
            && is_far_longer
            && StateKind::of(&phase.title) != StateKind::Steady
            && is_unsettled(phase)
    };
    let ending_in = |test: &dyn Fn(&PhaseLane, &Phase) -> bool| -> Vec<(&PhaseLane, &Phase)> {
        lanes().filter_map(|lane| Some((lane, lane.phases.iter().find(|phase| test(lane, phase))?))).collect()
    };
    let (mut stuck, failed) = (ending_in(&is_stuck), ending_in(&|_, phase| phase.status == Some(Status::Failed)));
    stuck.sort_on(|(_, phase)| -length(phase));
    let starts =
        |all: &[(&PhaseLane, &Phase)]| all.iter().map(|(_, phase)| phase.start).take(4).collect::<Vec<LineNo>>();

    let still = stuck.first().map(|&(lane, phase)| {
        let (columns, pattern) = (&context.index.columns, context.pattern(phase.start));
        let repeats = (phase.start..=phase.end).filter(|&line| context.pattern(line) == pattern).count() as u32;
        let done = lane.phases.iter().filter(|other| !other.unfinished);
        let usual = match longest_stays.get(phase.title.as_str()) {
            Some(&usual) => UsualStay::OfPeers(usual),
            None => UsualStay::OfOtherPhases(done.clone().count() as u32, done.map(length).sum()),
        };
        let repeats = (context.lanes.len() == 1 && repeats > 2).then_some(repeats);
        let facts = Facts::Stuck { state: state(lane, phase, stuck.len()), stay: length(phase), repeats, usual };
        let before = (1..phase.start).rev().filter(|&line| columns.record_shape(line).is_some()).take(1);
        let lines = starts(&stuck).into_iter().chain(before).chain([phase.end]);
        Candidate::new(facts, lines).with("stuck", true).covering(pattern)
    });
    let ended = failed.first().map(|&(lane, phase)| {
        let facts = Facts::FailedState(state(lane, phase, failed.len()));
        Candidate::new(facts, starts(&failed)).with("failed-state", true)
    });
    still.into_iter().chain(ended).collect()
}

//! An operation that took far longer than its peers.

use logpleat_model::{Level, LineNo, Millis, SortOn};

use crate::analysis::{
    chapter::phase::{Operation, OperationLane},
    finding::{Candidate, Facts, FindingContext, limits::operations::*},
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    context.operations.iter().filter_map(|lane| slow(context, lane)).collect()
}

fn length(context: &FindingContext, operation: &Operation) -> Option<Millis> {
    operation.times(context.index).map(|(from, to)| to - from)
}

/// Returns the timed operations with their durations, the shortest first.
fn timed<'a>(context: &FindingContext, lane: &'a OperationLane) -> Vec<(Millis, &'a Operation)> {
    let mut timed: Vec<_> =
        lane.all.iter().filter_map(|operation| Some((length(context, operation)?, operation))).collect();
    timed.sort_on(|(length, _)| *length);
    timed
}

fn slow(context: &FindingContext, lane: &OperationLane) -> Option<Candidate> {
    let timed = timed(context, lane);
    let ((longest, operation), peers) = timed.split_last()?;
    let (start, end) = (operation.start, operation.end);
    let errors: Vec<LineNo> =
        (start..end).filter(|&line| context.index.columns.level(line) >= Some(Level::Error)).collect();
    let median = (peers.len() >= MIN_PEERS).then(|| peers[peers.len() / 2].0);
    let stands_out =
        median.is_some() && *longest >= MIN_SLOW && *longest > peers[peers.len() * 9 / 10].0 * MIN_TIMES_LONGER;
    let is_troubled =
        peers.is_empty() && *longest >= MIN_SLOW_WITH_ERRORS && errors.len() * 3 >= (end - start) as usize;
    let facts = Facts::Slow {
        label: operation.label.clone(),
        start,
        took: *longest,
        peers: median.map(|median| (peers.len() as u32, median)),
        errors: if is_troubled { errors.first().map(|&first| (errors.len() as u32, first)) } else { None },
    };
    let lines = [start, end].into_iter().chain(if is_troubled { errors } else { Vec::new() });
    (stands_out || is_troubled)
        .then(|| Candidate::new(facts, lines).with("slow", true).with("slow-with-errors", is_troubled))
}

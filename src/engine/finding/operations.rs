//! An operation that never finished, or took far longer than its peers.

use logpleat_model::{FindingKind, Level, LineNo, Millis, SortOn, wording};

use super::{
    Proposal, Scene,
    scene::{and_others, facts, quote},
};
use crate::phase::{Operation, Operations};

const MIN_PEERS: usize = 3;
const FACTOR: Millis = 10;
const MIN_SLOW: Millis = 5000;
/// With no peers, it must take this long and have errors inside.
const MIN_TROUBLED: Millis = 30_000;

pub fn find(scene: &Scene) -> Vec<Proposal> {
    scene.operations.iter().flat_map(|lane| [unfinished(scene, lane), slow(scene, lane)]).flatten().collect()
}

fn length(scene: &Scene, operation: &Operation) -> Option<Millis> {
    operation.times(scene.index, scene.times.map(|times| times.1)).map(|(from, to)| to - from)
}

/// The shortest first.
fn finished<'a>(scene: &Scene, lane: &'a Operations) -> Vec<(Millis, &'a Operation)> {
    let closed = lane.all.iter().filter(|operation| operation.end.is_some());
    let mut finished: Vec<_> = closed.filter_map(|operation| Some((length(scene, operation)?, operation))).collect();
    finished.sort_on(|(length, _)| *length);
    finished
}

fn unfinished(scene: &Scene, lane: &Operations) -> Option<Proposal> {
    let finished = finished(scene, lane);
    let longest = finished.last().filter(|_| finished.len() >= MIN_PEERS)?.0;
    // One that began just before the log ends has not had its time.
    let is_overdue = |operation: &&Operation| {
        operation.end.is_none() && length(scene, operation) > Some(MIN_SLOW.max(longest * FACTOR))
    };
    let overdue: Vec<&Operation> = lane.all.iter().filter(is_overdue).collect();
    let first = overdue.first()?;
    let detail = facts([
        Some(format!("{} after it began at {}", wording::duration(length(scene, first)?), scene.when(first.start))),
        Some(format!(
            "when {} like it took at most {}",
            wording::number(finished.len() as u32),
            wording::duration(longest)
        )),
        and_others(overdue.len() - 1),
    ]);
    let peer = finished[finished.len() / 2].1;
    let lines = overdue.iter().take(6).map(|operation| operation.start).chain([peer.start]).chain(peer.end);
    let is_sure = finished.len() >= 10 * overdue.len();
    let headline = format!("{} is still going when the log ends", quote(&first.label));
    Some(
        Proposal::new(FindingKind::Unfinished, if is_sure { 78 } else { 45 }, headline, detail, lines)
            .problem_if(is_sure),
    )
}

fn slow(scene: &Scene, lane: &Operations) -> Option<Proposal> {
    let finished = finished(scene, lane);
    let ((longest, operation), peers) = finished.split_last()?;
    let (start, end) = (operation.start, operation.end?);
    let errors: Vec<LineNo> =
        (start..end).filter(|&line| scene.index.columns.level(line) >= Some(Level::Error)).collect();
    let median = peers.get(peers.len() / 2).filter(|_| peers.len() >= MIN_PEERS).map(|peer| peer.0);
    let stands_out = median.is_some() && *longest >= MIN_SLOW && *longest > peers[peers.len() * 9 / 10].0 * FACTOR;
    let is_troubled = peers.is_empty() && *longest >= MIN_TROUBLED && errors.len() * 3 >= (end - start) as usize;
    let trouble = errors.first().filter(|_| is_troubled).map(|&line| {
        format!("with {} meanwhile, first {}", wording::count(errors.len() as u32, "error"), scene.quote_line(line))
    });
    let usual = median.map(|median| {
        format!("when the median of {} like it is {}", wording::number(peers.len() as u32), wording::duration(median))
    });
    let headline = format!("{} took {}", quote(&operation.label), wording::duration(*longest));
    let lines = [start, end].into_iter().chain(errors.into_iter().filter(|_| is_troubled));
    let detail = facts([Some(format!("from {}", scene.when(start))), usual, trouble]);
    (stands_out || is_troubled).then(|| Proposal::new(FindingKind::Slow, 55, headline, detail, lines))
}

//! Phases of a log that names none: the long stretches in which it keeps saying the same thing.

use logpleat_model::{FoldKind, LineNo};

use super::{MIN_GAP_LINES, Phase, PhaseLane, lead_in, set_times};
use crate::{
    fold::Fold,
    index::Index,
    pattern::{PatternId, Patterns},
};

const MIN_LINES: u32 = 20;
/// A regime takes at least this fraction of the log's time and of its lines.
const MIN_SHARE: u32 = 10;
const MAX_TITLE_BYTES: usize = 90;

struct SteadyPeriod {
    lead: PatternId,
    start: LineNo,
    end: LineNo,
    folded_lines: u32,
}

pub fn steady_periods(index: &Index, patterns: &Patterns, folds: &[Fold]) -> Option<PhaseLane> {
    let duration = |start: LineNo, end: LineNo| index.columns.stats(start..=end).times.map(|(from, to)| to - from);
    let (first, last) = index.body();
    let log_duration = duration(first, last).filter(|&duration| duration > 0)?;
    let is_steady_period = |stretch: &SteadyPeriod| {
        stretch.folded_lines >= MIN_LINES.max((last - first) / MIN_SHARE)
            && duration(stretch.start, stretch.end).is_some_and(|own| own >= log_duration / i64::from(MIN_SHARE))
    };
    let title = |pattern: PatternId| patterns.title(pattern, &index.shapes, MAX_TITLE_BYTES);
    let between = |start: LineNo, end: LineNo| {
        let pattern = (start..=end)
            .find_map(|line| patterns.of_line(index, line))
            .filter(|_| end - start + 1 >= MIN_GAP_LINES)?;
        Some(Phase::new(&title(pattern), start, end))
    };

    let mut phases: Vec<Phase> = Vec::new();
    for stretch in stretches(folds).into_iter().filter(is_steady_period) {
        match phases.last() {
            Some(before) => phases.extend(between(before.end + 1, stretch.start - 1)),
            None => phases.extend(lead_in(index, stretch.start)),
        }
        let reaches_end = stretch.end + MIN_GAP_LINES > last;
        let unfinished =
            if index.profile.timing.is_newest_first { stretch.start < first + MIN_GAP_LINES } else { reaches_end };
        let end = if reaches_end { last.max(stretch.end) } else { stretch.end };
        phases.push(Phase { unfinished, ..Phase::new(&title(stretch.lead), stretch.start, end) });
    }
    phases.extend(phases.last().and_then(|before| between(before.end + 1, last)));
    set_times(&mut phases, index);
    // One regime from end to end says nothing that its fold does not.
    (phases.len() > 1).then(|| PhaseLane { name: "Phases".to_owned(), object: None, phases, is_inferred: true })
}

/// Joins folds that have the same lead and little between them.
fn stretches(folds: &[Fold]) -> Vec<SteadyPeriod> {
    let mut stretches: Vec<SteadyPeriod> = Vec::new();
    for fold in folds.iter().filter(|fold| fold.kind != FoldKind::Document) {
        let is_continued = |stretch: &SteadyPeriod| {
            stretch.lead == fold.lead && (fold.start - stretch.end - 1) * 3 <= stretch.folded_lines + fold.lines()
        };
        // Short folds of something else may lie in between.
        match stretches.iter().rev().take(4).position(is_continued) {
            Some(back) => stretches.truncate(stretches.len() - back),
            None => stretches.push(SteadyPeriod { lead: fold.lead, start: fold.start, end: 0, folded_lines: 0 }),
        }
        if let Some(stretch) = stretches.last_mut() {
            (stretch.end, stretch.folded_lines) = (fold.end, stretch.folded_lines + fold.lines());
        }
    }
    stretches
}

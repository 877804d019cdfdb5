//! Phases for a log that names none: the long periods in which it keeps repeating the same message.

use logpleat_model::{FoldKind, LineNo};

use super::{MIN_GAP_LINES, Phase, PhaseLane, lead_in, set_times};
use crate::{
    fold::Fold,
    index::Index,
    pattern::{PatternId, Patterns},
};

const MIN_LINES: u32 = 20;
/// A steady period takes at least one part in this many of the log's time and of its lines.
const MIN_SHARE_DIVISOR: u32 = 10;
const MAX_TITLE_BYTES: usize = 90;

struct SteadyPeriod {
    main_pattern: PatternId,
    start: LineNo,
    end: LineNo,
    folded_lines: u32,
}

pub fn steady_periods(index: &Index, patterns: &Patterns, folds: &[Fold]) -> Option<PhaseLane> {
    let duration = |start: LineNo, end: LineNo| index.columns.stats(start..=end).times.map(|(from, to)| to - from);
    let (first, last) = index.body();
    let log_duration = duration(first, last).filter(|&duration| duration > 0)?;
    let is_long_enough = |period: &SteadyPeriod| {
        period.folded_lines >= MIN_LINES.max((last - first) / MIN_SHARE_DIVISOR)
            && duration(period.start, period.end).is_some_and(|own| own >= log_duration / i64::from(MIN_SHARE_DIVISOR))
    };
    let title = |pattern: PatternId| patterns.title(pattern, &index.shapes, MAX_TITLE_BYTES);
    let between = |start: LineNo, end: LineNo| {
        if end + 1 < start + MIN_GAP_LINES {
            return None;
        }
        let pattern = (start..=end).find_map(|line| patterns.of_line(index, line))?;
        Some(Phase::new(&title(pattern), start, end))
    };

    let mut phases: Vec<Phase> = Vec::new();
    for period in join_folds(folds).into_iter().filter(is_long_enough) {
        match phases.last() {
            Some(before) => phases.extend(between(before.end + 1, period.start - 1)),
            None => phases.extend(lead_in(index, period.start)),
        }
        let reaches_end = period.end + MIN_GAP_LINES > last;
        let unfinished =
            if index.profile.timing.is_newest_first { period.start < first + MIN_GAP_LINES } else { reaches_end };
        let end = if reaches_end { last.max(period.end) } else { period.end };
        phases.push(Phase { unfinished, ..Phase::new(&title(period.main_pattern), period.start, end) });
    }
    phases.extend(phases.last().and_then(|before| between(before.end + 1, last)));
    set_times(&mut phases, index);
    // A single period that spans the log would only repeat what its fold shows.
    (phases.len() > 1).then(|| PhaseLane { name: "Phases".to_owned(), object: None, phases, is_inferred: true })
}

/// Joins folds that have the same main pattern and few lines between them.
fn join_folds(folds: &[Fold]) -> Vec<SteadyPeriod> {
    let mut periods: Vec<SteadyPeriod> = Vec::new();
    for fold in folds.iter().filter(|fold| fold.kind != FoldKind::Document) {
        let is_continued = |period: &SteadyPeriod| {
            period.main_pattern == fold.main_pattern
                && (fold.start - period.end - 1) * 3 <= period.folded_lines + fold.lines()
        };
        // Short folds of something else may lie in between.
        match periods.iter().rev().take(4).position(is_continued) {
            Some(back) => periods.truncate(periods.len() - back),
            None => periods.push(SteadyPeriod {
                main_pattern: fold.main_pattern,
                start: fold.start,
                end: 0,
                folded_lines: 0,
            }),
        }
        if let Some(period) = periods.last_mut() {
            (period.end, period.folded_lines) = (fold.end, period.folded_lines + fold.lines());
        }
    }
    periods
}

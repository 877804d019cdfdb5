//! The long periods in which a program keeps repeating one message, such as a retry loop.

use logpleat_model::{FoldKind, Level, LineNo};

use super::{MIN_GAP_LINES, Phase};
use crate::{
    analysis::{
        chapter::run::{Run, run_of},
        fold::Fold,
        message::{Message, Says},
        pattern::{PatternId, Patterns},
    },
    read::{index::Index, record::Record},
};

const MIN_LINES: u32 = 20;
/// A steady period has at least one part in this many of the log's lines.
const MIN_SHARE_DIVISOR: u32 = 10;
const MAX_TITLE_BYTES: usize = 90;

struct SteadyPeriod {
    main_pattern: PatternId,
    start: LineNo,
    end: LineNo,
    folded_lines: u32,
}

/// Returns the periods in order. None crosses the end of a run.
pub fn steady_periods(index: &Index, patterns: &Patterns, folds: &[Fold], runs: &[Run]) -> Vec<Phase> {
    let (first, last) = index.body();
    let is_long = |period: &SteadyPeriod| period.folded_lines >= MIN_LINES.max((last - first) / MIN_SHARE_DIVISOR);
    let periods: Vec<SteadyPeriod> = join_folds(folds, runs).into_iter().filter(is_long).collect();
    let is_failure =
        |period: &SteadyPeriod| Message::at(index, patterns.get(period.main_pattern).first).is_warning_or_failure();
    let has_failure = periods.iter().any(is_failure);
    let phase = |period: SteadyPeriod| {
        let pattern = patterns.get(period.main_pattern);
        let shape = index.shapes.get(pattern.shape);
        let mut messages = index.records(period.start..=period.end).take(50).map(|line| Message::at(index, line));
        let is_failure = is_failure(&period);
        let is_request = || {
            let has_request = |record: &Record| !record.request_fields().is_empty();
            !shape.is_overflow
                && shape.may_be_request()
                && index.reader().with_record(shape.first, has_request) == Ok(true)
        };
        let what = match pattern.level {
            _ if is_failure && messages.any(|message| message.says(Says::Retry)) => "Retry loop",
            Some(Level::Error | Level::Fatal) => "Repeated error",
            Some(Level::Warn) => "Repeated warning",
            _ if is_failure => "Repeated failure",
            // A line seldom shows whether the program made a request or answered it.
            _ if is_request() => return Some(Phase::new("HTTP requests", period.start, period.end)),
            // Routine work is worth naming only beside trouble, because its fold already shows it.
            _ if has_failure => "Repeated message",
            _ => return None,
        };
        let message = patterns.title(period.main_pattern, &index.shapes, MAX_TITLE_BYTES);
        let title =
            if message.contains(char::is_alphabetic) { format!("{what}: {message}") } else { format!("{what}s") };
        let unfinished = if index.profile.timing.is_newest_first {
            period.start < first + MIN_GAP_LINES
        } else {
            period.end + MIN_GAP_LINES > last
        };
        Some(Phase { unfinished, ..Phase::new(&title, period.start, period.end) })
    };
    periods.into_iter().filter_map(phase).collect()
}

/// Joins the folds of one run that have the same main pattern and few lines between them.
fn join_folds(folds: &[Fold], runs: &[Run]) -> Vec<SteadyPeriod> {
    let mut periods: Vec<SteadyPeriod> = Vec::new();
    for fold in folds.iter().filter(|fold| fold.kind != FoldKind::Document) {
        let is_continued = |period: &SteadyPeriod| {
            period.main_pattern == fold.main_pattern
                && (fold.start - period.end - 1) * 3 <= period.folded_lines + fold.lines()
                && run_of(runs, fold.start).contains(period.start)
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

//! The long periods in which a program keeps repeating one message, such as a retry loop.

use logpleat_model::Level;

use super::{MIN_GAP_LINES, Phase};
use crate::{
    analysis::{
        chapter::run::Run,
        fold::{self, Repeat},
        message::{Message, Says},
        pattern::Patterns,
    },
    read::{index::Index, record::Record},
};

const MIN_LINES: u32 = 20;
/// A steady period has at least one part in this many of the log's lines.
const MIN_SHARE_DIVISOR: u32 = 10;
const MAX_TITLE_BYTES: usize = 90;

/// Returns the periods in order. None crosses the end of a run.
pub fn steady_periods(index: &Index, patterns: &Patterns, runs: &[Run]) -> Vec<Phase> {
    let (first, last) = index.body();
    let is_long = |period: &Repeat| period.own_lines >= MIN_LINES.max((last - first) / MIN_SHARE_DIVISOR);
    let run_starts: Vec<_> = runs.iter().map(|run| run.start).collect();
    let periods: Vec<Repeat> = fold::repeats(index, patterns, &run_starts).into_iter().filter(is_long).collect();
    let is_failure =
        |period: &Repeat| Message::at(index, patterns.get(period.main_pattern).first).is_warning_or_failure();
    let has_failure = periods.iter().any(is_failure);
    let phase = |period: Repeat| {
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

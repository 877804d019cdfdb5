//! Finds the runs of a program: most attachments are several starts of one program, appended to one file.

mod ending;
mod start;

use logpleat_model::{LineNo, Millis};

#[cfg(feature = "fitting")]
pub use self::start::after_downtime;
pub use self::start::starts;
use crate::{analysis::errors::ErrorGroups, read::index::Index};

/// A run's last time is its end if at least one line in this many has a time.
const TIMED_DIVISOR: u32 = 200;

/// The lines from one start of the program to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub start: LineNo,
    pub end: LineNo,
    /// The first line is a start. It is false for a log that begins while the program is running.
    pub has_start: bool,
    /// The first and the last time, if they are in order.
    pub times: Option<(Millis, Millis)>,
    pub ending: Option<RunEnding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnding {
    /// The run's last words are an error. `line` starts its record, and `group` is its index among the error groups.
    /// With `is_fatal`, the program says that it gives up.
    Error { line: LineNo, group: usize, is_fatal: bool },
    /// The run says that it shuts down, first on this line.
    Shutdown(LineNo),
}

impl Run {
    /// The one run of a log in which restarts are not looked for.
    pub fn whole(index: &Index) -> Self {
        Self { start: 1, end: index.columns.len(), has_start: false, times: None, ending: None }
    }

    pub fn contains(&self, line: LineNo) -> bool {
        (self.start..=self.end).contains(&line)
    }

    /// The index of the error group that the run ended in.
    pub fn last_error(&self) -> Option<usize> {
        if let Some(RunEnding::Error { group, .. }) = self.ending { Some(group) } else { None }
    }
}

/// Whether the log is one program's from first line to last, so that it can have runs and parts.
pub fn is_continuous(index: &Index) -> bool {
    index.files.is_empty() && index.gaps.is_empty()
}

/// Returns the runs that begin on `starts`. Together they cover the log.
#[inline(never)]
pub fn from_starts(index: &Index, errors: &ErrorGroups, starts: &[LineNo]) -> Vec<Run> {
    let begins_with_start = start::begins_with_start(index);
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([index.columns.len()]);
    let run = |(&start, end): (&LineNo, LineNo)| {
        let mut times = (start..=end).filter_map(|line| index.columns.time(line));
        // A few stray times do not say when the run ended.
        let is_timed = index.columns.stats(start..=end).timed_lines * TIMED_DIVISOR > end - start;
        let times =
            times.next().map(|from| (from, if is_timed { times.next_back().unwrap_or(from) } else { from })).filter(
                |(from, to)| index.has_early_time(start..=end) && from <= to && !index.clock.has_break_in(start..=end),
            );
        Run {
            start,
            end,
            has_start: start > 1 || begins_with_start,
            times,
            ending: ending::of(index, errors, start, end),
        }
    };
    starts.iter().zip(ends).map(run).collect()
}

/// Returns the run that has `line`.
pub fn run_of(runs: &[Run], line: LineNo) -> &Run {
    &runs[runs.partition_point(|run| run.start <= line).saturating_sub(1)]
}

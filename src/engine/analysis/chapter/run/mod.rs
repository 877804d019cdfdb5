//! Finds the runs of a program: most attachments are several starts of one program, appended to one file.

mod process_ids;
mod starts;

use logpleat_model::{LineNo, Millis};

use crate::{
    analysis::{
        errors::{ErrorGroup, ErrorGroups},
        message::{Message, Says},
        pattern::Patterns,
    },
    read::{index::Index, text::english},
};

/// A run's last time is its end if at least one line in this many has a time.
const TIMED_DIVISOR: u32 = 200;
/// How a run ended is judged by this many last records.
const TAIL_RECORDS: usize = 12;
/// An error ended a run if fewer records than this follow it, apart from other errors and those about shutting down.
const RECORDS_AFTER_ERROR: usize = 3;
/// It must also come this soon before the run's last time.
const MAX_ERROR_LEAD: Millis = 10_000;

const MAX_ERROR_SPREAD: Millis = 200;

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
    Error { line: LineNo, group: usize },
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

/// Returns the runs in order. There is at least one, and together they cover the log.
pub fn find(index: &Index, patterns: &Patterns, errors: &ErrorGroups) -> Vec<Run> {
    if index.profile.timing.is_newest_first || !index.files.is_empty() || !index.gaps.is_empty() {
        return vec![Run::whole(index)];
    }
    let (mut starts, begins_with_start) = starts::find(index, patterns);
    starts.insert(0, 1);
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([index.columns.len()]);
    let run = |(&start, end): (&LineNo, LineNo)| {
        let mut times = (start..=end).filter_map(|line| index.columns.time(line));
        // A few stray times do not say when the run ended.
        let is_timed = index.columns.stats(start..=end).timed_lines * TIMED_DIVISOR > end - start;
        let times = times
            .next()
            .map(|from| (from, if is_timed { times.next_back().unwrap_or(from) } else { from }))
            .filter(|(from, to)| from <= to && !index.clock.has_break_in(start..=end));
        Run { start, end, has_start: start > 1 || begins_with_start, times, ending: ending(index, errors, start, end) }
    };
    starts.iter().zip(ends).map(run).collect()
}

/// Returns the run that has `line`.
pub fn run_of(runs: &[Run], line: LineNo) -> &Run {
    &runs[runs.partition_point(|run| run.start <= line).saturating_sub(1)]
}

fn ending(index: &Index, errors: &ErrorGroups, start: LineNo, end: LineNo) -> Option<RunEnding> {
    let tail: Vec<LineNo> = index.records(start..=end).rev().take(TAIL_RECORDS).collect();
    let last_time = tail.iter().find_map(|&line| index.columns.time(line));
    let is_recent =
        |line: LineNo| index.columns.time(line).zip(last_time).is_none_or(|(own, last)| last - own <= MAX_ERROR_LEAD);
    let (mut error, mut shutdown, mut others) = (None::<(LineNo, usize)>, None, 0);
    // A program that gives up logs several errors at once, with reports between them.
    let is_error = |line: LineNo| errors.of(index, line).is_some_and(ErrorGroup::is_error);
    let error_time = tail.iter().filter(|&&line| is_error(line)).find_map(|&line| index.columns.time(line));
    let is_at_once = |line: LineNo| {
        index.columns.time(line).zip(error_time).is_some_and(|(own, last)| last - own <= MAX_ERROR_SPREAD)
    };
    let gives_up = |start: LineNo| {
        (start..=index.columns.record_end(start))
            .take(TAIL_RECORDS)
            .any(|line| Message::at(index, line).says(Says::GivesUp))
    };
    let last_error_gives_up = tail.iter().find(|&&line| is_error(line)).is_some_and(|&line| gives_up(line));
    for line in tail.into_iter().take_while(|&line| is_recent(line)) {
        let (message, text) = (Message::at(index, line), index.example(line));
        match errors.id_of(index, line) {
            Some(id) if Message::at(index, errors.all[id].cause()).says(Says::Interrupt) => shutdown = Some(line),
            // Of the errors at the end, the earliest of the strongest kind usually led to the others.
            Some(id) if errors.all[id].is_error() && others < RECORDS_AFTER_ERROR => {
                if error.is_none_or(|(_, later)| errors.all[id].kind >= errors.all[later].kind) {
                    error = Some((line, id));
                }
                shutdown = None;
            }
            // Whatever came before an order to stop, that order ended the run.
            _ if error.is_none() && message.says(Says::ToldToStop) => return Some(RunEnding::Shutdown(line)),
            _ if message.says(Says::Shutdown) => shutdown = Some(line),
            _ if error.is_some() && is_at_once(line) => {}
            _ if error.is_some() || (english::plain_words(text).any(|word| word.eq_ignore_ascii_case("finished"))) => {
                others = RECORDS_AFTER_ERROR
            }
            _ => others += usize::from(text.contains(char::is_alphabetic) && !message.says(Says::CleanUp)),
        }
    }
    // An error after the program began to shut down did not end it, unless it says so.
    shutdown.take_if(|_| error.is_some_and(|(line, _)| last_error_gives_up || gives_up(line)));
    shutdown.map(RunEnding::Shutdown).or(error.map(|(line, group)| RunEnding::Error { line, group }))
}

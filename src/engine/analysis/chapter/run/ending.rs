//! Reads from a run's last records how it ended.

use std::ops::RangeInclusive;

use logpleat_model::{LineNo, Millis};

use super::RunEnding;
use crate::{
    analysis::{
        errors::{ErrorGroup, ErrorGroups},
        message::{Message, Says},
    },
    read::{index::Index, text::english},
};

/// How a run ended is judged by this many last records.
const TAIL_RECORDS: usize = 12;
/// A program that has given up may write this many more after it says that it shuts down.
const CLEAN_UP_RECORDS: usize = 40;
/// An error ended a run if fewer records than this follow it, apart from other errors and those about shutting down.
const RECORDS_AFTER_ERROR: usize = 3;
/// It must also come this soon before the run's last time.
const MAX_ERROR_LEAD: Millis = 10_000;
/// A run that has gone on after this many records of an error does not end in it.
const MIN_SURVIVED_ERRORS: usize = 2;
/// The errors with which a program gives up come within this time.
const MAX_ERROR_SPREAD: Millis = 200;

#[inline(never)]
pub(super) fn of(index: &Index, errors: &ErrorGroups, start: LineNo, end: LineNo) -> Option<RunEnding> {
    of_tail(index, errors, start, end).or_else(|| {
        let mut last = index.records(start..=end).rev().take(CLEAN_UP_RECORDS);
        let stop = last.find(|&line| Message::at(index, line).says(Says::Shutdown))?;
        let (from, to) = index.times_of(stop..=end)?;
        let is_fatal = |ending: &RunEnding| matches!(ending, RunEnding::Error { is_fatal: true, .. });
        of_tail(index, errors, start, stop).filter(|ending| is_fatal(ending) && to - from <= MAX_ERROR_LEAD)
    })
}

fn of_tail(index: &Index, errors: &ErrorGroups, start: LineNo, end: LineNo) -> Option<RunEnding> {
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
    let goes_well = |message: Message| {
        message.says(Says::Ready)
            || english::plain_words(message.text).any(|word| word.eq_ignore_ascii_case("finished"))
    };
    let last_error_gives_up = tail.iter().find(|&&line| is_error(line)).is_some_and(|&line| gives_up(line));
    for line in tail.into_iter().take_while(|&line| is_recent(line)) {
        let (message, text) = (Message::at(index, line), index.example(line));
        match errors.id_of(index, line) {
            // Whatever came before an order to stop, and whatever its level, that order ended the run.
            _ if error.is_none() && message.says(Says::ToldToStop) => return Some(RunEnding::Shutdown(line)),
            Some(id) if Message::at(index, errors.all[id].cause()).says(Says::Interrupt) => shutdown = Some(line),
            // Of the errors at the end, the earliest of the strongest kind usually led to the others.
            Some(id) if errors.all[id].is_error() && others < RECORDS_AFTER_ERROR => {
                if error.is_none_or(|(_, later)| errors.all[id].kind >= errors.all[later].kind) {
                    error = Some((line, id));
                }
                shutdown = None;
            }
            _ if message.says(Says::Shutdown) => shutdown = Some(line),
            _ if error.is_some() && is_at_once(line) => {}
            _ if error.is_some() || goes_well(message) => others = RECORDS_AFTER_ERROR,
            _ => others += usize::from(text.contains(char::is_alphabetic) && !message.says(Says::CleanUp)),
        }
    }
    // An error after the program began to shut down did not end it, unless it says so.
    let is_fatal = error.is_some_and(|(line, _)| last_error_gives_up || gives_up(line));
    // Nor did one that the run has survived before, whatever it says.
    error.take_if(|&mut (line, id)| has_survived(index, errors, id, start..=line));
    shutdown.take_if(|_| is_fatal && error.is_some());
    shutdown.map(RunEnding::Shutdown).or(error.map(|(line, group)| RunEnding::Error { line, group, is_fatal }))
}

/// Whether the error on the last of `lines` came among them several times, and long before.
fn has_survived(index: &Index, errors: &ErrorGroups, id: usize, lines: RangeInclusive<LineNo>) -> bool {
    let (group, last) = (&errors.all[id], *lines.end());
    let own =
        index.records(group.first.max(*lines.start())..=last).filter(|&line| errors.id_of(index, line) == Some(id));
    let times = own.take(MIN_SURVIVED_ERRORS).map(|line| index.columns.time(line).zip(index.columns.time(last)));
    times.flatten().filter(|(earlier, last)| last - earlier > MAX_ERROR_LEAD).count() == MIN_SURVIVED_ERRORS
}

//! Finds the times that cannot be trusted: strays, and the places where the clock was set.
//!
//! A stray disagrees with the lines on both sides of it. In the columns it takes its neighbour's time, so that it
//! stretches nothing, and its row keeps the time as written. No duration is measured across a break.

use std::{collections::BTreeMap, ops::RangeInclusive};

use logpleat_model::{LineNo, Millis};

use super::{Columns, Index};
use crate::read::record::time::{DAY_MILLIS, date_of};

/// A smaller step back is the usual disorder of threads and buffers.
const MIN_JUMP: Millis = 600_000;
/// A step forward is a silence, unless it is this long or starts on the day that a clock shows before it is set.
const MAX_SILENCE: Millis = 5 * 365 * DAY_MILLIS;
const MIN_LEAP_FROM_NEW_YEAR: Millis = 60 * DAY_MILLIS;
/// This many times in a row may be strays. At an end of the log, fewer may.
const MAX_STRAYS: usize = 50;
const MAX_STRAYS_AT_END: usize = 3;
/// A log with more jumps than this is in no order, as the result of a search may be.
const MAX_JUMPS: usize = 20_000;
const MAX_BREAKS: usize = 100;
/// The neighbours of a jump are looked for in this many lines.
const REACH_LINES: usize = 5000;
/// The first time in some lines is their start if at most this many come before it, or one part in so many of them.
const MAX_UNTIMED_LINES: LineNo = 20;
const UNTIMED_DIVISOR: LineNo = 3;

#[derive(Clone, Debug, Default)]
pub struct Clock {
    /// The lines whose time jumps from the one before.
    jumps: Vec<LineNo>,
    /// The times of the strays, as written.
    strays: BTreeMap<LineNo, Millis>,
    /// The first line after each break, in order.
    pub breaks: Vec<LineNo>,
}

type TimedLine = (LineNo, Millis);

fn is_jump(from: Millis, to: Millis) -> bool {
    let is_unset = || date_of(from).is_some_and(|date| date.month() == 1 && date.day() == 1);
    let step = to - from;
    step <= -MIN_JUMP || (step > MIN_LEAP_FROM_NEW_YEAR && (step > MAX_SILENCE || is_unset()))
}

impl Clock {
    /// Takes note of the step from one line's time to that of `line`.
    #[inline]
    pub(super) fn add(&mut self, line: LineNo, from: Millis, to: Millis, is_newest_first: bool) {
        if (if is_newest_first { is_jump(to, from) } else { is_jump(from, to) }) && self.jumps.len() <= MAX_JUMPS {
            self.jumps.push(line);
        }
    }

    pub fn stray_count(&self) -> u32 {
        self.strays.len() as u32
    }

    pub fn has_break_in(&self, lines: RangeInclusive<LineNo>) -> bool {
        self.breaks
            .get(self.breaks.partition_point(|line| line <= lines.start()))
            .is_some_and(|line| line <= lines.end())
    }

    /// Sorts the jumps into strays and breaks.
    pub(super) fn settle(&mut self, columns: &mut Columns) {
        let (jumps, timed_lines) = (std::mem::take(&mut self.jumps), columns.total().timed_lines as usize);
        let (mut replaced, mut breaks) = (BTreeMap::<LineNo, Millis>::new(), Vec::new());
        for &line in jumps.iter().filter(|_| jumps.len() <= MAX_JUMPS) {
            let timed = |line: LineNo| Some((line, replaced.get(&line).copied().or(columns.time(line))?));
            let before: Vec<TimedLine> =
                (1..line).rev().take(REACH_LINES).filter_map(timed).take(MAX_STRAYS + 1).collect();
            let after: Vec<TimedLine> =
                (line..=columns.len()).take(REACH_LINES).filter_map(timed).take(MAX_STRAYS + 1).collect();
            let Some((&(_, from), &(_, to))) = before.first().zip(after.first()) else { continue };
            let size = (to - from).abs();
            let options = [(strays(&before, to, size), to), (strays(&after, from, size), from)];
            let shortest = options
                .into_iter()
                .filter_map(|(strays, time)| Some((strays?, time)))
                .min_by_key(|found| found.0.len());
            match shortest.filter(|(strays, _)| strays.len() * 3 <= timed_lines) {
                _ if size < MIN_JUMP => {}
                Some((strays, time)) => replaced.extend(strays.iter().map(|&(line, _)| (line, time))),
                // One source's lines may follow all of another's, by the same clock.
                None if (before[0].0 + 1..=line).any(|line| columns.has_new_source(line)) => {}
                None => breaks.push(line),
            }
        }
        if breaks.len() <= MAX_BREAKS.min(1 + timed_lines / 10) {
            self.strays.clear();
            self.strays.extend(replaced.keys().filter_map(|&line| Some((line, columns.time(line)?))));
            self.breaks = breaks;
            columns.replace_times(&replaced);
        }
    }
}

/// Returns the lines on one side of a jump, from the nearest on, up to one that agrees with the other side.
fn strays(side: &[TimedLine], other_side: Millis, jump: Millis) -> Option<&[TimedLine]> {
    // A clock that was set back catches up by and by, but strays end with a jump of their own.
    let returns =
        |pair: &[TimedLine]| (pair[1].1 - other_side).abs() <= jump / 10 && (pair[1].1 - pair[0].1).abs() >= jump / 2;
    let count = side.windows(2).position(returns).map(|at| at + 1);
    Some(&side[..count.or((side.len() <= MAX_STRAYS_AT_END).then_some(side.len()))?])
}

impl Index {
    /// The time that a line's row shows.
    pub fn written_time(&self, line: LineNo) -> Option<Millis> {
        self.clock.strays.get(&line).copied().or(self.columns.time(line))
    }

    /// The earliest and the latest time in `lines`, if one clock wrote them all.
    pub fn times_of(&self, lines: RangeInclusive<LineNo>) -> Option<(Millis, Millis)> {
        if self.clock.has_break_in(lines.clone()) { None } else { self.columns.stats(lines).times }
    }

    /// Whether the first time in `lines` comes soon enough to say when they began.
    pub fn has_early_time(&self, lines: RangeInclusive<LineNo>) -> bool {
        let (start, end) = lines.into_inner();
        let head = start..=end.min(start + MAX_UNTIMED_LINES.max((end - start) / UNTIMED_DIVISOR));
        self.columns.stats(head).timed_lines > 0
    }

    /// The earliest and the latest time in the log, if one clock wrote it all.
    pub fn times(&self) -> Option<(Millis, Millis)> {
        self.times_of(1..=self.columns.len())
    }
}

//! Merges several logs into one, record by record in order of time. Each line is prefixed with its file in the form
//! that the `merged` wrapper parses, so the result is an ordinary log.

use std::{cmp::Reverse, collections::BinaryHeap, fmt::Write, ops::RangeInclusive};

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis, TimeStats, format};

use crate::read::{
    index::{Index, LineReader},
    record::time::{DAY_MILLIS, date_of},
    source::ReadError,
    text,
};

const STEP_BYTES: usize = 4 << 20;

pub struct MergeInput {
    pub name: String,
    pub index: Index,
    /// The amount to add to the log's times.
    pub offset: Millis,
}

struct MergeCursor {
    input: MergeInput,
    /// The lines not written yet.
    remaining: RangeInclusive<LineNo>,
    /// The time of the latest record that had one.
    time: Millis,
}

pub struct Merger {
    cursors: Vec<MergeCursor>,
    /// The time of each cursor's next record, and the cursor's index.
    heap: BinaryHeap<Reverse<(Millis, usize)>>,
    /// Whether any input gives a year, a date or a zone.
    clock: TimeStats,
    lines_written: u64,
    total_lines: u64,
}

impl MergeCursor {
    fn time(&self, line: LineNo) -> Option<Millis> {
        let MergeInput { index, offset, .. } = &self.input;
        if index.profile.timing.is_uptime { None } else { index.columns.time(line).map(|time| time + offset) }
    }

    fn next_record(&self) -> Option<RangeInclusive<LineNo>> {
        let (index, (first, last)) = (&self.input.index, self.remaining.clone().into_inner());
        let is_backwards = index.profile.timing.is_newest_first;
        (first <= last).then(|| {
            if is_backwards { index.columns.record_start(last)..=last } else { first..=index.columns.record_end(first) }
        })
    }

    /// Returns the time to sort the next record by. A record without a time stays with the one before it.
    fn next_time(&mut self) -> Option<Millis> {
        self.time = self.time(*self.next_record()?.start()).unwrap_or(self.time);
        Some(self.time)
    }
}

impl Merger {
    /// Records with equal times are merged in the order of `inputs`.
    pub fn new(mut inputs: Vec<MergeInput>) -> Self {
        let start = |input: &MergeInput| input.index.columns.total().times.map(|times| times.0);
        let first_dated = inputs.iter().filter(|input| input.index.stats.clock.day_known).filter_map(start).min();
        // A log whose times have no date gets the day that puts it nearest to the others.
        for input in inputs.iter_mut().filter(|input| !input.index.stats.clock.day_known) {
            let apart = first_dated.zip(start(input)).map_or(0, |(theirs, own)| theirs - own);
            input.offset += (apart + DAY_MILLIS / 2).div_euclid(DAY_MILLIS) * DAY_MILLIS;
        }
        if first_dated.is_none() {
            align_by_period(inputs.iter_mut(), DAY_MILLIS);
        } else if inputs.iter().all(|input| !input.index.stats.clock.year_known) {
            align_by_period(inputs.iter_mut().filter(|input| input.index.stats.clock.day_known), 365 * DAY_MILLIS);
        }
        let any = |test: fn(&TimeStats) -> bool| inputs.iter().any(|input| test(&input.index.stats.clock));
        let clock = TimeStats {
            year_known: any(|clock| clock.year_known),
            day_known: any(|clock| clock.day_known),
            zoned_lines: any(|clock| clock.zoned_lines > 0).into(),
            ..TimeStats::default()
        };
        let total_lines = inputs.iter().map(|input| u64::from(input.index.columns.len())).sum();
        let cursor = |input: MergeInput| {
            let time = match start(&input) {
                // A table's heading goes first, where the merged log's sample finds it.
                Some(time) if !input.index.profile.timing.is_uptime && !input.index.profile.parser.has_table() => {
                    time + input.offset
                }
                _ => Millis::MIN,
            };
            MergeCursor { remaining: 1..=input.index.columns.len(), time, input }
        };
        let mut cursors: Vec<MergeCursor> = inputs.into_iter().map(cursor).collect();
        let heap =
            cursors.iter_mut().zip(0..).filter_map(|(cursor, at)| Some(Reverse((cursor.next_time()?, at)))).collect();
        Self { cursors, heap, clock, lines_written: 0, total_lines }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &MergeInput> {
        self.cursors.iter().map(|cursor| &cursor.input)
    }

    pub fn progress(&self) -> f64 {
        self.lines_written as f64 / self.total_lines.max(1) as f64
    }

    /// Returns the next part of the merged text, which is empty at the end.
    pub fn step(&mut self) -> Result<String, ReadError> {
        let (mut order, mut bytes, mut out) = (Vec::new(), 0, String::new());
        while bytes < STEP_BYTES as u64
            && let Some(Reverse((_, at))) = self.heap.pop()
        {
            let cursor = &mut self.cursors[at];
            let Some((start, end)) = cursor.next_record().map(RangeInclusive::into_inner) else { continue };
            let (first, last) = cursor.remaining.clone().into_inner();
            cursor.remaining = if start == first { end + 1..=last } else { first..=start - 1 };
            bytes += cursor.input.index.columns.offset(end + 1) - cursor.input.index.columns.offset(start) + 60;
            self.heap.extend(cursor.next_time().map(|time| Reverse((time, at))));
            order.push((at, start..=end));
        }
        let mut readers: HashMap<usize, LineReader> = HashMap::default();
        for (at, line) in order.into_iter().flat_map(|(at, lines)| lines.map(move |line| (at, line))) {
            let (cursor, MergeInput { name, index, .. }) = (&self.cursors[at], &self.cursors[at].input);
            let written = text::decode(readers.entry(at).or_insert_with(|| index.reader()).head(line, usize::MAX)?);
            let (time, level) = (
                cursor.time(line).map(|time| format_timestamp(time, self.clock)),
                index.columns.level(line).map(|level| level.name()),
            );
            let (time, level, content) =
                (time.unwrap_or_default(), level.unwrap_or_default(), index.profile.parser.unquote(&written));
            writeln!(out, "[file {}|{name}:{line}|{time}|{level}] {content}", at + 1).ok();
            self.lines_written += 1;
        }
        Ok(out)
    }
}

/// Shifts each log by whole periods so that it lies nearest to the previous log. The period is a year or a day,
/// whichever no log gives.
fn align_by_period<'a>(inputs: impl Iterator<Item = &'a mut MergeInput>, period: Millis) {
    let mut before = None;
    for input in inputs.filter(|input| !input.index.profile.timing.is_uptime) {
        let Some((from, to)) = input.index.columns.total().times else { continue };
        let middle = from.midpoint(to) + input.offset;
        let shift = (before.unwrap_or(middle) - middle + period / 2).div_euclid(period) * period;
        (input.offset, before) = (input.offset + shift, Some(middle + shift));
    }
}

/// Formats a time with only the year, date and zone that at least one of the logs gives.
fn format_timestamp(time: Millis, clock: TimeStats) -> String {
    let day = match date_of(time) {
        Some(date) if clock.year_known => format!("{date}T"),
        _ if clock.day_known => format::date(time, false) + " ",
        _ => String::new(),
    };
    format!("{day}{}{}{}", format::clock(time), format::fraction(time), if clock.zoned_lines > 0 { "Z" } else { "" })
}

//! For a merged log, a lane for each file, with a bar for each period in which the file has lines.

use std::collections::BTreeMap;

use logpleat_model::{LevelClass, LineNo, Millis, Span};

use crate::read::{index::Index, text::shorten};

/// A pause ends a bar if it is over one part in this many of the log's time, and also over [`PAUSE_FACTOR`] times the
/// file's average gap or a quarter of the log's time.
const PAUSE_DIVISOR: Millis = 60;
const PAUSE_FACTOR: Millis = 4;
/// A file's last bar takes in all its remaining lines.
const MAX_BARS_PER_FILE: usize = 500;

/// A bar is red if over one of this many of its records are errors.
const ERROR_DIVISOR: u32 = 3;

pub fn spans(index: &Index) -> Vec<Span> {
    let log_duration = index.columns.total().times.map_or(0, |(from, to)| to - from);
    let ends = index.files.iter().skip(1).map(|next| next.0 - 1).chain([index.columns.len()]);
    let (runs, mut lines) = (index.files.iter().zip(ends), BTreeMap::<u16, Millis>::new());
    for (&(start, file), end) in runs.clone() {
        *lines.entry(file).or_default() += Millis::from(end + 1 - start);
    }
    let mut lanes: BTreeMap<u16, Vec<Span>> = BTreeMap::new();
    let mut last_bar_counts: BTreeMap<u16, (u32, u32)> = BTreeMap::new();
    for (&(start, file), end) in runs {
        let pause = (log_duration / PAUSE_DIVISOR)
            .max((log_duration * PAUSE_FACTOR / lines[&file].max(1)).min(log_duration / PAUSE_FACTOR));
        let lane = lanes.entry(file).or_default();
        let (mut records, mut errors) = last_bar_counts.get(&file).copied().unwrap_or((0, 0));
        index.columns.for_each_line(start..=end, |line, meta, time| {
            let is_apart = |last: &Span| last.times.zip(time).is_some_and(|(times, time)| time - times.1 > pause);
            if lane.last().is_none_or(|last| is_apart(last) && lane.len() < MAX_BARS_PER_FILE) {
                lane.push(bar(lane.first().map_or_else(|| name(index, line), |first| first.lane.clone()), line));
                (records, errors) = (0, 0);
            }
            if meta.is_absent() {
                return;
            }
            let Some(last) = lane.last_mut() else { return };
            last.end = line;
            last.times = time
                .map(|time| last.times.map_or((time, time), |(from, to)| (from.min(time), to.max(time))))
                .or(last.times);
            last.duration = last.times.map(|(from, to)| to - from);
            records += u32::from(!meta.continues());
            errors += u32::from(!meta.continues() && LevelClass::of(meta.level()) == LevelClass::Error);
            last.tone = (errors * ERROR_DIVISOR > records).then_some(LevelClass::Error);
        });
        last_bar_counts.insert(file, (records, errors));
    }
    lanes.into_values().flatten().collect()
}

fn bar(lane: String, line: LineNo) -> Span {
    Span {
        label: lane.clone(),
        lane,
        start: line,
        end: line,
        times: None,
        duration: None,
        open: false,
        status: None,
        tone: None,
    }
}

fn name(index: &Index, line: LineNo) -> String {
    let read = index.reader().with_record(line, |record| record.provenance().map(|[name, _]| shorten(name, 200)));
    read.ok().flatten().unwrap_or_default()
}

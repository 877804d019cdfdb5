//! In a merge, a lane for each file, with a bar for each stretch in which it writes.

use std::collections::BTreeMap;

use logpleat_model::{LevelClass, LineNo, Millis, Span};

use crate::{index::Index, text::shorten};

/// A pause ends a bar if it is this part of the whole time, and this many times what its file has for each line.
const PARTS: Millis = 60;
const PAUSE_FACTOR: Millis = 4;
const MAX_BARS: usize = 500;

pub fn spans(index: &Index) -> Vec<Span> {
    let whole = index.columns.total().times.map_or(0, |(from, to)| to - from);
    let ends = index.files.iter().skip(1).map(|next| next.0 - 1).chain([index.columns.len()]);
    let (stretches, mut lines) = (index.files.iter().zip(ends), BTreeMap::<u16, Millis>::new());
    for (&(start, file), end) in stretches.clone() {
        *lines.entry(file).or_default() += Millis::from(end + 1 - start);
    }
    let mut lanes: BTreeMap<u16, Vec<Span>> = BTreeMap::new();
    for (&(start, file), end) in stretches {
        let pause = (whole / PARTS).max((whole * PAUSE_FACTOR / lines[&file].max(1)).min(whole / PAUSE_FACTOR));
        let lane = lanes.entry(file).or_default();
        index.columns.each(start..=end, |line, meta, time| {
            let is_apart = |last: &Span| last.times.zip(time).is_some_and(|(times, time)| time - times.1 > pause);
            if lane.last().is_none_or(|last| is_apart(last) && lane.len() < MAX_BARS) {
                lane.push(bar(lane.first().map_or_else(|| name(index, line), |first| first.lane.clone()), line));
            }
            let Some(last) = lane.last_mut().filter(|_| !meta.is_absent()) else { return };
            last.end = line;
            last.times = time
                .map(|time| last.times.map_or((time, time), |(from, to)| (from.min(time), to.max(time))))
                .or(last.times);
            last.duration = last.times.map(|(from, to)| to - from);
            last.tone = last.tone.or(Some(LevelClass::of(meta.level())).filter(|&class| class == LevelClass::Error));
        });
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

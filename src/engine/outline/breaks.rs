//! Sections for a log that marks none: its restarts, its long silences, or failing those its hours.

use std::cmp::Reverse;

use logpleat_model::{LineNo, Millis, SectionKind, wording};

use crate::{
    dialect::Draft,
    index::Index,
    pattern::{Fold, Patterns},
    text::shorten,
};

/// A restart is the log's opening lines coming again, in order.
const OPENING_RECORDS: usize = 3;
const MIN_RUN_LINES: u32 = 15;
const MAX_RUNS: u32 = 500;
const MIN_SILENCE: Millis = 60_000;
/// A silence is this many times the usual gap between lines.
const SILENCE_FACTOR: Millis = 100;
const MAX_PARTS: usize = 24;
/// A shorter log needs no outline.
const LONG_LOG_LINES: u32 = 1000;
const SAMPLED_LINES: u32 = 2000;
const ROUND_STEPS_IN_SECONDS: [Millis; 12] =
    [1, 10, 60, 300, 900, 1800, 3600, 21_600, 86_400, 604_800, 2_592_000, 31_536_000];

/// From each start to the next.
fn parts(starts: Vec<(LineNo, String)>, index: &Index) -> Vec<Draft> {
    let ends = starts.iter().skip(1).map(|(start, _)| start - 1).chain([index.body().1]);
    let drafts =
        starts.iter().zip(ends).map(|((start, title), end)| Draft::new(SectionKind::Heading, title, *start, end));
    drafts.filter(|_| starts.len() > 1).collect()
}

pub fn restarts(index: &Index, patterns: &Patterns) -> Vec<Draft> {
    let (first, last) = index.body();
    let pattern = |line: LineNo| patterns.of_line(index, line).filter(|_| index.columns.has_header(line));
    let opening = |from: LineNo| (from..=last).take(50).filter_map(pattern).take(OPENING_RECORDS).collect::<Vec<_>>();
    let opener = opening(first);
    // The lines of a loop, or of a log cut from the middle of one, come again too, but far more often.
    let is_rare = |&id: &u32| (2..=MAX_RUNS.min((last - first) / MIN_RUN_LINES)).contains(&patterns.get(id).count);
    let says_so = |&id: &u32| {
        let template = patterns.get(id).template(&index.shapes, "").to_ascii_lowercase();
        ["start", "version", "boot", "launch", "initiali", "enabled", "config"]
            .iter()
            .any(|word| template.contains(word))
    };
    if opener.len() < OPENING_RECORDS || !is_rare(&opener[0]) || !opener.iter().any(says_so) {
        return Vec::new();
    }
    let starts = (first..=last).filter(|&line| pattern(line) == Some(opener[0]) && opening(line)[..] == opener[..]);
    let title = |(number, line): (usize, LineNo)| {
        if number == 0 { (first, "First start".to_owned()) } else { (line, format!("Restart {number}")) }
    };
    parts(starts.enumerate().map(title).collect(), index)
}

/// These are found after the folds, and start only between them.
pub fn by_time(index: &Index, patterns: &Patterns, folds: &[Fold]) -> Vec<Draft> {
    let ((first, last), columns) = (index.body(), &index.columns);
    if last - first < LONG_LOG_LINES || !index.gaps.is_empty() {
        return Vec::new();
    }
    let mut starts = silences(index).or_else(|| round_times(index)).unwrap_or_else(|| {
        let step = 10_u32.pow((last - first).ilog10()).max(LONG_LOG_LINES / 2);
        (first..=last)
            .step_by(step as usize)
            .map(|line| (line, format!("From line {}", wording::number(line))))
            .collect()
    });
    for (line, _) in starts.iter_mut().skip(1) {
        let fold = folds[..folds.partition_point(|fold| fold.start < *line)].last().filter(|fold| fold.end >= *line);
        *line = fold.map_or(columns.record_start(*line), |fold| fold.end + 1);
    }
    starts.dedup_by(|next, before| next.0 <= before.0 + MIN_RUN_LINES || next.0 + MIN_RUN_LINES > last);
    let mut drafts = parts(starts, index);
    for draft in &mut drafts {
        let sample = (draft.start..=draft.end).step_by(((draft.end - draft.start) / SAMPLED_LINES + 1) as usize);
        let mut ids: Vec<u32> = sample.filter_map(|line| patterns.of_line(index, line)).collect();
        ids.sort_unstable();
        let commonest = ids
            .chunk_by(|one, next| one == next)
            .max_by_key(|same| same.len())
            .filter(|same| same.len() * 3 >= ids.len());
        draft.title.extend(
            commonest.map(|same| format!(": {}", shorten(&patterns.get(same[0]).template(&index.shapes, "…"), 60))),
        );
    }
    drafts
}

fn timed_lines(index: &Index) -> impl Iterator<Item = (LineNo, Millis)> {
    let (first, last) = index.body();
    (first..=last).filter_map(|line| Some((line, index.columns.time(line)?)))
}

fn silences(index: &Index) -> Option<Vec<(LineNo, String)>> {
    let (from, to) = index.columns.total().times?;
    let least = MIN_SILENCE
        .max(((to - from) / Millis::from(index.tally.clock.timed_lines.max(1)) * SILENCE_FACTOR).min((to - from) / 20));
    let mut before = None;
    let gaps = timed_lines(index).filter_map(|(line, time)| Some((line, (time - before.replace(time)?).abs())));
    let mut gaps: Vec<(LineNo, Millis)> = gaps.filter(|gap| gap.1 >= least).take(10_000).collect();
    gaps.sort_by_key(|gap| Reverse(gap.1));
    gaps.truncate(MAX_PARTS - 1);
    gaps.sort_unstable();
    let after = gaps.iter().map(|&(line, gap)| (line, format!("After {} of silence", wording::duration(gap))));
    (!gaps.is_empty()).then(|| [(index.body().0, "Beginning".to_owned())].into_iter().chain(after).collect())
}

fn round_times(index: &Index) -> Option<Vec<(LineNo, String)>> {
    let (from, to) =
        index.columns.total().times.filter(|_| index.tally.clock.timed_lines >= index.columns.len() / 4)?;
    let step = ROUND_STEPS_IN_SECONDS
        .iter()
        .map(|seconds| seconds * 1000)
        .find(|step| (to - from) / step < MAX_PARTS as Millis / 2)?;
    let (mut starts, mut seen) = (Vec::new(), Vec::new());
    for (line, time) in timed_lines(index) {
        if !seen.iter().rev().any(|&slot| slot == time / step) {
            let day = if wording::same_day(from, to) { String::new() } else { index.tally.clock.date(time, false) };
            starts.push((
                if seen.is_empty() { index.body().0 } else { line },
                format!("From {day}{}", wording::clock(time)),
            ));
            seen.push(time / step);
        }
    }
    (starts.len() > 1).then_some(starts)
}

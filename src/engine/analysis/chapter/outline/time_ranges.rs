//! Sections for a long log with no other structure. It is split at long silences, or else at round times.

use std::cmp::Reverse;

use logpleat_model::{LineNo, Millis, SectionKind, SortOn, format, sort_with};

use crate::{
    analysis::pattern::Patterns,
    read::{dialect::SectionDraft, index::Index},
};

/// A shorter section is not worth splitting off.
const MIN_PART_LINES: u32 = 15;
const MIN_SILENCE: Millis = 60_000;
/// A silence is this many times the average gap between lines, or a twentieth of the log's time if that is less.
const SILENCE_FACTOR: Millis = 100;
/// The longest silences are chosen among this many first ones.
const MAX_SILENCES: usize = 10_000;
const MAX_PARTS: usize = 24;
/// A shorter log needs no outline.
const LONG_LOG_LINES: u32 = 1000;
/// A section's title names its commonest message, judged from about this many of its lines.
const SAMPLED_LINES: u32 = 2000;
const ROUND_STEPS_IN_SECONDS: [Millis; 12] =
    [1, 10, 60, 300, 900, 1800, 3600, 21_600, 86_400, 604_800, 2_592_000, 31_536_000];

pub fn drafts(index: &Index, patterns: &Patterns) -> Vec<SectionDraft> {
    let ((first, last), columns) = (index.body(), &index.columns);
    let is_one_message = patterns.all.first().is_some_and(|pattern| pattern.count > (last - first) / 10 * 9);
    if last - first < LONG_LOG_LINES || !index.gaps.is_empty() || is_one_message || !index.clock.breaks.is_empty() {
        return Vec::new();
    }

    let between_records = |mut starts: PartStarts| {
        starts.iter_mut().for_each(|(line, _)| *line = columns.record_start(*line));
        starts.dedup_by(|next, before| next.0 <= before.0 + MIN_PART_LINES || next.0 + MIN_PART_LINES > last);
        Some(split_at(starts, index)).filter(|drafts| !drafts.is_empty())
    };
    let mut drafts = [silences, round_times].iter().find_map(|find| between_records(find(index)?)).unwrap_or_default();
    for draft in &mut drafts {
        let sample = (draft.start..=draft.end).step_by(((draft.end - draft.start) / SAMPLED_LINES + 1) as usize);
        let mut ids: Vec<u32> = sample.filter_map(|line| patterns.of_line(index, line)).collect();
        ids.sort_unstable();
        let commonest = ids
            .chunk_by(|one, next| one == next)
            .max_by_key(|same| same.len())
            .filter(|same| same.len() * 2 > ids.len());
        draft.title.extend(commonest.map(|same| format!(", mostly: {}", patterns.title(same[0], &index.shapes, 60))));
    }
    drafts
}

/// The first line and the title of each of a series of sections.
type PartStarts = Vec<(LineNo, String)>;

/// Returns a section from each start to the next, or none if there is only one start.
fn split_at(starts: PartStarts, index: &Index) -> Vec<SectionDraft> {
    if starts.len() < 2 {
        return Vec::new();
    }
    let ends = starts.iter().skip(1).map(|(start, _)| start - 1).chain([index.body().1]);
    let draft =
        |((start, title), end): (&(LineNo, String), LineNo)| SectionDraft::new(SectionKind::Phase, title, *start, end);
    starts.iter().zip(ends).map(draft).collect()
}

fn silences(index: &Index) -> Option<PartStarts> {
    let (from, to) = index.columns.total().times?;
    let min_gap = MIN_SILENCE
        .max(((to - from) / Millis::from(index.stats.clock.timed_lines.max(1)) * SILENCE_FACTOR).min((to - from) / 20));
    let mut before: Option<Millis> = None;
    let mut gaps: Vec<(LineNo, Millis)> = Vec::new();
    for (lines, stats) in index.columns.blocks(index.body().0..=index.body().1) {
        let Some((earliest, latest)) = stats.times else { continue };
        if before.is_some_and(|before| latest.max(before) - earliest.min(before) < min_gap) {
            before = lines.rev().find_map(|line| index.columns.time(line)).or(before);
            continue;
        }
        index.columns.for_each_line(lines, |line, _, time| {
            let gap = time.and_then(|time| Some((time - before.replace(time)?).abs()));
            if let Some(gap) = gap.filter(|&gap| gap >= min_gap && gaps.len() < MAX_SILENCES) {
                gaps.push((line, gap));
            }
        });
    }
    gaps.sort_on(|gap| Reverse(gap.1));
    gaps.truncate(MAX_PARTS - 1);
    sort_with(&mut gaps, Ord::cmp);
    let after = gaps.iter().map(|&(line, gap)| (line, format!("After {} of silence", format::duration(gap))));
    (!gaps.is_empty()).then(|| [(index.body().0, "Beginning".to_owned())].into_iter().chain(after).collect())
}

fn round_times(index: &Index) -> Option<PartStarts> {
    if index.stats.clock.timed_lines < index.columns.len() / 4 {
        return None;
    }
    let (from, to) = index.columns.total().times?;
    let step = ROUND_STEPS_IN_SECONDS
        .iter()
        .map(|seconds| seconds * 1000)
        .find(|step| (to - from) / step < MAX_PARTS as Millis / 2)?;
    let (mut starts, mut seen) = (Vec::new(), Vec::new());
    for (lines, stats) in index.columns.blocks(index.body().0..=index.body().1) {
        if stats.times.is_none_or(|(from, to)| from / step == to / step && seen.contains(&(from / step))) {
            continue;
        }
        for (line, time) in lines.filter_map(|line| Some((line, index.columns.time(line)?))) {
            if !seen.iter().rev().any(|&slot| slot == time / step) {
                let day = if format::same_day(from, to) { String::new() } else { index.stats.clock.date(time, false) };
                starts.push((
                    if seen.is_empty() { index.body().0 } else { line },
                    format!("From {day}{}", format::clock(time)),
                ));
                seen.push(time / step);
            }
        }
    }
    (starts.len() > 1).then_some(starts)
}

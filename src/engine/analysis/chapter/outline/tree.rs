//! Nests section drafts into one tree, and measures each section's lines and time.

use std::cmp::Reverse;

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis, Section, SectionKind, SortOn, Status};

use super::{batches, status};
use crate::{
    analysis::message::{Message, Says},
    read::{dialect::SectionDraft, index::Index},
};

/// Sections past this many are left out, those that did not fail first. Their lines are still shown.
pub const MAX_SECTIONS: usize = 50_000;
/// Sections nested deeper than this are left out.
const MAX_DEPTH: u8 = 15;

/// Returns the sections in reading order. `drafts` may be in any order, and may cross each other.
/// Without `has_clock`, a section has only the times that its draft states.
pub fn build(mut drafts: Vec<SectionDraft>, index: &Index, has_clock: bool) -> Vec<Section> {
    drafts.retain(|draft| draft.start <= draft.end && draft.end <= index.columns.len());
    drafts.extend(surrounding_text(&drafts, index));
    nest(&mut drafts);
    status::propagate(&mut drafts);
    batches::add_batches(&mut drafts);
    truncate(&mut drafts);

    let (mut first_segments, top_level) = (HashMap::default(), drafts.iter().filter(|draft| draft.depth == 0).count());
    // A single top-level section starts open, or the page would show nothing else.
    let first_is_lone = top_level == 1 && drafts.len() > 1;
    let section = |(at, draft): (usize, SectionDraft)| {
        let interleave_id =
            draft.interleave_id.map(|interleave_id| *first_segments.entry(interleave_id).or_insert(at as u32));
        let section = measure(draft, index, has_clock);
        Section { interleave_id, suggested_open: section.suggested_open || (first_is_lone && at == 0), ..section }
    };
    drafts.into_iter().enumerate().map(section).collect()
}

/// Sorts the drafts into reading order and sets their depths. Drafts with the same lines nest by rank, then by kind,
/// then in the order given. Where two cross, the one with the higher rank is cut to fit.
fn nest(drafts: &mut Vec<SectionDraft>) {
    drafts.sort_on(|draft| {
        (draft.start, Reverse(draft.end), draft.rank, draft.kind != SectionKind::Stage, draft.kind != SectionKind::Task)
    });
    let mut parents = Vec::<usize>::new();
    for at in 0..drafts.len() {
        let SectionDraft { start, end, rank, .. } = drafts[at];
        let is_outranked = |parent: &SectionDraft| parent.end < end && parent.rank > rank && parent.start < start;
        while let Some(parent) = parents.pop_if(|parent| drafts[*parent].end < start || is_outranked(&drafts[*parent]))
        {
            drafts[parent].end = drafts[parent].end.min(start - 1);
        }
        drafts[at].end = parents.last().map_or(end, |&parent| end.min(drafts[parent].end));
        drafts[at].depth = parents.len() as u8;
        if drafts[at].depth < MAX_DEPTH {
            parents.push(at);
        }
    }
    drafts.retain(|draft| draft.depth < MAX_DEPTH);
}

/// Cuts the drafts down to [`MAX_SECTIONS`]. Failures are kept first, then outer sections, then earlier ones.
fn truncate(drafts: &mut Vec<SectionDraft>) {
    if drafts.len() <= MAX_SECTIONS {
        return;
    }
    let mut order: Vec<usize> = (0..drafts.len()).collect();
    order
        .sort_on(|&at| (drafts[at].status != Some(Status::Failed) || drafts[at].exemption.is_some(), drafts[at].depth));
    let mut is_kept = vec![false; drafts.len()];
    order[..MAX_SECTIONS].iter().for_each(|&at| is_kept[at] = true);
    let mut is_kept = is_kept.into_iter();
    drafts.retain(|_| is_kept.next() == Some(true));
    drafts.shrink_to_fit();
}

fn measure(draft: SectionDraft, index: &Index, has_clock: bool) -> Section {
    let SectionDraft {
        timed_by_lines,
        is_report,
        starts_open,
        title,
        kind,
        start,
        end,
        status,
        exemption,
        failure_line,
        stated_duration,
        times,
        titled_by_line,
        unfinished,
        resumes,
        depth,
        ..
    } = draft;
    let stats = index.columns.stats(start..=end);
    let of_lines = |(first, last): (LineNo, LineNo)| index.columns.time(first).zip(index.columns.time(last));
    let times = times.or(timed_by_lines.and_then(of_lines).filter(|(from, to)| from < to));
    let own_times = if has_clock { stats.times } else { None };
    let is_measurable = |(from, to): &(Millis, Millis)| from < to && !is_report && index.has_early_time(start..=end);
    let measured = times.or(own_times.filter(is_measurable)).map(|(from, to)| to - from);
    let measured = measured.filter(|_| !index.clock.has_break_in(start..=end));
    let suggested_open = match (status, kind) {
        (Some(status), _) => status == Status::Failed && exemption.is_none(),
        (None, SectionKind::Fixture) => stats.counts.errors() > 0 && end - start < 200,
        (None, SectionKind::Stage | SectionKind::Group | SectionKind::Batch) => unfinished,
        (None, SectionKind::Surround) => start > 1 && may_mention_failure(index, start, end),
        _ => true,
    };
    let (time, duration, counts) =
        (times.or(own_times).map(|times| times.0), stated_duration.or(measured), stats.counts);
    let failure_line = failure_line.map(|line| line.clamp(start, end));
    Section {
        title,
        kind,
        start,
        end,
        depth,
        status,
        exemption,
        failure_line,
        interleave_id: None,
        resumes,
        counts,
        time,
        duration,
        unfinished,
        titled_by_line,
        suggested_open: starts_open.unwrap_or(suggested_open),
    }
}

/// Whether any of the lines may mention a failure. Text after a log then starts open, as it may be a crash.
fn may_mention_failure(index: &Index, start: LineNo, end: LineNo) -> bool {
    (start..=end).any(|line| Message::at(index, line).says(Says::Suspect))
}

/// Returns sections for any text before and after the log proper.
fn surrounding_text(drafts: &[SectionDraft], index: &Index) -> Vec<SectionDraft> {
    let (first, last) =
        drafts.iter().fold(index.body(), |body, draft| (body.0.min(draft.start), body.1.max(draft.end)));
    let sides = [("Other text at the start", 1, first - 1), ("Other text at the end", last + 1, index.columns.len())];
    let has_text =
        |(_, start, end): &(&str, LineNo, LineNo)| (*start..=*end).any(|line| index.columns.shape(line).is_some());
    sides
        .into_iter()
        .filter(has_text)
        .map(|(title, start, end)| SectionDraft::new(SectionKind::Surround, title, start, end))
        .collect()
}

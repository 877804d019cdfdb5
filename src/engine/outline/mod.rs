//! One tree of sections, from markers, phases and the text around the log.

use std::cmp::Reverse;

use logpleat_model::{LineNo, Section, SectionKind, Status};

use crate::{dialect::Draft, index::Index};

/// Sections past this many are left out of the outline; their lines are not.
pub const MAX_SECTIONS: usize = 50_000;
const MAX_DEPTH: usize = 16;

/// Text after a log that has one of these may be a crash or a verdict, so it starts open.
const ALARMS: [&str; 6] = ["panic", "fatal", "error", "exception", "traceback", "fail"];

/// Drafts with the same lines nest in the order given. One that runs out of its parent is cut to fit.
pub fn build(mut drafts: Vec<Draft>, index: &Index) -> Vec<Section> {
    drafts.extend(surround(&drafts, index));
    drafts.sort_by_key(|draft| (draft.start, Reverse(draft.end)));
    let mut sections: Vec<Section> = Vec::new();
    let mut parents: Vec<usize> = Vec::new();
    for mut draft in drafts.into_iter().take(MAX_SECTIONS) {
        while parents.pop_if(|parent| sections[*parent].end < draft.start).is_some() {}
        if parents.len() == MAX_DEPTH {
            continue;
        }
        draft.end = parents.last().map_or(draft.end, |&parent| draft.end.min(sections[parent].end));
        let section = measure(draft, parents.len() as u8, index);
        if section.status == Some(Status::Failed) {
            for &parent in &parents {
                (sections[parent].status, sections[parent].suggested_open) = (section.status, true);
            }
        }
        parents.push(sections.len());
        sections.push(section);
    }
    sections
}

fn measure(draft: Draft, depth: u8, index: &Index) -> Section {
    let Draft { title, kind, start, end, status, stated, times, titled_by_line, unfinished } = draft;
    let stats = index.columns.stats(start..=end);
    let measured = times.or(stats.times.filter(|(from, to)| from < to)).map(|(from, to)| to - from);
    let suggested_open = match (status, kind) {
        (Some(status), _) => status == Status::Failed,
        (None, SectionKind::Fixture) => stats.counts.errors() > 0,
        (None, SectionKind::Surround) => start > 1 && has_alarm(index, start, end),
        _ => true,
    };
    let time = times.or(stats.times).map(|times| times.0);
    let duration = stated.or(measured);
    Section {
        title,
        kind,
        start,
        end,
        depth,
        status,
        counts: stats.counts,
        time,
        duration,
        unfinished,
        titled_by_line,
        suggested_open,
    }
}

fn has_alarm(index: &Index, start: LineNo, end: LineNo) -> bool {
    let mut messages =
        (start..=end).filter_map(|line| index.columns.shape(line)).map(|shape| &index.shapes.get(shape).example);
    messages.any(|message| ALARMS.iter().any(|alarm| message.to_ascii_lowercase().contains(alarm)))
}

fn surround(drafts: &[Draft], index: &Index) -> Vec<Draft> {
    let (first, last) =
        drafts.iter().fold(index.body(), |body, draft| (body.0.min(draft.start), body.1.max(draft.end)));
    let sides = [("Text before the log", 1, first - 1), ("Text after the log", last + 1, index.columns.len())];
    let has_text =
        |(_, start, end): &(&str, LineNo, LineNo)| (*start..=*end).any(|line| index.columns.shape(line).is_some());
    sides
        .into_iter()
        .filter(has_text)
        .map(|(title, start, end)| Draft::new(SectionKind::Surround, title, start, end))
        .collect()
}

//! One tree of sections, from markers, phases and the text around the log.

mod batches;
pub mod breaks;
mod verdicts;

use std::cmp::Reverse;

use foldhash::HashMap;
use logpleat_model::{LineNo, Section, SectionKind, SortOn, Status};

pub use verdicts::first_failure;

use crate::{dialect::Draft, index::Index};

/// Past this many, sections that passed are left out first. Their lines never are.
pub const MAX_SECTIONS: usize = 50_000;
const MAX_DEPTH: usize = 15;

/// Text after a log that has one of these may be a crash or a verdict, so it starts open.
const ALARMS: [&str; 6] = ["panic", "fatal", "error", "exception", "traceback", "fail"];

/// A draft with its place in the tree.
struct Node {
    draft: Draft,
    depth: u8,
}

pub fn build(mut drafts: Vec<Draft>, index: &Index) -> Vec<Section> {
    drafts.retain(|draft| draft.start <= draft.end && draft.end <= index.columns.len());
    drafts.extend(surround(&drafts, index));
    let mut nodes = nest(drafts);
    verdicts::settle(&mut nodes);
    let mut nodes = batches::gather(nodes);
    thin_out(&mut nodes);

    let (mut strands, top_level) = (HashMap::default(), nodes.iter().filter(|node| node.depth == 0).count());
    let has_children: Vec<bool> =
        (0..nodes.len()).map(|at| nodes.get(at + 1).is_some_and(|next| next.depth > nodes[at].depth)).collect();
    let section = |(at, node): (usize, Node)| {
        let strand = node.draft.strand.map(|strand| *strands.entry(strand).or_insert(at as u32));
        // A lone section that is closed would be all there is to see.
        let is_lone = top_level == 1 && at == 0 && has_children[at];
        let section = measure(node, index);
        Section { strand, suggested_open: section.suggested_open || is_lone, ..section }
    };
    nodes.into_iter().enumerate().map(section).collect()
}

/// Drafts with the same lines nest by kind, then in the order given. Where two cross, the weaker is cut to fit.
fn nest(mut drafts: Vec<Draft>) -> Vec<Node> {
    drafts.sort_on(|draft| {
        (draft.start, Reverse(draft.end), draft.rank, draft.kind != SectionKind::Stage, draft.kind != SectionKind::Task)
    });
    let (mut nodes, mut parents) = (Vec::<Node>::with_capacity(drafts.len()), Vec::<usize>::new());
    for mut draft in drafts {
        let gives_way =
            |parent: &Draft| parent.end < draft.end && parent.rank > draft.rank && parent.start < draft.start;
        while let Some(parent) =
            parents.pop_if(|parent| nodes[*parent].draft.end < draft.start || gives_way(&nodes[*parent].draft))
        {
            nodes[parent].draft.end = nodes[parent].draft.end.min(draft.start - 1);
        }
        if parents.len() < MAX_DEPTH {
            draft.end = parents.last().map_or(draft.end, |&parent| draft.end.min(nodes[parent].draft.end));
            nodes.push(Node { draft, depth: parents.len() as u8 });
            parents.push(nodes.len() - 1);
        }
    }
    nodes
}

/// Keeps what holds a failure, and of the rest the outer and earlier ones.
fn thin_out(nodes: &mut Vec<Node>) {
    if nodes.len() <= MAX_SECTIONS {
        return;
    }
    let mut order: Vec<usize> = (0..nodes.len()).collect();
    order.sort_on(|&at| {
        (nodes[at].draft.status != Some(Status::Failed) || nodes[at].draft.excuse.is_some(), nodes[at].depth)
    });
    let mut is_kept = vec![false; nodes.len()];
    order[..MAX_SECTIONS].iter().for_each(|&at| is_kept[at] = true);
    let mut is_kept = is_kept.into_iter();
    nodes.retain(|_| is_kept.next() == Some(true));
}

fn measure(Node { draft, depth }: Node, index: &Index) -> Section {
    let Draft {
        title,
        kind,
        start,
        end,
        status,
        excuse,
        focus,
        stated,
        times,
        titled_by_line,
        unfinished,
        resumes,
        ..
    } = draft;
    let stats = index.columns.stats(start..=end);
    let measured = times.or(stats.times.filter(|(from, to)| from < to)).map(|(from, to)| to - from);
    let suggested_open = match (status, kind) {
        (Some(status), _) => status == Status::Failed && excuse.is_none(),
        (None, SectionKind::Fixture) => stats.counts.errors() > 0 && end - start < 200,
        (None, SectionKind::Stage | SectionKind::Group | SectionKind::Batch) => unfinished,
        (None, SectionKind::Surround) => start > 1 && has_alarm(index, start, end),
        _ => true,
    };
    let (time, duration, counts) = (times.or(stats.times).map(|times| times.0), stated.or(measured), stats.counts);
    let focus = focus.map(|focus| focus.clamp(start, end));
    Section {
        title,
        kind,
        start,
        end,
        depth,
        status,
        excuse,
        focus,
        strand: None,
        resumes,
        counts,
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

//! The chapters that the reader asks for: one from each line that has certain words.

use logpleat_model::{LineNo, SPLIT_WILDCARD, SectionKind};

use super::{
    outline::MAX_SECTIONS,
    part,
    run::{Run, run_of},
};
use crate::{
    analysis::{
        fold::{Block, block_at},
        pattern::Patterns,
    },
    read::{dialect::SectionDraft, index::Index},
};

/// Only this many chapters are titled by their own line, because that needs a read. The others are numbered.
const MAX_READ_TITLES: usize = 2000;

/// Whether `message` has the pieces of `split` in their order.
fn matches(message: &str, split: &str) -> bool {
    split
        .split(SPLIT_WILDCARD)
        .map(str::trim)
        .try_fold(message, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some()
}

pub fn drafts(index: &Index, patterns: &Patterns, split: &str, runs: &[Run], blocks: &[Block]) -> Vec<SectionDraft> {
    if split.trim().is_empty() {
        return Vec::new();
    }
    // A pattern's text has the words that the page shows for it, such as a request's route, and a shape has its names.
    let of_patterns: Vec<bool> =
        patterns.iter().map(|(id, _)| matches(&patterns.template(id, &index.shapes, ""), split)).collect();
    let shapes = (0..).zip(&index.shapes.all);
    let is_wanted: Vec<bool> = shapes
        .map(|(id, shape)| {
            shape.count > 0 && (of_patterns[patterns.of_shape(id) as usize] || matches(&shape.example, split))
        })
        .collect();
    let begins = |&line: &LineNo| {
        index.columns.record_shape(line).is_some_and(|shape| is_wanted[shape as usize])
            && block_at(blocks, line).is_none_or(|block| block.start == line)
    };
    let starts: Vec<LineNo> = (1..=index.columns.len()).filter(begins).take(MAX_SECTIONS).collect();
    let draft = |(at, &start): (usize, &LineNo)| {
        let (run, next) = (run_of(runs, start), starts.get(at + 1).copied());
        let title = (at < MAX_READ_TITLES).then(|| part::title(index, start)).flatten();
        let title = title.unwrap_or_else(|| format!("Part {}", at + 1));
        let next = next.filter(|&next| next <= run.end);
        let draft = SectionDraft::new(SectionKind::Heading, title, start, next.map_or(run.end, |next| next - 1));
        SectionDraft { timed_by_lines: next.and_then(|next| part::timed_until(index, start, next)), ..draft }
    };
    starts.iter().enumerate().map(draft).collect()
}

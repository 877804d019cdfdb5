//! Orders lines for an export that has room for only some, most important first.

use std::cmp::Reverse;

use foldhash::HashSet;
use logpleat_model::{FIRST_FINDINGS, LineNo, SortOn};

use super::{LogRef, PickedLines, ViewLines};
use crate::analysis::{finding::MAX_EVIDENCE, message::Message};

/// The first of these rows come before the lines around the evidence, and the rest after.
const TOP_ROWS: usize = 12;
const SCREEN_ROWS: usize = 50;
const LAST_LINES: usize = 4;

pub struct Priority<'a> {
    pub log_ref: LogRef<'a>,
    /// The line at the top of the screen.
    pub anchor: LineNo,
    /// The causes, the marks, the selection and the like.
    pub essential: &'a [LineNo],
    pub supporting: &'a [LineNo],
    pub max_lines: usize,
}

impl Priority<'_> {
    /// Orders the `picked` lines: the essential ones, the evidence, the screen, the supporting ones, the last ones, the
    /// first of each kind of trouble from the gravest down, the `hits`, and then the rest by distance from the screen.
    pub fn of_rows(&self, picked: &PickedLines, hits: impl Iterator<Item = LineNo>) -> Vec<LineNo> {
        let Self { log_ref, anchor, max_lines, .. } = *self;
        let (mut shapes, gravity) = (HashSet::default(), |line: LineNo| Message::at(log_ref.index, line).urgency());
        let mut grave: Vec<LineNo> = picked
            .lines()
            .filter(|&line| shapes.insert(log_ref.index.columns.shape(line)) && gravity(line) > 0)
            .collect();
        grave.sort_on(|&line| (Reverse(gravity(line)), line.abs_diff(anchor)));
        let from_anchor = || picked.lines().skip_while(|&line| line < anchor);
        let backwards = || picked.ranges.iter().rev().flat_map(|&(start, end)| (start..=end).rev());
        let mut near: Vec<LineNo> = backwards().skip_while(|&line| line >= anchor).take(max_lines).collect();
        near.extend(from_anchor().take(max_lines));
        near.sort_on(|line| line.abs_diff(anchor));

        let first = (self.essential.iter().copied().chain(evidence(log_ref)))
            .chain(from_anchor().take(TOP_ROWS))
            .chain(self.supporting.iter().copied())
            .chain(from_anchor().take(SCREEN_ROWS))
            .filter(|&line| picked.contains(line));
        self.distinct(first.chain(backwards().take(LAST_LINES)).chain(grave).chain(hits).chain(near))
    }

    /// Orders all lines that a view shows: its rows, which are `picked`, and then what is closed. The smallest folds
    /// come first, so that as many as possible can be opened.
    pub fn of_view(&self, lines: &ViewLines, picked: &PickedLines) -> Vec<LineNo> {
        let hits = lines.hits.iter().flat_map(|hits| (0..hits.count()).filter_map(|rank| hits.select(rank)));
        let rows = self.of_rows(picked, hits.filter(|&line| lines.shown.contains(line)));
        let mut closed = Vec::from_iter(&lines.closed);
        closed.sort_on(|closed| lines.shown.count_in(closed.start, closed.end));
        let inside =
            closed.iter().flat_map(|closed| closed.start..=closed.end).filter(|&line| lines.shown.contains(line));
        self.distinct(rows.into_iter().chain(inside))
    }

    /// Keeps the first of each line, up to the limit.
    pub fn distinct(&self, lines: impl Iterator<Item = LineNo>) -> Vec<LineNo> {
        let mut seen = HashSet::default();
        lines.filter(|&line| seen.insert(line)).take(self.max_lines).collect()
    }
}

/// The best line of each finding on the first screen, then the second best, and so on.
pub fn evidence(log_ref: LogRef<'_>) -> impl Iterator<Item = LineNo> {
    let findings =
        move || log_ref.analysis.into_iter().flat_map(|analysis| &analysis.overview.findings).take(FIRST_FINDINGS);
    (0..MAX_EVIDENCE).flat_map(move |nth| findings().filter_map(move |finding| Some(finding.evidence.get(nth)?.line)))
}

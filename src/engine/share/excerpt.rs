//! Chooses the lines that an export carries.

use logpleat_model::{FIRST_FINDINGS, LineNo, RowKey, ShareScope, View};

use crate::{
    explore::view::{LogRef, PickedLines, Priority, ViewLines},
    read::{
        index::{Digest, DigestFinding},
        source::ReadError,
    },
};

/// An excerpt that is fitted to a length has this many lines on each side of the evidence and the marks.
const CONTEXT_LINES: LineNo = 3;
/// Only lines that repeat exactly take less than half a character of a link.
const MAX_LINES_PER_CHAR: usize = 2;

/// The lines that every excerpt holds if it has room, most important first.
pub struct KeyLines {
    /// The first line of each mark, causes first, and the best line of each finding on the first screen.
    pub essential: Vec<LineNo>,
    /// The rest of the evidence and of the marks, and what is new since the good run.
    supporting: Vec<LineNo>,
}

impl KeyLines {
    pub fn new(digest: &Digest, view: &View, last: LineNo) -> Self {
        let (first, later) = digest.findings.split_at(digest.findings.len().min(FIRST_FINDINGS));
        let best = |findings: &[DigestFinding]| {
            findings.iter().filter_map(|finding| finding.lines.first().copied()).collect::<Vec<_>>()
        };
        let evidence =
            |findings: &[DigestFinding]| findings.iter().flat_map(|finding| finding.lines.clone()).collect::<Vec<_>>();
        let new_lines = digest.new_lines.iter().flatten().map(|new| new.0).collect();
        let marked = view.marks.iter().flat_map(|mark| mark.start..=mark.end.min(last)).collect();
        Self {
            essential: view.causes().chain(&view.marks).map(|mark| mark.start).chain(best(first)).collect(),
            supporting: [evidence(first), new_lines, best(later), evidence(later), marked].concat(),
        }
    }

    /// Returns the lines of `scope`, with the key lines.
    pub fn pick(&self, log_ref: LogRef, lines: &ViewLines, scope: ShareScope) -> PickedLines {
        let mut picked = PickedLines::new(log_ref, lines, scope);
        picked.include(log_ref.index, self.essential.iter().chain(&self.supporting).copied());
        picked
    }

    /// Returns the folded view, and as many lines as a link of `limit` characters could hold, most important first. The
    /// lines that the filters hide come last. `at` is the row at the top of the screen.
    pub fn rank(
        &self,
        log_ref: LogRef,
        lines: &ViewLines,
        at: Option<RowKey>,
        limit: usize,
    ) -> Result<(PickedLines, Vec<LineNo>), ReadError> {
        let (view, max_lines) = (&lines.view, limit * MAX_LINES_PER_CHAR);
        let failure = log_ref.analysis.and_then(|analysis| analysis.overview.failure);
        let selected = view.selection.into_iter().flat_map(|(start, end)| start..=end.min(lines.shown.len()));
        let selected = selected.filter(|&line| lines.shown.contains(line)).take(max_lines);
        let around = |&line: &LineNo| line.saturating_sub(CONTEXT_LINES)..=line.saturating_add(CONTEXT_LINES);
        let context = self.essential.iter().chain(&self.supporting).flat_map(around);
        // Context that a fold hides would split it, so only rows count.
        let rows = PickedLines::new(log_ref, lines, ShareScope::Chat);
        let essential: Vec<LineNo> = self.essential.iter().copied().chain(selected).collect();
        let supporting: Vec<LineNo> =
            self.supporting.iter().copied().chain(context.filter(|&line| rows.contains(line))).collect();
        let anchor = at.or(failure).map_or(1, |at| at.line);
        let priority = Priority { log_ref, anchor, essential: &essential, supporting: &supporting, max_lines };
        let mut picked = rows;
        picked.include(log_ref.index, self.essential.iter().chain(&self.supporting).copied());
        let mut ranked = priority.of_view(lines, &picked);
        if view.is_filtered() && ranked.len() < max_lines {
            let unfiltered = ViewLines::new(log_ref, &View::default())?;
            let hidden = priority.of_view(&unfiltered, &self.pick(log_ref, &unfiltered, ShareScope::Chat));
            ranked = priority.distinct(ranked.into_iter().chain(hidden));
        }
        Ok((picked, ranked))
    }
}

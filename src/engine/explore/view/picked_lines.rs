//! Chooses the lines of a view that go into an export.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::HashSet;
use logpleat_model::{FIRST_FINDINGS, LineNo, ShareScope, SortOn, View, format};

use super::{
    LogRef,
    filter::ShownLines,
    layout::{RowItem, RowLayout},
    stretches,
};
use crate::{
    analysis::{
        finding::MAX_EVIDENCE,
        fold::{Member, Tally, traces},
        message::Message,
        pattern::Patterns,
    },
    explore::query::LineSet,
    read::{index::Index, source::ReadError},
};

/// A gap row would save nothing on fewer lines than this.
const MIN_GAP_LINES: u32 = 3;
/// The most marker lines that are kept of a closed section.
const MAX_MARKERS: usize = 12;
/// How many lines each group contributes to the ranking. This is about half a screen.
const LINES_PER_GROUP: usize = 12;
const LAST_LINES: usize = 4;
const NAMED_PATTERNS: usize = 3;

/// The lines to export, with notes on the omitted ranges.
#[derive(Clone, Default)]
pub struct PickedLines {
    /// Inclusive ranges, sorted and never adjacent.
    pub ranges: Vec<(LineNo, LineNo)>,
    /// The description of each omitted range, such as the size of the fold that it belongs to.
    notes: BTreeMap<(LineNo, LineNo), String>,
}

/// A closed section or fold, and the sample lines that represent it.
struct ClosedRange {
    start: LineNo,
    end: LineNo,
    samples: Vec<LineNo>,
    note: String,
}

impl PickedLines {
    /// Picks the lines in `scope`. For [`ShareScope::Chat`], these are the candidates to pass to `ranked`.
    pub fn new(log_ref: LogRef, view: &View, scope: ShareScope) -> Result<Self, ReadError> {
        let unfiltered = View::default();
        let shown = ShownLines::complete(if scope == ShareScope::Whole { &unfiltered } else { view }, log_ref)?;
        let (with_rows, shown) = (shown.with_rows(view.raw), &shown.lines);
        let (first, last) = match view.selection {
            Some(selection) if scope == ShareScope::Selection => selection,
            _ => (1, shown.len()),
        };
        let notes = log_ref.index.gaps.iter().map(|gap| ((gap.start, gap.end), gap.note.clone())).collect();
        let mut picked = Self { ranges: Vec::new(), notes };

        let mut next = first;
        let is_folded = matches!(scope, ShareScope::Folded | ShareScope::Chat);
        for mut closed in if is_folded { closed_rows(log_ref, view, with_rows) } else { Vec::new() } {
            let marked = view.marks.iter().map(|mark| mark.start);
            closed
                .samples
                .extend(evidence(log_ref).chain(marked).filter(|line| (closed.start..=closed.end).contains(line)));
            closed.samples.sort_unstable();
            closed.samples.dedup();
            let samples = || closed.samples.iter().flat_map(|&line| line..=log_ref.index.columns.last_joined(line));
            picked.extend((next..closed.start).chain(samples()).filter(|&line| shown.contains(line)));
            let edges: Vec<LineNo> = [closed.start - 1].into_iter().chain(samples()).chain([closed.end + 1]).collect();
            let widest = edges.windows(2).max_by_key(|pair| pair[1] - pair[0]).map(|pair| (pair[0] + 1, pair[1] - 1));
            picked.notes.extend(widest.map(|gap| (gap, closed.note)));
            next = closed.end + 1;
        }
        picked.extend((next..=last.min(shown.len())).filter(|&line| shown.contains(line)));
        Ok(picked)
    }

    /// Adds a line if it comes before all others. An excerpt of a table needs the row that names its columns.
    pub fn prepend_line(&mut self, line: LineNo) {
        if self.ranges.first().is_some_and(|first| line < first.0) {
            let later = std::mem::replace(&mut self.ranges, vec![(line, line)]);
            self.extend(later.into_iter().flat_map(|(start, end)| start..=end));
        }
    }

    /// Adds those of `lines` that the log has, each with the lines that are joined to it.
    pub fn include(&mut self, index: &Index, lines: impl Iterator<Item = LineNo>) {
        let columns = &index.columns;
        let present = lines.filter(|&line| (1..=columns.len()).contains(&line) && !columns.is_absent(line));
        let mut ranges = std::mem::take(&mut self.ranges);
        ranges.extend(present.map(|line| (line, columns.last_joined(line))));
        ranges.sort_unstable();
        for (start, end) in ranges {
            match self.ranges.last_mut().filter(|last| last.1 + 1 >= start) {
                Some(last) => last.1 = last.1.max(end),
                None => self.ranges.push((start, end)),
            }
        }
    }

    pub fn overlaps(&self, start: LineNo, end: LineNo) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range.1 < start)).is_some_and(|range| range.0 <= end)
    }

    pub fn contains(&self, line: LineNo) -> bool {
        self.overlaps(line, line)
    }

    /// Returns a copy with these lines, and the same notes.
    pub fn with_lines(&self, lines: &[LineNo]) -> Self {
        let mut lines = lines.to_vec();
        lines.sort_unstable();
        let mut picked = Self { ranges: Vec::new(), notes: self.notes.clone() };
        picked.extend(lines);
        picked
    }

    fn extend(&mut self, lines: impl IntoIterator<Item = LineNo>) {
        for line in lines {
            match self.ranges.last_mut().filter(|range| range.1 + 1 == line) {
                Some(range) => range.1 = line,
                None => self.ranges.push((line, line)),
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = LineNo> + Clone {
        self.ranges.iter().flat_map(|&(start, end)| start..=end)
    }

    pub fn count(&self) -> u32 {
        self.ranges.iter().map(|(start, end)| end - start + 1).sum()
    }

    pub fn count_in(&self, start: LineNo, end: LineNo) -> u32 {
        let later = self.ranges[self.ranges.partition_point(|range| range.1 < start)..].iter();
        later.take_while(|range| range.0 <= end).map(|range| range.1.min(end) - range.0.max(start) + 1).sum()
    }

    pub fn note(&self, start: LineNo, end: LineNo) -> &str {
        // Lines that were added from a fold make its gap shorter.
        let around = self.notes.range(..=(start, LineNo::MAX)).next_back().filter(|(gap, _)| end <= gap.1);
        around.map_or("", |(_, note)| note)
    }

    /// Returns up to `max_lines` lines, most important first: the `essential` lines, the selection, the
    /// evidence, the lines from `anchor` on, the `supporting` lines, the last lines, the first of each kind of
    /// trouble from the gravest down, and then the rest by distance from `anchor`.
    pub fn ranked(
        &self,
        log_ref: LogRef,
        view: &View,
        anchor: LineNo,
        [essential, supporting]: [&[LineNo]; 2],
        max_lines: usize,
    ) -> Vec<LineNo> {
        let (columns, mut seen) = (&log_ref.index.columns, HashSet::default());
        let anchor = view.selection.map_or(anchor, |selection| selection.0);
        let selected = view.selection.into_iter().flat_map(|(start, end)| {
            self.lines().skip_while(move |&line| line < start).take_while(move |&line| line <= end)
        });
        let from_anchor = || self.lines().skip_while(|&line| line < anchor);
        let mut shapes = HashSet::default();
        let gravity = |line: LineNo| Message::at(log_ref.index, line).urgency();
        let mut grave: Vec<LineNo> =
            self.lines().filter(|&line| shapes.insert(columns.shape(line)) && gravity(line) > 0).collect();
        grave.sort_on(|&line| (Reverse(gravity(line)), line.abs_diff(anchor)));
        let is_picked = |line: &LineNo| self.contains(*line);
        let backwards = || self.ranges.iter().rev().flat_map(|&(start, end)| (start..=end).rev());
        let mut near: Vec<LineNo> = backwards().skip_while(|&line| line >= anchor).take(max_lines).collect();
        near.extend(from_anchor().take(max_lines));
        near.sort_on(|line| line.abs_diff(anchor));

        let first = (essential.iter().copied().filter(is_picked).chain(selected))
            .chain(evidence(log_ref).filter(is_picked))
            .chain(from_anchor().take(LINES_PER_GROUP))
            .chain(supporting.iter().copied().filter(is_picked));
        let all = first.chain(backwards().take(LAST_LINES)).chain(grave).chain(near);
        all.filter(|&line| seen.insert(line)).take(max_lines).collect()
    }
}

/// The best line of each finding on the first screen, then the second best, and so on.
fn evidence(log_ref: LogRef<'_>) -> impl Iterator<Item = LineNo> {
    let findings =
        move || log_ref.analysis.into_iter().flat_map(|analysis| &analysis.overview.findings).take(FIRST_FINDINGS);
    (0..MAX_EVIDENCE).flat_map(move |nth| findings().filter_map(move |finding| Some(finding.evidence.get(nth)?.line)))
}

fn closed_rows(log_ref: LogRef, view: &View, shown: &LineSet) -> Vec<ClosedRange> {
    let Some(analysis) = log_ref.analysis else { return Vec::new() };
    let markers = log_ref.index.markers.lines_from(1);
    let (stretches, kept) = (stretches::find(log_ref, view, shown), &analysis.kept_lines);
    let closed = |item: RowItem| match item {
        RowItem::Stretch { stretch, open: false } => {
            let stretch = &stretches[stretch];
            let note = format!(
                "part of a fold ({})",
                like_lines(stretch.tally(log_ref.index, analysis, shown), log_ref.index, &analysis.patterns)
            );
            Some(ClosedRange { start: stretch.start, end: stretch.end, samples: Vec::new(), note })
        }
        RowItem::Block { block, open: false } => {
            let (block, index) = (&analysis.blocks[block], log_ref.index);
            let mut samples =
                if block.is_document() { vec![block.start, block.end] } else { traces::key_lines(index, block) };
            samples.extend(
                kept[kept.partition_point(|&line| line < block.start)..].iter().take_while(|&&line| line <= block.end),
            );
            let note = if block.is_document() { "part of a document" } else { "the rest of the record" }.to_owned();
            Some(ClosedRange { start: block.start, end: block.end, samples, note })
        }
        // Given the marker lines, the recipient's page finds the same section and status.
        RowItem::Header { section, open: false } => {
            let (start, end) = (analysis.sections()[section].start, analysis.sections()[section].end);
            let inside = markers[markers.partition_point(|&line| line < start)..].iter().copied();
            let mut samples: Vec<LineNo> = [start].into_iter().chain(inside.take_while(|&line| line <= end)).collect();
            // Keep the first and last markers, which open and close the section.
            samples.drain(
                samples.len().min(MAX_MARKERS / 2)
                    ..samples.len().saturating_sub(MAX_MARKERS / 2).max(samples.len().min(MAX_MARKERS / 2)),
            );
            samples.dedup();
            Some(ClosedRange { start, end, samples, note: "in a closed section".to_owned() })
        }
        _ => None,
    };
    let is_selected =
        |closed: &ClosedRange| view.selection.is_some_and(|(start, end)| start > closed.start && end < closed.end);
    let saves_rows =
        |closed: &ClosedRange| shown.count_in(closed.start, closed.end) >= closed.samples.len() as u32 + MIN_GAP_LINES;
    RowLayout::new(log_ref, view, &stretches, shown)
        .items()
        .filter_map(closed)
        .filter(|closed| saves_rows(closed) && !is_selected(closed))
        .collect()
}

/// Counts the leading patterns, and names each by its first line: `150 like line 7 every 8 s, 3 others`. The words hold
/// no log text, so they need no masking.
pub fn like_lines(tally: &Tally, index: &Index, patterns: &Patterns) -> String {
    let leading = tally.leading(index, patterns);
    let are_alike = |member: &&&Member| !index.shapes.get(patterns.get(member.pattern).shape).is_overflow;
    let (named, others) = leading.split_at(leading.iter().take(NAMED_PATTERNS).take_while(are_alike).count());
    let named = named.iter().map(|member| {
        let rhythm = member.gaps.rhythm().map(|rhythm| format!(" {}", format::rhythm(rhythm))).unwrap_or_default();
        format!("{} like line {}{rhythm}", format::number(member.count), patterns.get(member.pattern).first)
    });
    let others = (!others.is_empty()).then(|| format::count(others.iter().map(|member| member.count).sum(), "other"));
    if leading.is_empty() { "no message".to_owned() } else { named.chain(others).collect::<Vec<_>>().join(", ") }
}

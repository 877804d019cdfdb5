//! Chooses the lines of a view that go into an export.

use std::collections::BTreeMap;

use logpleat_model::{LineNo, ShareScope, sort_with};

use super::{LogRef, ViewLines, priority::evidence};
use crate::read::index::Index;

/// The lines to export, with notes on the omitted ranges.
#[derive(Clone, Default)]
pub struct PickedLines {
    /// Inclusive ranges, sorted and never adjacent.
    pub ranges: Vec<(LineNo, LineNo)>,
    /// The description of each omitted range, such as the size of the fold that it belongs to.
    notes: BTreeMap<(LineNo, LineNo), String>,
}

impl PickedLines {
    /// Picks every line that the log has.
    pub fn all(index: &Index) -> Self {
        let mut picked = Self::none(index);
        picked.extend((1..=index.columns.len()).filter(|&line| !index.columns.is_absent(line)));
        picked
    }

    fn none(index: &Index) -> Self {
        Self {
            ranges: Vec::new(),
            notes: index.gaps.iter().map(|gap| ((gap.start, gap.end), gap.note.clone())).collect(),
        }
    }

    /// Picks the lines in `scope`. [`ShareScope::Chat`] starts from those of the folded view.
    pub fn new(log_ref: LogRef, ViewLines { view, shown, closed, .. }: &ViewLines, scope: ShareScope) -> Self {
        let (mut next, last) = match view.selection {
            Some(selection) if scope == ShareScope::Selection => selection,
            _ if scope == ShareScope::Whole => return Self::all(log_ref.index),
            _ => (1, shown.len()),
        };
        let (mut picked, is_folded) =
            (Self::none(log_ref.index), matches!(scope, ShareScope::Folded | ShareScope::Chat));
        let cited: Vec<LineNo> = evidence(log_ref).chain(view.marks.iter().map(|mark| mark.start)).collect();
        for closed in closed.iter().filter(|_| is_folded) {
            let mut samples = closed.samples.clone();
            samples.extend(cited.iter().filter(|line| (closed.start..=closed.end).contains(line)));
            samples.sort_unstable();
            samples.dedup();
            let samples = || samples.iter().flat_map(|&line| line..=log_ref.index.columns.last_joined(line));
            picked.extend((next..closed.start).chain(samples()).filter(|&line| shown.contains(line)));
            let edges: Vec<LineNo> = [closed.start - 1].into_iter().chain(samples()).chain([closed.end + 1]).collect();
            let widest = edges.windows(2).max_by_key(|pair| pair[1].saturating_sub(pair[0]));
            picked.notes.extend(widest.map(|pair| ((pair[0] + 1, pair[1] - 1), closed.note.clone())));
            next = closed.end + 1;
        }
        picked.extend((next..=last.min(shown.len())).filter(|&line| shown.contains(line)));
        picked
    }

    /// Adds those of `lines` that the log has, and completes each line that was written in pieces.
    pub fn include(&mut self, index: &Index, lines: impl Iterator<Item = LineNo>) {
        let columns = &index.columns;
        let present = lines.filter(|&line| (1..=columns.len()).contains(&line) && !columns.is_absent(line));
        let mut ranges = std::mem::take(&mut self.ranges);
        ranges.extend(present.map(|line| (line, line)));
        for (start, end) in &mut ranges {
            (*start, *end) =
                ((1..=*start).rfind(|&line| !columns.is_joined(line)).unwrap_or(1), columns.last_joined(*end));
        }
        sort_with(&mut ranges, Ord::cmp);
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

    /// The ranges between the picked ones, in a log that ends at `last`.
    pub fn gaps(&self, last: LineNo) -> impl Iterator<Item = (LineNo, LineNo)> {
        let starts = [1].into_iter().chain(self.ranges.iter().map(|range| range.1 + 1));
        starts.zip(self.ranges.iter().map(|range| range.0 - 1).chain([last])).filter(|(start, end)| start <= end)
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
}

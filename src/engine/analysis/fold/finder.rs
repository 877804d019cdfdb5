//! Finds documents, cycles and mixes in one pass from the first line to the last.

use logpleat_model::{FoldKind, LineNo, Section};

use super::{Fold, borders::borders, documents::DocumentFinder, samples::is_worth_folding, sequence::PatternSequence};
use crate::{analysis::pattern::Patterns, read::index::Index};

pub struct FoldFinder {
    /// The borders still ahead, the nearest last.
    borders: Vec<LineNo>,
    documents: DocumentFinder,
    next_line: LineNo,
    pub folds: Vec<Fold>,
}

impl FoldFinder {
    pub fn new(index: &Index, sections: &[Section]) -> Self {
        let mut borders = borders(index, sections);
        borders.reverse();
        Self { borders, documents: DocumentFinder::new(index), next_line: 1, folds: Vec::new() }
    }

    /// Examines about `lines` more lines. Returns true once the whole log is done.
    #[inline(never)]
    pub fn step(&mut self, index: &Index, patterns: &Patterns, lines: u32) -> bool {
        let last = index.columns.len();
        let stop = last.min(self.next_line.saturating_add(lines));
        let sequence = PatternSequence::new(index, patterns, self.next_line, stop);
        while self.next_line <= stop {
            while self.borders.pop_if(|border| *border <= self.next_line).is_some() {}
            let (start, limit) = (self.next_line, self.borders.last().map_or(last, |border| last.min(border - 1)));
            let document =
                self.documents.find_end(index, start, limit).map(|end| Fold::new(FoldKind::Document, start, end));
            let fold = document.or_else(|| sequence.find_repeat(start, limit));
            self.next_line = fold.as_ref().map_or(start, |fold| fold.end) + 1;
            self.folds.extend(fold.filter(|fold| is_worth_folding(fold, index)));
        }
        self.next_line > last
    }
}

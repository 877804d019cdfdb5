//! Finds the stretches that fold to one row: documents, cycles and mixes. One pass, left to right.

use logpleat_model::{FoldKind, LineNo, Section};

use super::{Fold, borders::borders, documents::DocumentFinder, sequence::PatternSequence};
use crate::{index::Index, pattern::Patterns};

pub struct FoldFinder {
    /// The lines that a fold may start on but not reach from above, last first.
    borders: Vec<LineNo>,
    documents: DocumentFinder,
    next: LineNo,
    pub folds: Vec<Fold>,
}

impl FoldFinder {
    pub fn new(index: &Index, sections: &[Section]) -> Self {
        let mut borders = borders(index, sections);
        borders.reverse();
        Self { borders, documents: DocumentFinder::new(index), next: 1, folds: Vec::new() }
    }

    /// Looks at about `lines` more, and says whether that was the end.
    #[inline(never)]
    pub fn step(&mut self, index: &Index, patterns: &Patterns, lines: u32) -> bool {
        let last = index.columns.len();
        let stop = last.min(self.next.saturating_add(lines));
        let sequence = PatternSequence::new(index, patterns, self.next, stop);
        while self.next <= stop {
            while self.borders.pop_if(|border| *border <= self.next).is_some() {}
            let (start, limit) = (self.next, self.borders.last().map_or(last, |border| last.min(border - 1)));
            let document = self.documents.end(index, start, limit).map(|end| Fold::new(FoldKind::Document, start, end));
            let fold = document.or_else(|| sequence.repeat(start, limit));
            self.next = fold.as_ref().map_or(start, |fold| fold.end) + 1;
            self.folds.extend(fold);
        }
        self.next > last
    }
}

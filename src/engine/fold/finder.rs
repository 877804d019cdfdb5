//! Finds the stretches that fold to one row: documents, cycles and mixes. One pass, left to right.

use logpleat_model::{FoldKind, LineNo, Rhythm};

use super::{DocumentDiff, documents::DocumentFinder, sequence::PatternSequence};
use crate::{
    index::Index,
    pattern::{PatternId, Patterns},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub start: LineNo,
    pub end: LineNo,
    pub kind: FoldKind,
    pub rounds: u32,
    pub rhythm: Option<Rhythm>,
    /// The pattern that best says what it is.
    pub lead: PatternId,
    /// In order, the lines that interrupt it and are no part of it.
    pub interruptions: Vec<LineNo>,
    /// For a document, how it compares with the last of its shape.
    pub difference: Option<Box<DocumentDiff>>,
}

impl Fold {
    pub fn new(kind: FoldKind, start: LineNo, end: LineNo) -> Self {
        Self { start, end, kind, rounds: 1, rhythm: None, lead: 0, interruptions: Vec::new(), difference: None }
    }

    /// Its own, without the strays.
    pub fn lines(&self) -> u32 {
        self.end - self.start + 1 - self.interruptions.len() as u32
    }

    pub fn own_lines(&self) -> impl DoubleEndedIterator<Item = LineNo> + Clone {
        (self.start..=self.end).filter(|line| !self.interruptions.contains(line))
    }

    pub fn is_document(&self) -> bool {
        self.kind == FoldKind::Document
    }
}

pub struct FoldFinder {
    /// The lines that a fold may start on but not reach from above, last first.
    borders: Vec<LineNo>,
    documents: DocumentFinder,
    next: LineNo,
    pub folds: Vec<Fold>,
}

impl FoldFinder {
    /// `borders` are sorted.
    pub fn new(index: &Index, mut borders: Vec<LineNo>) -> Self {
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

//! Finds folds: the ranges of lines that collapse to one row, such as repeats, documents and stack traces.
//!
//! [`Fold`] is the main type. [`FoldFinder`] finds repeats and documents from the index alone. [`FoldInspector`] then
//! reads their text for the lines that must stay visible, and [`traces`] folds the lines that continue a record.

mod borders;
mod document_diff;
mod documents;
mod finder;
mod inspector;
mod repeat;
mod samples;
mod sequence;
pub mod traces;

use logpleat_model::{FoldKind, LineNo, Rhythm};

pub use borders::any_crosses_border;
pub use document_diff::{DocumentChange, DocumentComparer, DocumentDiff};
pub use documents::count_document_lines;
pub use finder::FoldFinder;
pub use inspector::FoldInspector;
pub use samples::sample_lines;

use crate::analysis::pattern::PatternId;

/// A range of lines that can collapse to one row. Both ends are included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub start: LineNo,
    pub end: LineNo,
    pub kind: FoldKind,
    /// How many times the repeated part occurs.
    pub rounds: u32,
    pub rhythm: Option<Rhythm>,
    /// The pattern that represents the fold: the most severe of its frequent patterns.
    pub main_pattern: PatternId,
    /// The lines between `start` and `end` that do not belong to the repetition, sorted.
    pub interruptions: Vec<LineNo>,
    /// For a document, the differences from the previous similar document.
    pub difference: Option<Box<DocumentDiff>>,
}

/// Whether one of `folds`, which must be sorted, has `line`.
pub fn is_folded(folds: &[Fold], line: LineNo) -> bool {
    folds[..folds.partition_point(|fold| fold.start <= line)].last().is_some_and(|fold| fold.end >= line)
}

impl Fold {
    pub fn new(kind: FoldKind, start: LineNo, end: LineNo) -> Self {
        Self { start, end, kind, rounds: 1, rhythm: None, main_pattern: 0, interruptions: Vec::new(), difference: None }
    }

    /// Returns the number of lines, not counting interruptions.
    pub fn lines(&self) -> u32 {
        self.end - self.start + 1 - self.interruptions.len() as u32
    }

    /// Returns the lines that are not interruptions.
    pub fn own_lines(&self) -> impl DoubleEndedIterator<Item = LineNo> + Clone {
        (self.start..=self.end).filter(|line| !self.interruptions.contains(line))
    }

    pub fn is_document(&self) -> bool {
        self.kind == FoldKind::Document
    }
}

//! Reads the folds again, within a budget, for what must stay in sight when they are closed.

use logpleat_model::LineNo;

use super::{DocumentComparer, Fold};
use crate::{
    index::Index,
    lexicon,
    pattern::{Patterns, slots},
    source::ReadError,
};

const MAX_LINES: u32 = 200_000;
const MAX_FOLDS: usize = 5000;
/// In a longer fold, odd values are not looked for; in a shorter one, none can be odd.
const FOLD_LINES: std::ops::RangeInclusive<u32> = 10..=20_000;
const MAX_KEPT_CHANGES: u32 = 6;
const MAX_KEPT_COMPLAINTS: usize = 2;

#[derive(Default)]
pub struct FoldInspector {
    comparer: DocumentComparer,
    next: usize,
    read_lines: u32,
    read_folds: usize,
    pub kept: Vec<LineNo>,
}

impl FoldInspector {
    /// Reads about `lines` more, and says whether that was the end.
    pub fn step(
        &mut self,
        index: &Index,
        patterns: &Patterns,
        folds: &mut [Fold],
        lines: u32,
    ) -> Result<bool, ReadError> {
        let (mut reader, stop) = (index.reader(), self.read_lines + lines);
        while let Some(fold) = folds.get_mut(self.next).filter(|_| self.read_lines < stop) {
            self.next += 1;
            self.kept.extend(&fold.interruptions);
            if self.read_lines > MAX_LINES
                || self.read_folds > MAX_FOLDS
                || !(fold.is_document() || FOLD_LINES.contains(&fold.lines()))
            {
                continue;
            }
            (self.read_lines, self.read_folds) = (self.read_lines + fold.lines(), self.read_folds + 1);
            if !fold.is_document() {
                self.kept.extend(slots::outlier_lines(&mut reader, patterns, fold.own_lines())?);
                continue;
            }
            fold.difference = self.comparer.compare(&mut reader, fold)?.map(Box::new);
            let complains = |&line: &LineNo| {
                index.columns.shape(line).is_some_and(|shape| is_reason(&index.shapes.get(shape).example))
            };
            match &fold.difference {
                Some(difference) if difference.count > MAX_KEPT_CHANGES => {}
                Some(difference) => {
                    self.kept.extend(difference.changes.iter().filter_map(|change| Some(change.after.as_ref()?.0)))
                }
                None => self.kept.extend((fold.start + 1..=fold.end).filter(complains).take(MAX_KEPT_COMPLAINTS)),
            }
        }
        Ok(self.next == folds.len())
    }
}

/// An entry whose value tells of a failure in words.
fn is_reason(text: &str) -> bool {
    text.split_once(':').is_some_and(|(_, value)| value.trim().contains(' ') && lexicon::mentions_failure(value))
}

//! Reads the text of the folds. It compares documents, and finds the lines that stay visible under a closed fold.

use logpleat_model::LineNo;

use super::{DocumentComparer, Fold};
use crate::{
    analysis::{
        message::{Message, Says},
        pattern::{Patterns, slots},
    },
    read::{index::Index, source::ReadError},
};

/// Repeats are no longer searched for outliers once either of these limits is passed. No finding depends on that.
const MAX_LINES: u32 = 200_000;
const MAX_FOLDS: usize = 5000;
/// Outliers are looked for in folds of this size. A shorter fold cannot have one, and a longer fold costs too much.
const FOLD_LINES: std::ops::RangeInclusive<u32> = 10..=20_000;
const MAX_KEPT_CHANGES: u32 = 6;
const MAX_KEPT_FAILURE_LINES: usize = 2;

#[derive(Default)]
pub struct FoldInspector {
    comparer: DocumentComparer,
    next_fold: usize,
    lines_read: u32,
    folds_read: usize,
    /// Some repeats were not searched.
    pub is_coarse: bool,
    /// The lines that keep their rows when their fold is closed, in no particular order.
    pub kept: Vec<LineNo>,
}

impl FoldInspector {
    /// Reads about `lines` more lines. Returns true once all folds are done.
    pub fn step(
        &mut self,
        index: &Index,
        patterns: &Patterns,
        folds: &mut [Fold],
        lines: u32,
    ) -> Result<bool, ReadError> {
        let (mut reader, stop) = (index.reader(), self.lines_read + lines);
        while self.lines_read < stop
            && let Some(fold) = folds.get_mut(self.next_fold)
        {
            self.next_fold += 1;
            self.kept.extend(&fold.interruptions);
            let is_spent = self.lines_read > MAX_LINES || self.folds_read > MAX_FOLDS;
            if !fold.is_document() && (is_spent || !FOLD_LINES.contains(&fold.lines())) {
                self.is_coarse |= FOLD_LINES.contains(&fold.lines());
                continue;
            }
            (self.lines_read, self.folds_read) = (self.lines_read + fold.lines(), self.folds_read + 1);
            // The lines are gone over once for each pattern, and each read in a browser takes a millisecond.
            reader.preload(fold.start..=fold.end)?;
            if !fold.is_document() {
                self.kept.extend(slots::outlier_lines(&mut reader, patterns, fold.own_lines())?);
                continue;
            }
            fold.difference = self.comparer.compare(&mut reader, fold)?.map(Box::new);
            let describes_failure = |&line: &LineNo| {
                index.columns.shape(line).is_some_and(|shape| is_failure_entry(&index.shapes.get(shape).example))
            };
            match &fold.difference {
                Some(difference) if difference.count > MAX_KEPT_CHANGES => {}
                Some(difference) => {
                    self.kept.extend(difference.changes.iter().filter_map(|change| Some(change.after.as_ref()?.0)))
                }
                None => {
                    self.kept.extend((fold.start + 1..=fold.end).filter(describes_failure).take(MAX_KEPT_FAILURE_LINES))
                }
            }
        }
        Ok(self.next_fold == folds.len())
    }
}

/// Whether the text is a `key: value` entry whose value describes a failure in several words.
fn is_failure_entry(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(_, value)| value.trim().contains(' ') && Message::of_text(value).says(Says::Failure))
}

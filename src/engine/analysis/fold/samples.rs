//! Keeps a short log, or one that folds to almost nothing, readable.

use logpleat_model::{FoldKind, LineNo};

use super::{Fold, is_folded};
use crate::{analysis::pattern::Patterns, read::index::Index};

/// A log of at most this many lines fits a few screens.
const SHORT_LOG_LINES: u32 = 120;
/// In such a log, only a cycle of at least this many lines folds.
const MIN_LINES_IN_SHORT_LOG: u32 = 12;
/// A log that folds to fewer rows than this shows some of the folded lines too.
const MIN_ROWS: u32 = 16;

/// Whether a fold saves enough to be worth a click.
pub fn is_worth_folding(fold: &Fold, index: &Index) -> bool {
    index.columns.len() > SHORT_LOG_LINES
        || fold.is_document()
        || (matches!(fold.kind, FoldKind::Cycle { .. }) && fold.lines() >= MIN_LINES_IN_SHORT_LOG)
}

/// Returns lines to show under their folds, if the page would otherwise be nearly empty: the first of each message, and
/// the last record. `traces` are the folds of continuation lines.
pub fn sample_lines(index: &Index, patterns: &Patterns, folds: &[Fold], traces: &[Fold]) -> Vec<LineNo> {
    let outer_traces = traces.iter().filter(|trace| !is_folded(folds, trace.start));
    let hidden: u32 = folds.iter().chain(outer_traces).map(|fold| fold.lines() - 1).sum();
    let rows = index.columns.len().saturating_sub(hidden);
    if rows >= MIN_ROWS || index.columns.len() <= SHORT_LOG_LINES || !index.gaps.is_empty() {
        return Vec::new();
    }
    let repeats = || folds.iter().filter(|fold| !fold.is_document());
    let firsts = patterns
        .all
        .iter()
        .map(|pattern| pattern.first)
        .filter(|&line| repeats().any(|fold| (fold.start..=fold.end).contains(&line)));
    let lasts = repeats().map(|fold| index.columns.record_start(fold.end));
    firsts.chain(lasts).take((MIN_ROWS - rows) as usize).collect()
}

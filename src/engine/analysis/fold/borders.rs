//! Borders: the lines at which a fold must not continue from the line above. A fold may start on one.

use logpleat_model::{LineNo, Section};

use super::Fold;
use crate::read::index::Index;

/// Returns the edges of the sections and the starts of an excerpt's gaps, sorted.
pub fn borders(index: &Index, sections: &[Section]) -> Vec<LineNo> {
    let edges = |section: &Section| [section.start, section.start + u32::from(section.titled_by_line), section.end + 1];
    let mut borders: Vec<LineNo> =
        sections.iter().flat_map(edges).chain(index.gaps.iter().map(|gap| gap.start)).collect();
    borders.sort_unstable();
    borders
}

/// Whether any of `folds` runs across a border of `sections`. The folds must then be found again.
pub fn any_crosses_border(folds: &[Fold], index: &Index, sections: &[Section]) -> bool {
    let is_crossed = |&border: &LineNo| {
        folds[..folds.partition_point(|fold| fold.start < border)].last().is_some_and(|fold| fold.end >= border)
    };
    borders(index, sections).iter().any(is_crossed)
}

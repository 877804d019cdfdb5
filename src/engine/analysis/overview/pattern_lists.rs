//! Fills in the overview's lists of frequent and rare patterns.

use std::cmp::Reverse;

use logpleat_model::{Overview, Pattern, SortOn};

use crate::{
    analysis::{
        fold::{self, Block},
        pattern::{self, PatternEntry, PatternId, Patterns},
        timeline::PatternSeries,
    },
    read::index::Index,
};

const MAX_RARE_PATTERNS: usize = 500;

pub fn fill(
    overview: &mut Overview,
    index: &Index,
    patterns: &Patterns,
    pattern_series: &[PatternSeries],
    blocks: &[Block],
) {
    let document_lines = fold::count_document_lines(blocks, index, patterns);
    // Separator lines, and lines that occur only inside documents, are not messages.
    let is_message = |&(id, pattern): &(PatternId, &PatternEntry)| {
        pattern.count > document_lines[id as usize]
            && patterns.template(id, &index.shapes, "").contains(char::is_alphanumeric)
    };
    let describe = |(id, pattern): (PatternId, &PatternEntry)| {
        let PatternEntry { level, count, first, last, .. } = *pattern;
        let series = pattern_series.get(id as usize);
        Pattern {
            example: patterns.example(id, &index.shapes),
            level,
            count,
            first,
            last,
            times: series.and_then(|series| series.gaps.times()),
            rhythm: series.and_then(|series| series.gaps.rhythm()),
            sparkline: series.map(|series| series.sparkline.to_vec()).unwrap_or_default(),
        }
    };
    let is_frequent =
        |&(id, pattern): &(PatternId, &PatternEntry)| pattern.count > 1 && (id as usize) < pattern_series.len();
    let mut rare: Vec<_> = patterns.iter().filter(|pattern| !is_frequent(pattern)).collect();
    rare.sort_on(|(_, pattern)| (pattern.count, Reverse(pattern.level)));
    overview.rare_patterns = rare.into_iter().filter(is_message).take(MAX_RARE_PATTERNS).map(describe).collect();
    overview.patterns = patterns.iter().filter(is_frequent).filter(is_message).map(describe).collect();
    overview.repeating_patterns =
        patterns.iter().filter(|(_, pattern)| pattern.count > 1).filter(is_message).count() as u32;
    overview.has_fields = index.shapes.all.iter().any(|shape| !shape.fields.is_empty() || shape.may_be_request());
    overview.common_fields = pattern::common_fields(&index.shapes);
}

//! The log as a sequence of pattern ids, with tables that quickly rule out a line as the start of a repeat.

use logpleat_model::LineNo;

use super::repeat::{MIX_STARTS, MIX_WINDOW};
use crate::{
    analysis::pattern::{PatternId, Patterns},
    read::index::{Index, LineMeta, MAX_SHAPES},
};

/// Stands for any distance too large for a byte.
const FAR: u8 = u8::MAX;

/// The id of a line that starts no record.
pub(super) const BLANK: PatternId = PatternId::MAX;
/// The id of a line past the cap on shapes. Such lines may have nothing in common, so they never fold.
pub(super) const UNKNOWN: PatternId = PatternId::MAX - 1;

/// The pattern id of every line. The tables cover only the lines being searched, from `cached_from` on.
pub struct PatternSequence<'a> {
    pub(super) index: &'a Index,
    pub(super) patterns: &'a Patterns,
    pub(super) cached_from: LineNo,
    pub(super) cached: Vec<PatternId>,
    /// For each cached line, the distance to the previous line with its pattern, or [`FAR`].
    pub(super) to_previous: Vec<u8>,
    /// For each cached line, the distance to the next line with its pattern, or [`FAR`].
    pub(super) to_next: Vec<u8>,
    /// For each cached line, bit `n` is set if the line `n + 1` further on has the same pattern.
    pub(super) repeat_masks: Vec<u32>,
    /// For each cached line, whether the lines from it on meet one of [`MIX_STARTS`].
    pub(super) has_few_patterns: Vec<bool>,
}

impl<'a> PatternSequence<'a> {
    pub fn new(index: &'a Index, patterns: &'a Patterns, from: LineNo, to: LineNo) -> Self {
        let mut cached = Vec::with_capacity((to + MIX_WINDOW + 1 - from) as usize);
        let lines = from..=index.columns.len().min(to + MIX_WINDOW);
        for metas in index.columns.metas(lines) {
            cached.extend(metas.iter().map(|&meta| Self::pattern(patterns, meta)));
        }
        let (mut to_previous, mut to_next) = (vec![FAR; cached.len()], vec![FAR; cached.len()]);
        let mut last_seen = vec![usize::MAX / 2; patterns.all.len() + 2];
        for (at, &pattern) in cached.iter().enumerate() {
            // Adding two wraps the special ids round to the start.
            let last = std::mem::replace(&mut last_seen[pattern.wrapping_add(2) as usize], at);
            let distance = at.wrapping_sub(last).min(FAR.into()) as u8;
            // A blank line is never a new pattern.
            to_previous[at] = if pattern == BLANK { 0 } else { distance };
            // Writing `FAR` over `FAR` avoids an unpredictable branch.
            to_next[if distance == FAR { at } else { last }] = distance;
        }
        let mut repeat_masks = vec![0_u32; cached.len() + usize::from(FAR) + 1];
        for (at, &distance) in to_next.iter().enumerate().rev() {
            repeat_masks[at] =
                (repeat_masks[at + usize::from(distance)] << 1 | 1).unbounded_shl(u32::from(distance) - 1);
        }
        let has_few_patterns = vec![false; cached.len()];
        let mut sequence =
            Self { index, patterns, cached_from: from, cached, to_previous, to_next, repeat_masks, has_few_patterns };
        for (most, within) in MIX_STARTS {
            sequence.mark_few_patterns(most, within as usize);
        }
        sequence
    }

    /// Counts the distinct patterns in `lines` cached lines, starting at position `from`.
    pub(super) fn patterns_in(&self, from: usize, lines: usize) -> usize {
        self.to_previous[from..]
            .iter()
            .take(lines)
            .enumerate()
            .filter(|&(at, &to_previous)| usize::from(to_previous) > at)
            .count()
    }

    /// Sets `has_few_patterns` where the next `within` lines have at most `most` patterns, using a sliding window.
    fn mark_few_patterns(&mut self, most: usize, within: usize) {
        let mut count = self.patterns_in(0, within);
        let entering = self.to_previous.iter().skip(within).chain([&0]);
        for (((is_few, &id), &to_next), &to_previous) in
            self.has_few_patterns.iter_mut().zip(&self.cached).zip(&self.to_next).zip(entering)
        {
            *is_few |= count <= most;
            count = count + usize::from(usize::from(to_previous) >= within)
                - usize::from((id != BLANK) & (usize::from(to_next) >= within));
        }
    }

    #[inline]
    fn pattern(patterns: &Patterns, meta: LineMeta) -> PatternId {
        match meta.record_shape() {
            Some(shape) if shape as usize >= MAX_SHAPES => UNKNOWN,
            shape => shape.map_or(BLANK, |shape| patterns.of_shape(shape)),
        }
    }

    #[inline]
    pub(super) fn at(&self, line: LineNo) -> PatternId {
        self.cached
            .get((line - self.cached_from) as usize)
            .copied()
            .unwrap_or_else(|| Self::pattern(self.patterns, self.index.columns.meta(line)))
    }
}

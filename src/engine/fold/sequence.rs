//! The log as a sequence of patterns, indexed so that a line which starts no repetition is ruled out at a glance.

use logpleat_model::LineNo;

use super::repeat::{MIX_STARTS, MIX_WINDOW};
use crate::{
    index::{Index, LineMeta, MAX_SHAPES},
    pattern::{PatternId, Patterns},
};

const FAR: u8 = u8::MAX;

pub(super) const BLANK: PatternId = PatternId::MAX;
/// Lines past the cap on shapes have a pattern in name only, and never fold.
pub(super) const UNKNOWN: PatternId = PatternId::MAX - 1;

/// The part being searched is at hand.
pub struct PatternSequence<'a> {
    pub(super) index: &'a Index,
    pub(super) patterns: &'a Patterns,
    pub(super) cached_from: LineNo,
    pub(super) cached: Vec<PatternId>,
    /// For each of those, how many lines away its pattern last came and next comes, or [`FAR`].
    pub(super) behind: Vec<u8>,
    pub(super) ahead: Vec<u8>,
    /// For each of them, a bit for each of the next lines that has its pattern.
    pub(super) again: Vec<u32>,
    /// For each of them, whether the lines from it on pass one of [`MIX_STARTS`].
    pub(super) has_few_patterns: Vec<bool>,
}

impl<'a> PatternSequence<'a> {
    pub fn new(index: &'a Index, patterns: &'a Patterns, from: LineNo, to: LineNo) -> Self {
        let mut cached = Vec::with_capacity((to + MIX_WINDOW + 1 - from) as usize);
        let lines = from..=index.columns.len().min(to + MIX_WINDOW);
        index.columns.each(lines, |_, meta, _| cached.push(Self::pattern(patterns, meta)));
        let (mut behind, mut ahead) = (vec![FAR; cached.len()], vec![FAR; cached.len()]);
        let mut last_seen = vec![usize::MAX / 2; patterns.all.len() + 2];
        for (at, &pattern) in cached.iter().enumerate() {
            // Adding two wraps the special ids round to the start.
            let last = std::mem::replace(&mut last_seen[pattern.wrapping_add(2) as usize], at);
            let distance = at.wrapping_sub(last).min(FAR.into()) as u8;
            // A blank line is never a new pattern.
            behind[at] = if pattern == BLANK { 0 } else { distance };
            // Writing `FAR` over `FAR` spares a branch that no processor could predict.
            ahead[if distance == FAR { at } else { last }] = distance;
        }
        let mut again = vec![0_u32; cached.len() + usize::from(FAR) + 1];
        for (at, &distance) in ahead.iter().enumerate().rev() {
            again[at] = (again[at + usize::from(distance)] << 1 | 1).unbounded_shl(u32::from(distance) - 1);
        }
        let has_few_patterns = vec![false; cached.len()];
        let mut sequence = Self { index, patterns, cached_from: from, cached, behind, ahead, again, has_few_patterns };
        MIX_STARTS.into_iter().for_each(|(most, within)| sequence.mark_few(most, within as usize));
        sequence
    }

    /// How many patterns there are in so many of the cached lines. One is new if it last came further back than the first.
    pub(super) fn patterns_in(&self, from: usize, lines: usize) -> usize {
        self.behind[from..].iter().take(lines).enumerate().filter(|&(at, &behind)| usize::from(behind) > at).count()
    }

    /// Slides a window along, counting the patterns that enter it and leave it.
    fn mark_few(&mut self, most: usize, within: usize) {
        let mut count = self.patterns_in(0, within);
        let entering = self.behind.iter().skip(within).chain([&0]);
        for (((is_few, &id), &ahead), &behind) in
            self.has_few_patterns.iter_mut().zip(&self.cached).zip(&self.ahead).zip(entering)
        {
            *is_few |= count <= most;
            count = count + usize::from(usize::from(behind) >= within)
                - usize::from((id != BLANK) & (usize::from(ahead) >= within));
        }
    }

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

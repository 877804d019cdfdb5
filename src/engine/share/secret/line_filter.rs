//! Finds the few lines of a text that may match a large regular expression.
//!
//! A DFA waits for each transition before it can look up the next. Running it on four parts of the text in turn hides
//! most of that wait.

use std::ops::Range;

use regex_automata::{
    hybrid::{
        LazyStateID,
        dfa::{Cache, DFA},
    },
    nfa::thompson::{self, WhichCaptures},
    util::{start, syntax},
};

const PARTS: usize = 4;

pub struct LineFilter {
    dfa: DFA,
    cache: Cache,
}

impl LineFilter {
    /// `pattern` has the syntax of [`compile`](super::compile), and must not match an empty text.
    pub fn new(pattern: &str, cache_bytes: usize) -> Self {
        // A cache that cleared itself would invalidate the other parts' states, so it must report that it is full.
        let config = DFA::config().cache_capacity(cache_bytes).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder()
            .configure(config.skip_cache_capacity_check(true))
            .syntax(syntax::Config::new().unicode(false).utf8(false).multi_line(true))
            .thompson(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None))
            .build(pattern)
            .expect("a fixed pattern");
        Self { cache: dfa.create_cache(), dfa }
    }

    /// Returns the sorted offsets of lines, among which are all that match. Lines end in `\n`.
    pub fn line_starts(&mut self, text: &[u8]) -> Vec<usize> {
        let line_start = |at: usize| memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
        let border = |part: usize| line_start(text.len() / PARTS * part + text.len() % PARTS * part / PARTS);
        let mut parts: [Range<usize>; PARTS] = std::array::from_fn(|part| border(part)..border(part + 1));
        // A last line with no line end is not searched.
        let mut starts = Vec::from_iter(Some(border(PARTS)).filter(|&start| start < text.len()));
        let mut states = [self.start_state(); PARTS];
        while let Some(longest) = parts.iter().max_by_key(|part| part.len()).filter(|part| !part.is_empty()).cloned() {
            // A part that has ended takes over half of the longest one, or repeats it if that cannot be halved.
            if let Some(idle) = parts.iter().position(Range::is_empty) {
                let busy = parts.iter().position(|part| *part == longest).unwrap_or(idle);
                let middle = line_start(longest.start.midpoint(longest.end));
                (parts[idle], states[idle]) = (longest.clone(), states[busy]);
                if middle > longest.start {
                    (parts[busy].end, parts[idle].start, states[idle]) = (middle, middle, self.start_state());
                }
                continue;
            }
            let is_full = self.advance(text, &mut parts, &mut states).is_none();
            if is_full {
                self.cache.reset(&self.dfa);
            }
            for (part, state) in parts.iter_mut().zip(&mut states).filter(|(_, state)| is_full || state.is_tagged()) {
                // The DFA reports a match one byte late. A full cache has lost the state of the line being read.
                let inside = part.start.saturating_sub(if is_full { 1 } else { 2 });
                starts.push(line_start(inside));
                part.start = memchr::memchr(b'\n', &text[inside..]).map_or(part.end, |end| inside + end + 1);
                *state = self.start_state();
            }
        }
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    fn start_state(&mut self) -> LazyStateID {
        let after_line = start::Config::new().look_behind(Some(b'\n'));
        self.dfa.start_state(&mut self.cache, &after_line).expect("the start state is the first in the cache")
    }

    /// Reads all parts until one of them ends or leaves the known states. Returns `None` if the cache has filled up.
    fn advance(
        &mut self,
        text: &[u8],
        parts: &mut [Range<usize>; PARTS],
        states: &mut [LazyStateID; PARTS],
    ) -> Option<()> {
        let length = parts.iter().map(Range::len).min()?;
        let bytes = parts.each_ref().map(|part| &text[part.start..][..length]);
        let (mut current, mut last) = (*states, 0);
        while last + 1 < length {
            let next: [LazyStateID; PARTS] =
                std::array::from_fn(|part| self.dfa.next_state_untagged(&self.cache, current[part], bytes[part][last]));
            if next.iter().any(LazyStateID::is_tagged) {
                break;
            }
            (current, last) = (next, last + 1);
        }
        parts.iter_mut().for_each(|part| part.start += last + 1);
        // The last step may have to compute a state.
        for part in 0..PARTS {
            states[part] = self.dfa.next_state(&mut self.cache, current[part], bytes[part][last]).ok()?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::compile, *};
    use crate::tests::properties::seeded;

    const PATTERN: &str = r"^ab|\bcc$|a[abc]{5}c\b";

    fn matching_lines(text: &str) -> Vec<usize> {
        static REGEX: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| compile(PATTERN));
        let lines = text.lines().filter(|line| REGEX.is_match(line.as_bytes()));
        lines.map(|line| line.as_ptr().addr() - text.as_ptr().addr()).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..seeded() })]

        #[test]
        fn the_lines_are_those_that_match(text in "([abc ]{0,12}\n){0,40}") {
            prop_assert_eq!(LineFilter::new(PATTERN, 1 << 20).line_starts(text.as_bytes()), matching_lines(&text));
        }

        #[test]
        fn a_full_cache_or_a_missing_line_end_loses_no_line(text in "[abc \n]{0,400}") {
            let found = LineFilter::new(PATTERN, 2000).line_starts(text.as_bytes());
            prop_assert!(matching_lines(&text).iter().all(|start| found.contains(start)));
        }
    }
}

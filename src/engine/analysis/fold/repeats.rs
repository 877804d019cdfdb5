//! Finds repeats: the ranges of lines that a few patterns take up. A new line may interrupt one, so a repeat can take
//! several folds.

use std::cmp::Reverse;

use logpleat_model::LineNo;

use super::Tally;
use crate::{
    analysis::pattern::{PatternId, Patterns},
    read::index::Index,
};

const MIN_LINES: u32 = 4;
const MIN_ROUNDS: u32 = 3;
/// A repeat goes on past this many others, if they are short.
const MAX_INTERRUPTIONS: usize = 4;
/// It needs this many of its own lines for each line that interrupts it.
const LINES_PER_INTERRUPTION: u32 = 3;

pub struct Repeat {
    pub start: LineNo,
    pub end: LineNo,
    /// The gravest of the frequent patterns.
    pub main_pattern: PatternId,
    /// The lines that are no interruption.
    pub own_lines: u32,
}

/// Returns the repeats in order. None goes on across one of `borders`, which must be sorted.
pub fn repeats(index: &Index, patterns: &Patterns, borders: &[LineNo]) -> Vec<Repeat> {
    let mut starts: Vec<LineNo> = patterns.all.iter().map(|pattern| pattern.first).chain(borders.to_vec()).collect();
    starts.push(index.columns.len() + 1);
    starts.sort_unstable();
    let mut repeats: Vec<Repeat> = Vec::new();
    for pair in starts.windows(2).filter(|pair| pair[1] - pair[0] >= MIN_LINES) {
        let border = borders[..borders.partition_point(|&border| border <= pair[0])].last().map_or(1, |&line| line);
        let floor = repeats.last().map_or(border, |last| border.max(last.end + 1));
        let Some(next) = repeat_in(index, patterns, floor, pair[0], pair[1] - 1) else { continue };
        let goes_on = |earlier: &Repeat| {
            earlier.main_pattern == next.main_pattern
                && earlier.start >= border
                && (next.start - earlier.end - 1) * LINES_PER_INTERRUPTION <= earlier.own_lines + next.own_lines
        };
        match repeats.iter().rev().take(MAX_INTERRUPTIONS).position(goes_on) {
            Some(back) => {
                let at = repeats.len() - 1 - back;
                repeats.truncate(at + 1);
                (repeats[at].end, repeats[at].own_lines) = (next.end, repeats[at].own_lines + next.own_lines);
            }
            None => repeats.push(next),
        }
    }
    repeats
}

/// Returns the part of `start..=end` that its frequent patterns take up. Their first round may begin as early as `floor`.
fn repeat_in(index: &Index, patterns: &Patterns, floor: LineNo, start: LineNo, end: LineNo) -> Option<Repeat> {
    let tally = Tally::of(index, patterns, start..=end, |_| true);
    let frequent = tally.frequent().filter(|member| member.count >= MIN_ROUNDS);
    let messages = frequent.clone().filter(|member| patterns.has_words(member.pattern, &index.shapes));
    let main = messages.max_by_key(|member| (patterns.get(member.pattern).level, Reverse(member.pattern)))?;
    let is_own = |line: &LineNo| frequent.clone().any(|member| patterns.of_line(index, *line) == Some(member.pattern));
    let first = frequent.clone().map(|member| member.first).min()?;
    let is_new = |line: &LineNo| patterns.of_line(index, *line).is_some_and(|id| patterns.get(id).first == *line);
    let start = (floor..first).rev().take_while(|line| is_own(line) && is_new(line)).last().unwrap_or(first);
    let end = index.columns.record_end(frequent.clone().map(|member| member.last).max()?).min(end);
    Some(Repeat { start, end, main_pattern: main.pattern, own_lines: end - start + 1 })
}

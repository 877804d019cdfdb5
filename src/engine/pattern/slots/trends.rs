//! Finds how the slot values of a series of lines change, and which lines have an outlying value.

use logpleat_model::{LineNo, SortOn};

use super::{SlotColumn, columns};
use crate::{index::LineReader, lexicon, pattern::Patterns, source::ReadError};

const MAX_CHANGE_STEPS: usize = 6;
const MAX_CHANGES: usize = 2;
const MAX_CHANGE_BYTES: usize = 24;
/// A value is odd if another is this many times as common, and none other comes between.
const ODD_RATIO: usize = 9;
const MAX_ODD_LINES: usize = 2;

impl SlotColumn {
    /// Times and the like differ on their own, and say nothing by it.
    fn is_noise(&self) -> bool {
        let is_measured = |value: &str| value.starts_with(char::is_numeric) && !value.chars().all(char::is_numeric);
        lexicon::key_ends_in(&self.label, "in took after elapsed duration time at pid thread port")
            || self.values.iter().any(|(_, value)| value.len() > MAX_CHANGE_BYTES || is_measured(value))
    }

    /// `0 → 2 → 5`, if it moves through a few values without going back, or else only ever rises or falls.
    fn change(&self) -> Option<String> {
        let mut steps: Vec<&str> = self.values.iter().map(|(_, value)| value.as_str()).collect();
        steps.dedup();
        let numbers: Option<Vec<f64>> = steps.iter().map(|step| step.parse().ok()).collect();
        let is_one_way = numbers.is_some_and(|numbers| numbers.is_sorted() || numbers.iter().rev().is_sorted());
        let dwells = steps.len() * 2 <= self.values.len() && steps.len() == self.counts().len();
        let steps = match steps[..] {
            [] | [_] => return None,
            _ if steps.len() <= MAX_CHANGE_STEPS && (dwells || is_one_way) => steps.join(" → "),
            [first, .., last] if is_one_way => format!("{first} → … → {last}"),
            _ => return None,
        };
        Some(if self.label.starts_with('$') { steps } else { format!("{}: {steps}", self.label) })
    }

    fn odd_lines(&self) -> Vec<LineNo> {
        let counts = self.counts();
        let odd = self.values.iter().filter(|(_, value)| value != counts[0].0).map(|(line, _)| *line);
        Some(odd.collect::<Vec<_>>())
            .filter(|odd| odd.len() <= MAX_ODD_LINES && odd.len() * ODD_RATIO <= counts[0].1 as usize)
            .unwrap_or_default()
    }
}

/// The telling slots of each of a fold's patterns, from every `stride`th of its lines and its last.
fn fold_columns(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: impl Iterator<Item = LineNo>,
    stride: usize,
) -> Result<Vec<SlotColumn>, ReadError> {
    let mut members = Vec::<(u32, usize, Vec<LineNo>)>::new();
    for line in lines {
        let Some(pattern) = patterns.of_line(reader.index, line) else { continue };
        let at = members.iter().position(|member| member.0 == pattern).unwrap_or_else(|| {
            members.push((pattern, 0, Vec::new()));
            members.len() - 1
        });
        let (_, count, sample) = &mut members[at];
        sample.truncate(count.div_ceil(stride));
        sample.push(line);
        *count += 1;
    }
    let mut all = Vec::new();
    for (.., sample) in members {
        all.extend(columns(reader, patterns, &sample)?.into_iter().filter(|column| !column.is_noise()));
    }
    Ok(all)
}

/// What changed over these `count` lines of a fold, judged from about `most` of them.
pub fn changes(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: impl Iterator<Item = LineNo>,
    count: u32,
    most: u32,
) -> Result<Vec<String>, ReadError> {
    let mut changes: Vec<String> = fold_columns(reader, patterns, lines, count.div_ceil(most).max(1) as usize)?
        .iter()
        .filter_map(SlotColumn::change)
        .collect();
    // A counter says less than a state.
    changes.sort_on(|change| change.contains('…'));
    changes.dedup();
    changes.truncate(MAX_CHANGES);
    Ok(changes)
}

/// The lines of a fold that have a value which nearly all of the others do not.
pub fn outlier_lines(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: impl Iterator<Item = LineNo>,
) -> Result<Vec<LineNo>, ReadError> {
    Ok(fold_columns(reader, patterns, lines, 1)?
        .iter()
        .flat_map(SlotColumn::odd_lines)
        .take(2 * MAX_ODD_LINES)
        .collect())
}

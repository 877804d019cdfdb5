//! Finds how the slot values of a series of lines change, and which lines have an outlying value.

use logpleat_model::{LineNo, SortOn};

use super::{SlotColumn, read_columns};
use crate::{
    analysis::pattern::Patterns,
    read::{
        index::{Index, LineReader},
        source::ReadError,
        text::english,
    },
};

const MAX_CHANGE_STEPS: usize = 6;
const MAX_CHANGES: usize = 2;
const MAX_CHANGE_BYTES: usize = 24;
/// Other values are outliers if the commonest value has at least this many times as many lines as they have together.
const OUTLIER_RATIO: usize = 9;
const MAX_OUTLIER_LINES: usize = 2;
/// A pattern is read no further if none of its slots could have an outlier after this many lines.
const PROBED_LINES: usize = 8;

impl SlotColumn {
    /// Whether the slot holds times, measurements or long ids. Those always differ, so a change in them means nothing.
    fn is_noise(&self) -> bool {
        let is_measured = |value: &str| value.starts_with(char::is_numeric) && !value.chars().all(char::is_numeric);
        english::key_ends_in(&self.label, "in took after elapsed duration time at pid thread port")
            || self.values.iter().any(|(_, value)| value.len() > MAX_CHANGE_BYTES || is_measured(value))
    }

    /// Returns text such as `0 → 2 → 5` if the slot moves through a few values without going back, or only rises or
    /// falls.
    fn change(&self) -> Option<String> {
        let mut steps: Vec<&str> = self.values.iter().map(|(_, value)| value.as_str()).collect();
        steps.dedup();
        let numbers: Option<Vec<f64>> = steps.iter().map(|step| step.parse().ok()).collect();
        let is_one_way = numbers.is_some_and(|numbers| numbers.is_sorted() || numbers.iter().rev().is_sorted());
        let has_long_runs = steps.len() * 2 <= self.values.len() && steps.len() == self.counts().len();
        let steps = match steps[..] {
            [] | [_] => return None,
            _ if steps.len() <= MAX_CHANGE_STEPS && (has_long_runs || is_one_way) => steps.join(" → "),
            [first, .., last] if is_one_way => format!("{first} → … → {last}"),
            _ => return None,
        };
        Some(if self.label.starts_with('$') { steps } else { format!("{}: {steps}", self.label) })
    }

    /// Whether more values could leave the slot with only a few that differ from the commonest.
    fn may_have_outliers(&self) -> bool {
        !self.is_noise() && self.values.len() - self.counts()[0].1 as usize <= MAX_OUTLIER_LINES
    }

    fn outlier_lines(&self) -> Vec<LineNo> {
        let counts = self.counts();
        let outliers: Vec<LineNo> =
            self.values.iter().filter(|(_, value)| value != counts[0].0).map(|(line, _)| *line).collect();
        let are_rare = outliers.len() <= MAX_OUTLIER_LINES
            && outliers.len() * OUTLIER_RATIO <= counts.first().map_or(0, |top| top.1 as usize);
        if are_rare { outliers } else { Vec::new() }
    }
}

/// Returns every `stride`th line of each pattern in `lines`, and its last.
fn sample_patterns(
    index: &Index,
    patterns: &Patterns,
    lines: impl Iterator<Item = LineNo>,
    stride: usize,
) -> Vec<Vec<LineNo>> {
    let mut members = Vec::<(u32, usize, Vec<LineNo>)>::new();
    for line in lines {
        let Some(pattern) = patterns.of_line(index, line) else { continue };
        let at = members.iter().position(|member| member.0 == pattern).unwrap_or_else(|| {
            members.push((pattern, 0, Vec::new()));
            members.len() - 1
        });
        let (_, count, sample) = &mut members[at];
        sample.truncate(count.div_ceil(stride));
        sample.push(line);
        *count += 1;
    }
    members.into_iter().map(|(.., sample)| sample).collect()
}

/// Reads the slots of one pattern's lines, apart from the noisy ones.
fn quiet_columns(reader: &mut LineReader, patterns: &Patterns, lines: &[LineNo]) -> Result<Vec<SlotColumn>, ReadError> {
    let mut columns = read_columns(reader, patterns, lines, false)?;
    columns.retain(|column| !column.is_noise());
    Ok(columns)
}

/// Describes how the values change over `lines`, of which there are `count`. About `max_samples` of them are read.
pub fn changes(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: impl Iterator<Item = LineNo>,
    count: u32,
    max_samples: u32,
) -> Result<Vec<String>, ReadError> {
    let mut changes = Vec::new();
    for sample in sample_patterns(reader.index, patterns, lines, count.div_ceil(max_samples).max(1) as usize) {
        changes.extend(quiet_columns(reader, patterns, &sample)?.iter().filter_map(SlotColumn::change));
    }
    // Changes of state come before counters.
    changes.sort_on(|change| change.contains('…'));
    changes.dedup();
    changes.truncate(MAX_CHANGES);
    Ok(changes)
}

/// Returns a few of `lines` that have a value which nearly all of the others lack.
pub fn outlier_lines(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: impl Iterator<Item = LineNo>,
) -> Result<Vec<LineNo>, ReadError> {
    let mut outliers = Vec::new();
    for lines in sample_patterns(reader.index, patterns, lines, 1) {
        if lines.len() > OUTLIER_RATIO
            && read_columns(reader, patterns, &lines[..PROBED_LINES], false)?.iter().any(SlotColumn::may_have_outliers)
        {
            outliers.extend(quiet_columns(reader, patterns, &lines)?.iter().flat_map(SlotColumn::outlier_lines));
        }
    }
    outliers.truncate(2 * MAX_OUTLIER_LINES);
    Ok(outliers)
}

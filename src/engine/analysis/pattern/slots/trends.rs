//! Says in a few words what the slot values of a pattern's lines do: how they change, or which names they take.

use logpleat_model::{LineNo, SortOn, format};

use super::{SlotColumn, is_noise, read_columns};
use crate::{
    analysis::pattern::Patterns,
    read::{index::LineReader, source::ReadError, text},
};

const MAX_CHANGE_STEPS: usize = 6;
const MAX_LISTED_NAMES: usize = 8;
const MAX_NAME_BYTES: usize = 40;

impl SlotColumn {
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
            _ if steps.iter().any(|step| is_noise(&self.label, step)) => return None,
            _ if steps.len() <= MAX_CHANGE_STEPS && (has_long_runs || is_one_way) => steps.join(" → "),
            [first, .., last] if is_one_way && !self.label.starts_with('$') => format!("{first} → … → {last}"),
            _ => return None,
        };
        Some(if self.label.starts_with('$') { steps } else { format!("{}: {steps}", self.label) })
    }

    /// Lists the slot's values if they are several names. `is_whole` says whether every line was read.
    fn names(&self, is_whole: bool) -> Option<String> {
        let values: Vec<&str> = self.counts().into_iter().map(|(value, _)| value).collect();
        let names = differing_parts(&values);
        if names.len() < 2 || !names.iter().all(|name| is_name(name)) {
            return None;
        }
        let listed = names.iter().take(MAX_LISTED_NAMES).map(|name| text::shorten(name, MAX_NAME_BYTES));
        let rest = match names.len().saturating_sub(MAX_LISTED_NAMES) {
            _ if !is_whole => ", …".to_owned(),
            0 => String::new(),
            more => format!(" and {} more", format::number(more as u64)),
        };
        Some(text::on_one_line(&listed.collect::<Vec<_>>().join(", ")) + &rest)
    }
}

/// Returns the values without the segments that all of them start or end with, as paths do.
fn differing_parts<'a>(values: &[&'a str]) -> Vec<&'a str> {
    let Some(first) = values.first() else { return Vec::new() };
    let cuts = || first.match_indices(['/', '\\']).map(|(at, _)| at);
    let start = cuts().rfind(|&at| values.iter().all(|value| value.starts_with(&first[..=at]))).map_or(0, |at| at + 1);
    let is_shared_end = |&at: &usize| at > start && values.iter().all(|value| value[start..].ends_with(&first[at..]));
    let end = cuts().find(is_shared_end).map_or(0, |at| first.len() - at);
    values.iter().map(|value| &value[start..value.len() - end]).collect()
}

/// A name is mostly letters, unlike a number, an address or a hash.
fn is_name(value: &str) -> bool {
    value.matches(char::is_numeric).count() * 5 < value.matches(char::is_alphabetic).count()
}

/// Describes the values of `lines`, which have one pattern. With `lists_names`, the names in a slot of the message
/// come first. Changes of state come before counters.
pub fn describe_values(
    reader: &mut LineReader,
    patterns: &Patterns,
    lines: &[LineNo],
    is_whole: bool,
    lists_names: bool,
) -> Result<Option<String>, ReadError> {
    let mut columns = read_columns(reader, patterns, lines, false)?;
    columns.sort_on(|column| !column.key.starts_with('$'));
    let names = columns.iter().filter(|_| lists_names).find_map(|column| column.names(is_whole));
    let change = columns.iter().filter_map(SlotColumn::change).min_by_key(|change| change.contains('…'));
    Ok(names.or(change))
}

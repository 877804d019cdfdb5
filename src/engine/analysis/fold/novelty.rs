//! What is new to the reader, besides the first record of each pattern.

use foldhash::{HashMap, HashSet};
use logpleat_model::{Finding, LineNo};

use super::Block;
use crate::{
    analysis::{
        errors::ErrorGroups,
        message::{Message, Says},
        pattern::Patterns,
    },
    read::index::Index,
};

const LAST_RECORDS: usize = 4;
/// A failure's first few wordings are new. Any more are values, which its fold's row lists.
const MAX_WORDINGS: u32 = 3;
/// A document's key that changes more often than this is a reading, and its changes are no longer new.
const MAX_CHANGES_OF_A_KEY: u32 = 3;
const MAX_KEPT_CHANGES: u32 = 6;
const MAX_KEPT_FAILURE_LINES: usize = 2;

/// Returns the first record of each root cause and of each wording of a failure, and the records that lead to a crash.
pub fn troubles(index: &Index, patterns: &Patterns, errors: &ErrorGroups) -> Vec<LineNo> {
    let mut lines: Vec<LineNo> = errors.all.iter().map(|group| group.first).collect();
    let mut wordings = vec![0; patterns.all.len()];
    for (id, shape) in (0..).zip(&index.shapes.all).filter(|(_, shape)| shape.count > 0) {
        let (pattern, message) = (patterns.of_shape(id), Message::of(shape));
        let (is_first, wordings) = (patterns.get(pattern).shape == id, &mut wordings[pattern as usize]);
        if !is_first && *wordings + 1 < MAX_WORDINGS && message.is_failure() {
            *wordings += 1;
            lines.push(shape.first);
        }
    }
    let crashes = errors.all.iter().filter(|group| Message::at(index, group.first).crash().is_some());
    lines.extend(crashes.flat_map(|group| last_records(index, patterns, (1..group.first).rev())));
    lines
}

/// Returns the first few records among `backwards`, up to the one that repeats another.
pub fn last_records(index: &Index, patterns: &Patterns, backwards: impl Iterator<Item = LineNo>) -> Vec<LineNo> {
    let mut seen = HashSet::default();
    let records = backwards.filter_map(|line| Some((line, patterns.of_line(index, line)?)));
    records.take(LAST_RECORDS).take_while(|&(_, pattern)| seen.insert(pattern)).map(|(line, _)| line).collect()
}

/// Returns a finding's best line, and each other line of its evidence that reads differently.
pub fn evidence(index: &Index, finding: &Finding) -> Vec<LineNo> {
    let mut shapes = HashSet::default();
    let lines = finding.evidence.iter().map(|evidence| evidence.line).filter(|&line| line <= index.columns.len());
    lines.filter(|&line| shapes.insert(index.columns.shape(line))).collect()
}

/// Returns the documents that are the first of their kind, or in which something has changed that seldom does.
pub fn documents(all: &[Block]) -> impl Iterator<Item = &Block> {
    let mut changes: HashMap<&str, u32> = HashMap::default();
    all.iter().filter(move |document| {
        let Some(difference) = &document.difference else { return true };
        let mut count = |path| {
            let count = changes.entry(path).or_default();
            *count += 1;
            *count
        };
        let rarest = difference.changes.iter().map(|change| count(&change.path)).min();
        rarest.is_some_and(|count| count <= MAX_CHANGES_OF_A_KEY)
    })
}

/// Returns the lines that keep their rows when a document is closed: its few changes, or else its failures.
pub fn document_lines(index: &Index, document: &Block) -> Vec<LineNo> {
    let is_failure = |&line: &LineNo| is_failure_entry(index.example(line));
    match &document.difference {
        Some(difference) if difference.count > MAX_KEPT_CHANGES => Vec::new(),
        Some(difference) => difference.changes.iter().filter_map(|change| Some(change.after.as_ref()?.0)).collect(),
        None => (document.start + 1..=document.end).filter(is_failure).take(MAX_KEPT_FAILURE_LINES).collect(),
    }
}

/// Whether the text is a `key: value` entry whose value describes a failure in several words.
fn is_failure_entry(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(_, value)| value.trim().contains(' ') && Message::of_text(value).says(Says::Failure))
}

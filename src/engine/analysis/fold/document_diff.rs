//! Compares each document with the previous one that has mostly the same keys.

use std::collections::VecDeque;

use foldhash::HashMap;
use logpleat_model::{LineNo, SortOn};

use super::{
    Block,
    documents::{LineSyntax, parse_entry},
};
use crate::read::{index::LineReader, source::ReadError, text::shorten};

const REMEMBERED_DOCUMENTS: usize = 12;
/// Two documents are compared if they share this percentage of their keys.
const MIN_SHARED_KEYS_PERCENT: usize = 70;
const MAX_CHANGES: usize = 50;
const MAX_VALUE_BYTES: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentDiff {
    /// The first line of the earlier document.
    pub earlier: LineNo,
    /// The number of differences.
    pub count: u32,
    /// The first [`MAX_CHANGES`] differences, in line order.
    pub changes: Vec<DocumentChange>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentChange {
    /// Such as `spec.size`.
    pub path: String,
    /// The line and the value in the earlier document, or `None` if it lacks the path.
    pub before: Option<(LineNo, String)>,
    pub after: Option<(LineNo, String)>,
}

/// `spec.size: 1 → 3`
impl std::fmt::Display for DocumentChange {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|side| side.as_ref().map_or("(none)", |side| &side.1));
        write!(out, "{}{}{before} → {after}", self.path, if self.path.is_empty() { "" } else { ": " })
    }
}

/// Maps a path, and which occurrence of that path it is, to a line and a value.
type DocumentEntries = HashMap<(String, u32), (LineNo, String)>;

#[derive(Default)]
pub struct DocumentComparer {
    /// The first line and the entries of each recent document, the latest first.
    recent: VecDeque<(LineNo, DocumentEntries)>,
}

impl DocumentComparer {
    /// Must be called with a log's documents in order. Returns `None` if no recent document is similar.
    pub fn compare(&mut self, reader: &mut LineReader, document: &Block) -> Result<Option<DocumentDiff>, ReadError> {
        let entries = read_entries(reader, document)?;
        let is_similar = |(_, other): &(LineNo, DocumentEntries)| {
            let shared = entries.keys().filter(|key| other.contains_key(key)).count();
            shared > 0 && shared * 100 >= entries.len().max(other.len()) * MIN_SHARED_KEYS_PERCENT
        };
        let earlier = self.recent.iter().position(is_similar).and_then(|at| self.recent.remove(at));
        let diff = earlier.map(|(start, earlier)| diff(start, &earlier, &entries));
        self.recent.push_front((document.start, entries));
        self.recent.truncate(REMEMBERED_DOCUMENTS);
        Ok(diff)
    }
}

fn read_entries(reader: &mut LineReader, document: &Block) -> Result<DocumentEntries, ReadError> {
    let index = reader.index;
    let syntax = |line: LineNo| index.columns.shape(line).map(|shape| LineSyntax::of(index.shapes.get(shape)));
    let has_brackets = syntax(document.start).is_some_and(|syntax| syntax.depth_change > 0);
    // The keys around the current line, each with its depth.
    let (mut path, mut brackets) = (Vec::<(i32, String)>::new(), 0);
    let (mut entries, mut seen) = (DocumentEntries::default(), HashMap::<String, u32>::default());
    for line in document.start + u32::from(has_brackets)..=document.end {
        let Some(syntax) = syntax(line) else { continue };
        let text = reader.with_record(line, |record| record.plain_message().into_owned())?;
        let depth =
            if has_brackets { brackets } else { (text.len() - text.trim_start_matches([' ', '-']).len()) as i32 };
        brackets += i32::from(syntax.depth_change);
        path.retain(|outer| outer.0 < depth);
        let (key, value) =
            parse_entry(&text).unwrap_or(("", text.trim().trim_start_matches("- ").trim_end_matches(',')));
        path.push((depth, key.to_owned()));
        if syntax.depth_change == 0 && !value.is_empty() {
            let keys: Vec<&str> = path.iter().map(|outer| outer.1.as_str()).filter(|key| !key.is_empty()).collect();
            let occurrences = seen.entry(keys.join(".")).or_default();
            *occurrences += 1;
            entries.insert((keys.join("."), *occurrences), (line, value.trim_matches('"').to_owned()));
        }
    }
    Ok(entries)
}

fn diff(earlier: LineNo, before: &DocumentEntries, after: &DocumentEntries) -> DocumentDiff {
    let keys = after.keys().chain(before.keys().filter(|key| !after.contains_key(key)));
    let value =
        |entries: &DocumentEntries, key| entries.get(key).map(|(line, value)| (*line, shorten(value, MAX_VALUE_BYTES)));
    let mut changes: Vec<DocumentChange> = keys
        .filter(|key| before.get(key).map(|entry| &entry.1) != after.get(key).map(|entry| &entry.1))
        .map(|key| DocumentChange {
            path: shorten(&key.0, MAX_VALUE_BYTES),
            before: value(before, key),
            after: value(after, key),
        })
        .collect();
    changes
        .sort_on(|change| [&change.after, &change.before].map(|side| side.as_ref().map_or(LineNo::MAX, |side| side.0)));
    let count = changes.len() as u32;
    changes.truncate(MAX_CHANGES);
    DocumentDiff { earlier, count, changes }
}

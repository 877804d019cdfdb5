//! Collects a log's secrets before any line is exported. A value that is recognisable on one line, as in `password=x`,
//! may appear without context on another.

use std::{borrow::Cow, collections::BTreeMap, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashSet;
use logpleat_model::LineNo;
use regex::bytes::Regex;

use super::{
    line_filter::LineFilter,
    next_line_values::{self, NextLineValue},
    secret_rules,
    secrets::{self, MASK, SecretKind},
    spellings,
};
use crate::{
    index::Index,
    source::ReadError,
    text::{self, escapes},
};

/// An escape sequence, or a colour code that has lost its ESC.
const ESCAPE: &str = r"[\x00\x1b]|\[[\d;]*[mK]";
const STEP_BYTES: u64 = 1 << 20;
/// The cap on the total size of collected values. Later values are masked only where a rule recognises them.
const MAX_KNOWN_BYTES: usize = 2 << 20;
/// Up to this many bytes of values are searched for with a DFA, which takes about 500 times their size.
const MAX_DFA_BYTES: usize = 32 << 10;
/// A shorter value would match too much unrelated text.
const MIN_VALUE_BYTES: usize = 3;
/// Every line of a PEM key's body, except the last, is at least this long.
const KEY_LINE_BYTES: usize = 40;
/// PEM headers and an empty line may come before the body.
const MAX_KEY_PREAMBLE_LINES: u32 = 4;

fn key_or_placeholder() -> String {
    format!(r"-----(?:BEGIN|END) [A-Z0-9 ]*PRIVATE KEY|{MASK}-(?:[A-Z]+-)?(\d{{1,9}})")
}

static KEY_OR_PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| secrets::compile(&key_or_placeholder()));
static BASE64: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)[A-Za-z0-9+/]+={0,2}").expect("a fixed pattern"));

/// Finds the lines that are worth looking at. An escape sequence may hide a match, so it counts as one.
fn line_filter() -> LineFilter {
    let patterns = [secret_rules::any(), next_line_values::opener(), key_or_placeholder(), ESCAPE.to_owned()];
    LineFilter::new(&patterns.join("|"), secrets::DFA_CACHE_BYTES)
}

/// Runs the first part of the scan on chunks in any order, and so on any thread.
pub struct ChunkFilter(LineFilter);

/// The lines of a chunk that are worth looking at.
pub struct FilteredChunk {
    length: u64,
    line_starts: Vec<usize>,
}

/// The chunks that were filtered while the log was read, by start offset. They are a speed-up only.
pub type FilteredChunks = BTreeMap<u64, FilteredChunk>;

impl ChunkFilter {
    pub fn new() -> Self {
        Self(line_filter())
    }

    /// `chunk` must have whole lines.
    pub fn filter(&mut self, chunk: &[u8]) -> FilteredChunk {
        FilteredChunk { length: chunk.len() as u64, line_starts: self.0.line_starts(chunk) }
    }
}

pub struct KnownSecret {
    pub kind: SecretKind,
    /// The secret's bytes. An escaped and an unescaped form are separate entries.
    pub spelling: Vec<u8>,
    /// The index of the entry whose placeholder this one uses: its own, another spelling's, or a key's first line's.
    pub owner: usize,
}

/// The secrets of one log, collected a step at a time.
#[derive(Default)]
pub struct SecretScan {
    lines_done: LineNo,
    pub known: Vec<KnownSecret>,
    spellings: HashSet<Vec<u8>>,
    known_bytes: usize,
    /// The hashes of the lines in which a rule finds a value that is not among the `known`.
    lines_with_other_values: HashSet<u64>,
    line_filter: Option<LineFilter>,
    /// While inside a private key: how many lines ago it began, and the entry for its first line.
    key: Option<(u32, Option<usize>)>,
    next_line_value: NextLineValue,
    /// The highest placeholder number that is already in the log. New placeholders start above it.
    pub last_number: u32,
    pub is_complete: bool,
    /// Searches for all `known` values, if there are any, once the scan is complete.
    pub finder: Option<AhoCorasick>,
}

impl SecretScan {
    /// Returns the progress from 0 to 1.
    pub fn progress(&self, index: &Index) -> f64 {
        f64::from(self.lines_done) / f64::from(index.columns.len().max(1))
    }

    pub fn step(&mut self, index: &Index, filtered: &FilteredChunks) -> Result<(), ReadError> {
        let (columns, first) = (&index.columns, self.lines_done + 1);
        let start = columns.offset(first);
        let (known, next_known) = (filtered.get(&start), filtered.range(start + 1..).next());
        let end = match (known, next_known) {
            (Some(chunk), _) => start + chunk.length,
            (None, next) => (start + STEP_BYTES).min(next.map_or(u64::MAX, |(&next, _)| next)),
        };
        let last = columns.line_at(end - 1, first..=columns.len().max(first)).min(columns.len());
        if !(self.can_skip_lines(index) && known.is_some_and(|chunk| chunk.line_starts.is_empty())) {
            self.add_lines(index.reader().bytes(start..columns.offset(last + 1))?, index, known);
        }
        (self.lines_done, self.is_complete) = (last, last == columns.len());
        self.line_filter.take_if(|_| self.is_complete);
        if self.is_complete && self.finder.as_ref().map_or(0, AhoCorasick::patterns_len) < self.known.len() {
            let kind = (self.known_bytes <= MAX_DFA_BYTES).then_some(AhoCorasickKind::DFA);
            let finder = AhoCorasick::builder().kind(kind).build(self.known.iter().map(|known| &known.spelling));
            self.is_complete = finder.is_ok();
            self.finder = Some(finder.map_err(|_| ReadError("It holds too many secrets to mask.".to_owned()))?);
        }
        Ok(())
    }

    /// The filter knows only lines that end in LF, and judges each on its own.
    fn can_skip_lines(&self, index: &Index) -> bool {
        index.profile.terminator == b'\n'
            && self.key.is_none()
            && matches!(self.next_line_value, NextLineValue::Nothing)
    }

    fn add_lines(&mut self, bytes: &[u8], index: &Index, filtered: Option<&FilteredChunk>) {
        let terminator = index.profile.terminator;
        let candidates = match filtered {
            _ if terminator != b'\n' => Vec::new(),
            Some(chunk) => chunk.line_starts.clone(),
            None => self.line_filter.get_or_insert_with(line_filter).line_starts(bytes),
        };
        let (mut candidates, mut at) = (candidates.into_iter(), 0);
        while at < bytes.len() {
            if self.can_skip_lines(index) {
                let Some(next) = candidates.find(|&start| start >= at) else { break };
                at = next;
            }
            let end = memchr::memchr(terminator, &bytes[at..]).map_or(bytes.len(), |length| at + length + 1);
            self.add_line(text::trim_line_end(&bytes[at..end], terminator));
            at = end;
        }
    }

    /// Goes on to another log. The values of both are then masked in both.
    pub fn restart(&mut self) {
        (self.lines_done, self.key, self.next_line_value, self.is_complete) = Default::default();
    }

    /// Returns false if neither a rule nor a known value matches in a line that has been scanned.
    pub fn may_have_secret(&self, written: &[u8]) -> bool {
        let Ok(decoded) = simdutf8::basic::from_utf8(written) else { return true };
        let has_known_value = |line: &str| self.finder.as_ref().is_some_and(|finder| finder.is_match(line));
        has_known_value(decoded)
            || self.lines_with_other_values.contains(&text::hash(0, written))
            || matches!(escapes::strip(decoded), Cow::Owned(plain) if has_known_value(&plain))
    }

    fn add_line(&mut self, written: &[u8]) {
        let (decoded, mut found) = (text::decode(written), Vec::new());
        let plain = escapes::strip(&decoded);
        let line = plain.as_bytes();
        // A secret may be inside an escape sequence, as in the address of a terminal's link.
        if line != written {
            secrets::find_secrets(written, &mut found);
        }
        let mut has_other_value = !std::mem::take(&mut found).is_empty();
        secrets::find_secrets(line, &mut found);
        let announced = self.next_line_value.take(line).map(|value| (value, SecretKind::Password));
        for (value, kind) in found.into_iter().map(|(range, kind)| (&line[range], kind)).chain(announced) {
            let Some(owner) = self.add(kind, value, None) else {
                has_other_value |= !self.spellings.contains(value);
                continue;
            };
            for spelling in spellings::of(kind, &text::decode(value)) {
                self.add(kind, spelling.as_bytes(), Some(owner));
            }
        }
        self.lines_with_other_values.extend(has_other_value.then(|| text::hash(0, written)));
        let mut in_key = self.key.take();
        for found in KEY_OR_PLACEHOLDER.captures_iter(line) {
            match found.get(1) {
                Some(number) => {
                    self.last_number = self.last_number.max(text::decode(number.as_bytes()).parse().unwrap_or(0))
                }
                None => (in_key, self.key) = (None, found[0].starts_with(b"-----BEGIN").then_some((0, None))),
            }
        }
        if let Some((age, owner)) = in_key {
            self.add_key_line(line, age, owner);
        }
    }

    /// Collects one line of a key's body. A logger may have put its header before the line, and its own fields after.
    fn add_key_line(&mut self, line: &[u8], age: u32, owner: Option<usize>) {
        let runs: Vec<&[u8]> = BASE64.find_iter(line).map(|run| run.as_bytes()).collect();
        match runs.iter().max_by_key(|run| run.len()).filter(|run| run.len() >= KEY_LINE_BYTES) {
            Some(body) => self.key = Some((age + 1, owner.or(self.add(SecretKind::PrivateKey, body, owner)))),
            None if owner.is_none() => self.key = (age < MAX_KEY_PREAMBLE_LINES).then_some((age + 1, None)),
            None => {
                let last = runs
                    .iter()
                    .filter(|run| run.len().is_multiple_of(4))
                    .max_by_key(|run| (run.ends_with(b"="), run.len()));
                if let Some(last) = last {
                    self.add(SecretKind::PrivateKey, last, owner);
                }
            }
        }
    }

    /// Adds a value and returns its index. Returns `None` if it is already known, too short or over the cap.
    fn add(&mut self, kind: SecretKind, spelling: &[u8], owner: Option<usize>) -> Option<usize> {
        // Only this scan recognises the lines of a key's body, so they get a higher cap.
        let cap = if kind == SecretKind::PrivateKey { 8 * MAX_KNOWN_BYTES } else { MAX_KNOWN_BYTES };
        let fits = spelling.len() >= MIN_VALUE_BYTES && self.known_bytes + spelling.len() <= cap;
        (fits && self.spellings.insert(spelling.to_vec())).then(|| {
            self.known_bytes += spelling.len();
            self.known.push(KnownSecret {
                kind,
                spelling: spelling.to_vec(),
                owner: owner.unwrap_or(self.known.len()),
            });
            self.known.len() - 1
        })
    }
}

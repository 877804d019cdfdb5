//! Holds any number of secret values, and finds them in a text.
//!
//! An automaton would take hundreds of bytes for each value. Here a text's bytes are looked up by hash instead, at each
//! length that a value with the same start has.

use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::SecretKind;
use crate::read::text;

/// A value of at least this length is looked up by its first bytes, and a shorter one by its first byte.
const START_BYTES: usize = 8;
/// A value that is shorter is found only where it is a whole word.
const DISTINCTIVE_BYTES: usize = 6;
const FILTER_BITS: u32 = 22;

/// The index of a value.
pub type SecretId = u32;

#[derive(Clone)]
struct KnownSecret {
    end: usize,
    kind: SecretKind,
    /// The value whose placeholder this one uses: its own, another spelling's, or a key's first line's.
    owner: SecretId,
    /// The value is masked wherever it stands, and not only where it was recognised.
    is_searched: bool,
}

#[derive(Clone, Default)]
pub struct KnownSecrets {
    /// The values, each followed by a line end.
    bytes: Vec<u8>,
    secrets: Vec<KnownSecret>,
    ids: HashMap<u64, SecretId>,
    /// For each start, the lengths of the values that have it.
    lengths: HashMap<u64, SmallVec<[u32; 2]>>,
    /// A bit for the hash of each start, which rules out most places in a text.
    filter: Vec<u64>,
    /// For each first byte, a bit for each length that a short value has.
    short_lengths: Vec<u8>,
}

fn start_of(bytes: &[u8; START_BYTES]) -> (u64, usize) {
    let start = u64::from_le_bytes(*bytes);
    (start, (start.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS)) as usize)
}

impl KnownSecrets {
    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    pub fn id_of(&self, value: &[u8]) -> Option<SecretId> {
        self.ids.get(&text::hash(0, value)).copied()
    }

    pub fn value(&self, id: SecretId) -> &[u8] {
        let start = (id as usize).checked_sub(1).map_or(0, |before| self.secrets[before].end);
        &self.bytes[start..self.secrets[id as usize].end - 1]
    }

    /// The kind and the value that all spellings of a secret share.
    pub fn owner(&self, id: SecretId) -> (SecretKind, &[u8]) {
        let owner = self.secrets[id as usize].owner;
        (self.secrets[owner as usize].kind, self.value(owner))
    }

    pub fn ids(&self) -> Range<SecretId> {
        0..self.secrets.len() as SecretId
    }

    pub fn is_searched(&self, id: SecretId) -> bool {
        self.secrets[id as usize].is_searched
    }

    /// Returns the first value that has `part` in it.
    pub fn containing(&self, part: &[u8]) -> Option<SecretId> {
        let at = memchr::memmem::find(&self.bytes, part)?;
        Some(self.secrets.partition_point(|secret| secret.end <= at) as SecretId)
    }

    /// A value that was only given takes the kind that the log shows it to have.
    pub fn recognise(&mut self, id: SecretId, kind: SecretKind) {
        let known = &mut self.secrets[id as usize].kind;
        if *known == SecretKind::Given {
            *known = kind;
        }
    }

    /// Adds a value, unless it is known. Without an `owner`, it is a secret of its own.
    pub fn add(&mut self, value: &[u8], kind: SecretKind, owner: Option<SecretId>, is_searched: bool) -> SecretId {
        let next = self.secrets.len() as SecretId;
        let id = *self.ids.entry(text::hash(0, value)).or_insert(next);
        if id == next {
            self.bytes.extend(value.iter().chain(b"\n"));
            let owner = owner.map_or(id, |owner| self.secrets[owner as usize].owner);
            self.secrets.push(KnownSecret { end: self.bytes.len(), kind, owner, is_searched: false });
        }
        if is_searched && !value.is_empty() && !std::mem::replace(&mut self.secrets[id as usize].is_searched, true) {
            self.filter.resize(1 << (FILTER_BITS - 6), 0);
            self.short_lengths.resize(256, 0);
            match value.first_chunk().map(start_of) {
                Some((start, bit)) => {
                    self.filter[bit / 64] |= 1 << (bit % 64);
                    let lengths = self.lengths.entry(start).or_default();
                    lengths.extend(Some(value.len() as u32).filter(|length| !lengths.contains(length)));
                }
                None => self.short_lengths[usize::from(value[0])] |= 1 << value.len(),
            }
        }
        id
    }

    /// Calls `take` with each place at which a searched value stands in `text`.
    pub fn find(&self, text: &[u8], mut take: impl FnMut(Range<usize>, SecretId)) {
        if self.filter.is_empty() {
            return;
        }
        let mut look_up = |range: Range<usize>| {
            let id = text.get(range.clone()).and_then(|value| self.id_of(value));
            if let Some(id) = id.filter(|&id| self.is_searched(id) && stands_alone(text, &range)) {
                take(range, id);
            }
        };
        for (at, &byte) in text.iter().enumerate() {
            let short_lengths = self.short_lengths[usize::from(byte)];
            if short_lengths != 0 {
                (1..START_BYTES)
                    .filter(|length| short_lengths >> length & 1 == 1)
                    .for_each(|length| look_up(at..at + length));
            }
            if let Some((start, bit)) = text[at..].first_chunk().map(start_of)
                && self.filter[bit / 64] >> (bit % 64) & 1 == 1
            {
                self.lengths.get(&start).into_iter().flatten().for_each(|&length| look_up(at..at + length as usize));
            }
        }
    }
}

/// A short value may be part of any word, and a number part of any other number or of a time.
fn stands_alone(text: &[u8], range: &Range<usize>) -> bool {
    let (before, value, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_escape = matches!(before, [.., b'\\', _] | [.., b'%', _, _]);
    let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if value.iter().all(u8::is_ascii_digit) {
        let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
        let is_fraction = matches!(before, [.., b'0'..=b'9', b'.' | b',']);
        return (is_escape || !is_digit(before.last())) && !is_digit(after.first()) && !is_fraction;
    }
    value.len() >= DISTINCTIVE_BYTES || ((is_escape || !is_word(before.last())) && !is_word(after.first()))
}

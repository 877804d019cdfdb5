//! The values that decide what a record means: an HTTP status, an exit code, a count of failures, and an error's cause.
//!
//! They are part of the record's shape, unlike other values. All lines of a shape therefore mean the same, and the
//! analysis can count them without reading them again.

use super::{Field, request::CONTAINERS};
use crate::read::text::{
    self,
    english::{is_http_method, key_ends_in},
    words::words,
};

/// A cause is told from others by this many words.
const CAUSE_WORDS: usize = 12;
const MAX_CAUSE_BYTES: usize = 300;
/// A request's status is at most this many words after its method.
const STATUS_REACH: u8 = 5;

/// Whether a field holds an error's message.
pub fn error_field(key: &str, value: &str) -> bool {
    value.contains(' ') && !value.starts_with(['{', '[']) && key_ends_in(key, "err error exception")
}

/// A chain of wrapped errors ends in its root cause.
pub fn root_cause(error: &str) -> &str {
    text::head(error.rsplit(": ").next().unwrap_or(error), MAX_CAUSE_BYTES)
}

fn is_status(value: &[u8]) -> bool {
    matches!(
        value,
        [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']
            | [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9', b' ' | b',' | b'}' | b'"', ..]
    )
}

/// Adds a field's value to `hash` if it decides the record's meaning. This runs for every field, so the last letter of
/// the key rules most out.
#[inline(always)]
pub fn hash_field(hash: u64, Field { key, value }: &Field) -> u64 {
    match (key.as_bytes().last().map(|last| last | 0x20), value.raw.as_bytes()) {
        (Some(b's' | b'e' | b'p'), status) if is_status(status) && is_status_key(key) => text::hash(hash, &status[..3]),
        (Some(b'r' | b'n'), [_, ..]) if may_be_error_key(key) => hash_cause(hash, key, value.raw),
        (_, [b'{', ..]) if CONTAINERS.contains(key) => hash_nested_status(hash, value.raw),
        _ => hash,
    }
}

/// Whether [`hash_field`] may add a value under this key.
pub fn may_decide(key: &str) -> bool {
    is_status_key(key) || CONTAINERS.contains(&key) || (may_be_error_key(key) && error_field(key, " "))
}

fn has_suffix(key: &str, suffix: &str) -> bool {
    key.as_bytes()[key.len().saturating_sub(suffix.len())..].eq_ignore_ascii_case(suffix.as_bytes())
}

fn is_status_key(key: &str) -> bool {
    has_suffix(key, "status") || has_suffix(key, "code") || key == "resp"
}

#[inline(always)]
fn may_be_error_key(key: &str) -> bool {
    matches!(key.as_bytes(), [.., b'r' | b'R' | b'o' | b'O', _])
}

#[inline(never)]
fn hash_cause(hash: u64, key: &str, error: &str) -> u64 {
    if !error_field(key, error) {
        return hash;
    }
    let cause = root_cause(error);
    let is_fixed = |word: &text::words::Word| {
        !word.is_value
            && !cause[..word.range.start].ends_with(['"', '\'', '='])
            && cause[word.range.clone()].bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    words(cause)
        .take(CAUSE_WORDS)
        .filter(is_fixed)
        .fold(!hash, |hash, word| text::hash(hash, cause[word.range].as_bytes()))
}

#[inline(never)]
fn hash_nested_status(hash: u64, object: &str) -> u64 {
    let after_keys =
        memchr::memmem::find_iter(object.as_bytes(), b"status").filter_map(|at| object[at..].split_once(':'));
    let status =
        after_keys.map(|(_, value)| value.trim_start_matches([' ', '"']).as_bytes()).find(|value| is_status(value));
    status.map_or(hash, |status| text::hash(hash, &status[..3]))
}

/// Follows the words of a message, and picks the numbers among them that decide its meaning.
#[derive(Default)]
pub struct DecidingNumbers<'a> {
    previous: &'a str,
    /// The first number that could be a status, while no method has come. Proxies write it before the request.
    early_status: &'a str,
    /// How many more words may be the status of the request.
    status_reach: u8,
}

impl<'a> DecidingNumbers<'a> {
    /// Takes the next word, and the text after it. Returns what the shape must have besides, which is usually nothing.
    #[inline(always)]
    pub fn add(&mut self, word: &'a str, rest: &'a str) -> &'a str {
        let previous = std::mem::replace(&mut self.previous, word);
        self.status_reach = self.status_reach.saturating_sub(1);
        match word.as_bytes() {
            [b'0'..=b'9', ..] if word.len() <= 3 => self.number(previous, word, rest),
            [b'A'..=b'Z', b'A'..=b'Z', ..] if is_http_method(word) => {
                self.status_reach = STATUS_REACH + 1;
                std::mem::take(&mut self.early_status)
            }
            _ => "",
        }
    }

    #[inline(never)]
    fn number(&mut self, previous: &str, number: &'a str, rest: &str) -> &'a str {
        let is_count = |word: &str| {
            ["err", "fail"]
                .iter()
                .any(|stem| word.get(..stem.len()).is_some_and(|head| head.eq_ignore_ascii_case(stem)))
        };
        if !number.bytes().all(|byte| byte.is_ascii_digit()) {
            ""
        } else if is_status(number.as_bytes()) && self.status_reach > 0 {
            self.status_reach = 0;
            number
        } else if ["code", "status", "signal", "exited"].iter().any(|label| has_suffix(previous, label))
            || (number == "0" && (is_count(previous) || is_count(rest.trim_start())))
        {
            number
        } else {
            if self.early_status.is_empty() && is_status(number.as_bytes()) {
                self.early_status = number;
            }
            ""
        }
    }
}

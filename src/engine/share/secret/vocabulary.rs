//! Judges a value by its own text: whether it stands in for a secret, is ordinary, or looks machine-made.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::{MASK, keys};
use crate::read::{
    record::time::{DateOptions, Timestamp},
    text,
};

/// A number with fewer digits is a count, a port, a status or a year.
const MIN_SECRET_DIGITS: usize = 6;
/// Fewer letters than this occur by chance.
const MIN_SECRET_LETTERS: usize = 5;

/// Words that the logs of many projects have. docs/development.md says how the list is made.
static COMMON_WORDS: LazyLock<HashSet<&[u8]>> =
    LazyLock::new(|| include_str!("common_words.txt").split_ascii_whitespace().map(str::as_bytes).collect());

/// How much a value must look like a secret, given what stands before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirement {
    /// Only a secret stands there.
    Any,
    /// A common word or a small number may stand there too.
    Unusual,
    /// Names and prose may stand there too.
    Generated,
}

impl Requirement {
    pub fn is_met_by(self, value: &[u8]) -> bool {
        !is_stand_in(value)
            && match self {
                Self::Any => true,
                Self::Unusual => !is_ordinary(value),
                Self::Generated => looks_generated(value),
            }
    }
}

/// Splits a name into its words, at signs, digits and capitals: `DBPassword2` has `DB` and `Password`.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let starts_word = |&at: &usize| {
                run[at].is_ascii_uppercase()
                    && (run[at - 1].is_ascii_lowercase() || run.get(at + 1).is_some_and(u8::is_ascii_lowercase))
            };
            let word = run.split_off(..(1..run.len()).find(starts_word).unwrap_or(run.len()))?;
            (!word.is_empty()).then_some(word)
        })
    })
}

fn is_common(word: &[u8]) -> bool {
    word.len() < 32 && COMMON_WORDS.contains(&word.to_ascii_lowercase()[..])
}

/// Whether a value is the name or the path of where a secret is kept.
pub fn is_location(value: &[u8]) -> bool {
    bytes_regex!(r"^(?:[a-z0-9-]+-(?:tls|certs?|creds)|(?:[~.]?/[a-z0-9._-]+){2,}|id=.*)$").is_match(value)
}

/// Whether a value is a word such as `null`, a placeholder or a variable.
pub fn is_stand_in(value: &[u8]) -> bool {
    const WORDS: &str = "(?i:|0|1|true|false|yes|no|on|off|null|nil|none|undefined|unset|via|is|the|to|for|flag|option|\
                         required|missing|empty|and|or|if|not|ok|timeout|expired|invalid|incorrect|wrong|mismatch|denied|\
                         refused|failed|error|eof|unauthorized|forbidden|unknown)";
    const NAMES: &str = r"\$[A-Z_][A-Z0-9_]*|\$[a-z]+(?:_[a-z0-9]+)+|%[A-Z_]+%|[|>][+-]?|x-oauth-basic|[a-z][\w.]+\.[A-Z][\w$]+@[0-9a-f]+|[[:punct:]]{1,2}";
    const VARIABLES: &str = r"\$\{[{A-Za-z_].*\}|\$\([A-Za-z_].*\)|\{\{.*\}\}|\$?\{\{|\$\([a-z]+";
    const HIDDEN: &str =
        r"[*xX.#]+|.{0,4}\*\*\*+.{0,4}|\[[A-Z_ ]+\]|\W*(?i:redacted|hidden|filtered|masked|sensitive|secure)\W*";
    let is_note =
        || bytes_regex!(r"^(?:<.*>|\[.*\]|\(.*\))$").is_match(value) && is_ordinary(&value[1..value.len() - 1]);
    let is_variable = || bytes_regex!(r"^(?:[A-Z]+(?:_[A-Z]+)+|\$\w+)$").is_match(value) && keys::is_secret_name(value);
    bytes_regex!(format!(r"^(?:{WORDS}|{NAMES}|{VARIABLES}|{HIDDEN}|{MASK}-(?:[A-Z]+-)?\d+)$")).is_match(value)
        || is_note()
        || (is_variable() && is_ordinary(value.strip_prefix(b"$").unwrap_or(value)))
}

/// Whether a value could stand anywhere in a log: common words, a small or decimal number, or a time.
pub fn is_ordinary(value: &[u8]) -> bool {
    if value.iter().all(u8::is_ascii_digit) {
        return value.len() < MIN_SECRET_DIGITS || is_time(value);
    }
    if value.iter().any(u8::is_ascii_digit) {
        return bytes_regex!(r"^[+~^<>=v-]{0,2}\d{1,5}(?:[.,:/-]\d{1,9})*\.?(?: ?(?i:[num]?s|[mhd%]|[kmg]i?b?))?$")
            .is_match(value)
            || is_time(value);
    }
    let is_plain = value.iter().all(|byte| byte.is_ascii_alphabetic() || b" _-./:,'".contains(byte));
    is_plain
        && (value.len() < MIN_SECRET_LETTERS || words(value).all(|word| word.len() == 1 || is_common(word)))
        && words(value).filter(|word| word.len() == 1).count() < 3
}

fn is_time(value: &[u8]) -> bool {
    Timestamp::parse_value(&text::decode(value), DateOptions::default().accepting_epoch()).is_some()
}

/// Whether a value has letters with digits, or many letters that are no words, and is not a path or a name.
pub fn looks_generated(value: &[u8]) -> bool {
    let count = |class: fn(&u8) -> bool| value.iter().filter(|byte| class(byte)).count();
    let (letters, capitals) = (count(u8::is_ascii_alphabetic), count(u8::is_ascii_uppercase));
    let is_name_part = |part: &&[u8]| {
        part.len() > 2 && part.iter().all(u8::is_ascii_lowercase) && !part.iter().all(u8::is_ascii_hexdigit)
    };
    let is_name = capitals == 0 && value.split(|byte| b"-/_.".contains(byte)).filter(is_name_part).count() > 1;
    if is_name || value.len() < 6 || letters == 0 || is_ordinary(value) {
        return false;
    }
    let in_words: usize = words(value).filter(|word| word.len() > 2 && is_common(word)).map(<[u8]>::len).sum();
    let has_mixed_case = capitals > 1 && capitals < letters;
    count(u8::is_ascii_digit) > 0 || (letters >= if has_mixed_case { 8 } else { 12 } && in_words * 2 < letters)
}

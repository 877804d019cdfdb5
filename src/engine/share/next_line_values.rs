//! Finds a secret whose key is on an earlier line, as in a YAML block or a printed list of names and values.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{
    secret_rules::secret_name,
    secrets::{compile, is_harmless, looks_generated},
};

/// Matches a line that announces a value. Its groups match after a `name:` entry, and after a key whose value is a YAML block.
pub fn opener() -> String {
    let name = secret_name();
    format!(r#"(?:((?i:name|key)"?: ["']?[\w.-]*{name}["']?,?)|{name}(?:(: [|>][+-]?)|"?:|>))[ \t\r]*$"#)
}

static OPENER: LazyLock<Regex> = LazyLock::new(|| compile(&opener()));
static NAMED_VALUE: LazyLock<Regex> = LazyLock::new(|| compile(r#"\b(?i:value)"?: +["']?([^\r]*?)["']?,?[ \t\r]*$"#));
static LAST_WORD: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"(?:^|\s)["']?([^\s"'<>]*[^\s"'<>:,])["']?,?[ \t\r]*$"#));

/// What the next line may hold, given the lines before it.
#[derive(Clone, Copy, Default)]
pub enum NextLineValue {
    #[default]
    Nothing,
    /// A `value:` entry.
    Named,
    /// The first line of a YAML block.
    Block,
    /// The value alone, if it looks generated. It may also be a nested key, or more of a block.
    Generated,
}

impl NextLineValue {
    /// Returns the secret in `line`, if an earlier line announced one.
    pub fn take<'a>(&mut self, line: &'a [u8]) -> Option<&'a [u8]> {
        let group = |regex: &Regex| Some(regex.captures(line)?.get(1)?.as_bytes());
        let value = match self {
            Self::Nothing => None,
            Self::Named => group(&NAMED_VALUE),
            Self::Block => group(&LAST_WORD),
            Self::Generated => group(&LAST_WORD).filter(|word| looks_generated(word) && !has_own_key(line, word)),
        };
        *self = match OPENER.is_match(line).then(|| OPENER.captures(line)).flatten() {
            Some(groups) if groups.get(1).is_some() => Self::Named,
            Some(groups) if groups.get(2).is_some() => Self::Block,
            Some(_) => Self::Generated,
            None if value.is_some() && !matches!(self, Self::Named) => Self::Generated,
            None => Self::Nothing,
        };
        value.filter(|value| !is_harmless(value, true))
    }
}

/// Whether other text comes just before the last word. A logger's header is set apart by the value's indentation.
fn has_own_key(line: &[u8], word: &[u8]) -> bool {
    let start = memchr::memmem::rfind(line, word).unwrap_or(0);
    let before = line[..start].strip_suffix(b"\"").unwrap_or(&line[..start]);
    !(before.ends_with(b"  ") || before.ends_with(b"\t"))
}

//! Quoted strings, bracketed values and `key=value` pairs, which several formats share.

use std::borrow::Cow;

use super::{Field, Record};
use crate::read::text::after_byte;

/// A value as the log wrote it, without its quotes. It is unescaped only on demand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value<'a> {
    pub raw: &'a str,
    /// `raw` has escapes, written as `escaping` says.
    pub escaped: bool,
    pub escaping: Escaping,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Escaping {
    #[default]
    Backslashes,
    DoubledQuotes,
    Entities,
    /// TeamCity's `|'` and `|n`.
    Bars,
    /// A JSON array of byte values, as the journal writes a message that has control characters.
    ByteArray,
}

impl<'a> Value<'a> {
    pub fn plain(raw: &'a str) -> Self {
        Self::backslashed(raw, false)
    }

    pub fn backslashed(raw: &'a str, escaped: bool) -> Self {
        Self { raw, escaped, escaping: Escaping::Backslashes }
    }

    pub fn xml(raw: &'a str) -> Self {
        Self { raw, escaped: raw.contains('&'), escaping: Escaping::Entities }
    }

    pub fn text(&self) -> Cow<'a, str> {
        match self.escaping {
            _ if !self.escaped => self.raw.into(),
            Escaping::Backslashes => unescape(self.raw).into(),
            Escaping::ByteArray => {
                let bytes: Vec<u8> =
                    self.raw.split(['[', ',', ']']).filter_map(|byte| byte.trim_ascii().parse().ok()).collect();
                String::from_utf8_lossy(&bytes).into_owned().into()
            }
            Escaping::Bars => {
                let mut characters = self.raw.chars();
                let next = || match characters.next()? {
                    '|' => characters.next().map(|escaped| {
                        if escaped == 'n' {
                            '\n'
                        } else if escaped == 'r' {
                            '\r'
                        } else {
                            escaped
                        }
                    }),
                    plain => Some(plain),
                };
                std::iter::from_fn(next).collect::<String>().into()
            }
            Escaping::DoubledQuotes => self.raw.replace("\"\"", "\"").into(),
            // A line that was cut inside an entity stays as written.
            Escaping::Entities => quick_xml::escape::unescape(self.raw).unwrap_or(self.raw.into()),
        }
    }
}

/// Undoes JSON's and Go's backslash escapes. An unknown escape stays as written.
fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let (character, length) = escaped_character(after).unwrap_or(('\\', 0));
        text.push(character);
        rest = &after[length..];
    }
    text + rest
}

fn escaped_character(after: &str) -> Option<(char, usize)> {
    let hex = |from: usize, to: usize| u16::from_str_radix(after.get(from..to)?, 16).ok();
    match after.bytes().next()? {
        b'n' => Some(('\n', 1)),
        b't' => Some(('\t', 1)),
        b'r' => Some(('\r', 1)),
        same @ (b'"' | b'\\' | b'/') => Some((same.into(), 1)),
        b'x' => hex(1, 3).filter(|&code| code < 0x80).map(|code| (char::from(code as u8), 3)),
        b'u' => {
            let low = if after.get(5..7) == Some("\\u") { hex(7, 11) } else { None };
            let character = char::decode_utf16(std::iter::once(hex(1, 5)?).chain(low)).next()?.ok()?;
            Some((character, if character.len_utf16() == 2 { 11 } else { 5 }))
        }
        _ => None,
    }
}

/// The string that `text` starts with, and what follows it. An unclosed one runs to the end, as in a line cut short.
#[inline(always)]
pub fn quoted(text: &str) -> Option<(Value<'_>, &str)> {
    let body = after_byte(text, b'"')?;
    let (mut at, mut escaped) = (0, false);
    while let Some(found) = body.as_bytes().get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += found;
        if body.as_bytes()[at] == b'"' {
            return Some((Value::backslashed(&body[..at], escaped), &body[at + 1..]));
        }
        escaped = true;
        at += 2;
    }
    Some((Value::backslashed(body, escaped), ""))
}

/// The `{…}` or `[…]` that `text` starts with, and what follows it. An unclosed one runs to the end.
pub fn bracketed(text: &str) -> Option<(Value<'_>, &str)> {
    if !matches!(text.as_bytes(), [b'{' | b'[', ..]) {
        return None;
    }
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'{' | b'[' | b'}' | b']' | b'"')) {
        let found = &rest[at..];
        rest = quoted(found).map_or(&found[1..], |(_, after)| after);
        match found.as_bytes()[0] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some((Value::plain(&text[..text.len() - rest.len()]), rest)),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    Some((Value::plain(text), ""))
}

/// The `key=` that `text` starts with, and what follows it.
#[inline]
pub fn key(text: &str) -> Option<(&str, &str)> {
    const IN_KEY: [bool; 256] = {
        let (mut in_key, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            in_key[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'@');
            byte += 1;
        }
        in_key
    };
    let is_key = |byte: &u8| IN_KEY[usize::from(*byte)];
    let (key, rest) = text.split_at(text.bytes().take_while(is_key).count());
    let rest = after_byte(rest, b'=')?;
    matches!(key.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'@', ..]).then_some((key, rest))
}

/// Calls `take` for each `key=value` in `text`, and returns their number. Returns `None` if `text` has anything else.
pub fn read_pairs<'a>(text: &'a str, mut take: impl FnMut(&'a str, Value<'a>)) -> Option<usize> {
    let (mut rest, mut count) = (text.trim_ascii_start(), 0);
    while !rest.is_empty() {
        let (key, after) = key(rest)?;
        let ends_cleanly = |(_, after): &(Value, &str)| matches!(after.as_bytes(), [] | [b' ' | b'\t', ..]);
        let (value, after) = quoted(after).or_else(|| bracketed(after)).filter(ends_cleanly).unwrap_or_else(|| {
            let (value, after) = after.split_at(memchr::memchr2(b' ', b'\t', after.as_bytes()).unwrap_or(after.len()));
            (Value::plain(value), after)
        });
        take(key, value);
        rest = after.trim_ascii_start();
        count += 1;
    }
    Some(count)
}

/// How many places in a message may be tried as the start of its pairs.
const MAX_TRIES: usize = 4;

impl<'a> Record<'a> {
    /// Takes `text` as a message, with the pairs that it ends in as fields.
    pub(super) fn take_message_and_pairs(&mut self, text: &'a str) {
        let starts =
            memchr::memchr_iter(b'=', text.as_bytes()).filter_map(|equals| Some(text[..equals].rfind(' ')? + 1));
        let pairs_at = starts.take(MAX_TRIES).find(|&at| read_pairs(&text[at..], |_, _| {}).is_some());
        let (message, pairs) = text.split_at(pairs_at.unwrap_or(text.len()));
        self.message = Value::plain(message.trim_end());
        read_pairs(pairs, |key, value| self.fields.push(Field { key, value }));
    }
}

/// The first word of `text`, and what follows the spaces after it.
pub fn word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(memchr::memchr2(b' ', b'\t', text.as_bytes()).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Removes the one space between a header and its message, so that the message keeps its indentation.
pub fn after_space(text: &str) -> &str {
    after_byte(text, b' ').unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone_and_unknown_ones_kept() {
        assert_eq!(unescape(r#"a\"b\\c\nd \u00e9 \ud83d\ude00 \x1b"#), "a\"b\\c\nd é 😀 \x1b");
        assert_eq!(unescape(r"C:\Users \ud83d \u12 \"), r"C:\Users \ud83d \u12 \");
    }
}

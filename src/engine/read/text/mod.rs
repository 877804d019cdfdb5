//! Turns bytes into text: encodings, line ends, escape sequences and words. Nothing here knows about log formats.

pub mod content;
pub mod encoding;
pub mod english;
pub mod escapes;
pub mod fixed_regex;
pub mod reshape;
mod screen_line;
pub mod tables;
mod word_lists;
pub mod words;

use std::{
    borrow::Cow,
    hash::{BuildHasher, Hasher},
};

/// Hashes `bytes` alike in every worker. To hash several parts, pass the hash of the earlier ones as `seed`.
#[inline]
pub fn hash(seed: u64, bytes: &[u8]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write_u64(seed);
    hasher.write(bytes);
    hasher.finish()
}

/// Decodes UTF-8. The result is owned only if an invalid byte was replaced with U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Checking is much faster than the lossy decoder on valid text.
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// `split_once` for an ASCII byte, and several times quicker on the short texts of the scan.
#[inline(always)]
pub fn cut(text: &str, byte: u8) -> Option<(&str, &str)> {
    let at = memchr::memchr(byte, text.as_bytes())?;
    Some((&text[..at], &text[at + 1..]))
}

/// `strip_prefix` for an ASCII byte. A build for size does not inline that one.
#[inline(always)]
pub fn after_byte(text: &str, byte: u8) -> Option<&str> {
    if text.as_bytes().first() == Some(&byte) { text.get(1..) } else { None }
}

/// Removes a final `terminator`, and the CR of a CRLF.
pub fn trim_line_end(line: &[u8], terminator: u8) -> &[u8] {
    match line {
        [line @ .., b'\r', last] | [line @ .., last] if *last == terminator => line,
        _ => line,
    }
}

/// Yields each line with its offset in `bytes`, without its line end.
pub fn split_lines(bytes: &[u8], terminator: u8) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(terminator, rest).map_or(rest.len(), |end| end + 1);
        start += length;
        Some((start - length, trim_line_end(&rest[..length], terminator)))
    })
}

/// The nearest character boundary at or before `index`.
pub fn boundary_before(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rev().find(|&index| text.is_char_boundary(index)).unwrap_or(0)
}

/// At most `bytes` of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..boundary_before(text, bytes)]
}

/// At most `bytes` of `text`, and an ellipsis if there was more.
pub fn shorten(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", head(text, bytes).trim_end()) }
}

/// Joins the lines of `text` with a ⏎ sign, and drops their indentation.
pub fn on_one_line(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.map(str::trim_start).filter(|line| !line.is_empty()).fold(first, |joined, line| joined + " ⏎ " + line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_as_an_editor_ends_them() {
        let lines =
            |text: &'static str, end| split_lines(text.as_bytes(), end).map(|l| decode(l.1)).collect::<Vec<_>>();
        assert_eq!(lines("a\r\n\nb\rc\nd", b'\n'), ["a", "", "b\rc", "d"]);
        assert_eq!(lines("a\r\rb\r", b'\r'), ["a", "", "b"]);
    }

    #[test]
    fn line_breaks_become_marks() {
        assert_eq!(on_one_line("  got:\n\n\t3\n"), "  got: ⏎ 3");
    }

    #[test]
    fn shortening_respects_characters() {
        assert_eq!(shorten("añb", 2), "a…");
        assert_eq!(shorten("añb", 4), "añb");
    }
}

//! A line as the scan sees it, and a secret's place in one.

use std::ops::Range;

use super::SecretKind;

pub struct Line<'a> {
    /// The hash of the line as written, which identifies it in every copy of the log.
    pub hash: u64,
    /// The line without escape sequences.
    pub plain: &'a str,
    /// What the program printed, without the wrappers and the logger's header.
    pub printed: &'a str,
}

/// A secret that its own line does not give away.
pub struct Placed {
    pub line_hash: u64,
    /// The place in the plain line. It is `None` if the line has the value in another spelling.
    pub range: Option<Range<usize>>,
    pub value: Vec<u8>,
    pub kind: SecretKind,
    /// The value goes on from the one before, as the lines of a key do.
    pub continues: bool,
}

impl Line<'_> {
    /// `value` is a part of the line, or of a text that was unescaped from it.
    pub fn place(&self, value: &[u8], kind: SecretKind) -> Placed {
        Placed { line_hash: self.hash, range: self.range_of(value), value: value.to_vec(), kind, continues: false }
    }

    pub fn range_of(&self, part: &[u8]) -> Option<Range<usize>> {
        let plain = self.plain.as_bytes();
        let is_inside = plain.as_ptr_range().contains(&part.as_ptr());
        let start =
            if is_inside { part.as_ptr().addr() - plain.as_ptr().addr() } else { memchr::memmem::rfind(plain, part)? };
        Some(start..start + part.len())
    }

    pub fn indentation(&self) -> usize {
        self.printed.len() - self.printed.trim_ascii_start().len()
    }
}

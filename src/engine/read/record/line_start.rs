//! Sorts lines by how they start, so that each is offered only to the few formats and wrappers that could take it.

use super::{level, time};
use crate::read::bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStart {
    /// Three or more letters that begin neither a date nor a level. Most lines with no header start so.
    Word,
    /// Any other letters.
    Name,
    Digit,
    /// `[`
    Bracket,
    /// Any other character, or none.
    Sign,
}

impl LineStart {
    pub const ALL: &[Self] = &[Self::Word, Self::Name, Self::Digit, Self::Bracket, Self::Sign];

    /// Indentation does not count.
    #[inline]
    pub fn of(line: &str) -> Self {
        let line = line.trim_ascii_start();
        match line.as_bytes().first() {
            Some(b'0'..=b'9') => Self::Digit,
            Some(b'[') => Self::Bracket,
            Some(b'a'..=b'z' | b'A'..=b'Z' | 0x80..) => {
                let word = || &line[..line.bytes().take_while(u8::is_ascii_alphabetic).count()];
                if time::starts_with_other_word(line) && level::from_name(word()).is_none() {
                    Self::Word
                } else {
                    Self::Name
                }
            }
            _ => Self::Sign,
        }
    }
}

/// For each kind of start, the entries of a list that accept it, in order.
pub struct ByLineStart([u32; LineStart::ALL.len()]);

impl ByLineStart {
    pub fn new(accepted_starts: impl Iterator<Item = &'static [LineStart]>) -> Self {
        let mut bits = [0; LineStart::ALL.len()];
        for (position, starts) in accepted_starts.enumerate() {
            starts.iter().for_each(|&start| bits[start as usize] |= 1 << position);
        }
        Self(bits)
    }

    /// Yields the positions of the entries that accept `start`, apart from those with a bit in `skipped`.
    #[inline]
    pub fn positions(&self, start: LineStart, skipped: u32) -> impl Iterator<Item = usize> + use<> {
        bits::positions(self.0[start as usize] & !skipped)
    }
}

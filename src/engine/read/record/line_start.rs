//! Sorts lines by how they start, so that each is offered only to the few formats and wrappers that could take it.

use enumset::{EnumSet, EnumSetType};
use strum::VariantArray;

use super::{level, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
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
    pub const ALL: &[Self] = Self::VARIANTS;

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

/// For each kind of start, the formats or wrappers that accept it.
pub struct ByLineStart<T: EnumSetType>([EnumSet<T>; LineStart::ALL.len()]);

impl<T: EnumSetType> ByLineStart<T> {
    pub fn new(starts_of: fn(T) -> &'static [LineStart]) -> Self {
        let mut sets = [EnumSet::empty(); LineStart::ALL.len()];
        for id in EnumSet::all() {
            starts_of(id).iter().for_each(|&start| sets[start as usize] |= id);
        }
        Self(sets)
    }

    #[inline]
    pub fn accepting(&self, start: LineStart) -> EnumSet<T> {
        self.0[start as usize]
    }
}

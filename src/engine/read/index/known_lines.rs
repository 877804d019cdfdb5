//! Remembers what the lines of a chunk turned out to be, so that later ones like them need no parse.
//!
//! Most lines of a build repeat an earlier one, and most of a structured log do so apart from their time and values.

use crate::read::{
    record::{Record, RecordParser, Stencil, range_in, time::Timestamp},
    text,
};

const SLOTS: usize = 1 << 13;

/// A cache from lines to `T`. A line's slot is only a guess, and the stencil in it decides.
pub struct KnownLines<'a, T> {
    /// Each has an index into `entries`, or one past its end.
    slots: Vec<u16>,
    entries: Vec<(u64, Stencil<'a>, T)>,
    /// In a structured log, how many quotes come before a line's message.
    quotes_before: Option<u32>,
}

impl<'a, T> KnownLines<'a, T> {
    pub fn new() -> Self {
        Self { slots: vec![u16::MAX; SLOTS], entries: Vec::new(), quotes_before: None }
    }

    /// Hashes the line's message if the log quotes its messages, and otherwise all of it.
    #[inline]
    pub fn key(&self, line: &str) -> u64 {
        let bytes = line.as_bytes();
        let message = self.quotes_before.and_then(|count| {
            let rest = &bytes[nth_quote(bytes, count)? + 1..];
            Some(&rest[..nth_quote(rest, 0).unwrap_or(0)])
        });
        text::hash(0, message.unwrap_or(bytes))
    }

    /// Returns what is known of `line`, and sets `time` to its time.
    #[inline]
    pub fn get(&self, key: u64, line: &str, parser: &RecordParser, time: &mut Option<Timestamp>) -> Option<&T> {
        let (own_key, stencil, known) = self.entries.get(usize::from(self.slots[slot(key)]))?;
        (*own_key == key && stencil.fits(line, parser, time)).then_some(known)
    }

    pub fn insert(&mut self, key: u64, stencil: Stencil<'a>, known: T) {
        let at = &mut self.slots[slot(key)];
        match self.entries.get_mut(usize::from(*at)) {
            Some(entry) => *entry = (key, stencil, known),
            None => {
                *at = self.entries.len() as u16;
                self.entries.push((key, stencil, known));
            }
        }
    }

    /// Learns from a structured record where the log's lines have their messages, unless that is known.
    pub fn learn_place(&mut self, line: &str, record: &Record) {
        if self.quotes_before.is_none()
            && let Some(before) =
                range_in(line, record.message.raw).and_then(|range| line[..range.start].strip_suffix('"'))
        {
            self.quotes_before = Some(before.bytes().filter(|&byte| byte == b'"').count() as u32);
        }
    }
}

fn slot(key: u64) -> usize {
    (key >> 40) as usize % SLOTS
}

/// Finds a quote, eight bytes at a time. It misses those after the last whole eight.
#[inline(always)]
fn nth_quote(bytes: &[u8], mut skipped: u32) -> Option<usize> {
    const LOW: u64 = u64::from_ne_bytes([0x7f; 8]);
    let mut at = 0;
    for word in bytes.as_chunks().0 {
        let others = u64::from_le_bytes(*word) ^ u64::from_ne_bytes([b'"'; 8]);
        // The high bit of each byte that is a quote.
        let mut quotes = !(((others & LOW) + LOW) | others | LOW);
        if quotes.count_ones() > skipped {
            for _ in 0..skipped {
                quotes &= quotes - 1;
            }
            return Some(at + quotes.trailing_zeros() as usize / 8);
        }
        (at, skipped) = (at + 8, skipped - quotes.count_ones());
    }
    None
}

//! Splits a message into terms. A term is a plain word, or a run of values and names of any length.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    analysis::message::word,
    read::{index::shaped_words, text::english},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermToken<'a> {
    Value,
    /// A run that holds names: words that are quoted, assigned or made of several parts. The number is their hash.
    Names(u64),
    Word(&'a str),
}

pub struct ShapeTerm<'a> {
    pub token: TermToken<'a>,
    /// Indices of the shape's words.
    pub words: Range<u8>,
}

/// Whether a word lies to the right of an equals sign.
#[derive(Clone, Copy, PartialEq)]
enum Assigned {
    No,
    Bare,
    Quoted,
}

impl Assigned {
    /// Returns the state for the next word, given the text between the two words.
    fn after(self, gap: &str) -> Self {
        match self {
            Self::Quoted if !gap.contains('"') => self,
            _ if gap.rsplit_once("=\"").is_some_and(|(_, rest)| !rest.contains('"')) => Self::Quoted,
            _ if gap.ends_with('=') => Self::Bare,
            Self::Bare if !gap.contains([' ', '\t', ',', ';', '&', ')', '}']) => self,
            _ => Self::No,
        }
    }
}

pub fn terms(text: &str) -> Vec<ShapeTerm<'_>> {
    let (mut terms, mut done, mut assigned, mut previous) = (Vec::<ShapeTerm>::new(), 0, Assigned::No, "");
    for (index, word) in (0..).zip(shaped_words(text)) {
        let (gap, spelling, rest) = (&text[done..word.range.start], &text[word.range.clone()], &text[word.range.end..]);
        (done, assigned) = (word.range.end, assigned.after(gap));
        let follows_number = previous.ends_with(|last: char| last.is_ascii_digit()) && gap == " ";
        let is_key = assigned != Assigned::Quoted && (rest.starts_with('=') || rest.starts_with("\":"));
        let token = match () {
            () if word.is_value || (follows_number && english::is_unit(spelling)) => TermToken::Value,
            () if is_key || english::is_http_method(spelling) => TermToken::Word(spelling),
            () if english::is_constant(spelling) || english::is_calendar_word(spelling) || is_host(spelling) => {
                TermToken::Value
            }
            () if assigned != Assigned::No || is_name(previous, gap, spelling) => TermToken::Names(0),
            // "1 line" and "2 lines" are the same message.
            () if follows_number => TermToken::Word(spelling.trim_end_matches('s')),
            () => TermToken::Word(spelling),
        };
        let with_name = |names: u64| TermToken::Names(xxh3_64_with_seed(spelling.as_bytes(), names));
        match terms
            .last_mut()
            .filter(|last| !matches!((last.token, token), (TermToken::Word(_), _) | (_, TermToken::Word(_))))
        {
            Some(run) => {
                run.words.end = index + 1;
                run.token = match (run.token, token) {
                    (known, TermToken::Value) => known,
                    (TermToken::Names(names), _) => with_name(names),
                    _ => with_name(0),
                };
            }
            None => terms.push(ShapeTerm {
                token: if token == TermToken::Names(0) { with_name(0) } else { token },
                words: index..index + 1,
            }),
        }
        previous = spelling;
    }
    terms
}

/// Returns a hash of a message that ignores its values and quoted names. The first word always counts.
pub fn fixed_words_hash(text: &str) -> u64 {
    let first = text
        .split([' ', ':'])
        .next()
        .filter(|first| !first.contains(['/', '\\']) && !first.starts_with(char::is_numeric));
    let add = |hash: u64, term: &ShapeTerm| match term.token {
        TermToken::Word(word) => xxh3_64_with_seed(word.as_bytes(), hash),
        _ => hash,
    };
    terms(text).iter().fold(xxh3_64_with_seed(first.unwrap_or_default().as_bytes(), 0), add)
}

fn is_name(previous: &str, gap: &str, word: &str) -> bool {
    (gap.ends_with(['"', '\'']) && (gap != "'" || previous.is_empty()))
        || word.contains(['-', '/', '.', '_', '@'])
        || (gap == " " && english::introduces_name(previous) && !word::is_outcome(word) && !english::is_filler(word))
}

fn is_host(word: &str) -> bool {
    word.matches('.').count() >= 2 && !word.contains(char::is_uppercase)
}

//! Finds the phrases of a message: the runs of terms that may be one value, however many words they have.

use std::ops::Range;

use super::terms::TermToken;
use crate::{
    analysis::message::{Message, Says, word},
    read::index::shaped_words,
};

/// Only the head of a message is shaped, so a long one ends at a different word for each length of its phrases. All
/// that follows this many fixed words is therefore a phrase too.
const MAX_FIXED_WORDS: usize = 20;

/// Returns the phrases as ranges of terms, in order and never adjacent. A phrase is made of values, names, capitalised
/// words, and whatever stands in quotes or square brackets. `words` has the range of each term among the shaped words.
pub fn phrases(text: &str, tokens: &[TermToken], words: &[Range<u8>]) -> Vec<Range<usize>> {
    let starts: Vec<usize> = shaped_words(text).map(|word| word.range.start).collect();
    let (enclosures, mut phrases, mut fixed_words) = (enclosures(text), Vec::<Range<usize>>::new(), 0);
    for (at, (token, words)) in tokens.iter().zip(words).enumerate() {
        let start = starts[usize::from(words.start)];
        let is_phrase = match token {
            _ if fixed_words >= MAX_FIXED_WORDS || enclosures.iter().any(|range| range.contains(&start)) => true,
            TermToken::Word(word) => fixed_words > 0 && is_proper_noun(word, &text[..start]),
            _ => true,
        };
        match phrases.last_mut().filter(|last| last.end == at) {
            _ if !is_phrase => fixed_words += 1,
            Some(last) => last.end += 1,
            None => phrases.push(at..at + 1),
        }
    }
    phrases
}

/// A capital says nothing at the start of a sentence.
fn is_proper_noun(word: &str, before: &str) -> bool {
    word.starts_with(char::is_uppercase) && !before.ends_with(". ") && !word::is_outcome(word)
}

/// Returns the bytes inside quotes and square brackets, unless they state a failure. The last may lack its end.
fn enclosures(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut from) = (Vec::new(), 0);
    while let Some(open) = text[from..].find(['"', '\'', '[']).map(|at| from + at) {
        from = open + 1;
        // An apostrophe opens nothing, and a line that starts in brackets has its subject there.
        if open == 0 || text[..open].ends_with(char::is_alphanumeric) {
            continue;
        }
        let close = if text[open..].starts_with('[') { "]" } else { &text[open..from] };
        let end = text[from..].find(close).map_or(text.len(), |at| from + at);
        if !text[from..end].contains(' ') || !Message::of_text(&text[from..end]).says(Says::Failure) {
            ranges.push(from..end);
        }
        from = text.len().min(end + 1);
    }
    ranges
}

//! What a single word means: in a message, or as the name of a state.

use super::lexicon::Tag;
use crate::read::text::english::{is_http_method, is_participle};

pub fn is_beginning(word: &str) -> bool {
    Tag::BeginningWord.is_in(word)
}

pub fn is_ending(word: &str) -> bool {
    [Tag::SuccessWord, Tag::FailureWord, Tag::EndingWord].iter().any(|tag| tag.is_in(word))
}

/// The index of the first word that ends something. An end that is only awaited, as in "wait for it to finish", has not come.
pub fn find_ending(words: &[&str]) -> Option<usize> {
    (0..words.len()).find(|&at| is_ending(words[at]) && !words[..at].ends_with(&["to"]))
}

/// Whether the word ends what the same words with "start" began, as in "Baking stop".
pub fn is_closing(word: &str) -> bool {
    Tag::ClosingWord.is_in(word)
}

/// Test runners tell a failure from a pass by this sign alone.
pub fn starts_with_cross(message: &str) -> bool {
    message.trim_start().starts_with(['✖', '✗', '✘', '✕', '×', '❌'])
}

/// Whether the word says what happened. Two messages that differ in such a word are about different things.
pub fn is_outcome(word: &str) -> bool {
    is_participle(word) || is_http_method(word) || is_ending(word) || Tag::ConditionWord.is_in(word)
}

/// Whether the word names what a count of failures counts, as in `3 failed`.
pub fn counts_failures(word: &str) -> bool {
    Tag::FailureCountWord.is_in(word)
}

/// What its name says of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Failed,
    /// The object has ended as it should.
    Finished,
    /// An object may stay in it for good.
    Steady,
    /// The object is waiting, or on its way to another state.
    Passing,
    Unknown,
}

impl StateKind {
    pub fn of(name: &str) -> Self {
        let last_word = find!(name, "[A-Z]?[a-z]+$|[A-Z]+$").map_or(name, |word| &name[word]);
        if Tag::FailedState.is_in(name) {
            Self::Failed
        } else if Tag::FinishedState.is_in(name) {
            Self::Finished
        } else if Tag::SteadyWord.is_in(name) || (Tag::SteadyWord.is_in(last_word) && !Tag::NotYetSteady.is_in(name)) {
            Self::Steady
        } else if Tag::PassingState.is_in(name) {
            Self::Passing
        } else {
            Self::Unknown
        }
    }
}

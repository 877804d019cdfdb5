//! Whether a message says that a program starts, is ready or shuts down.

use super::{lexicon::Tag, trouble::has_failure_phrase};
use crate::read::text::{english::plain_words, head};

/// An announcement comes at the start of a message.
const HEAD_BYTES: usize = 200;
const ROUND_BYTES: usize = 60;
const START_UP_WORDS: usize = 20;

/// What a word that is typical of start-up is about. An earlier variant is the better sign of a start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StartUpSign {
    Start,
    Launch,
    SetUp,
}

pub(super) fn begins_with(tag: Tag, text: &str) -> bool {
    tag.is_in(head(text, HEAD_BYTES))
}

/// `Starting Oven 2.1` and `oven started with pid 7`
pub(super) fn announces_start(text: &str) -> bool {
    let text = head(text, HEAD_BYTES);
    let names_program = || Tag::ProcessId.is_in(text) || (Tag::Version.is_in(text) && !Tag::NoVersion.is_in(text));
    let is_other = || Tag::Part.is_in(text) || has_failure_phrase(text) || Tag::Ready.is_in(text) || is_listening(text);
    Tag::ProgramStart.is_in(text) || (Tag::StartVerb.is_in(text) && names_program() && !is_other())
}

pub(super) fn is_listening(text: &str) -> bool {
    begins_with(Tag::Listening, text) && !has_failure_phrase(head(text, HEAD_BYTES))
}

pub(super) fn announces_shutdown(text: &str) -> bool {
    begins_with(Tag::Shutdown, text) && !plain_words(text).take(3).any(|word| Tag::NoShutdownWord.is_in(word))
}

/// Yields each word of a message that is typical of start-up, as a stem in lower case.
pub(super) fn start_up_words(text: &str) -> impl Iterator<Item = (StartUpSign, String)> {
    plain_words(text).take(START_UP_WORDS).filter_map(|word| {
        let signs = [StartUpSign::Start, StartUpSign::Launch, StartUpSign::SetUp];
        let (sign, stem) =
            signs.into_iter().zip(Tag::StartUpWord.groups::<3>(word)?).find(|(_, stem)| !stem.is_empty())?;
        Some((sign, stem.to_ascii_lowercase()))
    })
}

pub(super) fn round(text: &str) -> Option<[&str; 2]> {
    Tag::Round.groups(head(text, ROUND_BYTES))
}

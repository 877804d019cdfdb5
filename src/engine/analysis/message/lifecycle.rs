//! Whether a message says that a program starts, is ready or shuts down.

use super::{Grade, Gravity, lexicon::Tag};
use crate::read::text::{english::plain_words, head};

/// An announcement comes at the start of a message.
const HEAD_BYTES: usize = 200;

fn is_surely_grave(text: &str) -> bool {
    Gravity::of(text).at_least(Grade::Symptom) > 0.5
}

pub(super) fn begins_with(tag: Tag, text: &str) -> bool {
    tag.is_in(head(text, HEAD_BYTES))
}

/// `Starting Oven 2.1` and `oven started with pid 7`
pub(super) fn announces_start(text: &str) -> bool {
    let text = head(text, HEAD_BYTES);
    let names_program = || Tag::ProcessId.is_in(text) || (Tag::Version.is_in(text) && !Tag::NoVersion.is_in(text));
    let is_other = || Tag::Part.is_in(text) || is_ready(text) || is_surely_grave(text);
    Tag::ProgramStart.is_in(text) || (Tag::StartVerb.is_in(text) && names_program() && !is_other())
}

pub(super) fn is_ready(text: &str) -> bool {
    (begins_with(Tag::Ready, text) || begins_with(Tag::Listening, text)) && !is_surely_grave(text)
}

pub(super) fn announces_shutdown(text: &str) -> bool {
    begins_with(Tag::Shutdown, text) && !plain_words(text).take(3).any(|word| Tag::NoShutdownWord.is_in(word))
}

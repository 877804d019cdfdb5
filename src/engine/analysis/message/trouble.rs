//! How grave a message is. A fitted model of messages would take the place of [`says_failure`].

use logpleat_model::Level;

use super::{Message, Role, Says, lexicon::Tag};
use crate::read::{
    record::{error_field, may_be_request, starts_crash},
    text::{english::plain_words, words::words},
};

/// Only this many words of a message are searched for a failure.
const MAX_WORDS: usize = 80;

/// Why a record counts as trouble. A later variant is the stronger sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    /// A record at warning level or above that only reports a request, a missing icon, or that the program was told to stop.
    Routine,
    /// A warning with no word of failure.
    Warning,
    /// A message below error level that says that something failed.
    Complaint,
    /// A record at error level, or one with no level that calls itself an error.
    Error,
    /// An exception with its stack trace. A message alone is never one.
    Exception,
    /// A panic, a signal or a kill.
    Crash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashKind {
    OutOfMemory,
    Crash,
    CrashLoop,
    /// A line at the fatal level, whatever its words.
    Fatal,
}

pub(super) fn of(message: &Message) -> Option<Trouble> {
    let Message { level, fields, .. } = *message;
    let text = message.text.trim();
    let has_error_field = fields.iter().any(|(key, value)| error_field(key, value));
    let is_debug = level.is_some_and(|level| level < Level::Info);
    let is_empty = !text.contains(char::is_alphanumeric) && (!text.is_empty() || fields.is_empty());
    let is_routine = || {
        message.says(Says::Interrupt) || Tag::RoutineError.is_in(text) || (is_bare_request(message) && !has_error_field)
    };
    if is_debug || is_empty || (level.is_none() && Tag::FormatExpression.is_in(text)) {
        None
    } else if level >= Some(Level::Warn) && is_routine() {
        Some(Trouble::Routine)
    } else if message.says(Says::Crash) {
        Some(Trouble::Crash)
    } else if level >= Some(Level::Error) || (level.is_none() && is_unlevelled_error(message)) {
        Some(Trouble::Error)
    } else if has_error_field || message.says(Says::Failure) {
        Some(Trouble::Complaint)
    } else {
        (level == Some(Level::Warn)).then_some(Trouble::Warning)
    }
}

fn is_unlevelled_error(message: &Message) -> bool {
    let text = message.text.trim();
    let has_error_role = || matches!(Role::of(text), Role::Diagnostic | Role::Exception | Role::Error);
    Tag::UnlevelledError.is_in(text) || (message.says(Says::Suspect) && has_error_role())
}

/// Some servers log a request at error level for its status alone.
fn is_bare_request(message: &Message) -> bool {
    let words: Vec<&str> = plain_words(message.text).take(3).collect();
    words.len() < 3
        && words.iter().any(|word| word.eq_ignore_ascii_case("request"))
        && may_be_request(message.text, message.fields)
        && !message.says(Says::Failure)
}

/// Recognises the messages of kernels, runtimes and schedulers.
pub(super) fn crash_kind(text: &str) -> Option<CrashKind> {
    if Tag::OutOfMemory.is_in(text) {
        Some(CrashKind::OutOfMemory)
    } else if Tag::Crash.is_in(text) || starts_crash(text.trim_start()) {
        Some(CrashKind::Crash)
    } else {
        Tag::CrashLoop.is_in(text).then_some(CrashKind::CrashLoop)
    }
}

pub(super) fn says_failure(text: &str) -> bool {
    has_failure_phrase(text) || Tag::ProgramFailure.is_in(text)
}

/// Whether a text has a word of failure and means it. "Finished without error" and `errors=0` do not.
pub(super) fn has_failure_phrase(text: &str) -> bool {
    if !Tag::FailurePhrase.is_in(text) {
        return false;
    }
    let all: Vec<_> = words(text).take(MAX_WORDS).map(|word| word.range).collect();
    let word = |at: usize| all.get(at).map_or("", |range| &text[range.clone()]);
    Tag::FailurePhrase.regex().find_iter(text).any(|phrase| {
        // The phrase must be whole words, and not part of a name such as `on-error.sh`.
        let Some(at) = all.iter().position(|range| range.start == phrase.start()) else { return false };
        let (before, after) = (&text[..phrase.start()], &text[all[at].end..]);
        let is_denied =
            (1..=2).any(|back| Tag::DenialWord.is_in(word(at.wrapping_sub(back)))) || word(at.wrapping_sub(1)) == "0";
        all.iter().any(|range| range.end == phrase.end())
            && !is_denied
            && !has_empty_value(word(at), after, word(at + 1))
            && !is_only_named(before, after)
    })
}

/// `failures: 0`, `error=""` and `error: 0.12`
fn has_empty_value(key: &str, after: &str, next_word: &str) -> bool {
    let is_unset = |value: &str| {
        value.starts_with("\"\"") || !value.starts_with(|first: char| first.is_alphanumeric() || first == '"')
    };
    (after.starts_with([':', '=', '"']) && Tag::EmptyWord.is_in(next_word))
        || after.strip_prefix('=').is_some_and(is_unset)
        || (key.eq_ignore_ascii_case("error") && Tag::HarmlessValue.is_in(after))
}

/// `flag "Failed"` and `--fail`
fn is_only_named(before: &str, after: &str) -> bool {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    before.ends_with('-') || (before.ends_with(QUOTES) && after.starts_with(QUOTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_told_from_its_denial_and_from_a_mention() {
        for text in ["Error lighting the oven", "mix failed: too dry", "tray 4 timed out", "errors=2", "couldn't open"]
        {
            assert!(says_failure(text), "{text}");
        }
        for text in [
            "done without error",
            "errors=0",
            "9 passed, 0 failed",
            "clearing flag \"Failed\"",
            "run --fail",
            "error: nil",
        ] {
            assert!(!says_failure(text), "{text}");
        }
    }
}

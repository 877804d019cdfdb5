//! What kind of trouble a record shows, by its level, its form and its gravity.

use logpleat_model::Level;

use super::{Message, Role, Says, lexicon::Tag};
use crate::read::{
    record::{error_field, may_be_request, starts_crash},
    text::english::plain_words,
};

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
        let is_stop = message.says(Says::Interrupt) || message.says(Says::ToldToStop);
        is_stop || Tag::RoutineError.is_in(text) || (is_bare_request(message) && !has_error_field)
    };
    if is_debug || is_empty || (level.is_none() && Tag::FormatExpression.is_in(text)) {
        None
    } else if (level >= Some(Level::Warn) || message.says(Says::Suspect)) && is_routine() {
        (level >= Some(Level::Warn)).then_some(Trouble::Routine)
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
    let has_error_role = || matches!(message.role(), Role::Diagnostic | Role::Exception | Role::Error);
    message.says(Says::Suspect) && (has_error_role() || message.says(Says::GivesUp))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_told_from_its_denial_and_from_a_mention() {
        for text in ["Error lighting the oven", "mix failed: too dry", "tray 4 timed out", "errors=2", "couldn't open"]
        {
            assert!(Message::of_text(text).says(Says::Failure), "{text}");
        }
        for text in [
            "done without error",
            "errors=0",
            "9 passed, 0 failed",
            "clearing flag \"Failed\"",
            "run --fail",
            "error: nil",
        ] {
            assert!(!Message::of_text(text).says(Says::Failure), "{text}");
        }
    }
}

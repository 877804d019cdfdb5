//! What a message means. Only this module reads the lexicon and the models of words, and all others ask a [`Message`].
//!
//! The answers about a shape are kept with it, so each is worked out once, and only if something asks.

pub mod announcement;
mod cue;
pub mod gravity;
mod lexicon;
mod lifecycle;
pub mod quote;
mod role;
mod status;
pub mod terms;
mod trouble;
mod verdict;
pub mod word;

use logpleat_model::{Level, LineNo};

pub use announcement::{Announcement, EVENTS, Event};
pub use cue::{Cue, Cues};
pub use gravity::{Grade, Gravity};
pub use role::Role;
pub use status::{http_status, is_server_error};
pub use trouble::{CrashKind, Trouble};
pub use verdict::{RunOutcome, Verdict, VerdictScope};

use self::lexicon::Tag;
use crate::read::{
    index::{Answers, Index, Shape},
    record::{Record, error_field},
    text::head,
};

const MAX_URGENCY_BYTES: usize = 300;

/// What a message may say.
#[derive(Clone, Copy)]
pub enum Says {
    /// Something failed.
    Failure,
    /// Something may be amiss.
    Suspect,
    Crash,
    /// It is an error of a compiler, a linker, a linter or a memory checker.
    Diagnostic,
    /// The program, or a part of it, cannot go on.
    GivesUp,
    /// Something that failed is tried again.
    Retry,
    /// An exception or an exit only means that the program was told to stop.
    Interrupt,
    /// A machine has booted.
    Boot,
    Start,
    /// Start-up is over, or the program listens.
    Ready,
    /// The program is shutting down, or has.
    Shutdown,
    /// A signal or a request to shut down has come.
    ToldToStop,
    /// Something is stopped or closed, as in a program's last lines whatever ended it.
    CleanUp,
    /// It is a stack frame outside the program's own code.
    LibraryFrame,
    /// A tool failed because of warnings.
    FailedOnWarnings,
    /// It says what failed, and leaves the reason to the next line.
    ReasonFollows,
}

/// The message of a shape, or any other text.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub text: &'a str,
    level: Option<Level>,
    fields: &'a [(String, String)],
    /// It reports a request that got a server error.
    is_failed_request: bool,
    answers: Option<&'a Answers>,
}

impl<'a> Message<'a> {
    pub fn of(shape: &'a Shape) -> Self {
        let is_failed_request = shape.request.split(' ').nth(2).is_some_and(|status| status.starts_with('5'));
        Self {
            text: &shape.example,
            level: shape.level,
            fields: &shape.fields,
            is_failed_request,
            answers: Some(&shape.answers),
        }
    }

    /// The message of a line's shape. It needs no read.
    pub fn at(index: &'a Index, line: LineNo) -> Self {
        index.columns.shape(line).map_or(Self::of_text(""), |shape| Self::of(index.shapes.get(shape)))
    }

    pub fn of_text(text: &'a str) -> Self {
        Self { text, level: None, fields: &[], is_failed_request: false, answers: None }
    }

    pub fn with_level(self, level: Option<Level>) -> Self {
        Self { level, ..self }
    }

    pub fn says(&self, what: Says) -> bool {
        self.answers
            .map_or_else(|| self.work_out(what), |answers| answers.get_or_insert(what as u32, || self.work_out(what)))
    }

    /// How grave the words are, with those of a field that holds an error.
    pub fn gravity(&self) -> Gravity {
        let weigh = || match self.fields.iter().find(|(key, value)| error_field(key, value)) {
            Some((_, error)) => Gravity::of(&format!("{}: {error}", self.text)),
            None => Gravity::of(self.text),
        };
        self.answers.map_or_else(weigh, |answers| Gravity(*answers.figures.get_or_init(|| weigh().0)))
    }

    fn work_out(&self, what: Says) -> bool {
        let text = self.text;
        match what {
            Says::Failure => self.gravity().says_failure(),
            Says::Suspect => self.gravity().is_suspect(),
            Says::Crash => trouble::crash_kind(text.trim()).is_some(),
            Says::Diagnostic => Tag::Diagnostic.is_in(text.trim()),
            Says::GivesUp => self.gravity().gives_up(),
            Says::Retry => self.says(Says::Suspect) && Tag::Retry.is_in(text),
            Says::Interrupt => Tag::Interrupt.is_in(text.trim()),
            Says::Boot => Tag::Boot.is_in(text),
            Says::Start => lifecycle::announces_start(text),
            Says::Ready => lifecycle::is_ready(text),
            Says::Shutdown => lifecycle::announces_shutdown(text),
            Says::ToldToStop => self.says(Says::Shutdown) && lifecycle::begins_with(Tag::Received, text),
            Says::CleanUp => lifecycle::begins_with(Tag::CleanUp, text),
            Says::LibraryFrame => Tag::LibraryFrame.is_in(text),
            Says::FailedOnWarnings => Tag::FailedOnWarnings.is_in(text),
            Says::ReasonFollows => Tag::ReasonFollows.is_in(text),
        }
    }

    /// How grave the message is as the first line of a record.
    pub fn trouble(&self) -> Option<Trouble> {
        trouble::of(self)
    }

    /// Whether the level, the status or the words say that something failed.
    pub fn is_failure(&self) -> bool {
        self.level >= Some(Level::Error) || self.is_failed_request || self.says(Says::Failure)
    }

    pub fn is_warning_or_failure(&self) -> bool {
        self.level == Some(Level::Warn) || self.is_failure()
    }

    /// Whether the message is worth reading as the reason why a build failed.
    pub fn is_suspect(&self) -> bool {
        self.level >= Some(Level::Error) || self.says(Says::Suspect)
    }

    /// How strongly the message claims a place in a table that is full.
    pub fn urgency(&self) -> u8 {
        // An error's words need not be weighed.
        let gravity = (self.level < Some(Level::Error) && !self.is_failed_request).then(|| self.gravity());
        let is_failure = gravity.is_none_or(Gravity::says_failure);
        let is_amiss = is_failure || self.level == Some(Level::Warn) || gravity.is_some_and(Gravity::is_suspect);
        let is_fatal = self.level == Some(Level::Fatal) || self.says(Says::Crash);
        u8::from(is_amiss) + u8::from(is_failure) + 2 * u8::from(is_fatal)
    }

    pub fn crash(&self) -> Option<CrashKind> {
        trouble::crash_kind(self.text).or((self.level == Some(Level::Fatal)).then_some(CrashKind::Fatal))
    }

    pub fn role(&self) -> Role {
        Role::of(self)
    }

    /// Whether the line would explain, with no verdict after it, that a command failed. `role` must be its own.
    pub fn ends_in_error(&self, role: Role) -> bool {
        role::ends_in_error(role, self)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        Verdict::of(self.text)
    }

    /// The name in a message such as `Entering phase BUILD`, or else all of it.
    pub fn step_name(&self) -> &'a str {
        Tag::StepLeadIn.groups(self.text).map_or(self.text, |[name]| name)
    }
}

/// Removes what a runtime prints before an exception, such as `Caused by:`.
pub fn without_trace_prefix(text: &str) -> &str {
    let innermost = text.rsplit("---> ").next().unwrap_or(text);
    Tag::TracePrefix.groups(innermost).map_or(innermost.trim(), |[rest]| rest.trim_end())
}

/// How strongly a record's message claims a place in a table that is full.
pub fn urgency(record: &Record) -> u8 {
    Message::of_text(head(record.message.raw, MAX_URGENCY_BYTES)).with_level(record.level).urgency()
}

//! The part that a line plays in a build's output, by its text alone.
//!
//! The names of the [`Role`] variants are part of the feature names in the line model's `weights.tsv`.

use super::{Message, RunOutcome, Says, Verdict, VerdictScope, lexicon::Tag, trouble::crash_kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A test or a check that passed or was skipped.
    Passed,
    /// A command that a shell or a CI system echoes.
    Command,
    /// A help link, or a hint on how to run again.
    Advice,
    /// A line that says only that something else failed, such as an exit code.
    Consequence,
    /// A place in the code or an excerpt of it, and nothing else.
    Place,
    Crash,
    /// The name of a test that failed.
    FailedTest,
    /// A line that a test runner marks as the error, such as pytest's `E`.
    Marked,
    /// An error of a compiler, a linker or a linter.
    Diagnostic,
    Exception,
    /// Any other message that calls itself an error.
    Error,
    /// `expected 3, got 4`
    Assertion,
    /// `3 failed, 40 passed`
    Tally,
    /// A line that announces errors, such as `Failures:`.
    Heading,
    Warning,
    /// `oven.go:9: …`: a place and a message, with no word on how serious it is.
    Located,
    /// Other text that says that something failed.
    Complaint,
    /// A line of a unified diff.
    Diff,
    Plain,
}

/// A line as the rules of [`Role`] see it.
struct OutputText<'a> {
    written: &'a str,
    trimmed: &'a str,
    /// Without a tool's prefix.
    bare: &'a str,
    message: &'a Message<'a>,
    verdict: Option<Verdict>,
}

/// The first rule that holds gives the role.
type RoleRule = (Role, fn(&OutputText) -> bool);

const RULES: [RoleRule; 20] = [
    (Role::Passed, |line| Tag::Passed.is_in(line.bare) && !Tag::FailureCount.is_in(line.trimmed)),
    (Role::Command, |line| Tag::Command.is_in(line.written)),
    (Role::Advice, |line| Tag::Advice.is_in(line.bare)),
    (Role::FailedTest, is_failed_test),
    (Role::Place, |line| line.trimmed.starts_with("[signal SIG")),
    (Role::Crash, |line| crash_kind(line.written).is_some()),
    (Role::Consequence, is_consequence),
    (Role::Place, |line| Tag::Place.is_in(line.bare)),
    (Role::Marked, |line| line.trimmed.starts_with("E  ")),
    (Role::Diagnostic, |line| Tag::Diagnostic.is_in(line.bare)),
    (Role::Warning, |line| Tag::Warning.is_in(line.trimmed)),
    (Role::Tally, |line| Tag::FailureCount.is_in(line.trimmed)),
    (Role::Passed, |line| line.verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed)),
    (Role::Heading, |line| Tag::Heading.is_in(line.bare)),
    (Role::Exception, |line| Tag::Exception.is_in(line.bare)),
    (Role::Error, |line| Tag::Error.is_in(line.bare) && line.message.says(Says::Suspect)),
    (Role::Assertion, |line| Tag::Assertion.is_in(line.trimmed)),
    (Role::Located, |line| Tag::Located.is_in(line.bare)),
    (Role::Complaint, |line| line.message.says(Says::Failure)),
    (Role::Diff, |line| Tag::Diff.is_in(line.written)),
];

impl Role {
    pub(super) fn of(message: &Message) -> Self {
        let (written, trimmed) = (message.text, message.text.trim());
        let bare = Tag::ToolPrefix.groups(trimmed).map_or(trimmed, |[rest]| rest);
        let line = OutputText { written, trimmed, bare, message, verdict: Verdict::of(written) };
        RULES.iter().find(|(_, holds)| holds(&line)).map_or(Self::Plain, |(role, _)| *role)
    }

    /// Whether a line with this role may be given as the reason for a failure.
    pub fn may_be_reason(self) -> bool {
        !matches!(self, Self::Passed | Self::Command | Self::Advice | Self::Consequence | Self::Place)
    }

    /// Whether a line with this role states an error by itself.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Crash | Self::Marked | Self::Diagnostic | Self::Exception | Self::Error | Self::Assertion)
    }

    /// Whether a line with this role has any sign of trouble.
    pub fn is_trouble(self) -> bool {
        self.is_error() || matches!(self, Self::FailedTest | Self::Tally | Self::Complaint | Self::Located | Self::Diff)
    }
}

/// Whether a line with this role would explain, with no verdict after it, that a command failed.
pub(super) fn ends_in_error(role: Role, message: &Message) -> bool {
    let (text, trimmed) = (message.text, message.text.trim_start());
    match role {
        Role::Located => {
            !Tag::LocatedNote.is_in(trimmed) && (Tag::LocatedWithColumn.is_in(trimmed) || message.says(Says::Failure))
        }
        Role::Complaint => Tag::ToolName.is_in(text) && !Tag::ToolRemark.is_in(text),
        role => role.is_error() || role == Role::FailedTest,
    }
}

fn is_failed_test(line: &OutputText) -> bool {
    Tag::FailedTest.is_in(line.bare) && !Tag::NoTest.is_in(line.bare) && !Tag::FailedPackage.is_in(line.trimmed)
}

/// A tool's verdict is a consequence unless it gives a reason too.
fn is_consequence(&OutputText { trimmed, verdict, .. }: &OutputText) -> bool {
    let gives_reason =
        || (Tag::Reason.is_in(trimmed) && !Tag::NoReason.is_in(trimmed)) || Tag::ErrorChain.is_in(trimmed);
    let is_failure =
        verdict.is_some_and(|verdict| verdict.outcome != RunOutcome::Passed && verdict.scope != VerdictScope::Tally);
    (is_failure && !gives_reason()) || Tag::FailedPackage.is_in(trimmed) || Tag::Consequence.is_in(trimmed)
}

#[cfg(test)]
mod tests {
    use super::Role::*;

    #[test]
    fn each_role_is_told_by_its_text() {
        for (text, role) in [
            ("PASS: reports fatal error: disk full", Passed),
            ("test handles_a_failed_oven ... ok", Passed),
            ("tray 1 checked: 0 errors", Passed),
            ("+ grep error: oven.log", Command),
            ("For more information about this error, try `rustc --explain E0308`.", Advice),
            ("make[1]: *** [Makefile:5: rye] Error 127", Consequence),
            ("npm ERR! code ELIFECYCLE", Consequence),
            ("error: could not compile `oven` (lib) due to 1 previous error", Consequence),
            ("  --> src/oven.rs:4:9", Place),
            ("panic: no gas", Crash),
            ("  1) Oven heats up", FailedTest),
            ("E   assert 3 > 4", Marked),
            ("oven.c:4:9: error: 'gas' undeclared", Diagnostic),
            ("ValueError: no flour", Exception),
            ("error: use of deprecated function `knead`", Error),
            ("    expected: 4", Assertion),
            ("tray 3 checked: 7 errors", Tally),
            ("Failures:", Heading),
            ("warning: 2 trays failed a soft check", Warning),
            ("recipes.txt:9: unknown word pinch", Located),
            ("10.0.0.1:8080 asked for rye", Plain),
            ("round 3 test error: 0.12, loss: 0.4", Plain),
            ("Error: none", Plain),
            ("==71==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x18", Diagnostic),
            ("WARNING: ThreadSanitizer: data race (pid=71)", Diagnostic),
            ("==71== Invalid write of size 4", Diagnostic),
            ("==71== Conditional jump or move depends on uninitialised value(s)", Diagnostic),
            ("oven.c:3:5: runtime error: signed integer overflow", Diagnostic),
            ("Error: 1.5 is no whole number", Error),
            ("error: none of the ovens is lit", Error),
            ("make: *** No rule to make target 'rye.c'.  Stop.", Error),
            ("sh: 1: knead: not found", Complaint),
            ("@@ -1,3 +1,4 @@", Diff),
        ] {
            assert_eq!(super::Message::of_text(text).role(), role, "{text}");
        }
    }
}

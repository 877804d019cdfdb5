//! The lines in which CI systems, build tools and test runners say how a run ended.

use super::lexicon::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunOutcome {
    Passed,
    Failed,
    Cancelled,
    TimedOut,
    /// The log ends inside a step. No line says this.
    Unfinished,
}

/// How much of the run a verdict speaks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerdictScope {
    /// The whole CI job.
    Job,
    /// One command. Others may follow it.
    Command,
    /// A count of tests or errors. A command may print several.
    Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub outcome: RunOutcome,
    pub scope: VerdictScope,
}

/// The first tag that a line has gives its verdict.
const VERDICTS: [(Tag, RunOutcome, VerdictScope); 11] = [
    (Tag::JobTimedOut, RunOutcome::TimedOut, VerdictScope::Job),
    (Tag::JobCancelled, RunOutcome::Cancelled, VerdictScope::Job),
    (Tag::JobFailed, RunOutcome::Failed, VerdictScope::Job),
    (Tag::JobPassed, RunOutcome::Passed, VerdictScope::Job),
    (Tag::ExitCode, RunOutcome::Failed, VerdictScope::Command),
    (Tag::CommandFailed, RunOutcome::Failed, VerdictScope::Command),
    (Tag::FailedOnWarnings, RunOutcome::Failed, VerdictScope::Command),
    (Tag::CommandPassed, RunOutcome::Passed, VerdictScope::Command),
    (Tag::FailureCount, RunOutcome::Failed, VerdictScope::Tally),
    (Tag::TestsFailed, RunOutcome::Failed, VerdictScope::Tally),
    (Tag::TestsPassed, RunOutcome::Passed, VerdictScope::Tally),
];

impl Verdict {
    pub(super) fn of(text: &str) -> Option<Self> {
        let text = text.trim();
        let &(tag, outcome, scope) = VERDICTS.iter().find(|(tag, ..)| tag.is_in(text))?;
        let has_exited_cleanly = tag == Tag::ExitCode && tag.groups(text) == Some(["0"]);
        Some(Self { outcome: if has_exited_cleanly { RunOutcome::Passed } else { outcome }, scope })
    }
}

#[cfg(test)]
mod tests {
    use super::{RunOutcome::*, VerdictScope::*, *};

    #[test]
    fn a_verdict_has_an_outcome_and_a_scope() {
        for (text, expected) in [
            ("Done. Your build exited with 1.", Some((Failed, Job))),
            ("Finished: SUCCESS", Some((Passed, Job))),
            ("The operation was canceled.", Some((Cancelled, Job))),
            ("ERROR: Job failed: execution took longer than 1h0m0s seconds", Some((TimedOut, Job))),
            ("Process completed with exit code 2.", Some((Failed, Command))),
            ("Bash exited with code '1'.", Some((Failed, Command))),
            ("The command \"make rye\" exited with 0.", Some((Passed, Command))),
            ("make[2]: *** [Makefile:5: rye] Error 1", Some((Failed, Command))),
            ("BUILD SUCCESSFUL in 4s", Some((Passed, Command))),
            ("12 examples, 1 failure", Some((Failed, Tally))),
            ("Tests run: 9, Failures: 0, Errors: 2", Some((Failed, Tally))),
            ("9 passed, 0 failed", Some((Passed, Tally))),
            ("retries after a 503 error from the till", None),
            ("Baking 3 loaves", None),
        ] {
            assert_eq!(Verdict::of(text).map(|verdict| (verdict.outcome, verdict.scope)), expected, "{text}");
        }
    }
}

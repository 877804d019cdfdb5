//! The lines in which CI systems, build tools and test runners say how a run ended.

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

impl Verdict {
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        let scoped = |scope: VerdictScope| move |outcome: RunOutcome| Self { outcome, scope };
        (job_outcome(text).map(scoped(VerdictScope::Job)))
            .or_else(|| command_outcome(&lower).map(scoped(VerdictScope::Command)))
            .or_else(|| tally_outcome(&lower).map(scoped(VerdictScope::Tally)))
    }
}

fn job_outcome(text: &str) -> Option<RunOutcome> {
    if is_match!(
        text,
        r"(?x)No\ output\ has\ been\ received\ in | Too\ long\ with\ no\ output | Job\ failed:\ execution\ took\ longer
        | (?:job|action)\b.*\ (?:exceeded\ the\ maximum|has\ timed\ out|ran\ longer\ than\ the\ maximum)
        | ^Build\ timed\ out | Job\ complete,\ result:\ TIMED_OUT"
    ) {
        Some(RunOutcome::TimedOut)
    } else if is_match!(
        text,
        r"(?x)^The\ [Oo]peration\ (?:was|will\ be)\ cancell?ed | ^Finished:\ ABORTED | Job\ failed:\ cancell?ed
        | ^Done:\ Job\ Cancelled | ^Build\ was\ (?:cancell?ed|aborted) | runner\ has\ received\ a\ shutdown\ signal"
    ) {
        Some(RunOutcome::Cancelled)
    } else if is_match!(
        text,
        r"(?x)Done\.\ Your\ build\ exited\ with\ [1-9] | Your\ build\ has\ been\ stopped | ^Finished:\ (?:FAILURE|UNSTABLE)
        | ^(?:ERROR:\ )?Job\ failed\b | Job\ complete,\ result:\ (?:POST_)?FAILURE"
    ) {
        Some(RunOutcome::Failed)
    } else {
        is_match!(
            text,
            r"Done\. Your build exited with 0|^Finished: SUCCESS|^Job succeeded|Job complete, result: SUCCESS"
        )
        .then_some(RunOutcome::Passed)
    }
}

fn command_outcome(lower: &str) -> Option<RunOutcome> {
    let exit_code = groups!(
        lower,
        r#"(?x)(?:\bexit[\ _]?(?:code|status|value) | \bexited(?:\ with)?(?:\ (?:an?\ |non-zero\ )*(?:exit\ |error\ )?(?:code|status))?
        | return\ code\ of\ \[.*\] | non-zero\ (?:exit\ )?code | failed\ with\ (?:error\ )?(?:code|status)) (?:\ was|\ is|\ of)? [\ :=('"]+ (-?\d+)\b"#
    );
    if let Some([code]) = exit_code {
        return Some(if code == "0" { RunOutcome::Passed } else { RunOutcome::Failed });
    }
    if is_match!(
        lower,
        r"(?x)\b(?:build|archive|compilation|configuration|installation|test\ run)\ (?:has\ )?(?:failed|failure)\b
        | \*\*\ test\ failed | build\ did\ not\ complete | ninja:\ build\ stopped | configuring\ incomplete
        | make(?:\.exe)?(?:\[\d+\])?:\ \*\*\* | ^npm\ (?:err!|error) | \belifecycle\b | \bcommand\ failed\b | ^rake\ aborted
        | ^(?:error:\ )?(?:could\ not\ compile|aborting\ due\ to|test\ failed,\ to\ rerun|failed\ to\ (?:solve|build|compile)\b)
        | ^rpm\ build\ errors | bad\ exit\ status\ from | ^configure:\ error: | errors\ while\ running\ ctest
        | subprocess-exited-with-error | metadata-generation-failed | evaluation\ failed\ :\( | ^execution\ halted | warnings?\ treated\ as\ errors | found\ too\ many\ warnings
        | \bbuild(?:er)?\ (?:of|for)\ \S+\ failed | failed\ \(\w+\ phase\) | ^\(\d+\ failures?\)$
        | ^!\ emergency\ stop | fatal\ error\ occurred,\ no\ output | ^node\.js\ v[\d.]+$"
    ) {
        return Some(RunOutcome::Failed);
    }
    is_match!(
        lower,
        r"(?x)\b(?:build|archive|test\ run)\ (?:success|succeeded|(?:completed|finished)\ successfully) | \*\*\ test\ succeeded
        | ^successfully\ (?:installed|built|tagged) | congratulations\ :\) | compiled\ successfully | ^done\ in\ [\d.]+m?s
        | ^finished\ .*target\(s\)\ in | ^\++\ exit\ 0$"
    )
    .then_some(RunOutcome::Passed)
}

fn tally_outcome(lower: &str) -> Option<RunOutcome> {
    if counts_failures(lower)
        || is_match!(
            lower,
            r"^(?:fail|failed|failures!|result: fail|failed tests:)$|^test result: failed|^fail\s+\S+\s+[\d.]+s$"
        )
    {
        return Some(RunOutcome::Failed);
    }
    is_match!(
        lower,
        r"(?x)(?:^|[\ ,(])(?:\d+\ (?:tests?\ )?(?:passed|passing) | (?:0|no)\ (?:failures|failed|errors?))\b
        | all\ tests\ (?:passed|successful) | ^(?:\#\ )?fail(?:ed|ures)?:?\ +0$ | ^(?:ok|pass|result:\ pass)$ | ^ok\ \(\w | ^ok\s+\S+\s+(?:[\d.]+s|\(cached\))"
    )
    .then_some(RunOutcome::Passed)
}

/// Whether lower-case text counts at least one failure, as `3 failed` and `failures: 2` do.
pub(super) fn counts_failures(lower: &str) -> bool {
    is_match!(
        lower,
        r"(?x)(?:^|[^\w.:/\#=-])'?[1-9]\d*'?\ (?:of\ \d+\ )?(?:tests?\ |specs?\ |examples?\ )?
          (?:fail(?:ed|ing|ures?)|errors?|errored|offenses?)(?:$|[,.;)(|]|\ +(?:[\d(|]|in\ |out\ of|and\ |found|generated|detected|occurred))
        | \b(?:failures|errors|failed|failing|fail)(?::\ *|=)[1-9]\d*(?:$|[,.;)\ ]) | ^\W*fail\ [1-9]\d*$"
    )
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

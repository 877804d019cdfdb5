//! Classifies a line of build output by its text alone.
//!
//! The names of the [`EvidenceKind`] variants are part of the feature names in the line model's `weights.tsv`.

use super::{
    RunOutcome, Verdict, VerdictScope, crash_kind, failure::is_harmless_value, may_explain_failure, mentions_failure,
    states_problem, verdict::counts_failures,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EvidenceKind {
    /// A test or a check that passed or was skipped.
    Passed,
    /// A command that a shell or a CI system echoes.
    Command,
    /// A help link, or a hint on how to run again.
    Advice,
    /// A line that says only that something else failed, such as an exit code.
    Wrapper,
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

impl EvidenceKind {
    pub fn of(text: &str) -> Self {
        let lower = text.trim().to_ascii_lowercase();
        let trimmed = text.trim();
        // Tools such as sbt and npm put a level or their name before every line.
        let bare = groups!(trimmed, r"^(?:\[(?:error|ERROR|info|INFO)\]|npm (?:ERR!|error)|\[[\d:]{8}\])\s+(.*)")
            .map_or(trimmed, |[rest]| rest);
        let verdict = Verdict::of(text);
        let is_suspect = may_explain_failure(text);
        if is_passed(bare) && !counts_failures(&lower) {
            Self::Passed
        } else if is_match!(text, r"^(?:\$ |\++ [\w./'\[]|\[command\]|> \S+@[\d.]+ )") {
            Self::Command
        } else if is_advice(&bare.to_ascii_lowercase()) {
            Self::Advice
        } else if is_suspect && is_failed_test(bare) && !is_go_package_verdict(&lower) {
            Self::FailedTest
        } else if trimmed.starts_with("[signal SIG") {
            Self::Place
        } else if crash_kind(text).is_some() {
            Self::Crash
        } else if is_wrapper(&lower, verdict) {
            Self::Wrapper
        } else if is_place(bare) {
            Self::Place
        } else if trimmed.starts_with("E  ") {
            Self::Marked
        } else if is_suspect && is_diagnostic(bare) {
            Self::Diagnostic
        } else if is_match!(&lower, r"^\W*(?:\S+ )?(?:\S+ )?\[?warn(?:ing)?\b|^\S+ (?:\w+: )?\w+warning:|^\W*deprecat")
        {
            Self::Warning
        } else if counts_failures(&lower) {
            Self::Tally
        } else if verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed) {
            Self::Passed
        } else if is_heading(&bare.to_ascii_lowercase()) {
            Self::Heading
        } else if is_match!(
            bare,
            r#"(?:^|[ "'\t(])(?:[\w.$\\:]*[.\\:])?[A-Z]\w*(?:Error|Exception|Failure)(?: \[\w+\]| ?)(?::|$)|^Errno::E"#
        ) {
            Self::Exception
        } else if is_match!(
            bare,
            r#"(?:^|[ "'\t(:])(?:[Ff]atal|FATAL|[Ee]rror|ERROR)(?: \w+\d+)?:(?:\s|$)|^(?:E:|\*\* \(\w)|make\S*: \*\*\* "#
        ) && !lower
            .split_once("error")
            .is_some_and(|(_, after)| is_harmless_value(after) && !mentions_failure(text))
        {
            Self::Error
        } else if is_assertion(&lower) {
            Self::Assertion
        } else if is_match!(bare, r"^\S*[\w)]\.[A-Za-z]\w{0,5}(?:: ?\d+(?::\d+)?| ?\(\d+(?:, ?\d+)?\)) ?:? +\S.*\w") {
            Self::Located
        } else if states_problem(text) {
            Self::Complaint
        } else if is_match!(text, r"^(?:diff |@@ |--- [\w./]|\+\+\+ [\w./]|[-+]\t|[-+]  )|^Diff in ") {
            Self::Diff
        } else {
            Self::Plain
        }
    }

    /// Whether a line of this kind may be given as the reason for a failure.
    pub fn may_be_reason(self) -> bool {
        !matches!(self, Self::Passed | Self::Command | Self::Advice | Self::Wrapper | Self::Place)
    }

    /// Whether a line of this kind states an error by itself.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Crash | Self::Marked | Self::Diagnostic | Self::Exception | Self::Error | Self::Assertion)
    }

    /// Whether a line of this kind has any sign of trouble.
    pub fn is_trouble(self) -> bool {
        self.is_error() || matches!(self, Self::FailedTest | Self::Tally | Self::Complaint | Self::Located | Self::Diff)
    }
}

/// Whether a line that starts with a file and a line number reports a problem there. Loggers write their call site in
/// the same way, but with no column.
pub fn is_located_problem(text: &str) -> bool {
    let is_note = is_match!(text, r"^\s*\S+ (?:note|info|hint|remark):");
    !is_note && (is_match!(text, r"^\s*\S+(?::\d+:\d+|\(\d+, ?\d+\))") || states_problem(text))
}

/// Whether a line with no level, whose kind is `kind`, would have been logged as an error.
pub fn calls_itself_error(text: &str, kind: EvidenceKind) -> bool {
    matches!(kind, EvidenceKind::Diagnostic | EvidenceKind::Exception | EvidenceKind::Error)
        || is_match!(
            text,
            r"(?i)^\W*(?:a )?fatal\b(?: \w+)? error\b|^killed$|address already in use|^failed to start\b"
        )
}

fn is_passed(text: &str) -> bool {
    is_match!(
        text,
        r"(?x)^(?:---\ |\[\ *)?(?:PASS(?:ED)?|SKIP(?:PED)?|XFAIL|OK|Passed|Skipped)\b | ^ok\s | ^[✓✔√○↓] | ^(?:success|successful|skip):\s
        | (?:\.\.\.\ ?(?:ok|OK|ignored|skipped|yes|done)|\ (?:PASSED|SKIPPED|XFAIL))(?:\ +[\[(].*)?$ | \ Passed\ +[\d.]+\ sec
        | \(ignored\)$ | ^\d+\)\ Skipped: | ^not\ ok\ .*\#\ TODO"
    )
}

fn is_advice(lower: &str) -> bool {
    is_match!(
        lower,
        r"(?x)^[\W\d]*(?:(?:note|hint|help|info):?\ )?(?:
          to\ see\  | for\ (?:more|further|help)\b | re-?run\  | run\ with\  | please\ (?:refer|see|report|check\ the\ log|file) | see\ (?:full|also|above|http|the\ |\S+\ for\ )
          | get\ more\  | visit\ http | learn\ more | more\ info | read\ more | if\ you\ need\ support | a\ complete\ log\ of | after\ correcting\ the
          | this\ is\ probably\ not\ a\ problem | this\ (?:error\ originates|is\ an\ issue\ with) | try:$ | \[?help\ \d\] | https?://\S+$
          | \w+\ <(?:goals|args)>\  | some\ errors\ have\ detailed  | \S*[/\\]_logs[/\\]\S+$ )"
    )
}

fn is_failed_test(text: &str) -> bool {
    is_match!(
        text,
        r"(?x)^(?:---\ |\[\ *)?FAIL(?:ED|URE)?\ *[\]:]?\s+\S | ^(?:failure|Failure):\ \S+(?:\ \[)?$ | ^not\ ok\b | ^[✗✘✕✖×●]\ +[^\d\s]
        | ^\d+\)(?:\ +\S|$) | ^ERROR:\ \S+\ \([\w.]+\) | ^\#\s+Failed\ test | ^Failed\ \S+\ \[\d
        | \S\ +(?:\.\.\.\ ?(?:FAIL|ERROR)(?:ED)?|FAILED|\*\*\*\ FAILED\ \*\*\*|<<<\ (?:FAILURE|ERROR)!|\(Failed\))(?:\ +[\[(].*)?$ | \*\*\*Failed | \S\ \ +FAIL\ +[\d.]+s"
    ) && !is_match!(
        text,
        r"^(?:\*\* )?(?:BUILD|FAILURE: Build|FAILED \()|^> Task |^test result|^FAILED: (?:\[code=|\S*/\S+ *$)|[Bb]uild failed|not run successfully|^\[FAILED\] \w+ .* "
    )
}

fn is_go_package_verdict(lower: &str) -> bool {
    is_match!(lower, r"^fail\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$")
}

/// A tool's verdict is a wrapper unless it gives a reason too.
fn is_wrapper(lower: &str, verdict: Option<Verdict>) -> bool {
    let gives_reason = (is_match!(
        lower,
        r"(?x)\*\*\*\ [^\[] | ^configure:\ error: | ^npm\ (?:err!|error)\ +(?:[^\sc]|c[^o]|co[^dm]) | failed\ to\ solve:\ [^p]
        | (?:failed|failure)\W*:\ .*\w+\ \w+\ \w+ | (?:code|status):?\ \d+\W*:\ \w+\ \w+"
    ) && !is_match!(
        lower,
        r"(?x)\*\*\*\ waiting\ for | command\ failed:\ | ^npm\ \S+\ +(?:errno|exit\ status|failed\ at|path\ |argv|\S+@\S+\ \S+:\ `|test\ failed|lifecycle|workspace|location|$)
        | (?:exit|non-zero)\ \w+:?\ \d+\W*$"
    )) || is_match!(lower, r#"^error: (?:[^"`]*: ){3}"#);
    let is_failure =
        verdict.is_some_and(|verdict| verdict.outcome != RunOutcome::Passed && verdict.scope != VerdictScope::Tally);
    (is_failure && !gives_reason)
        || is_go_package_verdict(lower)
        || is_match!(
            lower,
            r"(?x)^\W*fail(?:ed|ure)?\W*$ | recipe\ for\ target\ .*\ failed | (?:leaving|entering)\ directory | ^compilation\ terminated
            | \bld\ returned\ \d+\ exit | marked\ build\ as\ failure | ^>\ task\ \S+\ failed | not\ remade\ because | the\ build\ has\ been\ terminated
            | '\ errored\ after\ | invocationerror | did\ not\ run\ successfully | \d\ subtests?\ failed | one\ or\ more\ errors\W*$ | ^failed:\ (?:\[code=|\S*/\S+$)"
        )
}

fn is_place(text: &str) -> bool {
    is_match!(
        text,
        r#"(?x)^(?:-->|at|from|\#|In\ \[\w+\]\ at:|Error\ Trace:|❯)?\s*[\w./\\@:+~-]+\.[a-z]{1,5}:\d+(?::\d+)?:?(?:\ @\ .*|\ \w+(?:Error|Exception)|\ \+0x\w+|:?\ ?in\ [`'<\w].*)?$
        | ^at\ .*(?:\(.*\)|:\d+)(?:\ ~?\[.*\])?(?:\ \{)?$ | ^File\ ".*",\ line\ \d+(?:,\ in\ .*)?$ | ^\.\.\.\ \d+\ more | ^>?\ *\d+\ +[|│](?:\ |$)"#
    )
}

/// Whether a line, without its indentation, is an error of a compiler, a linker, a linter or a memory checker.
pub fn is_diagnostic(text: &str) -> bool {
    is_match!(
        text,
        r"(?x)^\S.*(?::\d+|\(\d+(?:,\ ?\d+)?\))\ ?[:-]\ ?(?:fatal\ |parse\ |runtime\ |syntax\ )?(?:error|Error|ERROR|LaTeX\ Error)\b | ^error(?:\[\w+\]|\ [A-Z]+\d+):
        | ^e:\  | ^\d+:\d+\s+error\s | ^!\ (?:LaTeX\ Error|Package\ \S+\ Error|Undefined\ |Missing\ |Font\ |Fatal\ |I\ can't|Extra\ |Misplaced\ |File\ ended)
        | ^CMake\ Error | undefined\ reference\ to | ^\S+\.\w+:\[\d+,\d+\]\  | ^ERROR\ in\ \S | \ :\ error\ [A-Z]+\d+
        | multiple\ definition\ of | ^\S+\.tex:\d+:\ [A-Z] | nothing\ provides\ | have\ unmet\ dependencies
        | ^(?:==\d+==\ ?)?(?:ERROR|WARNING):\ \w+Sanitizer: | ^==\d+==\ (?:Invalid\ (?:read|write|free)|.*\ uninitialised\ value)"
    )
}

fn is_heading(lower: &str) -> bool {
    is_match!(
        lower,
        r"(?x)^[\W_]*(?:\d+\)\ )?(?:(?:summary\ of\ )?failures?|errors?|failed\ (?:tests|examples)|tests\ in\ error|failing\ scenarios|what\ went\ wrong|caused\ by|offenses
        | compilation\ error|the\ following\ tests\ failed|traceback\ \(most\ recent\ call\ last\)|summary\ of\ all\ failing\ tests)[\W_]*$"
    )
}

fn is_assertion(lower: &str) -> bool {
    is_match!(
        lower,
        r"(?x)^\W*(?:\S+:\d+:?\ )?(?:(?:un)?expect(?:ed)?\b|assert\w*|(?:actual|received|got|left|right|but\ was)\s*:|failed\ asserting)
        | \b(?:want(?:ed)?|expected)\b.*\b(?:got|but|actual)\b | \bgot\b.*\b(?:want|expected)\b | mismatch | not\ equal"
    )
}

#[cfg(test)]
mod tests {
    use super::EvidenceKind::{self, *};

    #[test]
    fn each_kind_is_told_by_its_text() {
        for (text, kind) in [
            ("PASS: reports fatal error: disk full", Passed),
            ("test handles_a_failed_oven ... ok", Passed),
            ("tray 1 checked: 0 errors", Passed),
            ("+ grep error: oven.log", Command),
            ("For more information about this error, try `rustc --explain E0308`.", Advice),
            ("make[1]: *** [Makefile:5: rye] Error 127", Wrapper),
            ("npm ERR! code ELIFECYCLE", Wrapper),
            ("error: could not compile `oven` (lib) due to 1 previous error", Wrapper),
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
            assert_eq!(EvidenceKind::of(text), kind, "{text}");
        }
    }
}

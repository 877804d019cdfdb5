//! Words that say that something failed, crashed or is being tried again.

use super::{is_among, plain_words};
use crate::text::words::words;

/// How runtimes start the first line of a crash.
pub const CRASH_STARTS: [&str; 5] =
    ["panic: ", "fatal error: ", "Exception in thread ", "Unhandled exception", "Unhandled Exception"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashKind {
    OutOfMemory,
    Crash,
    CrashLoop,
    /// A line at the fatal level, whatever its words.
    Fatal,
}

/// Recognises the messages of kernels, runtimes and schedulers.
pub fn crash_kind(text: &str) -> Option<CrashKind> {
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    if has(&[
        "OOMKilled",
        "Out of memory: Kill",
        "OutOfMemoryError:",
        "heap out of memory",
        "runtime: out of memory",
        "invoked oom-killer",
    ]) {
        Some(CrashKind::OutOfMemory)
    } else if has(&[
        "Segmentation fault",
        "segfault at",
        "SIGSEGV:",
        "(core dumped)",
        "Kernel panic",
        "FATAL EXCEPTION",
        "Fatal signal ",
        " panicked at ",
    ]) || CRASH_STARTS.iter().any(|start| text.trim_start().starts_with(start))
    {
        Some(CrashKind::Crash)
    } else {
        has(&["CrashLoopBackOff"]).then_some(CrashKind::CrashLoop)
    }
}

pub fn is_success(word: &str) -> bool {
    is_among(word, "finish finished done complete completed succeeded success successful successfully ready ok passed")
}

pub fn is_failure(word: &str) -> bool {
    is_among(word, "fail fails failed failure failures error errors fatal panic exception aborted unable cannot")
}

/// Whether a text says that something failed. "Finished without error" and `errors=0` do not.
pub fn mentions_failure(text: &str) -> bool {
    let all: Vec<_> = words(text).take(80).map(|word| word.range).collect();
    let word = |at: usize| all.get(at).map_or("", |range| &text[range.clone()]);
    (0..all.len()).any(|at| {
        let (before, after) = (&text[..all[at].start], &text[all[at].end..]);
        let is_denied = (1..=2)
            .any(|back| is_among(word(at.wrapping_sub(back)), "no without ignoring ignore expected on if"))
            || word(at.wrapping_sub(1)) == "0"
            || (after.starts_with([':', '=', '"']) && is_among(word(at + 1), "0 false nil null none"))
            || (after.starts_with('=')
                && !after[1..].starts_with(|first: char| first.is_alphanumeric() || first == '"'))
            || after.starts_with("=\"\"");
        let is_mention =
            before.ends_with(['"', '\'', '`', '-']) && (after.starts_with(['"', '\'', '`']) || before.ends_with('-'));
        let is_phrase = matches!(
            [word(at), word(at + 1)].map(str::to_ascii_lowercase).each_ref().map(String::as_str),
            ["could" | "can", "not"] | ["couldn" | "can", "t"] | ["timed", "out"] | ["not", "found"] | ["no", "such"]
        );
        (is_failure(word(at)) || is_phrase || is_among(word(at), "refused denied")) && !is_denied && !is_mention
    })
}

/// Whether a text says that something is wrong, in the wider vocabulary of build tools.
pub fn states_problem(text: &str) -> bool {
    mentions_failure(text)
        || is_match!(
            text,
            r"(?xi)(?:^|[\ (\[])(?:violations?|missing|differs?|killed|conflicts?|undefined|undeclared|unknown|unresolved|unrecogni[sz]ed
            |unsupported|unexpected|unmet|invalid|illegal|unauthori[sz]ed|forbidden|exceeded|rejected|broken|incorrect|problem:|aborting
            |multiple\ definition|too\ (?:many|long|large|few)|no\ (?:rule|space|match\w*)|no\ \S+\ found|nothing\ provides
            |(?:does|did)\ ?n[o']t\ \w+|(?:is|are|was)\ not\ \w+|http\ [45]\d\d|vulnerabilit\w+|not\ (?:accessible|defined|allowed|supported|permitted|installed)
            |issues?\ found|would\ reformat)(?:$|[\ .,:;!)\]])"
        )
}

/// A quick test that lets through most lines about a failure, and some that only look like one.
pub fn may_mention_failure(text: &str) -> bool {
    is_match!(text, r"(?i)error|fail|fatal|panic|exception|traceback")
}

/// Like [`may_mention_failure`], with the vocabulary of compilers and test runners.
pub fn may_explain_failure(text: &str) -> bool {
    may_mention_failure(text)
        || is_match!(
            text,
            r"(?i)expect|assert|cannot|could ?n|unable|denied|refused|not found|no such|undefined|timed out|abort|killed|fault|missing|invalid|unmet|nothing provides|multiple def|\.tex:|not ok|ERR!|[✗✘✕✖×●]|^\s*\d+\) |^! |^E "
        )
}

/// Whether a line is a command's complaint in the Unix form, such as `cp: cannot stat 'rye'`.
pub fn is_tool_complaint(text: &str) -> bool {
    is_match!(text, r"^[a-z./][\w./-]*: ")
        && states_problem(text)
        && !is_match!(text, r"(?i)^\S*\W?(?:warn|note|info|debug)|: warning")
}

/// Whether a line says what failed and leaves the reason to the next, though it ends in no colon.
pub fn announces_reason(text: &str) -> bool {
    is_match!(text, r"^\s*(?:Execution failed for task|A problem occurred|Could not resolve all )")
}

/// Whether a tool says that it failed because of warnings.
pub fn fails_on_warnings(text: &str) -> bool {
    is_match!(text, r"(?i)warnings? treated as errors|found too many warnings")
}

/// Whether the word names what a count of failures counts, as in `3 failed`.
pub fn is_failure_count_noun(word: &str) -> bool {
    is_among(word, "failed failing failure failures error errors")
}

/// Whether an object in this state has ended badly.
pub fn is_failed_state(state: &str) -> bool {
    is_among(state, "failed failure error aborted")
}

/// Whether an object in this state has ended as it should.
pub fn is_finished_state(state: &str) -> bool {
    is_among(
        state,
        "complete completed done finished succeeded success deleted terminated stopped closed cancelled canceled",
    )
}

/// Whether a message says that something that failed is tried again.
pub fn mentions_retry(text: &str) -> bool {
    let retries = |word: &str| is_among(word, "retry retrying retries requeuing requeue backoff back-off");
    let counts_attempts = text.contains("ttempt") && is_match!(text, r"(?i)\b(next attempt|attempt[ :=#]+\d)");
    (plain_words(text).any(retries) || counts_attempts)
        && (mentions_failure(text) || plain_words(text).any(|word| is_among(word, "retrying")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_told_from_its_denial_and_from_a_mention() {
        for text in ["Error lighting the oven", "mix failed: too dry", "tray 4 timed out", "errors=2", "couldn't open"]
        {
            assert!(mentions_failure(text), "{text}");
        }
        for text in [
            "done without error",
            "errors=0",
            "9 passed, 0 failed",
            "clearing flag \"Failed\"",
            "run --fail",
            "error: nil",
        ] {
            assert!(!mentions_failure(text), "{text}");
        }
    }
}

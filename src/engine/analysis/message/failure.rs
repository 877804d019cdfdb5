//! Words that say that something failed, crashed or is being tried again.

use crate::read::{
    record::starts_crash,
    text::{
        english::{is_among, is_http_method, is_participle, key_ends_in, plain_words},
        words::words,
    },
};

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
    if is_match!(
        text,
        r"OOMKilled|Out of memory: Kill|OutOfMemoryError:|heap out of memory|runtime: out of memory|invoked oom-killer|^(?:\S+: line \d+: +\d+ )?Killed(?:$|  )"
    ) {
        Some(CrashKind::OutOfMemory)
    } else if is_match!(
        text,
        r"(?x)Segmentation\ fault | segfault\ at | SIGSEGV: | \(core\ dumped\) | Kernel\ panic | FATAL\ EXCEPTION | Fatal\ signal[\ ]
        | \ panicked\ at[\ ] | A\ fatal\ error\ has\ been\ detected | Fatal\ Python\ error: | BUG:\ soft\ lockup
        | (?:terminated|killed|crashed|exited)\ (?:by|with|on)\ signal:?\ (?:[4679]|11)\b"
    ) || starts_crash(text.trim_start())
    {
        Some(CrashKind::Crash)
    } else {
        contains!(text, "CrashLoopBackOff").then_some(CrashKind::CrashLoop)
    }
}

/// Whether a line is code that would print a message, as in a listing or a dump of the configuration.
pub fn is_format_expression(text: &str) -> bool {
    contains!(text, " % ") && is_match!(text, r#"%[sd]\b.*["'] % [\w(]"#)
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
            || after.starts_with("=\"\"")
            || (is_among(word(at), "error") && is_harmless_value(after));
        let is_mention =
            before.ends_with(['"', '\'', '`', '-']) && (after.starts_with(['"', '\'', '`']) || before.ends_with('-'));
        let is_phrase = matches!(
            [word(at), word(at + 1)].map(str::to_ascii_lowercase).each_ref().map(String::as_str),
            ["could" | "can", "not"] | ["couldn" | "can", "t"] | ["timed", "out"] | ["not", "found"] | ["no", "such"]
        );
        (is_failure(word(at)) || is_phrase || is_among(word(at), "refused denied")) && !is_denied && !is_mention
    })
}

/// Whether the text after the word "error" gives it as empty or as a measurement, as in `error: none` and `error: 0.12`.
pub(super) fn is_harmless_value(after: &str) -> bool {
    is_match!(
        after,
        r"(?i)^ ?[:=] *(?:none|null|<?nil>?|false|0|-?\d*\.\d+(?:e[-+]?\d+)?%?)(?:\s*$|[,;)]| +[-|] | +[\w ]{1,20}[:=] ?[-\d])"
    )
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
            r"(?i)expect|assert|cannot|could ?n|unable|denied|refused|not found|no such|undefined|timed out|abort|killed|fault|missing|invalid|unmet|nothing provides|multiple def|sanitizer|uninitialised|\.tex:|not ok|ERR!|[✗✘✕✖×●]|^\s*\d+\) |^! |^E "
        )
}

/// A quick test that lets through every message for which [`states_trouble`] holds.
pub fn may_show_trouble(text: &str) -> bool {
    may_explain_failure(text)
        || is_match!(
            text,
            r"(?i)timeout|in use|out of memory|lockup|hung|crash|unreachable|longer than|exit|gave up|retrying|resend|leak|authori[sz]ed|corrupt|bad |is down"
        )
}

/// Whether a program's message says that something went wrong.
pub fn states_trouble(text: &str) -> bool {
    mentions_failure(text)
        || is_match!(
            text,
            r"(?xi)\b(?:not\ expected|unexpected(?:ly)?|out\ of\ memory|soft\ lockup|hung\ task|crash(?:ed)?|unreachable|aborting|gave\ up|took\ longer\ than|invalid\ user|undefined\ symbol|memory\ leak|resend\ request
        |(?:not\ |un)authori[sz]ed|corrupt(?:ed|ion)?|bad\ (?:file|password|credentials|magic)|invalid\ value|is\ down)\b | \bretrying\b | \bexit(?:ed\ with)?\ (?:status|code):?\ [1-9]"
        )
}

/// Whether a message says that something which the program needs is missing, full or out of reach.
pub fn says_unavailable(text: &str) -> bool {
    is_match!(
        text,
        r"(?xi)refused | unreachable | denied | timed\ out | timeout | out\ of\ memory | no\ space | too\ many | in\ use | locked | no\ module | undefined\ symbol | (?:cannot|could\ not|unable\ to|failed\ to)\ (?:connect|bind|dial|allocate|open|write|import|listen) | authentication\ fail | failed\ password | invalid\ user | login\ failed
        | (?:not\ |un)authori[sz]ed | \bis\ down\b | corrupt | no\ \w+\ available"
    )
}

/// Whether a message says that the program, or a part of it, cannot go on.
pub fn says_gives_up(text: &str) -> bool {
    is_match!(
        text,
        r"(?xi)\bfatal | \babort | crash | fail(?:ed|s)\ to\ (?:start|boot|initiali) | (?:cannot|can't|unable\ to|not)\ (?:start|proceed|continue|expected) | giving\ up | gave\ up | unhandled | uncaught | \bterminated | \bkilled | exit\ (?:status|code):?\ [1-9]"
    )
}

/// Whether a message is about something that programs expect: a client that leaves, a fallback, or a user's interrupt.
pub fn says_harmless(text: &str) -> bool {
    is_match!(
        text,
        r"(?xi)deprecat | optional | \bdefault | fall(?:ing)?[\ -]?back | \bignor | \bskipp | recommend | KeyboardInterrupt | cancell?ed | client.*(?:closed|disconnect) | reset\ by\ peer | broken\ pipe | disconnecting | already\ (?:exists|registered)"
    )
}

/// Whether an object may stay in this state for good. `NotReady` and `ScalingUp` only end in such a word.
pub fn is_steady_state(state: &str) -> bool {
    const STEADY: &str = "running ready active available healthy bound idle up on online started connected established steady stable serving leader leading follower following synced enabled open true ok normal";
    is_among(state, STEADY)
        || (key_ends_in(state, STEADY)
            && !is_match!(state, r"(?i)^(?:not|non|un)|not[ _-]?[a-z]+$|ing[ _-]?(?:up|on)$|for[ _-]?[a-z]+$"))
}

/// Whether a state's name says that the object is waiting or on its way to another.
pub fn is_passing_state(state: &str) -> bool {
    is_match!(state, r"(?i)[a-z]{3}ing|^(?:not|un)|progress|queued|backoff")
}

/// Removes what a runtime prints before an exception, such as `Caused by:`.
pub fn without_trace_prefix(text: &str) -> &str {
    let innermost = text.rsplit("---> ").next().unwrap_or(text);
    let prefixed = groups!(
        innermost,
        r#"^\s*(?:Caused by:|\[cause\]:|Exception in thread "[^"]*"|Unhandled [Ee]xception[.:]|Uncaught) +(\S.*)"#
    );
    prefixed.map_or(innermost.trim(), |[rest]| rest.trim_end())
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

/// Whether the word says what happened. Two messages that differ in such a word are about different things.
pub fn is_outcome_word(word: &str) -> bool {
    is_participle(word)
        || is_http_method(word)
        || is_ending(word)
        || is_among(word, "up down on off online offline not no unknown unreachable unavailable healthy unhealthy")
}

pub fn is_beginning(word: &str) -> bool {
    is_among(word, "start starts starting started begin begins beginning wait waiting attempting trying enter entering")
}

pub fn is_ending(word: &str) -> bool {
    is_success(word) || is_failure(word) || is_among(word, "end ends ended exit exiting leave leaving")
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

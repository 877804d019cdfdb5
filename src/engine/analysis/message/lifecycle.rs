//! The words in which programs say that they start, are ready and shut down.

use super::mentions_failure;
use crate::read::text::english::{is_among, plain_words};

/// Whether a message is the first that a machine logs after it boots.
pub fn announces_boot(text: &str) -> bool {
    is_match!(text, r"^(?:\[[ \d.]+\] )?(?:Linux version \d|-- (?:Boot \w+|Reboot) --)")
}

/// Whether a message says that a program starts, as `Starting Oven 2.1` and `oven started with pid 7` do.
pub fn announces_start(text: &str) -> bool {
    let text = crate::read::text::head(text, 200);
    if !is_match!(text, r"(?i)start|boot|launch|version|opened") {
        return false;
    }
    let is_of_program = is_match!(
        text,
        r"(?xi)^\W*log(?:ging|\ file)?\ (?:started|opened)\b | \bserver\ restarted\b | ^server\ version(?:\ name)?:
        | ^\W*\w+\ is\ starting\b | ^\W*(?:\w+\ )?starting\ up\W*$ | ^\W*start(?:ing)?\ \w+\ at\ \w+\ \w+\ +\d+\ \d\d:"
    );
    let has_verb = is_match!(text, r"(?i)(?:^|[ :\]])(?:starting|started|booting|launching)\b");
    let has_version = is_match!(text, r"[\w)](?: [(v]?|/|[=:] ?v?)\d+\.\d+(?:\.\d+)?(?:$|[ ,)\]+-]|\.?[A-Za-z])")
        && !is_match!(text, r"\d\.\d+ ?(?:ms|s|secs?|seconds|[KMG]i?B|%)\b|\.\d+\.\d+\.\d+|HTTP/");
    let has_pid = is_match!(text, r"(?i)\b(?:pid|as process)[ :=]+\d");
    let is_of_part = is_match!(
        text,
        r"(?i)\b(?:worker|child|thread|background|job|task|plugin|container|session|request|download|upgrade|module|engine|bundle)\b"
    );
    is_of_program
        || (has_verb && (has_version || has_pid) && !is_of_part && !mentions_failure(text) && readiness(text).is_none())
}

/// Yields a number for each word of a message that is typical of start-up. Forms of one word have the same number.
pub fn start_up_words(text: &str) -> impl Iterator<Item = usize> {
    const STEMS: [&str; 12] = [
        "start", "version", "boot", "launch", "initiali", "config", "load", "listen", "enabled", "pid", "built",
        "using",
    ];
    plain_words(text).take(20).filter_map(|word| {
        STEMS.iter().position(|stem| word.get(..stem.len()).is_some_and(|head| head.eq_ignore_ascii_case(stem)))
    })
}

/// What a message says about a program's readiness. A later variant is the better sign that start-up is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    /// `Listening on :8080`
    Listening,
    /// `Started Oven in 3.2 seconds`
    Ready,
}

pub fn readiness(text: &str) -> Option<Readiness> {
    let text = crate::read::text::head(text, 200);
    if is_match!(
        text,
        r"(?xi)\bready\ (?:to\ (?:accept|handle|receive|serve)|for\ connections|in\ \d) | \bstart-?up\ (?:complete|finished|in\ \W?\d)
        | ^started\ \S+\ in\ \d | \)\ started\ in\ \d | \bwaiting\ for\ connections | ^done\ \([\d.]+s\)"
    ) {
        Some(Readiness::Ready)
    } else {
        (is_match!(text, r"(?i)\b(?:listening (?:on|at)|(?:running|serving) on http|listen socket on)\b")
            && !mentions_failure(text))
        .then_some(Readiness::Listening)
    }
}

/// Whether a message says that a program is shutting down, or has.
pub fn announces_shutdown(text: &str) -> bool {
    let text = crate::read::text::head(text, 200);
    is_match!(
        text,
        r"(?xi)\bshutting\ down\b | \bshut\ ?down\ (?:initiated|request|complete|signal) | \bgraceful(?:ly)?\ (?:shut|stop)
        | \b(?:received|got|caught|handling)\b.{0,20}\b(?:sig(?:term|int|quit)|signal:?\ (?:2|15|term|int)|interrupt|ctrl\W?c|ctrl_close_event)\b
        | \bexiting\ gracefully | ^(?:now\ )?exiting\W*$ | ^\W*(?:good)?bye\b | \bready\ to\ exit\b | ^stopping\ (?:the\ )?(?:server|service|application)\b
        | \bis\ shut\ down\b | \bterminated\ successfully\b"
    ) && !plain_words(text).take(3).any(|word| is_among(word, "not cannot registering registered"))
}

/// Whether a message says that a signal or a request to shut down has come.
pub fn is_told_to_stop(text: &str) -> bool {
    is_match!(crate::read::text::head(text, 200), r"(?i)\b(?:received|got|caught|handling)\b")
        && announces_shutdown(text)
}

/// Whether an exception or a message only says that the program was told to stop.
pub fn is_interrupt(text: &str) -> bool {
    is_match!(
        text,
        r"(?x)^(?:KeyboardInterrupt|Interrupt|SignalException:\ SIG(?:TERM|INT))\W*$
        | (?:terminated|killed|stopped)\ (?:by|with)\ (?:SIG(?:TERM|INT)|signal\ (?:2|15))\b | exited\ with\ (?:code|status)\ (?:130|143)\b
        | exit\ code\ 130\b"
    )
}

/// Whether an error is one that every healthy server logs.
pub fn is_routine_error(text: &str) -> bool {
    is_interrupt(text) || text.contains("/favicon.ico")
}

/// Whether a message is about stopping or cleaning up, as a program's last lines are whatever ended it.
pub fn mentions_exit(text: &str) -> bool {
    is_match!(
        crate::read::text::head(text, 200),
        r"(?i)\b(?:exit|stop|shut|clos|terminat|destroy|unregister|paus|reason)"
    )
}

/// Whether a message says that a running program's code, settings or role changed.
pub fn announces_change(text: &str) -> bool {
    is_match!(
        crate::read::text::head(text, 200),
        r"(?i)\b(?:reload(?:ing|ed)?|sighup|reconfigur\w+|deploy(?:ing|ed)|upgrad(?:ing|ed)|rotat(?:ing|ed)|failover|(?:config\w*|settings?|leader|flag) (?:\w+ )?(?:changed|updated))\b"
    )
}

/// Whether a message says that a database's schema is being changed.
pub fn mentions_migration(text: &str) -> bool {
    is_match!(
        text,
        r"(?i)^\W*(?:migrating\b|running (?:upgrade|migrations?)\b|applying (?:migration|\S+\.\d{4}_))|: migrating ="
    )
}

/// Returns the word and the number of a message that belongs to a numbered round, as in `Epoch 3/10`.
pub fn round_number(text: &str) -> Option<[&str; 2]> {
    groups!(
        crate::read::text::head(text, 60),
        r"(?i)^\W*(?:(?:train|training|starting) )?(epoch|fold|trial|round)[ :=\[#]+(\d+)\b"
    )
}

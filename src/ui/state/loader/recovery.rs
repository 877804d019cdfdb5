//! Decides what to do after the main worker has crashed.

/// A log that the crashed worker had.
#[derive(Clone, Copy)]
pub struct AffectedLog<'a> {
    pub name: &'a str,
    /// The log had been shown before, and was being read again.
    pub is_reload: bool,
}

#[derive(Debug, PartialEq)]
pub enum Recovery<'a> {
    /// The worker had no log, so it most likely failed to load.
    WorkerUnavailable,
    /// Read the shown log again in a new worker.
    Reload,
    /// Report that this log could not be opened, and read the shown log again if `reloads_shown`.
    OpenFailed { name: &'a str, reloads_shown: bool },
    /// Close the shown log. It crashed the worker again, so another reload could loop forever.
    CrashedTwice { name: &'a str },
}

impl<'a> Recovery<'a> {
    /// `is_analysed` tells whether the shown log had been read and analysed to its end.
    pub fn choose(shown: Option<AffectedLog<'a>>, opening: Option<AffectedLog<'a>>, is_analysed: bool) -> Self {
        match (shown, opening) {
            (None, None) => Self::WorkerUnavailable,
            (_, Some(log)) => Self::OpenFailed { name: log.name, reloads_shown: shown.is_some() && !log.is_reload },
            (Some(log), None) if log.is_reload && !is_analysed => Self::CrashedTwice { name: log.name },
            (Some(_), None) => Self::Reload,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_READ: Option<AffectedLog> = Some(AffectedLog { name: "shown", is_reload: false });
    const RELOAD: Option<AffectedLog> = Some(AffectedLog { name: "shown", is_reload: true });
    const OTHER: Option<AffectedLog> = Some(AffectedLog { name: "other", is_reload: false });

    #[test]
    fn the_shown_log_is_reloaded_unless_its_reload_crashed_too() {
        assert_eq!(Recovery::choose(FIRST_READ, None, false), Recovery::Reload);
        assert_eq!(Recovery::choose(RELOAD, None, true), Recovery::Reload);
        assert_eq!(Recovery::choose(RELOAD, None, false), Recovery::CrashedTwice { name: "shown" });
    }

    #[test]
    fn a_crash_during_an_open_is_blamed_on_that_log() {
        let failed = |name, reloads_shown| Recovery::OpenFailed { name, reloads_shown };
        assert_eq!(Recovery::choose(FIRST_READ, OTHER, true), failed("other", true));
        assert_eq!(Recovery::choose(None, OTHER, false), failed("other", false));
        assert_eq!(Recovery::choose(FIRST_READ, RELOAD, true), failed("shown", false));
    }

    #[test]
    fn a_crash_without_a_log_is_not_retried() {
        assert_eq!(Recovery::choose(None, None, false), Recovery::WorkerUnavailable);
    }
}

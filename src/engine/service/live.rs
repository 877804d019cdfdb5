//! Follows a log that is still being written.
//!
//! New lines are indexed and shown at once, under the last analysis. From time to time a snapshot is analysed in the
//! background, and then replaces the shown log. The last snapshot is read as a file would be.

use std::rc::Rc;

use logpleat_model::Reply;

use crate::{
    explore::view::Viewer,
    log::{Log, SMALL_LOG_BYTES},
    read::source::{GrowingSource, ReadError, Source},
};

/// A large log is read anew, and its format detected again, when it has grown by one part in this many.
const REREAD_DIVISOR: u64 = 2;
const UNREADABLE: &str = "The log could not be followed any further, so later lines are missing.";

pub struct LiveInput {
    pub source: Rc<GrowingSource>,
    /// The snapshot that will replace the shown log, with the searches that must be run on it first.
    next: Option<Box<(Log, Viewer)>>,
    /// The size of the newest snapshot, and that of the newest one that was read from its start.
    analysed_bytes: u64,
    read_bytes: u64,
    /// The host allows the next analysis to start.
    pub may_refresh: bool,
    has_ended: bool,
    /// The input has ended, broken off or come back since the newest snapshot.
    has_changed_state: bool,
    has_failed: bool,
}

#[derive(PartialEq)]
pub enum LiveStep {
    Idle,
    Worked,
    /// The shown log was replaced.
    Refreshed,
}

impl LiveInput {
    /// The shown log must be a snapshot of all that the source holds.
    pub fn new(source: Rc<GrowingSource>) -> Self {
        let (next, may_refresh, has_ended, has_changed_state, has_failed) = Default::default();
        Self {
            analysed_bytes: source.size(),
            read_bytes: source.size(),
            source,
            next,
            may_refresh,
            has_ended,
            has_changed_state,
            has_failed,
        }
    }

    pub fn end(&mut self) {
        self.source.end();
        (self.has_ended, self.has_changed_state, self.next) = (true, true, None);
    }

    pub fn set_truncation_reason(&mut self, reason: Option<String>) {
        if reason != self.source.truncation_reason() {
            self.source.set_truncation_reason(reason);
            (self.has_changed_state, self.next) = (true, None);
        }
    }

    /// Gives up on the input. The shown log stays, as a part.
    fn fail(&mut self, log: &mut Log) {
        self.has_failed = true;
        log.set_truncation_reason(UNREADABLE.to_owned());
    }

    fn needs_snapshot(&self) -> bool {
        self.analysed_bytes < self.source.size() || self.has_changed_state
    }

    /// Whether the shown log's analysis covers all that has come.
    pub fn is_current(&self) -> bool {
        self.has_failed || (self.next.is_none() && !self.needs_snapshot())
    }

    /// Adds new lines to the shown log. Returns whether there were any.
    pub fn extend(&mut self, log: &mut Log, viewer: &mut Viewer, replies: &mut Vec<Reply>) -> Result<bool, ReadError> {
        if self.has_failed || !log.can_extend(&self.source) {
            return Ok(false);
        }
        log.extend(&self.source).inspect_err(|_| self.fail(log))?;
        viewer.take_in_new_lines(log.log_ref());
        replies.extend((!log.can_extend(&self.source)).then(|| Reply::Progress(log.progress())));
        Ok(true)
    }

    /// Works on the next snapshot. With `is_urgent`, one starts whether or not the host has allowed it.
    pub fn refresh(&mut self, log: &mut Log, viewer: &mut Viewer, is_urgent: bool) -> Result<LiveStep, ReadError> {
        if self.has_failed {
            return Ok(LiveStep::Idle);
        }
        self.try_refresh(log, viewer, is_urgent).inspect_err(|_| self.fail(log))
    }

    fn try_refresh(&mut self, log: &mut Log, viewer: &mut Viewer, is_urgent: bool) -> Result<LiveStep, ReadError> {
        let Some(mut next) = self.next.take() else {
            if !(self.needs_snapshot() && (is_urgent || self.may_refresh || self.has_changed_state)) {
                return Ok(LiveStep::Idle);
            }
            self.next = Some(Box::new((self.start_snapshot(log)?, Viewer::default())));
            return Ok(LiveStep::Worked);
        };
        let (next_log, next_viewer) = &mut *next;
        if next_log.analysis().is_none() {
            next_log.step_in_background()?;
        } else if next_log.can_extend(&self.source) {
            next_log.extend(&self.source)?;
        } else {
            next_viewer.set_view(next_log.log_ref(), viewer.view());
            if !next_viewer.is_searching(&next_log.index) {
                (*log, *viewer) = *next;
                return Ok(LiveStep::Refreshed);
            }
            next_viewer.search_step(next_log.log_ref())?;
        }
        self.next = Some(next);
        Ok(LiveStep::Worked)
    }

    fn start_snapshot(&mut self, shown: &Log) -> Result<Log, ReadError> {
        let size = self.source.size();
        (self.analysed_bytes, self.may_refresh, self.has_changed_state) = (size, false, false);
        let has_grown_little = size > SMALL_LOG_BYTES && size - self.read_bytes < self.read_bytes / REREAD_DIVISOR;
        let has_all_lines = shown.index.text.is_unconverted && shown.index.columns.end() == size;
        if has_grown_little && !self.has_ended && has_all_lines {
            return shown.reanalyse(&self.source);
        }
        self.read_bytes = size;
        Log::open_snapshot(&self.source, shown.parse_options(), !self.has_ended)
            .map_err(|error| ReadError(error.to_string()))
    }
}

//! Decides when a live log may be analysed again, so that analyses take a bounded share of the time.

use crate::deadline::Deadline;

const MIN_PAUSE_MILLIS: f64 = 1000.0;
/// The pause after an analysis is this many times as long as the analysis.
const PAUSE_FACTOR: f64 = 3.0;

#[derive(Default)]
pub struct RefreshTimer {
    pause: Option<Deadline>,
    /// How long the worker has worked since the last pause.
    work_millis: f64,
}

impl RefreshTimer {
    /// Starts the pause after an analysis.
    pub fn restart(&mut self) {
        self.pause = Some(Deadline::after(MIN_PAUSE_MILLIS.max(PAUSE_FACTOR * self.work_millis) as i32));
        self.work_millis = 0.0;
    }

    pub fn add_work(&mut self, millis: f64) {
        if self.pause.is_none() {
            self.work_millis += millis;
        }
    }

    /// Returns true once when the pause has ended.
    pub fn take_if_due(&mut self) -> bool {
        self.pause.take_if(|pause| pause.has_passed()).is_some()
    }
}

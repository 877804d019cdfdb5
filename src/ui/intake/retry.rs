//! Repeats a request to the command. A browser aborts requests when the network changes, even those to this computer.

use std::time::Duration;

use crate::{dom, state::Connection};

const FIRST_WAIT: Duration = Duration::from_millis(100);
/// The wait doubles this many times. By then three seconds have passed, and the connection counts as lost.
const QUICK_RETRIES: u32 = 5;

pub const STOPPED: &str = "The logpleat command no longer answers. Run it again, and open the address that it prints.";

/// How many requests in a row have failed.
#[derive(Clone, Copy, Default)]
pub struct Failures(u32);

impl Failures {
    pub fn record(&mut self, has_succeeded: bool) {
        self.0 = if has_succeeded { 0 } else { self.0.saturating_add(1) };
    }

    pub fn connection(self) -> Connection {
        match self.0 {
            0 => Connection::Open,
            1..=QUICK_RETRIES => Connection::Retrying,
            _ => Connection::Lost,
        }
    }

    /// Waits until the next request is due.
    pub async fn back_off(self) {
        if let Some(retries) = self.0.checked_sub(1) {
            dom::sleep(FIRST_WAIT * (1 << retries.min(QUICK_RETRIES))).await;
        }
    }
}

/// Returns `None` once the connection is lost.
pub async fn with_retries<T>(request: impl AsyncFn() -> Option<T>) -> Option<T> {
    let mut failures = Failures::default();
    loop {
        let answer = request().await;
        failures.record(answer.is_some());
        if failures.connection() != Connection::Retrying {
            return answer;
        }
        failures.back_off().await;
    }
}

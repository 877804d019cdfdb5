//! Holds all that a pipe or a followed file has given, so that the page can pause, and reload from the start.

use std::{
    io,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use logpleat_engine::{ReadError, Source, Spool};
use logpleat_model::served::{FeedEvent, FeedStatus};

use crate::input::file::FileSource;

const MAX_REPLY_BYTES: u64 = 4 << 20;
/// A request with nothing to report is answered after this long, before a tunnel or a browser gives it up.
const MAX_WAIT: Duration = Duration::from_secs(15);

pub struct Feed {
    state: Mutex<FeedState>,
    changed: Condvar,
}

struct FeedState {
    bytes: FileSource,
    is_mid_line: bool,
    status: FeedStatus,
}

impl Feed {
    pub fn new() -> Result<Self, ReadError> {
        let state = FeedState { bytes: FileSource::temporary()?, is_mid_line: false, status: FeedStatus::default() };
        Ok(Self { state: state.into(), changed: Condvar::new() })
    }

    fn lock(&self) -> MutexGuard<'_, FeedState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut state = self.lock();
        state.bytes.append(bytes).map_err(io::Error::other)?;
        (state.status.size, state.is_mid_line) =
            (state.bytes.size(), bytes.last().map_or(state.is_mid_line, |&last| last != b'\n'));
        self.changed.notify_all();
        Ok(())
    }

    /// Records that the file starts anew. Its first line must not be joined to half of the old file's last.
    pub fn restart(&self, event: FeedEvent) -> io::Result<()> {
        if self.lock().is_mid_line {
            self.append(b"\n")?;
        }
        self.report(event);
        Ok(())
    }

    pub fn report(&self, event: FeedEvent) {
        let status = &mut self.lock().status;
        (status.events, status.last_event) = (status.events + 1, Some(event));
        self.changed.notify_all();
    }

    pub fn end(&self, is_complete: bool) {
        self.report(if is_complete { FeedEvent::Ended } else { FeedEvent::Failed });
    }

    /// Returns the bytes from `offset` on. It waits for some, unless there have been more than `known_events` events.
    pub fn read(&self, offset: u64, known_events: u32) -> Result<(Vec<u8>, FeedStatus), ReadError> {
        let has_no_news = |state: &mut FeedState| state.status.size <= offset && state.status.events <= known_events;
        let (state, _) =
            self.changed.wait_timeout_while(self.lock(), MAX_WAIT, has_no_news).unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Vec::new();
        state.bytes.read_range(offset..offset.saturating_add(MAX_REPLY_BYTES), &mut bytes)?;
        Ok((bytes, state.status))
    }
}

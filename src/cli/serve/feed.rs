//! Holds all that a pipe or a followed file has given, so that the page can repeat a request, and reload from the start.

use std::{
    io,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use logpleat_engine::{Log, OpenError, ReadError, Source, Spool};
use logpleat_model::{
    framing::{Framing, HEAD_BYTES},
    served::{FeedEnd, FeedStatus},
};

use crate::input::file::FileSource;

const MAX_REPLY_BYTES: u64 = 4 << 20;
/// A request with nothing to report is answered after this long, before a tunnel or a browser gives it up.
const MAX_WAIT: Duration = Duration::from_secs(15);
/// A compressed stream that gives no text from this many bytes is damaged, and not just unfinished.
const MAX_FIRST_BLOCK_BYTES: u64 = 2 << 20;

pub struct Feed {
    state: Mutex<FeedState>,
    changed: Condvar,
}

struct FeedState {
    bytes: FileSource,
    status: FeedStatus,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The page could not open the bytes yet.
    Starting,
    /// An archive can be opened only when it has ended.
    Archive,
    Served,
}

impl FeedState {
    fn served_size(&self) -> u64 {
        if self.stage == Stage::Served { self.bytes.size() } else { 0 }
    }
}

impl Feed {
    pub fn new() -> Result<Self, ReadError> {
        let state =
            FeedState { bytes: FileSource::temporary()?, status: FeedStatus::default(), stage: Stage::Starting };
        Ok(Self { state: state.into(), changed: Condvar::new() })
    }

    fn lock(&self) -> MutexGuard<'_, FeedState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds bytes, which may be none, and sets the status that holds after them.
    pub fn append(&self, bytes: &[u8], status: FeedStatus) -> io::Result<()> {
        let mut state = self.lock();
        let status = FeedStatus { changes: state.status.changes, ..status };
        if !bytes.is_empty() || status != state.status {
            state.bytes.append(bytes).map_err(io::Error::other)?;
            state.status = FeedStatus { changes: status.changes.wrapping_add(1), ..status };
            self.changed.notify_all();
        }
        Ok(())
    }

    /// Starts to give the bytes to the page, unless it needs more of them to open the log.
    pub fn serve_if_readable(&self) {
        let mut state = self.lock();
        if state.stage == Stage::Starting && state.bytes.size() > 0 {
            state.stage = match Log::check(Box::new(state.bytes.clone())) {
                Err(OpenError::NotText(kind)) if kind.is_bundle() => Stage::Archive,
                Err(OpenError::Read(_)) if may_be_in_first_block(&state.bytes) => Stage::Starting,
                _ => Stage::Served,
            };
            self.changed.notify_all();
        }
    }

    pub fn end(&self, is_complete: bool) {
        let mut state = self.lock();
        state.stage = Stage::Served;
        state.status.end = Some(if is_complete { FeedEnd::Complete } else { FeedEnd::Failed });
        state.status.changes = state.status.changes.wrapping_add(1);
        self.changed.notify_all();
    }

    /// Returns the bytes from `offset` on. It waits for some, unless the status has changed.
    pub fn read(&self, offset: u64, known_changes: u32) -> Result<(Vec<u8>, FeedStatus), ReadError> {
        let has_no_news =
            |state: &mut FeedState| state.served_size() <= offset && state.status.changes == known_changes;
        let (state, _) =
            self.changed.wait_timeout_while(self.lock(), MAX_WAIT, has_no_news).unwrap_or_else(PoisonError::into_inner);
        let (end, mut bytes) = (offset.saturating_add(MAX_REPLY_BYTES).min(state.served_size()), Vec::new());
        state.bytes.read_range(offset..end, &mut bytes)?;
        Ok((bytes, FeedStatus { backlog: state.served_size() - end, ..state.status }))
    }
}

fn may_be_in_first_block(bytes: &FileSource) -> bool {
    let mut head = Vec::new();
    bytes.size() < MAX_FIRST_BLOCK_BYTES
        && bytes.read_range(0..HEAD_BYTES as u64, &mut head).is_ok()
        && Framing::of(&head) == Framing::Compressed
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    fn served_after(feed: &Feed, bytes: &[u8]) -> Vec<u8> {
        feed.append(bytes, FeedStatus::default()).unwrap();
        feed.serve_if_readable();
        feed.read(0, 0).unwrap().0
    }

    #[test]
    fn a_compressed_log_is_served_as_soon_as_some_of_it_unpacks() {
        let (feed, packed) = (Feed::new().unwrap(), gzip(b"one\n"));
        assert_eq!(served_after(&feed, &packed[..10]), b"");
        assert_eq!(served_after(&feed, &packed[10..]), packed);
    }

    #[test]
    fn an_archive_is_served_once_it_has_ended() {
        let (feed, packed) = (Feed::new().unwrap(), gzip(&[&[0; 257][..], b"ustar\0"].concat()));
        assert_eq!(served_after(&feed, &packed), b"");
        feed.end(true);
        let (bytes, status) = feed.read(0, 0).unwrap();
        assert_eq!((bytes, status.reached_end()), (packed, Some(FeedEnd::Complete)));
    }
}

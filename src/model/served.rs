//! What `logpleat open` and the page that it serves say to each other. Both come from one build, so this may change in
//! any release.

use serde::{Deserialize, Serialize};

/// The root element has this attribute if the command serves the page.
pub const ATTRIBUTE: &str = "data-served";
/// The path of the [`Listing`], as JSON.
pub const LISTING: &str = "listing";
/// `file/N` is the file at index N of [`ServedKind::Files`].
pub const FILE: &str = "file";
/// `feed/OFFSET/CHANGES` is the next bytes of a live log. The answer waits for bytes, or for a status with other
/// [`FeedStatus::changes`]. It depends on no earlier request, so a request can be repeated.
pub const FEED: &str = "feed";
/// The header that has the [`FeedStatus`], as JSON.
pub const STATUS_HEADER: &str = "logpleat-status";

/// What the command serves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    /// The fragment of a link with the log's name and its parse options.
    pub link: String,
    /// Where the bytes come from.
    pub kind: ServedKind,
}

/// Where the served bytes come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServedKind {
    /// Each file's path and size.
    Files(Vec<(String, u64)>),
    /// A pipe, or a file that is read as it grows.
    Live,
}

/// The state of a live log, which comes with each part of its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeedStatus {
    /// How many more bytes are ready after this part.
    pub backlog: u64,
    /// How often the members below have changed.
    pub changes: u32,
    /// How many line ends a followed file has given. It stays 0 for a compressed one.
    pub lines: u32,
    /// A line is half written, so it is not shown.
    pub is_mid_line: bool,
    /// No file has the followed name.
    pub is_missing: bool,
    /// How the file last started anew, and after how many lines.
    pub restart: Option<(Restart, u32)>,
    /// Set once nothing will come after the backlog.
    pub end: Option<FeedEnd>,
}

impl FeedStatus {
    /// Adds to `lines`.
    pub fn count_lines(&mut self, lines: usize) {
        self.lines = self.lines.saturating_add(lines as u32);
    }

    /// Returns how the log ended, if this was its last part.
    pub fn reached_end(&self) -> Option<FeedEnd> {
        self.end.filter(|_| self.backlog == 0)
    }
}

/// How a followed file started anew.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Restart {
    /// The file's content was removed or overwritten.
    Truncated,
    /// Another file took its name.
    Rotated,
}

/// Why nothing more will come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FeedEnd {
    /// The writer closed the pipe.
    Complete,
    /// The command could not read any further.
    Failed,
    /// The browser could keep no more.
    NoRoom,
}

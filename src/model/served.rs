//! What `logpleat open` and the page that it serves say to each other. Both come from one build, so this may change in
//! any release.

use serde::{Deserialize, Serialize};

/// The root element has this attribute if the command serves the page.
pub const ATTRIBUTE: &str = "data-served";
/// The path of the [`Listing`], as JSON.
pub const LISTING: &str = "listing";
/// `file/N` is the file at index N of [`ServedKind::Files`].
pub const FILE: &str = "file";
/// `feed/OFFSET/EVENTS` is the next bytes of a live log. The answer waits for bytes, or for more than EVENTS events.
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
    /// Standard input.
    Pipe,
    /// A file that is read as it grows.
    FollowedFile,
}

/// The state of a live log.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FeedStatus {
    /// How many bytes have come.
    pub size: u64,
    /// How many events there have been.
    pub events: u32,
    /// The latest of them.
    pub last_event: Option<FeedEvent>,
}

/// Something that happened to a live log.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FeedEvent {
    /// The file's content was removed or overwritten.
    Truncated,
    /// Another file took its name.
    Rotated,
    /// No file has its name.
    Removed,
    /// The writer closed the pipe.
    Ended,
    /// Reading failed, or the command was stopped.
    Failed,
}

impl FeedEvent {
    /// Returns whether nothing more will come.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Ended | Self::Failed)
    }
}

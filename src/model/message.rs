//! What the page asks of the engine, and what it hears back.

use serde::{Deserialize, Serialize};

use crate::{
    CompareReply, Fingerprint, Level, LevelCounts, LineNo, Overview, ParseOptions, PreviewLine, RowKey, RowWindow,
    ShareOutput, ShareRequest, Slots, StyledText, TimeSpec, TimeStats, Timeline, TimelineRequest, View,
};

/// How to take the bytes that are being opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenParams {
    /// Set when they are the data of a link, not a log.
    pub packing: Option<Packing>,
    pub reading: ParseOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packing {
    pub excerpt: bool,
    /// The link is in an HTML file, which may hold more than an address.
    pub in_page: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Stop reading, and analyse what was read. A log that has not been shown yet is dropped.
    Cancel,
    /// Forget the log.
    Close,
    Rows(Box<RowsRequest>),
    Detail(LineNo),
    /// What varies in the pattern of this line; without one, the fields of the whole log.
    Slots(Option<LineNo>),
    /// The shown lines from one to another, as they were written, for the reader's own clipboard.
    Text(LineNo, LineNo),
    /// Replaces any earlier one. The ticket comes back with each reply.
    Share {
        ticket: u32,
        request: Box<ShareRequest>,
    },
    StopSharing,
    /// Forget the good run.
    StopComparing,
    Timeline(TimelineRequest),
    /// Tries a reading, but for its encoding, on the lines from this one on.
    Preview(Box<ParseOptions>, LineNo),
    /// Drop a log that has not been shown yet, and leave the shown one be.
    CancelOpening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowsRequest {
    /// Comes back with the reply, so that an outdated one can be told.
    pub ticket: u32,
    pub view: View,
    pub place: RowTarget,
    /// How many rows to give on each side of the place.
    pub reach: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowTarget {
    Index(u32),
    /// This row, or the one that now stands for it.
    Key(RowKey),
    /// This row, opening whatever hides it.
    Reveal(RowKey),
    /// The first search hit from this line on, wrapping round.
    HitFrom(LineNo),
    /// The last search hit before this line, wrapping round.
    HitBefore(LineNo),
    /// The same for errors, without wrapping round.
    ErrorFrom(LineNo),
    ErrorBefore(LineNo),
    /// The first line at or after this time.
    Time(TimeSpec),
}

/// A made-up log as the page would show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WarmupData {
    pub progress: Progress,
    pub overview: Overview,
    pub window: RowWindow,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The log with this id has replaced the one before it.
    Opened {
        log: u32,
        fingerprint: Fingerprint,
    },
    /// The log with this id was not opened; the one before it stays.
    Refused {
        log: u32,
        reason: String,
    },
    /// The same, because it is a zip or a tar.
    IsArchive {
        log: u32,
    },
    Progress(Progress),
    /// The outline, patterns and timeline of what has been read so far.
    Glimpsed(Box<Overview>),
    Analysed(Box<Overview>),
    Rows {
        ticket: u32,
        window: RowWindow,
    },
    Compare(CompareReply),
    /// It replaces the one before, and no row moves.
    Overview(Box<Overview>),
    Hits(Hits),
    Detail(LineDetail),
    Slots(Option<LineNo>, Slots),
    /// The text and its number of lines, or why not.
    Text(Result<(String, u32), String>),
    /// Something went wrong with the open log.
    Trouble(String),
    Timeline(TimelineRequest, Box<Timeline>),
    Preview(Result<Vec<PreviewLine>, String>),
    Share {
        ticket: u32,
        reply: ShareReply,
    },
    /// It comes only before the first log, for the page to warm itself up with.
    Rehearsed(Box<WarmupData>),
    /// Any [`Reply::Compare`] from here on is about the good run with this id.
    Comparing(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ShareReply {
    Working {
        percent: u8,
    },
    /// The next part of a long text.
    Part(String),
    Done(ShareOutput),
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub bytes_read: u64,
    pub bytes_total: u64,
    pub counts: LevelCounts,
    /// Above the count of lines only in an excerpt.
    pub last_line: LineNo,
    pub clock: TimeStats,
    /// False once reading has ended, at the end of the file or before it.
    pub reading: bool,
}

impl Progress {
    pub fn lines(&self) -> u32 {
        self.counts.total()
    }

    pub fn stopped_early(&self) -> bool {
        !self.reading && self.bytes_read < self.bytes_total
    }
}

/// How many of the shown lines match the search so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    pub search: String,
    pub lines: u32,
    /// Matching lines that the filter hides.
    pub filtered_out: u32,
    pub complete: bool,
}

/// One line in full.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineDetail {
    pub line: LineNo,
    pub format: String,
    pub time: Option<String>,
    pub level: Option<Level>,
    pub origin: String,
    pub message: Vec<StyledText>,
    /// Its fields and any dump in its message, as a tree in reading order.
    pub fields: Vec<FieldNode>,
    /// The values in its message that look like ids.
    pub ids: Vec<String>,
    /// The line as written.
    pub raw: Vec<StyledText>,
    /// The first line with its pattern, and how many have it.
    pub pattern: Option<(LineNo, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldNode {
    pub depth: u8,
    pub key: String,
    /// What a query calls it.
    pub path: String,
    /// For a node with children, all of their text.
    pub value: String,
    pub has_children: bool,
    pub is_id: bool,
}

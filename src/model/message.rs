//! The requests that the page sends to the engine's `Service`, and the replies that it gets.

use serde::{Deserialize, Serialize};

use crate::{
    CompareReply, ExploreReply, ExploreRequest, ExportRequest, Fingerprint, Level, LevelCounts, LineNo, Overview,
    ParseOptions, Preview, RowKey, RowWindow, ShareOutput, Slots, StyledText, TimeSpec, TimeStats, Timeline,
    TimelineRequest, View,
};

/// How to interpret the bytes that are being opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenParams {
    /// Set when the bytes are the data of a link and not a log file.
    pub packing: Option<Packing>,
    /// The user's overrides for parsing the log.
    pub parse_options: ParseOptions,
}

/// Describes the log data that a link embeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packing {
    /// Whether the data is an excerpt, which starts with a table of the lines that it omits.
    pub excerpt: bool,
    /// Whether the link comes from an HTML file, which may hold a larger log than a URL.
    pub in_page: bool,
}

/// A request from the page to the engine's `Service`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Stops reading and analyses what was read. A log that has not been shown yet is dropped.
    Cancel,
    /// Closes the log.
    Close,
    /// Asks for a window of rows. The answer is [`Reply::Rows`].
    Rows(Box<RowsRequest>),
    /// Asks for one line in full. The answer is [`Reply::Detail`].
    Detail(LineNo),
    /// Asks for the values that vary in this line's pattern, or with `None` for the fields of the whole log.
    Slots(Option<LineNo>),
    /// Asks for the original text of the shown lines in a range, for the user's own clipboard. It is not masked.
    Text(LineNo, LineNo),
    /// Starts making a link or another export, and cancels any earlier one.
    Share {
        /// An id that comes back with each [`Reply::Share`].
        ticket: u32,
        /// What to share.
        request: Box<ExportRequest>,
    },
    /// Cancels the export in progress.
    StopSharing,
    /// Ends the comparison and drops the good run.
    StopComparing,
    /// Asks for part of the timeline. The answer is [`Reply::Timeline`].
    Timeline(TimelineRequest),
    /// Parses a few lines, from this one on, with other options. The encoding option is ignored.
    Preview(Box<ParseOptions>, LineNo),
    /// Drops a log that has not been shown yet, and keeps the shown one.
    CancelOpening,
    /// Asks for all of a line, or of one of its values, for the user's own clipboard. The answer is
    /// [`Reply::WholeText`]. It is not masked.
    WholeText(LineNo, Option<FieldAddress>),
    /// Asks about the filtered lines. It is answered once the rows of its view have been asked for.
    Explore(ExploreRequest),
}

/// Names one of a line's [`FieldNode`]s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldAddress {
    /// The node's path.
    pub path: String,
    /// How many earlier nodes have the same path.
    pub occurrence: u32,
}

/// A request for the rows around a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowsRequest {
    /// An id that comes back with the reply, so that the page can discard an outdated one.
    pub ticket: u32,
    /// The filters, search and folds to apply.
    pub view: View,
    /// The row to centre the window on.
    pub target: RowTarget,
    /// How many rows to return on each side of the target.
    pub rows_per_side: u32,
}

/// The row that a [`RowsRequest`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowTarget {
    /// The row at this index, counted from 0.
    Index(u32),
    /// The row with this key, or the closed fold or section that contains it.
    Key(RowKey),
    /// Like `Key`, for a link's top row. It opens the folds of repeated lines that the sender's page did not have.
    Linked(RowKey),
    /// The row with this key, after opening any fold or section that hides it.
    Reveal(RowKey),
    /// The first search hit at or after this line, wrapping round.
    HitFrom(LineNo),
    /// The last search hit before this line, wrapping round.
    HitBefore(LineNo),
    /// The first error at or after this line, without wrapping round.
    ErrorFrom(LineNo),
    /// The last error before this line, without wrapping round.
    ErrorBefore(LineNo),
    /// The first line at or after this time.
    Time(TimeSpec),
}

/// The results for a synthetic log, which the page draws out of sight so that the browser compiles its code early.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WarmupData {
    /// The final progress of the synthetic log.
    pub progress: Progress,
    /// The analysis of the synthetic log.
    pub overview: Overview,
    /// The first rows of the synthetic log.
    pub window: RowWindow,
}

/// A message from the engine's `Service` to the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// A new log has replaced the shown one.
    Opened {
        /// The id that was passed to `Service::open`.
        log: u32,
        /// Identifies the log's content, for links and stored marks.
        fingerprint: Fingerprint,
        /// The number of lines, if the log is small enough to be hashed whole. See [`Link::count`](crate::Link::count).
        count: Option<u32>,
    },
    /// A log could not be opened. The shown one stays.
    Refused {
        /// The id that was passed to `Service::open`.
        log: u32,
        /// A message for the user.
        reason: String,
    },
    /// A file was not opened because it is a zip or a tar, which should be opened as a bundle.
    IsArchive {
        /// The id that was passed to `Service::open`.
        log: u32,
    },
    /// More of the log has been read, or its counts have changed.
    Progress(Progress),
    /// A partial overview: the outline, patterns and timeline of what has been read so far.
    PartlyAnalysed(Box<Overview>),
    /// The analysis has finished.
    Analysed(Box<Overview>),
    /// Answers [`Request::Rows`].
    Rows {
        /// The ticket of the request.
        ticket: u32,
        /// The rows.
        window: RowWindow,
    },
    /// The comparison with a good run has ended.
    Compare(CompareReply),
    /// Replaces the overview. No row moves.
    Overview(Box<Overview>),
    /// The search's counts have changed.
    Hits(Hits),
    /// Answers [`Request::Detail`].
    Detail(LineDetail),
    /// Answers [`Request::Slots`], and repeats its line.
    Slots(Option<LineNo>, Slots),
    /// Answers [`Request::Text`] with the text and its number of lines, or with a message for the user.
    Text(Result<(String, u32), String>),
    /// Reading the shown log failed. The text is a message for the user.
    ReadFailed(String),
    /// Answers [`Request::Timeline`], and repeats the request.
    Timeline(TimelineRequest, Box<Timeline>),
    /// Answers [`Request::Preview`]. The error is a message for the user.
    Preview(Result<Preview, String>),
    /// Reports on a [`Request::Share`].
    Share {
        /// The ticket of the request.
        ticket: u32,
        /// The progress or the result.
        reply: ShareReply,
    },
    /// Data for the page's warm-up. It is sent only before the first log.
    WarmedUp(Box<WarmupData>),
    /// Any [`Reply::Compare`] from here on is about the good run with this id.
    Comparing(u32),
    /// Answers [`Request::WholeText`]. The error is a message for the user.
    WholeText(Result<String, String>),
    /// Answers [`Request::Explore`].
    Explore(ExploreReply),
}

/// The progress or result of an export. `Done` and `Failed` are final.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ShareReply {
    /// The export is in progress.
    Working {
        /// An estimate from 0 to 99.
        percent: u8,
    },
    /// The next part of a long text.
    Part(String),
    /// The export has finished.
    Done(ShareOutput),
    /// The export failed. The text is a message for the user.
    Failed(String),
}

/// How much of a log has been read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The bytes of text that have been indexed.
    pub bytes_read: u64,
    /// The size of the text. It is an estimate while a compressed file is being read.
    pub bytes_total: u64,
    /// The lines so far, by level.
    pub counts: LevelCounts,
    /// The number of the last line so far. It exceeds the count of lines only in an excerpt.
    pub last_line: LineNo,
    /// How complete the timestamps so far are.
    pub clock: TimeStats,
    /// False once reading has ended, at the end of the file or before it.
    pub reading: bool,
}

impl Progress {
    /// Returns how many lines have been read.
    pub fn lines(&self) -> u32 {
        self.counts.total()
    }

    /// Returns whether reading ended before the end of the file.
    pub fn stopped_early(&self) -> bool {
        !self.reading && self.bytes_read < self.bytes_total
    }
}

/// How many of the shown lines match the search so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    /// The query that these counts are for.
    pub search: String,
    /// Matching lines that pass the filter.
    pub lines: u32,
    /// Matching lines that the filter hides.
    pub filtered_out: u32,
    /// Whether the whole log has been read and searched.
    pub complete: bool,
    /// Whether the lines that an excerpt leaves out may have more.
    pub may_lack_hits: bool,
    /// Says so if the search or a filter compares a duration with numbers whose unit the log does not give.
    pub unit_note: Option<String>,
}

/// One line in full, for the details panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineDetail {
    /// The line's number.
    pub line: LineNo,
    /// The name of the format that parsed the line.
    pub format: String,
    /// The time in ISO 8601, as far as the log gives it.
    pub time: Option<String>,
    /// The level that the line declares.
    pub level: Option<Level>,
    /// The call site that wrote the line, or an empty string.
    pub origin: String,
    /// The message. The middle of a very long one is clipped.
    pub message: Vec<StyledText>,
    /// The fields, and any structure dumped in the message, as a tree in pre-order.
    pub fields: Vec<FieldNode>,
    /// The values in the message that look like ids.
    pub ids: Vec<String>,
    /// The line as written. The middle of a very long one is clipped.
    pub raw: Vec<StyledText>,
    /// The first line with the same pattern, and how many lines have that pattern.
    pub pattern: Option<(LineNo, u32)>,
    /// The [`View::split`] for the lines like this one. It is empty if the log cannot be split there.
    pub split: String,
}

/// One node in the tree of a line's fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldNode {
    /// The nesting depth, from 0.
    pub depth: u8,
    /// The field's name, or the index of an array element.
    pub key: String,
    /// The dotted path that names this field in a query.
    pub path: String,
    /// The value, or the start of a very long one. For a node with children, this is the text of all of them.
    pub value: String,
    /// Whether the next nodes are nested in this one.
    pub has_children: bool,
    /// Whether the value looks like an id.
    pub is_id: bool,
}

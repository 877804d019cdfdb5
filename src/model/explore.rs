//! The messages about the lines that a view's filters leave: their patterns, errors and fields, and a breakdown of them.

use serde::{Deserialize, Serialize};

use crate::{Axis, AxisKind, Bin, LineNo, Millis, Pattern, Pipeline, Slots, StatsTable, View};

/// A request about the filtered lines. A newer request replaces an older one of its kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExploreRequest {
    /// Asks for [`Facets`].
    Facets(Box<ExploreScope>),
    /// Asks for a table or a chart. The order decides which groups a full table keeps, but the engine leaves sorting and
    /// the limit to [`StatsTable::arrange`].
    Stats(Box<ExploreScope>, Pipeline),
    /// Cancels the table or chart in progress.
    StopStats,
}

/// Which lines a request is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExploreScope {
    /// An id that comes back with each reply.
    pub ticket: u32,
    /// The filters to apply.
    pub view: View,
    /// The axis that the timeline shows, for a histogram or a chart on it.
    pub axis: Option<(AxisKind, Axis)>,
}

/// An answer to an [`ExploreRequest`]. Each variant has the request's ticket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExploreReply {
    /// The facets of the filtered lines.
    Facets(u32, Box<Facets>),
    /// The table is in progress. The second number is an estimate from 0 to 99.
    StatsProgress(u32, u8),
    /// The finished table. It is `None` if the log has the search's whole text, which is then no pipeline.
    Stats(u32, Option<Box<StatsTable>>),
}

/// What the side panel and the histogram show of the filtered lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facets {
    /// The most frequent patterns, each as in the whole log and with its filtered part. Filters on patterns do not count.
    pub patterns: Vec<(Pattern, Occurrences)>,
    /// How many patterns have filtered lines.
    pub pattern_count: u32,
    /// The groups of errors, each by its first line in the whole log. Filters on those groups do not count.
    pub errors: Vec<(LineNo, Occurrences)>,
    /// The fields of the filtered lines.
    pub fields: Slots,
    /// The histogram of the filtered lines, on the request's axis.
    pub bins: Vec<Bin>,
    /// What is more common in the filtered lines than in the rest, most telling first.
    pub differences: Vec<Difference>,
    /// Whether the differences in fields come from a sample.
    pub is_sampled: bool,
}

/// Where some records lie.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Occurrences {
    /// How many there are.
    pub count: u32,
    /// The first lines of the first and the last.
    pub lines: (LineNo, LineNo),
    /// The earliest and the latest time.
    pub times: Option<(Millis, Millis)>,
    /// Counts in equal slices of the log's lines.
    pub sparkline: Vec<u32>,
}

/// Where a [`Difference`] lies in a record.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DifferenceKind {
    /// In the field with this key.
    Field(String),
    /// In a part of the message that varies.
    Word,
    /// In the pattern, which has this first line.
    Pattern(LineNo),
}

/// A value or a pattern that is over-represented in the filtered lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// What `value` is.
    pub kind: DifferenceKind,
    /// The value, or the pattern's template.
    pub value: String,
    /// Its part of the filtered records, from 0 to 1.
    pub inside: f64,
    /// Its part of the other records.
    pub outside: f64,
}

//! The JSON that the `logpleat` command prints. Members are only ever added. None of its text is masked.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Exemption, FindingKind, Level, LineNo, Severity, Status};

/// The version of the JSON format.
pub const VERSION: u32 = 1;

/// The output of `logpleat summary --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// Always [`VERSION`].
    pub version: u32,
    /// The number of lines in the log.
    pub lines: u32,
    /// The outline, in reading order.
    pub sections: Vec<Section>,
    /// The bars of the timeline.
    pub spans: Vec<Span>,
    /// All patterns, most frequent first.
    pub patterns: Vec<Pattern>,
    /// The folded runs and cycles.
    pub repeats: Vec<Repeat>,
    /// The findings, most important first.
    pub findings: Vec<Finding>,
    /// Each start of the program, in order. A log with no restart has one.
    pub runs: Vec<Run>,
    /// The errors, grouped by root cause, most frequent first.
    pub errors: Vec<ErrorGroup>,
    /// The number of rows with every section open and every fold closed.
    pub folded_rows: u32,
    /// The number of lines in each format.
    pub formats: BTreeMap<String, u32>,
    /// Notes on how the log was parsed.
    pub remarks: Vec<String>,
    /// Notes on what was lost or may be wrong.
    pub warnings: Vec<String>,
}

/// One entry of the outline.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    /// The text of the header row.
    pub title: String,
    /// The first line.
    pub start: LineNo,
    /// The last line.
    pub end: LineNo,
    /// The nesting depth, from 0.
    pub depth: u8,
    /// The outcome. `None` if the log gives none, or if the failure was ignored.
    pub status: Option<Status>,
    /// Why the section's failure does not count, if it does not.
    pub excuse: Option<Exemption>,
    /// Whether this section continues interleaved work that began in an earlier one.
    pub resumes: bool,
    /// How long the section took.
    pub seconds: Option<f64>,
    /// The number of error and fatal records.
    pub errors: u32,
    /// The number of warning records.
    pub warnings: u32,
}

/// The lines from one start of the program to the next.
#[derive(Clone, Debug, PartialEq, Serialize)]

pub struct Run {
    /// The first line.
    pub start: LineNo,
    /// The last line.
    pub end: LineNo,
    /// The time from its first line to its last.
    pub seconds: Option<f64>,
    /// The error that the run ended in.
    pub error: Option<String>,
}

/// The errors that have one root cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ErrorGroup {
    /// The first one's innermost exception, or its message.
    pub title: String,
    /// How many records have the cause.
    pub count: u32,
    /// The first line of the first record.
    pub first: LineNo,
    /// The first line of the last record.
    pub last: LineNo,
    /// The innermost stack frame that is not a library's.
    pub frame: Option<String>,
    /// Whether the error still occurs when the log ends.
    pub ongoing: bool,
}

/// One bar of the timeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    /// The name of the lane that the bar is in.
    pub lane: String,
    /// The name of the phase, step or operation.
    pub label: String,
    /// The first line.
    pub start: LineNo,
    /// The last line.
    pub end: LineNo,
    /// How long the span took.
    pub seconds: Option<f64>,
    /// Whether the span was still going when the log ended.
    pub open: bool,
}

/// A group of messages that differ only in their values.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pattern {
    /// The id that [`Line::pattern`] refers to. It may change between releases.
    pub id: u32,
    /// The message, with `<*>` for each variable part.
    pub template: String,
    /// How many records have the pattern.
    pub count: u32,
    /// The first line with the pattern.
    pub first: LineNo,
    /// The last line with the pattern.
    pub last: LineNo,
}

/// A folded run or cycle of lines.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Repeat {
    /// The first line.
    pub start: LineNo,
    /// The last line.
    pub end: LineNo,
    /// How many times the lines repeat.
    pub rounds: u32,
    /// The time between repeats, if it is regular.
    pub period_seconds: Option<f64>,
}

/// One thing that stands out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// What was detected.
    pub kind: FindingKind,
    /// Whether this is a problem or only worth noticing.
    pub severity: Severity,
    /// The finding as a sentence.
    pub text: String,
    /// The supporting lines, best first.
    pub evidence: Vec<LineNo>,
}

/// One object in the output of `logpleat lines`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    /// The line's number.
    pub line: LineNo,
    /// The whole line, without escape sequences.
    pub text: String,
    /// The time in ISO 8601, as far as the log gives it.
    pub time: Option<String>,
    /// The level that the line's header declares.
    pub level: Option<Level>,
    /// The [`Pattern::id`]. `None` for a blank line or a continuation line.
    pub pattern: Option<u32>,
    /// The first line of the record that this line belongs to.
    pub record: LineNo,
    /// The name of the format that parsed the line.
    pub format: &'static str,
    /// The line without its header and fields.
    pub message: String,
    /// The fields, by key.
    pub fields: BTreeMap<String, String>,
}

//! What the analysis found in a whole log.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{
    DateOrder, Evidence, Finding, Level, LevelCounts, LineNo, Millis, ParseOptions, RowKey, StyledText, Timeline,
    WholeLog, WorkTally,
};

/// The results of the analysis, which the page shows beside the rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// Whether this covers only the part that has been read so far. A partial overview has no findings.
    pub is_partial: bool,
    /// Some of the file is missing, because it is damaged or reading it was cancelled.
    pub is_truncated: bool,
    /// The findings, most important first.
    pub findings: Vec<Finding>,
    /// How many more there would be, if the reader had not dismissed them or hidden their lines.
    pub set_aside: u32,
    /// The first line of each mark that the reader has called the cause.
    pub causes: Vec<Evidence>,
    /// The outline, in reading order.
    pub sections: Vec<Section>,
    /// The row of the first real failure, where the log opens.
    pub failure: Option<RowKey>,
    /// The counts of tests that the log's runners printed.
    pub tally: Option<TestTally>,
    /// Whether the log says that its whole run passed.
    pub has_passed: bool,
    /// How much of the run's work failed and passed.
    pub work: Option<WorkTally>,
    /// The most frequent groups of errors.
    pub errors: Vec<ErrorGroup>,
    /// How many groups of errors there are, listed or not.
    pub error_groups: u32,
    /// The most frequent of the patterns that repeat.
    pub patterns: Vec<Pattern>,
    /// The rarest of the patterns that are not in `patterns`.
    pub rare_patterns: Vec<Pattern>,
    /// How many patterns repeat, listed or not.
    pub repeating_patterns: u32,
    /// The whole timeline. `None` when the log has neither times nor sections.
    pub timeline: Option<Timeline>,
    /// Fields with one value on most lines, which rows leave out.
    pub common_fields: Vec<(String, String)>,
    /// Whether any line has fields.
    pub has_fields: bool,
    /// The number of lines in each format, most frequent first.
    pub formats: Vec<(String, u32)>,
    /// Notes for the user on how the log was parsed.
    pub remarks: Vec<String>,
    /// Those of the `remarks` that are guesses, which the user may need to correct.
    pub guesses: Vec<String>,
    /// Notes on what was lost or may be wrong, which the user must see.
    pub warnings: Vec<String>,
    /// The warning that a limit has made the description coarse, if there is one.
    pub coarseness: Option<String>,
    /// Another order that fits the log's dates equally well.
    pub other_date_order: Option<DateOrder>,
    /// The options that were detected.
    pub detected: ParseOptions,
    /// For an excerpt, what its sender knew of the whole log. If lines are left out, so are the errors, patterns and
    /// timeline.
    pub whole_log: Option<WholeLog>,
}

/// How many tests passed, failed and were skipped, by the count of their runners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are plain counts")]
pub struct TestTally {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
}

impl TestTally {
    /// Returns the number of tests.
    pub fn total(&self) -> u64 {
        [self.passed, self.failed, self.skipped].map(u64::from).iter().sum()
    }

    /// Adds another runner's counts.
    pub fn plus(self, other: Self) -> Self {
        Self {
            passed: self.passed.saturating_add(other.passed),
            failed: self.failed.saturating_add(other.failed),
            skipped: self.skipped.saturating_add(other.skipped),
        }
    }
}

/// The errors that have one root cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorGroup {
    /// The first one's innermost exception, or its message.
    pub title: String,
    /// The [template](crate::template) of `title`.
    pub template: String,
    /// The innermost stack frame that is not a library's.
    pub frame: Option<String>,
    /// How many records have the cause.
    pub count: u32,
    /// The first line of the first record.
    pub first: LineNo,
    /// The first line of the last record.
    pub last: LineNo,
    /// The earliest and latest times.
    pub times: Option<(Millis, Millis)>,
    /// Counts of records in equal slices of the log's lines.
    pub sparkline: Vec<u32>,
    /// Whether the error still occurs when the log ends.
    pub is_ongoing: bool,
}

impl ErrorGroup {
    /// The key that a query uses for a record's group. Its value is the group's [`first`](Self::first) line.
    pub const QUERY_KEY: &str = "$error";

    /// Returns the query that matches this group's records.
    pub fn query(&self) -> String {
        format!("{}={}", Self::QUERY_KEY, self.first)
    }
}

/// How complete a log's timestamps are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeStats {
    /// Lines that have a time.
    pub timed_lines: u32,
    /// Lines whose time has a known zone.
    pub zoned_lines: u32,
    /// Lines whose time has a fraction of a second.
    pub precise_lines: u32,
    /// Whether the year is known.
    pub year_known: bool,
    /// Whether the times have a date. It is false for times of day alone, and for uptimes.
    pub day_known: bool,
}

impl TimeStats {
    /// Returns whether every time has a zone, so that times can be labelled as UTC.
    pub fn is_utc(&self) -> bool {
        self.timed_lines > 0 && self.zoned_lines == self.timed_lines
    }

    /// Formats as much of a date as the log gives, with a trailing space: `13 Oct 2019 `.
    pub fn date(&self, time: Millis, with_year: bool) -> String {
        if self.day_known { crate::format::date(time, self.year_known && with_year) + " " } else { String::new() }
    }

    /// Returns whether most times have a fraction of a second.
    pub fn is_precise(&self) -> bool {
        self.precise_lines > self.timed_lines / 2
    }
}

/// The outcome of a test, task or step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the variants are plain outcomes")]
pub enum Status {
    Failed,
    Passed,
    Skipped,
}

impl Status {
    /// Returns the lower-case name that JSON uses.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a [`Section`] represents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionKind {
    /// A step of a CI job.
    Stage,
    /// A build's task, or a suite of tests.
    Task,
    /// Detail that the log's writer marked as collapsible.
    Group,
    /// The lines under a banner, a prompt or the like.
    Heading,
    /// Many tests or tasks in a row, none of which failed.
    Batch,
    /// One test.
    Test,
    /// The body of a test.
    Body,
    /// Set-up or tear-down.
    Fixture,
    /// A step within a test or task.
    Step,
    /// The lines of one object that moves through phases.
    Object,
    /// One phase of an object or of the whole log.
    Phase,
    /// Text before or after the log proper, such as the web page that it was copied from.
    Surround,
    /// One run of a program, or several alike.
    Run,
}

/// Why a failure does not count against the sections around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Exemption {
    /// The tool expected the failure, or was told to ignore it.
    Ignored,
    /// The failed work was tried again.
    Retried,
    /// The job went on, or passed, in spite of the failure.
    #[strum(serialize = "allowed to fail")]
    Tolerated,
}

impl Exemption {
    /// Returns the words that the page shows.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// One entry of the outline: a range of lines with a title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// The text of the header row.
    pub title: String,
    /// What the section represents.
    pub kind: SectionKind,
    /// The first line.
    pub start: LineNo,
    /// The last line.
    pub end: LineNo,
    /// The nesting depth, from 0.
    pub depth: u8,
    /// The outcome, if the log gives one.
    pub status: Option<Status>,
    /// Why the section's failure does not count, if it does not.
    pub exemption: Option<Exemption>,
    /// The line that reports the failure.
    pub failure_line: Option<LineNo>,
    /// For work that is interleaved with other work, the index in the outline of its first section.
    pub interleave_id: Option<u32>,
    /// Whether this section continues interleaved work that began in an earlier one.
    pub resumes: bool,
    /// The section's lines by level.
    pub counts: LevelCounts,
    /// The earliest time in the section.
    pub time: Option<Millis>,
    /// How long the section took.
    pub duration: Option<Millis>,
    /// Whether the section was still open when the log ended.
    pub unfinished: bool,
    /// Whether the first line is the marker that gave the title. The header row then replaces that line.
    pub titled_by_line: bool,
    /// Whether the section starts open in the default view.
    pub suggested_open: bool,
}

impl Section {
    /// Returns the key of the section's header row.
    pub fn key(&self) -> RowKey {
        RowKey::section(self.start, self.depth)
    }

    /// Returns whether the section failed with no [`Exemption`].
    pub fn has_failed(&self) -> bool {
        self.status == Some(Status::Failed) && self.exemption.is_none()
    }

    /// Returns the number of lines.
    pub fn lines(&self) -> u32 {
        self.end - self.start + 1
    }

    /// Returns whether `line` is in the section.
    pub fn contains(&self, line: LineNo) -> bool {
        (self.start..=self.end).contains(&line)
    }

    /// Returns whether opening the section shows anything that its header does not.
    pub fn has_body(&self) -> bool {
        self.lines() > u32::from(self.titled_by_line)
    }
}

/// The regular interval at which something repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rhythm {
    /// The time between repeats.
    pub period: Millis,
    /// Whether several lines come together in each period.
    pub in_bursts: bool,
}

/// A group of messages that differ only in their values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    /// The first line's message, with the variable parts styled as [`Style::Variable`](crate::Style::Variable).
    pub example: Vec<StyledText>,
    /// The level of the pattern's lines.
    pub level: Option<Level>,
    /// How many records have the pattern.
    pub count: u32,
    /// The first line with the pattern.
    pub first: LineNo,
    /// The last line with the pattern.
    pub last: LineNo,
    /// The earliest and latest times.
    pub times: Option<(Millis, Millis)>,
    /// The interval between occurrences, if it is regular.
    pub rhythm: Option<Rhythm>,
    /// Counts of occurrences in equal slices of the timeline's default axis, or of the file when it has no times.
    pub sparkline: Vec<u32>,
}

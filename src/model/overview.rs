//! What the analysis found in a whole log.

use serde::{Deserialize, Serialize};

use crate::{DateOrder, Finding, Level, LevelCounts, LineNo, Millis, ParseOptions, RowKey, StyledText, Timeline};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// It is of the part that has been read so far, and has no findings.
    pub is_partial: bool,
    /// The most important first.
    pub findings: Vec<Finding>,
    /// The outline, in reading order.
    pub sections: Vec<Section>,
    /// Where the log opens: at its first real failure.
    pub failure: Option<RowKey>,
    /// The most frequent of the patterns that repeat.
    pub patterns: Vec<Pattern>,
    /// The rarest of the others.
    pub rare_patterns: Vec<Pattern>,
    /// How many patterns repeat, listed or not.
    pub repeating_patterns: u32,
    /// Absent when the log has neither times nor sections.
    pub timeline: Option<Timeline>,
    /// Fields with one value on most lines, which rows leave out.
    pub common_fields: Vec<(String, String)>,
    /// Lines by format, most frequent first.
    pub formats: Vec<(String, u32)>,
    /// What the reader should know about how the log was read.
    pub remarks: Vec<String>,
    /// What was lost or may be wrong, which must not go unseen.
    pub warnings: Vec<String>,
    /// The order that the dates could as well be in.
    pub other_date_order: Option<DateOrder>,
    /// What was detected, in the form of its overrides.
    pub detected: ParseOptions,
}

/// How much the log's times say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeStats {
    pub timed_lines: u32,
    pub zoned_lines: u32,
    /// Lines whose time has a fraction of a second.
    pub precise_lines: u32,
    pub year_known: bool,
    /// False when the times are of the day alone, or since a machine started.
    pub day_known: bool,
}

impl TimeStats {
    pub fn is_utc(&self) -> bool {
        self.timed_lines > 0 && self.zoned_lines == self.timed_lines
    }

    /// `13 Oct 2019 `, or as much of it as the log gives.
    pub fn date(&self, time: Millis, with_year: bool) -> String {
        if self.day_known { crate::format::date(time, self.year_known && with_year) + " " } else { String::new() }
    }

    pub fn is_precise(&self) -> bool {
        self.precise_lines > self.timed_lines / 2
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Failed,
    Passed,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["failed", "passed", "skipped"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionKind {
    /// A step of a CI job.
    Stage,
    /// A build's task, or a suite of tests.
    Task,
    /// Detail that its writer meant to be folded.
    Group,
    /// Under a banner, a prompt or the like.
    Heading,
    /// Many tests or tasks in a row, none of which failed.
    Batch,
    Test,
    /// The body of a test.
    Body,
    /// Set-up or tear-down.
    Fixture,
    Step,
    /// The lines of one object that moves through phases.
    Object,
    Phase,
    /// Text before or after the log proper, such as the web page that it was copied from.
    Surround,
}

/// Why a failure does not count against the sections around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exemption {
    /// The tool expected it, or was told to ignore it.
    Ignored,
    Retried,
    /// The job went on, or passed, in spite of it.
    Tolerated,
}

impl Exemption {
    pub fn name(self) -> &'static str {
        ["ignored", "retried", "allowed to fail"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub kind: SectionKind,
    pub start: LineNo,
    pub end: LineNo,
    pub depth: u8,
    pub status: Option<Status>,
    pub excuse: Option<Exemption>,
    /// The line that says that it failed.
    pub focus: Option<LineNo>,
    /// For interleaved work, the index of its first stretch in the outline.
    pub strand: Option<u32>,
    /// It is a later stretch of such work.
    pub resumes: bool,
    pub counts: LevelCounts,
    /// The earliest time in it.
    pub time: Option<Millis>,
    pub duration: Option<Millis>,
    /// It had not ended when the log did.
    pub unfinished: bool,
    /// Its first line is the marker that gave the title, so the header stands for that line.
    pub titled_by_line: bool,
    pub suggested_open: bool,
}

impl Section {
    pub fn key(&self) -> RowKey {
        RowKey::section(self.start, self.depth)
    }

    pub fn has_failed(&self) -> bool {
        self.status == Some(Status::Failed) && self.excuse.is_none()
    }

    pub fn lines(&self) -> u32 {
        self.end - self.start + 1
    }

    pub fn contains(&self, line: LineNo) -> bool {
        (self.start..=self.end).contains(&line)
    }

    /// Whether opening it shows anything that its header does not.
    pub fn has_body(&self) -> bool {
        self.lines() > u32::from(self.titled_by_line)
    }
}

/// A regular beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rhythm {
    pub period: Millis,
    /// Several lines come together on each beat.
    pub in_bursts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    /// Its first line's message, with the parts that vary marked.
    pub example: Vec<StyledText>,
    pub level: Option<Level>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
    /// Its earliest and latest times.
    pub times: Option<(Millis, Millis)>,
    pub rhythm: Option<Rhythm>,
    /// Its lines in equal slices of the timeline's default axis, or of the file when it has no times.
    pub sparkline: Vec<u32>,
}

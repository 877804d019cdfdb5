//! How a run differs from a good one. `logpleat compare --json` prints this, so members are only ever added.

use serde::{Deserialize, Serialize};

use crate::{Level, LineNo, Overview, Status, format};

/// The differences between a bad run and a good one. Lists have the most significant entry first, except `sections`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunDiff {
    /// Patterns that only the bad run has.
    pub new: Vec<PatternChange>,
    /// Patterns that only the good run has.
    pub gone: Vec<PatternChange>,
    /// Patterns that are much more or much less frequent in the bad run.
    pub shifted: Vec<PatternChange>,
    /// Values that only the bad run has, in patterns that both have.
    pub values: Vec<NewValue>,
    /// The sections of both runs, paired up and in order.
    pub sections: Vec<SectionPair>,
    /// The first point at which the runs diverge.
    #[serde(rename = "parting")]
    pub divergence: Option<Divergence>,
    /// Notes on what the comparison left out.
    pub remarks: Vec<String>,
}

/// A pattern that is new, gone or changed in frequency.
///
/// `count`, `first` and `last` refer to the bad run, or to the good one if the pattern is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatternChange {
    /// The pattern's id. It may change between releases.
    pub id: u32,
    /// The message, with `<*>` for each variable part.
    pub template: String,
    /// One message with this pattern.
    pub example: String,
    /// The pattern's level.
    pub level: Option<Level>,
    /// How many records have the pattern.
    pub count: u32,
    /// The first line with the pattern.
    pub first: LineNo,
    /// The last line with the pattern.
    pub last: LineNo,
    /// How many records of the good run have the pattern.
    pub good_count: u32,
}

/// A value that the bad run has in a field or message where the good run has others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewValue {
    /// A message that has the value.
    pub example: String,
    /// The value in the bad run.
    pub value: String,
    /// How often the value occurs.
    pub count: u32,
    /// The first line with the value.
    pub first: LineNo,
    /// The values that the good run has in the same position.
    pub good: Vec<String>,
    /// The values in `good` that the bad run never has in that position.
    pub replaced: Vec<String>,
    /// The field's key, or `None` if the value is in the message.
    pub key: Option<String>,
}

impl NewValue {
    /// Formats the change: `phase: Done → Failed`.
    pub fn change(&self) -> String {
        let key = self.key.as_ref().map(|key| format!("{key}: ")).unwrap_or_default();
        let before = if self.replaced.is_empty() { &self.good } else { &self.replaced };
        format!("{key}{} → {}", before.join(", "), self.value)
    }
}

impl PatternChange {
    /// Formats the change in frequency: `×2 → ×30`.
    pub fn shift(&self) -> String {
        format!("×{} → ×{}", format::number(self.good_count), format::number(self.count))
    }
}

/// A section as it appears in the two runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionPair {
    /// The section's title.
    pub title: String,
    /// The nesting depth, from 0.
    pub depth: u8,
    /// The section in the good run, if it has one.
    pub good: Option<SectionRun>,
    /// The section in the bad run, if it has one.
    pub bad: Option<SectionRun>,
    /// How the two differ, if they do.
    pub change: Option<SectionChange>,
}

impl SectionPair {
    /// Formats both sides: `passed, 2 s → failed, 9 s`.
    pub fn change_in_words(&self) -> String {
        // Most runners list only the tests that fail, so one that is not listed may well have run.
        let describe = |own: Option<SectionRun>, other: Option<SectionRun>| match (own, other) {
            (None, Some(SectionRun { status: Some(Status::Failed), .. })) => "no failure".to_owned(),
            _ => SectionRun::describe(own),
        };
        format!("{} → {}", describe(self.good, self.bad), describe(self.bad, self.good))
    }
}

/// One side of a [`SectionPair`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionRun {
    /// The section's first line in that run.
    pub start: LineNo,
    /// The outcome, if the log gives one.
    pub status: Option<Status>,
    /// How long the section took.
    pub seconds: Option<f64>,
}

impl SectionRun {
    /// Formats one side: `passed, 2 s`, or `present` if nothing is known, or `absent` for `None`.
    pub fn describe(run: Option<Self>) -> String {
        let Some(Self { status, seconds, .. }) = run else { return "absent".to_owned() };
        let duration = seconds.map(|seconds| format::duration((seconds * 1000.0).round() as i64));
        let facts: Vec<String> = status.map(|status| status.name().to_owned()).into_iter().chain(duration).collect();
        if facts.is_empty() { "present".to_owned() } else { facts.join(", ") }
    }
}

/// How a section of the bad run differs from the good run's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SectionChange {
    /// The outcome is different.
    Status,
    /// The section took at least twice as long.
    Slower,
    /// The section took at most half as long.
    Faster,
    /// Only the bad run has the section.
    New,
    /// Only the good run has the section.
    Gone,
}

/// The first point at which two runs diverge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    /// The bad run's line and text, or `None` if it has ended by then.
    pub bad: Option<(LineNo, String)>,
    /// The good run's line and text, or `None` if it has ended by then.
    pub good: Option<(LineNo, String)>,
}

impl RunDiff {
    /// What to say when there are no [differences](Self::differences).
    pub const ALIKE: &str = "The runs say the same, but for times, ids and order.";

    /// Returns the section pairs that differ.
    pub fn changed_sections(&self) -> impl Iterator<Item = &SectionPair> {
        self.sections.iter().filter(|pair| pair.change.is_some())
    }

    /// Counts the changed patterns, values and sections.
    pub fn differences(&self) -> usize {
        self.new.len() + self.gone.len() + self.shifted.len() + self.values.len() + self.changed_sections().count()
    }
}

/// The result of comparing the shown log with a good run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompareReply {
    /// The differences, and the overview with its findings ranked against the good run.
    Done(Box<RunDiff>, Box<Overview>),
    /// The good run could not be read. The text is a message for the user.
    Failed(String),
}

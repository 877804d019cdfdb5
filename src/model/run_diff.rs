//! How a run differs from a good one. `logpleat compare --json` prints this, so members are only ever added.

use serde::{Deserialize, Serialize};

use crate::{Level, LineNo, Overview, Status, format};

/// Each list has the most telling first, but for `sections`, which are in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunDiff {
    pub new: Vec<PatternChange>,
    pub gone: Vec<PatternChange>,
    /// Much more, or much less, frequent.
    pub shifted: Vec<PatternChange>,
    pub values: Vec<NewValue>,
    pub sections: Vec<SectionPair>,
    pub parting: Option<Divergence>,
    /// What was left out of the comparison.
    pub remarks: Vec<String>,
}

/// `count`, `first` and `last` are of the bad run, or of the good one if the pattern is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatternChange {
    pub id: u32,
    pub template: String,
    pub example: String,
    pub level: Option<Level>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
    pub good_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewValue {
    /// The message that has it.
    pub example: String,
    pub value: String,
    pub count: u32,
    pub first: LineNo,
    /// What the good run has there.
    pub good: Vec<String>,
    /// Those of them that this run never has there.
    pub replaced: Vec<String>,
    /// The field that has it, unless it is in the message.
    pub key: Option<String>,
}

impl NewValue {
    /// `phase: Done → Failed`
    pub fn change(&self) -> String {
        let key = self.key.as_ref().map(|key| format!("{key}: ")).unwrap_or_default();
        let before = if self.replaced.is_empty() { &self.good } else { &self.replaced };
        format!("{key}{} → {}", before.join(", "), self.value)
    }
}

impl PatternChange {
    /// `×2 → ×30`
    pub fn shift(&self) -> String {
        format!("×{} → ×{}", format::number(self.good_count), format::number(self.count))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionPair {
    pub title: String,
    pub depth: u8,
    pub good: Option<SectionRun>,
    pub bad: Option<SectionRun>,
    pub change: Option<SectionChange>,
}

impl SectionPair {
    /// `passed, 2 s → failed, 9 s`
    pub fn change_in_words(&self) -> String {
        format!("{} → {}", SectionRun::describe(self.good), SectionRun::describe(self.bad))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SectionRun {
    pub start: LineNo,
    pub status: Option<Status>,
    pub seconds: Option<f64>,
}

impl SectionRun {
    pub fn describe(run: Option<Self>) -> String {
        let Some(Self { status, seconds, .. }) = run else { return "absent".to_owned() };
        let duration = seconds.map(|seconds| format::duration((seconds * 1000.0).round() as i64));
        let facts: Vec<String> = status.map(|status| status.name().to_owned()).into_iter().chain(duration).collect();
        if facts.is_empty() { "present".to_owned() } else { facts.join(", ") }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SectionChange {
    Status,
    Slower,
    Faster,
    New,
    Gone,
}

/// The first place where the runs part. A run that has ended by then has no line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    pub bad: Option<(LineNo, String)>,
    pub good: Option<(LineNo, String)>,
}

impl RunDiff {
    /// What to say when there are no [differences](Self::differences).
    pub const ALIKE: &str = "The runs say the same, but for times, ids and order.";

    pub fn changed_sections(&self) -> impl Iterator<Item = &SectionPair> {
        self.sections.iter().filter(|pair| pair.change.is_some())
    }

    pub fn differences(&self) -> usize {
        self.new.len() + self.gone.len() + self.shifted.len() + self.values.len() + self.changed_sections().count()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompareReply {
    /// With the overview, whose findings now have the good run as their baseline.
    Done(Box<RunDiff>, Box<Overview>),
    Failed(String),
}

//! What stands out in a log.

use serde::{Deserialize, Serialize};

use crate::{LineNo, Millis};

/// How many findings the first screen has.
pub const FIRST_FINDINGS: usize = 5;

/// In its headline and detail, all of the log's own text stands between “ and ”, and holds neither.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub headline: String,
    /// The figures, to follow the headline and a colon. It may be empty.
    pub detail: String,
    /// Best first, and never empty.
    pub evidence: Vec<Evidence>,
    /// That of its first evidence.
    pub time: Option<Millis>,
}

impl Finding {
    pub fn sentence(&self) -> String {
        format!("{}{}{}.", self.headline, if self.detail.is_empty() { "" } else { ": " }, self.detail)
    }

    pub fn line(&self) -> LineNo {
        self.evidence[0].line
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub line: LineNo,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Problem,
    Notice,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["problem", "notice"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Failure,
    Flaky,
    Crash,
    Restarts,
    Stuck,
    Replaced,
    Stopped,
    Changed,
    Unfinished,
    Slow,
    Twice,
    Retries,
    Http,
    Errors,
    Flood,
    Silence,
    /// The good run that it is compared with has no such message.
    New,
}

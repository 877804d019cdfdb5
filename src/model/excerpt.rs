//! What the recipient of an excerpt is told about the whole log.

use serde::{Deserialize, Serialize};

use crate::{Evidence, Fingerprint, LevelCounts, Millis};

/// Facts about the log that an excerpt was taken from. The excerpt's findings and outline are that log's too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WholeLog {
    /// Identifies the sender's file.
    pub fingerprint: Fingerprint,
    /// Its lines by level.
    pub counts: LevelCounts,
    /// Its earliest and latest times.
    pub times: Option<(Millis, Millis)>,
    /// The sender's filters that the link cannot hold, in words.
    pub filters: Vec<String>,
    /// How many of its findings the excerpt has no room for.
    pub omitted_findings: u32,
    /// If the sender had compared it with a good run: the first line of each message or value that is new, and how often
    /// that occurs.
    pub new_lines: Option<Vec<(Evidence, u32)>>,
}

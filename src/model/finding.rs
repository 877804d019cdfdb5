//! Findings: the things that stand out in a log, such as a failed test or a long silence.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{LineNo, Millis};

/// How many findings the first screen has.
pub const FIRST_FINDINGS: usize = 5;

/// One thing that stands out, as a sentence with the lines that support it.
///
/// In `headline` and `detail`, text from the log is always between “ and ”, and contains neither character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What was detected.
    pub kind: FindingKind,
    /// Whether this is a problem or only worth noticing.
    pub severity: Severity,
    /// The first part of the sentence, without a full stop.
    pub headline: String,
    /// The facts that follow the headline and a colon, with ` · ` between them. It may be empty.
    pub detail: String,
    /// The supporting lines, best first. It is never empty.
    pub evidence: Vec<Evidence>,
    /// The time of the first evidence line.
    pub time: Option<Millis>,
}

impl Finding {
    /// Joins the headline and the detail into a full sentence.
    pub fn sentence(&self) -> String {
        format!("{}{}{}.", self.headline, if self.detail.is_empty() { "" } else { ": " }, self.detail)
    }

    /// Returns the number of the best evidence line. Panics if `evidence` is empty.
    pub fn line(&self) -> LineNo {
        self.evidence[0].line
    }
}

/// What heads the findings if none is a problem and the log does not say that it passed.
pub fn caveat(findings: &[Finding], has_passed: bool) -> Option<&'static str> {
    let is_unsure = !has_passed && findings.first()?.severity == Severity::Notice;
    is_unsure.then_some("No clear failure. Worth a look:")
}

/// A line that supports a [`Finding`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The line's number.
    pub line: LineNo,
    /// The line's text, for display.
    pub text: String,
}

/// How serious a [`Finding`] is. Problems sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something went wrong.
    Problem,
    /// Something is unusual, but may be harmless.
    Notice,
}

impl Severity {
    /// Returns the lower-case name that JSON uses.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// What a [`Finding`] is about. docs/findings.md has an example of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    /// A build, step or test failed, or an object ended in a failed state.
    Failure,
    /// A test failed and then passed.
    Flaky,
    /// A process panicked, hit a fatal error or was killed for lack of memory.
    Crash,
    /// A process restarted several times in quick succession.
    Restarts,
    /// An object has stayed in its last phase for unusually long.
    Stuck,
    /// A steady message stopped, and a warning or a failure took its place.
    Replaced,
    /// A steady message stopped, and nothing took its place. Only stored excerpts have this kind.
    Stopped,
    /// A few values differ between two printings of a document.
    Changed,
    /// An operation began and did not end, although similar ones did. Only stored excerpts have this kind.
    Unfinished,
    /// An operation took unusually long.
    Slow,
    /// Something that normally happens once to an object happened twice.
    Twice,
    /// A retry was logged repeatedly.
    Retries,
    /// Requests were answered with 5xx statuses.
    Http,
    /// An error message, or several that start together.
    Errors,
    /// One message makes up a large share of the log. Only stored excerpts have this kind.
    Flood,
    /// Nothing was logged for an unusually long time.
    Silence,
    /// A warning or an error does not occur in the good run that the log is compared with.
    New,
}

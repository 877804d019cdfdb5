//! Findings: the things that stand out in a log, such as a failed test or a long silence.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{LineNo, Millis, Overview, format};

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
    /// `headline` with shorter quotes, for the panel.
    pub short_headline: String,
    /// The facts that follow the headline and a colon, with ` · ` between them. It may be empty.
    pub detail: String,
    /// The supporting lines, best first. It is never empty.
    pub evidence: Vec<Evidence>,
    /// The time of the first evidence line.
    pub time: Option<Millis>,
    /// What a dismissal is matched against: the best line's message, after the title of any work that failed.
    pub subject: String,
    /// The template of `subject`, for [`View::dismissed`](crate::View::dismissed).
    pub template: String,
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

impl Overview {
    /// Returns what to say before the findings, or in their place.
    pub fn preface(&self) -> Option<&'static str> {
        let is_corrected = self.set_aside > 0 || !self.causes.is_empty();
        match self.findings.first() {
            None if self.is_partial => Some("Known once the whole log is read."),
            None if self.whole_log.as_ref().is_some_and(|whole| whole.omitted_findings > 0) => {
                Some("The excerpt had no room for the findings.")
            }
            None if is_corrected => Some("Nothing else stands out."),
            None => Some(format::nothing_stands_out(self.is_truncated)),
            Some(first) if first.severity == Severity::Notice && !self.has_passed && !is_corrected => {
                Some("No clear failure. Worth a look:")
            }
            Some(_) => None,
        }
    }

    /// Says how many findings the reader has set aside, if any.
    pub fn set_aside_note(&self) -> Option<String> {
        (self.set_aside > 0).then(|| format!("{} dismissed or hidden", format::count(self.set_aside, "finding")))
    }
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

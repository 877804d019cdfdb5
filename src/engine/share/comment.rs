//! Writes a bug comment: the findings, the marks, and a link to an excerpt, within one length limit.

use logpleat_model::{Destination, FIRST_FINDINGS, Fingerprint};

use super::summary::{Detail, SummaryWriter};
use crate::analysis::finding::MAX_EVIDENCE;

/// The link gets at least this many characters, or else half of the comment.
const MIN_LINK_CHARS: usize = 4000;
const INVITATION: &str = "Open these lines in logpleat";

/// From the fullest text to the briefest.
const DETAILS: [Detail; 6] = [
    Detail { findings: FIRST_FINDINGS, evidence: MAX_EVIDENCE, listed: 30 },
    Detail { findings: FIRST_FINDINGS, evidence: 3, listed: 8 },
    Detail { findings: 3, evidence: 2, listed: 4 },
    Detail { findings: 1, evidence: 2, listed: 2 },
    Detail { findings: 1, evidence: 0, listed: 1 },
    Detail { findings: 0, evidence: 0, listed: 0 },
];

/// A comment that lacks only its link's address.
pub struct Comment {
    pub words: String,
    /// The markup before and after the address.
    around: [String; 2],
    destination: Destination,
}

impl Comment {
    /// Writes the fullest words that leave room for a link.
    pub fn write(writer: &mut SummaryWriter, destination: Destination, log: &Fingerprint, max_chars: usize) -> Self {
        let wanted = MIN_LINK_CHARS.min(max_chars / 2 / destination.link_copies());
        let mut comment = Self::new(String::new(), destination, log);
        for detail in DETAILS {
            comment.words = writer.brief(detail);
            if comment.link_room(max_chars) >= wanted {
                break;
            }
        }
        comment
    }

    pub fn new(words: String, destination: Destination, log: &Fingerprint) -> Self {
        let (before, after) = match destination {
            // A reference keeps the address out of the words. Its label differs by log, so that comments can be joined.
            Destination::GitHub => {
                (format!("[{INVITATION}][log-{0}]\n\n[log-{0}]: ", log.hash.get(..6).unwrap_or_default()), "\n")
            }
            Destination::Jira => (format!("[{INVITATION}|"), "]\n"),
            Destination::Slack => (format!("[{INVITATION}]("), ")\n"),
        };
        Self { words, around: [before, after.to_owned()], destination }
    }

    /// The most characters that the address may have.
    pub fn link_room(&self, max_chars: usize) -> usize {
        max_chars.saturating_sub(self.with_link("").len()) / self.destination.link_copies()
    }

    pub fn with_link(&self, address: &str) -> String {
        format!("{}\n\n{}", self.words.trim_end(), self.around.join(address))
    }
}

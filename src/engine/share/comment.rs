//! Writes a bug comment: the findings, the marks, and a link to an excerpt, within one length limit.

use logpleat_model::{Destination, FIRST_FINDINGS, Fingerprint};

use super::summary::{Detail, SummaryWriter};
use crate::analysis::finding::MAX_EVIDENCE;

/// The link gets at least this many characters, or else half of the comment.
const MIN_LINK_CHARS: usize = 4000;
const INVITATION: &str = "Open these lines in logpleat";
const MAX_INVITATION_CHARS: usize = 60;

/// From the fullest text to the briefest.
const DETAILS: [Detail; 6] = [
    Detail { findings: FIRST_FINDINGS, evidence: MAX_EVIDENCE, listed: 30 },
    Detail { findings: FIRST_FINDINGS, evidence: 3, listed: 8 },
    Detail { findings: 3, evidence: 2, listed: 4 },
    Detail { findings: 1, evidence: 2, listed: 2 },
    Detail { findings: 1, evidence: 0, listed: 1 },
    Detail { findings: 0, evidence: 0, listed: 0 },
];

/// The fullest words that leave room for a link.
pub fn words(writer: &mut SummaryWriter, destination: Destination, max_chars: usize) -> String {
    let link_chars = (MIN_LINK_CHARS * destination.link_copies()).min(max_chars / 2);
    let mut text = String::new();
    for detail in DETAILS {
        text = writer.brief(detail);
        if text.len() + MAX_INVITATION_CHARS <= max_chars - link_chars {
            break;
        }
    }
    text
}

/// A comment that lacks only its link's address.
pub struct Comment {
    pub words: String,
    /// The markup before and after the address.
    around: [String; 2],
    destination: Destination,
}

impl Comment {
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

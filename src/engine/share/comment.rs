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
pub fn words(writer: &mut SummaryWriter, max_chars: usize) -> String {
    let (room, mut text) = (max_chars - MIN_LINK_CHARS.min(max_chars / 2), String::new());
    for detail in DETAILS {
        text = writer.brief(detail);
        if text.len() + MAX_INVITATION_CHARS <= room {
            break;
        }
    }
    text
}

/// Returns all of the comment that comes before its link, and how many characters the link may have.
pub fn before_link(words: &str, destination: Destination, max_chars: usize, log: &Fingerprint) -> (String, usize) {
    // On GitHub a reference hides the long address. Its label differs by log, so that two comments can be joined.
    let invitation = match destination {
        Destination::GitHub => format!("[{INVITATION}][log-{0}]\n\n[log-{0}]: ", log.hash.get(..6).unwrap_or_default()),
        _ => format!("{INVITATION}: "),
    };
    let text = format!("{}\n\n{invitation}", words.trim_end());
    let link_chars = max_chars.saturating_sub(text.len() + "\n".len());
    (text, if destination == Destination::Slack { link_chars.min(destination.link_limit()) } else { link_chars })
}

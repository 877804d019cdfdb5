//! What to share, in what form, and with what masked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::LineNo;

/// The form of an export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShareFormat {
    /// A link that refers to the log and contains none of its lines.
    Pointer,
    /// A link that embeds the lines.
    Link(ShareScope),
    /// The fragment for an HTML file, which may be far longer than a link.
    Page(ShareScope),
    /// The lines as they were written.
    Lines(ShareScope),
    /// The first screen, as Markdown.
    Summary,
}

impl ShareFormat {
    /// Returns which lines are exported, or `None` for a format that has no choice of lines.
    pub fn scope(self) -> Option<ShareScope> {
        match self {
            Self::Pointer | Self::Summary => None,
            Self::Link(scope) | Self::Page(scope) | Self::Lines(scope) => Some(scope),
        }
    }
}

/// Which lines an export contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShareScope {
    /// Every line, whatever the filter.
    Whole,
    /// The selected lines that pass the filter.
    Selection,
    /// The lines that pass the filter.
    Filtered,
    /// The lines that have rows, and a sample of each closed fold or section.
    Folded,
    /// The most important of the `Folded` lines, as many as fit in a chat message.
    Chat,
}

/// Options for masking. Values that look like secrets are always masked, unless they are in `kept`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Masking {
    /// Whether to mask e-mail addresses too.
    pub emails: bool,
    /// Whether to mask IP addresses too.
    pub ip_addresses: bool,
    /// More things to mask. Each is text or a `/regex/`, as in a search.
    pub patterns: Vec<String>,
    /// Values that are known to be secret from elsewhere, such as another file of the bundle.
    pub values: Vec<String>,
    /// Values to leave unmasked.
    pub kept: BTreeSet<String>,
}

/// A finished export.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShareOutput {
    /// The link, fragment, Markdown or text. After [`ShareReply::Part`](crate::ShareReply::Part)s, it is only the
    /// remainder.
    pub text: String,
    /// For a comment, the part of `text` that comes before its link.
    pub words: String,
    /// The log's name, masked.
    pub name: String,
    /// How many lines were exported.
    pub lines: u32,
    /// Whether some lines, or parts of lines, were left out.
    pub is_excerpt: bool,
    /// The first 200 values that look like secrets, masked or kept, for the sender to review.
    pub secrets: Vec<Secret>,
    /// How many distinct values were masked.
    pub masked_values: u32,
    /// Whether masking changed the log's URL, so that the recipient cannot load it.
    pub breaks_address: bool,
    /// What the sender should know, such as a query that was left out. A note may quote a secret.
    pub notes: Vec<String>,
    /// The answer to [`ExportForm::Texts`](crate::ExportForm::Texts).
    pub texts: Vec<String>,
}

/// A value that looks like a secret. It is shown to the sender only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    /// A description such as "token" or "private key".
    pub kind: String,
    /// The unmasked value.
    pub value: String,
    /// The text that replaces the value, such as `MASKED-1`.
    pub placeholder: String,
    /// How often the value occurs.
    pub count: u32,
    /// The line of the first occurrence, or `None` if that is outside the log, such as in its name or the search.
    pub line: Option<LineNo>,
    /// The text just before the first occurrence, with other values masked.
    pub before: String,
}

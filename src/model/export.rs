//! The request for an export.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::{CHAT_LINK_LIMIT, Link, Masking, ShareFormat, ShareScope};

/// The length of [`ExportForm::Text`], unless the user gives another.
pub const TEXT_CHARS: usize = 20_000;

/// A request to export a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportRequest {
    /// The view to share. Its origin is replaced when the output embeds the log.
    pub link: Link,
    /// The form of the output.
    pub form: ExportForm,
    /// What to mask.
    pub masking: Masking,
    /// The address that a link starts with, which counts towards its length.
    pub base: String,
}

/// The form of an export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExportForm {
    /// A form that has no length to fit, or a fixed one.
    Format(ShareFormat),
    /// The findings, the marks and a link to an excerpt around them, in at most this many characters.
    Comment(Destination, usize),
    /// A comment with these words, which the user has edited, before its link.
    EditedComment(Destination, String),
    /// The fullest link that the destination takes: to the whole log, or else to an excerpt.
    FittedLink(Destination),
    /// Numbered lines with each gap named, in at most this many characters. The folded log has the findings and the
    /// outline before it.
    Text(ShareScope, usize),
    /// These texts, masked as the log is. The result is [`ShareOutput::texts`](crate::ShareOutput::texts).
    Texts(Vec<String>),
}

/// Where a comment or a link will be pasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[expect(missing_docs, reason = "the variants are the services' names")]
pub enum Destination {
    #[default]
    GitHub,
    Jira,
    Slack,
}

impl Destination {
    /// Every destination.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Returns the service's name.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Finds a destination by its name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.name().eq_ignore_ascii_case(name))
    }

    /// Returns the most characters in a comment. It is below the service's limit, to leave room for the sender's words.
    pub fn comment_limit(self) -> usize {
        match self {
            Self::GitHub => 63_000,
            Self::Jira => 30_000,
            Self::Slack => CHAT_LINK_LIMIT,
        }
    }

    /// Returns how often a link's address counts towards that limit. Jira's editor may store it as its own label too.
    pub fn link_copies(self) -> usize {
        if self == Self::Jira { 2 } else { 1 }
    }

    /// Returns the most characters in a link.
    pub fn link_limit(self) -> usize {
        self.comment_limit() / self.link_copies()
    }
}

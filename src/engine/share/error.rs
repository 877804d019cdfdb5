//! The reasons why a log cannot be shared.

use std::io;

use logpleat_model::{BROWSER_LINK_LIMIT, NeedleError, format};

use super::packed::{MAX_LINK_BYTES, MAX_PAGE_BYTES};
use crate::read::source::ReadError;

/// Why [`Log::export`](crate::Log::export) failed. Its `Display` text is written for the user.
#[derive(Debug, thiserror::Error)]
pub enum ShareError {
    /// The log's source could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The xz encoder failed.
    #[error("The log could not be packed ({0}). Try an excerpt.")]
    Compression(io::Error),
    /// A custom masking pattern is too long, or is not a valid regular expression.
    #[error("The pattern “{pattern}” cannot be used. {cause}")]
    InvalidPattern {
        /// The pattern as it was given.
        pattern: String,
        /// What is wrong with the pattern.
        cause: NeedleError,
    },
    /// A custom masking pattern exceeds the regex engine's size limit.
    #[error("The pattern “{pattern}” is too complex. Simplify it.")]
    PatternTooComplex {
        /// The pattern as it was given.
        pattern: String,
    },
    /// The request selects no lines, or only blank ones.
    #[error("There is no text in those lines. Choose others, or clear the filter.")]
    NoText,
    /// The link would be longer than [`BROWSER_LINK_LIMIT`].
    #[error(
        "That is too much for a link, which holds {} characters. Share less, or save the page.",
        format::number(BROWSER_LINK_LIMIT as u64)
    )]
    LinkTooLong,
    /// The uncompressed lines exceed what a recipient's page accepts from a link.
    #[error("A link holds at most {} of log. Share an excerpt.", format::size(MAX_LINK_BYTES))]
    TooLargeForLink,
    /// The uncompressed lines exceed what an HTML file may hold.
    #[error("A saved page holds at most {} of log. Share an excerpt.", format::size(MAX_PAGE_BYTES))]
    TooLargeForPage,
    /// A chat link exceeds its length limit even with a single line.
    #[error("Not even one line fits beside the view. Clear the search, or fold all again.")]
    NoLineFits,
    /// The words of an edited comment leave no room for its link.
    #[error("The comment leaves no room for its link. Shorten it.")]
    WordsTooLong,
    /// A text's limit is too low for its heading and one line.
    #[error("{} characters are too few for the text. Allow at least 1,000.", format::number(*max_chars as u64))]
    TextTooShort {
        /// The limit that was asked for.
        max_chars: usize,
    },
    /// A comment's limit is too low for its first line and a link.
    #[error("{} characters are too few for a comment with a link. Allow at least 2,000.", format::number(*max_chars as u64))]
    CommentTooShort {
        /// The limit that was asked for.
        max_chars: usize,
    },
}

//! What to share, in what form, and with what masked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{LineNo, Link};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShareRequest {
    /// The view to share. Its origin is replaced when the product carries the log.
    pub link: Link,
    pub product: ShareFormat,
    pub masking: Masking,
    /// The address that a link starts with, which counts towards its length.
    pub base: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShareFormat {
    /// A link with no lines in it.
    Pointer,
    Link(ShareScope),
    /// The fragment for an HTML file, which may be far longer than a link.
    Page(ShareScope),
    Markdown(ShareScope),
    Text(ShareScope),
    /// The first screen, as Markdown.
    Summary,
}

impl ShareFormat {
    pub fn scope(self) -> Option<ShareScope> {
        match self {
            Self::Pointer | Self::Summary => None,
            Self::Link(scope) | Self::Page(scope) | Self::Markdown(scope) | Self::Text(scope) => Some(scope),
        }
    }
}

/// Which lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShareScope {
    Whole,
    /// The selected lines that pass the filter.
    Selection,
    Filtered,
    /// Those that the rows show, and a sample of each closed fold.
    Folded,
    /// The most telling of those, as many as a chat message takes.
    Chat,
}

/// What looks secret is always masked, unless it is among the `kept`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Masking {
    pub emails: bool,
    pub ip_addresses: bool,
    /// Each is text or a `/regex/`, as in a search.
    pub patterns: Vec<String>,
    pub kept: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShareOutput {
    /// The link, fragment or Markdown; or what is left of a text after the parts that were sent ahead.
    pub text: String,
    /// The log's name, masked.
    pub name: String,
    pub lines: u32,
    /// Some lines, or parts of lines, are left out.
    pub is_excerpt: bool,
    /// The first of the values that look secret, masked or kept.
    pub secrets: Vec<Secret>,
    pub masked_values: u32,
    /// Masking changed the address of the source, so that it will not load.
    pub breaks_address: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    /// Such as "password" or "private key".
    pub kind: String,
    pub value: String,
    pub placeholder: String,
    pub count: u32,
    /// Where it first is; `None` in the name, the search or the address.
    pub line: Option<LineNo>,
    /// The text before it there, with other values masked.
    pub before: String,
}

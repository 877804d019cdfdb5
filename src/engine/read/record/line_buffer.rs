//! A line's text, and room for the strings that parsing it makes, so that a record can borrow all of its parts.

use std::{borrow::Cow, cell::OnceCell};

use crate::read::text::{self, escapes};

pub struct LineBuffer<'a> {
    pub written: Cow<'a, str>,
    stripped: Option<String>,
    unescaped: [OnceCell<String>; 3],
}

impl<'a> LineBuffer<'a> {
    pub fn new(written: impl Into<Cow<'a, str>>) -> Self {
        let written = written.into();
        let stripped = match escapes::strip(&written) {
            Cow::Owned(stripped) => Some(stripped),
            Cow::Borrowed(_) => None,
        };
        Self { written, stripped, unescaped: Default::default() }
    }

    /// Skips the search for escape sequences, for text that is known to have none.
    pub fn clean(written: &'a str) -> Self {
        Self { written: written.into(), stripped: None, unescaped: Default::default() }
    }

    pub fn decode(bytes: &'a [u8]) -> Self {
        Self::new(text::decode(bytes))
    }

    pub fn into_owned(self) -> LineBuffer<'static> {
        LineBuffer { written: self.written.into_owned().into(), stripped: self.stripped, unescaped: Default::default() }
    }

    /// The line without escape sequences.
    pub fn plain(&self) -> &str {
        self.stripped.as_deref().unwrap_or(&self.written)
    }

    /// Whether the parsed text differs from the line's bytes, so that a search of the bytes could miss a match.
    pub fn is_rewritten(&self) -> bool {
        self.stripped.is_some() || self.unescaped[0].get().is_some() || matches!(self.written, Cow::Owned(_))
    }

    /// Stores `text` for as long as the line lives. Returns `None` when all cells are taken, which needs envelopes
    /// nested deeper than any real log has.
    pub(super) fn keep<'b>(&'b self, text: Cow<'b, str>) -> Option<&'b str> {
        match text {
            Cow::Borrowed(text) => Some(text),
            Cow::Owned(text) => {
                let cell = self.unescaped.iter().find(|cell| cell.get().is_none_or(|kept| *kept == text))?;
                Some(cell.get_or_init(|| text))
            }
        }
    }
}

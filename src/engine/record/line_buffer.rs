//! A line's text, and room for the strings that parsing it makes, so that a record can borrow all of its parts.

use std::{borrow::Cow, cell::OnceCell};

use crate::text::{self, escapes};

pub struct LineBuffer<'a> {
    pub written: Cow<'a, str>,
    stripped: Option<String>,
    made: [OnceCell<String>; 2],
}

impl<'a> LineBuffer<'a> {
    pub fn new(written: impl Into<Cow<'a, str>>) -> Self {
        let written = written.into();
        let stripped = match escapes::strip(&written) {
            Cow::Owned(stripped) => Some(stripped),
            Cow::Borrowed(_) => None,
        };
        Self { written, stripped, made: Default::default() }
    }

    /// For text that is known to hold no escape sequence.
    pub fn clean(written: &'a str) -> Self {
        Self { written: written.into(), stripped: None, made: Default::default() }
    }

    pub fn decode(bytes: &'a [u8]) -> Self {
        Self::new(text::decode(bytes))
    }

    pub fn into_owned(self) -> LineBuffer<'static> {
        LineBuffer { written: self.written.into_owned().into(), stripped: self.stripped, made: Default::default() }
    }

    /// Without escape sequences.
    pub fn plain(&self) -> &str {
        self.stripped.as_deref().unwrap_or(&self.written)
    }

    /// Whether it reads differently from its bytes.
    pub fn is_rewritten(&self) -> bool {
        self.stripped.is_some() || self.made[0].get().is_some() || matches!(self.written, Cow::Owned(_))
    }

    /// `None` when there is no room left, which takes envelopes nested deeper than any real log has.
    pub(super) fn keep<'b>(&'b self, text: Cow<'b, str>) -> Option<&'b str> {
        match text {
            Cow::Borrowed(text) => Some(text),
            Cow::Owned(text) => {
                let cell = self.made.iter().find(|cell| cell.get().is_none_or(|kept| *kept == text))?;
                Some(cell.get_or_init(|| text))
            }
        }
    }
}

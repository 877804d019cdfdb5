//! Bookmarks with notes, and the form in which links and the browser's storage hold them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::LineNo;

/// The user's bookmark on a range of lines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark {
    /// The first marked line.
    pub start: LineNo,
    /// The last marked line.
    pub end: LineNo,
    /// The user's note, which may be empty.
    pub note: String,
    /// Whether the user has called these lines the cause.
    pub is_cause: bool,
}

impl Mark {
    const KEY: &str = "mark";
    const CAUSE_KEY: &str = "cause";

    /// Creates a mark with no note.
    pub fn new(start: LineNo, end: LineNo) -> Self {
        Self { start, end, note: String::new(), is_cause: false }
    }

    /// Returns whether the mark overlaps the lines from `start` to `end`.
    pub fn touches(&self, start: LineNo, end: LineNo) -> bool {
        self.start <= end && start <= self.end
    }

    /// Returns the key and the value under which links and the browser's storage hold the mark.
    pub fn pair(&self) -> (&'static str, String) {
        (if self.is_cause { Self::CAUSE_KEY } else { Self::KEY }, self.to_string())
    }

    /// The reverse of [`Mark::pair`]. Returns `None` if the key is not a mark's.
    pub(crate) fn from_pair(key: &str, value: &str) -> Option<Result<Self, ()>> {
        let is_cause = key == Self::CAUSE_KEY;
        (is_cause || key == Self::KEY).then(|| value.parse().map(|mark| Self { is_cause, ..mark }))
    }

    /// Decodes the marks of a URL query, skipping invalid ones.
    pub fn parse_stored(stored: &str) -> Vec<Self> {
        form_urlencoded::parse(stored.as_bytes())
            .filter_map(|(key, value)| Self::from_pair(&key, &value)?.ok())
            .collect()
    }
}

/// Writes the form that links use: `12-14:the note`.
impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}:{}", self.start, self.end, self.note)
    }
}

impl FromStr for Mark {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (lines, note) = text.split_once(':').unwrap_or((text, ""));
        crate::link::line_range(lines).map(|(start, end)| Self { note: note.to_owned(), ..Self::new(start, end) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frozen_version_1_marks_open() {
        let marks = [Mark::new(3, 3), Mark { note: "a: b&c".to_owned(), ..Mark::new(7, 9) }];
        assert_eq!(Mark::parse_stored("v=1&mark=3-3%3A&mark=7-9%3Aa%3A+b%26c"), marks);
        assert_eq!(Mark::parse_stored("v=1&cause=4-4%3A"), [Mark { is_cause: true, ..Mark::new(4, 4) }]);
    }
}

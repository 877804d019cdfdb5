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
}

impl Mark {
    /// Returns whether the mark overlaps the lines from `start` to `end`.
    pub fn touches(&self, start: LineNo, end: LineNo) -> bool {
        self.start <= end && start <= self.end
    }

    /// Decodes the output of [`Mark::stored`], skipping invalid marks.
    pub fn parse_stored(stored: &str) -> Vec<Self> {
        form_urlencoded::parse(stored.as_bytes())
            .filter(|pair| pair.0 == "mark")
            .filter_map(|pair| pair.1.parse().ok())
            .collect()
    }

    /// Encodes marks as a URL query, for the browser's storage.
    pub fn stored(marks: &[Self]) -> String {
        let pairs = marks.iter().map(|mark| ("mark", mark.to_string()));
        form_urlencoded::Serializer::new(String::new()).append_pair("v", "1").extend_pairs(pairs).finish()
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
        crate::link::line_range(lines).map(|(start, end)| Self { start, end, note: note.to_owned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frozen_version_1_marks_open() {
        let marks =
            [Mark { start: 3, end: 3, note: String::new() }, Mark { start: 7, end: 9, note: "a: b&c".to_owned() }];
        assert_eq!(Mark::parse_stored("v=1&mark=3-3%3A&mark=7-9%3Aa%3A+b%26c"), marks);
        assert_eq!(Mark::parse_stored(&Mark::stored(&marks)), marks);
    }
}

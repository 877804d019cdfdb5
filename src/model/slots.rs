//! The values that the fields of some lines have, and the parts of their messages that vary.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slots {
    pub slots: Vec<Slot>,
    /// Fewer than `lines` if they were sampled.
    pub lines_read: u32,
    pub lines: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// A field's key, or `$2` for the second part of the message that varies.
    pub key: String,
    pub label: String,
    pub lines: u32,
    pub distinct: u32,
    /// Counting stopped at `distinct`.
    pub has_more: bool,
    /// The most frequent values, with their counts.
    pub top: Vec<(String, u32)>,
    /// For a measure, its least, median and greatest values.
    pub spread: Option<[String; 3]>,
}

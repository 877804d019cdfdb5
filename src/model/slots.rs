//! Value statistics. A slot is a field, or a variable part of a pattern's message.

use serde::{Deserialize, Serialize};

/// The slots of one pattern, or the fields of the whole log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slots {
    /// The statistics of each slot.
    pub slots: Vec<Slot>,
    /// How many lines the statistics come from. It is less than `lines` if they were sampled.
    pub lines_read: u32,
    /// How many lines the pattern or log has.
    pub lines: u32,
}

/// The values of one field, or of one variable part of a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// A field's key, or `$2` for the second variable part of the message.
    pub key: String,
    /// A display name. A variable part is named after the words before it.
    pub label: String,
    /// How many of the lines that were read have this slot.
    pub lines: u32,
    /// How many different values were counted.
    pub distinct: u32,
    /// Whether counting stopped at `distinct`, so that there are more.
    pub has_more: bool,
    /// The most frequent values, with their counts.
    pub top: Vec<(String, u32)>,
    /// For a numeric slot, the minimum, median and maximum.
    pub spread: Option<[String; 3]>,
}

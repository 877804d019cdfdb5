//! Log levels, and counts of lines by level.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// The level that a line's header declares, ordered from least to most severe.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the variants are the usual level names")]
pub enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    Error,
    Fatal,
}

impl Level {
    /// Every level, from least to most severe.
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// Returns the lower-case name that queries and JSON use.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The groups that lines are counted and filtered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum LevelClass {
    /// The error and fatal levels.
    Error,
    /// The warn level.
    Warn,
    /// The info level.
    Info,
    /// The debug and trace levels.
    Debug,
    /// Lines that declare no level.
    None,
}

impl LevelClass {
    /// Every class, from most to least severe.
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// Returns the class that a level belongs to.
    pub fn of(level: Option<Level>) -> Self {
        match level {
            Some(Level::Error | Level::Fatal) => Self::Error,
            Some(Level::Warn) => Self::Warn,
            Some(Level::Info) => Self::Info,
            Some(Level::Debug | Level::Trace) => Self::Debug,
            None => Self::None,
        }
    }

    /// Returns the lower-case name that links use.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Counts of records by [`LevelClass`], plus a count of continuation lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelCounts([u32; LevelClass::ALL.len() + 1]);

impl LevelCounts {
    /// Returns the number of records in `class`.
    pub fn get(&self, class: LevelClass) -> u32 {
        self.0[class as usize]
    }

    /// Returns the number of error and fatal records.
    pub fn errors(&self) -> u32 {
        self.get(LevelClass::Error)
    }

    /// Returns the number of warning records.
    pub fn warnings(&self) -> u32 {
        self.get(LevelClass::Warn)
    }

    /// Returns the number of lines, including continuation lines.
    pub fn total(&self) -> u32 {
        self.0.iter().sum()
    }

    /// Returns the number of records, which excludes continuation lines.
    pub fn records(&self) -> u32 {
        self.total() - self.0[LevelClass::ALL.len()]
    }

    /// Counts one continuation line.
    pub fn add_continuation(&mut self) {
        self.add_continuations(1);
    }

    /// Counts several continuation lines.
    pub fn add_continuations(&mut self, lines: u32) {
        self.0[LevelClass::ALL.len()] += lines;
    }

    /// Recounts one record of `level` as a continuation line.
    pub fn demote(&mut self, level: Option<Level>) {
        self.0[LevelClass::of(level) as usize] -= 1;
        self.add_continuation();
    }

    /// Counts `lines` records of `level`.
    pub fn add(&mut self, level: Option<Level>, lines: u32) {
        self.0[LevelClass::of(level) as usize] += lines;
    }

    /// Adds all of `other`'s counts.
    pub fn merge(&mut self, other: &Self) {
        for (sum, count) in self.0.iter_mut().zip(other.0) {
            *sum += count;
        }
    }
}

//! Severity, as a line's header declares it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    Error,
    Fatal,
}

impl Level {
    pub const ALL: [Self; 6] = [Self::Trace, Self::Debug, Self::Info, Self::Warn, Self::Error, Self::Fatal];

    pub fn name(self) -> &'static str {
        ["trace", "debug", "info", "warn", "error", "fatal"][self as usize]
    }
}

/// The groups that lines are counted and filtered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LevelClass {
    Error,
    Warn,
    Info,
    Debug,
    None,
}

impl LevelClass {
    pub const ALL: [Self; 5] = [Self::Error, Self::Warn, Self::Info, Self::Debug, Self::None];

    pub fn of(level: Option<Level>) -> Self {
        match level {
            Some(Level::Error | Level::Fatal) => Self::Error,
            Some(Level::Warn) => Self::Warn,
            Some(Level::Info) => Self::Info,
            Some(Level::Debug | Level::Trace) => Self::Debug,
            None => Self::None,
        }
    }

    pub fn name(self) -> &'static str {
        ["error", "warn", "info", "debug", "none"][self as usize]
    }
}

/// Records by level, and then the lines that only continue one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelCounts([u32; 6]);

impl LevelCounts {
    pub fn get(&self, class: LevelClass) -> u32 {
        self.0[class as usize]
    }

    pub fn errors(&self) -> u32 {
        self.get(LevelClass::Error)
    }

    pub fn warnings(&self) -> u32 {
        self.get(LevelClass::Warn)
    }

    pub fn total(&self) -> u32 {
        self.0.iter().sum()
    }

    pub fn records(&self) -> u32 {
        self.total() - self.0[LevelClass::ALL.len()]
    }

    pub fn add_continuation(&mut self) {
        self.0[LevelClass::ALL.len()] += 1;
    }

    /// A line that was counted as a record turns out to continue one.
    pub fn demote(&mut self, level: Option<Level>) {
        self.0[LevelClass::of(level) as usize] -= 1;
        self.add_continuation();
    }

    pub fn add(&mut self, level: Option<Level>, lines: u32) {
        self.0[LevelClass::of(level) as usize] += lines;
    }

    pub fn merge(&mut self, other: &Self) {
        for (sum, count) in self.0.iter_mut().zip(other.0) {
            *sum += count;
        }
    }
}

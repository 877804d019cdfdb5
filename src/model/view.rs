//! What the reader has chosen to see. It names lines and text, never pattern or section ids, which change between
//! releases.

use std::{collections::BTreeSet, fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{LevelClass, LineNo, Millis};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub filter: Filter,
    pub folds: Folds,
    /// Every line as it was written, with no sections or folds.
    pub raw: bool,
    pub search: String,
    /// The first and last of the lines that the reader has pointed at.
    pub selection: Option<(LineNo, LineNo)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// The levels to show; all of them when empty.
    pub levels: BTreeSet<LevelClass>,
    /// Show only lines with the same pattern as this line.
    pub only_like: Option<LineNo>,
    /// Hide lines with the same pattern as any of these.
    pub hide_like: BTreeSet<LineNo>,
    /// Show only lines between these times. A line without a time goes with the timed line above it.
    pub time: Option<(Millis, Millis)>,
    pub lines: Option<(LineNo, LineNo)>,
    /// Show only this section, in all of its stretches if it is interleaved with others.
    pub section: Option<RowKey>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn show_only_like(&mut self, line: LineNo) {
        self.hide_like.remove(&line);
        self.only_like = Some(line);
    }

    pub fn toggle_hide_like(&mut self, line: LineNo) {
        self.only_like.take_if(|only| *only == line);
        if !self.hide_like.remove(&line) {
            self.hide_like.insert(line);
        }
    }

    /// Whether it picks lines out, as opposed to only hiding noise.
    pub fn picks_lines(&self) -> bool {
        !self.levels.is_empty()
            || self.only_like.is_some()
            || self.time.is_some()
            || self.lines.is_some()
            || self.section.is_some()
    }
}

/// Names a row. Rows that start on one line are ordered: sections from the outside in, a fold, then the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowKey {
    pub line: LineNo,
    pub rank: u8,
}

impl RowKey {
    const FOLD: u8 = 254;
    const LINE: u8 = 255;

    pub fn section(line: LineNo, depth: u8) -> Self {
        Self { line, rank: depth.min(Self::FOLD - 1) }
    }

    pub fn fold(line: LineNo) -> Self {
        Self { line, rank: Self::FOLD }
    }

    pub fn line(line: LineNo) -> Self {
        Self { line, rank: Self::LINE }
    }
}

/// `40` for a line, `40f` for the fold that starts there, `40s1` for the section at depth 1 that does.
impl fmt::Display for RowKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.rank {
            Self::LINE => write!(out, "{}", self.line),
            Self::FOLD => write!(out, "{}f", self.line),
            depth => write!(out, "{}s{depth}", self.line),
        }
    }
}

impl FromStr for RowKey {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        Ok(match (text.strip_suffix('f'), text.split_once('s')) {
            (Some(line), _) => Self::fold(line.parse()?),
            (_, Some((line, depth))) => Self::section(line.parse()?, depth.parse()?),
            _ => Self::line(text.parse()?),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FoldDefault {
    /// Each section and fold starts as the analysis suggests.
    #[default]
    Suggested,
    AllOpen,
    AllClosed,
}

/// Which sections and folds are open: a default, and the reader's exceptions to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folds {
    pub default: FoldDefault,
    pub opened: BTreeSet<RowKey>,
    pub closed: BTreeSet<RowKey>,
}

impl Folds {
    pub fn all(default: FoldDefault) -> Self {
        Self { default, ..Self::default() }
    }

    pub fn is_open(&self, key: RowKey, suggested_open: bool) -> bool {
        let by_default = match self.default {
            FoldDefault::Suggested => suggested_open,
            FoldDefault::AllOpen => true,
            FoldDefault::AllClosed => false,
        };
        self.opened.contains(&key) || (by_default && !self.closed.contains(&key))
    }

    pub fn set_open(&mut self, key: RowKey, open: bool) {
        let (to, from) = if open { (&mut self.opened, &mut self.closed) } else { (&mut self.closed, &mut self.opened) };
        to.insert(key);
        from.remove(&key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_readers_last_choice_beats_any_default() {
        let key = RowKey::fold(7);
        for default in [FoldDefault::Suggested, FoldDefault::AllOpen, FoldDefault::AllClosed] {
            let mut folds = Folds::all(default);
            for open in [true, false, true] {
                folds.set_open(key, open);
                assert_eq!([folds.is_open(key, true), folds.is_open(key, false)], [open, open]);
            }
        }
    }
}

//! What the reader has chosen to see. It names lines and text, never pattern or section ids, which change between
//! releases.

use std::{collections::BTreeSet, fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{LevelClass, LineNo, Mark, Millis};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub filter: Filter,
    pub folds: Folds,
    /// Every line as it was written, with no sections or folds.
    pub raw: bool,
    /// The query in the box.
    pub search: String,
    /// It hides the lines that it does not find.
    pub is_filtering: bool,
    /// How many lines to show on each side of those that queries let through.
    pub context: u8,
    /// Lines that are shown whatever the filters say.
    pub expanded: BTreeSet<(LineNo, LineNo)>,
    /// Each is text or a `/regex/`, and has a colour.
    pub highlights: Vec<String>,
    /// The keys of the fields that have columns.
    pub columns: Vec<String>,
    /// In order.
    pub marks: Vec<Mark>,
    pub times: TimeMode,
    pub wrap: bool,
    /// The first and last of the lines that the reader has pointed at.
    pub selection: Option<(LineNo, LineNo)>,
}

impl View {
    /// The queries that a line must pass.
    pub fn filter_queries(&self) -> impl Iterator<Item = (Criterion, &String)> {
        let search_box =
            (self.is_filtering && !self.search.trim().is_empty()).then_some((Criterion::Search, &self.search));
        (0..).map(Criterion::Query).zip(&self.filter.queries).chain(search_box)
    }

    pub fn is_filtered(&self) -> bool {
        !self.filter.is_empty() || self.filter_queries().next().is_some()
    }

    /// Whether it picks lines out, as opposed to only hiding noise.
    pub fn picks_lines(&self) -> bool {
        self.criteria().iter().any(|criterion| !matches!(criterion, Criterion::HideLike(_)))
    }

    /// The filters that are in force.
    pub fn criteria(&self) -> Vec<Criterion> {
        let Filter { levels, only_like, hide_like, time, lines, section, only_new, .. } = &self.filter;
        let single = [
            (!levels.is_empty()).then_some(Criterion::Levels),
            time.map(|_| Criterion::Time),
            only_like.map(|_| Criterion::OnlyLike),
            lines.map(|_| Criterion::Lines),
            section.map(|_| Criterion::Section),
            only_new.then_some(Criterion::OnlyNew),
        ];
        let hidden = hide_like.iter().copied().map(Criterion::HideLike);
        single.into_iter().flatten().chain(hidden).chain(self.filter_queries().map(|query| query.0)).collect()
    }

    pub fn remove(&mut self, criterion: Criterion) {
        let filter = &mut self.filter;
        match criterion {
            Criterion::Levels => filter.levels.clear(),
            Criterion::Time => filter.time = None,
            Criterion::OnlyLike => filter.stop_only_like(),
            Criterion::Lines => filter.lines = None,
            Criterion::Section => filter.section = None,
            Criterion::OnlyNew => filter.only_new = false,
            Criterion::HideLike(line) => _ = filter.hide_like.remove(&line),
            Criterion::Query(at) => {
                if at < filter.queries.len() {
                    filter.queries.remove(at);
                }
            }
            Criterion::Search => self.is_filtering = false,
        }
    }

    pub fn clear_filters(&mut self) {
        (self.filter, self.is_filtering) = (Filter::default(), false);
        self.expanded.clear();
    }
}

/// One filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Criterion {
    Levels,
    Time,
    OnlyLike,
    Lines,
    Section,
    OnlyNew,
    HideLike(LineNo),
    Query(usize),
    /// The query in the box.
    Search,
}

/// How the rows give their times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TimeMode {
    /// As written where the zone is unknown.
    #[default]
    Utc,
    Written,
    Local,
    FromPrevious,
    From(LineNo),
}

impl TimeMode {
    const NAMED: [(&str, Self); 4] =
        [("", Self::Utc), ("written", Self::Written), ("local", Self::Local), ("previous", Self::FromPrevious)];
}

impl fmt::Display for TimeMode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::From(line) => write!(out, "{line}"),
            mode => Self::NAMED.iter().filter(|named| named.1 == *mode).try_for_each(|named| out.write_str(named.0)),
        }
    }
}

impl FromStr for TimeMode {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        Self::NAMED
            .iter()
            .find(|named| named.0 == text)
            .map_or_else(|| text.parse().map(Self::From), |named| Ok(named.1))
    }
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
    /// Show only what all of these find.
    pub queries: Vec<String>,
    /// Hide what the good run says too. No link holds this, since none holds the good run.
    pub only_new: bool,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn show_only_like(&mut self, line: LineNo) {
        if self.only_like != Some(line) {
            self.stop_only_like();
        }
        self.hide_like.remove(&line);
        self.only_like = Some(line);
    }

    /// A query for a part of the pattern's messages goes with it.
    pub fn stop_only_like(&mut self) {
        self.only_like = None;
        self.queries.retain(|query| !query.trim_start_matches('-').starts_with('$'));
    }

    /// Adds it, or removes it if it is there.
    pub fn toggle_query(&mut self, query: String) {
        match self.queries.iter().position(|known| *known == query) {
            Some(at) => _ = self.queries.remove(at),
            None => self.queries.push(query),
        }
    }

    pub fn toggle_hide_like(&mut self, line: LineNo) {
        self.only_like.take_if(|only| *only == line);
        if !self.hide_like.remove(&line) {
            self.hide_like.insert(line);
        }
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
    fn the_users_last_choice_overrides_any_default() {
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

//! What the user has chosen to see. A view names lines and text, never pattern or section ids, which change between
//! releases.

use std::{collections::BTreeSet, fmt, num::ParseIntError, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{LevelClass, LineNo, Mark, Millis, Pipeline, Style, StyledText};

/// The state of the log pane: filters, search, folds, marks and display options.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// Which lines to show.
    pub filter: Filter,
    /// Which sections and folds are open.
    pub folds: Folds,
    /// Whether to show every line as it was written, with no sections or folds.
    pub raw: bool,
    /// The query in the search box.
    pub search: String,
    /// Whether `search` hides the lines that it does not match.
    pub is_filtering: bool,
    /// How many lines to show on each side of a line that passes the queries.
    pub context: u8,
    /// Ranges of lines that are shown whatever the filters say.
    pub expanded: BTreeSet<(LineNo, LineNo)>,
    /// Patterns to highlight, each in its own colour. Each is text or a `/regex/`.
    pub highlights: Vec<String>,
    /// A chapter begins at each line that has these words. [`SPLIT_WILDCARD`] stands for any others. It may be empty.
    pub split: String,
    /// The keys of the fields that have columns.
    pub columns: Vec<String>,
    /// The user's bookmarks, in line order.
    pub marks: Vec<Mark>,
    /// The [templates](crate::template) of the findings that the user has dismissed.
    pub dismissed: Vec<String>,
    /// How rows show their times.
    pub times: TimeMode,
    /// Whether long lines wrap.
    pub wrap: bool,
    /// The first and last selected lines.
    pub selection: Option<(LineNo, LineNo)>,
}

impl View {
    /// Returns the queries that a line must pass, including the search if it is filtering or has a pipeline.
    pub fn filter_queries(&self) -> impl Iterator<Item = (Criterion, &String)> {
        let (query, pipeline) = Pipeline::split(&self.search);
        let is_filter = (self.is_filtering || pipeline.is_some()) && !query.trim().is_empty();
        let search_box = is_filter.then_some((Criterion::Search, &self.search));
        (0..).map(Criterion::Query).zip(&self.filter.queries).chain(search_box)
    }

    /// Returns whether any filter is active.
    pub fn is_filtered(&self) -> bool {
        !self.filter.is_empty() || self.filter_queries().next().is_some()
    }

    /// Returns only the parts of the view that decide which records are counted.
    pub fn filters(&self) -> Self {
        let is_filtering = self.filter_queries().any(|(criterion, _)| criterion == Criterion::Search);
        let search = if is_filtering { Pipeline::split(&self.search).0 } else { "" }.to_owned();
        Self { filter: self.filter.clone(), is_filtering, search, times: self.times, ..Self::default() }
    }

    /// Returns whether a filter selects lines, as opposed to only hiding patterns.
    pub fn picks_lines(&self) -> bool {
        self.criteria().iter().any(|criterion| !matches!(criterion, Criterion::HideLike(_)))
    }

    /// Lists the active filters.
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

    /// Turns one filter off.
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
            Criterion::Search => self.stop_filtering_by_search(),
        }
    }

    /// Turns every filter off. The search text stays.
    pub fn clear_filters(&mut self) {
        self.filter = Filter::default();
        self.stop_filtering_by_search();
        self.expanded.clear();
    }

    /// Dismisses the findings that fit a [`Finding::template`](crate::Finding::template).
    pub fn dismiss(&mut self, template: &str) {
        if !self.dismissed.iter().any(|known| known == template) {
            self.dismissed.push(template.to_owned());
        }
    }

    /// Returns the marks that the user has called the cause.
    pub fn causes(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().filter(|mark| mark.is_cause)
    }

    /// Returns the stages after the search's query.
    pub fn pipeline(&self) -> Option<Pipeline> {
        Pipeline::split(&self.search).1
    }

    /// Replaces the stages after the search's query. A query that only found lines now filters them.
    pub fn set_pipeline(&mut self, pipeline: Option<&Pipeline>) {
        let query = Pipeline::split(&self.search).0;
        self.search =
            pipeline.map_or(query.to_owned(), |pipeline| format!("{query} | {pipeline}").trim_start().to_owned());
    }

    /// A query before a pipeline always filters, so it is removed.
    fn stop_filtering_by_search(&mut self) {
        self.is_filtering = false;
        if let Some(pipeline) = self.pipeline() {
            self.search = format!("| {pipeline}");
        }
    }
}

/// Identifies one active filter of a [`View`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Criterion {
    /// [`Filter::levels`].
    Levels,
    /// [`Filter::time`].
    Time,
    /// [`Filter::only_like`].
    OnlyLike,
    /// [`Filter::lines`].
    Lines,
    /// [`Filter::section`].
    Section,
    /// [`Filter::only_new`].
    OnlyNew,
    /// This entry of [`Filter::hide_like`].
    HideLike(LineNo),
    /// The entry of [`Filter::queries`] at this index.
    Query(usize),
    /// [`View::search`], while it is filtering.
    Search,
}

/// How rows show their times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TimeMode {
    /// In UTC, or as written where the zone is unknown.
    #[default]
    Utc,
    /// In the zone that each line was written in.
    Written,
    /// In the user's own zone.
    Local,
    /// As the time since the previous shown line.
    FromPrevious,
    /// As the time since this line.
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

/// The conditions that a line must meet to be shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// The levels to show; all of them when empty.
    pub levels: BTreeSet<LevelClass>,
    /// Show only lines with the same pattern as this line.
    pub only_like: Option<LineNo>,
    /// Hide lines with the same pattern as any of these.
    pub hide_like: BTreeSet<LineNo>,
    /// Show only lines between these times. A line without a time takes that of the timed line above it.
    pub time: Option<(Millis, Millis)>,
    /// Show only this range of lines.
    pub lines: Option<(LineNo, LineNo)>,
    /// Show only this section, including all of its parts if it is interleaved with others.
    pub section: Option<RowKey>,
    /// Show only records that match all of these queries.
    pub queries: Vec<String>,
    /// Hide what the good run also has. Links do not store this, because they do not hold the good run.
    pub only_new: bool,
}

impl Filter {
    /// Returns whether no condition is set.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Shows only the pattern of `line`, and stops hiding it.
    pub fn show_only_like(&mut self, line: LineNo) {
        if self.only_like != Some(line) {
            self.stop_only_like();
        }
        self.hide_like.remove(&line);
        self.only_like = Some(line);
    }

    /// Clears `only_like`, and removes the queries such as `$2=x` that refer to that pattern's variable parts.
    pub fn stop_only_like(&mut self) {
        self.only_like = None;
        let slot = |query: &str| query.trim_start_matches('-').strip_prefix('$').and_then(|rest| rest.chars().next());
        self.queries.retain(|query| !slot(query).is_some_and(|first| first.is_ascii_digit()));
    }

    /// Adds a level to those that are shown, or removes it.
    pub fn toggle_level(&mut self, class: LevelClass) {
        if !self.levels.remove(&class) {
            self.levels.insert(class);
        }
    }

    /// Adds a query, or removes it if it is already there.
    pub fn toggle_query(&mut self, query: String) {
        match self.queries.iter().position(|known| *known == query) {
            Some(at) => _ = self.queries.remove(at),
            None => self.queries.push(query),
        }
    }

    /// Hides the pattern of `line`, or shows it again.
    pub fn toggle_hide_like(&mut self, line: LineNo) {
        if self.only_like == Some(line) {
            self.stop_only_like();
        }
        if !self.hide_like.remove(&line) {
            self.hide_like.insert(line);
        }
    }
}

/// Stands for any words in [`View::split`].
pub const SPLIT_WILDCARD: &str = "<*>";

/// Returns the [`View::split`] for the lines like a pattern's `example`. A message that comes only once is like those
/// that begin with its first two words.
pub fn split_like(example: &[StyledText], count: u32) -> String {
    let piece = |run: &StyledText| match run.style {
        Style::Variable | Style::Clipped => SPLIT_WILDCARD.to_owned(),
        Style::Text { .. } => run.text.clone(),
    };
    let words: String = example.iter().map(piece).collect();
    if count > 1 { words } else { words.split_inclusive(' ').take(2).collect() }.trim().to_owned()
}

/// Identifies a row. Rows that start on the same line sort as sections from the outside in, then a fold, then the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowKey {
    /// The row's first line.
    pub line: LineNo,
    /// A section's depth, or 200 and up for a fold's patterns, or 254 for a fold, or 255 for a line.
    pub rank: u8,
}

impl RowKey {
    const FOLD: u8 = 254;
    const LINE: u8 = 255;
    const FIRST_PATTERN: u8 = 200;

    /// Returns the key of the section at `depth` that starts on `line`.
    pub fn section(line: LineNo, depth: u8) -> Self {
        Self { line, rank: depth.min(Self::FIRST_PATTERN - 1) }
    }

    /// Returns the key of the fold that starts on `line`.
    pub fn fold(line: LineNo) -> Self {
        Self { line, rank: Self::FOLD }
    }

    /// Returns the key of the `nth` pattern that is listed under the open fold that starts on `line`.
    pub fn pattern(line: LineNo, nth: u8) -> Self {
        Self { line, rank: Self::FIRST_PATTERN + nth }
    }

    /// Returns the key of a line's own row.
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

/// The state of the sections and folds that the user has not toggled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FoldDefault {
    /// Each section and fold starts as the analysis suggests.
    #[default]
    Suggested,
    /// Everything starts open.
    AllOpen,
    /// Everything starts closed.
    AllClosed,
}

/// Which sections and folds are open: a default, and the user's exceptions to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folds {
    /// The state of everything that is in neither set.
    pub default: FoldDefault,
    /// The rows that the user has opened.
    pub opened: BTreeSet<RowKey>,
    /// The rows that the user has closed.
    pub closed: BTreeSet<RowKey>,
}

impl Folds {
    /// Applies `default` to everything, with no exceptions.
    pub fn all(default: FoldDefault) -> Self {
        Self { default, ..Self::default() }
    }

    /// Returns whether a section or fold is open, given what the analysis suggests for it.
    pub fn is_open(&self, key: RowKey, suggested_open: bool) -> bool {
        let by_default = match self.default {
            FoldDefault::Suggested => suggested_open,
            FoldDefault::AllOpen => true,
            FoldDefault::AllClosed => false,
        };
        self.opened.contains(&key) || (by_default && !self.closed.contains(&key))
    }

    /// Records that the user has opened or closed a row.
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

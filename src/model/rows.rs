//! The rows of the log pane, ready to draw.

use serde::{Deserialize, Serialize};

use crate::{Criterion, Level, LevelCounts, LineNo, Millis, Rhythm, RowKey, Section};

/// Some consecutive rows of a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowWindow {
    pub total_rows: u32,
    /// How many lines pass the filter.
    pub shown_lines: u32,
    /// The index of `rows[0]`.
    pub first: u32,
    pub rows: Vec<Row>,
    /// The headers of the sections that `rows[0]` lies in, outermost first.
    pub above: Vec<Row>,
    /// The index of the row that was asked for.
    pub target: u32,
    /// The line that a jump or a search arrived at.
    pub arrived: Option<LineNo>,
    /// That line's place among the search hits, from 1.
    pub hit_number: Option<u32>,
    /// The sections and folds that had to open to show it.
    pub opened: Vec<RowKey>,
    /// When no line passes, the filter that is most to blame.
    pub culprit: Option<Criterion>,
    /// A query has yet to go through all of the log.
    pub is_sifting: bool,
    /// What lies in each of equal slices of the rows, as the bits of [`ScrollMark`]s.
    pub ticks: Vec<u8>,
    /// The time of the line that times are counted from.
    pub zero_time: Option<Millis>,
}

/// What the strip beside the scrollbar shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScrollMark {
    Warning,
    Error,
    Hit,
    Mark,
    Finding,
}

impl ScrollMark {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl RowWindow {
    pub fn row(&self, index: u32) -> Option<&Row> {
        self.rows.get(index.checked_sub(self.first)? as usize)
    }

    /// The headers of the sections that a row lies in, outermost first.
    pub fn headers_of(&self, index: u32) -> Vec<&Row> {
        let Some(row) = self.row(index) else { return Vec::new() };
        let before = || self.above.iter().chain(&self.rows[..(index - self.first) as usize]).rev();
        (0..row.depth).filter_map(|depth| before().find(|header| header.depth == depth)).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub key: RowKey,
    /// The last line that it stands for.
    pub end: LineNo,
    /// How many sections lie around it.
    pub depth: u8,
    /// The earliest and latest times in it.
    pub times: Option<(Millis, Millis)>,
    /// That of the shown line before it.
    pub previous_time: Option<Millis>,
    /// How many minutes ahead of UTC its time was written.
    pub zone: i16,
    /// How many lines a query hides just above it.
    pub hidden_above: u32,
    pub level: Option<Level>,
    pub body: RowBody,
}

impl Row {
    /// `None` if it has nothing to open.
    pub fn is_open(&self) -> Option<bool> {
        match &self.body {
            RowBody::Section { section, open, .. } => section.has_body().then_some(*open),
            RowBody::Fold(fold) => Some(fold.open),
            RowBody::Line(_) | RowBody::Gap { .. } => None,
        }
    }

    /// The last line that no row under it stands for.
    pub fn own_end(&self) -> LineNo {
        if self.is_open() == Some(true) { self.key.line } else { self.end }
    }

    pub fn new(key: RowKey, end: LineNo, body: RowBody) -> Self {
        Self { key, end, depth: 0, times: None, previous_time: None, zone: 0, hidden_above: 0, level: None, body }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RowBody {
    Line(LineRow),
    Section {
        section: Section,
        open: bool,
        hidden_hits: u32,
    },
    Fold(FoldRow),
    /// Lines that an excerpt leaves out, and what it says of them.
    Gap {
        note: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineRow {
    pub text: Vec<StyledText>,
    pub fields: Vec<(String, String)>,
    /// The call site that wrote it.
    pub origin: String,
    /// The pod, unit or the like that it came from, in a log of several.
    pub source: String,
    pub file: Option<Provenance>,
    pub continues: bool,
    pub in_fold: bool,
    /// In a document, the value that the one before it had here; empty if it had none.
    pub was: Option<String>,
    pub hit: bool,
    /// It is shown only for lying near a line that passes.
    pub is_context: bool,
    /// Its values for the view's columns.
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FoldKind {
    /// The same `length` lines again and again; a run when `length` is 1.
    Cycle { length: u32 },
    /// Rounds of a few patterns, whose length in records varies.
    Rounds { shortest: u32, longest: u32 },
    /// A few patterns in no fixed order.
    Mix,
    /// A document printed line by line.
    Document,
    /// The lines under a record's first.
    Continuation { is_trace: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldRow {
    pub kind: FoldKind,
    pub open: bool,
    pub parts: Vec<FoldPart>,
    /// Absent when a filter hides some of its lines.
    pub rounds: Option<u32>,
    pub rhythm: Option<Rhythm>,
    /// The lines in it that pass the filter.
    pub counts: LevelCounts,
    /// Such as `ready: 0 → 2 → 5`.
    pub changes: Vec<String>,
    /// For a document, the first line of the last one like it, and in how many values they differ.
    pub compared: Option<(LineNo, u32)>,
    pub file: Option<Provenance>,
    pub to_the_end: bool,
    pub hidden_hits: u32,
}

/// One pattern of a fold, shown by its first line there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldPart {
    pub text: Vec<StyledText>,
    /// The fields that a sample of its lines there share.
    pub fields: Vec<(String, String)>,
    pub level: Option<Level>,
    pub count: u32,
}

/// A piece of text in one style.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StyledText {
    pub text: String,
    pub style: Style,
}

impl StyledText {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style }
    }

    pub fn plain_text(runs: &[Self]) -> String {
        runs.iter().map(|run| run.text.as_str()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Text {
        colour: Option<Colour>,
        bold: bool,
        underline: bool,
    },
    /// A value that differs from line to line.
    Variable,
    /// Stands for text that was left out.
    Clipped,
}

impl Style {
    pub const PLAIN: Self = Self::Text { colour: None, bold: false, underline: false };
}

/// A terminal colour, reduced to hues that the page keeps readable in both themes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colour {
    Grey,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
}

impl Colour {
    pub fn name(self) -> &'static str {
        ["grey", "red", "green", "yellow", "blue", "magenta", "cyan"][self as usize]
    }
}

/// Where a row of a merge comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// From 1; or 0, with no name, for a fold of several files.
    pub file: u16,
    pub name: String,
    pub line: String,
}

//! The rows of the log pane, ready to draw.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::{Criterion, Level, LevelCounts, LineNo, Millis, Rhythm, RowKey, Section, SectionKind};

/// A range of consecutive rows of a view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowWindow {
    /// How many rows the whole view has.
    pub total_rows: u32,
    /// How many lines pass the filter.
    pub shown_lines: u32,
    /// How many more would, if an excerpt had not left them out.
    pub absent_lines: u32,
    /// Whether an excerpt does not know `absent_lines`, because the filter is not its sender's.
    pub may_lack_lines: bool,
    /// Whether any section or fold of the whole view is closed.
    pub has_closed_rows: bool,
    /// The index of `rows[0]`.
    pub first: u32,
    /// The rows around the target.
    pub rows: Vec<Row>,
    /// The headers of the sections that `rows[0]` lies in, outermost first.
    pub above: Vec<Row>,
    /// The index of the row that was asked for.
    pub target: u32,
    /// Whether the time that was asked for lies outside the log.
    pub is_time_outside: bool,
    /// The line that a jump or a search arrived at.
    pub arrived: Option<LineNo>,
    /// The position of the `arrived` line among the search hits, from 1.
    pub hit_number: Option<u32>,
    /// The sections and folds that were opened to reveal the `arrived` line.
    pub opened: Vec<RowKey>,
    /// When no line passes, the filter that is most responsible.
    pub strictest_filter: Option<Criterion>,
    /// Whether a filtering query has yet to reach the end of the log, so that more rows may come.
    pub is_filtering: bool,
    /// For each of up to 200 equal slices of all rows, the [bits](ScrollMark::bit) of the marks that it contains.
    pub ticks: Vec<u8>,
    /// The time that [`TimeMode::From`](crate::TimeMode::From) counts from.
    pub zero_time: Option<Millis>,
}

/// A kind of mark in the strip beside the scrollbar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScrollMark {
    /// A warning record.
    Warning,
    /// An error or fatal record.
    Error,
    /// A search hit.
    Hit,
    /// A line that the user has marked.
    Mark,
}

impl ScrollMark {
    /// Returns this mark's bit in [`RowWindow::ticks`].
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl RowWindow {
    /// Returns the row at `index` of the whole view, if it is in this window.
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

/// One row of the log pane: a line, a section header, a fold or a gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Identifies the row, and gives its first line.
    pub key: RowKey,
    /// The last line that the row covers.
    pub end: LineNo,
    /// How many sections enclose the row.
    pub depth: u8,
    /// The earliest and latest times in the row's lines.
    pub times: Option<(Millis, Millis)>,
    /// The time of the previous shown line. It is set only for
    /// [`TimeMode::FromPrevious`](crate::TimeMode::FromPrevious).
    pub previous_time: Option<Millis>,
    /// The zone that the time was written in, as minutes east of UTC. It is set only for
    /// [`TimeMode::Written`](crate::TimeMode::Written).
    pub zone: i16,
    /// How many lines a query hides directly above this row.
    pub hidden_above: u32,
    /// The level of the line, or of a fold's most frequent pattern.
    pub level: Option<Level>,
    /// The content to draw.
    pub body: RowBody,
}

impl Row {
    /// Returns whether the section or fold is open, or `None` if the row has nothing to open.
    pub fn is_open(&self) -> Option<bool> {
        match &self.body {
            RowBody::Section { section, open, .. } => section.has_body().then_some(*open),
            RowBody::Fold(fold) => Some(fold.open),
            RowBody::Line(_) | RowBody::Pattern(_) | RowBody::Gap { .. } => None,
        }
    }

    /// Returns the last line that this row alone represents: its first line if it is open, and otherwise `end`.
    pub fn own_end(&self) -> LineNo {
        if self.is_open() == Some(true) { self.key.line } else { self.end }
    }

    /// Creates a row at depth 0, with no times or level.
    pub fn new(key: RowKey, end: LineNo, body: RowBody) -> Self {
        Self { key, end, depth: 0, times: None, previous_time: None, zone: 0, hidden_above: 0, level: None, body }
    }
}

/// The content of a [`Row`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RowBody {
    /// One line of the log.
    Line(LineRow),
    /// The header of a section.
    Section {
        /// The section that this row heads.
        section: Section,
        /// Whether the section's rows follow.
        open: bool,
        /// The search hits inside, if the section is closed.
        hidden_hits: u32,
    },
    /// A summary of lines that bring nothing new, a document or a stack trace.
    Fold(FoldRow),
    /// One pattern of the open fold above.
    Pattern(FoldPart),
    /// Lines that an excerpt omits.
    Gap {
        /// How many of the lines pass the filter, if that is known.
        lines: Option<u32>,
        /// What the sender's view said about the lines. It may be empty.
        note: String,
    },
}

/// The content of a row that shows one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LineRow {
    /// The message, or the whole line in the raw view. Long text is clipped.
    pub text: Vec<StyledText>,
    /// The message for a row that wraps, if `text` is only a part of that.
    pub whole_text: Option<Vec<StyledText>>,
    /// The first few fields, without those that are the same throughout the log.
    pub fields: Vec<(String, String)>,
    /// The call site that wrote the line.
    pub origin: String,
    /// The pod, unit or the like that wrote the line, in a log that has several.
    pub source: String,
    /// The file that the line came from, in a merged log.
    pub file: Option<Provenance>,
    /// Whether the line continues the record above it.
    pub continues: bool,
    /// Whether the line is inside a fold.
    pub in_fold: bool,
    /// For a changed line of a document, the value in the previous printing. It is empty if there was none.
    pub was: Option<String>,
    /// What the line is to its stack trace, if it is an exception.
    pub cause: Option<CauseNote>,
    /// Whether the line matches the search.
    pub hit: bool,
    /// Whether the line is shown only as context for a nearby match.
    pub is_context: bool,
    /// The line's values for the view's columns.
    pub cells: Vec<String>,
}

/// What is said beside an exception of a stack trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CauseNote {
    /// Whether the exception is the root cause of others.
    pub is_innermost: bool,
    /// How many of its frames are a library's.
    pub library_frames: u32,
}

/// What a fold contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FoldKind {
    /// Lines that bring nothing new.
    Stretch,
    /// A document printed line by line.
    Document,
    /// The continuation lines of a record.
    Continuation {
        /// Whether the lines are a stack trace.
        is_trace: bool,
    },
}

/// The content of a row that summarises a fold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldRow {
    /// What the fold contains.
    pub kind: FoldKind,
    /// Whether the fold's lines follow.
    pub open: bool,
    /// The leading messages of a stretch, or a preview of a document or stack trace.
    pub parts: Vec<FoldPart>,
    /// The rhythm of a stretch, if all of its patterns have the same.
    pub rhythm: Option<Rhythm>,
    /// The kind and the number of the sections that make up a stretch, if they are runs or tests.
    pub sections: Option<(SectionKind, u32)>,
    /// The fold's lines that pass the filter.
    pub counts: LevelCounts,
    /// For a document, the first line of its previous printing, and the number of values that differ.
    pub compared: Option<(LineNo, u32)>,
    /// The file that the lines came from, in a merged log.
    pub file: Option<Provenance>,
    /// The fold's value for each of the view's columns, or its first and last. It is empty for a stack trace.
    pub cells: Vec<String>,
    /// The search hits inside, if the fold is closed.
    pub hidden_hits: u32,
}

/// One pattern of a fold, represented by its first line in the fold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FoldPart {
    /// That line.
    pub line: LineNo,
    /// The message, with its variable parts styled.
    pub text: Vec<StyledText>,
    /// The fields that have the same value in a sample of the pattern's lines in the fold.
    pub fields: Vec<(String, String)>,
    /// The pattern's level.
    pub level: Option<Level>,
    /// How often the pattern occurs in the fold. It is 0 for a preview.
    pub count: u32,
    /// The interval between its records, if that is regular.
    pub rhythm: Option<Rhythm>,
    /// What its values do, such as `ready: 0 → 2 → 5`, or the names that it has. It may be empty.
    pub values: String,
}

/// A piece of text in one style.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StyledText {
    /// The text, without escape sequences.
    pub text: String,
    /// How to draw the text.
    pub style: Style,
}

impl StyledText {
    /// Pairs text with a style.
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style }
    }

    /// Concatenates pieces, dropping their styles.
    pub fn plain_text(runs: &[Self]) -> String {
        runs.iter().map(|run| run.text.as_str()).collect()
    }
}

/// How to draw a [`StyledText`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// Ordinary text, styled as the log's escape sequences say.
    Text {
        /// The foreground colour, or `None` for the default.
        colour: Option<Colour>,
        /// Whether the text is bold.
        bold: bool,
        /// Whether the text is underlined.
        underline: bool,
    },
    /// A value that differs from line to line.
    Variable,
    /// A marker in place of text that was clipped.
    Clipped,
}

impl Style {
    /// Ordinary text with no colour or emphasis.
    pub const PLAIN: Self = Self::Text { colour: None, bold: false, underline: false };
}

/// A terminal colour, reduced to hues that the page keeps readable in both themes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "the variants are plain colour names")]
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
    /// Returns the lower-case name.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The file and line that a row of a merged log came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The file's number, from 1. It is 0 for a fold that spans several files.
    pub file: u16,
    /// The file's name. It is empty when `file` is 0.
    pub name: String,
    /// The line's number in that file, as text.
    pub line: String,
}

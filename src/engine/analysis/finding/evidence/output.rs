//! Reads the lines of a failed build that could hold the cause. Their number is bounded, whatever the log's size.

use std::ops::{Range, RangeInclusive};

use logpleat_model::{Colour, Level, LineNo, Section, SectionKind, Status, Style};

use crate::{
    analysis::{
        finding::FindingContext,
        message::{Message, Role, Says},
    },
    read::{
        index::ShapeId,
        record::LineKind,
        text::{self, escapes},
    },
};

/// This many lines before the end of each failed step are read, and this many at its start.
const STEP_TAIL_LINES: u32 = 1500;
const STEP_HEAD_LINES: u32 = 40;
/// The lines that are read around the edges and the failure line of each failed test. They are shared among the tests.
const TEST_LINES: u32 = 3000;
const TEST_REACH: RangeInclusive<u32> = 4..=60;
/// Elsewhere, lines with alarming words are read: the first and the last of each shape, with their neighbours.
const MAX_SUSPECTS: usize = 500;
const SUSPECTS_OF_SHAPE: u32 = 2;
const SUSPECT_REACH: u32 = 3;
const MAX_TEXT_BYTES: usize = 600;

pub struct BuildOutput {
    /// In order, without blank lines and markers.
    pub lines: Vec<OutputLine>,
    /// The failed steps, or the whole run if it has no steps.
    pub steps: Vec<RangeInclusive<LineNo>>,
}

pub struct OutputLine {
    pub line: LineNo,
    /// The line's text, with its indentation.
    pub text: String,
    pub kind: Role,
    pub level: Option<Level>,
    /// The line has a logger's header, which is not in the text.
    pub is_logged: bool,
    pub colour: Option<Colour>,
    /// The innermost section around it that has an outcome.
    pub section: Option<SectionOutcome>,
    /// How many lines in the log have its shape, and the first of them.
    pub shape_count: u32,
    pub shape_first: LineNo,
    /// The line model's probability that this line is the cause. It is 0 for a line that is not a candidate.
    pub probability: f32,
}

/// The names of the variants are part of the feature names in `weights.tsv`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SectionOutcome {
    /// With the section's first line, and the line that says that it failed.
    Failed {
        kind: SectionKind,
        start: LineNo,
        failure_line: LineNo,
    },
    Passed(SectionKind),
    Exempt,
    /// The set-up or tear-down of a test.
    Fixture,
}

impl OutputLine {
    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.section, Some(SectionOutcome::Passed(_) | SectionOutcome::Exempt))
    }

    pub fn is_trouble(&self) -> bool {
        self.kind.is_trouble() || (self.kind == Role::Plain && self.level >= Some(Level::Error))
    }
}

impl BuildOutput {
    pub fn read(context: &FindingContext, steps: Vec<RangeInclusive<LineNo>>, tests: &[&Section]) -> Self {
        let columns = &context.index.columns;
        let mut wanted: Vec<LineNo> = Vec::new();
        for step in &steps {
            wanted.extend(step.clone().take(STEP_HEAD_LINES as usize));
            wanted.extend(
                step.clone().rev().filter(|&line| columns.shape(line).is_some()).take(STEP_TAIL_LINES as usize),
            );
        }
        let reach = (TEST_LINES / 4 / (tests.len() as u32).max(1)).clamp(*TEST_REACH.start(), *TEST_REACH.end());
        for test in tests {
            let centres = [test.start + reach / 2, test.failure_line.unwrap_or(test.start), test.end];
            wanted.extend(
                centres.into_iter().flat_map(|centre| around(centre, reach)).filter(|&line| test.contains(line)),
            );
        }
        wanted.extend(suspects(context, &steps).into_iter().flat_map(|line| around(line, SUSPECT_REACH)));
        wanted.sort_unstable();
        wanted.dedup();
        wanted.retain(|line| *line <= columns.len() && context.hidden_markers.binary_search(line).is_err());
        let mut output =
            Self { lines: wanted.into_iter().filter_map(|line| read_line(context, line)).collect(), steps };
        output.note_sections(context.sections);
        output.note_diagnostics();
        output.note_fatal_warnings();
        output
    }

    /// The positions in [`Self::lines`] of the log's lines `first..=last`.
    pub fn positions(&self, first: LineNo, last: LineNo) -> Range<usize> {
        self.lines.partition_point(|line| line.line < first)..self.lines.partition_point(|line| line.line <= last)
    }

    /// In the style of rustc, the line above an arrow to the code is a diagnostic, whatever its words.
    fn note_diagnostics(&mut self) {
        for at in 1..self.lines.len() {
            let is_arrow = self.lines[at].text.trim_start().starts_with("--> ")
                && self.lines[at].line == self.lines[at - 1].line + 1;
            let above = &mut self.lines[at - 1];
            if is_arrow && is_match!(&above.text, r"^\s*(?:error|[A-Z]+\d+ )") {
                above.kind = Role::Diagnostic;
            }
        }
    }

    /// A tool that fails on warnings says so at its end.
    fn note_fatal_warnings(&mut self) {
        if self
            .lines
            .iter()
            .any(|line| line.kind == Role::Consequence && Message::of_text(&line.text).says(Says::FailedOnWarnings))
        {
            for line in self.lines.iter_mut().filter(|line| line.kind == Role::Warning) {
                line.kind = Role::Error;
            }
        }
    }

    fn note_sections(&mut self, sections: &[Section]) {
        for (at, section) in sections.iter().enumerate() {
            let is_script = at > 0 && is_echoed_script(&sections[at - 1], section);
            let outcome = match section.status {
                _ if section.exemption.is_some() => Some(SectionOutcome::Exempt),
                Some(Status::Passed | Status::Skipped) => Some(SectionOutcome::Passed(section.kind)),
                Some(Status::Failed) => {
                    let failure_line = section.failure_line.unwrap_or(section.start);
                    Some(SectionOutcome::Failed { kind: section.kind, start: section.start, failure_line })
                }
                _ => (section.kind == SectionKind::Fixture).then_some(SectionOutcome::Fixture),
            };
            let positions = self.positions(section.start, section.end);
            for line in &mut self.lines[positions] {
                line.section = outcome.or(line.section);
                let is_title =
                    section.kind == SectionKind::Stage && section.titled_by_line && line.line == section.start;
                if is_script || is_title {
                    line.kind = Role::Command;
                }
            }
        }
    }
}

/// A CI system prints a step's script in a group of its own, straight under the step's title.
fn is_echoed_script(step: &Section, group: &Section) -> bool {
    (step.kind, group.kind) == (SectionKind::Stage, SectionKind::Group)
        && group.start == step.start + 1
        && !group.titled_by_line
}

fn around(line: LineNo, reach: u32) -> RangeInclusive<LineNo> {
    line.saturating_sub(reach).max(1)..=line + reach
}

/// Lines with alarming words. Those in the failed steps come first, from both ends.
fn suspects(context: &FindingContext, steps: &[RangeInclusive<LineNo>]) -> Vec<LineNo> {
    let (columns, shapes) = (&context.index.columns, &context.index.shapes);
    let is_alarming: Vec<bool> = shapes.all.iter().map(|shape| Message::of(shape).is_suspect()).collect();
    let pick = |lines: &mut dyn Iterator<Item = LineNo>, most: usize| -> Vec<LineNo> {
        let mut seen = foldhash::HashMap::<ShapeId, u32>::default();
        let is_suspect = |&line: &LineNo| {
            let Some(shape) = columns.shape(line).filter(|&shape| is_alarming[shape as usize]) else { return false };
            let count = seen.entry(shape).or_default();
            *count += 1;
            *count <= SUSPECTS_OF_SHAPE && !columns.kind(line).is_frame()
        };
        lines.filter(is_suspect).take(most).collect()
    };
    let in_steps = || steps.iter().flat_map(Clone::clone);
    let before_steps = 1..steps.first().map_or(1, |step| *step.start());
    [
        pick(&mut in_steps(), MAX_SUSPECTS * 2 / 5),
        pick(&mut in_steps().rev(), MAX_SUSPECTS / 2),
        pick(&mut before_steps.rev(), MAX_SUSPECTS / 10),
    ]
    .concat()
}

fn read_line(context: &FindingContext, line: LineNo) -> Option<OutputLine> {
    let index = context.index;
    let shape = index.shapes.get(index.columns.shape(line)?);
    let mut reader = context.log.reader.borrow_mut();
    let written = reader.line(line).ok()?;
    let record = index.profile.parser.parse(&written);
    let text = record.short_header().to_owned() + text::head(&record.message_with_error(), MAX_TEXT_BYTES);
    if !text.contains(char::is_alphanumeric) {
        return None;
    }
    let kind = match (Message::of_text(&text).role(), index.columns.kind(line)) {
        (Role::Plain | Role::Complaint, LineKind::Frame | LineKind::PythonFrame | LineKind::Call) => Role::Place,
        (Role::Plain | Role::Complaint, LineKind::Exception | LineKind::Cause) => Role::Exception,
        (Role::Plain | Role::Complaint, _) if record.level == Some(Level::Warn) => Role::Warning,
        (kind, _) => kind,
    };
    Some(OutputLine {
        line,
        text,
        kind,
        level: record.level,
        is_logged: record.has_header() && record.short_header().is_empty() && !record.body.starts_with('#'),
        colour: main_colour(&written.written),
        section: None,
        shape_count: shape.count,
        shape_first: shape.first,
        probability: 0.0,
    })
}

/// Red if the line has any, or else its first colour.
fn main_colour(written: &str) -> Option<Colour> {
    let colour = |(_, style): (usize, Style)| if let Style::Text { colour, .. } = style { colour } else { None };
    escapes::strip_keeping_styles(written).1.into_iter().filter_map(colour).min_by_key(|&colour| colour != Colour::Red)
}

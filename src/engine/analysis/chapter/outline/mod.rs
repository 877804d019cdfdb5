//! Builds a log's outline: one tree of sections, and whether the run failed.
//!
//! A tool's markers come first. Around and between them are a program's runs, and in those the states of its objects,
//! or else its parts. [`tree`] nests and measures the drafts.

mod batches;
mod log_kind;
mod phases;
pub mod run_verdict;
mod runs;
mod status;
mod tree;

use std::cell::RefCell;

use logpleat_model::{LineNo, RowKey, Section, SectionKind, Status, TestTally};

pub use log_kind::LogKind;
pub use run_verdict::RunVerdict;
pub use status::fail_last_steps;
pub use tree::MAX_SECTIONS;

use crate::{
    analysis::{
        chapter::{phase::PhaseLane, run::Run},
        errors::ErrorGroups,
        message::RunOutcome,
    },
    read::{
        dialect::{DialectSections, SectionDraft},
        index::Index,
    },
};

/// What the markers of tools say about a log.
#[derive(Debug, Default)]
pub struct Outline {
    /// The tree in reading order. Each section comes before those inside it.
    pub sections: Vec<Section>,
    /// The marker lines that get no row outside raw mode, sorted.
    pub hidden_markers: Vec<LineNo>,
    pub kind: LogKind,
    pub verdict: Option<RunVerdict>,
    /// The row to open the log at, if a section failed.
    pub first_failure: Option<RowKey>,
    /// The counts that test runners printed.
    pub tally: Option<TestTally>,
    /// Markers or sections were left out at a limit, and no runner printed its counts.
    pub are_counts_partial: bool,
    /// The times say when the lines were written. If not, they are a few dates that the log quotes.
    pub has_clock: bool,
    /// The markers' drafts. An excerpt has none, because its outline is its sender's.
    drafts: Option<Vec<SectionDraft>>,
    /// A CI service has marked the steps, so no others are looked for.
    has_steps: bool,
}

/// What is known about a program's log when its outline is built.
pub struct ProgramStructure<'a> {
    pub errors: &'a ErrorGroups,
    pub runs: &'a [Run],
    pub lanes: &'a [PhaseLane],
    pub parts: &'a [SectionDraft],
    /// The reader's chapters, which replace the states and the parts.
    pub split: Vec<SectionDraft>,
}

impl Outline {
    /// With `is_partial`, the end of the log has not been read yet, so there is no verdict.
    pub fn of_markers(index: &Index, is_partial: bool) -> Self {
        let lines = RefCell::new(index.reader());
        let DialectSections { drafts, mut hidden_markers, tally } = index.markers.sections(&lines, &index.files);
        let has_clock = has_clock(index, &drafts);
        let are_counts_partial = tally.is_none() && (index.markers.is_full() || drafts.len() > MAX_SECTIONS);
        let tally = tally
            .or_else(|| (drafts.len() > MAX_SECTIONS).then(|| count_tests(&drafts)))
            .filter(|tally| tally.total() > 0);
        let has_steps = drafts.iter().any(|draft| draft.kind == SectionKind::Stage);
        let mut sections = tree::build(drafts.clone(), index, has_clock);
        let verdict = if is_partial { None } else { run_verdict::decide(index, &sections) };
        // A step of a growing log that has not ended is still running.
        let verdict =
            verdict.filter(|verdict| !index.is_growing || verdict.line.is_some() || verdict.open_step.is_none());
        if verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed) {
            status::tolerate_failures(&mut sections);
        }
        let kind = LogKind::of(index, &sections, verdict);
        // A section's first line is never hidden, because the section's header is that line's row.
        hidden_markers.retain(|line| sections.binary_search_by_key(line, |section| section.start).is_err());
        hidden_markers.sort_unstable();
        let first_failure = status::first_failure(&sections);
        Self {
            sections,
            hidden_markers,
            kind,
            verdict,
            first_failure,
            tally,
            are_counts_partial,
            has_clock,
            drafts: Some(drafts),
            has_steps: has_steps && kind == LogKind::Build,
        }
    }

    /// Replaces the sections with those of the log that an excerpt was taken from.
    pub fn adopt(&mut self, sections: Vec<Section>, tally: Option<TestTally>, has_clock: bool) {
        self.hidden_markers.retain(|line| sections.binary_search_by_key(line, |section| section.start).is_err());
        let (first_failure, hidden_markers) =
            (status::first_failure(&sections), std::mem::take(&mut self.hidden_markers));
        *self = Self { sections, hidden_markers, kind: self.kind, first_failure, tally, has_clock, ..Self::default() };
    }

    /// Returns the ranges that the markers' sections take up, or `None` if those are the whole outline.
    pub fn marked_lines(&self) -> Option<Vec<(LineNo, LineNo)>> {
        let outermost =
            self.sections.iter().filter(|section| section.depth == 0 && section.kind != SectionKind::Surround);
        self.drafts
            .as_ref()
            .filter(|_| !self.has_steps)
            .map(|_| outermost.map(|section| (section.start, section.end)).collect())
    }

    /// Adds the sections that no tool marks. Returns whether the log names them, so that another log can have the same.
    pub fn add_chapters(&mut self, index: &Index, program: &ProgramStructure) -> bool {
        let Some(mut drafts) = self.drafts.clone() else { return true };
        let (is_unmarked, mut parts) = (drafts.is_empty(), program.split.clone());
        if parts.is_empty() && (is_unmarked || self.kind == LogKind::Program) {
            parts = phases::state_drafts(program.lanes, program.runs, index);
        }
        // Where a collector has mixed the lines of several sources, a command heads none of them.
        if parts.is_empty() && is_unmarked && program.runs.len() == 1 && !index.stats.wrappers.has_prefix_columns() {
            drafts = index.markers.plain_sections(&RefCell::new(index.reader()));
        }
        let is_named_by_log = !drafts.is_empty()
            || !parts.is_empty()
            || program.parts.iter().any(|part| part.kind == SectionKind::Heading);
        drafts.extend(if parts.is_empty() { program.parts.to_vec() } else { parts });
        drafts.extend(runs::drafts(program.runs, index, program.errors));
        self.sections = tree::build(drafts, index, self.has_clock);
        if self.verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed) {
            status::tolerate_failures(&mut self.sections);
        }
        self.first_failure = status::first_failure(&self.sections);
        is_named_by_log
    }
}

/// Counts the tests before the outline is cut to its limit. A test that fails on each attempt is one failure.
fn count_tests(drafts: &[SectionDraft]) -> TestTally {
    let count = |status| {
        let is_counted = |draft: &&SectionDraft| {
            draft.kind == SectionKind::Test && draft.status == Some(status) && draft.exemption.is_none()
        };
        drafts.iter().filter(is_counted).map(|draft| &draft.title).collect::<foldhash::HashSet<_>>().len() as u32
    };
    TestTally { passed: count(Status::Passed), failed: count(Status::Failed), skipped: count(Status::Skipped) }
}

/// A CI job has a clock only if its own markers have times. Any other times in it were printed by its steps.
fn has_clock(index: &Index, drafts: &[SectionDraft]) -> bool {
    let mut steps = drafts.iter().filter(|draft| draft.kind == SectionKind::Stage).peekable();
    let has_timed_steps = steps.peek().is_none() || steps.any(|step| index.columns.time(step.start).is_some());
    has_timed_steps && index.has_frequent_times()
}

//! Builds a log's outline: one tree of sections, and whether the run failed.
//!
//! A build's outline comes from its tools' markers. A program's has its runs at the top, and under them the first of
//! these that it has: the states of its objects, its own phases, plain headings, or ranges of time. Either way, [`tree`]
//! nests and measures the drafts.

mod batches;
mod log_kind;
mod phases;
pub mod run_verdict;
mod runs;
mod status;
mod time_ranges;
mod tree;

use std::cell::RefCell;

use logpleat_model::{LineNo, RowKey, Section, SectionKind, Status, TestTally};

pub use log_kind::LogKind;
pub use run_verdict::RunVerdict;
pub use tree::MAX_SECTIONS;

use crate::{
    analysis::{
        chapter::{
            phase::{Phase, PhaseLane},
            run::Run,
        },
        errors::ErrorGroups,
        message::RunOutcome,
        pattern::Patterns,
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
    /// The markers' drafts, if the outline is not complete with them alone.
    other_drafts: Option<Vec<SectionDraft>>,
}

/// What is known about a program's log when its outline is built.
pub struct ProgramStructure<'a> {
    pub patterns: &'a Patterns,
    pub errors: &'a ErrorGroups,
    pub runs: &'a [Run],
    pub lanes: &'a [PhaseLane],
    /// The phases of the runs, and the steady periods.
    pub phases: &'a [Phase],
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
        let has_work = drafts.iter().any(|draft| !matches!(draft.kind, SectionKind::Heading | SectionKind::Group));
        let mut sections = tree::build(drafts.clone(), index, has_clock);
        let verdict = if is_partial { None } else { run_verdict::decide(index, &sections) };
        // A step of a growing log that has not ended is still running.
        let verdict =
            verdict.filter(|verdict| !index.is_growing || verdict.line.is_some() || verdict.open_step.is_none());
        if verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed) {
            status::tolerate_failures(&mut sections);
        }
        let kind = LogKind::of(index, &sections, verdict);
        let other_drafts = (kind == LogKind::Program || !has_work).then_some(drafts);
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
            other_drafts,
        }
    }

    /// Replaces the sections with those of the log that an excerpt was taken from.
    pub fn adopt(&mut self, sections: Vec<Section>, tally: Option<TestTally>, has_clock: bool) {
        self.hidden_markers.retain(|line| sections.binary_search_by_key(line, |section| section.start).is_err());
        let (first_failure, hidden_markers) =
            (status::first_failure(&sections), std::mem::take(&mut self.hidden_markers));
        *self = Self { sections, hidden_markers, kind: self.kind, first_failure, tally, has_clock, ..Self::default() };
    }

    /// Adds a program's sections. Returns whether they are named by the log, so that another log can have the same.
    pub fn add_program_sections(&mut self, index: &Index, program: &ProgramStructure) -> bool {
        let Some(mut drafts) = self.other_drafts.clone() else { return true };
        let mut parts = phases::state_drafts(program.lanes, program.runs, index);
        // Where a collector has mixed the lines of several sources, a banner or a command heads none of them.
        if parts.is_empty()
            && program.runs.len() == 1
            && drafts.is_empty()
            && !index.stats.wrappers.has_prefix_columns()
        {
            parts = index.markers.plain_sections(&RefCell::new(index.reader()), !program.phases.is_empty());
        }
        let is_named_by_log = !parts.is_empty() || !drafts.is_empty();
        if parts.is_empty() {
            parts = program.phases.iter().map(phases::draft).collect();
        }
        drafts.extend(runs::drafts(program.runs, index, program.errors).into_iter().chain(parts));
        if drafts.is_empty() && self.has_clock {
            drafts = time_ranges::drafts(index, program.patterns);
        }
        self.sections = tree::build(drafts, index, self.has_clock);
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

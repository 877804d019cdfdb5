//! Builds a log's outline: one tree of sections, and whether the run failed.
//!
//! [`Outline::of`] takes drafts from the first source that has any: a tool's markers, phases, then plain headings or
//! restarts. A log with none of those gets [`sections_by_time`]. Either way, [`tree`] nests and measures the drafts.

mod batches;
mod phases;
mod restarts;
pub mod run_verdict;
mod status;
mod time_ranges;
mod tree;

use std::cell::RefCell;

use logpleat_model::{LineNo, RowKey, Section, SectionKind};

pub use run_verdict::RunVerdict;
pub use tree::MAX_SECTIONS;

use crate::{
    dialect::{DialectSections, SectionDraft},
    index::Index,
    lexicon::RunOutcome,
    pattern::Patterns,
    phase::PhaseLane,
};

/// A section shorter than this is not worth splitting off at a restart or at a time.
const MIN_PART_LINES: u32 = 15;

pub struct Outline {
    /// The tree in reading order. Each section comes before those inside it.
    pub sections: Vec<Section>,
    /// The marker lines that get no row outside raw mode, sorted.
    pub hidden_markers: Vec<LineNo>,
    /// The first line of each start of the program, if it started more than once.
    pub program_starts: Vec<LineNo>,
    pub verdict: Option<RunVerdict>,
    /// The row to open the log at, if a section failed.
    pub first_failure: Option<RowKey>,
}

impl Outline {
    /// With `is_partial`, the end of the log has not been read yet, so there is no verdict.
    pub fn of(index: &Index, patterns: &Patterns, lanes: &[PhaseLane], is_partial: bool) -> Self {
        let lines = RefCell::new(index.reader());
        let DialectSections { mut drafts, mut hidden_markers } = index.markers.sections(&lines);
        let mut program_starts = Vec::new();
        if drafts.is_empty() {
            drafts = phases::drafts(lanes, index);
        }
        if drafts.is_empty() {
            let headings = index.markers.plain_sections(&lines);
            let restarts = restarts::drafts(&headings, index, patterns);
            program_starts = restarts.iter().map(|run| run.start).collect();
            drafts = if restarts.is_empty() { headings } else { restarts };
        }
        let mut sections = tree::build(drafts, index);
        let verdict = if is_partial { None } else { run_verdict::decide(index, &sections) };
        if verdict.is_some_and(|verdict| verdict.outcome == RunOutcome::Passed) {
            status::tolerate_failures(&mut sections);
        }
        // A section's first line is never hidden, because the section's header is that line's row.
        hidden_markers.retain(|line| sections.binary_search_by_key(line, |section| section.start).is_err());
        hidden_markers.sort_unstable();
        Self { first_failure: status::first_failure(&sections), sections, hidden_markers, program_starts, verdict }
    }
}

/// Whether any section divides the log itself, as opposed to the text before or after it.
pub fn divides_log(sections: &[Section]) -> bool {
    sections.iter().any(|section| section.kind != SectionKind::Surround)
}

/// Returns sections for a log that [`Outline::of`] does not divide: the steady periods in `lanes`, or else time ranges.
pub fn sections_by_time(index: &Index, patterns: &Patterns, lanes: &[PhaseLane]) -> Vec<Section> {
    let mut drafts = phases::drafts(lanes, index);
    if drafts.is_empty() {
        drafts = time_ranges::drafts(index, patterns);
    }
    tree::build(drafts, index)
}

/// The first line and the title of each of a series of sections.
type PartStarts = Vec<(LineNo, String)>;

/// Returns a section from each start to the next, or none if there is only one start.
fn split_at(starts: PartStarts, index: &Index) -> Vec<SectionDraft> {
    if starts.len() < 2 {
        return Vec::new();
    }
    let ends = starts.iter().skip(1).map(|(start, _)| start - 1).chain([index.body().1]);
    let draft = |((start, title), end): (&(LineNo, String), LineNo)| {
        SectionDraft::new(SectionKind::Heading, title, *start, end)
    };
    starts.iter().zip(ends).map(draft).collect()
}

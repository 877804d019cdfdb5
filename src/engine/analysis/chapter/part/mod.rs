//! Divides a run into its parts: start-up, running and shutdown, named steps, and episodes.
//!
//! `proposal` offers each kind where the lines would bear it out, the models score the offers, `choose` keeps a
//! consistent set, and `extent` says where each ends.

mod burst;
mod choose;
mod extent;
mod proposal;
mod title;

use logpleat_model::LineNo;

pub use self::{
    extent::{START_UP, timed_until},
    title::title,
};
use super::{
    boundary::{Candidate, ChapterKind, ChapterModels, Features, Survey},
    run::Run,
};
use crate::{
    analysis::{errors::ErrorGroups, message::Cues, pattern::Patterns},
    read::{dialect::SectionDraft, index::Index},
};

struct Part<'a> {
    run: usize,
    candidate: &'a Candidate,
    kind: ChapterKind,
    burst_end: Option<LineNo>,
    /// These are set when the part is chosen.
    probability: f32,
    title: String,
}

impl Part<'_> {
    fn is_phase(&self) -> bool {
        matches!(self.kind, ChapterKind::Running | ChapterKind::Shutdown)
    }
}

pub struct PartFinder<'a> {
    pub index: &'a Index,
    pub patterns: &'a Patterns,
    pub errors: &'a ErrorGroups,
    pub survey: &'a Survey,
    /// The ranges of a tool's own sections, sorted and apart. No part begins inside one.
    pub marked: &'a [(LineNo, LineNo)],
    pub is_build: bool,
}

impl PartFinder<'_> {
    /// Returns the parts of all runs.
    pub fn find(&self, runs: &[Run], models: &ChapterModels) -> Vec<SectionDraft> {
        let mut scored = Vec::new();
        self.propose(runs, &mut Features::default(), |proposal, features| {
            let (run, candidate, burst_end) = (proposal.run, proposal.candidate, proposal.burst_end);
            let part = |kind| Part { run, candidate, kind, burst_end, probability: 0.0, title: String::new() };
            scored.extend(proposal.kinds.into_iter().map(|kind| (part(kind), models.odds(kind, &features.values))));
        });
        let chosen = self.choose(scored);
        let in_run = |parts: &[Part]| {
            let run = &runs[parts[0].run];
            let drafts = self.drafts(run, parts);
            // A log that does one thing has no outline. A build's one step still parts it from the set-up.
            let lead_in = if self.is_build { 0 } else { (run.end - run.start) / 10 };
            let is_all = |only: &SectionDraft| (only.start - run.start) + run.end.saturating_sub(only.end) <= lead_in;
            if matches!(&drafts[..], [only] if is_all(only)) { Vec::new() } else { drafts }
        };
        chosen.chunk_by(|one, other| one.run == other.run).flat_map(in_run).collect()
    }

    fn cues(&self, line: LineNo) -> Cues {
        self.patterns.of_line(self.index, line).map(|id| self.survey.habits_of(id).cues).unwrap_or_default()
    }

    fn family(&self, part: &Part) -> u32 {
        self.survey.habits_of(part.candidate.pattern).family
    }

    /// The first of a tool's sections that ends on this line or later.
    fn next_marked(&self, line: LineNo) -> Option<(LineNo, LineNo)> {
        self.marked.get(self.marked.partition_point(|range| range.1 < line)).copied()
    }
}

//! Divides a run into its parts: start-up, running and shutdown, named steps, and episodes.
//!
//! `proposal` offers each kind where the lines would bear it out, `features` describes the offers for the models, `choose` keeps a
//! consistent set, and `extent` says where each ends.

mod burst;
mod choose;
mod extent;
mod features;
mod proposal;
mod title;

use logpleat_model::LineNo;
use strum::VariantArray;

pub use self::{
    extent::{START_UP, timed_until},
    title::title,
};
use super::{
    boundary::{Candidate, ChapterKind, ChapterModels, Features, Survey},
    run::Run,
};
use crate::{
    analysis::{
        errors::ErrorGroups,
        message::{Cue, Cues},
        pattern::Patterns,
    },
    read::{dialect::SectionDraft, index::Index},
};

/// A step that is not sure to be a heading ends where another has these odds.
const MIN_DOUBTFUL_ODDS: f32 = 0.05;

/// A place where a part of one kind may begin.
pub struct Part<'a> {
    pub run: usize,
    pub candidate: &'a Candidate,
    pub kind: ChapterKind,
    /// The last line of an episode's burst.
    burst_end: Option<LineNo>,
    /// These are set when the part is chosen.
    probability: f32,
    title: String,
}

impl Part<'_> {
    fn is_phase(&self) -> bool {
        self.kind.is_phase()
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
        let mut features = Vec::from_iter(ChapterKind::VARIANTS.iter().map(|_| Features::default()));
        self.propose(runs, &mut features, |part, features| {
            let odds = models.odds(part.kind, &features.values);
            scored.push((part, odds));
        });
        let is_doubtful = |(part, odds): &&(Part, f32)| part.kind == ChapterKind::Step && *odds >= MIN_DOUBTFUL_ODDS;
        let doubtful: Vec<LineNo> = scored.iter().filter(is_doubtful).map(|(part, _)| part.candidate.line).collect();
        let chosen = self.choose(scored);
        let in_run = |parts: &[Part]| {
            let run = &runs[parts[0].run];
            let drafts = self.drafts(run, parts, &doubtful);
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

    /// Whether the line is a ruler, or stands over or under one.
    fn is_ruled(&self, line: LineNo) -> bool {
        (line.max(2) - 1..=self.index.columns.len().min(line + 1)).any(|line| self.cues(line).has(Cue::Ruler))
    }

    /// Whether the line is written as a heading.
    fn is_banner(&self, line: LineNo) -> bool {
        self.cues(line).has(Cue::Banner) || self.cues(line).has(Cue::Step) || self.is_ruled(line)
    }

    fn family(&self, part: &Part) -> u32 {
        self.survey.habits_of(part.candidate.pattern).family
    }

    /// The first of a tool's sections that ends on this line or later.
    fn next_marked(&self, line: LineNo) -> Option<(LineNo, LineNo)> {
        self.marked.get(self.marked.partition_point(|range| range.1 < line)).copied()
    }
}

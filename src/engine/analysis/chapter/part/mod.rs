//! Divides a run into its parts: start-up, running and shutdown, named steps, and what the log turns to at any other change.
//!
//! `proposal` offers each kind where the lines would bear it out. `features`, `presence` and `contrast` describe the offers
//! for the models, and `choose` keeps a consistent set. `change` names the changes, and `extent` says where each part ends.

mod change;
mod choose;
mod contrast;
mod episode;
mod extent;
mod features;
mod presence;
mod proposal;
mod title;

use logpleat_model::{LineNo, SortOn};
use strum::VariantArray;

use self::episode::Theme;
pub use self::{
    extent::timed_until,
    title::{RUNNING, SHUTDOWN, START_UP, is_from_title, title},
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

/// Parts within this many lines of a likelier one are at the same place.
const SAME_PLACE_LINES: LineNo = 3;

/// A part with its odds.
type Scored<'a> = (Part<'a>, f32);

/// A place where a part of one kind may begin.
pub struct Part<'a> {
    pub run: usize,
    pub candidate: &'a Candidate,
    pub kind: ChapterKind,
    /// The first line, which is the candidate's or near it.
    start: LineNo,
    /// These are set when the part is chosen. Only a change has a theme, which makes it an episode.
    probability: f32,
    title: String,
    theme: Option<Theme>,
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
    /// The lines that open and close each operation, sorted.
    pub operations: &'a [(LineNo, LineNo)],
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
        let (changes, mut others): (Vec<_>, Vec<_>) =
            scored.into_iter().partition(|(part, _)| part.kind == ChapterKind::Change);
        for scored in others.iter_mut().filter(|_| !self.is_build) {
            scored.1 = self.odds_in_program(&runs[scored.0.run], scored, &changes);
        }
        let [mut changes, mut others] = [changes, others].map(|scored| self.choose(scored));
        // A phase that is in doubt is still a change, whose title claims less.
        let doubtful = others.extract_if(.., |part| part.is_phase() && !self.is_borne_out(&runs[part.run], part));
        changes.extend(doubtful.map(|part| Part { kind: ChapterKind::Change, ..part }));
        changes.sort_on(|part| part.start);
        let [mut changes, mut others] = [changes, others].map(|parts| parts.into_iter().peekable());
        let in_run = |(at, run): (usize, &Run)| {
            let [changes, mut parts] = [&mut changes, &mut others]
                .map(|all| Vec::from_iter(std::iter::from_fn(|| all.next_if(|part| part.run == at))));
            self.name_changes(run, changes, &mut parts);
            let drafts = self.drafts(run, &parts);
            // A log that does one thing has no outline. A build's one named step still parts it from the set-up.
            let is_all = |only: &SectionDraft| {
                let is_named_step = self.is_build && parts.iter().any(|part| part.title == only.title);
                let lead_in = if is_named_step { 0 } else { (run.end - run.start) / 10 };
                (only.start - run.start) + run.end.saturating_sub(only.end) <= lead_in
            };
            if matches!(&drafts[..], [only] if is_all(only)) { Vec::new() } else { drafts }
        };
        runs.iter().enumerate().flat_map(in_run).collect()
    }

    /// The last line of the operation that begins on `line`, if the log says that it is over.
    fn closed_on(&self, line: LineNo) -> Option<LineNo> {
        let at = self.operations.binary_search_by_key(&line, |operation| operation.0).ok()?;
        Some(self.index.columns.record_end(self.operations[at].1))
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

    /// Ruled headings are one family, whatever their words.
    fn family(&self, part: &Part) -> u32 {
        if self.is_ruled(part.start) { u32::MAX } else { self.survey.habits_of(part.candidate.pattern).family }
    }

    /// The first of a tool's sections that ends on this line or later.
    fn next_marked(&self, line: LineNo) -> Option<(LineNo, LineNo)> {
        self.marked.get(self.marked.partition_point(|range| range.1 < line)).copied()
    }
}

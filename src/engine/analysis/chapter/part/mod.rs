//! Divides a run into its parts: start-up, running and shutdown, named steps, and episodes.
//!
//! The models score each candidate, and the likeliest of each place is chosen. `confirm` then keeps those that the
//! lines bear out, and `extent` says where each ends.

mod confirm;
mod extent;
mod title;

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashSet;
use logpleat_model::{LineNo, SortOn};

pub use self::{
    extent::{START_UP, timed_until},
    title::title,
};
use super::{
    boundary::{Candidate, ChapterKind, ChapterModels, Describer, Features, Survey},
    run::{Run, run_of},
};
use crate::{
    analysis::{
        message::Cues,
        pattern::{PatternId, Patterns},
    },
    read::{dialect::SectionDraft, index::Index},
};

/// The least probability of a step, and of an episode, which its lines must confirm.
const MIN_STEP: f32 = 0.23;
const MIN_EPISODE: f32 = 0.07;
/// The least probability of a part that has another sign: it is a run's likeliest phase, or one of a series of steps.
const MIN_WITH_SIGN: f32 = 0.03;
/// Candidates within this many records of a likelier one are the same place, unless they are of its series.
const SAME_PLACE_RECORDS: u32 = 3;
/// A shorter run is quicker to read than its parts.
const MIN_RUN_RECORDS: usize = 20;
/// With more runs than this, a run needs this many records to have parts.
const FEW_RUNS: usize = 3;
const MIN_RECORDS_AMONG_MANY_RUNS: usize = 200;

/// A candidate with the likeliest kind of part, and the probability that any begins there.
#[derive(Clone, Copy)]
struct Boundary<'a> {
    candidate: &'a Candidate,
    kind: ChapterKind,
    probability: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum PartKind {
    Running,
    Shutdown,
    /// A message keeps coming, first on this line.
    Episode(LineNo),
    Step,
    /// Something changes that has no name, so the step before ends and nothing begins.
    Unnamed,
}

struct Part<'a> {
    candidate: &'a Candidate,
    kind: PartKind,
    title: String,
}

pub struct PartFinder<'a> {
    pub index: &'a Index,
    pub patterns: &'a Patterns,
    pub survey: &'a Survey,
    pub is_build: bool,
}

impl<'a> PartFinder<'a> {
    /// Returns the candidates of a run, and its records.
    fn within(&self, run: &Run) -> (&'a [Candidate], Range<u32>) {
        let all = &self.survey.candidates;
        let [first, end] = [run.start, run.end + 1].map(|line| all.partition_point(|candidate| candidate.line < line));
        let record = |at: usize| all.get(at).map_or(self.survey.records, |candidate| candidate.record);
        (&all[first..end], record(first)..record(end))
    }

    /// Calls `each` with the features of each candidate in those of the runs that may have parts.
    pub fn describe(&self, runs: &[Run], features: &mut Features, mut each: impl FnMut(&'a Candidate, &mut Features)) {
        let mut describer = Describer::new(self.index, self.patterns, self.survey, self.is_build);
        let min_records = if runs.len() > FEW_RUNS { MIN_RECORDS_AMONG_MANY_RUNS } else { MIN_RUN_RECORDS };
        for (candidates, records) in
            runs.iter().map(|run| self.within(run)).filter(|(_, records)| records.len() >= min_records)
        {
            let mut seen = Cues::default();
            for candidate in candidates {
                describer.describe(candidate, features);
                describer.describe_in_run(candidate, records.clone(), seen, features);
                each(candidate, features);
                seen = seen.with(self.survey.habits_of(candidate.pattern).cues);
            }
        }
    }

    /// Returns the parts of all runs. None begins inside a section of `marked`, which must be sorted and apart.
    pub fn find(&self, runs: &[Run], marked: &[(LineNo, LineNo)], models: &ChapterModels) -> Vec<SectionDraft> {
        let is_marked = |line: LineNo| {
            marked.get(marked.partition_point(|range| range.1 < line)).is_some_and(|range| range.0 <= line)
        };
        let kinds = [ChapterKind::Step, ChapterKind::Episode, ChapterKind::Running, ChapterKind::Shutdown];
        let mut scored: Vec<Boundary> = Vec::new();
        self.describe(runs, &mut Features::default(), |candidate, features| {
            let scores = kinds.map(|kind| (kind, models.probability(kind, &features.values)));
            let (kind, _) =
                scores.into_iter().fold(scores[0], |best, score| if score.1 > best.1 { score } else { best });
            let boundary = Boundary { candidate, kind, probability: scores.iter().map(|score| score.1).sum() };
            scored.extend((boundary.probability >= MIN_WITH_SIGN && !is_marked(candidate.line)).then_some(boundary));
        });
        let chosen = self.choose(runs, scored);
        let strays = self.stray_words(&chosen);
        let in_run = |run: &Run| {
            let [first, end] =
                [run.start, run.end + 1].map(|line| chosen.partition_point(|boundary| boundary.candidate.line < line));
            let drafts = self.drafts(run, &self.confirm(run, &chosen[first..end], &strays), marked);
            // A log that does one thing has no outline. A build's one step still parts it from the set-up.
            let lead_in = if self.is_build { 0 } else { (run.end - run.start) / 10 };
            let is_all = |only: &SectionDraft| (only.start - run.start) + run.end.saturating_sub(only.end) <= lead_in;
            if matches!(&drafts[..], [only] if is_all(only)) { Vec::new() } else { drafts }
        };
        runs.iter().flat_map(in_run).collect()
    }

    fn pattern(&self, line: LineNo) -> Option<PatternId> {
        self.patterns.of_line(self.index, line)
    }

    fn cues(&self, line: LineNo) -> Cues {
        self.pattern(line).map(|id| self.survey.habits_of(id).cues).unwrap_or_default()
    }

    fn family(&self, candidate: &Candidate) -> u32 {
        self.survey.habits_of(candidate.pattern).family
    }

    /// Keeps the likeliest boundary of each place, in order.
    fn choose(&self, runs: &[Run], mut scored: Vec<Boundary<'a>>) -> Vec<Boundary<'a>> {
        scored.sort_on(|boundary| !boundary.probability.to_bits());
        let (mut chosen, mut series, mut phases) =
            (BTreeMap::<u32, Boundary>::new(), HashSet::default(), HashSet::default());
        for boundary @ Boundary { candidate, kind, probability } in scored {
            let (family, record, phase) =
                (self.family(candidate), candidate.record, (run_of(runs, candidate.line).start, kind as u8));
            let mut near = chosen.range(record.saturating_sub(SAME_PLACE_RECORDS)..=record + SAME_PLACE_RECORDS);
            let is_taken =
                near.any(|(&other, near)| self.family(near.candidate) != family || other.abs_diff(record) < 2);
            let is_likely = match kind {
                ChapterKind::Running | ChapterKind::Shutdown if !phases.contains(&phase) => true,
                ChapterKind::Episode => probability >= MIN_EPISODE,
                _ => probability >= MIN_STEP || (kind == ChapterKind::Step && series.contains(&family)),
            };
            if is_likely && !is_taken {
                chosen.insert(record, boundary);
                phases.insert(phase);
                let is_heading = self.is_build || self.cues(candidate.line).is_heading();
                series.extend((kind == ChapterKind::Step && is_heading).then_some(family));
            }
        }
        chosen.into_values().collect()
    }
}

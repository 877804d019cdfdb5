//! Proposes each kind of part only where the lines would bear it out.

use logpleat_model::{LineNo, Millis};

use super::{Part, PartFinder, features::RunSoFar, presence::Presence};
use crate::analysis::{
    chapter::{
        boundary::{Candidate, ChapterKind, Describer, Features},
        run::Run,
    },
    message::{Cue, Event},
};

/// A shorter run is quicker to read than its parts.
const MIN_RUN_LINES: LineNo = 20;
/// With more runs than this, a run needs this many lines to have parts.
const FEW_RUNS: usize = 3;
const MIN_LINES_AMONG_MANY_RUNS: LineNo = 200;
/// A sign of readiness or of stopping comes at most this often in a run.
const MAX_SIGNS_IN_RUN: usize = 8;
/// The least probability that a message announces readiness, if it has a usual phrase for that and if not.
const MIN_READY: [f32; 2] = [0.15, 0.4];
/// A shutdown has at most this many records, and at most so many in a row that say nothing of stopping.
const MAX_SHUTDOWN_RECORDS: usize = 2000;
const MAX_SHUTDOWN_GAP: usize = 30;
/// A program that fails this soon after a sign of readiness never ran.
const MIN_RUNNING_TIME: Millis = 5000;
/// The lines after a step in which its source must go on writing.
const INTERLEAVED_LINES: usize = 10;
/// In them it may change this often.
const MAX_SOURCE_CHANGES: usize = 2;

impl<'a> PartFinder<'a> {
    /// Calls `each` with every proposal, in order. `features` has a buffer for each kind, and then holds the part's.
    pub fn propose(&self, runs: &[Run], features: &mut [Features], mut each: impl FnMut(Part<'a>, &Features)) {
        let mut describer = Describer::new(self.index, self.patterns, self.survey, self.is_build);
        let mut presence = Presence::default();
        let min_lines = if runs.len() > FEW_RUNS { MIN_LINES_AMONG_MANY_RUNS } else { MIN_RUN_LINES };
        for (at, run) in runs.iter().enumerate().filter(|(_, run)| run.end + 1 - run.start >= min_lines) {
            let (mut so_far, stopping) = (self.begin(run), self.stopping(run));
            let contrasts = (!self.is_build).then(|| {
                self.survey_run(run, &mut presence);
                self.contrasts(run, so_far.candidates, &presence)
            });
            while let Some(candidate) = so_far.candidates.get(so_far.at) {
                for kind in self.kinds(candidate, &so_far, stopping, runs.len()) {
                    let features = &mut features[kind as usize];
                    describer.describe(candidate, kind, features);
                    self.describe(&so_far, kind, features);
                    if let Some(contrasts) = contrasts.as_ref().filter(|_| kind == ChapterKind::Change) {
                        contrasts.describe(so_far.candidates, so_far.at, features);
                        self.describe_presence(&presence, run, candidate.line, features);
                    }
                    let (title, theme) = Default::default();
                    each(
                        Part { run: at, candidate, kind, start: candidate.line, probability: 0.0, title, theme },
                        features,
                    );
                }
                self.advance(&mut so_far);
            }
        }
    }

    /// The earliest line from which a run keeps saying that it stops, if one message says so outright.
    fn stopping(&self, run: &Run) -> Option<LineNo> {
        let (mut first, mut gap, mut is_outright) = (None, 0, false);
        for line in self.index.records(run.start..=run.end.min(self.index.body().1)).rev().take(MAX_SHUTDOWN_RECORDS) {
            let habits = self.survey.habits_of(self.patterns.of_line(self.index, line)?);
            is_outright |= habits.says_stop();
            if habits.hints(Event::Stop) || habits.hints(Event::Stopped) {
                (first, gap) = (Some(line), 0);
            } else if habits.says(Event::Start) || habits.says(Event::Ready) {
                break;
            } else if habits.urgency == 0 {
                gap += 1;
            }
            if gap > MAX_SHUTDOWN_GAP {
                break;
            }
        }
        first.filter(|_| is_outright)
    }

    /// The time from a line to the end of its run.
    pub(super) fn time_left(&self, line: LineNo, run: &Run) -> Option<Millis> {
        self.index.columns.time(line).zip(run.times).map(|(time, (_, end))| end - time)
    }

    fn kinds(
        &self,
        candidate: &Candidate,
        so_far: &RunSoFar,
        stopping: Option<LineNo>,
        runs: usize,
    ) -> impl Iterator<Item = ChapterKind> + use<> {
        let (RunSoFar { run, records, .. }, line) = (so_far, candidate.line);
        let habits = self.survey.habits_of(candidate.pattern);
        let is_marked = self.next_marked(line).is_some_and(|marked| marked.0 <= line);
        let fails_at_once =
            run.last_error().is_some() && self.time_left(line, run).is_some_and(|left| left < MIN_RUNNING_TIME);
        // A message that comes all the time says nothing of the program's life.
        let is_rare = self.patterns.get(candidate.pattern).count as usize <= runs * MAX_SIGNS_IN_RUN;
        let is_program = !self.is_build && line > run.start && is_rare;
        let least_ready = if habits.cues.has(Cue::Ready) { MIN_READY[0] } else { MIN_READY[1] };
        let is_ready = habits.announces.chance(Event::Ready) >= least_ready && habits.urgency == 0;
        let is_stopping = stopping.is_some_and(|stopping| line >= stopping)
            && (habits.says(Event::Stop) || (habits.hints(Event::Stop) && records.end - candidate.record > 2));
        let is_named =
            (habits.hints(Event::Step) || self.is_ruled(line)) && (self.is_build || !habits.cues.has(Cue::Start));
        let may_begin = [
            (ChapterKind::Change, !self.is_build),
            (ChapterKind::Running, is_program && is_ready && !fails_at_once),
            (ChapterKind::Shutdown, is_program && is_stopping),
            (
                ChapterKind::Step,
                is_named
                    && (habits.urgency == 0 || habits.cues.has(Cue::Command) || habits.cues.has(Cue::Banner))
                    && !self.is_silent(line)
                    && !self.is_interleaved(line)
                    && !self.is_progress(candidate),
            ),
        ];
        // Only a change is the same when it is read backwards.
        let is_backwards = self.index.profile.timing.is_newest_first;
        let is_proposed =
            move |(kind, may)| (may && !is_marked && (kind == ChapterKind::Change || !is_backwards)).then_some(kind);
        may_begin.into_iter().filter_map(is_proposed)
    }

    /// Whether a line is one of three steps in a row in a report of progress.
    fn is_progress(&self, candidate: &Candidate) -> bool {
        let (line, habits) = (candidate.line, self.survey.habits_of(candidate.pattern));
        let is_kin = |&line: &LineNo| {
            self.patterns.of_line(self.index, line).is_some_and(|id| self.survey.habits_of(id).family == habits.family)
        };
        let before = (1..line).rev().take(2).take_while(is_kin).count();
        habits.cues.has(Cue::Step)
            && before + (line + 1..=self.index.columns.len()).take(1).take_while(is_kin).count() >= 2
    }

    /// Whether a command is followed at once by another, so that it heads no output.
    fn is_silent(&self, line: LineNo) -> bool {
        line < self.index.columns.len() && [line, line + 1].iter().all(|&line| self.cues(line).has(Cue::Command))
    }

    /// Whether other sources write between the records from this one on, so that it heads none of them.
    fn is_interleaved(&self, line: LineNo) -> bool {
        let next = (line + 1..=self.index.columns.len()).take(INTERLEAVED_LINES);
        next.filter(|&line| self.index.columns.has_new_source(line)).count() > MAX_SOURCE_CHANGES
    }
}

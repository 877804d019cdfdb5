//! Keeps a consistent set of the scored proposals.

use std::collections::BTreeMap;

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis, SortOn};

use super::{Part, PartFinder, SAME_PLACE_LINES, Scored};
use crate::analysis::{
    chapter::{
        boundary::{ChapterKind, probability},
        run::Run,
    },
    message::{Cue, Event},
};

/// The least probability of a shutdown whose line says so outright, and of one whose line only hints at it.
const MIN_SHUTDOWN: [f32; 2] = [0.1, 0.2];
/// The least probability of any other.
const MIN_STEP: f32 = 0.2;
const MIN_RUNNING: f32 = 0.2;
const MIN_CHANGE: f32 = 0.08;
/// A phase needs this probability for its name, unless its line has a usual phrase for it.
const MIN_SURE_PHASE: f32 = 0.4;
/// It needs that phrase too if the run's source changes more often than this.
const MAX_SOURCE_TURNS: usize = 10;
/// A usual phrase for readiness counts only if the announcement model gives it this probability too.
const MIN_SURE_READY: f32 = 0.4;
/// A program that is older than this is no longer starting.
const MAX_START_UP: Millis = 900_000;
/// Changes within this many lines of a likelier one are the same.
const SAME_CHANGE_LINES: LineNo = 5;
/// Work that the log says is over has even odds if it has this many lines, and one part in so many of the run's.
const MIN_CLOSED_LINES: LineNo = 8;
const CLOSED_DIVISOR: LineNo = 50;
/// The places at which a phase may begin support each other within this many lines.
const NEAR_LINES: LineNo = 5;
/// A message with this many records at most may open the rounds of some work. Its likeliest record speaks for the others.
const MAX_ROUNDS: usize = 16;
/// This many records on each side of a sign of stopping show whether anything changed.
const COMPARED_RECORDS: usize = 30;

/// The highest odds of a change at the same place as `line`. `changes` are in order.
fn odds_of_change(changes: &[Scored], line: LineNo) -> f32 {
    let near = changes[changes.partition_point(|change| change.0.start + SAME_PLACE_LINES < line)..].iter();
    near.take_while(|change| change.0.start <= line + SAME_PLACE_LINES).map(|change| change.1).fold(0.0, f32::max)
}

fn mean(members: &[Scored]) -> f32 {
    members.iter().map(|member| probability(member.1)).sum::<f32>() / members.len() as f32
}

/// A message begins a part each time or never, or else one part would hold the others. Its family has a say too.
fn judge_series(mut members: Vec<Scored>) -> Vec<Part> {
    let family = mean(&members);
    members.sort_on(|member| member.0.candidate.pattern);
    for alike in members.chunk_by_mut(|one, other| one.0.candidate.pattern == other.0.candidate.pattern) {
        let best = probability(alike.iter().map(|member| member.1).fold(0.0, f32::max));
        let own = if alike.len() <= MAX_ROUNDS { f32::midpoint(best, mean(alike)) } else { mean(alike) };
        alike.iter_mut().for_each(|member| member.0.probability = f32::midpoint(own, family));
    }
    members.into_iter().map(|member| member.0).collect()
}

/// Returns the likeliest of places that compete, with the probability that the part begins about there.
fn winner(mut members: Vec<Scored>) -> Part {
    members.sort_on(|member| !member.1.to_bits());
    let odds = |reach: LineNo| -> f32 {
        let is_near = |other: &&Scored| other.0.start.abs_diff(members[0].0.start) <= reach;
        members.iter().filter(is_near).map(|member| member.1).sum()
    };
    Part { probability: odds(NEAR_LINES) / (1.0 + odds(LineNo::MAX)), ..members.swap_remove(0).0 }
}

impl<'a> PartFinder<'a> {
    /// A program announces much that leads nowhere, so its words need a second sign. It is running if its log changes there.
    /// A step is written as a heading, or the log says when it is over. A passing remark would seem to name all that follows it.
    pub(super) fn odds_in_program(&self, run: &Run, (part, own): &Scored, changes: &[Scored]) -> f32 {
        let closed_lines = MIN_CLOSED_LINES.max((run.end - run.start) / CLOSED_DIVISOR);
        let is_closed = || {
            self.is_rare(part)
                && !self.cues(part.start).has(Cue::Ready)
                && self.closed_on(part.start).is_some_and(|end| (part.start + closed_lines..=run.end).contains(&end))
        };
        match part.kind {
            ChapterKind::Running => own * odds_of_change(changes, part.start),
            ChapterKind::Step if is_closed() => own.max(1.0),
            ChapterKind::Step if !self.is_heading(part.start) => 0.0,
            ChapterKind::Step if self.cues(part.start).has(Cue::Step) => {
                own.max((own * odds_of_change(changes, part.start)).sqrt())
            }
            _ => *own,
        }
    }

    /// Whether a phase is the whole program's, and not that of one of its jobs or of another program in the log.
    pub(super) fn is_borne_out(&self, run: &Run, phase: &Part) -> bool {
        let (habits, is_running) = (self.survey.habits_of(phase.candidate.pattern), phase.kind == ChapterKind::Running);
        let is_outright = match is_running {
            true => habits.cues.has(Cue::Ready) && habits.announces.chance(Event::Ready) >= MIN_SURE_READY,
            false => habits.cues.has(Cue::Shutdown),
        };
        let mut turns = (run.start..=run.end).filter(|&line| self.index.columns.has_new_source(line));
        let last_time = (run.start..=phase.start).rev().find_map(|line| self.index.columns.time(line));
        let first_time = (run.start..=phase.start).find_map(|line| self.index.columns.time(line));
        (is_outright || (phase.probability >= MIN_SURE_PHASE && turns.nth(MAX_SOURCE_TURNS).is_none()))
            && !(is_running && last_time.zip(first_time).is_some_and(|(last, first)| last - first > MAX_START_UP))
    }

    /// Takes each part with its odds, and returns the chosen ones in order.
    #[inline(never)]
    pub(super) fn choose(&self, scored: Vec<Scored<'a>>) -> Vec<Part<'a>> {
        // A run has each phase once at most, so its places compete.
        let group = |part: &Part| match part.kind {
            ChapterKind::Step => (part.kind as u8, part.run, self.family(part)),
            // A rare message may open each round of the work. Trouble is a change only where it sets in.
            ChapterKind::Change if self.is_rare(part) && self.survey.habits_of(part.candidate.pattern).urgency == 0 => {
                (part.kind as u8, part.run, !part.candidate.pattern)
            }
            ChapterKind::Change => (part.kind as u8, part.run, part.start),
            _ => (part.kind as u8, part.run, 0),
        };
        let mut groups = HashMap::<_, Vec<Scored>>::default();
        scored.into_iter().for_each(|(part, odds)| groups.entry(group(&part)).or_default().push((part, odds)));
        let mut likely: Vec<Part> = groups.into_values().flat_map(|members| self.likely(members)).collect();
        likely.sort_on(|part| (!part.is_phase(), !part.probability.to_bits(), part.start, part.kind as u8));
        let mut chosen = BTreeMap::<LineNo, Part>::new();
        for part in likely {
            let line = part.start;
            let reach = if part.kind == ChapterKind::Change { SAME_CHANGE_LINES } else { SAME_PLACE_LINES };
            // Work that is over before the next begins is in another place, however near.
            // So is a step that another of its series follows.
            let is_apart = |other: &Part| {
                self.closed_on(other.start.min(line)).is_some_and(|end| end < other.start.max(line))
                    || (self.is_declared_step(other)
                        && self.is_declared_step(&part)
                        && self.family(other) == self.family(&part))
            };
            if chosen.range(line.saturating_sub(reach)..=line + reach).all(|(_, other)| is_apart(other))
                && let Some(title) = self.title_of(&part)
            {
                chosen.insert(line, Part { title, ..part });
            }
        }
        chosen.into_values().collect()
    }

    /// Whether a step's line calls itself a step, as "Step 3/11" does.
    fn is_declared_step(&self, part: &Part) -> bool {
        part.kind == ChapterKind::Step && self.cues(part.start).has(Cue::Step)
    }

    /// Whether a line is the command that a package manager prints under its script's name.
    pub(super) fn is_script(&self, line: LineNo) -> bool {
        line > 1 && self.cues(line).has(Cue::Command) && is_match!(self.index.example(line - 1), r"^> \S+@\S* \S")
    }

    fn is_rare(&self, part: &Part) -> bool {
        self.patterns.get(part.candidate.pattern).count as usize <= MAX_ROUNDS
    }

    fn likely(&self, members: Vec<Scored<'a>>) -> Vec<Part<'a>> {
        let kind = members[0].0.kind;
        let mut parts = if kind.is_phase() { vec![winner(members)] } else { judge_series(members) };
        // A series whose lines call themselves steps has no gaps, or else one step would hold the next.
        let is_series =
            parts.iter().filter(|part| self.is_declared_step(part) && part.probability >= MIN_STEP).count() > 1;
        parts.retain(|part| match kind {
            ChapterKind::Running => part.probability >= MIN_RUNNING,
            ChapterKind::Step if is_series && self.is_declared_step(part) => true,
            ChapterKind::Step => part.probability >= MIN_STEP || (self.is_build && self.is_script(part.start)),
            ChapterKind::Shutdown => {
                let is_hint = !self.survey.habits_of(part.candidate.pattern).says(Event::Stop);
                part.probability >= MIN_SHUTDOWN[usize::from(is_hint)] && !self.goes_on_as_before(part.start)
            }
            _ => part.probability >= MIN_CHANGE,
        });
        parts
    }

    /// Whether nearly all the messages after a line also came just before it.
    fn goes_on_as_before(&self, line: LineNo) -> bool {
        let pattern = |line: LineNo| self.patterns.of_line(self.index, line);
        let before: Vec<_> = self.index.records(1..=line - 1).rev().take(COMPARED_RECORDS).map(pattern).collect();
        let after = self.index.records(line + 1..=self.index.columns.len()).take(COMPARED_RECORDS);
        10 * after.filter(|&line| before.contains(&pattern(line))).count() >= 9 * COMPARED_RECORDS
    }
}

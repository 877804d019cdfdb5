//! Keeps a consistent set of the scored proposals.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use logpleat_model::{LineNo, SortOn};

use super::{Part, PartFinder, SAME_PLACE_LINES, Scored};
use crate::analysis::{
    chapter::{
        boundary::{ChapterKind, probability},
        run::Run,
    },
    message::{Cue, Event},
};

/// The least probability of a part whose line says outright what it is, and of one whose line only hints at that.
const MIN_SHUTDOWN: [f32; 2] = [0.1, 0.2];
const MIN_STEP: [f32; 2] = [0.2, 0.35];
const MIN_RUNNING: f32 = 0.2;
const MIN_CHANGE: f32 = 0.08;
/// Changes within this many lines of a likelier one are the same.
const SAME_CHANGE_LINES: LineNo = 5;
/// A step in a program's log has this many times the geometric mean of its own odds and those of a change there.
const STEP_ODDS_FACTOR: f32 = 2.5;
/// Work that a twin closes has even odds if it has this many lines, and one part in so many of the run's.
const MIN_CLOSED_LINES: LineNo = 8;
const CLOSED_DIVISOR: LineNo = 50;
/// The places at which a phase may begin support each other within this many lines.
const NEAR_LINES: LineNo = 5;
/// The likeliest of a message's records speaks for the others if they are this few.
const MAX_SERIES_STEPS: usize = 20;
/// Messages are a series of steps if they have this many names.
const MIN_SERIES_NAMES: usize = 3;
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

/// A message begins a step each time or never, or else one step would hold the others. Its family has a say too.
fn judge_series(mut members: Vec<Scored>) -> Vec<Part> {
    let family = mean(&members);
    members.sort_on(|member| member.0.candidate.pattern);
    for alike in members.chunk_by_mut(|one, other| one.0.candidate.pattern == other.0.candidate.pattern) {
        let best = probability(alike.iter().map(|member| member.1).fold(0.0, f32::max));
        let own = if alike.len() <= MAX_SERIES_STEPS { f32::midpoint(best, mean(alike)) } else { mean(alike) };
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
    /// A step may also call itself one, or have a twin that closes it.
    pub(super) fn odds_in_program(&self, run: &Run, (part, own): &Scored, changes: &[Scored]) -> f32 {
        let change = odds_of_change(changes, part.start);
        match part.kind {
            ChapterKind::Step => {}
            ChapterKind::Running => return own * change,
            _ => return *own,
        }
        let with_change = STEP_ODDS_FACTOR * (own * change).sqrt();
        let is_outright = self.is_banner(part.start) || self.survey.habits_of(part.candidate.pattern).says(Event::Step);
        let odds = match self.is_logged() {
            true if self.cues(part.start).has(Cue::Step) => with_change.max(*own),
            true if is_outright => with_change,
            // A passing remark would seem to name all that follows it.
            true => 0.0,
            false => *own,
        };
        let closed_lines = MIN_CLOSED_LINES.max((run.end - run.start) / CLOSED_DIVISOR);
        let is_closed = self.patterns.get(part.candidate.pattern).count as usize <= MAX_SERIES_STEPS
            && !self.cues(part.start).has(Cue::Ready)
            && self.twin(part.candidate).is_some_and(|twin| (part.start + closed_lines..=run.end).contains(&twin.line));
        odds.max(f32::from(is_closed))
    }

    /// Takes each part with its odds, and returns the chosen ones in order.
    #[inline(never)]
    pub(super) fn choose(&self, scored: Vec<Scored<'a>>) -> Vec<Part<'a>> {
        // A run has each phase once at most, so its places compete.
        let group = |part: &Part| match part.kind {
            ChapterKind::Step => (part.kind as u8, part.run, self.family(part)),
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
            if chosen.range(line.saturating_sub(reach)..=line + reach).next().is_none()
                && let Some(title) = self.title_of(&part)
            {
                chosen.insert(line, Part { title, ..part });
            }
        }
        chosen.into_values().collect()
    }

    fn likely(&self, members: Vec<Scored<'a>>) -> Vec<Part<'a>> {
        let kind = members[0].0.kind;
        let mut parts = if kind == ChapterKind::Step { judge_series(members) } else { vec![winner(members)] };
        let names = parts
            .iter()
            .filter(|part| part.probability >= MIN_STEP[0])
            .map(|part| self.index.columns.shape(part.start));
        let is_series = names.collect::<HashSet<_>>().len() >= MIN_SERIES_NAMES;
        parts.retain(|part| {
            let habits = self.survey.habits_of(part.candidate.pattern);
            let (least, is_outright) = match kind {
                ChapterKind::Running => ([MIN_RUNNING; 2], true),
                ChapterKind::Shutdown => (MIN_SHUTDOWN, habits.says(Event::Stop)),
                ChapterKind::Step => {
                    (MIN_STEP, self.is_build || is_series || self.is_banner(part.start) || habits.says(Event::Step))
                }
                _ => ([MIN_CHANGE; 2], true),
            };
            part.probability >= least[usize::from(!is_outright)]
                && !(kind == ChapterKind::Shutdown && self.goes_on_as_before(part.start))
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

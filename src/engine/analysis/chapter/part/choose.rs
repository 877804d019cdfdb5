//! Keeps a consistent set of the scored proposals.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use logpleat_model::{LineNo, SortOn};

use super::{Part, PartFinder};
use crate::analysis::{
    chapter::boundary::{ChapterKind, probability},
    message::{Event, Message},
};

/// The least probability of a part whose line says outright what it is, and of one whose line only hints at that.
const MIN_RUNNING: [f32; 2] = [0.1, 0.4];
const MIN_SHUTDOWN: [f32; 2] = [0.1, 0.2];
const MIN_STEP: [f32; 2] = [0.16, 0.35];
const MIN_EPISODE: f32 = 0.1;
/// Parts within this many lines of a likelier one are at the same place.
const SAME_PLACE_LINES: LineNo = 3;
/// The places at which a phase may begin support each other within this many lines.
const NEAR_LINES: LineNo = 5;
/// Two episodes are one if they share this much of their lines.
const MAX_OVERLAP: f32 = 0.5;
/// The likeliest of a message's records speaks for the others if they are this few.
const MAX_SERIES_STEPS: usize = 20;
/// Messages are a series of steps if they have this many names.
const MIN_SERIES_NAMES: usize = 3;
/// This many records on each side of a sign of stopping show whether anything changed.
const COMPARED_RECORDS: usize = 30;

type Scored<'a> = (Part<'a>, f32);

/// The share of the lines of two ranges that lie in both.
fn overlap(one: (LineNo, LineNo), other: (LineNo, LineNo)) -> f32 {
    let shared = (one.1.min(other.1) + 1).saturating_sub(one.0.max(other.0));
    shared as f32 / (one.1.max(other.1) + 1 - one.0.min(other.0)) as f32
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
        let is_near = |other: &&Scored| other.0.candidate.line.abs_diff(members[0].0.candidate.line) <= reach;
        members.iter().filter(is_near).map(|member| member.1).sum()
    };
    Part { probability: odds(NEAR_LINES) / (1.0 + odds(LineNo::MAX)), ..members.swap_remove(0).0 }
}

impl<'a> PartFinder<'a> {
    /// Takes each part with its odds, and returns the chosen ones in order.
    #[inline(never)]
    pub(super) fn choose(&self, scored: Vec<Scored<'a>>) -> Vec<Part<'a>> {
        // A run has each phase once at most, so its places compete.
        let group = |part: &Part| match part.kind {
            ChapterKind::Step => (part.kind as u8, part.run, self.family(part)),
            ChapterKind::Episode => (part.kind as u8, part.run, part.candidate.line),
            _ => (part.kind as u8, part.run, 0),
        };
        let mut groups = HashMap::<_, Vec<Scored>>::default();
        scored.into_iter().for_each(|(part, odds)| groups.entry(group(&part)).or_default().push((part, odds)));
        let mut likely: Vec<Part> = groups.into_values().flat_map(|members| self.likely(members)).collect();
        likely.sort_on(|part| {
            (!part.is_phase(), self.is_routine(part), !part.probability.to_bits(), part.candidate.line, part.kind as u8)
        });
        let (mut chosen, mut episodes) = (BTreeMap::<(LineNo, bool), Part>::new(), HashMap::<_, Vec<_>>::default());
        for part in likely {
            let (line, is_episode) = (part.candidate.line, part.kind == ChapterKind::Episode);
            let mut near =
                chosen.range((line.saturating_sub(SAME_PLACE_LINES), false)..=(line + SAME_PLACE_LINES, true));
            // Trouble may set in as soon as a phase or a step begins.
            let may_follow = |other: &Part| {
                is_episode && !self.is_routine(&part) && other.kind != part.kind && other.candidate.line <= line
            };
            let (lines, episodes) = (part.burst_end.map(|end| (line, end)), episodes.entry(part.run).or_default());
            if near.all(|(_, other)| may_follow(other))
                && lines.is_none_or(|lines| episodes.iter().all(|&other| overlap(lines, other) <= MAX_OVERLAP))
                && let Some(title) = self.title_of(&part)
            {
                episodes.extend(lines);
                chosen.insert((line, is_episode), Part { title, ..part });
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
            .map(|part| self.index.columns.shape(part.candidate.line));
        let is_series = names.collect::<HashSet<_>>().len() >= MIN_SERIES_NAMES;
        parts.retain(|part| {
            let habits = self.survey.habits_of(part.candidate.pattern);
            let (least, is_outright) = match kind {
                ChapterKind::Running => (MIN_RUNNING, habits.says(Event::Ready)),
                ChapterKind::Shutdown => (MIN_SHUTDOWN, habits.says(Event::Stop)),
                ChapterKind::Step => (
                    MIN_STEP,
                    self.is_build || is_series || self.is_banner(part.candidate.line) || habits.says(Event::Step),
                ),
                _ => ([MIN_EPISODE; 2], true),
            };
            part.probability >= least[usize::from(!is_outright)]
                && !(kind == ChapterKind::Shutdown && self.goes_on_as_before(part.candidate.line))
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

    pub(super) fn is_routine(&self, part: &Part) -> bool {
        part.kind == ChapterKind::Episode && !Message::at(self.index, part.candidate.line).is_warning_or_failure()
    }
}

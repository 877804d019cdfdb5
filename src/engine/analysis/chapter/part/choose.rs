//! Keeps a consistent set of the scored proposals.

use std::collections::BTreeMap;

use foldhash::HashMap;
use logpleat_model::{LineNo, SortOn};

use super::{Part, PartFinder};
use crate::analysis::{
    chapter::boundary::ChapterKind,
    message::{Cue, Message},
};

/// The least probability of a part whose line says outright what it is, and of one whose line only hints at that.
const MIN_PHASE: [f32; 2] = [0.22, 0.35];
const MIN_STEP: [f32; 2] = [0.16, 0.33];
const MIN_EPISODE: f32 = 0.12;
/// Parts within this many lines of a likelier one are at the same place.
const SAME_PLACE_LINES: LineNo = 3;

fn probability(odds: f32) -> f32 {
    odds / (1.0 + odds)
}

impl<'a> PartFinder<'a> {
    /// Takes each part with its odds, and returns the chosen ones in order.
    pub(super) fn choose(&self, scored: Vec<(Part<'a>, f32)>) -> Vec<Part<'a>> {
        let group = |part: &Part| match part.kind {
            ChapterKind::Step => (part.kind as u8, part.run, self.family(part)),
            ChapterKind::Episode => (part.kind as u8, part.run, part.candidate.line),
            _ => (part.kind as u8, part.run, 0),
        };
        let mut groups = HashMap::<_, Vec<(Part, f32)>>::default();
        scored.into_iter().for_each(|(part, odds)| groups.entry(group(&part)).or_default().push((part, odds)));
        let mut likely: Vec<Part> = groups.into_values().flat_map(|members| self.likely(members)).collect();
        likely.sort_on(|part| {
            (!part.is_phase(), self.is_routine(part), !part.probability.to_bits(), part.candidate.line, part.kind as u8)
        });
        let mut chosen = BTreeMap::<(LineNo, bool), Part>::new();
        for part in likely {
            let (line, is_episode) = (part.candidate.line, part.kind == ChapterKind::Episode);
            let mut near =
                chosen.range((line.saturating_sub(SAME_PLACE_LINES), false)..=(line + SAME_PLACE_LINES, true));
            // Trouble may set in as soon as a phase or a step begins.
            let may_follow = |other: &Part| {
                is_episode && !self.is_routine(&part) && other.kind != part.kind && other.candidate.line <= line
            };
            if near.all(|(_, other)| may_follow(other))
                && let Some(title) = self.title_of(&part)
            {
                chosen.insert((line, is_episode), Part { title, ..part });
            }
        }
        chosen.into_values().collect()
    }

    /// The steps of a series are judged together. Any other parts compete, because a run has each phase once at most.
    fn likely(&self, mut members: Vec<(Part<'a>, f32)>) -> Vec<Part<'a>> {
        let (count, kind) = (members.len(), members[0].0.kind);
        let mut parts: Vec<Part> = if kind == ChapterKind::Step {
            let mean = members.iter().map(|member| probability(member.1)).sum::<f32>() / count as f32;
            let judge = |(part, odds)| Part { probability: f32::midpoint(probability(odds), mean), ..part };
            members.into_iter().map(judge).collect()
        } else {
            let probability = probability(members.iter().map(|member| member.1).sum());
            members.sort_on(|member| !member.1.to_bits());
            vec![Part { probability, ..members.swap_remove(0).0 }]
        };
        let is_series = parts.iter().filter(|part| part.probability >= MIN_STEP[0]).nth(1).is_some();
        parts.retain(|part| {
            let has = |cue: Cue| self.cues(part.candidate.line).has(cue);
            let (least, is_outright) = match kind {
                ChapterKind::Running => (MIN_PHASE, has(Cue::Ready)),
                ChapterKind::Shutdown => (MIN_PHASE, has(Cue::Shutdown)),
                ChapterKind::Step => (MIN_STEP, self.is_build || is_series || has(Cue::Step) || has(Cue::Banner)),
                _ => ([MIN_EPISODE; 2], true),
            };
            part.probability >= least[usize::from(!is_outright)]
        });
        parts
    }

    pub(super) fn is_routine(&self, part: &Part) -> bool {
        part.kind == ChapterKind::Episode && !Message::at(self.index, part.candidate.line).is_warning_or_failure()
    }
}

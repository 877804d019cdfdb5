//! Sections for phases, and for the objects that move through them.

use std::{cmp::Reverse, collections::BTreeMap};

use logpleat_model::{SectionKind, SortOn};

use crate::{
    analysis::chapter::{
        phase::{self, Phase, PhaseLane},
        run::{Run, run_of},
    },
    read::{dialect::SectionDraft, index::Index},
};

/// States make the outline if they cover at least one part in this many of the log.
const MIN_SHARE_DIVISOR: u32 = 4;

/// Sections must nest, so a lane that spans several runs gets none. Where the lines of several lanes interleave, only the
/// longest gets sections.
pub fn state_drafts(lanes: &[PhaseLane], runs: &[Run], index: &Index) -> Vec<SectionDraft> {
    let is_in_one_run = |lane: &&PhaseLane| run_of(runs, lane.line_range().0).contains(lane.line_range().1);
    let mut lanes: Vec<&PhaseLane> = lanes.iter().filter(is_in_one_run).collect();
    lanes.sort_on(|lane| Reverse(lane.line_range().1 - lane.line_range().0));
    // The first and last lines of each lane that has sections.
    let mut taken = BTreeMap::new();
    let mut drafts = Vec::new();
    for lane in lanes {
        let (start, end) = lane.line_range();
        if taken.range(..=end).next_back().is_some_and(|(_, &taken_end)| taken_end >= start) {
            continue;
        }
        taken.insert(start, end);
        if let Some(object) = &lane.object {
            let unfinished = lane.phases.iter().any(|phase| phase.unfinished);
            drafts.push(SectionDraft { unfinished, ..SectionDraft::new(SectionKind::Object, object, start, end) });
        }
        drafts.extend(lane.phases.iter().map(draft));
    }
    if taken.iter().map(|(start, end)| end - start + 1).sum::<u32>() < index.columns.len() / MIN_SHARE_DIVISOR {
        return Vec::new();
    }
    let lead_in =
        if runs.len() == 1 { taken.keys().next().and_then(|&first| phase::lead_in(index, first)) } else { None };
    drafts.extend(lead_in.as_ref().map(draft));
    drafts
}

pub fn draft(phase: &Phase) -> SectionDraft {
    let Phase { start, end, status, times, unfinished, .. } = *phase;
    // The title has been shortened already.
    let title = phase.title.clone();
    SectionDraft { title, status, times, unfinished, ..SectionDraft::new(SectionKind::Phase, "", start, end) }
}

//! Sections for phases, and for the objects that move through them.

use std::{cmp::Reverse, collections::BTreeMap};

use logpleat_model::{SectionKind, SortOn};

use crate::{
    dialect::SectionDraft,
    index::Index,
    phase::{self, Phase, PhaseLane},
};

/// Sections must nest, so where the lines of several lanes interleave, only the longest lane gets sections.
pub fn drafts(lanes: &[PhaseLane], index: &Index) -> Vec<SectionDraft> {
    let mut lanes: Vec<&PhaseLane> = lanes.iter().collect();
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
    let lead_in = taken.keys().next().and_then(|&first| phase::lead_in(index, first));
    drafts.extend(lead_in.as_ref().map(draft));
    drafts
}

fn draft(phase: &Phase) -> SectionDraft {
    let Phase { start, end, status, times, unfinished, .. } = *phase;
    // The title has been shortened already.
    let title = phase.title.clone();
    SectionDraft { title, status, times, unfinished, ..SectionDraft::new(SectionKind::Phase, "", start, end) }
}

//! Bars, from phases and from timed sections.

use logpleat_model::{LevelClass, LineNo, Section, SectionKind, Span};

use crate::{index::Index, phase::Lane};

const SECTION_LANES: [(&str, &[SectionKind]); 2] =
    [("Tests", &[SectionKind::Test]), ("Parts", &[SectionKind::Body, SectionKind::Fixture])];

pub fn spans(index: &Index, sections: &[Section], lanes: &[Lane]) -> Vec<Span> {
    let mut spans = Vec::new();
    for (lane, kinds) in SECTION_LANES {
        let lane_start = spans.len();
        for section in sections.iter().filter(|section| kinds.contains(&section.kind)) {
            let Section { start, end, status, .. } = *section;
            let times = index.columns.stats(start..=end).times.filter(|(from, to)| from < to || status.is_some());
            let (lane, label) = (lane.to_owned(), section.title.clone());
            spans.extend(times.map(|_| Span { lane, label, start, end, times, open: false, status, tone: None }));
        }
        spans[lane_start..].sort_by_key(|span| span.times);
    }
    for lane in lanes {
        spans.extend(lane.phases.iter().map(|phase| Span {
            lane: lane.name.clone(),
            label: phase.title.clone(),
            start: phase.start,
            end: phase.end,
            times: phase.times,
            open: phase.unfinished,
            status: phase.status,
            // With several lanes, the lines of a phase are other objects' too.
            tone: (lanes.len() == 1).then(|| tone(index, phase.start, phase.end)).flatten(),
        }));
    }
    spans
}

fn tone(index: &Index, start: LineNo, end: LineNo) -> Option<LevelClass> {
    let counts = index.columns.stats(start..=end).counts;
    [LevelClass::Error, LevelClass::Warn].into_iter().find(|&class| counts.get(class) > counts.records() / 3)
}

//! Says where each part ends, and so which parts hold others.

use logpleat_model::{LineNo, SectionKind};

use super::{Part, PartFinder, PartKind, confirm::HEAD_RECORDS};
use crate::{
    analysis::{chapter::run::Run, message::Cue},
    read::{dialect::SectionDraft, index::Index},
};

pub const START_UP: &str = "Start-up";

/// A step's closing twin is among this many records at its end.
const TAIL_RECORDS: usize = 30;

impl PartFinder<'_> {
    pub(super) fn drafts(&self, run: &Run, parts: &[Part], marked: &[(LineNo, LineNo)]) -> Vec<SectionDraft> {
        let first = run.start.max(self.index.body().0);
        let ready = parts.iter().find(|part| part.kind == PartKind::Running).map(|part| part.candidate.line);
        let start_up = ready
            .filter(|&ready| run.has_start && first < ready)
            .map(|ready| SectionDraft::new(SectionKind::Phase, START_UP, first, ready - 1));
        let named = parts.iter().enumerate().filter(|(_, part)| part.kind != PartKind::Unnamed);
        let mut drafts: Vec<SectionDraft> = start_up
            .into_iter()
            .chain(named.map(|(at, part)| self.draft(run, part, &parts[at + 1..], marked)))
            .collect();
        let part_at = |line: LineNo| parts.binary_search_by_key(&line, |part| part.candidate.line).ok();
        for draft in &mut drafts {
            // An episode ends with its message, however long it is quiet after that.
            let is_episode = part_at(draft.start).is_some_and(|at| matches!(parts[at].kind, PartKind::Episode(_)));
            let has_next = !is_episode && part_at(draft.end + 1).is_some();
            draft.timed_by_lines = has_next.then(|| timed_until(self.index, draft.start, draft.end + 1)).flatten();
        }
        drafts
    }

    /// A phase holds all up to the next phase, and a step all up to the next of its series.
    fn draft(&self, run: &Run, part: &Part, later: &[Part], marked: &[(LineNo, LineNo)]) -> SectionDraft {
        let is_phase = |part: &&Part| matches!(part.kind, PartKind::Running | PartKind::Shutdown);
        let in_series =
            |next: &&Part| next.kind == PartKind::Step && self.family(next.candidate) == self.family(part.candidate);
        let next = match part.kind {
            PartKind::Step => later.iter().take_while(|next| !is_phase(next)).find(in_series).or(later.first()),
            PartKind::Episode(_) => later.iter().find(|next| next.kind != PartKind::Unnamed),
            _ => later.iter().find(is_phase),
        };
        let (start, last) = (part.candidate.line, self.index.body().1);
        let end = next.map_or(if start <= last { run.end.min(last) } else { run.end }, |next| next.candidate.line - 1);
        let (kind, end) = match part.kind {
            PartKind::Step => {
                (SectionKind::Heading, self.closing_twin(part, end).unwrap_or(end.min(self.reach(start, marked))))
            }
            PartKind::Episode(line) => (SectionKind::Phase, self.last_like(line, end)),
            _ => (SectionKind::Phase, end),
        };
        let unfinished = matches!(part.kind, PartKind::Episode(_)) && end >= last;
        SectionDraft { unfinished, ..SectionDraft::new(kind, &part.title, start, end) }
    }

    /// A command or a heading may hold a tool's sections. Any other step ends before them, and so shares no failure.
    fn reach(&self, start: LineNo, marked: &[(LineNo, LineNo)]) -> LineNo {
        let holds = [Cue::Banner, Cue::Step, Cue::Command].iter().any(|&cue| self.cues(start).has(cue));
        let next = marked.get(marked.partition_point(|range| range.0 <= start));
        next.filter(|_| self.is_build && !holds).map_or(LineNo::MAX, |range| range.0 - 1)
    }

    /// The end of the last record up to `end` that says that the step is over.
    fn closing_twin(&self, step: &Part, end: LineNo) -> Option<LineNo> {
        let closes = |&line: &LineNo| self.cues(line).has(Cue::Done) && self.index.example(line).contains(&step.title);
        let twin = self.index.records(step.candidate.line + 1..=end).rev().take(TAIL_RECORDS).find(closes)?;
        Some(self.index.columns.record_end(twin).min(end))
    }

    /// An episode ends with its message, unless that is near `end`.
    fn last_like(&self, line: LineNo, end: LineNo) -> LineNo {
        let last = self
            .index
            .records(line..=end)
            .rev()
            .enumerate()
            .find(|&(_, other)| self.pattern(other) == self.pattern(line));
        last.filter(|&(after, _)| after > HEAD_RECORDS)
            .map_or(end, |(_, last)| self.index.columns.record_end(last).min(end))
    }
}

/// Returns the lines whose times a part lies between, if it lasts until the next one starts on `next`.
pub fn timed_until(index: &Index, start: LineNo, next: LineNo) -> Option<(LineNo, LineNo)> {
    let first_timed = (start..next).find(|&line| index.columns.time(line).is_some())?;
    (index.has_frequent_times() && !index.clock.has_break_in(start..=next)).then_some((first_timed, next))
}

//! Says where each part ends, and so which parts hold others.

use logpleat_model::{LineNo, SectionKind};

use super::{Part, PartFinder, title};
use crate::{
    analysis::{
        chapter::{boundary::ChapterKind, run::Run},
        message::Cue,
    },
    read::{dialect::SectionDraft, index::Index},
};

pub const START_UP: &str = "Start-up";

/// A step's closing twin is among this many records at its end.
const TAIL_RECORDS: usize = 30;
/// At most this many records finish the last round of a burst.
const ROUND_RECORDS: usize = 4;
/// An episode of fewer lines is quicker to read than its title.
const MIN_EPISODE_LINES: LineNo = 5;
/// A step inside another needs this probability, unless it calls itself a step.
const MIN_INNER_STEP: f32 = 0.45;

impl PartFinder<'_> {
    /// `parts` are those of `run`, in order.
    pub(super) fn drafts(&self, run: &Run, parts: &[Part]) -> Vec<SectionDraft> {
        let (first, last) = self.index.body();
        let timed = |draft: SectionDraft| {
            let has_next = parts.binary_search_by_key(&(draft.end + 1), |part| part.candidate.line).is_ok();
            let timed_by_lines = has_next.then(|| timed_until(self.index, draft.start, draft.end + 1)).flatten();
            SectionDraft { timed_by_lines, ..draft }
        };
        let (mut drafts, mut outer_end, mut work_end) = (Vec::new(), 0, None::<LineNo>);
        for (at, part) in parts.iter().enumerate() {
            let (start, later) = (part.candidate.line, &parts[at + 1..]);
            let run_end = if start <= last { run.end.min(last) } else { run.end };
            let before = |next: Option<&Part>| next.map_or(run_end, |next| next.candidate.line - 1);
            let phase_end = before(later.iter().find(|next| next.is_phase()));
            let draft = |kind, end| SectionDraft::new(kind, &part.title, start, end);
            if part.kind == ChapterKind::Running && run.has_start && run.start.max(first) + 1 < start {
                drafts.push(timed(SectionDraft::new(SectionKind::Phase, START_UP, run.start.max(first), start - 1)));
            }
            work_end = work_end.filter(|_| part.kind == ChapterKind::Episode);
            if self.adds_nothing(run, part, &parts[..at], later) {
                continue;
            }
            match (part.kind, part.burst_end) {
                (ChapterKind::Step, _) => {
                    let in_series = |other: &&Part| other.kind == part.kind && self.family(other) == self.family(part);
                    let next = later.iter().find(in_series).filter(|next| next.candidate.line <= phase_end);
                    let end = before(next.or(later.iter().find(|next| {
                        next.kind != ChapterKind::Episode || next.candidate.line > start + MIN_EPISODE_LINES
                    })));
                    let end = self.closing_twin(part, end).unwrap_or(end.min(self.reach(start)));
                    let is_inside = outer_end >= start;
                    if !is_inside || self.cues(start).has(Cue::Step) || part.probability >= MIN_INNER_STEP {
                        outer_end = outer_end.max(end);
                        drafts.push(timed(draft(SectionKind::Heading, end)));
                    }
                }
                // An episode ends with its message, however long it is quiet after that.
                (ChapterKind::Episode, Some(end)) => {
                    let end = self.end_of_round(end).min(before(later.first()));
                    let episode = SectionDraft {
                        unfinished: end >= last && !self.index.profile.timing.is_newest_first,
                        ..draft(SectionKind::Phase, end)
                    };
                    if end - start >= MIN_EPISODE_LINES {
                        // The few lines between steady work and trouble lead to the trouble.
                        let lead_in = work_end
                            .map(|end| end + 1)
                            .filter(|from| (*from..from + MIN_EPISODE_LINES).contains(&start));
                        let episode = SectionDraft { start: lead_in.unwrap_or(start), ..episode };
                        work_end = self.is_routine(part).then_some(end);
                        drafts.push(episode);
                        drafts.extend(later.first().and_then(|next| self.turn(part, end, next)));
                    }
                }
                _ => drafts.push(timed(draft(SectionKind::Phase, phase_end))),
            }
        }
        drafts
    }

    /// Whether a phase already says all that a part would: that the program starts, does its usual work, or stops.
    fn adds_nothing(&self, run: &Run, part: &Part, earlier: &[Part], later: &[Part]) -> bool {
        let (start, is_running) = (part.candidate.line, |other: &Part| other.kind == ChapterKind::Running);
        let phase = earlier.iter().rfind(|other| other.is_phase());
        match (part.kind, phase) {
            (ChapterKind::Step, None) => run.has_start && start <= run.start + 1 && later.iter().any(is_running),
            (ChapterKind::Step, Some(phase)) => !is_running(phase),
            (ChapterKind::Episode, Some(phase)) if self.is_routine(part) => {
                !is_running(phase) || (earlier.last().is_some_and(is_running) && later.iter().all(Part::is_phase))
            }
            _ => false,
        }
    }

    /// The few usual records that follow a burst belong to it.
    fn end_of_round(&self, end: LineNo) -> LineNo {
        let candidates = &self.survey.candidates;
        let next = candidates.get(candidates.partition_point(|candidate| candidate.line <= end));
        let last = next.map_or(self.index.columns.len(), |next| next.line - 1);
        if self.index.records(end + 1..=last).nth(ROUND_RECORDS).is_none() { last } else { end }
    }

    /// Where steady work gives way to trouble, something new between the two is a part too.
    fn turn(&self, work: &Part, end: LineNo, next: &Part) -> Option<SectionDraft> {
        let (start, next_start) = (end + 1, next.candidate.line);
        let is_new = self.patterns.get(self.patterns.of_line(self.index, start)?).first == start;
        let is_short = (MIN_EPISODE_LINES..end - work.candidate.line).contains(&(next_start - start));
        let is_turn = self.is_routine(work) && next.kind == ChapterKind::Episode && !self.is_routine(next);
        let title = (is_turn && is_new && is_short).then(|| title(self.index, start, false))??;
        Some(SectionDraft::new(SectionKind::Phase, title, start, next_start - 1))
    }

    /// A command or a heading may hold a tool's sections. Any other step ends before them, and so shares no failure.
    fn reach(&self, start: LineNo) -> LineNo {
        let holds = [Cue::Banner, Cue::Step, Cue::Command].iter().any(|&cue| self.cues(start).has(cue));
        self.next_marked(start).filter(|_| self.is_build && !holds).map_or(LineNo::MAX, |range| range.0 - 1)
    }

    /// The end of the last record up to `end` that says that the step is over.
    fn closing_twin(&self, step: &Part, end: LineNo) -> Option<LineNo> {
        let closes = |&line: &LineNo| self.cues(line).has(Cue::Done) && self.index.example(line).contains(&step.title);
        let twin = self.index.records(step.candidate.line + 1..=end).rev().take(TAIL_RECORDS).find(closes)?;
        Some(self.index.columns.record_end(twin).min(end))
    }
}

/// Returns the lines whose times a part lies between, if it lasts until the next one starts on `next`.
pub fn timed_until(index: &Index, start: LineNo, next: LineNo) -> Option<(LineNo, LineNo)> {
    let first_timed = (start..next).find(|&line| index.columns.time(line).is_some())?;
    (index.has_frequent_times() && !index.clock.has_break_in(start..=next)).then_some((first_timed, next))
}

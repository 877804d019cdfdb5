//! Says where each part ends, and so which parts hold others.

use logpleat_model::{LineNo, SectionKind};

use super::{Part, PartFinder, episode::MIN_EPISODE_LINES};
use crate::{
    analysis::{
        chapter::{boundary::ChapterKind, run::Run},
        message::{Cue, Event},
    },
    read::{dialect::SectionDraft, index::Index},
};

pub const START_UP: &str = "Start-up";

/// At most this many records finish the last round of an episode.
const ROUND_RECORDS: usize = 4;
/// A step inside another needs this probability, unless it calls itself a step or is said to be over.
const MIN_INNER_STEP: f32 = 0.45;
/// A step that takes more of its run than this must start with a heading or a command, or say that it is over.
const MAX_STEP_SHARE: f32 = 0.75;

impl PartFinder<'_> {
    /// `parts` are those of `run`, in order.
    #[inline(never)]
    pub(super) fn drafts(&self, run: &Run, parts: &[Part], doubtful: &[LineNo]) -> Vec<SectionDraft> {
        let first = run.start.max(self.index.body().0);
        let timed = |draft: SectionDraft| {
            // Work that says that it is over does not last until the next part.
            let is_over = self.cues(self.index.columns.record_start(draft.end)).has(Cue::Done);
            let has_next = !(is_over && draft.kind == SectionKind::Heading)
                && parts.binary_search_by_key(&(draft.end + 1), |part| part.start).is_ok();
            let timed_by_lines = has_next.then(|| timed_until(self.index, draft.start, draft.end + 1)).flatten();
            SectionDraft { timed_by_lines, ..draft }
        };
        let (mut drafts, mut steps_end) = (Vec::<SectionDraft>::new(), 0);
        for (at, part) in parts.iter().enumerate() {
            let (start, later) = (part.start, &parts[at + 1..]);
            if part.kind == ChapterKind::Running && run.has_start && first + 1 < start {
                drafts.push(timed(SectionDraft::new(SectionKind::Phase, START_UP, first, start - 1)));
            }
            match part.kind {
                _ if self.adds_nothing(run, part, &parts[..at], later) => {}
                ChapterKind::Step => {
                    let may_nest = self.cues(start).has(Cue::Step)
                        || self.closed_on(start).is_some()
                        || part.probability >= MIN_INNER_STEP;
                    if (steps_end < start || may_nest)
                        && let Some(end) = self.step_end(run, part, later, doubtful)
                    {
                        steps_end = steps_end.max(end);
                        drafts.push(timed(SectionDraft::new(SectionKind::Heading, &part.title, start, end)));
                    }
                }
                ChapterKind::Change => {
                    let draft = self.change(run, part, later, if start <= steps_end { steps_end } else { run.end });
                    drafts.push(if part.theme.is_some() { draft } else { timed(draft) });
                }
                _ => {
                    let end = self.end_before(run, part, later.iter().find(|next| next.is_phase()));
                    drafts.push(timed(SectionDraft::new(SectionKind::Phase, &part.title, start, end)));
                }
            }
        }
        drafts
    }

    /// The line before `next`, or else the last of the run. Text after the log is no part of the log's own parts.
    pub(super) fn end_before(&self, run: &Run, part: &Part, next: Option<&Part>) -> LineNo {
        let last = self.index.body().1;
        next.map_or(if part.start <= last { run.end.min(last) } else { run.end }, |next| next.start - 1)
    }

    /// A step holds all up to the next of its series in the same phase, and a heading all up to the next part.
    /// Any other ends at the next `doubtful` line, where a step may begin.
    /// Returns `None` for a step that is too short or too long to be shown.
    fn step_end(&self, run: &Run, step: &Part, later: &[Part], doubtful: &[LineNo]) -> Option<LineNo> {
        let start = step.start;
        let in_series = |other: &&Part| {
            other.kind == step.kind
                && self.family(other) == self.family(step)
                && (other.title != step.title || self.is_heading(start))
        };
        let is_apart = |next: &&Part| next.kind != ChapterKind::Change || next.start > start + MIN_EPISODE_LINES;
        let in_series = later.iter().take_while(|next| !next.is_phase()).find(in_series);
        let end = self.end_before(run, step, in_series.or(later.iter().find(is_apart)));
        let doubt = doubtful.get(doubtful.partition_point(|&line| line <= start + MIN_EPISODE_LINES));
        let sure_end =
            doubt.filter(|_| in_series.is_none() && !self.is_heading(start)).map_or(end, |line| end.min(line - 1));
        let phase_end = self.end_before(run, step, later.iter().find(|next| next.is_phase()));
        let closed = self.closed_on(start).filter(|&end| end <= phase_end);
        let end = closed.unwrap_or(sure_end.min(self.reach(start)));
        (!self.overreaches(run, step, end) && !self.is_empty(start, end)).then_some(end)
    }

    /// Whether a step takes up most of its run only because no other was found.
    fn overreaches(&self, run: &Run, step: &Part, end: LineNo) -> bool {
        let start = step.start;
        (end - start) as f32 > MAX_STEP_SHARE * (run.end - run.start) as f32
            && !self.is_heading(start)
            && !self.survey.habits_of(step.candidate.pattern).says(Event::Step)
            && self.closed_on(start).is_none()
    }

    /// Whether a step is over before it prints anything. A platform's phase is worth listing even then.
    fn is_empty(&self, start: LineNo, end: LineNo) -> bool {
        end - start < if self.is_banner(start) { 1 } else { 2 } && !self.cues(start).has(Cue::Step)
    }

    pub(super) fn is_heading(&self, line: LineNo) -> bool {
        self.is_banner(line) || self.cues(line).has(Cue::Command)
    }

    /// An episode ends with its message, however long it is quiet after that. Any other change lasts until the next part.
    /// Neither goes past `limit`, the end of what holds it.
    fn change(&self, run: &Run, part: &Part, later: &[Part], limit: LineNo) -> SectionDraft {
        let draft = |end: LineNo| SectionDraft::new(SectionKind::Phase, &part.title, part.start, end);
        let Some(theme) = part.theme else {
            return draft(self.end_before(run, part, later.first()).min(limit));
        };
        let next = later.iter().find(|next| next.kind != ChapterKind::Step || next.start > theme.end);
        let end = self.end_of_round(theme.end).min(limit).min(self.end_before(run, part, next));
        let unfinished = end >= self.index.body().1 && !self.index.profile.timing.is_newest_first;
        SectionDraft { unfinished, ..draft(end) }
    }

    /// Whether a phase already says all that a part would: that the program starts, or stops.
    fn adds_nothing(&self, run: &Run, part: &Part, earlier: &[Part], later: &[Part]) -> bool {
        let (start, is_running) = (part.start, |other: &Part| other.kind == ChapterKind::Running);
        let phase = earlier.iter().rfind(|other| other.is_phase());
        match (part.kind, phase) {
            (ChapterKind::Step, None) => run.has_start && start <= run.start + 1 && later.iter().any(is_running),
            (ChapterKind::Step, Some(phase)) => !is_running(phase),
            _ => false,
        }
    }

    /// The few usual records that follow an episode belong to it.
    fn end_of_round(&self, end: LineNo) -> LineNo {
        let candidates = &self.survey.candidates;
        let next = candidates.get(candidates.partition_point(|candidate| candidate.line <= end));
        let last = next.map_or(self.index.columns.len(), |next| next.line - 1);
        if self.index.records(end + 1..=last).nth(ROUND_RECORDS).is_none() { last } else { end }
    }

    /// A command or a heading may hold a tool's sections. Any other step ends before them, and so shares no failure.
    fn reach(&self, start: LineNo) -> LineNo {
        self.next_marked(start)
            .filter(|_| self.is_build && !self.is_heading(start))
            .map_or(LineNo::MAX, |range| range.0 - 1)
    }
}

/// Returns the lines whose times a part lies between, if it lasts until the next one starts on `next`.
pub fn timed_until(index: &Index, start: LineNo, next: LineNo) -> Option<(LineNo, LineNo)> {
    let first_timed = (start..next).find(|&line| index.columns.time(line).is_some())?;
    (index.has_frequent_times() && !index.clock.has_break_in(start..=next)).then_some((first_timed, next))
}

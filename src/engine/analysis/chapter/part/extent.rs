//! Says where each part ends, and so which parts hold others.

use logpleat_model::{LineNo, SectionKind, format};

use super::{
    Part, PartFinder, SAME_PLACE_LINES,
    episode::MIN_EPISODE_LINES,
    title::{START_UP, from},
};
use crate::{
    analysis::{
        chapter::{boundary::ChapterKind, run::Run},
        message::Cue,
    },
    read::{dialect::SectionDraft, index::Index},
};

/// A step inside another needs this probability, unless it calls itself a step or is said to be over.
const MIN_INNER_STEP: f32 = 0.45;
/// A step of this many lines or fewer has no room for other work.
const SHORT_STEP_LINES: LineNo = 12;
/// The last step of a series is like the one before if it has at most this many times its lines.
const LAST_STEP_FACTOR: LineNo = 3;

impl PartFinder<'_> {
    /// `parts` are those of `run`, in order.
    #[inline(never)]
    pub(super) fn drafts(&self, run: &Run, parts: &[Part]) -> Vec<SectionDraft> {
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
                    let draft = self.step(run, part, &parts[..at], later);
                    if (steps_end < start || may_nest) && !self.is_empty(start, draft.end) {
                        steps_end = steps_end.max(draft.end);
                        drafts.push(timed(draft));
                    }
                }
                ChapterKind::Change => {
                    let draft = self.change(run, part, later, if start <= steps_end { steps_end } else { run.end });
                    // An episode that is cut short may not reach its message.
                    if draft.end > start + 1 && part.theme.is_none_or(|theme| theme.first <= draft.end) {
                        drafts.push(draft);
                    }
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

    /// A step holds all up to the next of its series in the same phase, or else up to the next part.
    /// Its title names all of that only if the log bears it out.
    fn step(&self, run: &Run, step: &Part, earlier: &[Part], later: &[Part]) -> SectionDraft {
        let start = step.start;
        let draft = |title: &str, end: LineNo| SectionDraft::new(SectionKind::Heading, title, start, end);
        let phase_end = self.end_before(run, step, later.iter().find(|next| next.is_phase()));
        if let Some(end) = self.closed_on(start).filter(|&end| end <= phase_end) {
            return draft(&step.title, end);
        }
        let in_series = |other: &&Part| {
            other.kind == step.kind
                && self.family(other) == self.family(step)
                && (other.title != step.title || self.is_heading(start))
        };
        // What a script prints about its progress does not end it.
        let is_apart = |next: &&Part| match next.kind {
            ChapterKind::Change => next.start > start + MIN_EPISODE_LINES,
            ChapterKind::Step => !self.is_script(start) || self.is_heading(next.start),
            _ => true,
        };
        let next = later.iter().take_while(|next| !next.is_phase()).find(in_series);
        let end = self.end_before(run, step, next.or(later.iter().find(is_apart))).min(self.reach(start));
        let is_like_previous = earlier
            .iter()
            .rfind(in_series)
            .is_some_and(|other| end - start <= LAST_STEP_FACTOR * (start - other.start));
        let has_end = next.is_some() || is_like_previous || (self.is_build && self.is_heading(start));
        let is_named = end < start + SHORT_STEP_LINES
            || ((has_end || self.cues(start).has(Cue::Step)) && !self.hides_kin(step, end));
        if is_named { draft(&step.title, end) } else { draft(&from(&step.title), end) }
    }

    /// Whether a line like a step's first comes inside it, so that other work may begin there.
    fn hides_kin(&self, step: &Part, end: LineNo) -> bool {
        let own = self.survey.habits_of(step.candidate.pattern);
        let is_kin = |line: LineNo| {
            let Some(other) = self.patterns.of_line(self.index, line).map(|id| self.survey.habits_of(id)) else {
                return false;
            };
            let (both, is_near) =
                (|cue: Cue| own.cues.has(cue) && other.cues.has(cue), line <= step.start + SAME_PLACE_LINES);
            let is_alike = other.family == own.family && !other.cues.has(Cue::Ruler) && !other.cues.has(Cue::Done);
            let has_same_prompt =
                self.index.example(line).bytes().next() == self.index.example(step.start).bytes().next();
            // The next few lines are the rest of the heading, unless they are a command or a step themselves.
            (both(Cue::Command) && (is_near || has_same_prompt)) || (is_alike && (!is_near || both(Cue::Step)))
        };
        self.index.records(step.start + 1..=end.saturating_sub(SAME_PLACE_LINES)).any(is_kin)
    }

    /// Whether a step is over before it prints anything. A platform's phase is worth listing even then.
    fn is_empty(&self, start: LineNo, end: LineNo) -> bool {
        end - start < if self.is_banner(start) { 1 } else { 2 } && !self.cues(start).has(Cue::Step)
    }

    pub(super) fn is_heading(&self, line: LineNo) -> bool {
        self.is_banner(line) || self.cues(line).has(Cue::Command)
    }

    /// An episode ends with its message, and holds what comes and goes before that. Any other change lasts until the next part.
    /// Neither goes past `limit`, the end of what holds it.
    fn change(&self, run: &Run, part: &Part, later: &[Part], limit: LineNo) -> SectionDraft {
        let draft = |end: LineNo| SectionDraft::new(SectionKind::Phase, &part.title, part.start, end);
        let Some(theme) = part.theme else {
            return draft(self.end_before(run, part, later.first()).min(limit));
        };
        let is_inside =
            |next: &Part| next.kind == ChapterKind::Step || next.theme.is_some_and(|own| own.end < theme.last);
        let end = theme.end.min(limit).min(self.end_before(run, part, later.iter().find(|next| !is_inside(next))));
        let is_last = self.index.records(end + 1..=self.index.body().1).nth(theme.gap()).is_none();
        let unfinished = is_last && theme.keeps_coming() && !self.index.profile.timing.is_newest_first;
        let count = self.count_if_few(&theme, end).map(|count| format!("{}× ", format::number(count)));
        SectionDraft { unfinished, title: count.unwrap_or_default() + &part.title, ..draft(end) }
    }

    /// Whether a run or a phase already says all that a part would: that the program starts, or stops.
    fn adds_nothing(&self, run: &Run, part: &Part, earlier: &[Part], later: &[Part]) -> bool {
        let (start, is_running) = (part.start, |other: &Part| other.kind == ChapterKind::Running);
        let phase = earlier.iter().rfind(|other| other.is_phase());
        match (part.kind, phase) {
            (ChapterKind::Step, None) => {
                let opens_run = run.has_start && start <= run.start + 1 && !self.is_build;
                opens_run && (later.iter().any(is_running) || later.iter().all(|next| next.kind != part.kind))
            }
            (ChapterKind::Step, Some(phase)) => !is_running(phase),
            _ => false,
        }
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
    (index.has_frequent_times() && index.has_early_time(start..=next) && !index.clock.has_break_in(start..=next))
        .then_some((first_timed, next))
}

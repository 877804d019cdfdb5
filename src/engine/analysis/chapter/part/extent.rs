//! Says where each part ends, and so which parts hold others.

use logpleat_model::{LineNo, SectionKind};

use super::{Part, PartFinder, burst::MIN_EPISODE_LINES, title};
use crate::{
    analysis::{
        chapter::{boundary::ChapterKind, run::Run},
        message::{Cue, Event},
    },
    read::{dialect::SectionDraft, index::Index},
};

pub const START_UP: &str = "Start-up";

/// A step's closing twin is among this many records at its end.
const TAIL_RECORDS: usize = 30;
/// At most this many records finish the last round of a burst.
const ROUND_RECORDS: usize = 4;
/// Work resumes only if the trouble and what follows it each have this many records.
const MIN_RESUMED_RECORDS: usize = 8;
/// This many records show whether the work after trouble is calm, and whether it lasts.
const SAMPLED_RECORDS: usize = 40;
/// A step inside another needs this probability, unless it calls itself a step.
const MIN_INNER_STEP: f32 = 0.45;
/// A heading holds all up to the next part from this probability on.
const MIN_SURE_HEADING: f32 = 0.25;
/// A step that takes more of its run than this must start with a heading or a command, or say that it is over.
const MAX_STEP_SHARE: f32 = 0.75;

impl PartFinder<'_> {
    /// `parts` are those of `run`, in order.
    #[inline(never)]
    pub(super) fn drafts(&self, run: &Run, parts: &[Part], doubtful: &[LineNo]) -> Vec<SectionDraft> {
        let first = run.start.max(self.index.body().0);
        let timed = |draft: SectionDraft| {
            let has_next = parts.binary_search_by_key(&(draft.end + 1), |part| part.candidate.line).is_ok();
            let timed_by_lines = has_next.then(|| timed_until(self.index, draft.start, draft.end + 1)).flatten();
            SectionDraft { timed_by_lines, ..draft }
        };
        // The last line of the steps so far, and of the steady work just before.
        let (mut drafts, mut steps_end, mut work_end) = (Vec::<SectionDraft>::new(), 0, None);
        for (at, part) in parts.iter().enumerate() {
            let (start, later) = (part.candidate.line, &parts[at + 1..]);
            if part.kind == ChapterKind::Running && run.has_start && first + 1 < start {
                drafts.push(timed(SectionDraft::new(SectionKind::Phase, START_UP, first, start - 1)));
            }
            work_end = work_end.filter(|_| part.kind == ChapterKind::Episode);
            match part.kind {
                _ if self.adds_nothing(run, part, &parts[..at], later) => {}
                ChapterKind::Step => {
                    if steps_end < start || self.cues(start).has(Cue::Step) || part.probability >= MIN_INNER_STEP {
                        let end = self.step_end(run, part, later, doubtful);
                        if self.overreaches(run, part, end) || self.is_empty(start, end) {
                            continue;
                        }
                        steps_end = steps_end.max(end);
                        drafts.push(timed(SectionDraft::new(SectionKind::Heading, &part.title, start, end)));
                    }
                }
                ChapterKind::Episode => {
                    let Some(episode) = self.episode(run, part, later.first(), work_end) else { continue };
                    work_end = self.is_routine(part).then_some(episode.end);
                    let turn = later.first().and_then(|next| self.turn(part, episode.end, next));
                    let turn = turn.or_else(|| self.resumption(run, part, episode.end, later.first()));
                    match drafts.last_mut().filter(|last| goes_on(last, &episode)) {
                        Some(last) => (last.end, last.unfinished) = (episode.end, episode.unfinished),
                        None => drafts.push(episode),
                    }
                    drafts.extend(turn);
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
    fn end_before(&self, run: &Run, part: &Part, next: Option<&Part>) -> LineNo {
        let last = self.index.body().1;
        next.map_or(if part.candidate.line <= last { run.end.min(last) } else { run.end }, |next| {
            next.candidate.line - 1
        })
    }

    /// A step holds all up to the next of its series in the same phase, and a sure heading all up to the next part.
    /// Any other ends at the next `doubtful` line, where a step may begin.
    fn step_end(&self, run: &Run, step: &Part, later: &[Part], doubtful: &[LineNo]) -> LineNo {
        let start = step.candidate.line;
        let in_series = |other: &&Part| {
            other.kind == step.kind
                && self.family(other) == self.family(step)
                && (other.title != step.title || self.is_heading(start))
        };
        let is_apart =
            |next: &&Part| next.kind != ChapterKind::Episode || next.candidate.line > start + MIN_EPISODE_LINES;
        let in_series = later.iter().take_while(|next| !next.is_phase()).find(in_series);
        let end = self.end_before(run, step, in_series.or(later.iter().find(is_apart)));
        let doubt = doubtful.get(doubtful.partition_point(|&line| line <= start + MIN_EPISODE_LINES));
        let sure_end = doubt
            .filter(|_| in_series.is_none() && !(self.is_heading(start) && step.probability >= MIN_SURE_HEADING))
            .map_or(end, |line| end.min(line - 1));
        self.closing_twin(step, end).unwrap_or(sure_end.min(self.reach(start)))
    }

    /// Whether a step takes up most of its run only because no other was found.
    fn overreaches(&self, run: &Run, step: &Part, end: LineNo) -> bool {
        let start = step.candidate.line;
        (end - start) as f32 > MAX_STEP_SHARE * (run.end - run.start) as f32
            && !self.is_heading(start)
            && !self.survey.habits_of(step.candidate.pattern).says(Event::Step)
            && self.closing_twin(step, end).is_none()
    }

    /// Whether a step is over before it prints anything. A platform's phase is worth listing even then.
    fn is_empty(&self, start: LineNo, end: LineNo) -> bool {
        end - start < if self.is_banner(start) { 1 } else { 2 } && !self.cues(start).has(Cue::Step)
    }

    fn is_heading(&self, line: LineNo) -> bool {
        self.is_banner(line) || self.cues(line).has(Cue::Command)
    }

    /// An episode ends with its message, however long it is quiet after that. It takes in the few lines since `work_end`.
    fn episode(&self, run: &Run, part: &Part, next: Option<&Part>, work_end: Option<LineNo>) -> Option<SectionDraft> {
        let (line, end) =
            (part.candidate.line, self.end_of_round(part.burst_end?).min(self.end_before(run, part, next)));
        let start = work_end.map(|end| end + 1).filter(|&from| (from..from + MIN_EPISODE_LINES).contains(&line));
        let unfinished = end >= self.index.body().1 && !self.index.profile.timing.is_newest_first;
        let draft = SectionDraft::new(SectionKind::Phase, &part.title, start.unwrap_or(line), end);
        (end - line >= MIN_EPISODE_LINES).then_some(SectionDraft { unfinished, ..draft })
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

    /// Where trouble has ceased, the work that resumes is a part too. Its first message must go on coming, or say
    /// that something is connected or ready.
    fn resumption(&self, run: &Run, trouble: &Part, end: LineNo, next: Option<&Part>) -> Option<SectionDraft> {
        let last = self.end_before(run, trouble, next);
        let habits = |line: LineNo| Some(self.survey.habits_of(self.patterns.of_line(self.index, line)?));
        let is_calm = |line: &LineNo| habits(*line).is_some_and(|habits| habits.urgency == 0);
        let records: Vec<LineNo> = self.index.records(end + 1..=last).take(SAMPLED_RECORDS).collect();
        let is_lasting = self.index.records(trouble.candidate.line..=end).nth(MIN_RESUMED_RECORDS).is_some();
        let stays_calm = 10 * records.iter().filter(|line| is_calm(line)).count() >= 9 * records.len();
        if self.is_routine(trouble) || !is_lasting || records.len() < MIN_RESUMED_RECORDS || !stays_calm {
            return None;
        }
        let pattern = |line: LineNo| self.patterns.of_line(self.index, line);
        let goes_on = |line: LineNo| {
            let mut last_quarter = self.index.records(last - (last - line) / 4..=last).rev().take(SAMPLED_RECORDS);
            last_quarter.any(|other| pattern(other) == pattern(line))
        };
        let resumes = |&line: &LineNo| is_calm(&line) && (self.cues(line).has(Cue::ReadyWord) || goes_on(line));
        let line = records.into_iter().take(ROUND_RECORDS).find(resumes)?;
        let title = self.title_of_episode(line)?;
        Some(SectionDraft::new(SectionKind::Phase, title, end + 1, last))
    }

    /// A command or a heading may hold a tool's sections. Any other step ends before them, and so shares no failure.
    fn reach(&self, start: LineNo) -> LineNo {
        self.next_marked(start)
            .filter(|_| self.is_build && !self.is_heading(start))
            .map_or(LineNo::MAX, |range| range.0 - 1)
    }

    /// The end of the last record up to `end` that says that the step is over.
    fn closing_twin(&self, step: &Part, end: LineNo) -> Option<LineNo> {
        // "Started the oven" ends with "Finished the oven".
        let has_verb =
            self.cues(step.candidate.line).has(Cue::StartWord) || self.cues(step.candidate.line).has(Cue::ReadyWord);
        let name = step.title.split_once(' ').filter(|_| has_verb).map_or(&*step.title, |(_, rest)| rest);
        let closes = |&line: &LineNo| self.cues(line).has(Cue::Done) && self.index.example(line).contains(name);
        let twin = self.index.records(step.candidate.line + 1..=end).rev().take(TAIL_RECORDS).find(closes)?;
        Some(self.index.columns.record_end(twin).min(end))
    }
}

/// Whether an episode is the one before again, after a lull that is shorter than the two.
fn goes_on(last: &SectionDraft, episode: &SectionDraft) -> bool {
    let lull = episode.start.saturating_sub(last.end);
    last.title == episode.title && lull <= (last.end - last.start) + (episode.end - episode.start)
}

/// Returns the lines whose times a part lies between, if it lasts until the next one starts on `next`.
pub fn timed_until(index: &Index, start: LineNo, next: LineNo) -> Option<(LineNo, LineNo)> {
    let first_timed = (start..next).find(|&line| index.columns.time(line).is_some())?;
    (index.has_frequent_times() && !index.clock.has_break_in(start..=next)).then_some((first_timed, next))
}

//! Checks each chosen boundary against its lines. A part is called running, a shutdown or an episode only if they say so.

use foldhash::{HashMap, HashSet};
use logpleat_model::LineNo;

use super::{Boundary, Part, PartFinder, PartKind, title};
use crate::{
    analysis::{
        chapter::{boundary::ChapterKind, run::Run},
        fold::{Member, Tally},
        message::{Cue, Message},
        pattern::PatternId,
    },
    read::text::english,
};

/// What a part is, is judged by this many records at its start.
pub(super) const HEAD_RECORDS: usize = 4;
const MAX_SHUTDOWN_RECORDS: u32 = 200;
/// A message makes an episode if it comes this often: one of trouble, and any other that is new.
const MIN_TROUBLE_RECORDS: u32 = 4;
const MIN_ROUTINE_RECORDS: u32 = 10;
/// Trouble sets in at a boundary if it comes within this many records.
const ONSET_RECORDS: usize = 8;
/// An episode goes on if its message is absent for fewer records than this, or than one part in so many of the log.
const MAX_LULL_RECORDS: usize = 50;
const LULL_DIVISOR: usize = 10;
/// The least probability of a part that has only a word for a sign, and of one that needs none.
const MIN_WITH_WORD: f32 = 0.08;
const MIN_SURE: f32 = 0.5;
/// Of the messages that begin with one word, one in this many must begin a step for any to.
const MAX_RECORDS_PER_STEP: u32 = 6;
const BUILD_STEP_CUES: [Cue; 4] = [Cue::Doing, Cue::Work, Cue::Command, Cue::StartWord];

impl<'a> PartFinder<'a> {
    fn first_word(&self, id: PatternId) -> Option<&'a str> {
        english::plain_words(&self.index.shapes.get(self.patterns.get(id).shape).example).next()
    }

    /// Returns the first words that many messages have, and few of those that were chosen.
    pub(super) fn stray_words(&self, chosen: &[Boundary]) -> HashSet<Option<&'a str>> {
        let mut counts = HashMap::<_, [u32; 2]>::default();
        chosen
            .iter()
            .for_each(|boundary| counts.entry(self.first_word(boundary.candidate.pattern)).or_default()[0] += 1);
        for (id, pattern) in self.patterns.iter() {
            counts.entry(self.first_word(id)).and_modify(|[_, all]| *all += pattern.count);
        }
        counts
            .into_iter()
            .filter(|(_, [begun, all])| *all > MAX_RECORDS_PER_STEP * begun)
            .map(|(word, _)| word)
            .collect()
    }

    pub(super) fn confirm(&self, run: &Run, chosen: &[Boundary<'a>], strays: &HashSet<Option<&str>>) -> Vec<Part<'a>> {
        let mut parts: Vec<Part> = Vec::new();
        for (at, boundary) in chosen.iter().enumerate() {
            let (candidate, end) =
                (boundary.candidate, chosen.get(at + 1).map_or(run.end, |next| next.candidate.line - 1));
            let is_stray = !self.is_build
                && strays.contains(&self.first_word(candidate.pattern))
                && boundary.probability < MIN_SURE;
            let kind = self.phase(run, boundary, &parts).or_else(|| self.episode(boundary, end));
            let kind = kind.or_else(|| (!is_stray && self.has_sign(run, boundary, &parts)).then_some(PartKind::Step));
            let title = kind.and_then(|kind| self.title_of(kind, candidate.line, end));
            let (kind, title) = kind.zip(title).unwrap_or((PartKind::Unnamed, String::new()));
            let last_episode = parts.iter().rposition(|part| !matches!(part.kind, PartKind::Step | PartKind::Unnamed));
            match last_episode.filter(|&at| self.goes_on(parts[at].kind, kind)) {
                Some(at) => parts.truncate(at + 1),
                None if kind == PartKind::Unnamed && (self.is_build || boundary.probability < MIN_WITH_WORD) => {}
                None => parts.push(Part { candidate, kind, title }),
            }
            if kind == PartKind::Shutdown {
                break;
            }
        }
        parts
    }

    fn phase(&self, run: &Run, &Boundary { candidate, kind, .. }: &Boundary, earlier: &[Part]) -> Option<PartKind> {
        let before = self.index.records(run.start..=candidate.line).rev().take(2);
        let mut around = before.chain(self.index.records(candidate.line..=run.end).take(HEAD_RECORDS));
        let (phase, cue, is_in_place) = match kind {
            ChapterKind::Running => {
                (PartKind::Running, Cue::Ready, earlier.iter().all(|part| part.kind != PartKind::Running))
            }
            ChapterKind::Shutdown => {
                (PartKind::Shutdown, Cue::Shutdown, self.within(run).1.end - candidate.record <= MAX_SHUTDOWN_RECORDS)
            }
            _ => return None,
        };
        (is_in_place && !self.is_build && around.any(|line| self.cues(line).has(cue))).then_some(phase)
    }

    /// An episode is the time of a message of trouble that sets in at the boundary, or of one that takes over there.
    fn episode(&self, &Boundary { candidate, kind, probability }: &Boundary, end: LineNo) -> Option<PartKind> {
        let tally = Tally::of(self.index, self.patterns, candidate.line..=end, |_| true);
        let head_end = self.index.records(candidate.line..=end).take(ONSET_RECORDS).last()?;
        let is_trouble = |member: &&Member| {
            kind == ChapterKind::Episode
                && member.count >= MIN_TROUBLE_RECORDS
                && member.first <= head_end
                && Message::at(self.index, member.first).is_warning_or_failure()
        };
        let takes_over = |member: &&Member| {
            let mut before = self.index.records(1..=candidate.line - 1).rev().take(MAX_LULL_RECORDS);
            member.count >= MIN_ROUTINE_RECORDS && before.all(|line| self.pattern(line) != Some(member.pattern))
        };
        let may_be_routine = kind != ChapterKind::Step && probability >= MIN_WITH_WORD && !self.is_build;
        let routine = || tally.frequent().filter(|_| may_be_routine).find(takes_over);
        tally.members.iter().find(is_trouble).or_else(routine).map(|member| PartKind::Episode(member.first))
    }

    /// Whether a line may head a step, which claims no more than that line says.
    fn has_sign(&self, run: &Run, &Boundary { candidate, kind, probability }: &Boundary, earlier: &[Part]) -> bool {
        let habits = self.survey.habits_of(candidate.pattern);
        let has = |cues: &[Cue]| cues.iter().any(|&cue| habits.cues.has(cue));
        let follows_episode = earlier.last().is_some_and(|last| matches!(last.kind, PartKind::Episode(_)));
        match kind {
            _ if self.is_build => habits.cues.is_heading() || has(&BUILD_STEP_CUES) || probability >= MIN_SURE,
            // A run's own header says that it starts.
            _ if candidate.line <= run.start + 1 && !has(&[Cue::Step]) => false,
            ChapterKind::Running => {
                let is_running = earlier.iter().any(|part| part.kind == PartKind::Running);
                !is_running && probability >= MIN_WITH_WORD && has(&[Cue::ReadyWord, Cue::StartWord])
            }
            ChapterKind::Shutdown => probability >= MIN_WITH_WORD && has(&[Cue::StopWord]),
            ChapterKind::Episode => probability >= MIN_WITH_WORD && (habits.gravity > 1 || follows_episode),
            _ => habits.cues.is_heading() || has(&[Cue::StartWord]) || probability >= MIN_SURE,
        }
    }

    fn title_of(&self, kind: PartKind, start: LineNo, end: LineNo) -> Option<String> {
        // One word of a program's says too little, unless it stands out as a heading.
        let of_step = |line: LineNo| {
            title(self.index, line, false).filter(|title| {
                self.is_build
                    || title.contains(' ')
                    || [Cue::Banner, Cue::Step].iter().any(|&cue| self.cues(line).has(cue))
            })
        };
        match kind {
            PartKind::Running => Some("Running".to_owned()),
            PartKind::Shutdown => Some("Shutdown".to_owned()),
            PartKind::Episode(line) => title(self.index, line, true),
            // A title may stand under a ruler.
            _ => {
                self.index.records(start..=end).take(2).find(|&line| !self.cues(line).has(Cue::Ruler)).and_then(of_step)
            }
        }
    }

    fn goes_on(&self, earlier: PartKind, later: PartKind) -> bool {
        let (PartKind::Episode(first), PartKind::Episode(line)) = (earlier, later) else { return false };
        let longest = MAX_LULL_RECORDS.max(self.survey.records as usize / LULL_DIVISOR);
        let mut lull = self.index.records(first..=line - 1).rev().take(longest);
        self.pattern(first) == self.pattern(line) && lull.any(|before| self.pattern(before) == self.pattern(line))
    }
}

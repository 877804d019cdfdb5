//! Finds the lines on which a program starts again.

use std::collections::BTreeMap;

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis, SortOn};

use crate::{
    analysis::{
        chapter::boundary::{
            Candidate, ChapterKind, ChapterModels, Describer, Features, PatternHabits, SAME_VISIT_RECORDS, Survey,
            probability,
        },
        message::{Cue, Event, Message},
        pattern::{PatternId, Patterns},
    },
    read::{index::Index, text::english},
};

/// A candidate is a start from this probability on.
const MIN_PROBABILITY: f32 = 0.3;
/// This share of that probability is its own, and the rest that of its pattern.
const OWN_SHARE: f32 = 0.3;
/// Candidates within this many records of a likelier one are the same start, unless they repeat it.
const SAME_START_RECORDS: u32 = 40;
/// Two starts are alike if this many first messages are.
const HEAD_RECORDS: usize = 4;
/// The log's first message begins a run wherever it comes, if it announces a start with this probability: in a usual
/// phrase, or in any other.
const MIN_CLEAR_START: [f32; 2] = [0.04, 0.2];
/// A log may begin with the last few lines of a run.
const MIN_FIRST_RUN_RECORDS: u32 = 10;
/// A start moves back by at most this many records, to a pause that is this long and this many times any after it.
const LEAD_IN_RECORDS: usize = 6;
const MIN_DOWNTIME: Millis = 5000;
const DOWNTIME_FACTOR: Millis = 20;
/// A program takes longer than this to come back. It is one tick of a clock that shows whole seconds.
const MIN_RESTART_PAUSE: Millis = 1000;
/// A log begins with a start if it says so within this many records.
const OPENING_RECORDS: usize = 40;

/// Returns the first line of each run.
#[inline(never)]
pub fn starts(index: &Index, patterns: &Patterns, survey: &Survey, models: &ChapterModels) -> Vec<LineNo> {
    let (mut describer, mut features) = (Describer::new(index, patterns, survey, false), Features::default());
    let score = |candidate| {
        describer.describe(candidate, ChapterKind::Run, &mut features);
        (candidate, probability(models.odds(ChapterKind::Run, &features.values)))
    };
    // Scoring is slow, so a pattern is left out if no candidate of it has the words of a start around it.
    let (signs, mut has_signs) = (StartSigns::new(index, patterns, survey), vec![false; patterns.all.len()]);
    for candidate in &survey.candidates {
        let known = &mut has_signs[candidate.pattern as usize];
        *known = *known || candidate.record == 0 || signs.are_at(candidate);
    }
    let worth_scoring = survey.candidates.iter().filter(|candidate| has_signs[candidate.pattern as usize]);
    let mut scored: Vec<(&Candidate, f32)> = worth_scoring.map(score).collect();
    // A program starts in the same way each time, so a candidate is judged with the others of its pattern. Those
    // that repeat a message within one start are judged apart.
    let group = |candidate: &Candidate| {
        2 * candidate.pattern as usize + usize::from((1..SAME_VISIT_RECORDS).contains(&candidate.absence))
    };
    let mut sums = vec![(0.0, 0.0); 2 * patterns.all.len()];
    for (candidate, probability) in scored.iter().filter(|(candidate, _)| candidate.record > 0) {
        let sum = &mut sums[group(candidate)];
        *sum = (sum.0 + probability, sum.1 + 1.0);
    }
    for (candidate, probability) in &mut scored {
        let (sum, count) = sums[group(candidate)];
        let is_boot = candidate.record == 0 || (index.profile.timing.is_uptime && candidate.resets_clock());
        *probability = if is_boot { 1.0 } else { *probability * OWN_SHARE + sum / count * (1.0 - OWN_SHARE) };
    }
    scored.retain(|(candidate, probability)| {
        *probability >= MIN_PROBABILITY && (candidate.record == 0 || signs.are_at(candidate))
    });
    scored.sort_on(|(_, probability)| !probability.to_bits());
    let mut chosen = BTreeMap::<u32, &Candidate>::new();
    for (candidate, _) in scored {
        let mut near =
            chosen.range(candidate.record.saturating_sub(SAME_START_RECORDS)..=candidate.record + SAME_START_RECORDS);
        if !near.any(|(_, other)| {
            signs.are_one_start(other, candidate)
                && (other.record > 0 || candidate.record < MIN_FIRST_RUN_RECORDS || signs.opens_with_start())
        }) {
            chosen.insert(candidate.record, candidate);
        }
    }
    // What began two runs begins one wherever it comes, so that no restart of a crash loop is left out.
    let mut heads = HashMap::<_, u32>::default();
    chosen.values().flat_map(|candidate| signs.heads(candidate)).for_each(|head| *heads.entry(head).or_default() += 1);
    let is_like_starts = |candidate: &&Candidate| {
        signs.heads(candidate).any(|head| heads.get(&head) > Some(&1)) || signs.repeats_first_start(candidate)
    };
    chosen.extend(survey.candidates.iter().filter(is_like_starts).map(|candidate| (candidate.record, candidate)));
    let is_last_words = |candidate: &Candidate| {
        survey.records - candidate.record <= LEAD_IN_RECORDS as u32
            && survey.habits_of(candidate.pattern).first_record >= MIN_FIRST_RUN_RECORDS
            && !survey.habits_of(candidate.pattern).cues.has(Cue::Start)
    };
    // A first start may have a banner that the later ones lack.
    let is_opening = |candidate: &Candidate| {
        let has_banner = signs.opens_with_start() && candidate.pause.is_none_or(|pause| pause.abs() < MIN_DOWNTIME);
        candidate.absence < 2 && candidate.record < if has_banner { SAME_START_RECORDS } else { MIN_FIRST_RUN_RECORDS }
    };
    let mut chosen: Vec<&Candidate> =
        chosen.into_values().filter(|candidate| !is_opening(candidate) && !is_last_words(candidate)).collect();
    chosen.dedup_by(|later, earlier| signs.are_one_start(earlier, later));
    let mut starts = vec![1];
    for candidate in chosen {
        starts.push(after_downtime(index, starts[starts.len() - 1], candidate.line));
    }
    starts
}

/// What a start must have in words, because a pause and a change of messages come in any log.
struct StartSigns<'a> {
    index: &'a Index,
    patterns: &'a Patterns,
    survey: &'a Survey,
    /// The patterns of the log's first records.
    opening: Vec<PatternId>,
    has_start: bool,
}

impl<'a> StartSigns<'a> {
    fn new(index: &'a Index, patterns: &'a Patterns, survey: &'a Survey) -> Self {
        let first_records = index.records(index.body().0..=index.columns.len()).take(MIN_FIRST_RUN_RECORDS as usize);
        Self {
            index,
            patterns,
            survey,
            has_start: begins_with_start(index),
            opening: first_records.filter_map(|line| patterns.of_line(index, line)).collect(),
        }
    }

    fn opens_with_start(&self) -> bool {
        self.opening.iter().any(|&id| self.survey.habits_of(id).cues.announces_start())
    }

    /// What a start is known by: its first messages, or its first alone if that speaks of starting straight after a stop.
    fn heads(&self, candidate: &Candidate) -> impl Iterator<Item = [PatternId; HEAD_RECORDS]> + use<> {
        let previous = self.index.records(1..=candidate.line - 1).next_back();
        let previous = previous.and_then(|line| self.patterns.of_line(self.index, line));
        let is_restart = self.survey.habits_of(candidate.pattern).hints(Event::Start)
            && previous.is_some_and(|id| self.survey.habits_of(id).says_stop());
        self.head(candidate).into_iter().chain(is_restart.then_some([candidate.pattern; HEAD_RECORDS]))
    }

    /// The first messages from a candidate on, if one of them announces a start.
    fn head(&self, candidate: &Candidate) -> Option<[PatternId; HEAD_RECORDS]> {
        let mut records = self.index.records(candidate.line..=self.index.columns.len());
        let mut head = [0; HEAD_RECORDS];
        for id in &mut head {
            *id = self.patterns.of_line(self.index, records.next()?)?;
        }
        let announces = |habits: &PatternHabits| habits.cues.announces_start() || habits.says(Event::Start);
        head.iter().any(|&id| announces(self.survey.habits_of(id))).then_some(head)
    }

    /// Whether the log opens with this message, and it announces a start.
    fn repeats_first_start(&self, candidate: &Candidate) -> bool {
        let habits = self.survey.habits_of(candidate.pattern);
        let least = MIN_CLEAR_START[usize::from(!habits.cues.has(Cue::Start))];
        self.opening.first() == Some(&candidate.pattern) && habits.announces.chance(Event::Start) >= least
    }

    /// A program that announces its start does so each time. Any other repeats its first message, or has just stopped.
    /// A request starts nothing, and nor does word of a stop, or a step with a name of its own.
    fn are_at(&self, candidate: &Candidate) -> bool {
        let pattern = |line: LineNo| self.patterns.of_line(self.index, line);
        let before = || self.index.records(1..=candidate.line - 1).rev().take(LEAD_IN_RECORDS).filter_map(pattern);
        let after =
            || self.index.records(candidate.line..=self.index.columns.len()).take(OPENING_RECORDS).filter_map(pattern);
        let announces = |id: PatternId| self.survey.habits_of(id).cues.announces_start();
        let stops = |id: PatternId| stops_or_crashes(self.survey.habits_of(id));
        // A first message that comes all the time, or is an error, is only where the log was cut.
        let is_occasional = |id: PatternId| {
            let habits = self.survey.habits_of(id);
            habits.urgency < 2 && 2 * habits.after_pause.max(habits.returns) + 1 >= habits.visits
        };
        let is_first = |id: PatternId| self.opening.iter().take(LEAD_IN_RECORDS / 2).any(|&first| first == id);
        let reopens =
            || after().take(LEAD_IN_RECORDS).any(|id| is_first(id) && (candidate.resets_clock() || is_occasional(id)));
        let restarts = || {
            before().any(|id| self.survey.habits_of(id).says_stop())
                && after()
                    .take(LEAD_IN_RECORDS)
                    .any(|id| [Event::Start, Event::Ready].iter().any(|&event| self.survey.habits_of(id).says(event)))
        };
        // A start that follows another says the same things, unless it is beyond doubt.
        let replays = || {
            let head = || after().take(2 * LEAD_IN_RECORDS);
            2 * head().filter(|&id| self.patterns.get(id).first < candidate.line).count() >= head().count()
        };
        let habits = self.survey.habits_of(candidate.pattern);
        let is_outright = habits.cues.has(Cue::Start);
        let is_new_step = habits.cues.has(Cue::Step)
            && self.index.columns.shape(candidate.line).is_some_and(|shape| self.index.shapes.get(shape).count == 1);
        if english::plain_words(self.index.example(candidate.line)).any(english::is_http_method)
            || (!is_outright && (habits.says_stop() || is_new_step))
        {
            return false;
        }
        // The run before must be over: the log pauses, or has just said its last words.
        let has_ended =
            |habits: &PatternHabits| habits.hints(Event::Stop) || habits.hints(Event::Stopped) || habits.urgency > 1;
        if !self.may_follow_pause(candidate.line) && !before().any(|id| has_ended(self.survey.habits_of(id))) {
            return false;
        }
        let is_announced = before().chain(after().take(2 * LEAD_IN_RECORDS)).any(announces)
            || after().any(|id| self.survey.habits_of(id).cues.has(Cue::Start));
        (is_announced && (is_outright || !self.has_start || replays()))
            || restarts()
            || (!self.opens_with_start() && (reopens() || before().any(stops)))
    }

    /// Whether the log pauses at `line` or just before it, or has no times there to tell.
    fn may_follow_pause(&self, line: LineNo) -> bool {
        let records = self.index.records(1..=line).rev().take(2 * LEAD_IN_RECORDS);
        let times = Vec::from_iter(records.map(|line| self.index.columns.time(line)));
        let timed = times.iter().flatten();
        times.iter().take(2).any(Option::is_none)
            || timed.clone().zip(timed.skip(1)).any(|(later, earlier)| (later - earlier).abs() > MIN_RESTART_PAUSE)
    }

    /// Two candidates are two starts if they are far apart, or the later repeats something from the earlier on.
    /// So are two announcements between which the program starts again or stops.
    fn are_one_start(&self, one: &Candidate, other: &Candidate) -> bool {
        let (earlier, later) = if one.record < other.record { (one, other) } else { (other, one) };
        let distance = later.record - earlier.record;
        let lines = self.index.records(earlier.line + 1..=later.line - 1);
        let mut between = lines.filter_map(|line| self.patterns.of_line(self.index, line));
        distance <= SAME_START_RECORDS
            && !(2..=distance).contains(&later.absence)
            && !((earlier.pattern == later.pattern
                || [earlier, later].iter().all(|one| self.survey.habits_of(one.pattern).cues.announces_start()))
                && between.any(|id| id == earlier.pattern || stops_or_crashes(self.survey.habits_of(id))))
    }
}

/// Whether a message says in a usual phrase that the program shuts down or crashes.
fn stops_or_crashes(habits: &PatternHabits) -> bool {
    habits.cues.has(Cue::Shutdown) || habits.cues.has(Cue::Crash)
}

/// Moves a start back to the pause, if the new process wrote a few lines first.
pub fn after_downtime(index: &Index, previous_start: LineNo, start: LineNo) -> LineNo {
    let records = index.records(previous_start + 1..=start).rev().take(2 * LEAD_IN_RECORDS + 2);
    let timed: Vec<(LineNo, Millis)> = records.filter_map(|line| Some((line, index.columns.time(line)?))).collect();
    let mut longest = 0;
    for pair in timed.windows(2).filter(|_| timed[0].0 == start) {
        let pause = (pair[0].1 - pair[1].1).abs();
        if pause >= MIN_DOWNTIME.max(longest * DOWNTIME_FACTOR) {
            return pair[0].0;
        }
        longest = longest.max(pause);
        if Message::at(index, pair[1].0).is_failure() || Message::at(index, pair[1].0).cues().has(Cue::StopWord) {
            break;
        }
    }
    start
}

pub(super) fn begins_with_start(index: &Index) -> bool {
    let announces = |line: LineNo| Message::at(index, line).cues().announces_start();
    index.records(1..=index.columns.len()).take(OPENING_RECORDS).any(announces)
}

//! Finds the runs of a program: most attachments are several starts of one program, appended to one file.

use std::{collections::BTreeMap, ops::RangeInclusive};

use foldhash::HashMap;
use logpleat_model::{LineNo, Millis, SortOn};

use super::boundary::{
    Candidate, ChapterKind, ChapterModels, Describer, Features, PatternHabits, SAME_VISIT_RECORDS, Survey, probability,
};
use crate::{
    analysis::{
        errors::{ErrorGroup, ErrorGroups},
        message::{Cue, Event, Message, Says},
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
/// A log begins with a start if it says so within this many records.
const OPENING_RECORDS: usize = 40;
/// A run's last time is its end if at least one line in this many has a time.
const TIMED_DIVISOR: u32 = 200;
/// How a run ended is judged by this many last records.
const TAIL_RECORDS: usize = 12;
/// An error ended a run if fewer records than this follow it, apart from other errors and those about shutting down.
const RECORDS_AFTER_ERROR: usize = 3;
/// It must also come this soon before the run's last time.
const MAX_ERROR_LEAD: Millis = 10_000;
/// A run that has gone on after this many records of an error does not end in it.
const MIN_SURVIVED_ERRORS: usize = 2;
/// The errors with which a program gives up come within this time.
const MAX_ERROR_SPREAD: Millis = 200;

/// The lines from one start of the program to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub start: LineNo,
    pub end: LineNo,
    /// The first line is a start. It is false for a log that begins while the program is running.
    pub has_start: bool,
    /// The first and the last time, if they are in order.
    pub times: Option<(Millis, Millis)>,
    pub ending: Option<RunEnding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnding {
    /// The run's last words are an error. `line` starts its record, and `group` is its index among the error groups.
    /// With `is_fatal`, the program says that it gives up.
    Error { line: LineNo, group: usize, is_fatal: bool },
    /// The run says that it shuts down, first on this line.
    Shutdown(LineNo),
}

impl Run {
    /// The one run of a log in which restarts are not looked for.
    pub fn whole(index: &Index) -> Self {
        Self { start: 1, end: index.columns.len(), has_start: false, times: None, ending: None }
    }

    pub fn contains(&self, line: LineNo) -> bool {
        (self.start..=self.end).contains(&line)
    }

    /// The index of the error group that the run ended in.
    pub fn last_error(&self) -> Option<usize> {
        if let Some(RunEnding::Error { group, .. }) = self.ending { Some(group) } else { None }
    }
}

/// Whether the log is one program's from first line to last, so that it can have runs and parts.
pub fn is_continuous(index: &Index) -> bool {
    index.files.is_empty() && index.gaps.is_empty()
}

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
            is_same_start(other, candidate)
                && (other.record > 0 || candidate.record < MIN_FIRST_RUN_RECORDS || signs.opens_with_start())
        }) {
            chosen.insert(candidate.record, candidate);
        }
    }
    // What began two runs begins one wherever it comes, so that no restart of a crash loop is left out.
    let mut heads = HashMap::<_, u32>::default();
    chosen.values().filter_map(|candidate| signs.head(candidate)).for_each(|head| *heads.entry(head).or_default() += 1);
    let is_like_starts = |candidate: &&Candidate| {
        signs.head(candidate).is_some_and(|head| heads.get(&head) > Some(&1)) || signs.repeats_first_start(candidate)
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
    chosen.dedup_by(|later, earlier| is_same_start(earlier, later));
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
        let stops = |id: PatternId| {
            [Cue::Shutdown, Cue::StopWord, Cue::Crash].iter().any(|&cue| self.survey.habits_of(id).cues.has(cue))
        };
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
                && after().take(LEAD_IN_RECORDS).any(|id| self.survey.habits_of(id).says(Event::Start))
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
        (before().chain(after()).any(announces) && (is_outright || !self.has_start || replays()))
            || restarts()
            || (!self.opens_with_start() && (reopens() || before().any(stops)))
    }
}

/// Two candidates are two starts only if they are far apart, or the later repeats something from the earlier on.
fn is_same_start(one: &Candidate, other: &Candidate) -> bool {
    let later = if one.record < other.record { other } else { one };
    let distance = one.record.abs_diff(other.record);
    distance <= SAME_START_RECORDS && !(2..=distance).contains(&later.absence)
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

fn begins_with_start(index: &Index) -> bool {
    let announces = |line: LineNo| Message::at(index, line).cues().announces_start();
    index.records(1..=index.columns.len()).take(OPENING_RECORDS).any(announces)
}

/// Returns the runs that begin on `starts`. Together they cover the log.
#[inline(never)]
pub fn from_starts(index: &Index, errors: &ErrorGroups, starts: &[LineNo]) -> Vec<Run> {
    let begins_with_start = begins_with_start(index);
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([index.columns.len()]);
    let run = |(&start, end): (&LineNo, LineNo)| {
        let mut times = (start..=end).filter_map(|line| index.columns.time(line));
        // A few stray times do not say when the run ended.
        let is_timed = index.columns.stats(start..=end).timed_lines * TIMED_DIVISOR > end - start;
        let times = times
            .next()
            .map(|from| (from, if is_timed { times.next_back().unwrap_or(from) } else { from }))
            .filter(|(from, to)| from <= to && !index.clock.has_break_in(start..=end));
        Run { start, end, has_start: start > 1 || begins_with_start, times, ending: ending(index, errors, start, end) }
    };
    starts.iter().zip(ends).map(run).collect()
}

/// Returns the run that has `line`.
pub fn run_of(runs: &[Run], line: LineNo) -> &Run {
    &runs[runs.partition_point(|run| run.start <= line).saturating_sub(1)]
}

fn ending(index: &Index, errors: &ErrorGroups, start: LineNo, end: LineNo) -> Option<RunEnding> {
    let tail: Vec<LineNo> = index.records(start..=end).rev().take(TAIL_RECORDS).collect();
    let last_time = tail.iter().find_map(|&line| index.columns.time(line));
    let is_recent =
        |line: LineNo| index.columns.time(line).zip(last_time).is_none_or(|(own, last)| last - own <= MAX_ERROR_LEAD);
    let (mut error, mut shutdown, mut others) = (None::<(LineNo, usize)>, None, 0);
    // A program that gives up logs several errors at once, with reports between them.
    let is_error = |line: LineNo| errors.of(index, line).is_some_and(ErrorGroup::is_error);
    let error_time = tail.iter().filter(|&&line| is_error(line)).find_map(|&line| index.columns.time(line));
    let is_at_once = |line: LineNo| {
        index.columns.time(line).zip(error_time).is_some_and(|(own, last)| last - own <= MAX_ERROR_SPREAD)
    };
    let gives_up = |start: LineNo| {
        (start..=index.columns.record_end(start))
            .take(TAIL_RECORDS)
            .any(|line| Message::at(index, line).says(Says::GivesUp))
    };
    let last_error_gives_up = tail.iter().find(|&&line| is_error(line)).is_some_and(|&line| gives_up(line));
    for line in tail.into_iter().take_while(|&line| is_recent(line)) {
        let (message, text) = (Message::at(index, line), index.example(line));
        match errors.id_of(index, line) {
            // Whatever came before an order to stop, and whatever its level, that order ended the run.
            _ if error.is_none() && message.says(Says::ToldToStop) => return Some(RunEnding::Shutdown(line)),
            Some(id) if Message::at(index, errors.all[id].cause()).says(Says::Interrupt) => shutdown = Some(line),
            // Of the errors at the end, the earliest of the strongest kind usually led to the others.
            Some(id) if errors.all[id].is_error() && others < RECORDS_AFTER_ERROR => {
                if error.is_none_or(|(_, later)| errors.all[id].kind >= errors.all[later].kind) {
                    error = Some((line, id));
                }
                shutdown = None;
            }
            _ if message.says(Says::Shutdown) => shutdown = Some(line),
            _ if error.is_some() && is_at_once(line) => {}
            _ if error.is_some() || (english::plain_words(text).any(|word| word.eq_ignore_ascii_case("finished"))) => {
                others = RECORDS_AFTER_ERROR
            }
            _ => others += usize::from(text.contains(char::is_alphabetic) && !message.says(Says::CleanUp)),
        }
    }
    // An error after the program began to shut down did not end it, unless it says so.
    let is_fatal = error.is_some_and(|(line, _)| last_error_gives_up || gives_up(line));
    shutdown.take_if(|_| is_fatal);
    // Nor did an error that the run has survived before.
    error.take_if(|&mut (line, id)| !is_fatal && has_survived(index, errors, id, start..=line));
    shutdown.map(RunEnding::Shutdown).or(error.map(|(line, group)| RunEnding::Error { line, group, is_fatal }))
}

/// Whether the error on the last of `lines` came among them several times, and long before.
fn has_survived(index: &Index, errors: &ErrorGroups, id: usize, lines: RangeInclusive<LineNo>) -> bool {
    let (group, last) = (&errors.all[id], *lines.end());
    let own =
        index.records(group.first.max(*lines.start())..=last).filter(|&line| errors.id_of(index, line) == Some(id));
    let times = own.take(MIN_SURVIVED_ERRORS).map(|line| index.columns.time(line).zip(index.columns.time(last)));
    times.flatten().filter(|(earlier, last)| last - earlier > MAX_ERROR_LEAD).count() == MIN_SURVIVED_ERRORS
}

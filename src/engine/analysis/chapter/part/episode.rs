//! Finds the message that names an episode: one that keeps coming after a change, or a failure that has the last word.

use logpleat_model::{LineNo, Millis, SortOn};

use super::PartFinder;
use crate::analysis::{
    chapter::run::Run,
    message::{Cue, Message},
    pattern::PatternId,
};

/// An episode of fewer lines is quicker to read than its title.
pub const MIN_EPISODE_LINES: LineNo = 5;
/// Its message is among this many first records. Each other message before it leaves it this share of its weight.
const LEAD_RECORDS: u32 = 12;
const DECAY: f32 = 0.7;
/// For each tone, what a line weighs, and how many lines a message needs for each record of its episode.
const WEIGHTS: [f32; 3] = [1.0, 2.0, 6.0];
const MIN_SHARES: [f32; 3] = [0.15, 0.05, 0.05];
/// It needs this many more for each other failure, which its title would hide.
const OTHER_FAILURE_COST: f32 = 0.3;
/// A failure needs no more than this after a sure change.
const MIN_SURE_SHARE: f32 = 0.01;
/// An episode is over once its message is absent for this many records, or for one part in so many of the run's lines.
const MIN_LULL_RECORDS: u32 = 50;
const LULL_DIVISOR: u32 = 10;
const SURE_LULL_DIVISOR: u32 = 4;
/// A message must come this often, and more often if it is no trouble.
const FEW_RECORDS: u32 = 3;
const MANY_RECORDS: u32 = 8;
/// A message that is no trouble must last for one part in this many of the run, unless the change is sure.
const ROUTINE_DIVISOR: u32 = 16;
/// Messages that are not known to span this time may be a listing. That is no episode if nothing fails in it.
const MIN_TIME: Millis = 3000;
/// One failure names this many records after it: at the end of a run that failed, at a sure change, and in a crash's report.
const LAST_RECORDS: usize = 30;
const AFTERMATH_RECORDS: usize = 60;
const REPORT_RECORDS: usize = 400;
/// A message sets in if it comes this many times as often as in so many records before.
const MIN_RISE: usize = 4;
const EARLIER_RECORDS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Routine,
    Warning,
    Failure,
}

/// The message that an episode is about.
#[derive(Clone, Copy)]
pub struct Theme {
    pub topic: usize,
    pub tone: Tone,
    /// Its first and its last record.
    pub first: LineNo,
    pub last: LineNo,
    /// The episode's last line.
    pub end: LineNo,
    /// The message came once or twice, and the other lines are only what followed it.
    pub is_turn: bool,
    /// Its own records and their lines, and all records up to its last.
    count: u32,
    lines: u32,
    records: u32,
}

impl Theme {
    /// Whether the lull before `next` is shorter than the two.
    pub fn is_soon_followed_by(&self, next: &Self) -> bool {
        next.first.saturating_sub(self.end) <= (self.end - self.first) + (next.end - next.first)
    }
}

/// Follows a message from a change on, to find how far it keeps coming.
struct Trail {
    so_far: Theme,
    /// How many more lines it has than it needs for the records so far.
    surplus: f32,
    /// The stretch with the highest surplus, which leaves out a stray record long after the others.
    best: (f32, Theme),
}

impl PartFinder<'_> {
    /// The messages that could name an episode from `start` up to `limit` at most, the best first.
    /// Less of a message is enough if the change `is_sure`.
    #[inline(never)]
    pub(super) fn themes(&self, run: &Run, start: LineNo, limit: LineNo, is_sure: bool) -> Vec<Theme> {
        let judge = |(at, trail): (i32, Trail)| {
            let theme = self.as_episode(run, (start, limit), trail.best.1, is_sure)?;
            Some((theme, WEIGHTS[theme.tone as usize] * DECAY.powi(at) * theme.lines as f32))
        };
        let mut themes: Vec<(Theme, f32)> =
            (0..).zip(self.trails(run, start, limit, is_sure)).filter_map(judge).collect();
        themes.sort_on(|(_, weight)| !weight.to_bits());
        themes.into_iter().map(|(theme, _)| theme).collect()
    }

    fn trails(&self, run: &Run, start: LineNo, limit: LineNo, is_sure: bool) -> Vec<Trail> {
        let lull = MIN_LULL_RECORDS.max((run.end - run.start) / if is_sure { SURE_LULL_DIVISOR } else { LULL_DIVISOR });
        let share =
            |tone: Tone| if is_sure && tone == Tone::Failure { MIN_SURE_SHARE } else { MIN_SHARES[tone as usize] };
        let mut trails = Vec::<Trail>::new();
        for (record, line) in (0..).zip(self.index.records(start..=limit)) {
            let Some(pattern) = self.patterns.of_line(self.index, line) else { continue };
            let (topic, end) = (self.topic(line, pattern), || self.index.columns.record_end(line).min(limit));
            if record < LEAD_RECORDS && trails.iter().all(|trail| trail.so_far.topic != topic) {
                let theme = Theme {
                    topic,
                    tone: self.tone(line),
                    first: line,
                    last: line,
                    end: line,
                    is_turn: false,
                    count: 0,
                    lines: 0,
                    records: record,
                };
                trails.push(Trail { so_far: theme, surplus: 0.0, best: (0.0, theme) });
            }
            let (mut is_open, is_failure) = (false, self.survey.habits_of(pattern).urgency > 1);
            // Failures that come together, once in each round, do not hide one another.
            let rounds = trails.iter().find(|trail| trail.so_far.topic == topic).map(|trail| trail.so_far.count);
            for trail in trails.iter_mut().filter(|trail| record <= trail.so_far.records + lull) {
                let theme = &mut trail.so_far;
                trail.surplus -= share(theme.tone);
                if theme.topic == topic {
                    (theme.last, theme.end, theme.records) = (line, end(), record + 1);
                    (theme.count, theme.lines) = (theme.count + 1, theme.lines + theme.end + 1 - line);
                    trail.surplus += (theme.end + 1 - line) as f32;
                    // Two records far apart make no episode of what lies between them.
                    if trail.surplus > trail.best.0 && (theme.count != 2 || record < 2 * LEAD_RECORDS) {
                        trail.best = (trail.surplus, *theme);
                    }
                } else if is_failure && rounds.is_none_or(|rounds| rounds > theme.count) {
                    trail.surplus -= OTHER_FAILURE_COST;
                }
                is_open |= trail.surplus > -(MIN_EPISODE_LINES as f32);
            }
            if !is_open {
                break;
            }
        }
        trails
    }

    /// A warning that healthy programs print too, such as a deprecation, is routine.
    fn tone(&self, line: LineNo) -> Tone {
        match Message::at(self.index, line) {
            message if message.urgency() > 1 => Tone::Failure,
            message if message.is_warning_or_failure() && message.is_suspect() => Tone::Warning,
            _ => Tone::Routine,
        }
    }

    /// Returns the theme if there is enough of it.
    fn as_episode(&self, run: &Run, (start, limit): (LineNo, LineNo), theme: Theme, is_sure: bool) -> Option<Theme> {
        let Theme { topic, tone, first, last, end, count, lines, records, .. } = theme;
        let is_within = |records: usize, end: LineNo| self.index.records(first..=end).nth(records).is_none();
        let is_last = run.last_error().is_some() && is_within(LAST_RECORDS, run.end);
        let is_turn = is_sure && count < FEW_RECORDS && first <= start + 2 && is_within(AFTERMATH_RECORDS, limit);
        let is_report = self.cues(first).has(Cue::Crash)
            && is_within(REPORT_RECORDS, run.end)
            && self.time_left(first, run).is_none_or(|left| left < MIN_TIME);
        let is_last_word = (tone == Tone::Failure && is_last) || is_report;
        if (is_last_word || (tone == Tone::Failure && is_turn)) && self.nothing_goes_on(first, limit) {
            // A message that keeps coming names the aftermath better.
            let lines = if is_last_word { limit + 1 - first } else { lines };
            let theme = Theme { tone: Tone::Failure, end: limit, is_turn: !is_last_word, lines, ..theme };
            return (limit - first >= MIN_EPISODE_LINES).then_some(theme);
        }
        let [from, to] = [first, last].map(|line| self.index.columns.time(line));
        let lasts = from.zip(to).is_some_and(|(from, to)| (to - from).abs() >= MIN_TIME);
        let is_long = end - first >= (run.end - run.start) / ROUTINE_DIVISOR;
        let is_enough = match tone {
            // One failure is enough if it has a long trace.
            Tone::Failure => count >= FEW_RECORDS || lines > MIN_EPISODE_LINES,
            Tone::Warning => count >= FEW_RECORDS && lasts,
            Tone::Routine => count >= MANY_RECORDS && (is_long || is_sure) && lasts,
        };
        let earlier = || self.index.records(run.start..=start - 1).rev().take(EARLIER_RECORDS);
        let own_earlier = self.count(topic, &mut earlier(), EARLIER_RECORDS);
        let is_new =
            own_earlier < 2 || own_earlier * MIN_RISE * (records as usize) < count as usize * earlier().count();
        (is_enough && is_new && end - start >= MIN_EPISODE_LINES).then_some(theme)
    }

    /// Whether a theme comes only once or twice before line `next`, and not shortly before it.
    pub(super) fn is_stray(&self, theme: &Theme, next: LineNo) -> bool {
        let records = || self.index.records(theme.first..=next - 1);
        records().nth(EARLIER_RECORDS).is_some() && self.count(theme.topic, &mut records(), 3) < 3
    }

    /// How many of the records are of `topic`, up to `most`.
    pub(super) fn count(&self, topic: usize, records: &mut dyn Iterator<Item = LineNo>, most: usize) -> usize {
        let is_own = |&line: &LineNo| {
            self.patterns.of_line(self.index, line).is_some_and(|pattern| self.topic(line, pattern) == topic)
        };
        records.filter(is_own).take(most).count()
    }

    /// Whether less than half of the records from `first` to `last` are usual work that came before.
    fn nothing_goes_on(&self, first: LineNo, last: LineNo) -> bool {
        let patterns = || self.index.records(first..=last).filter_map(|line| self.patterns.of_line(self.index, line));
        let is_usual = |&id: &PatternId| self.patterns.get(id).first < first && self.survey.habits_of(id).urgency == 0;
        2 * patterns().filter(is_usual).count() < patterns().count()
    }
}

//! Finds the trouble that names an episode: a message that keeps coming after a change, or a failure that has the last word.

use logpleat_model::{LineNo, Millis, SortOn};

use super::PartFinder;
use crate::{
    analysis::{
        chapter::run::Run,
        message::{Cue, Message},
        pattern::PatternId,
    },
    read::index::Index,
};

/// An episode of fewer lines is quicker to read than its title.
pub const MIN_EPISODE_LINES: LineNo = 5;
/// Its message is among this many first records. Each record before it leaves it this share of its weight.
const LEAD_RECORDS: u32 = 6;
const DECAY: f32 = 0.7;
/// A failure's line weighs as much as this many of a warning.
const FAILURE_WEIGHT: f32 = 3.0;
/// A message needs this many lines for each record of its episode.
const MIN_SHARE: f32 = 0.12;
/// It needs this many more for each other message that is as grave, which its title would hide.
const OTHER_FAILURE_COST: f32 = 0.3;
/// A failure needs no more than this after a sure change.
const MIN_SURE_SHARE: f32 = 0.03;
/// An episode is over once its message is absent for this many records, or for one part in so many of the run's lines.
const MIN_LULL_RECORDS: u32 = 50;
const LULL_DIVISOR: u32 = 10;
const SURE_LULL_DIVISOR: u32 = 4;
/// Once a message has come this often, a lull of so many times its usual gap ends it too.
const STEADY_RECORDS: u32 = 20;
const UNUSUAL_LULL_FACTOR: u32 = 30;
/// A message must come this often.
const FEW_RECORDS: u32 = 3;
/// Warnings that are not known to span this time may be a listing, which is no episode.
const MIN_TIME: Millis = 3000;
/// The records of one report are written within this time.
const MAX_REPORT_TIME: Millis = 200;
/// One failure names this many records after it: at the end of a run that failed, and in a crash's report.
const LAST_RECORDS: usize = 30;
const REPORT_RECORDS: usize = 400;
/// A message sets in if it comes this many times as often as in so many records before.
const MIN_RISE: usize = 4;
const EARLIER_RECORDS: usize = 20;
/// A warning is background noise if the run has over this many times as much of it as the episode.
const BACKGROUND_FACTOR: u32 = 4;

/// The message that an episode is about.
#[derive(Clone, Copy)]
pub struct Theme {
    pub topic: usize,
    /// If not, it is a warning.
    pub is_failure: bool,
    /// Its first and its last record.
    pub first: LineNo,
    pub last: LineNo,
    /// The episode's last line.
    pub end: LineNo,
    /// Its own records and their lines, and all records up to its last.
    count: u32,
    lines: u32,
    records: u32,
}

impl Theme {
    pub fn keeps_coming(&self) -> bool {
        self.count >= FEW_RECORDS
    }

    /// Takes in a later stretch of the same message.
    pub fn extend(&mut self, next: &Self) {
        (self.last, self.end) = (next.last, next.end);
        (self.count, self.records) = (self.count + next.count, self.records + next.records);
    }

    /// How many other records come between two of its own, on average.
    pub fn gap(&self) -> usize {
        (self.records / self.count.max(1)).saturating_sub(1) as usize
    }

    /// Whether the message has been absent for `lull` records at `record`, or far longer than it usually is.
    fn is_over(&self, record: u32, lull: u32) -> bool {
        let unusual = MIN_LULL_RECORDS.max(UNUSUAL_LULL_FACTOR * (self.gap() as u32 + 1));
        record > self.records + if self.count >= STEADY_RECORDS { lull.min(unusual) } else { lull }
    }

    /// Whether the lull before `next` is shorter than the two: in lines, and in time unless it has few lines.
    pub fn is_soon_followed_by(&self, next: &Self, index: &Index) -> bool {
        let lull = next.first.saturating_sub(self.end);
        let time = |from: LineNo, to: LineNo| Some((index.columns.time(to)? - index.columns.time(from)?).abs());
        let is_long =
            || Some(time(self.last, next.first)? > time(self.first, self.last)? + time(next.first, next.last)?);
        lull <= (self.end - self.first) + (next.end - next.first)
            && (lull < MIN_LULL_RECORDS || is_long() != Some(true))
    }
}

/// Follows a message from a change on, to find how far it keeps coming.
struct Trail {
    so_far: Theme,
    /// What each of its lines weighs.
    weight: f32,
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
        let judge = |trail: Trail| {
            let theme = self.as_episode(run, (start, limit), trail.best.1)?;
            Some((theme, trail.weight * theme.lines as f32))
        };
        let mut themes: Vec<(Theme, f32)> =
            self.trails(run, start, limit, is_sure).into_iter().filter_map(judge).collect();
        themes.sort_on(|(_, weight)| !weight.to_bits());
        themes.into_iter().map(|(theme, _)| theme).collect()
    }

    fn trails(&self, run: &Run, start: LineNo, limit: LineNo, is_sure: bool) -> Vec<Trail> {
        let lull = MIN_LULL_RECORDS.max((run.end - run.start) / if is_sure { SURE_LULL_DIVISOR } else { LULL_DIVISOR });
        let share = |theme: &Theme| if is_sure && theme.is_failure { MIN_SURE_SHARE } else { MIN_SHARE };
        let mut trails = Vec::<Trail>::new();
        for (record, line) in (0..).zip(self.index.records(start..=limit)) {
            let Some(pattern) = self.patterns.of_line(self.index, line) else { continue };
            let (topic, end) = (self.topic(line, pattern), || self.index.columns.record_end(line).min(limit));
            let is_failure = self.survey.habits_of(pattern).urgency > 1;
            let is_trouble = || is_failure || Message::at(self.index, line).is_warning_or_failure();
            if record < LEAD_RECORDS && is_trouble() && trails.iter().all(|trail| trail.so_far.topic != topic) {
                let (first, last, end) = (line, line, line);
                let theme = Theme { topic, is_failure, first, last, end, count: 0, lines: 0, records: record };
                let weight = DECAY.powi(record as i32) * if is_failure { FAILURE_WEIGHT } else { 1.0 };
                trails.push(Trail { so_far: theme, weight, surplus: 0.0, best: (0.0, theme) });
            }
            let mut is_open = record < LEAD_RECORDS;
            // Failures that come together, once in each round, do not hide one another.
            let rounds = trails.iter().find(|trail| trail.so_far.topic == topic).map(|trail| trail.so_far.count);
            for trail in trails.iter_mut().filter(|trail| !trail.so_far.is_over(record, lull)) {
                let theme = &mut trail.so_far;
                trail.surplus -= share(theme);
                if theme.topic == topic {
                    (theme.last, theme.end, theme.records) = (line, end(), record + 1);
                    (theme.count, theme.lines) = (theme.count + 1, theme.lines + theme.end + 1 - line);
                    trail.surplus += (theme.end + 1 - line) as f32;
                    if trail.surplus > trail.best.0 {
                        trail.best = (trail.surplus, *theme);
                    }
                } else if (is_failure || (!theme.is_failure && is_trouble()))
                    && rounds.is_none_or(|rounds| rounds > theme.count)
                {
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

    /// Returns the theme if there is enough of it.
    fn as_episode(&self, run: &Run, (start, limit): (LineNo, LineNo), theme: Theme) -> Option<Theme> {
        let Theme { topic, is_failure, first, last, end, count, lines, records } = theme;
        let is_within = |records: usize, end: LineNo| self.index.records(first..=end).nth(records).is_none();
        let is_last = run.last_error().is_some() && !theme.keeps_coming() && is_within(LAST_RECORDS, run.end);
        let is_report = self.cues(first).has(Cue::Crash)
            && is_within(REPORT_RECORDS, run.end)
            && self.time_left(first, run).is_none_or(|left| left < MIN_TIME);
        if ((is_failure && is_last) || is_report) && self.nothing_goes_on(first, limit) {
            let theme = Theme { is_failure: true, end: limit, lines: limit + 1 - first, ..theme };
            return (limit - first >= MIN_EPISODE_LINES).then_some(theme);
        }
        let [from, to] = [first, last].map(|line| self.index.columns.time(line));
        let lasts = from.zip(to).is_some_and(|(from, to)| (to - from).abs() >= MIN_TIME);
        // One failure is enough if it has a long trace.
        let is_enough = (theme.keeps_coming() && (is_failure || lasts)) || (is_failure && lines > MIN_EPISODE_LINES);
        let earlier = || self.index.records(run.start..=start - 1).rev().take(EARLIER_RECORDS);
        let own_earlier = earlier().filter(|&line| self.has_topic(line, topic)).count();
        let is_new =
            own_earlier < 2 || own_earlier * MIN_RISE * (records as usize) < count as usize * earlier().count();
        // A warning that comes mostly after these lines is background noise. Its count is known only for the whole log,
        // so all of it must lie in this run.
        let pattern = self.patterns.of_line(self.index, first).map(|id| self.patterns.get(id));
        let is_background = !is_failure
            && pattern.is_some_and(|all| {
                all.first >= start && all.last <= run.end && all.count.div_ceil(BACKGROUND_FACTOR) > count
            });
        (is_enough && is_new && !is_background && end - start >= MIN_EPISODE_LINES)
            .then(|| Theme { end: self.end_of_report(theme, limit), ..theme })
    }

    /// The errors that follow a logged failure with no header of their own are the rest of its report.
    fn end_of_report(&self, theme: Theme, limit: LineNo) -> LineNo {
        let columns = &self.index.columns;
        let is_bare = |&line: &LineNo| theme.is_failure && columns.has_header(theme.last) && !columns.has_header(line);
        let rest = self.index.records(theme.end + 1..=limit).take(REPORT_RECORDS).take_while(is_bare);
        let last_error = rest.filter(|&line| self.errors.of(self.index, line).is_some()).last();
        last_error.map_or(theme.end, |line| columns.record_end(line).min(limit))
    }

    fn has_topic(&self, line: LineNo, topic: usize) -> bool {
        self.patterns.of_line(self.index, line).is_some_and(|id| self.topic(line, id) == topic)
    }

    /// How often an episode's message comes up to `end`, if most of the lines are something else.
    pub(super) fn count_if_few(&self, theme: &Theme, end: LineNo) -> Option<u32> {
        let own = self.index.records(theme.first..=end).filter(|&line| self.has_topic(line, theme.topic));
        let (count, lines) = own
            .fold((0, 0), |(count, lines), line| (count + 1, lines + self.index.columns.record_end(line) + 1 - line));
        (count > 1 && 2 * lines <= end - theme.first).then_some(count)
    }

    /// Whether two failures are one report: each comes once or twice, and `next` straight after the other.
    pub(super) fn is_sequel(&self, theme: &Theme, next: &Theme) -> bool {
        let [last, first] = [theme.last, next.first].map(|line| self.index.columns.time(line));
        !next.keeps_coming()
            && theme.is_failure
            && !theme.keeps_coming()
            && next.first <= theme.end + MIN_EPISODE_LINES
            && last.zip(first).is_none_or(|(last, first)| (first - last).abs() < MAX_REPORT_TIME)
    }

    /// Whether less than half of the records from `first` to `last` are usual work that came before.
    fn nothing_goes_on(&self, first: LineNo, last: LineNo) -> bool {
        let patterns = || self.index.records(first..=last).filter_map(|line| self.patterns.of_line(self.index, line));
        let is_usual = |&id: &PatternId| self.patterns.get(id).first < first && self.survey.habits_of(id).urgency == 0;
        2 * patterns().filter(is_usual).count() < patterns().count()
    }
}

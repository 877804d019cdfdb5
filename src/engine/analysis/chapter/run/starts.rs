//! Finds the lines on which a program starts again.
//!
//! The signs are, in order of trust: a machine's boot or an uptime that resets, a message that announces a start, the
//! log's opening messages coming again, and a new process id.

use foldhash::HashSet;
use logpleat_model::{Level, LineNo, Millis};

use super::process_ids;
use crate::{
    analysis::{
        message::{Message, Says, StartUpSign},
        pattern::{PatternId, Patterns},
    },
    read::{index::Index, record::LineKind, text::english},
};

/// Up to this many runs may consist of little but their announcement.
const FEW_STARTS: u32 = 5000;
/// A program announces its start within this many records.
const PREAMBLE_RECORDS: usize = 40;
/// The log's opening is this many records.
const OPENING_RECORDS: usize = 12;
/// An opening is a start-up if it has this many different words that are typical of one.
const MIN_START_UP_WORDS: usize = 2;
/// A pause of this length may lie between two runs, and does not lie among the first lines of one.
const MIN_PAUSE: Millis = 5000;
/// With no sign of an earlier stop, a lone announcement is a start only after a pause of this length.
const LONG_PAUSE: Millis = 60_000;
/// A log with more sources than this is a machine's, in which one service's start is no restart.
const MAX_SOURCES: usize = 3;

struct StartFinder<'a> {
    index: &'a Index,
    patterns: &'a Patterns,
    /// The log's first [`PREAMBLE_RECORDS`] records.
    preamble: Vec<LineNo>,
}

/// Returns the first line of each run after the first, and whether the log begins with a start.
pub fn find(index: &Index, patterns: &Patterns) -> (Vec<LineNo>, bool) {
    let preamble = index.records(1..=index.columns.len()).take(PREAMBLE_RECORDS).collect();
    let finder = StartFinder { index, patterns, preamble };
    let boots = finder.lines_of(&finder.patterns_where(Says::Boot));
    let (mut starts, begins_with_start) = if index.profile.timing.is_uptime {
        (finder.uptime_resets(), false)
    } else if !boots.is_empty() || source_count(index) > MAX_SOURCES {
        (
            boots.into_iter().filter(|line| !finder.preamble[..finder.preamble.len().min(3)].contains(line)).collect(),
            false,
        )
    } else {
        finder.program_starts()
    };
    starts.sort_unstable();
    // Some programs log their first message twice, and a boot has several signs.
    starts.dedup_by(|next, start| finder.is_same_start(*start, *next));
    starts.retain(|&start| finder.preamble.first().is_some_and(|&first| !finder.is_same_start(first, start)));
    (starts, begins_with_start)
}

fn source_count(index: &Index) -> usize {
    let fields = index.shapes.all.iter().flat_map(|shape| &shape.fields);
    let sources = fields.filter(|(key, _)| ["unit", "service", "pod"].contains(&key.as_str()));
    sources.map(|(_, name)| name).collect::<HashSet<_>>().len()
}

impl StartFinder<'_> {
    fn pattern(&self, line: LineNo) -> Option<PatternId> {
        self.patterns.of_line(self.index, line)
    }

    fn message(&self, line: LineNo) -> Message<'_> {
        Message::at(self.index, line)
    }

    /// A message that makes up most of a long log is part of a loop.
    fn may_start_runs(&self, count: u32) -> bool {
        count <= FEW_STARTS || count <= self.index.columns.total().counts.records() / 2
    }

    fn patterns_where(&self, what: Says) -> Vec<PatternId> {
        let rare = self.patterns.iter().filter(|(_, pattern)| self.may_start_runs(pattern.count));
        rare.filter(|(_, pattern)| self.message(pattern.first).says(what)).map(|(id, _)| id).collect()
    }

    fn lines_of(&self, ids: &[PatternId]) -> Vec<LineNo> {
        let mut lines: Vec<LineNo> = ids.iter().flat_map(|&id| self.patterns.lines(self.index, id)).collect();
        lines.sort_unstable();
        lines
    }

    fn records_before(&self, line: LineNo) -> impl Iterator<Item = LineNo> {
        self.index.records(1..=line - 1).rev()
    }

    fn records_from(&self, line: LineNo) -> impl Iterator<Item = LineNo> {
        self.index.records(line..=self.index.columns.len())
    }

    /// The time from the record before `line` to it.
    fn pause_before(&self, line: LineNo) -> Option<Millis> {
        let before = (1..line).rev().take(500).find_map(|line| self.index.columns.time(line))?;
        Some((self.index.columns.time(line)? - before).abs())
    }

    fn is_same_start(&self, start: LineNo, next: LineNo) -> bool {
        let time = |line: LineNo| self.index.columns.time(line);
        let is_at_once = time(start).zip(time(next)).is_none_or(|(from, to)| (to - from).abs() < 1000);
        let between = || self.index.records(start + 1..=next.saturating_sub(1));
        let is_failure = |line: LineNo| self.is_stop(line) || self.message(line).is_failure();
        let most = if time(start).is_some() { OPENING_RECORDS / 2 } else { 0 };
        next <= start || (is_at_once && between().nth(most).is_none() && !between().any(is_failure))
    }

    fn uptime_resets(&self) -> Vec<LineNo> {
        let (mut resets, mut before) = (Vec::new(), 0);
        self.index.columns.for_each_line(1..=self.index.columns.len(), |line, _, time| {
            let Some(time) = time else { return };
            if time < 1000 && before > MIN_PAUSE {
                resets.push(line);
            }
            before = time;
        });
        resets
    }

    fn program_starts(&self) -> (Vec<LineNo>, bool) {
        let announcements = self.announcements();
        let is_announced = announcements.first().is_some_and(|first| self.preamble.contains(first));
        let opening = &self.preamble[..self.preamble.len().min(OPENING_RECORDS)];
        let words: HashSet<_> = opening.iter().flat_map(|&line| self.message(line).start_up_words()).collect();
        let is_start_up = is_announced || words.len() >= MIN_START_UP_WORDS;
        let mut starts = if is_announced {
            let first = announcements[0];
            let lead_in: HashSet<PatternId> =
                self.records_before(first).filter_map(|line| self.pattern(line)).collect();
            announcements.windows(2).map(|pair| self.first_line_of_run(pair[1], pair[0], &lead_in)).collect()
        } else {
            let reopenings = self.reopenings(opening, is_start_up);
            if reopenings.is_empty() { self.starts_after_stops(&announcements) } else { reopenings }
        };
        if starts.is_empty() {
            starts = process_ids::changes(self.index);
        }
        (starts, is_start_up)
    }

    /// The lines of the earliest message that announces a start, and of others that announce it in nearly its words.
    fn announcements(&self) -> Vec<LineNo> {
        let is_of_systemd = |line: LineNo| {
            let unit = self.index.columns.shape(line).and_then(|shape| self.index.shapes.get(shape).fields.first());
            unit.is_some_and(|unit| unit.1 == "systemd") && self.index.example(line).starts_with("Start")
        };
        let mut ids = self.patterns_where(Says::Start);
        if ids.is_empty() {
            ids.extend(self.patterns.iter().filter(|(_, pattern)| is_of_systemd(pattern.first)).map(|(id, _)| id));
        }
        let Some(&first) = ids.iter().min_by_key(|&&id| self.patterns.get(id).first) else { return Vec::new() };
        let mut lines = self.lines_of(&[first]);
        // A later version, or a renamed program, may word its announcement differently. Such a message never follows the first one closely.
        let words = |id: PatternId| -> HashSet<&str> {
            english::plain_words(self.index.example(self.patterns.get(id).first)).take(8).collect()
        };
        let is_alike = |id: PatternId| words(id).intersection(&words(first)).count() * 3 >= words(first).len() * 2;
        for id in ids.into_iter().filter(|&id| id != first && is_alike(id)) {
            let own = self.lines_of(&[id]);
            let is_apart = |&line: &LineNo| {
                self.records_before(line).take(OPENING_RECORDS).all(|before| lines.binary_search(&before).is_err())
            };
            if own.iter().all(is_apart) {
                lines.extend(own);
                lines.sort_unstable();
            }
        }
        lines
    }

    /// Goes back from an announcement over the messages that came before it in the first run too.
    fn first_line_of_run(&self, announcement: LineNo, previous: LineNo, lead_in: &HashSet<PatternId>) -> LineNo {
        let mut start = announcement;
        for line in self.records_before(announcement).take(PREAMBLE_RECORDS).take_while(|&line| line > previous) {
            let is_lead_in = self.pattern(line).is_some_and(|id| lead_in.contains(&id));
            if !is_lead_in || self.pause_before(start) > Some(MIN_PAUSE) {
                break;
            }
            start = line;
        }
        start
    }

    /// The lines from which the log's opening messages come again.
    fn reopenings(&self, opening: &[LineNo], is_start_up: bool) -> Vec<LineNo> {
        let expected: Vec<PatternId> = opening.iter().filter_map(|&line| self.pattern(line)).collect();
        let is_fit =
            |&&id: &&PatternId| self.patterns.get(id).count > 1 && self.may_start_runs(self.patterns.get(id).count);
        let Some(skipped) = expected.iter().take(3).position(|id| is_fit(&id)) else { return Vec::new() };
        // If the program said only once that it starts, what comes again is a part of it.
        if opening[..skipped]
            .iter()
            .any(|&line| self.message(line).start_up_words().any(|(sign, _)| sign == StartUpSign::Start))
        {
            return Vec::new();
        }
        let opener = expected[skipped];
        let lines = self.lines_of(&[opener]);
        let first_run: HashSet<PatternId> = opening
            .iter()
            .filter(|&&line| (lines[0]..lines[1]).contains(&line))
            .filter_map(|&line| self.pattern(line))
            .collect();
        let reopens = |&line: &LineNo| {
            let own: HashSet<PatternId> =
                self.records_from(line).take(2 * OPENING_RECORDS).filter_map(|line| self.pattern(line)).collect();
            first_run.len() >= 3 && own.intersection(&first_run).count() * 2 >= first_run.len()
        };
        let starts: Vec<LineNo> = lines[1..].iter().copied().filter(reopens).collect();
        // The passes of a loop open alike too, but nothing stops before them.
        let stops = starts.iter().filter(|&&start| self.follows_stop(start)).count();
        let has_version = opening
            .iter()
            .any(|&line| is_match!(self.index.example(line), r"(?i)version|\bpid\b|[ /v]\d+\.\d+\.\d+(?:[^.\d]|$)"));
        // A program that fails and is started again at once may say nothing of stopping.
        let is_after_error = |&&start: &&LineNo| {
            self.records_before(start)
                .next()
                .is_some_and(|before| self.index.columns.level(before) >= Some(Level::Error))
        };
        let is_crash_loop = starts.iter().filter(is_after_error).count() * 2 > starts.len()
            && self.message(lines[0]).start_up_words().any(|(sign, _)| sign <= StartUpSign::Launch);
        if is_crash_loop
            || (has_version && is_start_up)
            || (stops * 2 > starts.len() && (is_start_up || first_run.len() >= OPENING_RECORDS * 2 / 3))
        {
            starts
        } else {
            Vec::new()
        }
    }

    /// In a log that does not begin with an announcement, one is a start only after a stop or a pause.
    fn starts_after_stops(&self, announcements: &[LineNo]) -> Vec<LineNo> {
        let start = |(at, &line): (usize, &LineNo)| {
            let earlier = at.checked_sub(1).map_or(0, |at| announcements[at]);
            let lead_in = std::iter::once(line).chain(self.records_before(line)).take(PREAMBLE_RECORDS);
            let mut lead_in = lead_in.take_while(|&line| line > earlier);
            let start =
                lead_in.find(|&line| self.pause_before(line) > Some(MIN_PAUSE) || self.is_just_after_stop(line))?;
            let is_sure = self.follows_stop(start) || self.pause_before(start) > Some(LONG_PAUSE) || at > 0;
            is_sure.then_some(start)
        };
        announcements.iter().enumerate().filter_map(start).collect()
    }

    fn is_stop(&self, line: LineNo) -> bool {
        let message = self.message(line);
        message.says(Says::Shutdown)
            || message.says(Says::Crash)
            || is_match!(message.text, r"^(?:Fatal|FATAL)\b")
            || (self.index.columns.kind(line) == LineKind::Opener && self.index.columns.level(line).is_none())
    }

    fn is_just_after_stop(&self, line: LineNo) -> bool {
        self.records_before(line).next().is_some_and(|before| self.is_stop(before))
    }

    fn follows_stop(&self, line: LineNo) -> bool {
        self.records_before(line).take(OPENING_RECORDS).any(|before| self.is_stop(before))
    }
}

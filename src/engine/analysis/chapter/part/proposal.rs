//! Proposes each kind of part only where the lines would bear it out, and describes the place within its run.

use std::ops::Range;

use foldhash::HashSet;
use logpleat_model::{LineNo, Millis};

use super::{PartFinder, burst::Burst};
use crate::{
    analysis::{
        chapter::{
            boundary::{Candidate, ChapterKind, Describer, Features, ratio},
            run::{Run, RunEnding},
        },
        message::{Cue, Cues, Message},
    },
    read::text::{english, words::words},
};

/// A shorter run is quicker to read than its parts.
const MIN_RUN_RECORDS: usize = 20;
/// With more runs than this, a run needs this many records to have parts.
const FEW_RUNS: usize = 3;
const MIN_RECORDS_AMONG_MANY_RUNS: usize = 200;
/// A sign of readiness or of stopping comes at most this often in a run.
const MAX_SIGNS_IN_RUN: usize = 8;
const MAX_SHUTDOWN_RECORDS: u32 = 300;
/// A program that fails this soon after a sign of readiness never ran.
const MIN_RUNNING_TIME: Millis = 5000;
/// The words of a start are those of the announcements among this many first records.
const OPENING_RECORDS: usize = 40;
/// The features look this many candidates ahead.
const LOOK_AHEAD: usize = 300;
const NEAR_LINES: LineNo = 5;
/// How many lines a series of steps has, and how many records lie between them on average.
const SERIES_SIZES: Range<u32> = 2..200;
const MIN_SERIES_GAP: usize = 8;
const STEP_CUES: [Cue; 5] = [Cue::Banner, Cue::Step, Cue::Doing, Cue::StartWord, Cue::Command];

/// A place, with the kinds of part that may begin there.
pub struct Proposal<'a> {
    pub run: usize,
    pub candidate: &'a Candidate,
    pub kinds: Vec<ChapterKind>,
    /// The last line of the burst that begins there.
    pub burst_end: Option<LineNo>,
}

/// What is known of one run, as far as the candidate in hand.
struct RunSoFar<'a> {
    run: &'a Run,
    records: Range<u32>,
    bursts: Vec<Burst>,
    start_words: HashSet<String>,
    /// The cues and the longest pause of the candidates before it, and how many of those were new in the run.
    seen: Cues,
    longest_pause: Millis,
    new: usize,
    /// The candidates after it.
    later: &'a [Candidate],
    all_new: usize,
    /// The last new message that says outright that the program is ready.
    last_ready: Option<LineNo>,
}

impl RunSoFar<'_> {
    fn is_new(&self, candidate: &Candidate) -> bool {
        candidate.absence == 0 || candidate.absence > candidate.record - self.records.start
    }

    fn burst_at(&self, line: LineNo) -> Option<&Burst> {
        self.bursts.binary_search_by_key(&line, |burst| burst.lines.0).ok().map(|at| &self.bursts[at])
    }
}

impl<'a> PartFinder<'a> {
    /// Calls `each` with every proposal and its features, in order.
    pub fn propose(&self, runs: &[Run], features: &mut Features, mut each: impl FnMut(Proposal<'a>, &mut Features)) {
        let mut describer = Describer::new(self.index, self.patterns, self.survey, self.is_build);
        let min_records = if runs.len() > FEW_RUNS { MIN_RECORDS_AMONG_MANY_RUNS } else { MIN_RUN_RECORDS };
        for (at, run) in runs.iter().enumerate() {
            let all = &self.survey.candidates;
            let [first, end] = [run.start, run.end + 1].map(|line| all.partition_point(|other| other.line < line));
            let [from, to] = [first, end].map(|at| all.get(at).map_or(self.survey.records, |other| other.record));
            if (from..to).len() < min_records {
                continue;
            }
            let mut so_far = self.begin(run, &all[first..end], from..to);
            for candidate in &all[first..end] {
                so_far.later = &so_far.later[1..];
                let kinds = self.kinds(candidate, &so_far, runs.len());
                if !kinds.is_empty() {
                    describer.describe(candidate, features);
                    self.describe_in_run(candidate, &so_far, features);
                    self.describe_burst(candidate, &so_far, features);
                    let burst_end = so_far.burst_at(candidate.line).map(|burst| burst.lines.1);
                    each(Proposal { run: at, candidate, kinds, burst_end }, features);
                }
                so_far.seen = so_far.seen.with(self.cues(candidate.line));
                so_far.new += usize::from(so_far.is_new(candidate));
                let pause = candidate.pause.filter(|_| candidate.line > run.start);
                so_far.longest_pause = so_far.longest_pause.max(pause.unwrap_or(0));
            }
        }
    }

    fn begin<'r>(&self, run: &'r Run, later: &'r [Candidate], records: Range<u32>) -> RunSoFar<'r> {
        let is_start = |&line: &LineNo| self.cues(line).announces_start() || self.cues(line).has(Cue::StartWord);
        let starts = self.index.records(run.start..=run.end).take(OPENING_RECORDS).filter(is_start);
        let start_words = starts.flat_map(|line| self.names(line)).collect();
        let bursts = if self.is_build { Vec::new() } else { self.bursts(run, records.len() as u32) };
        let (seen, longest_pause, new, all_new, last_ready) = Default::default();
        let so_far =
            RunSoFar { run, records, bursts, start_words, seen, longest_pause, new, later, all_new, last_ready };
        let new = || later.iter().filter(|candidate| so_far.is_new(candidate)).map(|candidate| candidate.line);
        let (all_new, last_ready) = (new().count(), new().rfind(|&line| self.cues(line).has(Cue::WhollyReady)));
        RunSoFar { all_new, last_ready, ..so_far }
    }

    /// The first words of a line that may name the program.
    fn names(&self, line: LineNo) -> impl Iterator<Item = String> {
        let words = english::plain_words(self.index.example(line)).take(5);
        words.filter(|word| !english::is_filler(word) && !english::is_participle(word)).map(str::to_lowercase)
    }

    /// The time from a line to the end of its run.
    fn time_left(&self, line: LineNo, run: &Run) -> Option<Millis> {
        self.index.columns.time(line).zip(run.times).map(|(time, (_, end))| end - time)
    }

    fn kinds(&self, candidate: &Candidate, so_far: &RunSoFar, runs: usize) -> Vec<ChapterKind> {
        let (RunSoFar { run, records, .. }, line) = (so_far, candidate.line);
        let has = |cues: &[Cue]| cues.iter().any(|&cue| self.cues(line).has(cue));
        let is_marked = self.next_marked(line).is_some_and(|marked| marked.0 <= line);
        let fails_at_once =
            run.last_error().is_some() && self.time_left(line, run).is_some_and(|left| left < MIN_RUNNING_TIME);
        // A message that comes all the time says nothing of the program's life.
        let is_rare = self.patterns.get(candidate.pattern).count as usize <= runs * MAX_SIGNS_IN_RUN;
        let is_program = !self.is_build && line > run.start && is_rare;
        let may_begin = [
            (ChapterKind::Running, is_program && has(&[Cue::Ready, Cue::ReadyWord]) && !fails_at_once),
            (
                ChapterKind::Shutdown,
                is_program
                    && (has(&[Cue::Shutdown]) || (has(&[Cue::StopWord]) && records.end - candidate.record > 2))
                    && records.end - candidate.record <= MAX_SHUTDOWN_RECORDS,
            ),
            (ChapterKind::Episode, so_far.burst_at(line).is_some()),
            (ChapterKind::Step, self.is_build || (has(&STEP_CUES) && !has(&[Cue::Start]))),
        ];
        // Only an episode is the same when it is read backwards.
        let suits_order = |kind| kind == ChapterKind::Episode || !self.index.profile.timing.is_newest_first;
        may_begin
            .into_iter()
            .filter(|&(kind, may)| may && !is_marked && suits_order(kind))
            .map(|(kind, _)| kind)
            .collect()
    }

    fn describe_in_run(&self, candidate: &Candidate, so_far: &RunSoFar, features: &mut Features) {
        let (RunSoFar { run, records, seen, .. }, line) = (so_far, candidate.line);
        let (since, habits) = (candidate.record - records.start, self.survey.habits_of(candidate.pattern));
        features.put("run", "since", since);
        features.put("run", "until", records.end - candidate.record);
        features.put("run", "share", ratio(since as usize, records.len()));
        features.put("run", "new-share", ratio(so_far.new, so_far.all_new));
        let lines = self.index.columns.len() as usize;
        features.put("log", "headed", ratio(self.index.stats.headed_lines as usize, lines));
        features.put("log", "timed", ratio(self.index.stats.clock.timed_lines as usize, lines));
        features.flag("line", "value-first", words(self.index.example(line)).next().is_some_and(|word| word.is_value));
        features.flag("run", "first", so_far.is_new(candidate));
        features.flag("run", "started", run.has_start);
        features.flag("run", "fails", run.last_error().is_some());
        features.flag("run", "shuts-down", matches!(run.ending, Some(RunEnding::Shutdown(_))));
        features.flag("run", "shuts-down-here", run.ending == Some(RunEnding::Shutdown(line)));
        let time = self.index.columns.time(line);
        let (age, left) = (time.zip(run.times).map(|(time, (from, _))| time - from), self.time_left(line, run));
        features.put("run", "age", age.unwrap_or(-1) as f32);
        features.put("run", "time-left", left.unwrap_or(-1) as f32);
        features.put("run", "pause-before", so_far.longest_pause as f32);
        // A program that is ready soon waits for longer than it ever did while it started.
        let waits = |other: &Candidate| other.pause > Some(so_far.longest_pause.max(age.unwrap_or(0) / 2));
        let mut next = |name: &str, test: &dyn Fn(&Candidate) -> bool| {
            let found = so_far.later.iter().take(LOOK_AHEAD).find(|other| test(other));
            features.put("next", name, found.map_or(1000, |other| (other.record - candidate.record).min(1000)));
        };
        next("wait", &waits);
        next("family", &|other| self.survey.habits_of(other.pattern).family == habits.family);
        let subject =
            self.index.example(line).trim().split_once(' ').map_or("", |(_, rest)| rest.trim_end_matches('.'));
        next("twin", &|other| {
            subject.len() > 3
                && self.cues(other.line).has(Cue::Done)
                && self.index.example(other.line).contains(subject)
        });
        for cue in [Cue::Ready, Cue::WhollyReady, Cue::ReadyWord, Cue::SetUp, Cue::Shutdown] {
            next(cue.into(), &|other| so_far.is_new(other) && self.survey.habits_of(other.pattern).cues.has(cue));
        }
        features.flag("run", "ready-later", so_far.last_ready.is_some_and(|ready| ready > line + NEAR_LINES));
        for cue in [Cue::Ready, Cue::WhollyReady, Cue::ReadyWord, Cue::Shutdown, Cue::StopWord] {
            features.flag("first", cue.into(), habits.cues.has(cue) && !seen.has(cue));
            features.flag("seen", cue.into(), seen.has(cue));
        }
        // A cue that few records have says more.
        for cue in [Cue::Ready, Cue::ReadyWord, Cue::Shutdown, Cue::Step, Cue::Banner, Cue::Doing] {
            let records = self.survey.cue_records[cue as usize] as usize;
            features.put("rare", cue.into(), ratio(habits.cues.has(cue).into(), records));
        }
        let names_program = self.names(line).any(|word| so_far.start_words.contains(&word));
        features.flag("line", "names-program", names_program);
        features.flag("line", "opens-step", habits.cues.has(Cue::Step) && habits.cues.has(Cue::StartWord));
        features.put("line", "words", english::plain_words(self.index.example(line)).count() as u32);
        let family = self.survey.families[habits.family as usize];
        features.put("family", "records", family.records);
        features.put("family", "spacing", ratio(self.survey.records as usize, family.records as usize));
        // A series is a few like lines, well apart, that divide much of the log.
        let reach = (family.last_record - family.first_record) as usize;
        let is_spread = SERIES_SIZES.contains(&family.records) && reach >= MIN_SERIES_GAP * family.records as usize;
        let is_apart = candidate.family_absence == 0 || candidate.family_absence as usize >= MIN_SERIES_GAP / 2;
        let series = f32::from(is_spread && is_apart) * ratio(reach, self.survey.records as usize);
        for cue in STEP_CUES {
            features.put("series", cue.into(), series * f32::from(habits.cues.has(cue)));
        }
        let is_last_ready =
            so_far.last_ready.is_none_or(|ready| ready <= line + NEAR_LINES) && so_far.is_new(candidate);
        let signs = [
            habits.cues.has(Cue::Ready),
            habits.cues.has(Cue::WhollyReady),
            is_last_ready,
            names_program,
            run.has_start,
        ];
        features.put("ready", "signs", signs.map(u8::from).iter().sum::<u8>());
        features.flag("ready", "last", is_last_ready && habits.cues.has(Cue::WhollyReady));
        features.put("pattern", "count", self.patterns.get(candidate.pattern).count);
    }

    fn describe_burst(&self, candidate: &Candidate, so_far: &RunSoFar, features: &mut Features) {
        let (line, run) = (candidate.line, so_far.run);
        let none =
            Burst { pattern: candidate.pattern, is_trouble: false, count: 0, lines: (line, line), records: (0, 0) };
        let burst = so_far.burst_at(line).unwrap_or(&none);
        let share = |lines: LineNo| ratio(lines as usize, (run.end - run.start + 1) as usize);
        let gravity = |line: LineNo| {
            let cause = self.errors.of(self.index, line).map_or(line, |group| group.cause());
            [line, cause].map(|line| Message::at(self.index, line).gravity().mean()).into_iter().fold(0.0, f32::max)
        };
        let peers = || so_far.bursts.iter().filter(|other| other.is_trouble == burst.is_trouble);
        let under_way = peers().filter(|other| other.lines.0 < line && line <= other.lines.1);
        features.put("burst", "count", burst.count);
        features.put("burst", "density", burst.density());
        features.put("burst", "share", share(burst.lines.1 - line));
        features.put("burst", "lines", burst.lines.1 - line);
        features.put("burst", "rest", share(run.end - burst.lines.1));
        features.put("burst", "gravity", gravity(line));
        features.put("burst", "error", self.errors.of(self.index, line).map_or(0, |group| group.kind as u8));
        features.put("burst", "larger", peers().filter(|other| other.count > burst.count).take(20).count() as u32);
        features.put("burst", "earlier", peers().take_while(|other| other.lines.0 < line).take(20).count() as u32);
        features.put("burst", "inside", ratio(under_way.map(|other| other.count as usize).sum(), burst.count as usize));
    }
}

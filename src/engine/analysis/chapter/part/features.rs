//! Describes a place by where it lies in its run.

use std::ops::Range;

use foldhash::HashSet;
use logpleat_model::{LineNo, Millis};

use super::PartFinder;
use crate::{
    analysis::{
        chapter::{
            boundary::{Candidate, ChapterKind, Features, STEP_CUES, ratio},
            run::{Run, RunEnding},
        },
        message::{Cue, Cues, Event},
    },
    read::text::{english, words::words},
};

/// The words of a start are those of the announcements among this many first records.
const OPENING_RECORDS: usize = 40;
/// The features look this many candidates ahead.
const LOOK_AHEAD: usize = 300;
const NEAR_LINES: LineNo = 5;
/// How many lines a series of steps has, and how many records lie between them on average.
const SERIES_SIZES: Range<u32> = 2..200;
const MIN_SERIES_GAP: usize = 8;

/// What is known of one run, as far as the candidate in hand.
pub struct RunSoFar<'r, 'a> {
    pub run: &'r Run,
    pub records: Range<u32>,
    pub candidates: &'a [Candidate],
    /// The index of the candidate in hand.
    pub at: usize,
    start_words: HashSet<String>,
    /// The cues and the longest pause of the candidates before it, and how many of those were new in the run.
    seen: Cues,
    longest_pause: Millis,
    new: usize,
    all_new: usize,
    /// The last new message that says outright that the program is ready.
    last_ready: Option<LineNo>,
}

impl<'a> RunSoFar<'_, 'a> {
    fn candidate(&self) -> &'a Candidate {
        &self.candidates[self.at]
    }

    fn is_new(&self, candidate: &Candidate) -> bool {
        candidate.absence == 0 || candidate.absence > candidate.record - self.records.start
    }

    /// How many records away the next candidate that passes `test` is.
    fn distance(&self, test: &dyn Fn(&Candidate) -> bool) -> u32 {
        let found = self.candidates[self.at + 1..].iter().take(LOOK_AHEAD).find(|other| test(other));
        found.map_or(1000, |other| (other.record - self.candidate().record).min(1000))
    }
}

impl<'a> PartFinder<'a> {
    #[inline(never)]
    pub(super) fn begin<'r>(&self, run: &'r Run) -> RunSoFar<'r, 'a> {
        let all = &self.survey.candidates;
        let [first, end] = [run.start, run.end + 1].map(|line| all.partition_point(|other| other.line < line));
        let [from, to] = [first, end].map(|at| all.get(at).map_or(self.survey.records, |other| other.record));
        let is_start = |&line: &LineNo| self.cues(line).announces_start() || self.cues(line).has(Cue::StartWord);
        let starts = self.index.records(run.start..=run.end).take(OPENING_RECORDS).filter(is_start);
        let so_far = RunSoFar {
            run,
            records: from..to,
            candidates: &all[first..end],
            at: 0,
            start_words: starts.flat_map(|line| self.names(line)).collect(),
            seen: Cues::default(),
            longest_pause: 0,
            new: 0,
            all_new: 0,
            last_ready: None,
        };
        let new = || so_far.candidates.iter().filter(|other| so_far.is_new(other)).map(|other| other.line);
        let (all_new, last_ready) = (new().count(), new().rfind(|&line| self.cues(line).has(Cue::WhollyReady)));
        RunSoFar { all_new, last_ready, ..so_far }
    }

    pub(super) fn advance(&self, so_far: &mut RunSoFar) {
        let candidate = so_far.candidate();
        so_far.seen = so_far.seen.with(self.cues(candidate.line));
        so_far.new += usize::from(so_far.is_new(candidate));
        let pause = candidate.pause.filter(|_| candidate.line > so_far.run.start);
        (so_far.longest_pause, so_far.at) = (so_far.longest_pause.max(pause.unwrap_or(0)), so_far.at + 1);
    }

    /// Adds the features that the model of `kind` weighs.
    #[inline(never)]
    pub(super) fn describe(&self, so_far: &RunSoFar, kind: ChapterKind, features: &mut Features) {
        self.describe_place(so_far, features);
        match kind {
            ChapterKind::Running => self.describe_phase(so_far, Event::Ready, features),
            ChapterKind::Shutdown => self.describe_phase(so_far, Event::Stop, features),
            ChapterKind::Step => self.describe_step(so_far, features),
            ChapterKind::Run | ChapterKind::Change => {}
        }
    }

    /// The first words of a line that may name the program.
    fn names(&self, line: LineNo) -> impl Iterator<Item = String> {
        let words = english::plain_words(self.index.example(line)).take(5);
        words.filter(|word| !english::is_filler(word) && !english::is_participle(word)).map(str::to_lowercase)
    }

    fn age(&self, so_far: &RunSoFar) -> Option<Millis> {
        Some(self.index.columns.time(so_far.candidate().line)? - so_far.run.times?.0)
    }

    fn describe_place(&self, so_far: &RunSoFar, features: &mut Features) {
        let (RunSoFar { run, records, .. }, candidate) = (so_far, so_far.candidate());
        let since = candidate.record - records.start;
        features.put("run", "since", since);
        features.put("run", "until", records.end - candidate.record);
        features.put("run", "share", ratio(since as usize, records.len()));
        features.put("run", "new-share", ratio(so_far.new, so_far.all_new));
        features.flag("run", "first", so_far.is_new(candidate));
        features.flag("run", "started", run.has_start);
        features.flag("run", "fails", run.last_error().is_some());
        features.flag("run", "shuts-down", matches!(run.ending, Some(RunEnding::Shutdown(_))));
        features.flag("run", "shuts-down-here", run.ending == Some(RunEnding::Shutdown(candidate.line)));
        features.put("run", "age", self.age(so_far).unwrap_or(-1) as f32);
        features.put("run", "time-left", self.time_left(candidate.line, run).unwrap_or(-1) as f32);
        features.put("run", "pause-before", so_far.longest_pause as f32);
    }

    /// A cue that few records have says more.
    fn describe_rarity(&self, so_far: &RunSoFar, cues: [Cue; 3], features: &mut Features) {
        for cue in cues {
            let has_cue = self.cues(so_far.candidate().line).has(cue);
            features.put("rare", cue.into(), ratio(has_cue.into(), self.survey.cue_records[cue as usize] as usize));
        }
    }

    /// How the message compares with the run's others that may announce `event`.
    fn describe_phase(&self, so_far: &RunSoFar, event: Event, features: &mut Features) {
        let (RunSoFar { run, seen, .. }, candidate) = (so_far, so_far.candidate());
        let (line, cues) = (candidate.line, self.cues(candidate.line));
        // A program that is ready soon waits for longer than it ever did while it started.
        let wait = so_far.longest_pause.max(self.age(so_far).unwrap_or(0) / 2);
        features.put("next", "wait", so_far.distance(&|other| other.pause > Some(wait)));
        for cue in [Cue::Ready, Cue::WhollyReady, Cue::ReadyWord, Cue::SetUp, Cue::Shutdown] {
            let has_cue =
                |other: &Candidate| so_far.is_new(other) && self.survey.habits_of(other.pattern).cues.has(cue);
            features.put("next", cue.into(), so_far.distance(&has_cue));
        }
        for cue in [Cue::Ready, Cue::WhollyReady, Cue::ReadyWord, Cue::Shutdown, Cue::StopWord] {
            features.flag("first", cue.into(), cues.has(cue) && !seen.has(cue));
            features.flag("seen", cue.into(), seen.has(cue));
        }
        self.describe_rarity(so_far, [Cue::Ready, Cue::ReadyWord, Cue::Shutdown], features);
        let clearest = |candidates: &mut dyn Iterator<Item = &Candidate>| {
            let new = candidates.take(4 * LOOK_AHEAD).filter(|other| so_far.is_new(other));
            new.map(|other| self.survey.habits_of(other.pattern).announces.chance(event)).fold(0.0, f32::max)
        };
        let own = clearest(&mut [candidate].into_iter());
        let earlier = clearest(&mut so_far.candidates[..so_far.at].iter().rev());
        let later = clearest(&mut so_far.candidates[so_far.at + 1..].iter());
        features.put("clearer", "than-earlier", own - earlier);
        features.put("clearer", "than-later", own - later);
        features.put("clearer", "than-all", own - earlier.max(later));
        let is_ready_later = so_far.last_ready.is_some_and(|ready| ready > line + NEAR_LINES);
        let is_last_ready = !is_ready_later && so_far.is_new(candidate);
        let names_program = self.names(line).any(|word| so_far.start_words.contains(&word));
        let signs = [cues.has(Cue::Ready), cues.has(Cue::WhollyReady), is_last_ready, names_program, run.has_start];
        features.flag("ready", "later", is_ready_later);
        features.put("ready", "signs", signs.map(u8::from).iter().sum::<u8>());
        features.flag("ready", "last", is_last_ready && cues.has(Cue::WhollyReady));
    }

    fn describe_step(&self, so_far: &RunSoFar, features: &mut Features) {
        let (candidate, lines) = (so_far.candidate(), self.index.columns.len() as usize);
        let (habits, text) = (self.survey.habits_of(candidate.pattern), self.index.example(candidate.line));
        features.put("log", "headed", ratio(self.index.stats.headed_lines as usize, lines));
        features.put("log", "timed", ratio(self.index.stats.clock.timed_lines as usize, lines));
        features.flag("line", "value-first", words(text).next().is_some_and(|word| word.is_value));
        features.flag("line", "ruled", self.is_ruled(candidate.line));
        features.flag("line", "leads-on", habits.cues.has(Cue::Doing) && habits.cues.has(Cue::LeadsOn));
        features.flag("line", "opens-step", habits.cues.has(Cue::Step) && habits.cues.has(Cue::StartWord));
        features.put("line", "words", english::plain_words(text).count() as u32);
        features.put("pattern", "count", self.patterns.get(candidate.pattern).count);
        let is_kin = |other: &Candidate| self.survey.habits_of(other.pattern).family == habits.family;
        features.put("next", "family", so_far.distance(&is_kin));
        features.put("operation", "lines", self.closed_on(candidate.line).map_or(0, |end| end - candidate.line));
        self.describe_rarity(so_far, [Cue::Step, Cue::Banner, Cue::Doing], features);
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
        features.put("series", "announced", series * habits.announces.chance(Event::Step));
    }
}

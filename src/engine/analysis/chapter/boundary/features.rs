//! Describes a candidate in numbers. The engine and the fitting tool share this code.

use logpleat_model::{LineNo, Millis};
use strum::VariantArray;

use super::{
    ChapterKind,
    survey::{Age, Candidate, PatternHabits, Survey, Totals},
};
use crate::{
    analysis::{
        message::{Cue, EVENTS, Event},
        pattern::{PatternId, Patterns},
    },
    read::{
        index::{Index, LineFlag, LineReader},
        record::Record,
    },
};

/// How many records are looked at on each side: close by, and at most.
const NEAR: usize = 8;
const FAR: usize = 40;
/// Totals are compared over this many records on each side.
const WIDE: u32 = 200;
/// Those records are looked for within this many lines.
const WINDOW_LINES: usize = 2000;
/// Process ids need a read. In a log of more bytes than this, only so many candidates get them.
const CHEAP_LOG_BYTES: u64 = 16 << 20;
const COSTLY_READS: u32 = 200;
/// The cues that say something of a place when they are near it, and not only at it.
const NEARBY_CUES: [Cue; 8] =
    [Cue::Start, Cue::Version, Cue::Ready, Cue::ReadyWord, Cue::Shutdown, Cue::StopWord, Cue::Crash, Cue::Done];
const NEARBY_EVENTS: [&str; EVENTS] = ["says-start", "says-ready", "says-stop", "says-stopped", "says-step"];

/// The values of a candidate's features, and their names if those are wanted.
#[derive(Default)]
pub struct Features {
    pub values: Vec<f32>,
    pub names: Option<Vec<String>>,
}

impl Features {
    pub fn put(&mut self, group: &str, name: &str, value: impl Into<f64>) {
        self.values.push(value.into() as f32);
        if let Some(names) = self.names.as_mut().filter(|names| names.len() < self.values.len()) {
            names.push(format!("{group}.{name}"));
        }
    }

    pub fn flag(&mut self, group: &str, name: &str, holds: bool) {
        self.put(group, name, u8::from(holds));
    }
}

/// A record near the candidate.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    line: LineNo,
    pattern: PatternId,
    time: Option<Millis>,
    habits: &'a PatternHabits,
}

/// The records on one side of a candidate, the nearest first. The candidate's own is the first of those after.
struct Side<'a>(Vec<Neighbour<'a>>);

impl<'a> Side<'a> {
    fn first(&self, count: usize) -> &[Neighbour<'a>] {
        &self.0[..count.min(self.0.len())]
    }

    fn share(&self, count: usize, test: impl Fn(&Neighbour) -> bool) -> f32 {
        ratio(self.first(count).iter().filter(|neighbour| test(neighbour)).count(), self.first(count).len())
    }

    fn patterns(&self, count: usize) -> Vec<PatternId> {
        let mut patterns: Vec<PatternId> = self.first(count).iter().map(|neighbour| neighbour.pattern).collect();
        patterns.sort_unstable();
        patterns.dedup();
        patterns
    }

    /// The longest time between two of the first `count` records that follow one another, or -1.
    fn longest_pause(&self, count: usize) -> f32 {
        let times = self.first(count).iter().filter_map(|neighbour| neighbour.time);
        times.clone().zip(times.skip(1)).map(|(one, other)| (one - other).abs() as f32).fold(-1.0, f32::max)
    }

    /// The highest value among the first `count` records.
    fn most(&self, count: usize, value: impl Fn(&PatternHabits) -> f32) -> f32 {
        self.first(count).iter().map(|neighbour| value(neighbour.habits)).fold(0.0, f32::max)
    }

    /// How many records away the nearest with the cue is, counted from 1, or more than any can be.
    fn distance_to(&self, cue: Cue, skipped: usize) -> u8 {
        self.0.iter().skip(skipped).position(|neighbour| neighbour.habits.cues.has(cue)).map_or(2 * FAR, |at| at + 1)
            as u8
    }
}

pub fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// The share of `patterns` that `others`, which must be sorted, have too.
fn overlap(patterns: &[PatternId], others: &[PatternId]) -> f32 {
    ratio(patterns.iter().filter(|pattern| others.binary_search(pattern).is_ok()).count(), patterns.len())
}

pub struct Describer<'a> {
    index: &'a Index,
    patterns: &'a Patterns,
    survey: &'a Survey,
    reader: LineReader<'a>,
    reads_left: u32,
    /// The patterns of the log's first few records, and of its first many.
    opening: [Vec<PatternId>; 2],
    sources: usize,
    is_build: bool,
}

impl<'a> Describer<'a> {
    pub fn new(index: &'a Index, patterns: &'a Patterns, survey: &'a Survey, is_build: bool) -> Self {
        let fields = || index.shapes.all.iter().flat_map(|shape| &shape.fields);
        let sources = fields().filter(|(key, _)| ["unit", "service", "pod"].contains(&key.as_str()));
        let sources = sources.map(|(_, name)| name).collect::<foldhash::HashSet<_>>().len();
        let reads = if index.columns.end() <= CHEAP_LOG_BYTES { u32::MAX } else { COSTLY_READS };
        let (reads_left, opening) =
            (if fields().any(|field| field.0 == "pid") { reads } else { 0 }, Default::default());
        let describer =
            Self { index, patterns, survey, reader: index.reader(), reads_left, opening, sources, is_build };
        let first = describer.side(1..index.columns.len() + 1);
        Self { opening: [first.patterns(NEAR), first.patterns(FAR)], ..describer }
    }

    fn side(&self, lines: impl Iterator<Item = LineNo>) -> Side<'a> {
        let neighbour = |line: LineNo| {
            let pattern = self.patterns.of_line(self.index, line)?;
            Some(Neighbour {
                line,
                pattern,
                time: self.index.columns.time(line),
                habits: self.survey.habits_of(pattern),
            })
        };
        let mut side = Vec::with_capacity(FAR);
        side.extend(lines.take(WINDOW_LINES).filter_map(neighbour).take(FAR));
        Side(side)
    }

    /// Replaces the values of `features` with those that the model of `kind` weighs.
    pub fn describe(&mut self, candidate: &Candidate, kind: ChapterKind, features: &mut Features) {
        features.values.clear();
        let (before, after) =
            (self.side((1..candidate.line).rev()), self.side(candidate.line..self.index.columns.len() + 1));
        describe_words(self.survey.habits_of(candidate.pattern), features);
        describe_pause(candidate, [&before, &after], features);
        // There are few examples of a phase, and more features would fit chance.
        if kind.is_phase() {
            return;
        }
        self.describe_pattern(candidate, &before, features);
        self.describe_side("before", &before, candidate, features);
        self.describe_side("after", &after, candidate, features);
        // Most places are weighed only as a change, and the following would slow that for no gain.
        if kind == ChapterKind::Change {
            return;
        }
        self.describe_place(candidate, features);
        self.describe_line(candidate, &before, features);
        self.describe_family(candidate, features);
        self.compare_sides(candidate, [&before, &after], features);
        if kind == ChapterKind::Run {
            self.describe_wide(candidate, features);
            describe_restart(candidate, [&before, &after], features);
            let process = self.process_change(candidate, [&before, &after]);
            features.put("line", "process", process);
        }
    }

    fn describe_place(&self, candidate: &Candidate, features: &mut Features) {
        features.flag("log", "build", self.is_build);
        features.put("log", "sources", self.sources as u32);
        features.put("log", "share", ratio(candidate.record as usize, self.survey.records as usize));
    }

    /// What lies beyond the windows: how trouble and novelty change.
    fn describe_wide(&self, candidate: &Candidate, features: &mut Features) {
        let (survey, record) = (self.survey, candidate.record);
        let edges = [record.saturating_sub(WIDE), record, (record + WIDE).min(survey.records)];
        let [earlier, here, later] = edges.map(|records| survey.totals_of(records));
        let rates = |count: fn(Totals) -> u32| {
            [(count(here) - count(earlier), edges[1] - edges[0]), (count(later) - count(here), edges[2] - edges[1])]
                .map(|(part, whole)| ratio(part as usize, whole as usize))
        };
        for (group, [before, after]) in
            [("grave", rates(|totals| totals.grave)), ("fresh", rates(|totals| totals.fresh))]
        {
            features.put(group, "before", before);
            features.put(group, "after", after);
            features.put(group, "change", after - before);
        }
        features.put("log", "patterns-seen", ratio(here.patterns as usize, self.patterns.all.len()));
        features.put("log", "grave-seen", here.grave);
    }

    fn describe_pattern(&self, candidate: &Candidate, before: &Side, features: &mut Features) {
        let habits = self.survey.habits_of(candidate.pattern);
        let count = habits.visits;
        let share = |part: u32| ratio(part as usize, count as usize);
        features.put("pattern", "absence", candidate.absence);
        features.put("pattern", "spacing", share(self.survey.records));
        features.put("pattern", "first", habits.first_record);
        features.put(
            "pattern",
            "reach",
            ratio((habits.last_record - candidate.record) as usize, (self.survey.records - candidate.record) as usize),
        );
        features.put("pattern", "after-pause", share(habits.after_pause));
        features.put("pattern", "after-stop", share(habits.after_stop));
        features.put("pattern", "returns", share(habits.returns));
        let is_early = habits.first_record < NEAR as u32;
        let is_near_start =
            habits.cues.has(Cue::Start) || habits.cues.has(Cue::Version) || habits.cues.has(Cue::StartWord);
        let after_end = habits.after_pause.max(habits.after_stop) * 2 >= count;
        features.put(
            "pattern",
            "signs",
            [is_early, is_near_start, after_end, candidate.absence > 0].map(u8::from).iter().sum::<u8>(),
        );
        features.put("pattern", "gravity", habits.urgency);
        features.put(
            "pattern",
            "before-first",
            before
                .0
                .first()
                .map_or(0.0, |last| (last.habits.first_record + 1) as f32 / (habits.first_record + 1) as f32),
        );
    }

    /// How the candidate's family occurs, and how far the nearest headings are.
    fn describe_family(&self, candidate: &Candidate, features: &mut Features) {
        let (survey, record) = (self.survey, candidate.record);
        let family = survey.families[survey.habits_of(candidate.pattern).family as usize];
        features.put("family", "variety", ratio(family.shapes as usize, family.records as usize));
        features.put("family", "absence", candidate.family_absence);
        features.put("family", "ahead", family.last_record - 1 - candidate.record);
        let [previous, next] =
            [record, record + 1].map(|record| survey.headings.partition_point(|&heading| heading < record));
        features.put("heading", "since", record - survey.headings[..previous].last().unwrap_or(&0));
        features.put("heading", "until", survey.headings.get(next).unwrap_or(&survey.records) - record);
    }

    fn describe_line(&self, candidate: &Candidate, before: &Side, features: &mut Features) {
        let (columns, line, text) = (&self.index.columns, candidate.line, self.index.example(candidate.line));
        let previous = before.0.first().map_or(line, |previous| previous.line);
        features.put("line", "length", text.trim().len() as u32);
        features.put("line", "indent", (text.len() - text.trim_start().len()) as u32);
        features.put("line", "letters", ratio(text.matches(char::is_alphabetic).count(), text.trim().len()));
        features.put("line", "header", u8::from(columns.has_header(line)) * 2 + u8::from(columns.has_header(previous)));
        features.flag("line", "styled", columns.meta(line).has(LineFlag::Rewritten));
        features.flag("line", "new-source", columns.has_new_source(line));
        features.flag("line", "after-blank", line > 1 && columns.shape(line - 1).is_none());
        features.flag("line", "before-blank", line < columns.len() && columns.shape(line + 1).is_none());
        features.put("line", "after-lines", line - previous);
    }

    /// How the two sides differ, and whether the later one repeats the log's opening or the pattern's first time.
    fn compare_sides(&self, candidate: &Candidate, [before, after]: [&Side; 2], features: &mut Features) {
        let first_time = self.side(self.patterns.get(candidate.pattern).first..candidate.line);
        for (group, count, opening) in [("near", NEAR, &self.opening[0]), ("far", FAR, &self.opening[1])] {
            let (earlier, later) = (before.patterns(count), after.patterns(count));
            let (shared, reopens, reopened) =
                (overlap(&later, &earlier), overlap(opening, &later), overlap(opening, &earlier));
            let as_first_time = overlap(&first_time.patterns(count), &later);
            features.put(group, "overlap", shared);
            features.put(group, "reopens", reopens);
            features.put(group, "as-first-time", as_first_time);
            // A start brings back what came early, and what has not come since.
            let is_revived = |neighbour: &Neighbour| {
                self.survey.ages[neighbour.line as usize] == Age::Returning
                    && opening.binary_search(&neighbour.pattern).is_ok()
            };
            features.put(group, "revived", after.share(count, is_revived) - before.share(count, is_revived));
            features.put(group, "reopens-change", reopens - reopened);
            features.put(group, "replays", as_first_time * (1.0 - shared));
            // Small trees seldom find that several signs hold at once, so these are products.
            let restarts = reopens * (1.0 - reopened);
            let returning = after.share(count, |neighbour| self.survey.ages[neighbour.line as usize] == Age::Returning);
            let announces = after.first(count).iter().any(|neighbour| neighbour.habits.cues.announces_start());
            let is_paused =
                candidate.pause.is_some_and(|pause| pause.abs() as f32 > after.longest_pause(NEAR).max(999.0));
            features.put(group, "restarts", restarts);
            features.put(group, "restarts-in-pause", restarts * f32::from(is_paused));
            features.put(group, "returns-in-pause", returning * f32::from(is_paused));
            features.put(group, "returns-announced", returning * f32::from(announces));
            features.put(group, "returns-announced-in-pause", returning * f32::from(announces && is_paused));
            features.put(group, "variety", later.len() as u32);
            features.put(group, "variety-change", later.len() as i32 - earlier.len() as i32);
            let grave = |side: &Side| side.share(count, |neighbour| neighbour.habits.urgency > 0);
            features.put(group, "grave-change", grave(after) - grave(before));
            let fresh =
                |side: &Side| side.share(count, |neighbour| self.survey.ages[neighbour.line as usize] != Age::Usual);
            features.put(group, "fresh-change", fresh(after) - fresh(before));
        }
    }

    fn describe_side(&self, group: &str, side: &Side, candidate: &Candidate, features: &mut Features) {
        let own = self.survey.habits_of(candidate.pattern);
        let is = |age: Age| move |neighbour: &Neighbour| self.survey.ages[neighbour.line as usize] == age;
        let count = |neighbour: &Neighbour| self.patterns.get(neighbour.pattern).count;
        let skipped = usize::from(side.0.first().is_some_and(|nearest| nearest.line == candidate.line));
        let nearest = side.0.get(skipped).map_or(PatternHabits::default(), |nearest| *nearest.habits);
        features.put(group, "new", side.share(NEAR, is(Age::New)));
        features.put(group, "new-far", side.share(FAR, is(Age::New)));
        features.put(group, "returning", side.share(NEAR, is(Age::Returning)));
        features.put(group, "returning-far", side.share(FAR, is(Age::Returning)));
        features.put(group, "steady", side.share(FAR, |neighbour| count(neighbour) >= NEAR as u32));
        features.put(
            group,
            "as-often",
            side.share(NEAR, |neighbour| neighbour.habits.visits.abs_diff(own.visits) * 4 <= own.visits),
        );
        features.put(group, "ceases", side.share(FAR, |neighbour| neighbour.habits.last_record < candidate.record));
        features.put(group, "older", side.share(NEAR, |neighbour| neighbour.habits.first_record < own.first_record));
        features.put(
            group,
            "opening",
            side.share(NEAR, |neighbour| self.opening[1].binary_search(&neighbour.pattern).is_ok()),
        );
        features.put(group, "own", side.share(FAR, |neighbour| neighbour.pattern == candidate.pattern));
        features.put(group, "family", side.share(NEAR, |neighbour| neighbour.habits.family == own.family));
        features.put(group, "grave", side.share(NEAR, |neighbour| neighbour.habits.urgency > 0));
        features.put(group, "failing", side.share(FAR, |neighbour| neighbour.habits.urgency > 1));
        features.put(group, "setting-up", side.share(2 * NEAR, |neighbour| neighbour.habits.cues.has(Cue::SetUp)));
        features.put(group, "stopping", side.share(2 * NEAR, |neighbour| neighbour.habits.cues.has(Cue::StopWord)));
        features.put(group, "gravity", nearest.urgency);
        features.flag(group, "ruler", nearest.cues.has(Cue::Ruler));
        features.flag(group, "banner", nearest.cues.has(Cue::Banner));
        for (&event, name) in Event::VARIANTS.iter().zip(NEARBY_EVENTS) {
            let others = side.0.iter().skip(skipped).take(NEAR);
            let most = others.map(|other| other.habits.announces.chance(event)).fold(0.0, f32::max);
            features.put(group, name, most);
        }
        for cue in NEARBY_CUES {
            features.put(group, cue.into(), side.distance_to(cue, skipped));
        }
    }

    /// Returns 2 if one process wrote the records before and another those after, 1 if the process changes but not for
    /// good, 0 if it stays, and -1 if that is unknown.
    fn process_change(&mut self, candidate: &Candidate, sides: [&Side; 2]) -> i8 {
        let is_rationed = self.reads_left <= COSTLY_READS;
        if self.reads_left == 0
            || (is_rationed && candidate.absence > 0 && candidate.pause.is_none_or(|pause| pause < 1000))
        {
            return -1;
        }
        self.reads_left -= 1;
        let id = |record: &Record| Some(record.fields.iter().find(|field| field.key == "pid")?.value.raw.to_owned());
        let mut ends = |side: &Side| {
            let near = side.first(NEAR);
            [near.first(), near.last()].map(|end| self.reader.with_record(end?.line, id).ok()?)
        };
        match sides.map(&mut ends) {
            [[None, _], _] | [_, [None, _]] => -1,
            [[before, _], [after, _]] if before == after => 0,
            [[before, earlier], [after, later]] => 1 + i8::from(before == earlier && after == later),
        }
    }
}

fn describe_words(habits: &PatternHabits, features: &mut Features) {
    for &event in Event::VARIANTS {
        features.put("announces", event.into(), habits.announces.chance(event));
    }
    features.flag("cue", "heading", habits.cues.is_heading());
    for &cue in Cue::VARIANTS {
        features.flag("cue", cue.into(), habits.cues.has(cue));
    }
}

fn describe_pause(candidate: &Candidate, [before, after]: [&Side; 2], features: &mut Features) {
    let pause = candidate.pause.map_or(-1.0, |pause| pause.abs() as f32);
    let against = |other: f32| if pause < 0.0 { -1.0 } else { (pause + 20.0) / (other.max(0.0) + 20.0) };
    features.put("pause", "length", pause);
    features.flag("pause", "backwards", candidate.pause.is_some_and(|pause| pause < -1000));
    features.put("pause", "before", before.longest_pause(NEAR));
    features.put("pause", "after", after.longest_pause(NEAR));
    features.put("pause", "after-far", after.longest_pause(FAR));
    features.put("pause", "against-before", against(before.longest_pause(NEAR)));
    features.put("pause", "against-after", against(after.longest_pause(NEAR / 2)));
    features.put("pause", "against-far", against(before.longest_pause(FAR).max(after.longest_pause(FAR))));
    features.put("pause", "slowing", (after.longest_pause(FAR) + 20.0) / (before.longest_pause(FAR) + 20.0));
}

/// The signs that one process ends here and another begins.
fn describe_restart(candidate: &Candidate, [before, after]: [&Side; 2], features: &mut Features) {
    let starts = |habits: &PatternHabits| habits.announces.chance(Event::Start);
    let [stopped, stopping] = [3, 2 * NEAR].map(|count| before.most(count, PatternHabits::stops));
    let [started, starting] = [3, 2 * NEAR].map(|count| after.most(count, starts));
    let stop_ends = (stopped - after.most(NEAR, PatternHabits::stops)).max(0.0);
    let start_begins = (starting - before.most(NEAR, starts)).max(0.0);
    let is_paused = candidate.pause.is_some_and(|pause| pause.abs() as f32 > before.longest_pause(NEAR / 2).max(999.0));
    features.put("restart", "stop-ends", stop_ends);
    features.put("restart", "start-begins", start_begins);
    features.put("restart", "stop-start", stopped * started);
    features.put("restart", "stop-start-far", stopping * starting);
    features.put("restart", "stop-pause", stop_ends * f32::from(is_paused));
    features.put("restart", "pause-start", start_begins * f32::from(is_paused));
    features.put("restart", "signs", stop_ends.sqrt() + start_begins.sqrt() + 0.5 * f32::from(is_paused));
}

//! Measures how the records after each place differ from those before it, and compares that with the run's other places.

use logpleat_model::LineNo;

use super::{PartFinder, presence::Presence};
use crate::analysis::{
    chapter::{
        boundary::{Age, Candidate, Features},
        run::Run,
    },
    message::{Cue, Event},
};

/// This many records on each side are compared.
const SIDE_RECORDS: usize = 15;
/// A place's rivals are within this many records.
const RIVAL_RECORDS: u32 = 20;
/// Messages begin or end at a place if they do so within this many records.
const TURNOVER_RECORDS: usize = 3;
/// A message that comes more often says nothing of the program's life.
const MAX_RARE_RECORDS: u32 = 8;
/// The first [`TRAITS`] of the names are of what is compared, and the rest are of the place itself.
const NAMES: [&str; 14] = [
    "amiss",
    "failing",
    "fresh",
    "common",
    "stopping",
    "setting-up",
    "slow",
    "begins",
    "failure-begins",
    "ends",
    "pause",
    "start",
    "ready",
    "stop",
];
const TRAITS: usize = 7;

type Values = [f32; NAMES.len()];

/// The contrasts at a run's candidates.
pub struct Contrasts {
    all: Vec<Values>,
    highest: Values,
}

impl Contrasts {
    /// Describes the candidate at `at`.
    pub fn describe(&self, candidates: &[Candidate], at: usize, features: &mut Features) {
        let record = candidates[at].record;
        let from = candidates.partition_point(|other| other.record + RIVAL_RECORDS < record);
        let near = highest(&self.all[from..candidates.partition_point(|other| other.record <= record + RIVAL_RECORDS)]);
        for (group, base) in [("contrast", Values::default()), ("against-near", near), ("against-run", self.highest)] {
            for ((name, value), base) in NAMES.into_iter().zip(self.all[at]).zip(base) {
                features.put(group, name, value - base);
            }
        }
    }
}

fn highest(all: &[Values]) -> Values {
    all.iter().fold([f32::MIN; NAMES.len()], |most, values| std::array::from_fn(|at| most[at].max(values[at])))
}

impl PartFinder<'_> {
    #[inline(never)]
    pub(super) fn contrasts(&self, run: &Run, candidates: &[Candidate], presence: &Presence) -> Contrasts {
        let of = |candidate: &Candidate| {
            let (line, habits) = (candidate.line, self.survey.habits_of(candidate.pattern));
            let (before, earlier) = self.traits(&mut self.index.records(run.start..=line - 1).rev());
            let (after, later) = self.traits(&mut self.index.records(line..=run.end));
            // A side that is cut short by the run's edge is less sure.
            let sureness = (earlier * later / (earlier + later).max(1.0) / SIDE_RECORDS as f32).sqrt();
            let ([begins, _, failure_begins], [ends, ..]) = self.turnover(presence, run, line, TURNOVER_RECORDS);
            let is_rare = f32::from(self.patterns.get(candidate.pattern).count <= MAX_RARE_RECORDS);
            let [start, ready] = [Event::Start, Event::Ready].map(|event| habits.announces.chance(event) * is_rare);
            let pause = (candidate.pause.unwrap_or(0).abs() as f32).ln_1p();
            let own = [begins, failure_begins, ends, pause, start, ready, habits.stops() * is_rare];
            std::array::from_fn(|at| if at < TRAITS { (after[at] - before[at]) * sureness } else { own[at - TRAITS] })
        };
        let all: Vec<Values> = candidates.iter().map(of).collect();
        Contrasts { highest: highest(&all), all }
    }

    /// The mean traits of the first records, and how many those are.
    fn traits(&self, records: &mut dyn Iterator<Item = LineNo>) -> ([f32; TRAITS], f32) {
        let (mut sums, mut count, mut last_time) = ([0.0; TRAITS], 0.0_f32, None);
        for line in records.take(SIDE_RECORDS) {
            let Some(pattern) = self.patterns.of_line(self.index, line) else { continue };
            let (habits, time) = (self.survey.habits_of(pattern), self.index.columns.time(line));
            let traits = [
                f32::from(habits.urgency > 0),
                f32::from(habits.urgency > 1),
                f32::from(self.survey.ages[line as usize] != Age::Usual),
                self.patterns.get(pattern).count.max(1).ilog2() as f32,
                habits.stops(),
                f32::from(habits.cues.has(Cue::SetUp)),
                time.zip(last_time).map_or(0, |(time, last)| (i64::abs_diff(time, last) + 1).ilog2()) as f32,
            ];
            sums.iter_mut().zip(traits).for_each(|(sum, value)| *sum += value);
            (count, last_time) = (count + 1.0, time.or(last_time));
        }
        (sums.map(|sum| sum / count.max(1.0)), count)
    }
}

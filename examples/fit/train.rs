//! Fits a listwise log-linear model. For each log it raises the probability that the chosen line is a cause line.
//!
//! For the ranker there is one more choice, "nothing is wrong". It has no features, and is the right one in a healthy log.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use logpleat_engine::fitting::CandidateLine;

use crate::dataset::{LabelledLog, Target};

/// A line's feature must occur in this many projects, so that no project's own words get a weight.
const MIN_PROJECTS: usize = 15;
/// The gain of a cause line that says little by itself, such as a source excerpt inside a labelled range.
const WEAK_CAUSE_GAIN: f64 = 0.2;
const RANKER_PENALTY: f64 = 0.0015;
const LINE_SCHEDULE: Schedule = Schedule { iterations: 60, learning_rate: 0.05 };
const RANKER_SCHEDULE: Schedule = Schedule { iterations: 200, learning_rate: 0.1 };
/// Smaller weights are left out of the table.
const MIN_WEIGHT: f64 = 0.015;

const HEADING: &str = "\
# Fitted weights: a weight, a tab and a feature. features.rs defines the features.
# examples/fit writes this file. docs/models.md says how, and credits the data.
";

/// One log: each candidate's features by number, and its gain if it is chosen.
struct TrainingExample {
    lines: Vec<(Vec<(u32, f32)>, f64)>,
    weight: f64,
}

/// Returns the table of weights. The same cases always give the same table.
pub fn fit(cases: &[&LabelledLog], target: Target) -> String {
    let has_cause = |case: &&LabelledLog| {
        case.candidates.iter().any(|candidate| gain(case, candidate) > 0.0)
            || (target == Target::Ranker && case.label.healthy && !case.candidates.is_empty())
    };
    let cases: Vec<&LabelledLog> = cases.iter().copied().filter(has_cause).collect();
    let names = vocabulary(&cases, if target == Target::Lines { MIN_PROJECTS } else { 1 });
    let examples = examples(&cases, &names, target);
    let penalties: Vec<f64> =
        names.iter().map(|name| if target == Target::Lines { penalty(name) } else { RANKER_PENALTY }).collect();
    let add_gradients = |weights: &[f64], gradient: &mut [f64]| {
        examples.iter().for_each(|example| add_gradient(example, weights, gradient))
    };
    let schedule = if target == Target::Lines { LINE_SCHEDULE } else { RANKER_SCHEDULE };
    let rows = names
        .iter()
        .zip(optimise(&penalties, schedule, add_gradients))
        .filter(|(_, weight)| weight.abs() >= MIN_WEIGHT);
    rows.fold(HEADING.to_owned(), |table, (name, weight)| table + &format!("{weight:+.2}\t{name}\n"))
}

/// Returns a feature's L2 penalty, relative to a loss that is the mean over logs. A line's own kind generalises best to
/// other projects, and its position worst.
fn penalty(feature: &str) -> f64 {
    match feature.split('=').next() {
        Some("kind" | "class") => 0.002,
        Some(group) if group.ends_with("word") => 0.015,
        _ => 0.03,
    }
}

/// The features that enough projects have, in order.
fn vocabulary<'a>(cases: &[&'a LabelledLog], min_projects: usize) -> Vec<&'a str> {
    let mut projects: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for case in cases {
        for (feature, _) in case.candidates.iter().flat_map(|candidate| &candidate.features) {
            let seen = projects.entry(feature).or_default();
            if seen.len() < min_projects {
                seen.insert(&case.label.project);
            }
        }
    }
    let mut names: Vec<&str> =
        projects.into_iter().filter(|(_, seen)| seen.len() >= min_projects).map(|(name, _)| name).collect();
    names.sort_unstable();
    names
}

fn gain(case: &LabelledLog, candidate: &CandidateLine) -> f64 {
    match case.label.is_cause(candidate.line) {
        true if candidate.is_self_contained => 1.0,
        false if !candidate.also.iter().any(|&line| case.label.is_cause(line)) => 0.0,
        _ => WEAK_CAUSE_GAIN,
    }
}

/// Builds the training examples. For the line model, each set gets the same total weight, however many logs it has.
fn examples(cases: &[&LabelledLog], names: &[&str], target: Target) -> Vec<TrainingExample> {
    let numbers: HashMap<&str, u32> = names.iter().copied().zip(0..).collect();
    let mut set_sizes: BTreeMap<&str, f64> = BTreeMap::new();
    cases.iter().for_each(|case| *set_sizes.entry(&case.label.set).or_default() += 1.0);
    let example = |case: &&LabelledLog| TrainingExample {
        lines: (case.candidates.iter())
            .map(|candidate| {
                let features = candidate
                    .features
                    .iter()
                    .filter_map(|(name, value)| Some((*numbers.get(name.as_str())?, *value)))
                    .collect();
                (features, gain(case, candidate))
            })
            .chain((target == Target::Ranker).then(|| (Vec::new(), f64::from(case.label.healthy))))
            .collect(),
        weight: match target {
            Target::Lines => 1.0 / (set_sizes[case.label.set.as_str()] * set_sizes.len() as f64),
            Target::Ranker => 1.0 / cases.len() as f64,
        },
    };
    cases.iter().map(example).collect()
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub iterations: i32,
    pub learning_rate: f64,
}

/// Minimises a loss by full-batch Adam, starting from zero weights. Each weight has its L2 penalty.
pub fn optimise(penalties: &[f64], schedule: Schedule, add_gradient: impl Fn(&[f64], &mut [f64])) -> Vec<f64> {
    const DECAYS: (f64, f64) = (0.8, 0.99);
    let mut weights = vec![0.0; penalties.len()];
    let mut moments = vec![(0.0, 0.0); penalties.len()];
    for iteration in 1..=schedule.iterations {
        let mut gradient: Vec<f64> = weights.iter().zip(penalties).map(|(weight, penalty)| weight * penalty).collect();
        add_gradient(&weights, &mut gradient);
        for ((weight, (mean, square)), slope) in weights.iter_mut().zip(&mut moments).zip(gradient) {
            *mean = DECAYS.0 * *mean + (1.0 - DECAYS.0) * slope;
            *square = DECAYS.1 * *square + (1.0 - DECAYS.1) * slope * slope;
            let scale = (*square / (1.0 - DECAYS.1.powi(iteration))).sqrt() + 1e-4;
            *weight -= schedule.learning_rate * *mean / (1.0 - DECAYS.0.powi(iteration)) / scale;
        }
    }
    weights
}

/// The loss is minus the logarithm of the expected gain.
fn add_gradient(example: &TrainingExample, weights: &[f64], gradient: &mut [f64]) {
    let score = |features: &[(u32, f32)]| {
        features.iter().map(|&(feature, value)| weights[feature as usize] * f64::from(value)).sum::<f64>()
    };
    let scores: Vec<f64> = example.lines.iter().map(|(features, _)| score(features)).collect();
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let odds: Vec<f64> = scores.iter().map(|score| (score - best).exp()).collect();
    let total: f64 = odds.iter().sum();
    let gained: f64 = odds.iter().zip(&example.lines).map(|(odds, (_, gain))| odds * gain).sum();
    for (odds, (features, gain)) in odds.iter().zip(&example.lines) {
        let slope = example.weight * odds * (1.0 / total - gain / gained);
        features.iter().for_each(|&(feature, value)| gradient[feature as usize] += slope * f64::from(value));
    }
}

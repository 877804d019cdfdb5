//! Fits and measures the model of a message's gravity.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    error::Error,
    fs,
    path::PathBuf,
};

use logpleat_engine::fitting::{GRADES, Grade, GravityModel, HELD_OUT_MODEL, Terms};
use logpleat_model::{Level, report::Line};
use strum::VariantArray;

use crate::{
    dataset::{self, FOLDS, fold_of},
    terms::{self, Row},
    train::Schedule,
};

/// Model-written messages: denials and mentions of failure, and the terse complaints of tools.
const OWN_MESSAGES: &str = include_str!("messages.tsv");
/// Each of them counts this many times.
const OWN_WEIGHT: usize = 3;
const MADE_UP: &str = "made-up";
/// The model-written messages are dealt out to this many projects.
const MADE_UP_PROJECTS: usize = 20;
/// A term must occur in this many projects, so that no program's own words get a weight.
const MIN_PROJECTS: usize = 3;
/// The labelled messages were picked for their alarming words, so each log adds this many ordinary ones, and as many
/// errors. Their level says only whether something is amiss.
const MESSAGES_PER_LOG: usize = 60;
const PENALTY: f64 = 0.7;
const SCHEDULE: Schedule = Schedule { iterations: 80, learning_rate: 0.2 };

const HEADING: &str = "\
# Fitted weights: a term, a tab, and ten times its weight for each grade. terms.rs defines the terms, and gravity.rs the grades.
# examples/fit writes this file. docs/models.md says how, and credits the data.
";

pub struct Sample {
    project: String,
    gravity: usize,
    pub text: String,
    is_labelled: bool,
}

impl Sample {
    fn is_held_out(&self, fold: usize) -> bool {
        !self.project.starts_with(MADE_UP) && fold_of(&self.project) == fold
    }
}

pub fn load(folders: &[PathBuf]) -> Result<Vec<Sample>, Box<dyn Error>> {
    let tables = folders.iter().filter_map(|folder| fs::read_to_string(folder.join("messages.tsv")).ok());
    let (tables, mut samples) = (tables.collect::<String>() + &OWN_MESSAGES.repeat(OWN_WEIGHT), Vec::new());
    for (at, row) in tables.lines().enumerate() {
        if let [project, gravity, text] = row.splitn(3, '\t').collect::<Vec<_>>()[..]
            && let Ok(gravity) = gravity.parse()
        {
            let project =
                if project == MADE_UP { format!("{MADE_UP} {}", at % MADE_UP_PROJECTS) } else { project.into() };
            samples.push(Sample { project, gravity, text: text.to_owned(), is_labelled: true });
        }
    }
    // A failed build has few levels, and its other lines may be its errors.
    for label in dataset::labels(folders)?.iter().filter(|label| label.healthy || label.runs.is_some()) {
        let (log, mut patterns) = (label.read()?, HashSet::new());
        let mut lines = log.lines().collect::<Result<Vec<_>, _>>()?;
        lines.retain(|line| line.pattern.is_some() && patterns.insert(line.pattern));
        let is_ordinary = |line: &&Line| line.level.map_or(label.healthy, |level| level <= Level::Info);
        let is_error = |line: &&Line| line.level >= Some(Level::Error);
        for (gravity, lines) in
            [lines.iter().filter(is_ordinary).collect(), Vec::from_iter(lines.iter().filter(is_error))]
                .into_iter()
                .enumerate()
        {
            samples.extend(lines.iter().step_by(lines.len().div_ceil(MESSAGES_PER_LOG).max(1)).map(|line| Sample {
                project: label.project.clone(),
                gravity,
                text: line.message.clone(),
                is_labelled: false,
            }));
        }
    }
    Ok(samples)
}

/// Returns the table of weights.
pub fn fit<'a>(samples: impl Iterator<Item = &'a Sample>) -> String {
    let split: Vec<(&Sample, Terms)> = samples.map(|sample| (sample, Terms::of(&sample.text))).collect();
    let mut projects = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (sample, terms) in &split {
        terms.all().for_each(|(term, _)| _ = projects.entry(term).or_default().insert(&sample.project));
    }
    let common = projects.into_iter().filter(|(_, projects)| projects.len() >= MIN_PROJECTS).map(|(term, _)| term);
    let rows = split.iter().map(|(sample, terms)| {
        let grades = if sample.is_labelled { sample.gravity + 1 } else { 1 };
        let answers = std::array::from_fn(|grade| (grade < grades).then_some(sample.gravity > grade));
        Row::<GRADES> { terms: terms.all().collect(), answers, weight: 1.0 }
    });
    HEADING.to_owned() + &terms::fit(&rows.collect::<Vec<_>>(), common.collect(), PENALTY, SCHEDULE)
}

/// For each fold, a model that has seen none of its projects.
pub struct HeldOut(Vec<&'static GravityModel>);

impl HeldOut {
    pub fn fit(samples: &[Sample]) -> Self {
        let table = |fold: usize| fit(samples.iter().filter(|sample| !sample.is_held_out(fold)));
        let model = |table: String| &*Box::leak(Box::new(GravityModel::parse(table.leak())));
        Self(crate::in_parallel(0..FOLDS, table).into_iter().map(model).collect())
    }

    /// Makes the engine weigh messages as it would a stranger's from this project.
    pub fn hold_out(&self, project: &str) {
        HELD_OUT_MODEL.set(Some(self.0[fold_of(project)]));
    }

    /// Describes how often a labelled message of each grade scores above one of a lower grade.
    pub fn measure(&self, samples: &[Sample]) -> String {
        let real = || samples.iter().filter(|sample| sample.is_labelled && !sample.project.starts_with(MADE_UP));
        let describe = |&grade: &Grade| {
            let score = |sample: &Sample| self.0[fold_of(&sample.project)].gravity(&sample.text).at_least(grade);
            let scores = |is_grave: bool| -> Vec<f32> {
                real().filter(|sample| (sample.gravity > grade as usize) == is_grave).map(score).collect()
            };
            let (grave, mild) = (scores(true), scores(false));
            let pairs = grave.iter().flat_map(|one| mild.iter().map(|other| f64::from(one.total_cmp(other) as i8 + 1)));
            format!("{} {:.2}", <&str>::from(grade), pairs.sum::<f64>() / (2 * grave.len() * mild.len()) as f64)
        };
        Grade::VARIANTS.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

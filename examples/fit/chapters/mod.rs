//! Fits and measures the models of runs and of their parts.

mod boost;
mod labels;
mod made_up;
mod measures;

use std::{error::Error, fs, path::Path};

use logpleat_engine::fitting::{self, BoundaryTable, ChapterKind, ChapterModels, Trees};
use logpleat_model::LineNo;
use strum::VariantArray;

pub use self::labels::load;
use self::{
    boost::Example,
    labels::{ChapterCase, ChapterLabels, NEAR_LINES},
    measures::Scores,
};
use crate::FOLDS;

/// A log gives at most this many of the candidates at which nothing begins.
const MAX_NEGATIVES: usize = 300;
/// The parts inside runs are labelled only in logs with at most this many runs.
const MAX_LABELLED_RUNS: usize = 3;
/// All that is right in a log with one chapter weighs as much as this many wrong candidates.
const POSITIVE_WEIGHT: f32 = 6.0;
/// A candidate that is nearly right weighs this much of a wrong one.
const LENIENCY: f32 = 0.1;

const HEADING: &str = "\
# Fitted trees: the features' names, and then a line for each tree. trees.rs gives the format, and features.rs the features.
# examples/fit writes this file. docs/models.md says how.
";

const KINDS: usize = ChapterKind::VARIANTS.len();

/// The names of the features and the examples of one log, for each kind of chapter.
struct Examples([(Vec<String>, Vec<Example>); KINDS]);

impl Examples {
    fn of(case: &ChapterCase) -> Self {
        let starts = case.run_starts();
        let [runs, parts] = fitting::boundaries(&case.log, starts.as_deref().unwrap_or(&[1]));
        let labels =
            case.labels.as_ref().filter(|_| starts.as_ref().is_none_or(|starts| starts.len() <= MAX_LABELLED_RUNS));
        let of_parts = |labels: &ChapterLabels, kind: &str| {
            let lines = |is_own: bool| {
                labels
                    .chapters
                    .iter()
                    .filter(move |chapter| (chapter.kind == kind) == is_own)
                    .map(|chapter| chapter.line)
            };
            label(
                &parts,
                &lines(true).collect::<Vec<_>>(),
                &lines(false).chain(labels.other_cuts.clone()).collect::<Vec<_>>(),
            )
        };
        Self(std::array::from_fn(|at| match ChapterKind::VARIANTS[at] {
            ChapterKind::Run => {
                (runs.names.clone(), starts.iter().flat_map(|starts| label(&runs, &starts[1..], &[1])).collect())
            }
            kind => (parts.names.clone(), labels.iter().flat_map(|labels| of_parts(labels, kind.into())).collect()),
        }))
    }
}

/// The candidate nearest to each `wanted` line is right. One on a `fair` line, or near a wanted one, counts for little.
fn label(table: &BoundaryTable, wanted: &[LineNo], fair: &[LineNo]) -> Vec<Example> {
    let nearest = |&line: &LineNo| {
        let distance = |at: &usize| table.rows[*at].0.abs_diff(line);
        (0..table.rows.len()).min_by_key(distance).filter(|at| distance(at) <= NEAR_LINES)
    };
    let right: Vec<usize> = wanted.iter().filter_map(nearest).collect();
    let step = table.rows.len().div_ceil(MAX_NEGATIVES);
    let example = |(at, (line, values)): (usize, &(LineNo, Vec<f32>))| {
        let right_weight = POSITIVE_WEIGHT / (right.len().max(1) as f32).powf(0.6);
        let weight = match right.contains(&at) {
            true => right_weight,
            false if wanted.iter().any(|wanted| wanted.abs_diff(*line) <= NEAR_LINES) => right_weight * LENIENCY,
            false if at % step != 0 => return None,
            false => (step as f32).sqrt() * right_weight.min(1.0) * if fair.contains(line) { LENIENCY } else { 1.0 },
        };
        Some(Example { values: values.clone(), is_right: right.contains(&at), weight })
    };
    table.rows.iter().enumerate().filter_map(example).collect()
}

/// Returns the file of each model.
fn fit<'a>(logs: impl Iterator<Item = &'a Examples> + Clone + Send) -> [String; KINDS] {
    std::thread::scope(|scope| {
        let start = |kind: usize| {
            let logs = logs.clone().map(move |log| &log.0[kind]);
            scope.spawn(move || {
                let names = logs.clone().map(|(names, _)| names).max_by_key(|names| names.len());
                let examples: Vec<&Example> = logs.flat_map(|(_, examples)| examples).collect();
                HEADING.to_owned() + &boost::fit(&examples, names.map_or(&[], Vec::as_slice))
            })
        };
        std::array::from_fn(start).map(|thread| thread.join().expect("the fit does not panic"))
    })
}

pub fn write(cases: &[ChapterCase], folder: &Path) -> Result<(), Box<dyn Error>> {
    let texts = fit(cases.iter().map(Examples::of).collect::<Vec<_>>().iter());
    let mut files = ChapterKind::VARIANTS.iter().zip(texts);
    Ok(files.try_for_each(|(kind, text)| fs::write(folder.join(format!("{}.trees", <&str>::from(kind))), text))?)
}

/// Each log is measured with models that were fitted without its project.
pub fn cross_validate(cases: &[ChapterCase], lists_misses: bool) -> Scores {
    let mut projects: Vec<&str> = cases.iter().map(|case| case.project.as_str()).collect();
    projects.sort_unstable();
    projects.dedup();
    let fold_of = |case: &ChapterCase| projects.partition_point(|&project| project < case.project.as_str()) % FOLDS;
    let examples: Vec<(usize, Examples)> = cases.iter().map(|case| (fold_of(case), Examples::of(case))).collect();
    let mut scores = Scores::default();
    for fold in 0..FOLDS {
        let training = examples.iter().filter(|(own, _)| *own != fold).map(|(_, examples)| examples);
        let models = ChapterModels(fit(training).map(|text| Trees::parse(&text)));
        for case in cases.iter().filter(|case| fold_of(case) == fold) {
            let (starts, sections) = fitting::chapters_with(&case.log, &models);
            for miss in scores.add(case, &starts, &sections).iter().filter(|_| lists_misses) {
                println!("{}: {miss}", case.file);
            }
        }
    }
    scores
}

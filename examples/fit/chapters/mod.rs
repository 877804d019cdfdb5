//! Fits and measures the models of runs and of their parts.

mod labels;
mod made_up;
mod measures;

use std::{error::Error, fs, path::Path};

use logpleat_engine::fitting::{self, BoundaryTable, ChapterKind, ChapterModels, Trees};
use logpleat_model::LineNo;
use strum::VariantArray;

pub use self::labels::{ChapterLabels, load};
use self::{
    labels::{Chapter, ChapterCase, NEAR_LINES},
    measures::Scores,
};
use crate::{
    boost::{self, Choice},
    dataset::{self, FOLDS},
    gravity::HeldOut,
};

/// A log gives at most this many of the candidates at which nothing begins.
const MAX_NEGATIVES: usize = 1200;
/// Beyond this many, they weigh together as the square root of their number.
const FULL_NEGATIVES: f32 = 300.0;
/// The parts inside runs are labelled only in logs with at most this many runs.
const MAX_LABELLED_RUNS: usize = 3;
/// All that is right in a log with one chapter weighs as much as this many wrong candidates.
const POSITIVE_WEIGHT: f32 = 6.0;
/// A run that has a phase weighs more than one that has none, where the labels may have left it out.
const PHASE_WEIGHT: f32 = 3.0;
/// A candidate that is nearly right weighs this much of a wrong one.
const LENIENCY: f32 = 0.1;

const HEADING: &str = "\
# Fitted trees: the features' names, and then a line for each tree. trees.rs gives the format, and features.rs the features.
# examples/fit writes this file. docs/models.md says how.
";

const KINDS: usize = ChapterKind::VARIANTS.len();

/// The names of the features and the examples of one log, for each kind of chapter.
struct Examples([(Vec<String>, Vec<Choice>); KINDS]);

impl Examples {
    fn of(case: &ChapterCase, gravity: &HeldOut) -> Self {
        gravity.hold_out(&case.project);
        let starts = case.run_starts();
        let tables = fitting::boundaries(&case.log, starts.as_deref().unwrap_or(&[1]));
        let labels =
            case.labels.as_ref().filter(|_| starts.as_ref().is_none_or(|starts| starts.len() <= MAX_LABELLED_RUNS));
        let messages: Vec<String> = case.log.lines().flatten().map(|line| line.message.to_lowercase()).collect();
        let choices = |kind: ChapterKind, table: &BoundaryTable| {
            if kind == ChapterKind::Run {
                let wanted = &starts.as_ref()?[1..];
                let right = wanted.iter().filter_map(|&line| nearest(table, line, |_| true));
                return Some(each_apart(table, &right.collect::<Vec<_>>(), wanted, &[1]));
            }
            // Any part begins at a change, so that model has the examples of all.
            let is_wanted = |chapter: &&Chapter| {
                chapter.kind == <&str>::from(kind)
                    || (kind == ChapterKind::Change && chapter.kind != "run" && chapter.line > 1)
            };
            let (ChapterLabels { chapters, other_cuts }, line) = (labels?, |chapter: &Chapter| chapter.line);
            let wanted: Vec<LineNo> = chapters.iter().filter(is_wanted).map(line).collect();
            let fair: Vec<LineNo> = chapters.iter().map(line).chain(other_cuts.clone()).collect();
            Some(match kind {
                ChapterKind::Running | ChapterKind::Shutdown => one_in_each_run(table, &wanted),
                _ => {
                    let right = |chapter: &Chapter| {
                        let is_named =
                            |row: &Row| chapter.words.iter().any(|word| messages[row.1 as usize - 1].contains(word));
                        nearest(table, chapter.line, is_named).or(nearest(table, chapter.line, |_| true))
                    };
                    each_apart(
                        table,
                        &Vec::from_iter(chapters.iter().filter(is_wanted).filter_map(right)),
                        &wanted,
                        &fair,
                    )
                }
            })
        };
        Self(std::array::from_fn(|at| {
            (tables[at].names.clone(), choices(ChapterKind::VARIANTS[at], &tables[at]).unwrap_or_default())
        }))
    }
}

fn is_near(line: LineNo, others: &[LineNo]) -> bool {
    others.iter().any(|other| other.abs_diff(line) <= NEAR_LINES)
}

/// The places of a run compete, and any near a `wanted` line is right.
fn one_in_each_run(table: &BoundaryTable, wanted: &[LineNo]) -> Vec<Choice> {
    let choice = |rows: &[(usize, LineNo, Vec<f32>)]| Choice {
        rows: rows.iter().map(|(_, line, values)| (values.clone(), is_near(*line, wanted))).collect(),
        weight: if rows.iter().any(|row| is_near(row.1, wanted)) { PHASE_WEIGHT } else { 1.0 },
    };
    table.rows.chunk_by(|one, other| one.0 == other.0).map(choice).collect()
}

type Row = (usize, LineNo, Vec<f32>);

/// The row that is nearest to a line, of those that pass `test`.
fn nearest(table: &BoundaryTable, line: LineNo, test: impl Fn(&Row) -> bool) -> Option<usize> {
    let distance = |at: &usize| table.rows[*at].1.abs_diff(line);
    (0..table.rows.len()).filter(|at| distance(at) <= NEAR_LINES && test(&table.rows[*at])).min_by_key(distance)
}

/// Each place is judged by itself. A wrong one on a `fair` line, or near a `wanted` one, counts for little.
fn each_apart(table: &BoundaryTable, right: &[usize], wanted: &[LineNo], fair: &[LineNo]) -> Vec<Choice> {
    let step = table.rows.len().div_ceil(MAX_NEGATIVES);
    let wrong_weight = step as f32 / (table.rows.len() as f32 / FULL_NEGATIVES).max(1.0).sqrt();
    let choice = |(at, (_, line, values)): (usize, &(usize, LineNo, Vec<f32>))| {
        let right_weight = POSITIVE_WEIGHT / (wanted.len().max(1) as f32).powf(0.6);
        let weight = match right.contains(&at) {
            true => right_weight,
            false if is_near(*line, wanted) => right_weight * LENIENCY,
            false if at % step != 0 => return None,
            false => wrong_weight * right_weight.min(1.0) * if fair.contains(line) { LENIENCY } else { 1.0 },
        };
        Some(Choice { rows: vec![(values.clone(), right.contains(&at))], weight })
    };
    table.rows.iter().enumerate().filter_map(choice).collect()
}

/// Returns the file of each model.
fn fit<'a>(logs: impl Iterator<Item = &'a Examples> + Clone + Sync) -> [String; KINDS] {
    let fit_kind = |kind: usize| {
        let logs = logs.clone().map(|log| &log.0[kind]);
        let names = logs.clone().map(|(names, _)| names).max_by_key(|names| names.len());
        let choices: Vec<&Choice> = logs.flat_map(|(_, choices)| choices).collect();
        // A step is new in a build and comes again in a program, and trouble begins or ends at a change. So a feature of
        // those may say either.
        let is_monotone = !matches!(ChapterKind::VARIANTS[kind], ChapterKind::Step | ChapterKind::Change);
        HEADING.to_owned() + &boost::fit(&choices, names.map_or(&[], Vec::as_slice), is_monotone)
    };
    crate::in_parallel(0..KINDS, fit_kind).try_into().expect("each kind has a model")
}

pub fn write(cases: &[ChapterCase], gravity: &HeldOut, folder: &Path) -> Result<(), Box<dyn Error>> {
    let texts = fit(cases.iter().map(|case| Examples::of(case, gravity)).collect::<Vec<_>>().iter());
    let mut files = ChapterKind::VARIANTS.iter().zip(texts);
    Ok(files.try_for_each(|(kind, text)| fs::write(folder.join(format!("{}.trees", <&str>::from(kind))), text))?)
}

/// Each log is measured with models that were fitted without its project.
pub fn cross_validate(cases: &[ChapterCase], gravity: &HeldOut, lists_misses: bool) -> Scores {
    let fold_of = |case: &ChapterCase| dataset::fold_of(&case.project);
    let examples: Vec<(usize, Examples)> =
        cases.iter().map(|case| (fold_of(case), Examples::of(case, gravity))).collect();
    let mut scores = Scores::default();
    for fold in 0..FOLDS {
        let training = examples.iter().filter(|(own, _)| *own != fold).map(|(_, examples)| examples);
        let models = ChapterModels(fit(training).map(|text| Trees::parse(&text)));
        for case in cases.iter().filter(|case| fold_of(case) == fold) {
            gravity.hold_out(&case.project);
            let (starts, sections) = fitting::chapters_with(&case.log, &models);
            for miss in scores.add(case, &starts, &sections).iter().filter(|_| lists_misses) {
                println!("{}: {miss}", case.file);
            }
        }
    }
    scores
}

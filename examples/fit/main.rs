//! Fits and measures the models of words, a failed build's lines, findings and chapters. docs/models.md has the method.

mod announcements;
mod boost;
mod chapters;
mod dataset;
mod explain;
mod gravity;
mod measures;
mod planted;
mod random;
mod terms;
mod train;
mod words;

use std::{error::Error, fs, io::Write, path::PathBuf};

use clap::{Parser, Subcommand};
use logpleat_engine::fitting::LineModel;

use crate::{
    dataset::{FOLDS, LabelledLog, Target},
    gravity::HeldOut,
    measures::Scores,
};

#[derive(Parser)]
struct FitArguments {
    #[command(subcommand)]
    command: FitCommand,
    /// A folder with logs and their labels.json. Give it once for each folder.
    #[arg(long = "labels", global = true)]
    folders: Vec<PathBuf>,
    /// Use only these sets of the labels
    #[arg(long, global = true, value_delimiter = ',')]
    sets: Vec<String>,
    /// The model to fit
    #[arg(long, global = true, value_enum, default_value = "lines")]
    model: Target,
}

#[derive(Subcommand)]
enum FitCommand {
    /// Fit the weights on all logs, and write them to a file
    Weights { file: PathBuf },
    /// Write the words that the logs of several projects have to a file
    Words { file: PathBuf },
    /// Measure by five-fold cross-validation, split by project
    Validate {
        /// List each miss
        #[arg(short, long)]
        verbose: bool,
    },
    /// Fit the models of chapters and write them to a folder, or without one measure them by cross-validation
    Chapters {
        folder: Option<PathBuf>,
        /// List each miss
        #[arg(short, long)]
        verbose: bool,
    },
    /// Fit the model of gravity and write it to a file, or without one measure it by cross-validation
    Gravity { file: Option<PathBuf> },
    /// Fit the model of what a message announces, and write it to a file
    Announcements { file: PathBuf },
    /// Print each feature's share of the score, for the logs whose file name contains NAME
    Explain { name: String },
}

fn main() -> Result<(), Box<dyn Error>> {
    let FitArguments { command, folders, sets, model: target } = FitArguments::parse();
    let messages = gravity::load(&folders)?;
    match &command {
        FitCommand::Gravity { file: Some(file) } => return Ok(fs::write(file, gravity::fit(messages.iter()))?),
        FitCommand::Announcements { file } => return Ok(fs::write(file, announcements::fit(&messages))?),
        _ => {}
    }
    let (gravity, mut labels) = (HeldOut::fit(&messages), dataset::labels(&folders)?);
    let name = match &command {
        FitCommand::Gravity { .. } => return Ok(writeln!(std::io::stdout(), "{}", gravity.measure(&messages))?),
        FitCommand::Chapters { folder, verbose } => {
            let cases = chapters::load(labels, &gravity)?;
            return match folder {
                Some(folder) => chapters::write(&cases, &gravity, folder),
                None => Ok(write!(std::io::stdout(), "{}", chapters::cross_validate(&cases, &gravity, *verbose))?),
            };
        }
        FitCommand::Explain { name } => name.as_str(),
        _ => "",
    };
    labels.extend(dataset::planted_labels().filter(|_| target == Target::Ranker));
    labels.retain(|label| label.file.contains(name) && (sets.is_empty() || sets.contains(&label.set)));
    let cases =
        labels.into_iter().map(|label| LabelledLog::read(label, target, &gravity)).collect::<Result<Vec<_>, _>>()?;
    if cases.is_empty() {
        return Err("No labelled log was found. Name a folder with --labels.".into());
    }
    match command {
        FitCommand::Weights { file } => fs::write(file, train::fit(&cases.iter().collect::<Vec<_>>(), target))?,
        FitCommand::Words { file } => fs::write(file, words::common(&cases)?)?,
        FitCommand::Validate { verbose } => print!("{}", cross_validate(&cases, target, &gravity, verbose)),
        FitCommand::Chapters { .. } | FitCommand::Gravity { .. } | FitCommand::Announcements { .. } => {}
        FitCommand::Explain { .. } => cases.iter().for_each(|case| explain::print(case, target.built_in())),
    }
    Ok(())
}

/// Each log is measured with weights that were fitted without its project.
fn cross_validate(cases: &[LabelledLog], target: Target, gravity: &HeldOut, lists_misses: bool) -> Scores {
    let fold_of = |case: &LabelledLog| dataset::fold_of(&case.label.project);
    let mut scores = Scores::default();
    for fold in 0..FOLDS {
        let (held_out, training): (Vec<&LabelledLog>, Vec<&LabelledLog>) =
            cases.iter().partition(|case| fold_of(case) == fold);
        let model = LineModel::parse(&train::fit(&training, target));
        for case in held_out {
            gravity.hold_out(&case.label.project);
            let findings = target.findings(&case.log, &model);
            let missed = scores.add(case, &findings);
            if lists_misses && !missed.is_empty() {
                let first = findings.first().map(|first| (first.sentence(), first.line()));
                println!("{}: {}: {first:?}, wanted {:?}", missed.join(","), case.label.file, case.label.cause);
            }
        }
    }
    scores
}

/// Does each job on a thread of its own, and returns the results in order.
fn in_parallel<T: Send>(jobs: std::ops::Range<usize>, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let (job, mut threads) = (&job, Vec::new());
        threads.extend(jobs.map(|at| scope.spawn(move || job(at))));
        threads.into_iter().map(|thread| thread.join().expect("a fit does not panic")).collect()
    })
}

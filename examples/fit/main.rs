//! Fits and measures the models of a failed build's lines, a program's incidents, and chapters. docs/models.md has the method.

mod chapters;
mod dataset;
mod explain;
mod measures;
mod train;
mod words;

use std::{error::Error, fs, io::Write, path::PathBuf};

use clap::{Parser, Subcommand};
use logpleat_engine::fitting::LineModel;

use crate::{
    dataset::{LabelledLog, Target},
    measures::Scores,
};

const FOLDS: usize = 5;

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
    /// Print each feature's share of the score, for the logs whose file name contains NAME
    Explain { name: String },
}

fn main() -> Result<(), Box<dyn Error>> {
    let FitArguments { command, folders, sets, model: target } = FitArguments::parse();
    if let FitCommand::Chapters { folder, verbose } = &command {
        let cases = chapters::load(&folders)?;
        return match folder {
            Some(folder) => chapters::write(&cases, folder),
            None => Ok(write!(std::io::stdout(), "{}", chapters::cross_validate(&cases, *verbose))?),
        };
    }
    let name = if let FitCommand::Explain { name } = &command { name.as_str() } else { "" };
    let cases = dataset::load(&folders, target, |label| {
        label.file.contains(name) && (sets.is_empty() || sets.contains(&label.set))
    })?;
    if cases.is_empty() {
        return Err("No labelled log was found. Name a folder with --labels.".into());
    }
    match command {
        FitCommand::Weights { file } => fs::write(file, train::fit(&cases.iter().collect::<Vec<_>>(), target))?,
        FitCommand::Words { file } => fs::write(file, words::common(&cases)?)?,
        FitCommand::Validate { verbose } => print!("{}", cross_validate(&cases, target, verbose)),
        FitCommand::Chapters { .. } => {}
        FitCommand::Explain { .. } => cases.iter().for_each(|case| explain::print(case, target.built_in())),
    }
    Ok(())
}

/// Each log is measured with weights that were fitted without its project.
fn cross_validate(cases: &[LabelledLog], target: Target, lists_misses: bool) -> Scores {
    let mut projects: Vec<(&str, &str)> = cases.iter().map(LabelledLog::project).collect();
    projects.sort_unstable();
    projects.dedup();
    let fold_of = |case: &LabelledLog| projects.partition_point(|&project| project < case.project()) % FOLDS;
    let mut scores = Scores::default();
    for fold in 0..FOLDS {
        let (held_out, training): (Vec<&LabelledLog>, Vec<&LabelledLog>) =
            cases.iter().partition(|case| fold_of(case) == fold);
        let model = LineModel::parse(&train::fit(&training, target));
        for case in held_out {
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

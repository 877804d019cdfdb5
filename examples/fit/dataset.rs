//! Reads labelled logs, and gets the features of their candidate lines from the engine.

use std::{error::Error, fs, path::PathBuf};

use logpleat_engine::{
    Log,
    fitting::{self, CandidateLine, LineModel},
};
use logpleat_model::{Finding, LineNo};
use serde::Deserialize;

/// Which of the engine's two models is fitted.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    /// The lines of a failed build
    Lines,
    /// The incidents of a program's log
    Incidents,
}

impl Target {
    fn candidates(self, log: &Log) -> Vec<CandidateLine> {
        if self == Self::Lines { fitting::candidate_lines(log) } else { fitting::candidate_incidents(log) }
    }

    pub fn built_in(self) -> &'static LineModel {
        if self == Self::Lines { LineModel::fitted() } else { LineModel::fitted_for_incidents() }
    }

    /// The findings that `log` has with `model` in place of the built-in one.
    pub fn findings(self, log: &Log, model: &LineModel) -> Vec<Finding> {
        let [lines, incidents] =
            [Self::Lines, Self::Incidents].map(|target| if target == self { model } else { target.built_in() });
        fitting::findings_with(log, lines, incidents)
    }
}

/// One object of a folder's labels.json.
#[derive(Deserialize)]
pub struct Label {
    pub file: String,
    pub set: String,
    pub project: String,
    pub healthy: bool,
    /// A sealed log is only ever scored, so this tool does not read it.
    #[serde(default)]
    sealed: bool,
    /// Inclusive ranges of the lines that say what went wrong.
    pub cause: Vec<(LineNo, LineNo)>,
}

/// A log with its label, its candidate lines and the text of its cause lines.
pub struct LabelledLog {
    pub label: Label,
    pub log: Log,
    pub candidates: Vec<CandidateLine>,
    pub cause_texts: Vec<String>,
}

impl Label {
    pub fn is_cause(&self, line: LineNo) -> bool {
        self.cause.iter().any(|&(first, last)| (first..=last).contains(&line))
    }
}

impl LabelledLog {
    pub fn project(&self) -> (&str, &str) {
        (&self.label.set, &self.label.project)
    }
}

pub fn load(
    folders: &[PathBuf],
    target: Target,
    is_wanted: impl Fn(&Label) -> bool,
) -> Result<Vec<LabelledLog>, Box<dyn Error>> {
    let read = |path: PathBuf| fs::read(&path).map_err(|error| format!("{}: {error}", path.display()));
    let mut cases = Vec::new();
    for folder in folders {
        let labels: Vec<Label> = serde_json::from_slice(&read(folder.join("labels.json"))?)?;
        for label in labels.into_iter().filter(|label| !label.sealed && is_wanted(label)) {
            let log = Log::read(Box::new(read(folder.join(&label.file))?))
                .map_err(|error| format!("{}: {error}", label.file))?;
            let last = label.cause.iter().map(|range| range.1).max().unwrap_or(0);
            let lines = log.lines().take(last as usize).collect::<Result<Vec<_>, _>>()?;
            let cause_texts =
                lines.into_iter().filter(|line| label.is_cause(line.line)).map(|line| line.message).collect();
            cases.push(LabelledLog { candidates: target.candidates(&log), label, log, cause_texts });
        }
    }
    Ok(cases)
}

//! Reads labelled logs, and gets the features of their candidate lines from the engine.

use std::{error::Error, fs, path::PathBuf};

use logpleat_engine::{
    Log,
    fitting::{self, CandidateLine, LineModel},
};
use logpleat_model::{Finding, LineNo};
use serde::Deserialize;

use crate::{chapters::ChapterLabels, gravity::HeldOut};

pub const FOLDS: usize = 5;

/// All of a project's logs and messages are in one fold, because they are much alike.
pub fn fold_of(project: &str) -> usize {
    project.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 1_000_003) % FOLDS
}

/// Which of the engine's two models is fitted.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    /// The lines of a failed build
    Lines,
    /// The findings that no verdict decides
    Ranker,
}

impl Target {
    fn candidates(self, log: &Log) -> Vec<CandidateLine> {
        if self == Self::Lines { fitting::candidate_lines(log) } else { fitting::ranker_candidates(log) }
    }

    pub fn built_in(self) -> &'static LineModel {
        if self == Self::Lines { LineModel::fitted() } else { LineModel::ranker() }
    }

    /// The findings that `log` has with `model` in place of the built-in one.
    pub fn findings(self, log: &Log, model: &LineModel) -> Vec<Finding> {
        let [lines, ranker] =
            [Self::Lines, Self::Ranker].map(|target| if target == self { model } else { target.built_in() });
        fitting::findings_with(log, lines, ranker)
    }
}

/// One object of a folder's labels.json.
#[derive(Default, Deserialize)]
pub struct Label {
    pub file: String,
    pub set: String,
    pub project: String,
    #[serde(default)]
    pub healthy: bool,
    /// A sealed log is only ever scored, so this tool does not read it.
    #[serde(default)]
    sealed: bool,
    /// Inclusive ranges of the lines that say what went wrong.
    #[serde(default)]
    pub cause: Vec<(LineNo, LineNo)>,
    /// The first line of each run.
    pub runs: Option<Vec<LineNo>>,
    #[serde(flatten)]
    pub chapters: Option<ChapterLabels>,
    #[serde(skip)]
    path: PathBuf,
    /// The log itself, if it is made up.
    #[serde(skip)]
    text: Option<String>,
}

/// A log with its label, its candidate lines and the text of its cause lines.
pub struct LabelledLog {
    pub label: Label,
    pub log: Log,
    pub candidates: Vec<CandidateLine>,
    pub cause_texts: Vec<String>,
}

impl Label {
    pub fn read(&self) -> Result<Log, String> {
        let bytes = self.text.clone().map_or_else(|| fs::read(&self.path), |text| Ok(text.into_bytes()));
        let bytes = bytes.map_err(|error| format!("{}: {error}", self.path.display()))?;
        Log::read(Box::new(bytes)).map_err(|error| format!("{}: {error}", self.file))
    }

    pub fn is_cause(&self, line: LineNo) -> bool {
        self.cause.iter().any(|&(first, last)| (first..=last).contains(&line))
    }
}

/// Returns the labels of the logs that are not sealed.
pub fn labels(folders: &[PathBuf]) -> Result<Vec<Label>, Box<dyn Error>> {
    let mut all = Vec::new();
    for folder in folders {
        let file = folder.join("labels.json");
        let bytes = fs::read(&file).map_err(|error| format!("{}: {error}", file.display()))?;
        let open = serde_json::from_slice::<Vec<Label>>(&bytes)?.into_iter().filter(|label| !label.sealed);
        all.extend(open.map(|label| Label { path: folder.join(&label.file), ..label }));
    }
    Ok(all)
}

pub fn planted_labels() -> impl Iterator<Item = Label> {
    (0..).zip(crate::planted::logs()).map(|(at, (text, cause))| {
        let (file, set, project) = (format!("made-up {at}"), "made-up".to_owned(), format!("~{at}"));
        Label { file, set, project, healthy: cause.is_empty(), cause, text: Some(text), ..Label::default() }
    })
}

impl LabelledLog {
    pub fn read(label: Label, target: Target, gravity: &HeldOut) -> Result<Self, Box<dyn Error>> {
        gravity.hold_out(&label.project);
        let (log, last) = (label.read()?, label.cause.iter().map(|range| range.1).max().unwrap_or(0));
        let lines = log.lines().take(last as usize).collect::<Result<Vec<_>, _>>()?;
        let cause_texts = lines.into_iter().filter(|line| label.is_cause(line.line)).map(|line| line.message).collect();
        Ok(Self { candidates: target.candidates(&log), label, log, cause_texts })
    }
}

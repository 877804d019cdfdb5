//! Reads the logs whose runs or chapters are labelled.

use std::{collections::BTreeMap, error::Error, fs, path::PathBuf};

use logpleat_engine::Log;
use logpleat_model::LineNo;
use serde::Deserialize;

/// A boundary is right if it lies within this many lines of a labelled one.
pub const NEAR_LINES: LineNo = 5;

/// Chapters for more logs of the field set, by file.
const MORE_LABELS: &str = include_str!("labels.json");

#[derive(Clone, Deserialize)]
#[serde(from = "(LineNo, String, String, Vec<String>)")]
pub struct Chapter {
    pub line: LineNo,
    pub kind: String,
    /// A right title has one of these.
    pub words: Vec<String>,
}

impl From<(LineNo, String, String, Vec<String>)> for Chapter {
    fn from((line, kind, _title, words): (LineNo, String, String, Vec<String>)) -> Self {
        Self { line, kind, words }
    }
}

#[derive(Deserialize)]
pub struct ChapterLabels {
    pub chapters: Vec<Chapter>,
    /// Further lines at which a section could fairly start.
    pub other_cuts: Vec<LineNo>,
}

#[derive(Deserialize)]
struct Label {
    file: String,
    set: String,
    project: String,
    #[serde(default)]
    sealed: bool,
    runs: Option<Vec<LineNo>>,
    #[serde(flatten)]
    labels: Option<ChapterLabels>,
}

pub struct ChapterCase {
    pub file: String,
    pub set: String,
    pub project: String,
    pub log: Log,
    pub runs: Option<Vec<LineNo>>,
    pub labels: Option<ChapterLabels>,
    /// The chapters are from [`MORE_LABELS`], and are measured apart.
    pub is_added: bool,
}

impl ChapterCase {
    /// Returns line 1 and the first line of each later run, if the labels say.
    pub fn run_starts(&self) -> Option<Vec<LineNo>> {
        let chapters =
            self.labels.as_ref().map(|labels| labels.chapters.iter().filter(|chapter| chapter.kind == "run"));
        let lines = self.runs.clone().or(chapters.map(|chapters| chapters.map(|chapter| chapter.line).collect()))?;
        Some([1].into_iter().chain(lines.into_iter().filter(|&line| line > 3)).collect())
    }
}

pub fn load(folders: &[PathBuf]) -> Result<Vec<ChapterCase>, Box<dyn Error>> {
    let read = |path: PathBuf| fs::read(&path).map_err(|error| format!("{}: {error}", path.display()));
    let (mut more, mut cases): (BTreeMap<String, ChapterLabels>, _) = (serde_json::from_str(MORE_LABELS)?, Vec::new());
    for folder in folders {
        let labels: Vec<Label> = serde_json::from_slice(&read(folder.join("labels.json"))?)?;
        for Label { file, set, project, runs, labels, .. } in labels.into_iter().filter(|label| !label.sealed) {
            let (is_added, labels) = (labels.is_none(), labels.or(more.remove(&file)));
            if runs.is_some() || labels.is_some() {
                let log = Log::read(Box::new(read(folder.join(&file))?)).map_err(|error| format!("{file}: {error}"))?;
                cases.push(ChapterCase { file, set, project, log, runs, labels, is_added });
            }
        }
    }
    cases.extend(super::made_up::cases());
    Ok(cases)
}

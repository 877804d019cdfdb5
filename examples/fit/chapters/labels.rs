//! Reads the logs whose runs or chapters are labelled.

use std::{collections::BTreeMap, error::Error};

use logpleat_engine::Log;
use logpleat_model::LineNo;
use serde::Deserialize;

use crate::{
    dataset::{self, Label},
    gravity::HeldOut,
};

/// A boundary is right if it lies within this many lines of a labelled one.
pub const NEAR_LINES: LineNo = 5;

/// Chapters for more logs of the field set, by file.
const MORE_LABELS: &str = include_str!("labels.json");
const INVENTED_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/fit/chapters/invented");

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

pub fn load(all: Vec<Label>, gravity: &HeldOut) -> Result<Vec<ChapterCase>, Box<dyn Error>> {
    let (mut more, mut cases): (BTreeMap<String, ChapterLabels>, _) = (serde_json::from_str(MORE_LABELS)?, Vec::new());
    for mut label in all.into_iter().chain(dataset::labels(&[INVENTED_FOLDER.into()])?) {
        let (is_added, labels) = (label.chapters.is_none(), label.chapters.take().or(more.remove(&label.file)));
        if label.runs.is_some() || labels.is_some() {
            gravity.hold_out(&label.project);
            let (log, Label { file, set, project, runs, .. }) = (label.read()?, label);
            cases.push(ChapterCase { file, set, project, log, runs, labels, is_added });
        }
    }
    cases.extend(super::made_up::cases());
    Ok(cases)
}

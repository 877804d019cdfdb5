//! The command line's JSON. Members are only ever added.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Exemption, FindingKind, Level, LineNo, Severity, Status};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub version: u32,
    pub lines: u32,
    pub sections: Vec<Section>,
    pub spans: Vec<Span>,
    pub patterns: Vec<Pattern>,
    pub repeats: Vec<Repeat>,
    pub findings: Vec<Finding>,
    pub folded_rows: u32,
    pub formats: BTreeMap<String, u32>,
    pub remarks: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    pub title: String,
    pub start: LineNo,
    pub end: LineNo,
    pub depth: u8,
    pub status: Option<Status>,
    pub excuse: Option<Exemption>,
    pub resumes: bool,
    pub seconds: Option<f64>,
    pub errors: u32,
    pub warnings: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    pub lane: String,
    pub label: String,
    pub start: LineNo,
    pub end: LineNo,
    pub seconds: Option<f64>,
    pub open: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pattern {
    pub id: u32,
    pub template: String,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Repeat {
    pub start: LineNo,
    pub end: LineNo,
    pub rounds: u32,
    pub period_seconds: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub text: String,
    pub evidence: Vec<LineNo>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub line: LineNo,
    pub text: String,
    pub time: Option<String>,
    pub level: Option<Level>,
    pub pattern: Option<u32>,
    /// The first line of the record that it belongs to.
    pub record: LineNo,
    pub format: &'static str,
    pub message: String,
    pub fields: BTreeMap<String, String>,
}

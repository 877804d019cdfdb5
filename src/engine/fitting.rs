//! What the tool that fits the line model needs from the engine. It is not a stable interface.

use logpleat_model::{Finding, LineNo};

pub use crate::analysis::finding::evidence::LineModel;
use crate::{
    Log,
    analysis::{
        chapter::outline::LogKind,
        finding::{DetectorRun, FindingContext, LogText, detect, evidence::features, incident, render},
        message::Role,
    },
};

/// A line that the model may choose as the cause of a failed run.
pub struct CandidateLine {
    /// The line's number.
    pub line: LineNo,
    /// The line's text.
    pub text: String,
    /// The line states an error or names a failed test by itself.
    pub is_self_contained: bool,
    /// The names of the line's features.
    pub features: Vec<String>,
}

fn context(log: &Log) -> Option<FindingContext<'_>> {
    log.analysis().map(|analysis| analysis.finding_context(&log.index))
}

/// Returns the lines that the model chooses among, or none unless the run failed.
pub fn candidate_lines(log: &Log) -> Vec<CandidateLine> {
    let Some(output) = context(log).as_ref().and_then(detect::read_output) else { return Vec::new() };
    let mut candidates: Vec<CandidateLine> = Vec::new();
    features::describe(&output, &mut |at, feature| {
        let line = &output.lines[at];
        match candidates.last_mut().filter(|last| last.line == line.line) {
            Some(last) => last.features.push(feature.to_owned()),
            None => candidates.push(CandidateLine {
                line: line.line,
                text: line.text.clone(),
                is_self_contained: line.kind.is_error() || matches!(line.kind, Role::FailedTest | Role::Located),
                features: vec![feature.to_owned()],
            }),
        }
    });
    candidates
}

/// Returns the incidents that the model chooses among, each by its best line. A build has none.
pub fn candidate_incidents(log: &Log) -> Vec<CandidateLine> {
    let Some(context) = context(log).filter(|context| context.kind == LogKind::Program) else { return Vec::new() };
    let all = incident::find(&context);
    let candidate = |incident: &incident::Incident| CandidateLine {
        line: incident.lead.cause(),
        text: context.log.text(incident.lead.cause()),
        is_self_contained: true,
        features: incident::features::describe(incident, &all, &context).into_iter().map(str::to_owned).collect(),
    };
    all.iter().map(candidate).collect()
}

/// The findings that `log` has with other models of a build's lines and of a program's incidents.
pub fn findings_with(log: &Log, line_model: &LineModel, incident_model: &LineModel) -> Vec<Finding> {
    let Some(context) = context(log).map(|context| FindingContext { line_model, incident_model, ..context }) else {
        return Vec::new();
    };
    let mut detectors = DetectorRun::default();
    loop {
        if let Some(candidates) = detectors.step(&context) {
            return render::findings(&candidates, &LogText::new(&log.index));
        }
    }
}

/// For each of the log's findings, the name and the share of each feature in its score.
pub fn score_shares(log: &Log) -> Vec<Vec<(String, f32)>> {
    let candidates = log.analysis().into_iter().flat_map(|analysis| &analysis.candidates);
    candidates
        .map(|candidate| {
            candidate
                .features
                .iter()
                .map(|(feature, value)| (format!("{feature:?}"), feature.weight() * value))
                .collect()
        })
        .collect()
}

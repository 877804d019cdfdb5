//! Ranks the bad run's findings again: what the good run has too goes last, and what it lacks goes first.

use logpleat_model::{Contrast, Evidence, Finding, FindingKind, PatternChange, Severity, SortOn, wording};

use super::{
    BAD, GOOD, Novelty, Runs,
    joint::{Joint, gravity},
};
use crate::finding::quote;

const MAX_ADDED: usize = 3;

pub fn rank(runs: Runs, joint: &Joint, contrast: &Contrast, novelty: &Novelty) -> Vec<Finding> {
    let index = runs[BAD].index;
    let pattern = |run: usize, finding: &Finding| joint.pattern(run, runs[run].index, finding.line());
    let is_new = |finding: &Finding| {
        novelty.has(index, finding.line())
            || contrast
                .shifted
                .iter()
                .any(|change| Some(change.id) == pattern(BAD, finding) && change.count > change.good_count)
    };
    let is_usual = |finding: &Finding| {
        let is_alike = |known: &Finding| {
            known.kind == finding.kind
                && if known.kind == FindingKind::Failure {
                    known.headline == finding.headline
                } else {
                    pattern(GOOD, known) == pattern(BAD, finding)
                }
        };
        let is_said_there = matches!(finding.kind, FindingKind::Errors | FindingKind::Retries | FindingKind::Flood);
        !is_new(finding) && (is_said_there || runs[GOOD].analysis.overview.findings.iter().any(is_alike))
    };
    let own = &runs[BAD].analysis.overview.findings;
    let is_told = |change: &&PatternChange| {
        own.iter()
            .flat_map(|finding| &finding.evidence)
            .any(|evidence| joint.pattern(BAD, index, evidence.line) == Some(change.id))
    };
    // After a failure, a tool's own complaints only say so again.
    let has_failure = own.iter().any(|finding| finding.kind == FindingKind::Failure);
    let is_grave = |change: &PatternChange| gravity(change) > 0 && (change.level.is_some() || !has_failure);
    let added =
        contrast.new.iter().filter(|change| is_grave(change) && !is_told(change)).take(MAX_ADDED).map(|change| {
            Finding {
                kind: FindingKind::New,
                severity: Severity::Notice,
                headline: "The good run has no such message".to_owned(),
                detail: format!("{}, on {}", quote(&change.example), wording::count(change.count, "line")),
                evidence: vec![Evidence { line: change.first, text: change.example.clone() }],
                time: index.columns.time(change.first),
            }
        });
    let mut ranked: Vec<(bool, Finding)> =
        own.iter().cloned().chain(added).map(|finding| (is_usual(&finding), finding)).collect();
    for (_, finding) in ranked.iter_mut().filter(|(is_usual, _)| *is_usual) {
        finding.severity = Severity::Notice;
        finding.detail += if finding.detail.is_empty() { "as in the good run" } else { ", as in the good run" };
    }
    ranked.sort_on(|(is_usual, finding)| {
        (*is_usual, finding.severity, finding.severity == Severity::Notice && !is_new(finding))
    });
    ranked.into_iter().map(|(_, finding)| finding).collect()
}

//! Sums up one analysed file of a bundle.

use std::collections::BTreeSet;

use logpleat_model::{BuildSummary, FileFinding, FileSummary, Finding, SectionKind, Severity};

use crate::{
    analysis::{Analysis, finding::Candidate, pattern::fixed_words_hash},
    read::{index::Index, text},
};

const MAX_FINDINGS: usize = 3;
const MAX_FAILED_TESTS: usize = 5000;
/// A file is a log if at least one line in this many has a logger's header.
const HEADED_DIVISOR: u32 = 2;

pub fn of(path: &str, index: &Index, analysis: &Analysis) -> FileSummary {
    let (stats, is_configuration) = (index.columns.total(), is_configuration(path, index, analysis));
    let has_clock = analysis.has_clock() && !index.profile.timing.is_uptime && !is_configuration;
    let describe = |(finding, candidate): (&Finding, &Candidate)| {
        let mut brief = FileFinding::new(finding, fixed_words_hash(&finding.evidence[0].text), candidate.probability);
        brief.time = brief.time.filter(|_| has_clock);
        brief
    };
    // A manifest that mentions an error has not had one.
    let findings = analysis.overview.findings.iter().zip(&analysis.candidates).filter(|_| !is_configuration);
    let findings: Vec<FileFinding> = findings.take(MAX_FINDINGS).map(describe).collect();
    FileSummary {
        counts: stats.counts,
        times: index.times().filter(|_| has_clock),
        clock: index.stats.clock,
        finding: findings.first().map(|first| (first.severity, first.sentence.clone())),
        truncation_reason: index.text.source.truncation_reason(),
        findings,
        build: (!is_configuration && !analysis.is_of_program()).then(|| build_summary(index, analysis)),
        is_configuration,
    }
}

fn build_summary(index: &Index, analysis: &Analysis) -> BuildSummary {
    let overview = &analysis.overview;
    let failed = overview.sections.iter().filter(|section| section.kind == SectionKind::Test && section.has_failed());
    let failure = overview.findings.iter().zip(&analysis.candidates).next();
    let failure = failure.filter(|(finding, _)| finding.severity == Severity::Problem && !overview.has_passed);
    let reason = |(finding, candidate): (&Finding, &Candidate)| {
        let work = candidate.work().map(|work| work.template()).unwrap_or_default();
        let tests = failed.clone().fold(0, |all: u64, test| all ^ text::hash(0, test.title.as_bytes()));
        text::hash(fixed_words_hash(&finding.evidence[0].text), work.as_bytes()).wrapping_add(tests)
    };
    // Shapes are compared, because two runs may group them into different patterns.
    let hashes: BTreeSet<u32> = index.shapes.all.iter().map(|shape| fixed_words_hash(&shape.example) as u32).collect();
    BuildSummary {
        has_passed: overview.has_passed,
        failure: failure.map(reason),
        failed_tests: failed.take(MAX_FAILED_TESTS).map(|section| (section.title.clone(), section.start)).collect(),
        sketch: hashes.into_iter().take(BuildSummary::SKETCH_HASHES).collect(),
    }
}

/// Whether a file describes a system and does not record what it did. Its name alone is not enough, because tools write
/// logs and test reports as JSON and XML too.
fn is_configuration(path: &str, index: &Index, analysis: &Analysis) -> bool {
    let name = path.trim_end_matches(".gz");
    let has_settings_name = is_match!(
        name,
        r"(?i)\.(ya?ml|toml|ini|conf|cfg|cnf|properties|env|tf|service|timer|socket|repo|rules|pem|crt|md|css|js|py|sh)$|(^|/)(etc|proc|sys)/"
    );
    let is_document = is_match!(name, r"(?i)\.(json|xml|html?)$")
        && analysis.sections().iter().all(|section| section.status.is_none());
    let is_manifest = !is_match!(name, r"(?i)\.(log|out|txt)$")
        && (1..=index.columns.len().min(3)).any(|line| index.example(line).starts_with("apiVersion: "));
    let is_logged = index.stats.headed_lines * HEADED_DIVISOR >= index.columns.len();
    (has_settings_name || is_document || is_manifest) && !is_logged
}

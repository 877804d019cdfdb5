//! Fills in an excerpt's overview from its digest, and removes what the excerpt's own lines would get wrong.

use logpleat_model::{Finding, LineNo, Overview, Section, WholeLog};

use crate::{
    analysis::{
        finding::{LogText, MAX_EVIDENCE, MAX_FINDINGS, render},
        pattern::Patterns,
    },
    read::index::{Digest, DigestFinding, Index},
};

pub fn is_present(index: &Index, line: LineNo) -> bool {
    (1..=index.columns.len()).contains(&line) && !index.columns.is_absent(line)
}

pub fn outline(digest: &Digest, index: &Index) -> Vec<Section> {
    let mut sections = digest.outline(index.columns.len(), |line| is_present(index, line));
    sections.iter_mut().for_each(|section| section.time = index.columns.time(section.start));
    sections
}

pub fn findings(digest: &Digest, index: &Index, patterns: &Patterns) -> Vec<Finding> {
    let log = LogText::new(index);
    let restore = |finding: &DigestFinding| {
        let present = finding.lines.iter().copied().filter(|&line| is_present(index, line)).take(MAX_EVIDENCE);
        let finding = DigestFinding { lines: present.collect(), ..finding.clone() };
        (!finding.lines.is_empty()).then(|| render::finding(finding, &log, patterns))
    };
    digest.findings.iter().filter_map(restore).take(MAX_FINDINGS).collect()
}

pub fn finish(overview: &mut Overview, digest: &Digest, index: &Index) {
    let (log, mut whole) = (LogText::new(index), WholeLog::default());
    (whole.fingerprint, whole.counts, whole.times) =
        (digest.fingerprint(), digest.counts(index.columns.len()), digest.times);
    (whole.filters, whole.omitted_findings) = (digest.filters.clone(), digest.omitted_findings);
    whole.new_lines = digest.new_lines.as_ref().map(|lines| {
        let present = lines.iter().filter(|new| is_present(index, new.0)).take(Digest::MAX_NEW_LINES);
        present.map(|&(line, count)| (render::evidence(line, &log), count)).collect()
    });
    overview.whole_log = Some(whole);
    overview
        .warnings
        .extend(digest.warnings.iter().chain(digest.coarse.iter().filter(|_| overview.coarseness.is_none())).cloned());
    if !index.gaps.is_empty() {
        (overview.errors, overview.error_groups, overview.timeline) = Default::default();
        (overview.patterns, overview.rare_patterns, overview.repeating_patterns) = Default::default();
        overview.formats.clear();
        (overview.work, overview.has_passed) = (digest.work, digest.passed);
    }
}

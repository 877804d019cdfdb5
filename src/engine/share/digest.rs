//! Takes the facts that travel with an excerpt from the whole log's analysis.

use logpleat_model::{FIRST_FINDINGS, Finding, Fingerprint, LineNo, Section, View};

use crate::{
    analysis::finding::{LogText, render},
    explore::view::{LogRef, PickedLines},
    read::index::{Digest, DigestFinding, DigestSection},
};

/// Past this many, an excerpt keeps only the outer sections and the failed ones.
const MAX_SECTIONS: usize = 2000;

/// Describes a whole log. `log_ref` must be masked, because titles and quotes are shortened.
pub fn of_log(log_ref: LogRef, fingerprint: &Fingerprint, view: &View, mask: &mut dyn FnMut(&str) -> String) -> Digest {
    let (index, Some(analysis)) = (log_ref.index, log_ref.analysis) else { return Digest::default() };
    let overview = &analysis.overview;
    let mut digest = index.digest.clone().unwrap_or_else(|| {
        let total = index.columns.total();
        Digest::new(fingerprint, &total.counts, index.times().filter(|_| analysis.has_clock()), overview.tally)
    });
    let findings: Vec<Finding> = match index.digest {
        Some(_) => overview.findings.clone(),
        None => render::findings(
            &analysis.ranked(index, log_ref.good_run_matches),
            &LogText::new(index),
            &analysis.patterns,
        ),
    };
    digest.findings = findings.iter().map(DigestFinding::from).collect();
    digest.sections = overview.sections.iter().map(|section: &Section| section.into()).collect();
    digest.filters.extend(view.criteria().into_iter().map(|criterion| view.describe(criterion, overview)));
    digest.set_aside = overview.set_aside;
    digest.marked = view.marks.iter().map(|mark| mark.start).collect();
    digest.warnings.extend(index.text.source.truncation_reason());
    digest.coarse = digest.coarse.or(overview.coarseness.clone());
    if let Some(diff) = log_ref.run_diff {
        let messages = diff.new.iter().map(|new| (new.first, new.count));
        digest.new_lines = Some(
            messages.chain(diff.values.iter().map(|new| (new.first, new.count))).take(Digest::MAX_NEW_LINES).collect(),
        );
    }
    let sentences = digest.findings.iter_mut().flat_map(|finding| [&mut finding.headline, &mut finding.detail]);
    let titles = digest.sections.iter_mut().map(|section| &mut section.title);
    sentences
        .chain(titles)
        .chain(&mut digest.filters)
        .chain(&mut digest.warnings)
        .chain(&mut digest.coarse)
        .for_each(|text| *text = mask(text));
    digest
}

/// The lines that every excerpt holds if it has room, most important first.
pub fn key_lines(digest: &Digest, view: &View) -> KeyLines {
    let (first, later) = digest.findings.split_at(digest.findings.len().min(FIRST_FINDINGS));
    let best = |findings: &[DigestFinding]| {
        findings.iter().filter_map(|finding| finding.lines.first().copied()).collect::<Vec<_>>()
    };
    let evidence =
        |findings: &[DigestFinding]| findings.iter().flat_map(|finding| finding.lines.clone()).collect::<Vec<_>>();
    let new_lines = digest.new_lines.iter().flatten().map(|new| new.0).collect();
    KeyLines {
        essential: view.causes().chain(&view.marks).map(|mark| mark.start).chain(best(first)).collect(),
        supporting: [evidence(first), new_lines, best(later), evidence(later)].concat(),
    }
}

pub struct KeyLines {
    /// The first line of each mark, causes first, and the best line of each finding on the first screen.
    pub essential: Vec<LineNo>,
    /// The rest of the evidence, and what is new since the good run.
    pub supporting: Vec<LineNo>,
}

/// Keeps what concerns the picked lines.
pub fn restricted(whole: &Digest, picked: &PickedLines) -> Digest {
    let has_best_line = |finding: &&DigestFinding| finding.lines.first().is_some_and(|&line| picked.contains(line));
    let mut findings: Vec<DigestFinding> = whole.findings.iter().filter(has_best_line).cloned().collect();
    findings.iter_mut().for_each(|finding| finding.lines.retain(|&line| picked.contains(line)));
    let mut sections: Vec<&DigestSection> =
        whole.sections.iter().filter(|section| picked.overlaps(section.lines.0, section.lines.1)).collect();
    for depth in (0..=sections.iter().map(|section| section.depth).max().unwrap_or(0)).rev() {
        if sections.len() > MAX_SECTIONS {
            sections.retain(|section| section.depth < depth || section.has_failed());
        }
    }
    let is_picked = |new: &(LineNo, u32)| picked.contains(new.0);
    Digest {
        omitted_findings: whole.omitted_findings.saturating_add((whole.findings.len() - findings.len()) as u32),
        findings,
        sections: sections.into_iter().take(MAX_SECTIONS).cloned().collect(),
        new_lines: whole.new_lines.as_ref().map(|lines| lines.iter().copied().filter(is_picked).collect()),
        marked: whole.marked.iter().copied().filter(|&line| picked.contains(line)).collect(),
        filters: whole.filters.clone(),
        warnings: whole.warnings.clone(),
        coarse: whole.coarse.clone(),
        file: whole.file.clone(),
        ..*whole
    }
}

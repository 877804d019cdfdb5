//! Takes the facts that travel with an excerpt from the whole log's analysis.

use logpleat_model::{Criterion, Finding, Fingerprint, LineNo, Section, View};

use super::{sent_view::SentView, summary::Mask};
use crate::{
    analysis::finding::{LogText, render},
    explore::view::{LogRef, PickedLines},
    read::index::{Digest, DigestFinding, DigestSection, Index},
};

/// Past this many, an excerpt keeps only the outer sections and the failed ones.
const MAX_SECTIONS: usize = 2000;

/// The facts about a whole log, before it is known which lines the excerpt has.
pub struct WholeDigest {
    pub digest: Digest,
    /// `None` if the link cannot hold the sender's filters.
    pub view: Option<SentView>,
}

/// Describes a whole log. `log_ref` must be masked, because titles and quotes are shortened.
pub fn of_log(log_ref: LogRef, fingerprint: &Fingerprint, view: &View, mask: Mask) -> Digest {
    let (index, Some(analysis)) = (log_ref.index, log_ref.analysis) else { return Digest::default() };
    let overview = &analysis.overview;
    let mut digest = index.digest.clone().unwrap_or_else(|| {
        let total = index.columns.total();
        let digest =
            Digest::new(fingerprint, &total.counts, index.times().filter(|_| analysis.has_clock()), overview.tally);
        Digest { work: overview.work, passed: overview.has_passed, ..digest }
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
    digest.filters.extend(view.filter.only_new.then(|| view.describe(Criterion::OnlyNew, overview)));
    digest.blocks = Some(analysis.blocks.iter().map(|block| (block.start, block.end)).collect());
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

/// Keeps what concerns the picked lines. With `clips`, long ones lose their middles.
pub fn restricted(
    WholeDigest { digest: whole, view }: &WholeDigest,
    index: &Index,
    picked: &PickedLines,
    clips: bool,
) -> Digest {
    let has_gaps = picked.count() < index.columns.len();
    let is_whole = |&(start, end): &(LineNo, LineNo)| picked.count_in(start, end) == end - start + 1;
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
        blocks: whole
            .blocks
            .as_ref()
            .filter(|_| has_gaps)
            .map(|blocks| blocks.iter().copied().filter(is_whole).collect()),
        view: view.as_ref().filter(|_| has_gaps).map(|view| view.restricted(index, picked, clips)),
        ..*whole
    }
}

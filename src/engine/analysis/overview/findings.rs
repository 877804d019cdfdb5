//! Fills in the overview's findings. It runs again when the reader corrects them, or compares the log with a good run.

use logpleat_model::{FIRST_FINDINGS, Finding, LineNo};

use super::excerpt;
use crate::{
    analysis::{
        Analysis,
        finding::{
            Candidate, LogText,
            rank::{GoodRunMatches, rank, rank_with_good_run},
            render,
        },
        fold::novelty,
    },
    read::index::Index,
};

impl Analysis {
    /// Ranks the candidates until none of the findings is unwanted. Those that were are left in `set_aside`.
    pub fn choose_findings(
        &mut self,
        index: &Index,
        good_run: Option<&GoodRunMatches>,
        is_unwanted: &dyn Fn(&Finding) -> bool,
    ) {
        self.set_aside.clear();
        loop {
            let left = self.proposed.iter().filter(|candidate| !self.set_aside.contains(&candidate.line()));
            self.candidates = rank(left.cloned().collect(), &self.finding_context(index));
            self.show_findings(index, good_run);
            let unwanted: Vec<LineNo> =
                self.overview.findings.iter().filter(|finding| is_unwanted(finding)).map(Finding::line).collect();
            if unwanted.is_empty() {
                return;
            }
            self.set_aside.extend(unwanted);
        }
    }

    /// Returns the best line of everything that could become a finding.
    pub fn candidate_lines(&self, index: &Index) -> impl Iterator<Item = LineNo> {
        let senders = index.digest.iter().flat_map(|digest| excerpt::findings(digest, index, &self.patterns));
        self.proposed.iter().map(Candidate::line).chain(senders.map(|finding| finding.line()))
    }

    /// Returns the candidates in the order shown, which a comparison with a good run changes.
    pub fn ranked(&self, index: &Index, good_run: Option<&GoodRunMatches>) -> Vec<Candidate> {
        let compared = good_run.map(|matches| rank_with_good_run(&self.candidates, matches, index));
        let mut ranked = compared.unwrap_or_else(|| self.candidates.clone());
        ranked.retain(|candidate| !self.set_aside.contains(&candidate.line()));
        ranked
    }

    /// Writes the findings into the overview, and keeps their evidence and the reader's causes in sight.
    pub fn show_findings(&mut self, index: &Index, good_run: Option<&GoodRunMatches>) {
        let mut findings = match &index.digest {
            Some(digest) => excerpt::findings(digest, index, &self.patterns),
            None => render::findings(&self.ranked(index, good_run), &LogText::new(index), &self.patterns),
        };
        findings.retain(|finding| !self.set_aside.contains(&finding.line()));
        let evidence = findings.iter().take(FIRST_FINDINGS).flat_map(|finding| novelty::evidence(index, finding));
        let causes = self.overview.causes.iter().map(|cause| cause.line);
        self.kept_lines = evidence.chain(causes).chain(self.always_kept.iter().copied()).collect();
        self.kept_lines.sort_unstable();
        self.kept_lines.dedup();
        let by_sender = index.digest.as_ref().map_or(0, |digest| digest.set_aside);
        (self.overview.findings, self.overview.set_aside) =
            (findings, by_sender.saturating_add(self.set_aside.len() as u32));
    }
}

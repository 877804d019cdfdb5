//! Matches the bad run's findings with the good run, by their facts.

use logpleat_model::{FindingKind, PatternChange, RunDiff};

use super::{
    BAD, GOOD, NewLines, RunPair,
    merged_patterns::{MergedPatterns, trouble_rank},
};
use crate::analysis::finding::{Candidate, Facts, rank::GoodRunMatches};

pub fn matches(runs: RunPair, merged: &MergedPatterns, diff: &RunDiff, new_lines: &NewLines) -> GoodRunMatches {
    let (index, bad_candidates) = (runs[BAD].index, &runs[BAD].analysis.candidates);
    let pattern = |run: usize, candidate: &Candidate| merged.pattern(run, runs[run].index, candidate.line());
    let is_new = |candidate: &&Candidate| {
        let has_grown =
            |change: &PatternChange| Some(change.id) == pattern(BAD, candidate) && change.count > change.good_count;
        new_lines.has(index, candidate.line()) || diff.shifted.iter().any(has_grown)
    };
    let is_in_good_run = |candidate: &&Candidate| {
        let mut known = runs[GOOD].analysis.candidates.iter();
        match (&candidate.facts, candidate.facts.kind()) {
            (Facts::Failure(failure), _) => {
                known.any(|known| matches!(&known.facts, Facts::Failure(other) if other.matches(failure)))
            }
            _ if is_new(candidate) => false,
            (_, FindingKind::Errors | FindingKind::Retries) => true,
            (_, kind) => {
                known.any(|known| known.facts.kind() == kind && pattern(GOOD, known) == pattern(BAD, candidate))
            }
        }
    };
    let is_cited = |change: &PatternChange| {
        bad_candidates
            .iter()
            .flat_map(|candidate| &candidate.evidence)
            .any(|&line| merged.pattern(BAD, index, line) == Some(change.id))
    };
    // After a failure, error messages with no level are a tool repeating that it failed.
    let has_failure = bad_candidates.iter().any(|candidate| candidate.facts.kind() == FindingKind::Failure);
    let is_serious = |change: &PatternChange| trouble_rank(change) > 0 && (change.level.is_some() || !has_failure);
    let new_messages = diff.new.iter().filter(|change| is_serious(change) && !is_cited(change));
    GoodRunMatches {
        in_good_run: bad_candidates.iter().filter(is_in_good_run).map(Candidate::line).collect(),
        not_in_good_run: bad_candidates.iter().filter(is_new).map(Candidate::line).collect(),
        new_messages: new_messages.map(|change| (change.first, change.count)).collect(),
    }
}

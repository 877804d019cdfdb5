//! Orders candidates by one score, and drops those that a better one covers.

use logpleat_model::{FindingKind, LineNo, Severity, SortOn};

use super::{
    Candidate, Facts, FindingContext,
    candidate::IncidentEnd,
    weights::{
        Feature, MAX_FINDINGS,
        rank::{MAX_NEW_MESSAGES, NEAR_LINES, NEAR_TIME},
    },
};
use crate::read::index::Index;

/// Problems come first, then higher scores, then earlier lines.
pub(super) fn sort(candidates: &mut [Candidate]) {
    candidates.sort_on(|candidate| (candidate.severity, -(candidate.score() * 1e4) as i64, candidate.line()));
}

pub(super) fn rank(mut candidates: Vec<Candidate>, context: &FindingContext) -> Vec<Candidate> {
    sort(&mut candidates);
    if let Some((worst, others)) = candidates.split_first_mut()
        && worst.severity == Severity::Problem
        && worst.facts.kind() != FindingKind::Failure
    {
        others.iter_mut().for_each(|other| note_nearness(other, worst.line(), context));
        if matches!(worst.facts, Facts::Stuck { .. } | Facts::Replaced { .. } | Facts::Twice { .. }) {
            others.iter_mut().for_each(demote_background_incident);
        }
        sort(others);
    }
    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if chosen.len() < MAX_FINDINGS && !chosen.iter().any(|better| covers(better, &candidate)) {
            chosen.push(Candidate { time: context.time_in_section(candidate.line()), ..candidate });
        }
    }
    chosen
}

fn note_nearness(candidate: &mut Candidate, worst: LineNo, context: &FindingContext) {
    let line = candidate.line();
    let Some(lead) = context.log.time_between(line, worst) else { return };
    // The incident model has already weighed an incident's place in the log.
    if line < worst && worst - line <= NEAR_LINES && lead <= NEAR_TIME && !matches!(candidate.facts, Facts::Incident(_))
    {
        candidate.features.push((Feature::JustBeforeWorstProblem, 1.0));
        if let Facts::Changed(change) = &mut candidate.facts {
            (change.lead, candidate.severity) = (Some((lead, worst)), Severity::Problem);
        }
    }
}

/// The incident model knows only errors, so it takes the noise around a stuck or repeated step for the problem.
fn demote_background_incident(candidate: &mut Candidate) {
    if matches!(candidate.facts.kind(), FindingKind::Errors | FindingKind::Retries)
        && matches!(&candidate.facts, Facts::Incident(facts) if !matches!(facts.end, IncidentEnd::EndedRuns { .. } | IncidentEnd::EndsLog { .. }))
    {
        candidate.severity = Severity::Notice;
    }
}

fn covers(better: &Candidate, candidate: &Candidate) -> bool {
    candidate.patterns.first().is_some_and(|pattern| better.patterns.contains(pattern))
        || (better.evidence.contains(&candidate.line())
            && (candidate.facts.kind() != FindingKind::Failure || candidate.has(Feature::ErrorWithoutVerdict)))
}

/// What a comparison found out about a log's candidates. Each is known by its first evidence line.
#[derive(Clone, Debug, Default)]
pub struct GoodRunMatches {
    pub in_good_run: Vec<LineNo>,
    pub not_in_good_run: Vec<LineNo>,
    /// The first line and the count of each warning or error that the good run lacks and no candidate covers.
    pub new_messages: Vec<(LineNo, u32)>,
}

/// Ranks a log's candidates again, with "in the good run" as a feature.
pub fn rank_with_good_run(own: &[Candidate], matches: &GoodRunMatches, index: &Index) -> Vec<Candidate> {
    let compare = |candidate: &Candidate| {
        let (is_usual, is_problem) =
            (matches.in_good_run.contains(&candidate.line()), candidate.severity == Severity::Problem);
        // A problem stays ahead of every notice, so only notices gain from being new.
        let is_new = !is_problem && matches.not_in_good_run.contains(&candidate.line());
        let compared = candidate.clone().with(Feature::InGoodRun, is_usual).with(Feature::NotInGoodRun, is_new);
        compared.problem_if(is_problem && !is_usual)
    };
    let add = |&(first, count): &(LineNo, u32)| Candidate {
        time: index.columns.time(first),
        ..Candidate::new(Facts::New { first, count }, Feature::NewMessage, [first]).with(Feature::NotInGoodRun, 1.0_f32)
    };
    let mut ranked: Vec<Candidate> =
        own.iter().map(compare).chain(matches.new_messages.iter().take(MAX_NEW_MESSAGES).map(add)).collect();
    // The worst problem keeps its place, as it does in the first ranking.
    let keeps_first = ranked.first().is_some_and(|worst| worst.severity == Severity::Problem);
    sort(&mut ranked[usize::from(keeps_first)..]);
    ranked
}

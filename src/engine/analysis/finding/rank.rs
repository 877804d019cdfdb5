//! Weighs the candidates against each other and against "nothing is wrong", and says how sure the first is.

use std::cmp::Reverse;

use logpleat_model::{FindingKind, LineNo, Severity, SortOn};

use super::{
    Candidate, Facts, FindingContext, MAX_EVIDENCE, MAX_FINDINGS,
    candidate::{IncidentFacts, first_distinct},
    detect,
};
use crate::read::index::Index;

const MAX_NOTICES: usize = 3;
/// The first candidate is a problem if something is wrong with this probability.
const MIN_SURE: f32 = 0.6;
/// Another is then a problem too, if it alone would be as sure and it has this probability beside the first.
const MIN_OTHER_PROBABILITY: f32 = 0.2;
/// A candidate is worth a look from these odds against "nothing is wrong". An error needs less.
const MIN_NOTICE_ODDS: f32 = 0.02;
const MIN_ERROR_ODDS: f32 = 0.004;
/// A message that names no failure can still lead its incident, if it is far likelier than the others.
const MIN_SPECIFICITY: f32 = 0.05;
/// How many messages that the good run lacks become findings.
const MAX_NEW_MESSAGES: usize = 3;

/// What a build's verdict decides comes first, in the detectors' order. The model ranks the rest.
pub fn rank(candidates: Vec<Candidate>, context: &FindingContext) -> Vec<Candidate> {
    let (mut ranked, weighed): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|candidate| candidate.features.is_empty());
    let odds = |candidate: Candidate| (context.ranker.score_of(&candidate.features).exp(), candidate);
    let incidents = join_outbreaks(weighed.into_iter().map(odds).collect());
    // "Nothing is wrong" has the odds 1.
    let total = 1.0 + incidents.iter().map(|incident| incident.0).sum::<f32>();
    let is_wrong = 1.0 - 1.0 / total >= MIN_SURE;
    for (at, (odds, candidate)) in incidents.into_iter().enumerate() {
        let (probability, is_sure_alone) = (odds / total, odds / (1.0 + odds) >= MIN_SURE);
        let least_odds = if candidate.features.contains(&("error", 1.0)) { MIN_ERROR_ODDS } else { MIN_NOTICE_ODDS };
        let is_problem = is_wrong && (at == 0 || (is_sure_alone && probability >= MIN_OTHER_PROBABILITY));
        ranked.extend(
            (is_problem || odds >= least_odds).then(|| Candidate { probability, ..candidate }.problem_if(is_problem)),
        );
    }
    ranked.sort_on(|candidate| candidate.severity);
    let mut chosen: Vec<Candidate> = Vec::new();
    for mut candidate in ranked {
        let notices = chosen.iter().filter(|better| better.severity == Severity::Notice).count();
        if chosen.len() < MAX_FINDINGS
            && notices < MAX_NOTICES
            && !chosen.iter().any(|better| covers(better, &candidate))
        {
            detect::complete(&mut candidate, context);
            chosen.push(Candidate { time: context.time_in_section(candidate.line()), ..candidate });
        }
    }
    chosen
}

/// Errors that began together are one incident, and their odds add up. A likely and specific one leads, and the
/// others are its evidence.
fn join_outbreaks(mut scored: Vec<(f32, Candidate)>) -> Vec<(f32, Candidate)> {
    let order = |(odds, candidate): &(f32, Candidate)| (Reverse(odds.to_bits()), candidate.line());
    let outbreak = |candidate: &Candidate| incident(candidate).map(|facts| facts.outbreak);
    scored.sort_on(order);
    let mut joined: Vec<Vec<(f32, Candidate)>> = Vec::new();
    for member in scored {
        let own = outbreak(&member.1);
        match joined.iter_mut().find(|members| own.is_some() && outbreak(&members[0].1) == own) {
            Some(members) => members.push(member),
            None => joined.push(vec![member]),
        }
    }
    let join = |mut members: Vec<(f32, Candidate)>| {
        let merit = |(odds, member): &(f32, Candidate)| {
            odds.sqrt() * incident(member).map_or(1.0, |facts| facts.specificity + MIN_SPECIFICITY)
        };
        members.sort_on(|member| Reverse(merit(member).to_bits()));
        let (odds, mut lead) = (members.iter().map(|member| member.0).sum(), members.remove(0).1);
        let others = || members.iter().map(|member| &member.1);
        let (head, rest) = lead.evidence.split_at(lead.evidence.len().min(2));
        let lines = head.iter().copied().chain(others().take(3).map(Candidate::line)).chain(rest.iter().copied());
        lead.evidence = first_distinct(lines, MAX_EVIDENCE);
        lead.patterns.extend(others().flat_map(|other| &other.patterns));
        (odds, lead)
    };
    let mut incidents: Vec<(f32, Candidate)> = joined.into_iter().map(join).collect();
    incidents.sort_on(order);
    incidents
}

fn incident(candidate: &Candidate) -> Option<&IncidentFacts> {
    if let Facts::Incident(facts) = &candidate.facts { Some(facts) } else { None }
}

fn covers(better: &Candidate, candidate: &Candidate) -> bool {
    let is_stated_failure = candidate.facts.kind() == FindingKind::Failure && candidate.features.is_empty();
    let says_the_same = incident(better).zip(incident(candidate)).is_some_and(|(one, other)| one.words == other.words);
    (says_the_same && candidate.severity == Severity::Notice)
        || candidate.patterns.first().is_some_and(|pattern| better.patterns.contains(pattern))
        || (better.evidence.contains(&candidate.line()) && !is_stated_failure)
}

/// What a comparison found out about a log's candidates. Each is known by its first evidence line.
#[derive(Clone, Debug, Default)]
pub struct GoodRunMatches {
    pub in_good_run: Vec<LineNo>,
    pub not_in_good_run: Vec<LineNo>,
    /// The first line and the count of each warning or error that the good run lacks and no candidate covers.
    pub new_messages: Vec<(LineNo, u32)>,
}

/// Ranks a log's candidates again. What the good run has too is no problem and goes last, and new notices go first.
pub fn rank_with_good_run(own: &[Candidate], matches: &GoodRunMatches, index: &Index) -> Vec<Candidate> {
    let compare = |candidate: &Candidate| {
        let is_in_good_run = matches.in_good_run.contains(&candidate.line());
        let is_problem = candidate.severity == Severity::Problem && !is_in_good_run;
        Candidate { is_in_good_run, ..candidate.clone() }.problem_if(is_problem)
    };
    let add = |&(first, count): &(LineNo, u32)| Candidate {
        time: index.columns.time(first),
        ..Candidate::new(Facts::New { first, count }, [first])
    };
    let mut ranked: Vec<Candidate> =
        own.iter().map(compare).chain(matches.new_messages.iter().take(MAX_NEW_MESSAGES).map(add)).collect();
    ranked.sort_on(|candidate| {
        let is_new = candidate.facts.kind() == FindingKind::New || matches.not_in_good_run.contains(&candidate.line());
        (candidate.severity, candidate.is_in_good_run, candidate.severity == Severity::Notice && !is_new)
    });
    ranked
}

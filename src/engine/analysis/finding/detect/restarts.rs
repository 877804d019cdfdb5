//! Restarts in quick succession.

use crate::analysis::{
    chapter::run::Run,
    finding::{Candidate, Facts, FindingContext, limits::restarts::*},
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    // An error that ended the runs has its own finding.
    let is_quick = |pair: &[Run]| {
        let starts = pair[0].times.zip(pair[1].times);
        pair[0].last_error().is_none() && starts.is_some_and(|(one, next)| (0..SHORT_RUN).contains(&(next.0 - one.0)))
    };
    let pairs: Vec<&[Run]> = context.runs.windows(2).collect();
    let streaks = pairs.split(|pair| !is_quick(pair));
    let Some(streak) = streaks.rev().max_by_key(|streak| streak.len()).filter(|streak| streak.len() >= MIN_COUNT)
    else {
        return Vec::new();
    };
    let facts = Facts::Restarts {
        count: streak.len() as u32,
        first: streak[0][1].start,
        last: streak[streak.len() - 1][1].start,
    };
    vec![Candidate::new(facts, streak.iter().map(|pair| pair[1].start)).with("restarts", true)]
}

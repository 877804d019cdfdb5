//! Restarts in quick succession.

use logpleat_model::{Level, LineNo};

use crate::finding::{
    Candidate, Facts, FindingContext,
    weights::{Feature, restarts::*},
};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let is_short = |run: &[LineNo]| context.log.between(run[0], run[1]).is_some_and(|lasted| lasted < SHORT_RUN);
    // Each run is its own first line and the next run's.
    let runs: Vec<&[LineNo]> = context.program_starts.windows(2).collect();
    let streaks = runs.split(|run| !is_short(run));
    let Some(streak) = streaks.rev().max_by_key(|streak| streak.len()).filter(|streak| streak.len() >= MIN_COUNT)
    else {
        return Vec::new();
    };
    let first_error =
        |run: &&[LineNo]| (run[0]..run[1]).find(|&line| context.index.columns.level(line) >= Some(Level::Error));
    let errors: Vec<LineNo> = streak.iter().filter_map(first_error).collect();
    let failing = (errors.len() * 2 > streak.len()).then(|| (errors.len() as u32, errors[0]));
    let facts =
        Facts::Restarts { count: streak.len() as u32, first: streak[0][0], last: streak[streak.len() - 1][1], failing };
    let error = failing.into_iter().flat_map(|(_, line)| [line].into_iter().chain(context.explanation(line)));
    let feature = if failing.is_some() { Feature::FailingRestarts } else { Feature::Restarts };
    vec![Candidate::new(facts, feature, error.chain(streak.iter().map(|run| run[1]))).problem_if(failing.is_some())]
}

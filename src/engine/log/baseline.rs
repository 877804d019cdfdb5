//! Compares a log with a good run, a step at a time.

use logpleat_model::RunDiff;

use super::{Log, LogStep};
use crate::{
    analysis::compare::{ComparedRun, ComparisonResult, RunComparer, RunPair},
    read::{index::StepStatus, source::ReadError},
};

/// A good run, which is read and analysed, and then compared with the shown log.
pub struct Baseline {
    good: Log,
    comparer: Option<RunComparer>,
}

fn runs<'a>(logs: [&'a Log; 2]) -> Option<RunPair<'a>> {
    let [good, bad] = logs.map(|log| Some(ComparedRun { index: &log.index, analysis: log.analysis()? }));
    Some([good?, bad?])
}

impl Baseline {
    pub fn new(good: Log) -> Self {
        Self { good, comparer: None }
    }

    /// Starts the comparison again, because the other log has changed.
    pub fn restart(&mut self) {
        self.comparer = None;
    }

    /// Does the next piece of work. `bad` must already be analysed.
    pub fn step(&mut self, bad: &Log) -> Result<StepStatus, ReadError> {
        match runs([&self.good, bad]) {
            Some(runs) => self.comparer.get_or_insert_with(|| RunComparer::new(runs)).step(runs),
            None => Ok(if self.good.step_in_background()? == LogStep::Waiting {
                StepStatus::Waiting
            } else {
                StepStatus::InProgress
            }),
        }
    }

    /// Ranks `bad`'s findings against the good run, and returns the differences. Call it after `step` has ended.
    pub fn apply(&self, bad: &mut Log) -> Result<RunDiff, ReadError> {
        bad.set_comparison(None);
        let Some((runs, comparer)) = runs([&self.good, bad]).zip(self.comparer.as_ref()) else {
            return Ok(RunDiff::default());
        };
        let ComparisonResult { run_diff: mut diff, new_lines, matches } = comparer.outcome(runs)?;
        diff.remarks.extend(self.good.overview().warnings.iter().map(|warning| format!("Of the good run: {warning}")));
        diff.remarks.extend(bad.overview().warnings.iter().map(|warning| format!("Of this run: {warning}")));
        bad.set_comparison(Some(ComparisonResult { run_diff: diff.clone(), new_lines, matches }));
        Ok(diff)
    }
}

impl Log {
    /// Returns how this log differs from `good`, and ranks this log's findings again with `good` as the baseline.
    ///
    /// The text in the result is not masked.
    pub fn compare_with(&mut self, good: Log) -> Result<RunDiff, ReadError> {
        let mut baseline = Baseline::new(good);
        while baseline.step(self)? != StepStatus::Ended {}
        baseline.apply(self)
    }
}

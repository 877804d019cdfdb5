//! Compares a bad run with a good one, ignoring times, ids and the order of lines.
//!
//! [`RunComparer`] is the main type. It groups the shapes of both runs into one set of patterns, reads their values in
//! steps, and then gives a [`ComparisonResult`].

mod divergence;
mod findings;
mod merged_patterns;
mod sections;
mod values;

use logpleat_model::{LineNo, RunDiff};

use self::{merged_patterns::MergedPatterns, values::ValueFinder};
use crate::{
    analysis::{Analysis, finding::rank::GoodRunMatches},
    read::{
        index::{Index, StepStatus},
        source::ReadError,
    },
};

/// The indices of the two runs in a [`RunPair`], and in every other pair in this module.
const GOOD: usize = 0;
const BAD: usize = 1;

#[derive(Clone, Copy)]
pub struct ComparedRun<'a> {
    pub index: &'a Index,
    pub analysis: &'a Analysis,
}

/// The good run, then the bad one.
pub type RunPair<'a> = [ComparedRun<'a>; 2];

/// The lines of the bad run that have a pattern or a value which the good run lacks.
#[derive(Default)]
pub struct NewLines {
    /// Whether a shape's pattern is new, indexed by the bad run's shapes.
    pub shapes: Vec<bool>,
    /// The lines that have an old pattern with a new value, sorted.
    pub lines: Vec<LineNo>,
}

pub struct ComparisonResult {
    pub run_diff: RunDiff,
    pub new_lines: NewLines,
    pub matches: GoodRunMatches,
}

pub struct RunComparer {
    merged: MergedPatterns,
    values: ValueFinder,
}

impl RunComparer {
    pub fn new(runs: RunPair) -> Self {
        let merged = MergedPatterns::of(runs);
        Self { values: ValueFinder::new(&merged), merged }
    }

    pub fn step(&mut self, runs: RunPair) -> Result<StepStatus, ReadError> {
        self.values.step(runs, &self.merged)
    }

    /// Returns the result. Call it once [`Self::step`] has returned [`StepStatus::Ended`].
    pub fn outcome(&self, runs: RunPair) -> Result<ComparisonResult, ReadError> {
        let merged = &self.merged;
        let (values, lines) = self.values.new_values();
        let new_lines = NewLines { shapes: merged.new_shapes(), lines };
        let remarks = merged.remark().into_iter().chain(self.values.remark(merged)).collect();
        let diff = RunDiff {
            new: merged.only_in(BAD),
            gone: merged.only_in(GOOD),
            shifted: merged.shifted(),
            values,
            sections: sections::pair(runs),
            divergence: divergence::find(runs, merged, &new_lines)?,
            remarks,
        };
        Ok(ComparisonResult { matches: findings::matches(runs, merged, &diff, &new_lines), run_diff: diff, new_lines })
    }
}

impl NewLines {
    /// Whether the record that holds `line` is new.
    pub fn has(&self, index: &Index, line: LineNo) -> bool {
        let line = index.columns.record_start(line);
        index.columns.shape(line).is_some_and(|shape| self.shapes[shape as usize])
            || self.lines.binary_search(&line).is_ok()
    }
}

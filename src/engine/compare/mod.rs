//! Sets a bad run beside a good one, ignoring times, ids and the order of lines.

mod divergence;
mod findings;
mod merged_patterns;
mod sections;
mod values;

use logpleat_model::{LineNo, RunDiff};

use self::{merged_patterns::MergedPatterns, values::ValueFinder};
use crate::{
    analysis::Analysis,
    finding::rank::GoodRunMatches,
    index::{Index, StepStatus},
    source::ReadError,
};

const GOOD: usize = 0;
const BAD: usize = 1;

#[derive(Clone, Copy)]
pub struct ComparedRun<'a> {
    pub index: &'a Index,
    pub analysis: &'a Analysis,
}

/// The good run, then the bad one.
pub type RunPair<'a> = [ComparedRun<'a>; 2];

/// What the bad run says that the good one does not.
#[derive(Default)]
pub struct NewLines {
    /// By shape.
    pub shapes: Vec<bool>,
    /// In order, the lines of other shapes that have a new value.
    pub lines: Vec<LineNo>,
}

pub struct ComparisonResult {
    pub contrast: RunDiff,
    pub new_lines: NewLines,
    pub matches: GoodRunMatches,
}

pub struct RunComparer {
    joint: MergedPatterns,
    values: ValueFinder,
}

impl RunComparer {
    pub fn new(runs: RunPair) -> Self {
        let joint = MergedPatterns::of(runs);
        Self { values: ValueFinder::new(&joint), joint }
    }

    pub fn step(&mut self, runs: RunPair) -> Result<StepStatus, ReadError> {
        self.values.step(runs, &self.joint)
    }

    /// Once it has ended.
    pub fn outcome(&self, runs: RunPair) -> Result<ComparisonResult, ReadError> {
        let joint = &self.joint;
        let (values, lines) = self.values.found();
        let new_lines = NewLines { shapes: joint.new_shapes(), lines };
        let remarks = joint.remark().into_iter().chain(self.values.remark(joint)).collect();
        let contrast = RunDiff {
            new: joint.only_in(BAD),
            gone: joint.only_in(GOOD),
            shifted: joint.shifted(),
            values,
            sections: sections::pair(runs),
            parting: divergence::find(runs, joint, &new_lines)?,
            remarks,
        };
        Ok(ComparisonResult { matches: findings::matches(runs, joint, &contrast, &new_lines), contrast, new_lines })
    }
}

impl NewLines {
    pub fn has(&self, index: &Index, line: LineNo) -> bool {
        let line = index.columns.record_start(line);
        index.columns.shape(line).is_some_and(|shape| self.shapes[shape as usize])
            || self.lines.binary_search(&line).is_ok()
    }
}

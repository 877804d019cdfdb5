//! Sets a bad run beside a good one, ignoring times, ids and the order of lines.

mod findings;
mod joint;
mod parting;
mod sections;
mod values;

use logpleat_model::{Contrast, LineNo};

use self::{joint::Joint, values::ValueFinder};
use crate::{
    analysis::Analysis,
    finding::rank::GoodRunMatches,
    index::{Index, Pace},
    source::ReadError,
};

const GOOD: usize = 0;
const BAD: usize = 1;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub index: &'a Index,
    pub analysis: &'a Analysis,
}

/// The good run, then the bad one.
pub type Runs<'a> = [Run<'a>; 2];

/// What the bad run says that the good one does not.
#[derive(Default)]
pub struct Novelty {
    /// By shape.
    pub shapes: Vec<bool>,
    /// In order, the lines of other shapes that have a new value.
    pub lines: Vec<LineNo>,
}

pub struct Outcome {
    pub contrast: Contrast,
    pub novelty: Novelty,
    pub matches: GoodRunMatches,
}

pub struct Comparer {
    joint: Joint,
    values: ValueFinder,
}

impl Comparer {
    pub fn new(runs: Runs) -> Self {
        let joint = Joint::of(runs);
        Self { values: ValueFinder::new(&joint), joint }
    }

    pub fn step(&mut self, runs: Runs) -> Result<Pace, ReadError> {
        self.values.step(runs, &self.joint)
    }

    /// Once it has ended.
    pub fn outcome(&self, runs: Runs) -> Result<Outcome, ReadError> {
        let joint = &self.joint;
        let (values, lines) = self.values.found();
        let novelty = Novelty { shapes: joint.new_shapes(), lines };
        let remarks = joint.remark().into_iter().chain(self.values.remark(joint)).collect();
        let contrast = Contrast {
            new: joint.only_in(BAD),
            gone: joint.only_in(GOOD),
            shifted: joint.shifted(),
            values,
            sections: sections::pair(runs),
            parting: parting::find(runs, joint, &novelty)?,
            remarks,
        };
        Ok(Outcome { matches: findings::matches(runs, joint, &contrast, &novelty), contrast, novelty })
    }
}

impl Novelty {
    pub fn has(&self, index: &Index, line: LineNo) -> bool {
        let line = index.columns.record_start(line);
        index.columns.shape(line).is_some_and(|shape| self.shapes[shape as usize])
            || self.lines.binary_search(&line).is_ok()
    }
}

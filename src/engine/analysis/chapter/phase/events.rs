//! Finds operations and state transitions in one pass, reading only the lines whose shapes could be either.

use super::{OperationLane, pairs::OperationPairer, passes::find_passes, transitions::Transitions};
use crate::{
    analysis::pattern::Patterns,
    read::{
        index::{Index, Rescan, RescanBatch, StepStatus},
        source::ReadError,
    },
};

/// After each such number of lines, shapes that yield nothing are no longer read.
const PRUNE_INTERVAL_LINES: u32 = 10_000;

pub struct EventFinder {
    pairer: OperationPairer,
    transitions: Transitions,
    /// Whether to read a line, indexed by shape.
    wanted: Vec<bool>,
    rescan: Rescan,
    lines_read: u32,
}

impl EventFinder {
    pub fn new(index: &Index) -> Self {
        let (pairer, transitions) = (OperationPairer::new(index), Transitions::new(index));
        let mut finder = Self { pairer, transitions, wanted: Vec::new(), rescan: Rescan::new(), lines_read: 0 };
        finder.choose_shapes(index);
        finder
    }

    fn choose_shapes(&mut self, index: &Index) {
        let shapes = 0..index.shapes.all.len() as u32;
        self.wanted = shapes.map(|shape| self.pairer.wants(shape) || self.transitions.wants(shape)).collect();
    }

    #[inline(never)]
    pub fn step(&mut self, index: &Index) -> Result<StepStatus, ReadError> {
        let Some(RescanBatch { mut reader, lines }) = self.rescan.step(index, &self.wanted)? else {
            return Ok(StepStatus::Waiting);
        };
        for (line, shape) in lines.into_iter().filter(|&(line, _)| !index.columns.continues(line)) {
            self.lines_read += 1;
            reader.with_record(line, |record| {
                if self.pairer.wants(shape) {
                    self.pairer.add(shape, record, line);
                }
                if self.transitions.wants(shape) {
                    self.transitions.add(shape, record, line, index);
                }
            })?;
            if self.lines_read.is_multiple_of(PRUNE_INTERVAL_LINES) {
                self.pairer.prune_shapes();
                self.pairer.make_room(index);
                self.transitions.prune_shapes();
                self.choose_shapes(index);
            }
        }
        Ok(StepStatus::ended_if(self.rescan.has_ended(index)))
    }

    /// Whether operations or objects were left out, because there are too many.
    pub fn is_coarse(&self) -> bool {
        self.pairer.is_coarse || self.transitions.objects.dropped > 0
    }

    pub fn finish(self, index: &Index, patterns: &Patterns) -> (Vec<OperationLane>, Transitions) {
        let mut lanes = self.pairer.finish();
        lanes.extend(find_passes(index, patterns, &lanes));
        (lanes, self.transitions)
    }
}

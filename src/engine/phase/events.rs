//! Reads again the lines that begin or end something or change its state, and no others.

use logpleat_model::LineNo;

use super::{Operations, pairs::OperationPairer, passes::passes, transitions::Transitions};
use crate::{
    index::{Index, Rescan, RescanBatch, StepStatus},
    pattern::Patterns,
    source::ReadError,
};

/// Past this many, the rest of the log has no such spans.
const MAX_READ_LINES: u32 = 250_000;
const REVIEWED_EVERY_LINES: u32 = 10_000;

pub struct EventFinder {
    pairer: OperationPairer,
    transitions: Transitions,
    /// By shape.
    wanted: Vec<bool>,
    rescan: Rescan,
    read: u32,
}

impl EventFinder {
    pub fn new(index: &Index) -> Self {
        let (pairer, transitions) = (OperationPairer::new(index), Transitions::new(index));
        let mut finder = Self { pairer, transitions, wanted: Vec::new(), rescan: Rescan::new(), read: 0 };
        finder.choose_shapes(index);
        finder
    }

    fn choose_shapes(&mut self, index: &Index) {
        let shapes = 0..index.shapes.all.len() as u32;
        self.wanted = shapes.map(|shape| self.pairer.wants(shape) || self.transitions.wants(shape)).collect();
    }

    pub fn step(&mut self, index: &Index) -> Result<StepStatus, ReadError> {
        let Some(RescanBatch { mut reader, lines }) = self.rescan.step(index, &self.wanted)? else {
            return Ok(StepStatus::Waiting);
        };
        for (line, shape) in lines.into_iter().filter(|&(line, _)| !index.columns.continues(line)) {
            self.read += 1;
            reader.with_record(line, |record| {
                if self.pairer.wants(shape) {
                    self.pairer.add(shape, record, line);
                }
                if self.transitions.wants(shape) {
                    self.transitions.add(shape, record, line);
                }
            })?;
            if self.read.is_multiple_of(REVIEWED_EVERY_LINES) {
                self.pairer.give_up_hopeless();
                self.transitions.give_up_hopeless();
                self.choose_shapes(index);
            }
        }
        Ok(StepStatus::ended_if(self.rescan.has_ended(index) || self.read >= MAX_READ_LINES))
    }

    /// The last line that was looked at, if that is not the log's last.
    pub fn stopped_at(&self, index: &Index) -> Option<LineNo> {
        (!self.rescan.has_ended(index)).then(|| self.rescan.next - 1)
    }

    pub fn finish(self, index: &Index, patterns: &Patterns) -> (Vec<Operations>, Transitions) {
        let has_seen_all = self.stopped_at(index).is_none() && index.gaps.is_empty();
        let mut lanes = self.pairer.finish(has_seen_all);
        lanes.extend(passes(index, patterns, &lanes));
        (lanes, self.transitions)
    }
}

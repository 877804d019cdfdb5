//! The passes that need the whole of a scanned log.

use super::{
    Index, RecordLinker, StepStatus,
    promotion::{Gravity, ShapePromoter},
};
use crate::read::source::ReadError;

const LINK_STEP_LINES: u32 = 100_000;

pub enum IndexFinisher {
    PromotingShapes(ShapePromoter),
    LinkingRecords(RecordLinker),
}

impl IndexFinisher {
    pub fn new(gravity: Gravity) -> Self {
        Self::PromotingShapes(ShapePromoter::new(gravity))
    }

    /// After an error, the next call goes on with the next pass.
    pub fn step(&mut self, index: &mut Index) -> Result<StepStatus, ReadError> {
        match self {
            Self::PromotingShapes(promoter) => match promoter.step(index) {
                Ok(status @ (StepStatus::InProgress | StepStatus::Waiting)) => Ok(status),
                ended => {
                    index.clock.settle(&mut index.columns);
                    *self = Self::LinkingRecords(RecordLinker::new(index));
                    ended.map(|_| StepStatus::InProgress)
                }
            },
            Self::LinkingRecords(linker) => Ok(StepStatus::ended_if(linker.step(index, LINK_STEP_LINES))),
        }
    }
}

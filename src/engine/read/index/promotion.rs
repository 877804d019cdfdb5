//! Gives shapes of their own to the telling lines that came after the table of shapes was full.
//!
//! The scan cannot choose them, because its result must not depend on how the log is cut into chunks. So the lines of the
//! overflow shapes are gone through once more, in order. Only the first line of each kind is parsed again.

use foldhash::HashMap;
use logpleat_model::LineNo;

use super::{Index, MAX_SHAPES, Rescan, RescanBatch, StepStatus, chunk_shapes::ChunkShapesBuilder};
use crate::read::{
    capacity::{self, Claim},
    record::Record,
    source::ReadError,
};

/// The most shapes that are added to [`MAX_SHAPES`].
const MAX_PROMOTED: usize = 10_000;

/// Says how grave a record is. The analysis owns that question.
pub type Gravity = fn(&Record) -> u8;

struct Applicant {
    key: u64,
    gravity: u8,
    lines: Vec<LineNo>,
}

pub struct ShapePromoter {
    gravity: Gravity,
    rescan: Rescan,
    applicants: Vec<Applicant>,
    positions: HashMap<u64, usize>,
    /// How many lines have been gone through.
    lines: usize,
}

impl ShapePromoter {
    pub fn new(gravity: Gravity) -> Self {
        Self { gravity, rescan: Rescan::new(), applicants: Vec::new(), positions: HashMap::default(), lines: 0 }
    }

    pub fn step(&mut self, index: &mut Index) -> Result<StepStatus, ReadError> {
        if index.shapes.all.len() <= MAX_SHAPES {
            return Ok(StepStatus::Ended);
        }
        if self.rescan.has_ended(index) {
            index.shapes.overflow_keys = Vec::new();
            return self.promote(index).map(|()| StepStatus::Ended);
        }
        let wanted: Vec<bool> = index.shapes.all.iter().map(|shape| shape.is_overflow).collect();
        let Some(RescanBatch { mut reader, lines }) = self.rescan.step(index, &wanted)? else {
            return Ok(StepStatus::Waiting);
        };
        let mut shapes = ChunkShapesBuilder::new(&index.profile.routes, None);
        for (line, _) in lines {
            let key = index.shapes.overflow_keys.get(self.lines).copied();
            self.lines += 1;
            match key.and_then(|key| self.positions.get(&key)) {
                Some(&at) => self.applicants[at].lines.push(line),
                None => reader
                    .with_record(line, |record| self.add(key.unwrap_or_else(|| shapes.key_of(record)), record, line))?,
            }
        }
        Ok(StepStatus::InProgress)
    }

    fn add(&mut self, key: u64, record: &Record, line: LineNo) {
        let at = *self.positions.entry(key).or_insert(self.applicants.len());
        if at == self.applicants.len() {
            self.applicants.push(Applicant { key, gravity: (self.gravity)(record), lines: Vec::new() });
        }
        self.applicants[at].lines.push(line);
        if self.applicants.len() == 4 * MAX_PROMOTED {
            self.make_room();
        }
    }

    fn make_room(&mut self) {
        capacity::retain(&mut self.applicants, MAX_PROMOTED, |Applicant { gravity, lines, .. }| Claim {
            gravity: *gravity,
            weight: lines.len() as u64,
            last: lines[lines.len() - 1],
        });
        self.positions = self.applicants.iter().enumerate().map(|(at, applicant)| (applicant.key, at)).collect();
    }

    fn promote(&mut self, index: &mut Index) -> Result<(), ReadError> {
        self.make_room();
        let routes = index.profile.routes.clone();
        let (mut builder, mut reader) = (ChunkShapesBuilder::new(&routes, None), index.reader());
        let example =
            |applicant: &Applicant| reader.with_record(applicant.lines[0], |record| builder.add(record, 1).0.id);
        let examples: Vec<u32> = self.applicants.iter().map(example).collect::<Result<_, _>>()?;
        for (Applicant { lines, .. }, example) in self.applicants.drain(..).zip(examples) {
            let overflow = index.columns.shape(lines[0]).map(|overflow| &mut index.shapes.all[overflow as usize]);
            overflow.into_iter().for_each(|overflow| overflow.count -= lines.len() as u32);
            let id = index.shapes.promote(&builder.chunk_shapes.all[example as usize], &builder.chunk_shapes, &lines);
            lines.iter().for_each(|&line| index.columns.set_shape(line, id));
        }
        for (id, shape) in (0..).zip(&mut index.shapes.all).filter(|(_, shape)| shape.is_overflow) {
            let mut lines = (shape.first..=shape.last).filter(|&line| index.columns.shape(line) == Some(id));
            shape.first = lines.next().unwrap_or(shape.first);
            shape.last = lines.next_back().unwrap_or(shape.first);
        }
        Ok(())
    }
}

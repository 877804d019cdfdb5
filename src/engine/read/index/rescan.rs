//! Reads the lines of chosen shapes again, in batches, for analyses that need their text.

use logpleat_model::LineNo;

use super::{Index, LineReader, ShapeId};
use crate::read::source::ReadError;

const STEP_BYTES: u64 = 1 << 20;
const STEP_LINES: u32 = 20_000;
const SKIPPED_LINES: u32 = 500_000;
/// With this many wanted lines in a batch, one read of the whole range is quicker than a read for each line.
const DENSE_LINES: usize = 4;

pub struct Rescan {
    pub next: LineNo,
}

pub struct RescanBatch<'a> {
    pub reader: LineReader<'a>,
    pub lines: Vec<(LineNo, ShapeId)>,
}

impl Rescan {
    pub fn new() -> Self {
        Self { next: 1 }
    }

    pub fn has_ended(&self, index: &Index) -> bool {
        self.next > index.columns.len()
    }

    /// Returns the next batch, or `None` while the source fetches its bytes. `wanted` is indexed by shape id.
    pub fn step<'a>(&mut self, index: &'a Index, wanted: &[bool]) -> Result<Option<RescanBatch<'a>>, ReadError> {
        let (columns, mut reader) = (&index.columns, index.reader());
        let ahead = |from: LineNo, lines: u32| from..=columns.len().min(from.saturating_add(lines));
        let is_wanted = |&line: &LineNo| columns.shape(line).is_some_and(|shape| wanted[shape as usize]);
        let skipped = ahead(self.next, SKIPPED_LINES);
        let Some(first) = wanted.contains(&true).then(|| skipped.clone().find(is_wanted)).flatten() else {
            self.next = skipped.end() + 1;
            return Ok(Some(RescanBatch { reader, lines: Vec::new() }));
        };
        let last = columns.line_at(columns.offset(first) + STEP_BYTES, ahead(first, STEP_LINES));
        let lines: Vec<_> =
            (first..=last).filter(is_wanted).filter_map(|line| Some((line, columns.shape(line)?))).collect();
        let bytes = columns.offset(first)..columns.offset(last + 1).min(columns.offset(first) + 2 * STEP_BYTES);
        let is_dense = lines.len() >= DENSE_LINES;
        if is_dense && !index.text.source.poll_range(bytes.clone(), columns.end()) {
            self.next = first;
            return Ok(None);
        }
        self.next = last + 1;
        if is_dense {
            reader.bytes(bytes)?;
        }
        Ok(Some(RescanBatch { reader, lines }))
    }
}

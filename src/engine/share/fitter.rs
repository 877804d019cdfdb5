//! Finds by binary search the most lines that keep an output within a length limit.

use logpleat_model::{LineNo, ShareOutput};

use super::{
    error::ShareError,
    secret::SecretScan,
    writer::{ShareWriter, WriterSetup},
};
use crate::{explore::view::PickedLines, read::index::Index};

/// No more lines than this are tried.
pub const MAX_FITTED_LINES: usize = 2000;
/// The search ends when it knows the count to one part in this many, because each try compresses all of its lines.
const PRECISION: usize = 64;

pub struct LengthFitter {
    setup: WriterSetup,
    picked: PickedLines,
    /// The candidates, most important first.
    ranked: Vec<LineNo>,
    limit: usize,
    /// A number of lines that is known to fit, and one that is known not to.
    bounds: (usize, usize),
    best: Option<ShareOutput>,
}

impl LengthFitter {
    pub fn new(setup: WriterSetup, picked: PickedLines, ranked: Vec<LineNo>, limit: usize) -> Self {
        Self { setup, bounds: (0, ranked.len() + 1), picked, ranked, limit, best: None }
    }

    /// Makes one try. Returns the output once the search has ended.
    pub fn step(&mut self, index: &Index, secret_scan: &SecretScan) -> Result<Option<ShareOutput>, ShareError> {
        // The count grows from a small start, because the cost of a try is proportional to its size.
        let (fits, too_many) = self.bounds;
        let count =
            if too_many > self.ranked.len() { self.ranked.len().min(fits * 4 + 64) } else { fits.midpoint(too_many) };
        let mut writer = ShareWriter::new(index, self.picked.with_lines(&self.ranked[..count]), self.setup.clone())?;
        while !writer.step(index, secret_scan)? {}
        let output = writer.finish(index, secret_scan)?;
        if output.text.len() <= self.limit {
            (self.bounds.0, self.best) = (count, Some(output));
        } else {
            self.bounds.1 = count;
        }
        let slack = if self.bounds.1 > self.ranked.len() { 0 } else { self.bounds.0 / PRECISION };
        if self.bounds.0 + 1 + slack < self.bounds.1 {
            return Ok(None);
        }
        self.best.take().map(Some).ok_or(ShareError::NoLineFits)
    }

    /// Whether the best output so far has all of these lines.
    pub fn has_all(&self, lines: &[LineNo]) -> bool {
        lines.iter().all(|line| !self.picked.contains(*line) || self.ranked[..self.bounds.0].contains(line))
    }
}

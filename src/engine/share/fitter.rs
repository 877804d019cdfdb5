//! Finds the fullest link within a length limit: the whole log, or else as many of the most important lines as fit.

use logpleat_model::{LineNo, ShareOutput};

use super::{
    error::ShareError,
    secret::SecretScan,
    writer::{MAX_UNCLIPPED_BYTES, ShareWriter, WriterSetup},
};
use crate::{explore::view::PickedLines, read::index::Index};

/// Few logs compress better than this, so no more bytes are tried than this many times the limit.
pub const MAX_COMPRESSION_RATIO: u64 = 50;
/// The first try expects this ratio, which nearly every log exceeds.
const FIRST_RATIO: u64 = 3;
/// The search ends when it lacks less than one part in this many, because each try compresses all of its lines.
const PRECISION: usize = 32;

/// A number of lines, and the length of the link with them.
type Try = (usize, usize);

pub struct LengthFitter {
    setup: WriterSetup,
    picked: PickedLines,
    /// The candidates, most important first.
    ranked: Vec<LineNo>,
    /// The bytes of the first so many candidates.
    bytes: Vec<u64>,
    limit: usize,
    /// The try in progress, with its number of lines unless it is of the whole log.
    writer: Option<(Option<usize>, ShareWriter)>,
    /// The fullest try that fitted, and the least that did not.
    fits: Try,
    too_long: Option<Try>,
    best: Option<ShareOutput>,
}

impl LengthFitter {
    /// `whole` writes the whole log, if that may fit.
    pub fn new(
        index: &Index,
        whole: Option<ShareWriter>,
        setup: WriterSetup,
        (picked, mut ranked): (PickedLines, Vec<LineNo>),
        limit: usize,
    ) -> Self {
        let mut bytes = vec![0];
        for range in ranked.iter().map(|&line| index.columns.bytes(line)) {
            bytes.push(bytes[bytes.len() - 1] + (range.end - range.start).min(MAX_UNCLIPPED_BYTES as u64));
        }
        bytes.retain(|&bytes| bytes <= limit as u64 * MAX_COMPRESSION_RATIO);
        ranked.truncate(bytes.len() - 1);
        let writer = whole.map(|writer| (None, writer));
        Self { setup, picked, ranked, bytes, limit, writer, fits: (0, 0), too_long: None, best: None }
    }

    /// Does a piece of one try. Returns the output once the search has ended.
    pub fn step(&mut self, index: &Index, secret_scan: &SecretScan) -> Result<Option<ShareOutput>, ShareError> {
        let Some((count, mut writer)) = self.writer.take() else {
            let Some(count) = self.next_count() else {
                return self.best.take().map(Some).ok_or(ShareError::NoLineFits);
            };
            let picked = self.picked.with_lines(&self.ranked[..count]);
            self.writer = Some((Some(count), ShareWriter::new(index, picked, self.setup.clone())?));
            return Ok(None);
        };
        let written = match writer.step(index, secret_scan) {
            Ok(false) => {
                self.writer = Some((count, writer));
                return Ok(None);
            }
            stepped => stepped.and_then(|_| writer.finish(index, secret_scan)),
        };
        match (count, written) {
            (None, Err(ShareError::LinkTooLong)) => {}
            (None, written) => return written.map(Some),
            (Some(count), Ok(output)) if output.text.len() > self.limit => {
                self.too_long = Some((count, output.text.len()))
            }
            (Some(count), Err(ShareError::LinkTooLong)) => self.too_long = Some((count, 2 * self.limit)),
            (Some(count), written) => self.fits = (count, self.best.insert(written?).text.len()),
        }
        Ok(None)
    }

    /// A link's length grows about evenly with its bytes, so the count is interpolated. Returns `None` at the end.
    fn next_count(&self) -> Option<usize> {
        let ((fits, length), limit) = (self.fits, self.limit);
        let most = self.too_long.map_or(self.ranked.len(), |(count, _)| count - 1 - (count - 1).min(fits / PRECISION));
        if fits >= most || length > limit - limit / PRECISION {
            return None;
        }
        let (target, low) = ((limit - limit / PRECISION / 2) as u64, self.bytes[fits]);
        let wanted = match self.too_long {
            Some((count, long)) => low + (self.bytes[count] - low) * (target - length as u64) / (long - length) as u64,
            None if fits == 0 => target * FIRST_RATIO,
            // Later lines repeat more, so the aim is high. An aim that is too high gives the other bound.
            None => low + (low * (target - length as u64) / length as u64) * 3 / 2,
        };
        // A step of at least an eighth keeps the search short where the length is far from even.
        let margin = self.too_long.map_or(fits / 8, |(count, _)| (count - fits) / 8);
        let count = self.bytes.partition_point(|&bytes| bytes <= wanted) - 1;
        Some(count.max(fits + 1 + margin).min(if self.too_long.is_some() {
            most.saturating_sub(margin).max(fits + 1)
        } else {
            most
        }))
    }

    /// Whether the output has all of these lines.
    pub fn has_all(&self, output: &ShareOutput, lines: &[LineNo]) -> bool {
        !output.is_excerpt
            || lines.iter().all(|line| !self.picked.contains(*line) || self.ranked[..self.fits.0].contains(line))
    }
}

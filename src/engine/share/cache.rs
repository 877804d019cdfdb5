//! What exports of one log have in common, which is worth keeping between them.

use logpleat_model::Masking;

use super::{
    error::ShareError,
    mask::Masker,
    masked_log::MaskedLog,
    secret::{FilteredChunks, SecretScan},
};
use crate::explore::view::LogRef;

#[derive(Default)]
pub struct ShareCache {
    pub secret_scan: SecretScan,
    pub filtered_chunks: FilteredChunks,
    masked_log: Option<(Masking, MaskedLog)>,
}

impl ShareCache {
    /// Adds values that are secret on someone's word.
    pub fn add_given(&mut self, values: &[String]) {
        if self.secret_scan.add_given(values) {
            self.secret_scan.restart();
            self.masked_log = None;
        }
    }

    /// Scans the next part of the log for secrets. Returns the progress from 0 to 1, or `None` once all are known.
    pub fn scan_step(&mut self, log_ref: LogRef) -> Result<Option<f64>, ShareError> {
        if self.secret_scan.is_complete() {
            return Ok(None);
        }
        self.secret_scan.step(log_ref.index, &self.filtered_chunks)?;
        Ok(Some(self.secret_scan.progress(log_ref.index)))
    }

    /// Like `scan_step`, for the masked copy. The scan must have ended.
    pub fn mask_step(&mut self, log_ref: LogRef, masking: &Masking) -> Result<Option<f64>, ShareError> {
        let (_, masked_log) = match self.masked_log.take().filter(|(known, _)| known == masking) {
            Some(known) => self.masked_log.insert(known),
            None => {
                let started = MaskedLog::new(log_ref.index, Masker::new(masking)?, &self.secret_scan);
                self.masked_log.insert((masking.clone(), started))
            }
        };
        match masked_log.step(log_ref, &self.secret_scan) {
            Ok(is_done) => Ok((!is_done).then(|| masked_log.progress(log_ref.index))),
            Err(error) => {
                self.masked_log = None;
                Err(error.into())
            }
        }
    }

    /// The log with its secrets masked, once `mask_step` has ended.
    pub fn masked<'a>(&'a self, log_ref: LogRef<'a>) -> LogRef<'a> {
        let copy = self.masked_log.as_ref().and_then(|(_, masked_log)| masked_log.copy());
        copy.map_or(log_ref, |(index, analysis)| LogRef { index, analysis: Some(analysis), ..log_ref })
    }

    /// Whether the masked copy differs from the log, once `mask_step` has ended.
    pub fn has_masked(&self) -> bool {
        self.masked_log.as_ref().is_some_and(|(_, masked_log)| masked_log.copy().is_some())
    }

    /// A masker that gives each value the placeholder that it has in the masked copy, once `mask_step` has ended.
    pub fn masker(&self) -> Option<Masker> {
        self.masked_log.as_ref().map(|(_, masked_log)| masked_log.masker.for_next_export())
    }

    /// Frees the masked copy, which is as large as the log's index.
    pub fn release_memory(&mut self) {
        self.masked_log = None;
    }
}

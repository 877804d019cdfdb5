//! Makes masked copies of logs, for outputs that are otherwise raw.

use logpleat_model::Masking;

use super::{Log, LogStage};
use crate::share::{MaskedLog, Masker, SecretScan, ShareError};

/// Masks several logs alike. A value that is recognised in one is masked in all, under one placeholder.
///
/// Pass every log to [`LogMasker::scan`] before masking any.
pub struct LogMasker {
    masker: Masker,
    secret_scan: SecretScan,
}

impl LogMasker {
    /// Fails if one of the patterns is invalid.
    pub fn new(masking: &Masking) -> Result<Self, ShareError> {
        Ok(Self { masker: Masker::new(masking)?, secret_scan: SecretScan::default() })
    }

    /// Collects the secrets of a log.
    pub fn scan(&mut self, log: &Log) -> Result<(), ShareError> {
        self.secret_scan.restart();
        while !self.secret_scan.is_complete {
            self.secret_scan.step(&log.index, &log.share_cache.borrow().filtered_chunks)?;
        }
        Ok(())
    }

    /// Returns the log with placeholders for its secrets, analysed anew. Line numbers hold.
    pub fn mask(&mut self, log: Log) -> Result<Log, ShareError> {
        let mut masked = MaskedLog::new(&log.index, self.masker.clone(), &self.secret_scan);
        while !masked.step(&log.index, &self.secret_scan)? {}
        let copy;
        (self.masker, copy) = masked.finish();
        Ok(match copy {
            Some((index, analysis)) => Log::new(*index, log.fingerprint, LogStage::Done(analysis)),
            None => log,
        })
    }

    /// Masks other text, such as a file's name.
    pub fn mask_text(&mut self, text: &str) -> String {
        self.masker.mask_text(&self.secret_scan, text)
    }
}

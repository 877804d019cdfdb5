//! Makes masked copies of logs, for outputs that are otherwise raw.

use logpleat_model::Masking;

use super::{Log, LogStage};
use crate::share::{MaskedLog, Masker, SecretScan, ShareError};

/// Masks several logs alike. A value that is recognised in one is masked in all, under one placeholder.
///
/// Pass every log to [`LogMasker::scan`] before masking any. A single log needs no such call.
pub struct LogMasker {
    masker: Masker,
    secret_scan: SecretScan,
}

impl LogMasker {
    /// Fails if one of the patterns is invalid.
    pub fn new(masking: &Masking) -> Result<Self, ShareError> {
        let mut secret_scan = SecretScan::default();
        secret_scan.add_given(&masking.values);
        Ok(Self { masker: Masker::new(masking)?, secret_scan })
    }

    /// Collects the secrets of a log.
    pub fn scan(&mut self, log: &Log) -> Result<(), ShareError> {
        Ok(self.secret_scan.scan_log(&log.index, &log.share_cache.borrow().filtered_chunks)?)
    }

    /// Returns the log with placeholders for its secrets. Line numbers and findings hold.
    pub fn mask(&mut self, log: Log) -> Result<Log, ShareError> {
        // Another log's secret may be cut in two in this one, which only a scan that knows it can see.
        self.scan(&log)?;
        let mut masked = MaskedLog::new(&log.index, self.masker.clone(), &self.secret_scan);
        while !masked.step(log.log_ref(), &self.secret_scan)? {}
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

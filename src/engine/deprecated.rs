//! The names that public items had in release 0.1. They stay so that programs written against it still compile.

use std::ops::Range;

use logpleat_model::{ParseOptions, ShareOutput, ShareRequest};

use crate::{Log, OpenError, ScanWorker, Service, Source, Warmup};

/// The former name of [`ScanWorker`].
#[deprecated(note = "renamed to `ScanWorker`")]
pub type Helper = ScanWorker;

/// The former name of [`Warmup`].
#[deprecated(note = "renamed to `Warmup`")]
pub type Rehearsal = Warmup;

// Enums are re-exported instead, because `use Help::*` cannot go through a type alias.
#[deprecated(note = "renamed to `BundleOutput` and `ScanStep`")]
#[doc(hidden)]
pub use crate::{BundleOutput as Output, ScanStep as Help};

impl Log {
    /// The former name of [`Log::read_with_options`].
    #[deprecated(note = "renamed to `read_with_options`")]
    pub fn read_as(source: Box<dyn Source>, options: ParseOptions) -> Result<Self, OpenError> {
        Self::read_with_options(source, options)
    }

    /// The former name of [`Log::parse_options`].
    #[deprecated(note = "renamed to `parse_options`")]
    pub fn reading(&self) -> &ParseOptions {
        self.parse_options()
    }

    /// [`Log::export`] with the error as text.
    #[deprecated(note = "use `export`, which returns a `ShareError`")]
    pub fn share(&self, request: ShareRequest) -> Result<ShareOutput, String> {
        self.export(request).map_err(|error| error.to_string())
    }
}

impl Service {
    /// The former name of [`Service::wants_scan_workers`].
    #[deprecated(note = "renamed to `wants_scan_workers`")]
    pub fn wants_helpers(&self) -> bool {
        self.wants_scan_workers()
    }

    /// The former name of [`Service::next_scan_job`].
    #[deprecated(note = "renamed to `next_scan_job`")]
    pub fn errand(&mut self, workers: usize) -> Option<Range<u64>> {
        self.next_scan_job(workers)
    }

    /// The former name of [`Service::end_scan_job`].
    #[deprecated(note = "renamed to `end_scan_job`")]
    pub fn end_errand(&mut self, job: &Range<u64>) {
        self.end_scan_job(job);
    }

    /// The former name of [`Service::shape_keys`].
    #[deprecated(note = "renamed to `shape_keys`")]
    pub fn roster(&self) -> Option<Vec<u64>> {
        self.shape_keys()
    }
}

impl ScanWorker {
    /// The former name of [`ScanWorker::set_shape_keys`].
    #[deprecated(note = "renamed to `set_shape_keys`")]
    pub fn take_roster(&mut self, keys: Vec<u64>) {
        self.set_shape_keys(keys);
    }
}

impl crate::Bundle {
    /// The former name of [`Bundle::truncation_reason`](crate::Bundle::truncation_reason).
    #[deprecated(note = "renamed to `truncation_reason`")]
    pub fn shortfall(&self) -> Option<&str> {
        self.truncation_reason()
    }
}

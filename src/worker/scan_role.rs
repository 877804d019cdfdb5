//! A scan worker: it scans byte ranges of a large log for the main worker's `WorkerPool`.

use js_sys::{Array, Uint8Array};
use logpleat_engine::{ScanStep, ScanWorker};
use logpleat_wire::{ScanJob, ScanReport, ScanSetup, to_js};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

use crate::{blob_source::BlobSource, wake_up};

pub struct ScanRole {
    /// `None` if the log could not be opened. The main worker then meets the same error, and reports it.
    scanner: Option<ScanWorker>,
    /// The main worker is waiting for an `Idle` or a `Failed` report.
    is_busy: bool,
    /// Leads to the main worker.
    port: MessagePort,
}

impl ScanRole {
    pub fn new(ScanSetup { blob, params, port, .. }: ScanSetup) -> Self {
        Self {
            scanner: ScanWorker::new(Box::new(BlobSource::new(blob)), &params.parse_options).ok(),
            is_busy: true,
            port,
        }
    }

    pub fn start_job(&mut self, job: ScanJob) {
        if let Some(scanner) = &mut self.scanner {
            if let Some(shape_keys) = job.shape_keys {
                scanner.set_shape_keys(shape_keys);
            }
            scanner.begin(job.range);
        }
        self.is_busy = true;
    }

    pub fn work(&mut self) {
        if !self.is_busy {
            return;
        }
        match self.scanner.as_mut().map(ScanWorker::step) {
            Some(Ok(ScanStep::Waiting)) => {}
            Some(Ok(ScanStep::Part(chunk))) => {
                let chunk = Uint8Array::from(&chunk[..]);
                let transferred = Array::of1(&chunk.buffer());
                self.port
                    .post_message_with_transferable(&to_js(&ScanReport::Chunk(chunk)), &transferred)
                    .unwrap_throw();
                wake_up::soon();
            }
            Some(Ok(ScanStep::Done)) => self.finish(&ScanReport::Idle),
            Some(Err(_)) | None => self.finish(&ScanReport::Failed),
        }
    }

    fn finish(&mut self, report: &ScanReport) {
        self.is_busy = false;
        self.port.post_message(&to_js(report)).unwrap_throw();
    }
}

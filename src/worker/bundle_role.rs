//! The bundle worker: it lists, searches and merges the files of a bundle.
//!
//! The logs that it composes open in the main worker, so the bundle outlives each of them.

use js_sys::{Array, Date};
use logpleat_engine::{Bundle, BundleOutput, Source};
use logpleat_model::BundleRequest;
use logpleat_wire::{BundleFile, FromWorker, LogBlob};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::{
    blob_source::{BlobSource, blob_from_bytes},
    post_to_page, wake_up,
};

/// How long to work before looking for a newer message.
const SLICE_MILLIS: f64 = 20.0;
const UPDATE_INTERVAL_MILLIS: f64 = 300.0;

pub struct BundleRole {
    bundle: Bundle,
    /// The `Blob`s of the log that is being composed.
    parts: Array,
    /// How many `Compose` requests have come.
    compose_requests: u32,
    last_update: f64,
}

impl BundleRole {
    pub fn new(files: Vec<BundleFile>) -> Self {
        let source = |file: BundleFile| (file.path, Box::new(BlobSource::new(file.blob)) as Box<dyn Source>);
        let mut bundle = Bundle::new(files.into_iter().map(source).collect());
        bundle.collect_secrets();
        Self { bundle, parts: Array::new(), compose_requests: 0, last_update: 0.0 }
    }

    pub fn handle(&mut self, request: BundleRequest) {
        if matches!(request, BundleRequest::Compose(_)) {
            self.parts = Array::new();
            self.compose_requests += 1;
        }
        self.bundle.handle(request);
    }

    pub fn work(&mut self) {
        let (deadline, mut is_idle) = (Date::now() + SLICE_MILLIS, false);
        while !is_idle && Date::now() < deadline {
            match self.bundle.step() {
                BundleOutput::Idle => is_idle = true,
                BundleOutput::Bytes(bytes) if !bytes.is_empty() => {
                    self.parts.push(&blob_from_bytes(&bytes).unwrap_throw());
                }
                BundleOutput::Worked | BundleOutput::Bytes(_) => {}
                BundleOutput::Composed(outcome) => {
                    let parts = std::mem::replace(&mut self.parts, Array::new());
                    let log = outcome.map(|()| LogBlob {
                        text: None,
                        blob: Blob::new_with_blob_sequence(&parts).unwrap_throw(),
                        truncation_reason: self.bundle.truncation_reason().map(str::to_owned),
                    });
                    post_to_page(&FromWorker::Composed { request_number: self.compose_requests, log });
                }
            }
        }
        if is_idle || Date::now() - self.last_update >= UPDATE_INTERVAL_MILLIS {
            self.last_update = Date::now();
            post_to_page(&FromWorker::BundleUpdate(self.bundle.update()));
        }
        if !is_idle {
            wake_up::soon();
        }
    }
}

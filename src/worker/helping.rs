//! The other end of the [`Crew`](crate::crew::Crew): a worker that scans stretches of a file.

use js_sys::{Array, Uint8Array};
use logpleat_engine::{ScanStep, ScanWorker};
use logpleat_model::OpenParams;
use logpleat_wire::{decode, member};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

use crate::{blob_source::BlobSource, wake_up};

pub struct Helping {
    /// `None` once it has given up. The main worker then meets the same fault, and reports it.
    helper: Option<ScanWorker>,
    is_busy: bool,
    /// To the main worker.
    port: MessagePort,
}

impl Helping {
    pub fn new(source: BlobSource, opening: &OpenParams, port: MessagePort) -> Self {
        Self { helper: ScanWorker::new(Box::new(source), &opening.reading).ok(), is_busy: true, port }
    }

    pub fn receive(&mut self, scan_job: &JsValue) {
        let offset = |name: &str| member(scan_job, name).as_f64().unwrap_or_default() as u64;
        if let Some(helper) = &mut self.helper {
            decode(&member(scan_job, "roster")).into_iter().for_each(|shape_keys| helper.set_shape_keys(shape_keys));
            helper.begin(offset("from")..offset("to"));
        }
        self.is_busy = true;
    }

    pub fn work(&mut self) {
        match self.helper.as_mut().filter(|_| self.is_busy).map(ScanWorker::step) {
            Some(Ok(ScanStep::Waiting)) => {}
            Some(Ok(ScanStep::Part(part))) => {
                let part = Uint8Array::from(&part[..]);
                self.port.post_message_with_transferable(&part, &Array::of1(&part.buffer())).unwrap_throw();
                wake_up::soon();
            }
            ended if self.is_busy => {
                self.is_busy = false;
                self.port.post_message(&matches!(ended, Some(Ok(ScanStep::Done))).into()).unwrap_throw();
            }
            _ => {}
        }
    }
}

//! The main worker's pool of scan workers. The pool lasts while a large log is read, and any worker in it may fail.
//!
//! The page starts and ends the scan workers, because in Firefox a worker that starts another sometimes hangs forever.

use std::{cell::RefCell, ops::Range, rc::Rc};

use js_sys::Array;
use logpleat_engine::Service;
use logpleat_model::OpenParams;
use logpleat_wire::{FromWorker, ScanJob, ScanReport, ScanSetup, ToWorker, from_js, to_js};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageChannel, MessageEvent, MessagePort};

use crate::{deadline::Deadline, global_scope, wake_up};

/// Each scan worker takes about 20 MB, and one thread cannot stitch the output of many more.
const MAX_WORKERS: usize = 4;
/// A busy scan worker reports every few milliseconds. One that is silent for this long is dropped.
const SILENCE_TIMEOUT_MILLIS: i32 = 3000;

pub struct WorkerPool(Vec<PoolWorker>);

/// The main worker's end of the connection to one scan worker.
struct PoolWorker {
    port: MessagePort,
    inbox: Rc<RefCell<Vec<ScanReport>>>,
    is_idle: bool,
    has_shape_keys: bool,
    /// The range being scanned, and when the next report is due.
    job: Option<(Range<u64>, Deadline)>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

/// With a single core, a scan worker would only compete with the main worker.
fn pool_size(cores: usize) -> usize {
    if cores > 1 { cores.min(MAX_WORKERS) } else { 0 }
}

fn replace_scan_workers(setups: Vec<ScanSetup>) {
    let ports: Array = setups.iter().map(|setup| &setup.port).collect();
    global_scope().post_message_with_transfer(&to_js(&FromWorker::ReplaceScanWorkers(setups)), &ports).unwrap_throw();
}

impl WorkerPool {
    pub fn start(blob: &Blob, params: &OpenParams) -> Self {
        let size = pool_size(global_scope().navigator().hardware_concurrency() as usize);
        let channels: Vec<MessageChannel> = (0..size).filter_map(|_| MessageChannel::new().ok()).collect();
        let setup = |channel: &MessageChannel| ScanSetup {
            blob: blob.clone(),
            params: params.clone(),
            module: wasm_bindgen::module(),
            port: channel.port2(),
        };
        replace_scan_workers(channels.iter().map(setup).collect());
        Self(channels.iter().map(|channel| PoolWorker::new(channel.port1())).collect())
    }

    /// Passes scanned chunks to the service, drops failed workers, and gives each idle worker a job.
    pub fn poll(&mut self, service: &mut Service) {
        self.0.retain_mut(|worker| worker.process_reports(service));
        let size = self.0.len();
        for worker in self.0.iter_mut().filter(|worker| worker.is_idle) {
            if let Some(range) = service.next_scan_job(size) {
                worker.start_job(range, service);
            }
        }
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        replace_scan_workers(Vec::new());
    }
}

impl PoolWorker {
    fn new(port: MessagePort) -> Self {
        let inbox = Rc::<RefCell<Vec<_>>>::default();
        let listener_inbox = inbox.clone();
        let listener = Closure::new(move |event: MessageEvent| {
            listener_inbox.borrow_mut().push(from_js(event.data()).unwrap_or(ScanReport::Failed));
            wake_up::soon();
        });
        port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Self { port, inbox, is_idle: false, has_shape_keys: false, job: None, _listener: listener }
    }

    fn start_job(&mut self, range: Range<u64>, service: &Service) {
        let shape_keys = if self.has_shape_keys { None } else { service.shape_keys() };
        self.has_shape_keys |= shape_keys.is_some();
        self.port.post_message(&to_js(&ToWorker::ScanJob(ScanJob { range: range.clone(), shape_keys }))).unwrap_throw();
        (self.is_idle, self.job) = (false, Some((range, Deadline::after(SILENCE_TIMEOUT_MILLIS))));
    }

    /// Returns false if the worker has failed or timed out.
    fn process_reports(&mut self, service: &mut Service) -> bool {
        let mut reports = self.inbox.take();
        if reports.is_empty() && self.job.as_ref().is_some_and(|(_, deadline)| deadline.has_passed()) {
            reports.push(ScanReport::Failed);
        }
        for report in reports {
            match report {
                ScanReport::Chunk(chunk) => {
                    service.deliver(&chunk.to_vec());
                    if let Some((_, deadline)) = &mut self.job {
                        *deadline = Deadline::after(SILENCE_TIMEOUT_MILLIS);
                    }
                }
                ScanReport::Idle => {
                    self.end_job(service);
                    self.is_idle = true;
                }
                ScanReport::Failed => {
                    self.end_job(service);
                    return false;
                }
            }
        }
        true
    }

    fn end_job(&mut self, service: &mut Service) {
        if let Some((range, _)) = self.job.take() {
            service.end_scan_job(&range);
        }
    }
}

impl Drop for PoolWorker {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
        self.port.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_is_empty_on_one_core_and_capped_on_many() {
        assert_eq!([0, 1, 2, 4, 64].map(pool_size), [0, 0, 2, 4, 4]);
    }
}

//! Starts web workers and exchanges messages with them.
//!
//! [`WorkerConnection`] owns one worker. [`WorkerHandle`] stands for the main worker, whichever one that is now.

use std::cell::RefCell;

use js_sys::{Array, Reflect, Uint8Array};
use leptos::prelude::*;
use logpleat_model::{OpenParams, Request};
use logpleat_wire::{FromWorker, LogBlob, ScanSetup, ToWorker, from_js, to_js};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions};

/// A copyable handle to the main worker. It stays valid when the worker is replaced.
#[derive(Clone, Copy)]
pub struct WorkerHandle(StoredValue<MainWorkers, LocalStorage>);

#[derive(Default)]
struct MainWorkers {
    spawn: Option<Box<dyn Fn() -> Option<WorkerConnection>>>,
    /// The worker that holds the shown log.
    current: Option<WorkerConnection>,
    /// The worker that will replace `current`, with the id of the first log that it was given.
    next: Option<(WorkerConnection, u32)>,
    #[cfg(test)]
    sent: Vec<Request>,
}

impl MainWorkers {
    fn spawn(&self) -> Option<WorkerConnection> {
        self.spawn.as_ref()?()
    }
}

impl WorkerHandle {
    /// Until [`Self::connect`] is called, the handle drops all messages.
    pub fn new() -> Self {
        Self(StoredValue::new_local(MainWorkers::default()))
    }

    /// Starts a worker with `spawn`, which is kept for starting its replacements.
    pub fn connect(self, spawn: impl Fn() -> Option<WorkerConnection> + 'static) {
        self.0.write_value().spawn = Some(Box::new(spawn));
        self.restart();
    }

    pub fn restart(self) {
        let mut workers = self.0.write_value();
        (workers.current, workers.next) = (workers.spawn(), None);
    }

    /// Ends the workers. The next [`Self::open`] starts a new one.
    pub fn terminate(self) {
        let mut workers = self.0.write_value();
        (workers.current, workers.next) = (None, None);
    }

    #[cfg(test)]
    pub fn take_sent(self) -> Vec<Request> {
        std::mem::take(&mut self.0.write_value().sent)
    }

    pub fn send(self, request: Request) {
        #[cfg(test)]
        self.0.write_value().sent.push(request.clone());
        self.post(&ToWorker::Request(request));
    }

    pub fn append(self, bytes: Uint8Array) {
        self.post(&ToWorker::Append(bytes));
    }

    pub fn end_input(self) {
        self.post(&ToWorker::EndInput);
    }

    pub fn set_truncation_reason(self, reason: Option<String>) {
        self.post(&ToWorker::SetTruncationReason(reason));
    }

    pub fn compare(self, id: u32, log: LogBlob) {
        self.post(&ToWorker::Compare { id, log });
    }

    fn post(self, message: &ToWorker) {
        if let Some(worker) = &self.0.read_value().current {
            worker.post(message);
        }
    }

    /// Sends a log to be opened. Returns false if no worker could be started.
    ///
    /// With `needs_new_worker`, the log goes to a second worker, and the current one serves the shown log meanwhile.
    pub fn open(self, id: u32, log: LogBlob, params: OpenParams, is_live: bool, needs_new_worker: bool) -> bool {
        if self.0.read_value().current.is_none() {
            self.restart();
        }
        let mut workers = self.0.write_value();
        if needs_new_worker && workers.next.is_none() {
            workers.next = workers.spawn().map(|worker| (worker, id));
        }
        let Some(worker) = workers.next.as_ref().map(|(next, _)| next).or(workers.current.as_ref()) else {
            return false;
        };
        worker.post(&ToWorker::Open { id, log, params, is_live });
        true
    }

    /// Switches to the second worker, if that is the one that opened log `id`.
    pub fn on_opened(self, id: u32) {
        let mut workers = self.0.write_value();
        if let Some((worker, _)) = workers.next.take_if(|(_, first_id)| *first_id <= id) {
            workers.current = Some(worker);
        }
    }

    pub fn cancel_opening(self) {
        self.0.write_value().next = None;
        self.send(Request::CancelOpening);
    }
}

/// A running worker. Dropping the connection ends the worker and its scan workers.
pub struct WorkerConnection {
    worker: Worker,
    _listeners: [Closure<dyn Fn(Event)>; 2],
}

impl WorkerConnection {
    /// `on_crash` is called if the worker fails to load, throws, or sends a malformed message.
    pub fn start(
        on_message: impl Fn(FromWorker) + 'static,
        on_crash: impl Fn() + Clone + 'static,
    ) -> Result<Self, JsValue> {
        let worker = take_early_worker().map_or_else(|| Worker::new(&worker_script_url()), Ok)?;
        let on_malformed = on_crash.clone();
        let scan_workers = RefCell::new(Vec::new());
        let on_message =
            Closure::new(move |event: Event| match from_js(event.unchecked_into::<MessageEvent>().data()) {
                Some(FromWorker::ReplaceScanWorkers(setups)) => {
                    scan_workers.replace(setups.into_iter().filter_map(ScanWorkerGuard::start).collect());
                }
                Some(message) => on_message(message),
                None => on_malformed(),
            });
        let on_error = Closure::new(move |event: Event| {
            event.prevent_default();
            on_crash();
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Ok(Self { worker, _listeners: [on_message, on_error] })
    }

    pub fn post(&self, message: &ToWorker) {
        self.worker.post_message(&to_js(message)).unwrap_throw();
    }
}

impl Drop for WorkerConnection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// Keeps a scan worker alive. The main worker talks to it through a port, and copes if it fails.
struct ScanWorkerGuard(Worker);

impl ScanWorkerGuard {
    fn start(setup: ScanSetup) -> Option<Self> {
        let options = WorkerOptions::new();
        // `public/worker.js` checks this name.
        options.set_name("scan");
        let guard = Self(Worker::new_with_options(&worker_script_url(), &options).ok()?);
        let transferred = Array::of1(&setup.port);
        guard.0.post_message_with_transfer(&to_js(&ToWorker::StartScan(setup)), &transferred).ok()?;
        Some(guard)
    }
}

impl Drop for ScanWorkerGuard {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

/// Takes the worker that `public/boot.js` starts for a link.
fn take_early_worker() -> Option<Worker> {
    let name = "earlyWorker".into();
    let worker = Reflect::get(&window(), &name).ok()?.dyn_into().ok()?;
    Reflect::delete_property(&window(), &name).ok().map(|_| worker)
}

/// The build, or the one-file viewer's loader, writes the URL on the root element.
fn worker_script_url() -> String {
    document().document_element().and_then(|root| root.get_attribute("data-worker")).unwrap_or_default()
}

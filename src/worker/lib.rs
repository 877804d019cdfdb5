//! Runs logpleat's engine in a web worker.
//!
//! `public/worker.js` loads this crate and calls its two entry points: [`receive`] for each message, and [`warm_up`]
//! once after loading. The first message gives the worker one of three roles:
//!
//! - `MainRole` holds the open log and answers the page's requests.
//! - `ScanRole` scans byte ranges of a large log for the main worker.
//! - `BundleRole` lists and merges the files of an archive or a folder.
//!
//! A role works for a few milliseconds at a time. It then yields through `wake_up`, so that new messages get in.
//!
//! # Example
//!
//! This is the main worker's loop, without the browser. A `cdylib` has no doctests, so it runs as a unit test.
//!
//! ```ignore
#![doc = include_str!("doc_example.rs")]
//! ```

mod blob_source;
mod blob_spool;
mod bundle_role;
mod deadline;
#[cfg(test)]
mod doc_example;
mod main_role;
mod read_ahead;
mod refresh_timer;
mod scan_role;
#[cfg(target_arch = "wasm32")]
mod tables;
mod throttle;
mod wake_up;
mod worker_pool;

use std::cell::RefCell;

use logpleat_engine::Warmup;
use logpleat_model::Reply;
use logpleat_wire::{FromWorker, ToWorker, from_js, to_js};
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

use crate::{bundle_role::BundleRole, main_role::MainRole, scan_role::ScanRole};

enum WorkerRole {
    /// Runs until the first message that gives the worker another role.
    Warmup(Box<Warmup>),
    Main(Box<MainRole>),
    Scan(Box<ScanRole>),
    Bundle(Box<BundleRole>),
}

thread_local! {
    static ROLE: RefCell<Option<WorkerRole>> = RefCell::default();
}

#[wasm_bindgen(start)]
fn start() {
    logpleat_engine::set_local_zone(|time| {
        -60_000 * js_sys::Date::new(&(time as f64).into()).get_timezone_offset() as i64
    });
    #[cfg(target_arch = "wasm32")]
    logpleat_engine::set_host_tables(tables::OF_BROWSER);
    // A panic traps. The page then sees the worker's error event and starts another worker.
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

/// Runs the engine on made-up logs until a real one comes, so that the browser has compiled it by then.
#[wasm_bindgen(js_name = warmUp)]
pub fn warm_up() {
    ROLE.with_borrow_mut(|role| {
        if role.is_none() {
            *role = Some(WorkerRole::Warmup(Box::new(Warmup::start())));
        }
    });
    wake_up::soon();
}

/// Handles the data of one message event.
///
/// # Errors
///
/// Fails if the data is not a [`ToWorker`], or is meant for a worker with another role.
#[wasm_bindgen]
pub fn receive(data: JsValue) -> Result<(), JsError> {
    wake_up::soon();
    let message = from_js(data).ok_or_else(|| JsError::new("a malformed message"))?;
    ROLE.with_borrow_mut(|role| dispatch(role, message))
}

fn dispatch(role: &mut Option<WorkerRole>, message: ToWorker) -> Result<(), JsError> {
    use WorkerRole::{Bundle, Main, Scan, Warmup};
    match (message, &mut *role) {
        (ToWorker::Open { id, log, params, is_live }, Some(Main(main))) => main.open(id, log, params, is_live),
        (ToWorker::Append(bytes), Some(Main(main))) => main.service.append(&bytes.to_vec()),
        (ToWorker::EndInput, Some(Main(main))) => main.service.end_input(),
        (ToWorker::SetTruncationReason(reason), Some(Main(main))) => main.service.set_truncation_reason(reason),
        (ToWorker::Compare { id, log }, Some(Main(main))) => main.compare(id, log),
        (ToWorker::Request(request), Some(Main(main))) => main.service.handle(request),
        (ToWorker::ScanJob(job), Some(Scan(scan))) => scan.start_job(job),
        (ToWorker::BundleRequest(request), Some(Bundle(bundle))) => bundle.handle(request),
        (ToWorker::Open { id, log, params, is_live }, None | Some(Warmup(_))) => {
            let mut main = Box::<MainRole>::default();
            main.open(id, log, params, is_live);
            *role = Some(Main(main));
        }
        (ToWorker::StartScan(setup), None | Some(Warmup(_))) => *role = Some(Scan(Box::new(ScanRole::new(setup)))),
        (ToWorker::OpenBundle(files), None | Some(Warmup(_))) => *role = Some(Bundle(Box::new(BundleRole::new(files)))),
        // With no log open, a request has nothing to act on.
        (_, None | Some(Warmup(_))) => {}
        _ => return Err(JsError::new("a message for a worker with another role")),
    }
    Ok(())
}

/// Does one time slice of the role's work.
fn work() {
    ROLE.with_borrow_mut(|role| match role {
        Some(WorkerRole::Main(main)) => main.work(),
        Some(WorkerRole::Scan(scan)) => scan.work(),
        Some(WorkerRole::Bundle(bundle)) => bundle.work(),
        Some(WorkerRole::Warmup(warmup)) => {
            let has_more = warmup.step();
            warmup.take_replies().into_iter().for_each(post_reply);
            if has_more { wake_up::soon() } else { *role = None }
        }
        None => {}
    });
}

fn global_scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post_to_page(message: &FromWorker) {
    global_scope().post_message(&to_js(message)).unwrap_throw();
}

fn post_reply(reply: Reply) {
    post_to_page(&FromWorker::Reply(Box::new(reply)));
}

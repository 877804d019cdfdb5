//! The engine behind a web worker's messages. `public/worker.js` loads it and hands it each message.

mod blob_source;
mod bundling;
mod crew;
mod deadline;
mod flow;
mod helping;
mod outbox;
mod serving;
mod wake_up;

use std::cell::RefCell;

use logpleat_engine::Warmup;
use logpleat_wire::{decode, member};
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

use crate::{blob_source::BlobSource, bundling::Bundling, helping::Helping, outbox::post, serving::Serving};

/// The first message decides it.
enum Role {
    Rehearsing(Box<Warmup>),
    Serving(Box<Serving>),
    Helping(Box<Helping>),
    Bundling(Box<Bundling>),
}

thread_local! {
    static ROLE: RefCell<Option<Role>> = RefCell::default();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

#[wasm_bindgen(start)]
fn start() {
    // A panic traps, the page sees the worker's error event, and it starts another worker.
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

/// Warms the engine up, until the first log comes.
#[wasm_bindgen]
pub fn rehearse() {
    ROLE.with_borrow_mut(|role| _ = role.get_or_insert_with(|| Role::Rehearsing(Box::new(Warmup::start()))));
    wake_up::soon();
}

#[wasm_bindgen]
pub fn receive(message: JsValue) -> Result<(), JsError> {
    wake_up::soon();
    let understood = ROLE.with_borrow_mut(|role| {
        match role {
            Some(Role::Serving(serving)) => serving.receive(message)?,
            Some(Role::Helping(helping)) => helping.receive(&message),
            Some(Role::Bundling(bundling)) => bundling.receive(decode(&message)?),
            _ if member(&message, "files").is_array() => {
                *role = Some(Role::Bundling(Box::new(Bundling::new(member(&message, "files").unchecked_ref()))))
            }
            _ if member(&message, "module").is_truthy() => {
                let opening = decode(&member(&message, "opening"))?;
                let source = BlobSource::new(member(&message, "blob").unchecked_into());
                *role = Some(Role::Helping(Box::new(Helping::new(
                    source,
                    &opening,
                    member(&message, "port").unchecked_into(),
                ))));
            }
            // With no log open, a request has nothing to act on.
            _ if member(&message, "open").is_undefined() => {}
            _ => {
                let mut serving = Box::<Serving>::default();
                serving.receive(message)?;
                *role = Some(Role::Serving(serving));
            }
        }
        Some(())
    });
    understood.ok_or_else(|| JsError::new("a garbled message"))
}

fn work() {
    ROLE.with_borrow_mut(|role| match role {
        Some(Role::Serving(serving)) => serving.work(),
        Some(Role::Helping(helping)) => helping.work(),
        Some(Role::Bundling(bundling)) => bundling.work(),
        Some(Role::Rehearsing(rehearsal)) => {
            let goes_on = rehearsal.step();
            rehearsal.take_replies().iter().for_each(post);
            if goes_on { wake_up::soon() } else { *role = None }
        }
        None => {}
    });
}

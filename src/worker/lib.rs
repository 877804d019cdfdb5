//! The engine's service behind a web worker's messages. `public/worker.js` loads it and hands it each message.

mod blob_source;
mod outbox;

use std::cell::RefCell;

use js_sys::{Date, Reflect};
use logpleat_engine::Service;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageChannel};

use crate::{blob_source::BlobSource, outbox::Outbox};

/// How long to work before looking for a newer message.
const SLICE_MILLIS: f64 = 10.0;

struct State {
    service: Service,
    outbox: Outbox,
    /// A message to itself resumes work at once, where a timer would be throttled.
    wake_up: MessageChannel,
    is_awake: bool,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::new(State::new());
}

impl State {
    fn new() -> Self {
        // A panic traps, the page sees the worker's error event, and it starts another worker.
        std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
        let wake_up = MessageChannel::new().unwrap_throw();
        let resume = Closure::<dyn Fn()>::new(|| STATE.with_borrow_mut(Self::work)).into_js_value();
        wake_up.port1().set_onmessage(Some(resume.unchecked_ref()));
        Self { service: Service::default(), outbox: Outbox::default(), wake_up, is_awake: false }
    }

    fn wake(&mut self) {
        if !std::mem::replace(&mut self.is_awake, true) {
            self.wake_up.port2().post_message(&JsValue::NULL).unwrap_throw();
        }
    }

    fn work(&mut self) {
        let deadline = Date::now() + SLICE_MILLIS;
        self.is_awake = false;
        loop {
            let worked = self.service.step();
            self.service.take_replies().iter().for_each(|reply| self.outbox.post(reply));
            if !worked {
                return;
            }
            if Date::now() >= deadline {
                return self.wake();
            }
        }
    }
}

/// Takes `{open: id, blob, opening}`, or a serialised `Request`.
#[wasm_bindgen]
pub fn receive(message: JsValue) -> Result<(), JsError> {
    let member = |name: &str| Reflect::get(&message, &name.into()).ok();
    let open =
        member("open").and_then(|id| id.as_f64()).zip(member("blob").and_then(|blob| blob.dyn_into::<Blob>().ok()));
    STATE.with_borrow_mut(|state| {
        match open {
            Some((id, blob)) => {
                let opening = serde_wasm_bindgen::from_value(member("opening").unwrap_or_default())?;
                state.service.open(id as u32, Box::new(BlobSource::new(blob)), &opening);
            }
            None => state.service.handle(serde_wasm_bindgen::from_value(message.clone())?),
        }
        state.wake();
        Ok(())
    })
}

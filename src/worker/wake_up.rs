//! Schedules the worker's next slice of work after any waiting messages. The worker posts a message to itself, because
//! a timer would be throttled.

use std::cell::Cell;

use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

thread_local! {
    static IS_SCHEDULED: Cell<bool> = const { Cell::new(false) };
    static CHANNEL: MessageChannel = {
        let resume = Closure::<dyn Fn()>::new(|| {
            IS_SCHEDULED.set(false);
            crate::work();
        });
        let channel = MessageChannel::new().unwrap_throw();
        channel.port1().set_onmessage(Some(resume.into_js_value().unchecked_ref()));
        channel
    };
}

pub fn soon() {
    if !IS_SCHEDULED.replace(true) {
        CHANNEL.with(|channel| channel.port2().post_message(&JsValue::NULL).unwrap_throw());
    }
}

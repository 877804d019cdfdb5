//! The page's end of the line to the engine's worker.

use js_sys::{Object, Reflect};
use leptos::prelude::document;
use logpleat_model::{Reply, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Worker};

pub struct WorkerLink {
    worker: Worker,
    _listeners: [Closure<dyn Fn(Event)>; 2],
}

impl WorkerLink {
    /// `on_crash` is called if the worker fails to load, throws, or says something that this page cannot read.
    pub fn start(on_reply: impl Fn(Reply) + 'static, on_crash: impl Fn() + Clone + 'static) -> Result<Self, JsValue> {
        let worker = Worker::new(&worker_address())?;
        let on_garbled = on_crash.clone();
        let on_message = Closure::new(move |event: Event| {
            match serde_wasm_bindgen::from_value(event.unchecked_into::<MessageEvent>().data()) {
                Ok(reply) => on_reply(reply),
                Err(_) => on_garbled(),
            }
        });
        let on_error = Closure::new(move |event: Event| {
            event.prevent_default();
            on_crash();
        });
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Ok(Self { worker, _listeners: [on_message, on_error] })
    }

    pub fn open(&self, id: u32, blob: &Blob) {
        let message = Object::new();
        Reflect::set(&message, &"open".into(), &id.into()).unwrap_throw();
        Reflect::set(&message, &"blob".into(), blob).unwrap_throw();
        self.worker.post_message(&message).unwrap_throw();
    }

    pub fn send(&self, request: &Request) {
        self.worker.post_message(&serde_wasm_bindgen::to_value(request).unwrap_throw()).unwrap_throw();
    }
}

impl Drop for WorkerLink {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// The worker's files have no hash in their names. The page's hash goes in their query, so that a new page never
/// meets an old worker from the cache.
fn worker_address() -> String {
    let boot = document().query_selector("script[data-wasm]").ok().flatten();
    let build = boot.and_then(|boot| boot.get_attribute("data-wasm")).unwrap_or_default();
    format!("worker.js?{}", build.rsplit('-').next().unwrap_or_default().trim_end_matches("_bg.wasm"))
}

//! The page's end of the line to the engine's worker.

use std::cell::RefCell;

use js_sys::{Array, Reflect};
use leptos::prelude::*;
use logpleat_model::{OpenParams, Request};
use logpleat_wire::{encode, member, object};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Worker, WorkerOptions};

#[derive(Clone, Copy)]
pub struct Line(pub StoredValue<Links, LocalStorage>);

impl Line {
    pub fn send_good_run(self, id: u32, blob: &Blob, shortfall: Option<&str>) {
        let message = [("compare", id.into()), ("blob", blob.into()), ("shortfall", shortfall.into())];
        self.0.with_value(|links| links.current.iter().for_each(|link| link.post(&message)));
    }

    pub fn send(self, request: &Request) {
        self.0.with_value(|links| links.current.iter().for_each(|link| link.send(request)));
    }
}

#[derive(Default)]
pub struct Links {
    /// The worker that has the shown log. A crash replaces it.
    pub current: Option<WorkerLink>,
    /// One that will replace it, and the id of the first log that went there.
    pub next: Option<(WorkerLink, u32)>,
}

impl Links {
    /// The log with this id has opened.
    pub fn take_up(&mut self, id: u32) {
        if let Some((link, _)) = self.next.take_if(|next| next.1 <= id) {
            self.current = Some(link);
        }
    }
}

pub struct WorkerLink {
    worker: Worker,
    _listeners: [Closure<dyn Fn(Event)>; 2],
}

impl WorkerLink {
    /// `on_crash` is called if the worker fails to load, throws, or says something that `on_reply` cannot read.
    pub fn start(
        on_reply: impl Fn(JsValue) -> Option<()> + 'static,
        on_crash: impl Fn() + Clone + 'static,
    ) -> Result<Self, JsValue> {
        let worker = Worker::new(&worker_address())?;
        let on_garbled = on_crash.clone();
        let helpers = RefCell::new(Vec::new());
        let on_message = Closure::new(move |event: Event| {
            let message = event.unchecked_into::<MessageEvent>().data();
            match member(&message, "helpers").dyn_ref::<Array>() {
                Some(ports) => {
                    _ = helpers.replace(
                        ports.iter().filter_map(|port| Helper::start(&member(&message, "call"), &port)).collect(),
                    )
                }
                None => on_reply(message).unwrap_or_else(&on_garbled),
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

    pub fn open(&self, id: u32, blob: &Blob, shortfall: Option<&str>, opening: &OpenParams) {
        self.post(&[
            ("open", id.into()),
            ("blob", blob.into()),
            ("shortfall", shortfall.into()),
            ("opening", encode(opening)),
        ]);
    }

    pub fn send(&self, request: &impl Serialize) {
        self.worker.post_message(&encode(request)).unwrap_throw();
    }

    /// For what cannot be encoded.
    pub fn post(&self, members: &[(&str, JsValue)]) {
        self.worker.post_message(&object(members)).unwrap_throw();
    }
}

impl Drop for WorkerLink {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// A worker that the engine's worker has asked for, and talks to through a port. It copes with one that fails.
struct Helper(Worker);

impl Helper {
    fn start(call: &JsValue, port: &JsValue) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_name("helper");
        let helper = Self(Worker::new_with_options(&worker_address(), &options).ok()?);
        Reflect::set(call, &"port".into(), port).ok()?;
        helper.0.post_message_with_transfer(call, &Array::of1(port)).ok().map(|()| helper)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

/// The build, or the one-file viewer's loader, writes it on the root element.
fn worker_address() -> String {
    document().document_element().and_then(|root| root.get_attribute("data-worker")).unwrap_or_default()
}

//! The page's end of the line to the engine's worker.

use js_sys::{Object, Reflect};
use leptos::prelude::*;
use logpleat_model::{Opening, Reply, Request};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Event, MessageEvent, Worker};

#[derive(Clone, Copy)]
pub struct Line(pub StoredValue<Links, LocalStorage>);

impl Line {
    pub fn send(self, request: &Request) {
        let message = serde_wasm_bindgen::to_value(request).unwrap_throw();
        self.0.with_value(|links| {
            links.current.iter().for_each(|link| link.worker.post_message(&message).unwrap_throw())
        });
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

    pub fn open(&self, id: u32, blob: &Blob, opening: &Opening) {
        let message = Object::new();
        Reflect::set(&message, &"open".into(), &id.into()).unwrap_throw();
        Reflect::set(&message, &"blob".into(), blob).unwrap_throw();
        Reflect::set(&message, &"opening".into(), &serde_wasm_bindgen::to_value(opening).unwrap_throw()).unwrap_throw();
        self.worker.post_message(&message).unwrap_throw();
    }
}

impl Drop for WorkerLink {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// The build, or the one-file viewer's loader, writes it on the root element.
fn worker_address() -> String {
    document().document_element().and_then(|root| root.get_attribute("data-worker")).unwrap_or_default()
}

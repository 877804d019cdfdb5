//! Takes a log from the page that opened or framed this one. That page is told only that this one is ready.

use js_sys::{Array, ArrayBuffer, Object, Reflect};
use leptos::{ev, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Window};

use crate::state::{Input, Session};

pub const FRAGMENT: &str = "handover";
const VERSION: u32 = 1;

pub fn await_log(session: Session) {
    let parent = window().parent().ok().flatten().filter(|parent| *parent != window());
    let opener = window().opener().ok().filter(JsValue::is_truthy).map(JsCast::unchecked_into::<Window>);
    let Some(giver) = parent.or(opener) else {
        return session.tell(
            "No page is handing over a log. Go back to that page and try again, or drop the log here.".to_owned(),
        );
    };
    let ready = Object::new();
    Reflect::set(&ready, &"logpleat".into(), &"ready".into()).unwrap_throw();
    Reflect::set(&ready, &"version".into(), &VERSION.into()).unwrap_throw();
    giver.post_message(&ready, "*").ok();

    // One log is taken, and none in place of one that the reader has opened meanwhile.
    let is_taken = StoredValue::new(false);
    window_event_listener(ev::message, move |event| {
        let member = |name: &str| Reflect::get(&event.data(), &name.into()).unwrap_or_default();
        let is_offer = event.source().is_some_and(|source| Object::is(&source, &giver)) && member("logpleat") == "open";
        if !is_offer || is_taken.get_value() || session.log.read_untracked().is_some() {
            return;
        }
        let (name, log) = (member("name").as_string().unwrap_or("Handed-over log".to_owned()), member("log"));
        let is_content = log.is_string()
            || log.is_instance_of::<Blob>()
            || log.is_instance_of::<ArrayBuffer>()
            || ArrayBuffer::is_view(&log);
        match Blob::new_with_blob_sequence(&Array::of1(&log)).ok().filter(|_| is_content) {
            Some(blob) => {
                is_taken.set_value(true);
                session.open(Input::new(name, blob));
            }
            None => session.refuse(
                &name,
                "The other page sent no text, Blob or bytes as its “log”. Download the log there, and drop it here.",
            ),
        }
    });
}

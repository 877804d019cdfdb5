//! Receives a log from the page that opened or framed this one. That page is told only that this one is ready.
//!
//! Both messages are public API, described in `docs/hosting.md`.

use js_sys::{Array, ArrayBuffer, Object};
use leptos::{ev, prelude::*};
use logpleat_wire::{from_js, to_js};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Window};

use crate::state::{LogInput, Session};

pub const FRAGMENT: &str = "handover";

#[derive(Serialize)]
struct ReadyMessage {
    logpleat: &'static str,
    version: u32,
}

/// `name` and `log` may be anything. A bad name gets a default, and a bad log is reported to the user.
#[derive(Deserialize)]
struct OpenMessage {
    logpleat: String,
    #[serde(default, with = "preserve")]
    name: JsValue,
    #[serde(default, with = "preserve")]
    log: JsValue,
}

pub fn await_log(session: Session) {
    let parent = window().parent().ok().flatten().filter(|parent| *parent != window());
    let opener = window().opener().ok().filter(JsValue::is_truthy).map(JsCast::unchecked_into::<Window>);
    let Some(sender) = parent.or(opener) else {
        return session.notices.show(
            "No page is handing over a log. Go back to that page and try again, or drop the log here.".to_owned(),
        );
    };
    sender.post_message(&to_js(&ReadyMessage { logpleat: "ready", version: 1 }), "*").ok();

    // Only one log is accepted, and it never replaces one that the user has opened meanwhile.
    let has_accepted = StoredValue::new(false);
    window_event_listener(ev::message, move |event| {
        let is_from_sender = event.source().is_some_and(|source| Object::is(&source, &sender));
        if !is_from_sender || has_accepted.get_value() || session.log.is_open() {
            return;
        }
        let Some(message) = from_js::<OpenMessage>(event.data()).filter(|message| message.logpleat == "open") else {
            return;
        };
        let name = message.name.as_string().unwrap_or("Handed-over log".to_owned());
        match to_blob(&message.log) {
            Some(blob) => {
                has_accepted.set_value(true);
                session.loader.open(LogInput::new(name, blob));
            }
            None => session.notices.show_open_error(
                &name,
                "The other page sent no text, Blob or bytes as its “log”. Download the log there, and drop it here.",
            ),
        }
    });
}

/// Returns `None` unless `log` is a string, a `Blob` or bytes.
fn to_blob(log: &JsValue) -> Option<Blob> {
    let is_content = log.is_string()
        || log.is_instance_of::<Blob>()
        || log.is_instance_of::<ArrayBuffer>()
        || ArrayBuffer::is_view(log);
    if is_content { Blob::new_with_blob_sequence(&Array::of1(log)).ok() } else { None }
}

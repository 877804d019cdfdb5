//! Posts replies to the page, and thins out those that a later one will replace.

use js_sys::Date;
use logpleat_model::{Reply, ShareReply};
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

const INTERIM_EVERY_MILLIS: f64 = 100.0;

#[derive(Default)]
pub struct Outbox {
    last_progress: f64,
    last_hits: f64,
    last_share: f64,
}

impl Outbox {
    pub fn post(&mut self, reply: &Reply) {
        let interim = match reply {
            Reply::Opened { .. } => {
                self.last_progress = 0.0;
                None
            }
            Reply::Progress(progress) if progress.reading => Some(&mut self.last_progress),
            Reply::Share { reply: ShareReply::Working { .. }, .. } => Some(&mut self.last_share),
            Reply::Hits(hits) if !hits.complete => Some(&mut self.last_hits),
            _ => None,
        };
        if let Some(last) = interim {
            if Date::now() - *last < INTERIM_EVERY_MILLIS {
                return;
            }
            *last = Date::now();
        }
        let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
        scope.post_message(&serde_wasm_bindgen::to_value(reply).unwrap_throw()).unwrap_throw();
    }
}

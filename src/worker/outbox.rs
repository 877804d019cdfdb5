//! Posts replies to the page, and thins out those that a later one will replace.

use js_sys::Date;
use logpleat_model::{Reply, ShareReply};
use logpleat_wire::encode;
use wasm_bindgen::prelude::*;

use crate::scope;

/// Each one makes the page fetch and draw its rows again.
const INTERIM_EVERY_MILLIS: f64 = 200.0;

#[derive(Default)]
pub struct Outbox {
    last_progress: f64,
    last_hits: f64,
    last_share: f64,
    had_hits: bool,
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
            // The first hits are never held back.
            Reply::Hits(hits)
                if std::mem::replace(&mut self.had_hits, hits.lines > 0) == (hits.lines > 0) && !hits.complete =>
            {
                Some(&mut self.last_hits)
            }
            _ => None,
        };
        if let Some(last) = interim {
            if Date::now() - *last < INTERIM_EVERY_MILLIS {
                return;
            }
            *last = Date::now();
        }
        post(reply);
    }
}

pub fn post(reply: &Reply) {
    scope().post_message(&encode(reply)).unwrap_throw();
}

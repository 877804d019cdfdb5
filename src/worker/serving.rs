//! The worker that the page talks to.

use js_sys::Date;
use logpleat_engine::Service;
use logpleat_model::Reply;
use logpleat_wire::{decode, member};
use wasm_bindgen::prelude::*;

use crate::{blob_source::BlobSource, crew::Crew, outbox::Outbox, wake_up};

/// How long to work before looking for a newer message.
const SLICE_MILLIS: f64 = 10.0;

#[derive(Default)]
pub struct Serving {
    service: Service,
    outbox: Outbox,
    crew: Option<Crew>,
    /// The message that asked for the newest log, until that log is shown.
    open: Option<JsValue>,
    /// The same from then until it has helpers.
    unhelped: Option<JsValue>,
}

impl Serving {
    /// Takes `{open: id, blob, shortfall, opening}`, `{compare: id, blob, shortfall}`, or an encoded `Request`. Gives
    /// `None` for anything else.
    pub fn receive(&mut self, message: JsValue) -> Option<()> {
        let id = |name: &str| member(&message, name).as_f64().map(|id| id as u32);
        let source = || {
            let (blob, shortfall) = (member(&message, "blob"), member(&message, "shortfall"));
            Box::new(BlobSource::for_viewing(blob.unchecked_into(), shortfall.as_string()))
        };
        if let Some(id) = id("open") {
            self.service.open(id, source(), &decode(&member(&message, "opening"))?);
            self.open = Some(message);
        } else if let Some(id) = id("compare") {
            self.service.take_replies().iter().chain([&Reply::Comparing(id)]).for_each(|reply| self.outbox.post(reply));
            self.service.compare(source());
        } else {
            self.service.handle(decode(&message)?);
        }
        Some(())
    }

    pub fn work(&mut self) {
        let deadline = Date::now() + SLICE_MILLIS;
        loop {
            self.crew.take_if(|_| !self.service.wants_helpers());
            self.crew.iter_mut().for_each(|crew| crew.tend(&mut self.service));
            let worked = self.service.step();
            for reply in self.service.take_replies() {
                self.outbox.post(&reply);
                match reply {
                    Reply::Opened { .. } => (self.crew, self.unhelped) = (None, self.open.take()),
                    // Starting helpers any sooner would hold the first rows up.
                    Reply::Glimpsed(_) if self.service.wants_helpers() => {
                        self.unhelped.take().into_iter().for_each(|open| self.crew = Some(Crew::start(&open)))
                    }
                    _ => {}
                }
            }
            if !worked {
                return;
            }
            if Date::now() >= deadline {
                return wake_up::soon();
            }
        }
    }
}

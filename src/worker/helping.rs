//! The other end of the [`Crew`](crate::crew::Crew): a worker that scans stretches of a file.

use js_sys::{Array, Uint8Array};
use logpleat_engine::{Help, Helper};
use logpleat_model::Opening;
use logpleat_wire::{decode, member};
use wasm_bindgen::prelude::*;
use web_sys::MessagePort;

use crate::{blob_source::BlobSource, wake_up};

pub struct Helping {
    /// `None` once it has given up. The main worker then meets the same fault, and reports it.
    helper: Option<Helper>,
    is_busy: bool,
    /// To the main worker.
    port: MessagePort,
}

impl Helping {
    pub fn new(source: BlobSource, opening: &Opening, port: MessagePort) -> Self {
        Self { helper: Helper::new(Box::new(source), &opening.reading).ok(), is_busy: true, port }
    }

    pub fn receive(&mut self, errand: &JsValue) {
        let offset = |name: &str| member(errand, name).as_f64().unwrap_or_default() as u64;
        if let Some(helper) = &mut self.helper {
            decode(&member(errand, "roster")).into_iter().for_each(|roster| helper.take_roster(roster));
            helper.begin(offset("from")..offset("to"));
        }
        self.is_busy = true;
    }

    pub fn work(&mut self) {
        match self.helper.as_mut().filter(|_| self.is_busy).map(Helper::step) {
            Some(Ok(Help::Waiting)) => {}
            Some(Ok(Help::Part(part))) => {
                let part = Uint8Array::from(&part[..]);
                self.port.post_message_with_transferable(&part, &Array::of1(&part.buffer())).unwrap_throw();
                wake_up::soon();
            }
            ended if self.is_busy => {
                self.is_busy = false;
                self.port.post_message(&matches!(ended, Some(Ok(Help::Done))).into()).unwrap_throw();
            }
            _ => {}
        }
    }
}

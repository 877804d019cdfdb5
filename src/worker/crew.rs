//! The workers that help to scan a large file. They last as long as the read does, and any of them may fail.

use std::{cell::RefCell, ops::Range, rc::Rc};

use js_sys::Uint8Array;
use logpleat_engine::Service;
use logpleat_wire::{encode, member, object};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker, WorkerOptions};

use crate::{deadline::Deadline, scope, wake_up};

/// Each takes about 20 MB, and one thread cannot stitch the work of many more.
const MAX_HELPERS: usize = 4;
/// A helper with an errand speaks every few milliseconds. One that is silent for this long is given up.
const PATIENCE_MILLIS: i32 = 5000;

thread_local! {
    static IGNORE: Closure<dyn Fn(Event)> = Closure::new(|event: Event| event.prevent_default());
}

#[derive(Default)]
pub struct Crew(Vec<Hand>);

struct Hand {
    worker: Worker,
    /// What it has said, with `None` for an error.
    inbox: Rc<RefCell<Vec<Option<JsValue>>>>,
    is_idle: bool,
    has_roster: bool,
    errand: Option<(Range<u64>, Deadline)>,
    _listener: Closure<dyn Fn(Event)>,
}

impl Crew {
    /// `open` is the message that opened the log.
    pub fn start(open: &JsValue) -> Self {
        let cores = scope().navigator().hardware_concurrency() as usize;
        let (blob, opening) = (member(open, "blob"), member(open, "opening"));
        let call = object(&[("blob", blob), ("opening", opening), ("module", wasm_bindgen::module())]);
        Self((0..if cores > 1 { cores.min(MAX_HELPERS) } else { 0 }).filter_map(|_| Hand::start(&call)).collect())
    }

    /// Hands in what has come, and hands out errands.
    pub fn tend(&mut self, service: &mut Service) {
        if !service.wants_helpers() {
            self.0.clear();
        }
        self.0.retain_mut(|hand| hand.report(service));
        let helpers = self.0.len();
        for hand in self.0.iter_mut().filter(|hand| hand.is_idle) {
            hand.errand = service.errand(helpers).map(|errand| (errand, Deadline::after(PATIENCE_MILLIS)));
            if let Some((Range { start, end }, _)) = hand.errand {
                hand.is_idle = false;
                let roster = (!hand.has_roster).then(|| service.roster()).flatten();
                hand.has_roster |= roster.is_some();
                let roster = roster.map(|roster| encode(&roster)).unwrap_or_default();
                let errand =
                    object(&[("from", (start as f64).into()), ("to", (end as f64).into()), ("roster", roster)]);
                hand.worker.post_message(&errand).unwrap_throw();
            }
        }
    }
}

impl Hand {
    fn start(call: &JsValue) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_name("helper");
        let worker = Worker::new_with_options(&scope().location().href(), &options).ok()?;
        let inbox = Rc::<RefCell<Vec<_>>>::default();
        let heard = inbox.clone();
        let listener = Closure::new(move |event: Event| {
            // Otherwise a helper's error would count as this worker's.
            event.prevent_default();
            heard.borrow_mut().push(event.dyn_ref().map(MessageEvent::data));
            wake_up::soon();
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        let hand = Self { worker, inbox, is_idle: false, has_roster: false, errand: None, _listener: listener };
        hand.worker.post_message(call).ok().map(|()| hand)
    }

    /// A helper says a scanned part, `true` when it is idle, or `false` when it gives up. Says whether it is still of use.
    fn report(&mut self, service: &mut Service) -> bool {
        let mut news = self.inbox.take();
        if news.is_empty() && self.errand.as_ref().is_some_and(|(_, deadline)| deadline.has_passed()) {
            news.push(None);
        }
        for said in news {
            if let Some(part) = said.as_ref().and_then(JsCast::dyn_ref::<Uint8Array>) {
                service.deliver(&part.to_vec());
                self.errand.iter_mut().for_each(|(_, deadline)| *deadline = Deadline::after(PATIENCE_MILLIS));
                continue;
            }
            self.errand.take().inspect(|(errand, _)| service.end_errand(errand));
            self.is_idle = said.is_some_and(|said| said.is_truthy());
            if !self.is_idle {
                return false;
            }
        }
        true
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        // An error that is already on its way must not count as this worker's either.
        IGNORE.with(|ignore| self.worker.set_onerror(Some(ignore.as_ref().unchecked_ref())));
        self.worker.terminate();
    }
}

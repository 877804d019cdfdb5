//! The workers that help to scan a large file. They last as long as the read does, and any of them may fail.
//!
//! The page starts and ends them, because in Firefox a worker that starts another now and then hangs for good.

use std::{cell::RefCell, ops::Range, rc::Rc};

use js_sys::{Array, Uint8Array};
use logpleat_engine::Service;
use logpleat_wire::{encode, member, object};
use wasm_bindgen::prelude::*;
use web_sys::{MessageChannel, MessageEvent, MessagePort};

use crate::{deadline::Deadline, scope, wake_up};

/// Each takes about 20 MB, and one thread cannot stitch the work of many more.
const MAX_HELPERS: usize = 4;
/// A helper with an errand speaks every few milliseconds. One that is silent for this long is given up.
const PATIENCE_MILLIS: i32 = 3000;

pub struct Crew(Vec<Hand>);

struct Hand {
    port: MessagePort,
    inbox: Rc<RefCell<Vec<JsValue>>>,
    is_idle: bool,
    has_shape_keys: bool,
    scan_job: Option<(Range<u64>, Deadline)>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

/// The page ends any helpers that it has, and starts one for each port. Each gets `call` and its port.
fn ask_page(ports: &Array, call: JsValue) {
    scope().post_message_with_transfer(&object(&[("helpers", ports.into()), ("call", call)]), ports).unwrap_throw();
}

impl Crew {
    /// `open` is the message that opened the log.
    pub fn start(open: &JsValue) -> Self {
        let cores = scope().navigator().hardware_concurrency() as usize;
        let count = if cores > 1 { cores.min(MAX_HELPERS) } else { 0 };
        let channels: Vec<MessageChannel> = (0..count).filter_map(|_| MessageChannel::new().ok()).collect();
        let (blob, opening) = (member(open, "blob"), member(open, "opening"));
        let call = object(&[("blob", blob), ("opening", opening), ("module", wasm_bindgen::module())]);
        ask_page(&channels.iter().map(MessageChannel::port2).collect(), call);
        Self(channels.iter().map(|channel| Hand::new(channel.port1())).collect())
    }

    /// Hands in what has come, and hands out errands.
    pub fn tend(&mut self, service: &mut Service) {
        self.0.retain_mut(|hand| hand.report(service));
        let helpers = self.0.len();
        for hand in self.0.iter_mut().filter(|hand| hand.is_idle) {
            service.next_scan_job(helpers).into_iter().for_each(|scan_job| hand.send(scan_job, service));
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        ask_page(&Array::new(), JsValue::UNDEFINED);
    }
}

impl Hand {
    fn new(port: MessagePort) -> Self {
        let inbox = Rc::<RefCell<Vec<_>>>::default();
        let heard = inbox.clone();
        let listener = Closure::new(move |event: MessageEvent| {
            heard.borrow_mut().push(event.data());
            wake_up::soon();
        });
        port.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        Self { port, inbox, is_idle: false, has_shape_keys: false, scan_job: None, _listener: listener }
    }

    fn send(&mut self, scan_job: Range<u64>, service: &Service) {
        let shape_keys = (!self.has_shape_keys).then(|| service.shape_keys()).flatten();
        self.has_shape_keys |= shape_keys.is_some();
        let [from, to] = [scan_job.start, scan_job.end].map(|offset| JsValue::from(offset as f64));
        let shape_keys = shape_keys.map(|shape_keys| encode(&shape_keys)).unwrap_or_default();
        self.port.post_message(&object(&[("from", from), ("to", to), ("roster", shape_keys)])).unwrap_throw();
        (self.is_idle, self.scan_job) = (false, Some((scan_job, Deadline::after(PATIENCE_MILLIS))));
    }

    /// A helper says a scanned part, `true` when it is idle, or `false` when it gives up. Says whether it is still of use.
    fn report(&mut self, service: &mut Service) -> bool {
        let mut news = self.inbox.take();
        if news.is_empty() && self.scan_job.as_ref().is_some_and(|(_, deadline)| deadline.has_passed()) {
            news.push(JsValue::FALSE);
        }
        for said in news {
            if let Some(part) = said.dyn_ref::<Uint8Array>() {
                service.deliver(&part.to_vec());
                self.scan_job.iter_mut().for_each(|(_, deadline)| *deadline = Deadline::after(PATIENCE_MILLIS));
                continue;
            }
            self.scan_job.take().inspect(|(scan_job, _)| service.end_scan_job(scan_job));
            self.is_idle = said.is_truthy();
            if !self.is_idle {
                return false;
            }
        }
        true
    }
}

impl Drop for Hand {
    fn drop(&mut self) {
        self.port.set_onmessage(None);
        self.port.close();
    }
}

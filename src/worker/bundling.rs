//! The worker that holds a bundle. It lasts while the logs that it makes come and go in another.

use js_sys::{Array, Date, Uint8Array};
use logpleat_engine::{Bundle, BundleOutput, Source};
use logpleat_model::{BundleReply, BundleRequest};
use logpleat_wire::{encode, member, object};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::{blob_source::BlobSource, scope, wake_up};

const SLICE_MILLIS: f64 = 20.0;
const UPDATE_EVERY_MILLIS: f64 = 300.0;

pub struct Bundling {
    bundle: Bundle,
    /// Of the log that is being composed.
    parts: Array,
    /// How many logs have been asked for, by which the page tells a late one from the one that it awaits.
    orders: u32,
    last_update: f64,
}

impl Bundling {
    /// `files` is a list of `{path, blob}`.
    pub fn new(files: &Array) -> Self {
        let file = |file: JsValue| {
            let source = BlobSource::new(member(&file, "blob").unchecked_into());
            (member(&file, "path").as_string().unwrap_or_default(), Box::new(source) as Box<dyn Source>)
        };
        Self { bundle: Bundle::new(files.iter().map(file).collect()), parts: Array::new(), orders: 0, last_update: 0.0 }
    }

    pub fn receive(&mut self, request: BundleRequest) {
        if matches!(request, BundleRequest::Compose(_)) {
            (self.parts, self.orders) = (Array::new(), self.orders + 1);
        }
        self.bundle.handle(request);
    }

    pub fn work(&mut self) {
        let (deadline, mut is_idle) = (Date::now() + SLICE_MILLIS, false);
        while !is_idle && Date::now() < deadline {
            match self.bundle.step() {
                BundleOutput::Idle => is_idle = true,
                BundleOutput::Bytes(bytes) if !bytes.is_empty() => {
                    self.parts.push(
                        &Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&bytes[..]))).unwrap_throw(),
                    );
                }
                BundleOutput::Worked | BundleOutput::Bytes(_) => {}
                BundleOutput::Composed(outcome) => {
                    let whole = Blob::new_with_blob_sequence(&std::mem::replace(&mut self.parts, Array::new()).into())
                        .unwrap_throw();
                    post(&[
                        ("reply", encode(&BundleReply::Composed(outcome))),
                        ("order", self.orders.into()),
                        ("blob", whole.into()),
                        ("shortfall", self.bundle.truncation_reason().into()),
                    ]);
                }
            }
        }
        if is_idle || Date::now() - self.last_update >= UPDATE_EVERY_MILLIS {
            self.last_update = Date::now();
            post(&[("reply", encode(&BundleReply::Update(self.bundle.update())))]);
        }
        if !is_idle {
            wake_up::soon();
        }
    }
}

fn post(members: &[(&str, JsValue)]) {
    scope().post_message(&object(members)).unwrap_throw();
}

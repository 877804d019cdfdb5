//! Collects bytes into `Blob`s, which the browser can move out of memory.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

const PART_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct BlobBuilder {
    parts: Vec<Blob>,
    /// The bytes after `parts`.
    recent: Vec<Uint8Array>,
    pub size: u64,
}

impl BlobBuilder {
    pub fn push(&mut self, bytes: Uint8Array) {
        let before = self.size;
        self.size += u64::from(bytes.length());
        self.recent.push(bytes);
        if self.size / PART_BYTES > before / PART_BYTES {
            self.parts.push(Blob::new_with_u8_array_sequence(&self.recent.drain(..).collect::<Array>()).unwrap_throw());
        }
    }

    pub fn blob(&self) -> Blob {
        let parts = self.parts.iter().map(JsValue::from).chain(self.recent.iter().map(JsValue::from));
        Blob::new_with_blob_sequence(&parts.collect::<Array>()).unwrap_throw()
    }
}

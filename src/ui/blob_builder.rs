//! Collects bytes into `Blob`s, which the browser moves to disk as they grow.

use std::{cell::RefCell, ops::Range};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Response};

const PART_BYTES: u64 = 4 << 20;

/// The browser can keep no more.
pub struct NoRoom;

#[derive(Default)]
pub struct BlobBuilder(RefCell<Vec<Piece>>);

struct Piece {
    range: Range<u64>,
    /// A stored `Blob`, or after the last of those, a `Uint8Array`.
    content: JsValue,
}

impl BlobBuilder {
    pub fn size(&self) -> u64 {
        self.0.borrow().last().map_or(0, |piece| piece.range.end)
    }

    /// The builder can be read meanwhile, but only one push may be under way.
    pub async fn push(&self, bytes: Uint8Array) -> Result<(), NoRoom> {
        let added = self.size()..self.size() + u64::from(bytes.length());
        if added.is_empty() {
            return Ok(());
        }
        self.0.borrow_mut().push(Piece { range: added.clone(), content: bytes.into() });
        if added.end / PART_BYTES == added.start / PART_BYTES {
            return Ok(());
        }
        let stored_count = self.0.borrow().partition_point(|piece| piece.content.is_instance_of::<Blob>());
        let range = self.0.borrow()[stored_count].range.start..added.end;
        let stored = store(&self.slice(range.clone())).await;
        let mut pieces = self.0.borrow_mut();
        pieces.truncate(stored_count);
        pieces.push(Piece { range, content: stored.map_err(|_| NoRoom)? });
        Ok(())
    }

    pub fn blob(&self) -> Blob {
        self.slice(0..self.size())
    }

    pub fn slice(&self, range: Range<u64>) -> Blob {
        let pieces = self.0.borrow();
        let pieces = &pieces[pieces.partition_point(|piece| piece.range.end <= range.start)..];
        let needed = pieces.iter().take_while(|piece| piece.range.start < range.end).map(|piece| &piece.content);
        let joined = Blob::new_with_blob_sequence(&needed.collect::<Array>()).unwrap_throw();
        let base = pieces.first().map_or(0, |piece| piece.range.start);
        joined.slice_with_f64_and_f64((range.start - base) as f64, (range.end - base) as f64).unwrap_throw()
    }
}

/// Chromium may keep `Blob`s that are made of arrays in memory, and fail at 500 MB. A response's body goes to disk.
async fn store(blob: &Blob) -> Result<JsValue, JsValue> {
    JsFuture::from(Response::new_with_opt_readable_stream(Some(&blob.stream()))?.blob()?).await
}

//! A `File` or `Blob` as a source. Workers may read one synchronously, so the engine needs no futures.

use js_sys::Uint8Array;
use logpleat_engine::{ReadError, Source};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomException, FileReaderSync};

const MOVED_OR_CHANGED: &str =
    "The file was changed, moved or removed, or may not be read. Open it again, or a copy of it.";

pub struct BlobSource {
    blob: Blob,
    size: u64,
}

impl BlobSource {
    pub fn new(blob: Blob) -> Self {
        Self { size: blob.size() as u64, blob }
    }

    fn read(&self, offset: u64, length: usize) -> Result<Uint8Array, JsValue> {
        let slice = self.blob.slice_with_f64_and_f64(offset as f64, (offset + length as u64) as f64)?;
        Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        let bytes = self.read(offset, buffer.len()).map_err(explain)?;
        if bytes.length() as usize != buffer.len() {
            return Err(ReadError(MOVED_OR_CHANGED.to_owned()));
        }
        bytes.copy_to(buffer);
        Ok(())
    }
}

fn explain(error: JsValue) -> ReadError {
    ReadError(match error.dyn_ref::<DomException>() {
        Some(error) if error.name().starts_with("Not") => MOVED_OR_CHANGED.to_owned(),
        Some(error) => format!("The browser could not read it ({}). Try a copy of it.", error.name()),
        None => "The browser ran out of memory while reading it. Close some tabs and try again.".to_owned(),
    })
}

//! A `File` or `Blob` as a source. Workers may read one synchronously, so the engine needs no futures.

use std::{cell::RefCell, ops::Range};

use js_sys::{Array, Uint8Array};
use logpleat_engine::{ReadError, Source, Spool};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomException, FileReaderSync};

use crate::flow::{Flow, MAX_RANGE_BYTES};

/// Less than this is read as quickly without a stream.
const MIN_FLOW_BYTES: u64 = 1 << 20;
const MAX_KEPT_BYTES: u64 = 4 << 20;

const MOVED_OR_CHANGED: &str =
    "The file was changed, moved or removed, or may not be read. Open it again, or a copy of it.";

const NO_ROOM: &str = "The browser has no room to keep it unpacked. Unpack it yourself, then open that.";

pub struct BlobSource {
    blob: Blob,
    size: u64,
    flow: RefCell<Option<Flow>>,
    kept: Option<Vec<u8>>,
    shortfall: Option<String>,
}

impl BlobSource {
    pub fn new(blob: Blob) -> Self {
        Self { size: blob.size() as u64, blob, flow: RefCell::default(), kept: None, shortfall: None }
    }

    /// For a log that is read again and again. Each read takes a millisecond, so a small one is kept in memory.
    pub fn for_viewing(blob: Blob, shortfall: Option<String>) -> Self {
        let source = Self::new(blob);
        let bytes = (source.size <= MAX_KEPT_BYTES).then(|| source.read(0, source.size as usize).ok()).flatten();
        Self { kept: bytes.map(|bytes| bytes.to_vec()), shortfall, ..source }
    }

    fn read(&self, offset: u64, length: usize) -> Result<Uint8Array, ReadError> {
        let slice = self.blob.slice_with_f64_and_f64(offset as f64, (offset + length as u64) as f64);
        let bytes = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice)).map_err(explain)?;
        let is_whole = bytes.byte_length() as usize == length;
        is_whole.then(|| Uint8Array::new(&bytes)).ok_or_else(|| ReadError(MOVED_OR_CHANGED.to_owned()))
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        if let Some(kept) = &self.kept {
            return kept.read_at(offset, buffer);
        }
        if !self.flow.borrow().as_ref().is_some_and(|flow| flow.copy(offset, buffer)) {
            self.read(offset, buffer.len())?.copy_to(buffer);
        }
        Ok(())
    }

    fn poll_range(&self, range: Range<u64>, until: u64) -> bool {
        if self.kept.is_some() {
            return true;
        }
        let mut flow = self.flow.borrow_mut();
        // Reading the plain way then either works, or tells what is wrong.
        if flow.as_ref().is_some_and(Flow::is_stuck) || range.end - range.start > MAX_RANGE_BYTES {
            return true;
        }
        if !flow.as_ref().is_some_and(|flow| flow.leads_to(&range)) {
            drop(flow.take());
            *flow =
                (until - range.start >= MIN_FLOW_BYTES).then(|| Flow::start(&self.blob, range.start..until)).flatten();
        }
        flow.as_ref().is_none_or(|flow| flow.advance_to(&range))
    }

    fn truncation_reason(&self) -> Option<String> {
        self.shortfall.clone()
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Ok(Box::<BlobSpool>::default())
    }
}

/// Blobs lie outside wasm's memory, go to disk when they grow large, and vanish with the worker.
#[derive(Default)]
struct BlobSpool {
    /// Each with its offset.
    parts: Vec<(u64, BlobSource)>,
}

impl Source for BlobSpool {
    fn size(&self) -> u64 {
        self.parts.last().map_or(0, |(offset, part)| offset + part.size)
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        for (start, part) in &self.parts[self.parts.partition_point(|part| part.0 <= offset) - 1..] {
            let (here, later) = buffer.split_at_mut((start + part.size - offset).min(buffer.len() as u64) as usize);
            part.read_at(offset - start, here).map_err(|_| ReadError(NO_ROOM.to_owned()))?;
            (offset, buffer) = (start + part.size, later);
            if buffer.is_empty() {
                break;
            }
        }
        Ok(())
    }
}

impl Spool for BlobSpool {
    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        let part =
            BlobSource::new(Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).map_err(explain)?);
        // A browser that has no room says so only when the Blob is read.
        part.read(0, 1).map_err(|_| ReadError(NO_ROOM.to_owned()))?;
        self.parts.push((self.size(), part));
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

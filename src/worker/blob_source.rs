//! A `File` or `Blob` as the engine's [`Source`]. A worker may read one synchronously, so the engine needs no futures.

use std::{cell::RefCell, ops::Range};

use js_sys::{Array, Uint8Array};
use logpleat_engine::{ReadError, Source, Spool};
use logpleat_wire::LogBlob;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomException, FileReaderSync};

use crate::{
    blob_spool::BlobSpool,
    read_ahead::{MAX_RANGE_BYTES, ReadAhead},
};

/// A shorter pass is as fast without a stream.
const MIN_READ_AHEAD_BYTES: u64 = 1 << 20;
const MAX_CACHED_BYTES: u64 = 32 << 20;

const MOVED_OR_CHANGED: &str =
    "The file was changed, moved or removed, or may not be read. Open it again, or a copy of it.";

pub struct BlobSource {
    blob: Blob,
    size: u64,
    read_ahead: RefCell<Option<ReadAhead>>,
    /// The whole content of a small log.
    cache: Option<Vec<u8>>,
    truncation_reason: Option<String>,
}

impl BlobSource {
    pub fn new(blob: Blob) -> Self {
        Self { size: blob.size() as u64, blob, read_ahead: RefCell::default(), cache: None, truncation_reason: None }
    }

    /// For a log that will be read many times. Each read takes a millisecond, so a small log is kept in memory.
    pub fn for_viewing(LogBlob { blob, text, truncation_reason }: LogBlob) -> Self {
        let mut source = Self { truncation_reason, cache: text.map(String::into_bytes), ..Self::new(blob) };
        if source.cache.is_none() && source.size <= MAX_CACHED_BYTES {
            source.cache = source.read_slice(0, source.size as usize).ok().map(|bytes| bytes.to_vec());
        }
        source
    }

    /// Reads straight from the `Blob`, and blocks until that is done.
    pub fn read_slice(&self, offset: u64, length: usize) -> Result<Uint8Array, ReadError> {
        let slice = self.blob.slice_with_f64_and_f64(offset as f64, (offset + length as u64) as f64);
        let bytes =
            slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice)).map_err(describe_error)?;
        if bytes.byte_length() as usize != length {
            return Err(ReadError(MOVED_OR_CHANGED.to_owned()));
        }
        Ok(Uint8Array::new(&bytes))
    }
}

impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        if let Some(cache) = &self.cache {
            return cache.read_at(offset, buffer);
        }
        if !self.read_ahead.borrow().as_ref().is_some_and(|read_ahead| read_ahead.try_copy(offset, buffer)) {
            self.read_slice(offset, buffer.len())?.copy_to(buffer);
        }
        Ok(())
    }

    fn poll_range(&self, range: Range<u64>, until: u64) -> bool {
        if self.cache.is_some() {
            return true;
        }
        let mut read_ahead = self.read_ahead.borrow_mut();
        // `read_at` then falls back to a blocking read, which either works or gives the error.
        if read_ahead.as_ref().is_some_and(ReadAhead::is_stalled) || range.end - range.start > MAX_RANGE_BYTES {
            return true;
        }
        if !read_ahead.as_ref().is_some_and(|read_ahead| read_ahead.can_reach(&range)) {
            *read_ahead = None;
            if until - range.start >= MIN_READ_AHEAD_BYTES {
                *read_ahead = ReadAhead::start(&self.blob, range.start..until);
            }
        }
        read_ahead.as_ref().is_none_or(|read_ahead| read_ahead.advance_to(&range))
    }

    fn truncation_reason(&self) -> Option<String> {
        self.truncation_reason.clone()
    }

    fn spool(&self) -> Result<Box<dyn Spool>, ReadError> {
        Ok(Box::new(BlobSpool::new()))
    }
}

pub fn blob_from_bytes(bytes: &[u8]) -> Result<Blob, JsValue> {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))
}

/// Turns the browser's exception into a message for the user.
pub fn describe_error(error: JsValue) -> ReadError {
    ReadError(match error.dyn_ref::<DomException>() {
        Some(error) if error.name().starts_with("Not") => MOVED_OR_CHANGED.to_owned(),
        Some(error) => format!("The browser could not read it ({}). Try a copy of it.", error.name()),
        None => "The browser ran out of memory while reading it. Close some tabs and try again.".to_owned(),
    })
}

//! Streams a `Blob` ahead of a sequential pass over it. A stream is four times faster than reading slices, and the
//! browser reads it on another core.

use std::{cell::RefCell, collections::VecDeque, ops::Range, rc::Rc};

use js_sys::{ArrayBuffer, Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

use crate::deadline::Deadline;

const BLOCK_BYTES: u64 = 2 << 20;
const MAX_BLOCKS: usize = 3;
/// The longest range that is sure to fit in the buffered blocks.
pub const MAX_RANGE_BYTES: u64 = BLOCK_BYTES * (MAX_BLOCKS as u64 - 1);
/// When a block takes longer than this, blocking reads take over until the stream delivers.
const STALL_TIMEOUT_MILLIS: i32 = 500;

#[wasm_bindgen]
extern "C" {
    /// A `ReadableStreamByobReader`, whose binding in web-sys takes no options.
    type BlockReader;

    #[wasm_bindgen(method)]
    fn read(this: &BlockReader, view: &Uint8Array, options: &Object) -> Promise;
}

pub struct ReadAhead(Rc<RefCell<StreamState>>);

struct StreamState {
    reader: ReadableStreamByobReader,
    /// The blocks that have arrived. Only the last block of the stream may be short.
    blocks: VecDeque<Uint8Array>,
    /// The byte range of the `Blob` that `blocks` holds.
    buffered: Range<u64>,
    end: u64,
    is_reading: bool,
    has_failed: bool,
    /// When the block that is being read is overdue.
    deadline: Option<Deadline>,
}

thread_local! {
    /// Buffers are reused, because a fresh one costs a page fault for every 4 KB.
    static SPARE_BUFFERS: RefCell<Vec<ArrayBuffer>> = RefCell::default();
}

impl ReadAhead {
    /// Returns `None` in a browser whose streams cannot fill a given buffer.
    pub fn start(blob: &Blob, range: Range<u64>) -> Option<Self> {
        let slice = blob.slice_with_f64_and_f64(range.start as f64, range.end as f64).ok()?;
        let reader = ReadableStreamByobReader::new(&slice.stream()).ok()?;
        let (blocks, buffered) = (VecDeque::new(), range.start..range.start);
        Some(Self(Rc::new(RefCell::new(StreamState {
            reader,
            blocks,
            buffered,
            end: range.end,
            is_reading: false,
            has_failed: false,
            deadline: None,
        }))))
    }

    /// Whether the stream has failed, or its next block is overdue.
    pub fn is_stalled(&self) -> bool {
        let state = self.0.borrow();
        state.has_failed || state.deadline.as_ref().is_some_and(Deadline::has_passed)
    }

    /// Whether `range` can be reached by reading on, without a seek.
    pub fn can_reach(&self, range: &Range<u64>) -> bool {
        let state = self.0.borrow();
        (state.buffered.start..=state.buffered.end).contains(&range.start) && range.end <= state.end
    }

    /// Frees the blocks before `range` and continues reading. Returns whether all of `range` has arrived.
    pub fn advance_to(&self, range: &Range<u64>) -> bool {
        let mut state = self.0.borrow_mut();
        while state.buffered.start + BLOCK_BYTES <= range.start {
            state.buffered.start += BLOCK_BYTES;
            SPARE_BUFFERS.with_borrow_mut(|spare| spare.extend(state.blocks.pop_front().map(|block| block.buffer())));
        }
        if !std::mem::replace(&mut state.is_reading, true) {
            spawn_local(fill(self.0.clone()));
        }
        range.end <= state.buffered.end
    }

    /// Fills `buffer` if all of its bytes have arrived, and returns whether they have.
    pub fn try_copy(&self, offset: u64, mut buffer: &mut [u8]) -> bool {
        let StreamState { blocks, buffered, .. } = &*self.0.borrow();
        if offset < buffered.start || offset + buffer.len() as u64 > buffered.end {
            return false;
        }
        for (block, range) in block_ranges(offset - buffered.start, buffer.len() as u64) {
            let (head, rest) = buffer.split_at_mut(range.len());
            blocks[block].subarray(range.start, range.end).copy_to(head);
            buffer = rest;
        }
        true
    }
}

/// Splits `length` bytes from `offset` at the block boundaries, into block indices and ranges within those blocks.
fn block_ranges(mut offset: u64, length: u64) -> impl Iterator<Item = (usize, Range<u32>)> {
    let end = offset + length;
    std::iter::from_fn(move || {
        let (block, start) = (offset / BLOCK_BYTES, offset % BLOCK_BYTES);
        let taken = (end - offset).min(BLOCK_BYTES - start);
        offset += taken;
        (taken > 0).then_some((block as usize, start as u32..(start + taken) as u32))
    })
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        let mut state = self.0.borrow_mut();
        state.end = state.buffered.end;
        SPARE_BUFFERS.with_borrow_mut(|spare| spare.extend(state.blocks.drain(..).map(|block| block.buffer())));
        // Cancelling a stream that has failed fails too.
        let cancelled = JsFuture::from(state.reader.cancel());
        spawn_local(async { _ = cancelled.await });
    }
}

async fn fill(shared: Rc<RefCell<StreamState>>) {
    let next_read = |state: &StreamState| {
        let length = (state.end - state.buffered.end).min(BLOCK_BYTES) as u32;
        (length > 0 && state.blocks.len() < MAX_BLOCKS && !state.has_failed).then(|| (state.reader.clone(), length))
    };
    while let Some((reader, length)) = { next_read(&shared.borrow()) } {
        shared.borrow_mut().deadline = Some(Deadline::after(STALL_TIMEOUT_MILLIS));
        let block = read_block(&reader, length).await;
        let mut state = shared.borrow_mut();
        state.deadline = None;
        match block {
            // Dropping the `ReadAhead` during the read moves `end` back.
            Some(block) if state.buffered.end < state.end => {
                state.blocks.push_back(block);
                state.buffered.end += u64::from(length);
            }
            _ => state.has_failed = true,
        }
        crate::wake_up::soon();
    }
    shared.borrow_mut().is_reading = false;
}

async fn read_block(reader: &ReadableStreamByobReader, length: u32) -> Option<Uint8Array> {
    let mut buffer = SPARE_BUFFERS.with_borrow_mut(Vec::pop).unwrap_or_else(|| ArrayBuffer::new(BLOCK_BYTES as u32));
    let mut filled = 0;
    while filled < length {
        let unfilled = Uint8Array::new_with_byte_offset_and_length(&buffer, filled, length - filled);
        // A browser that knows `min` wakes the worker once for the block, and not for every 64 KB.
        let options = Object::new();
        Reflect::set(&options, &"min".into(), &unfilled.length().into()).ok()?;
        let read = reader.unchecked_ref::<BlockReader>().read(&unfilled, &options);
        let read: ReadableStreamReadResult = JsFuture::from(read).await.ok()?.unchecked_into();
        let piece = read.get_value().dyn_into::<Uint8Array>().ok().filter(|piece| piece.length() > 0)?;
        (buffer, filled) = (piece.buffer(), filled + piece.length());
    }
    Some(Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCK: u32 = BLOCK_BYTES as u32;

    fn split(offset: u32, length: u32) -> Vec<(usize, Range<u32>)> {
        block_ranges(offset.into(), length.into()).collect()
    }

    #[test]
    fn a_read_is_split_at_block_boundaries() {
        assert_eq!(split(5, 0), []);
        assert_eq!(split(BLOCK, BLOCK), [(1, 0..BLOCK)]);
        assert_eq!(split(BLOCK - 1, BLOCK + 3), [(0, BLOCK - 1..BLOCK), (1, 0..BLOCK), (2, 0..2)]);
    }

    #[test]
    fn the_longest_range_fits_in_the_blocks_wherever_it_starts() {
        assert_eq!(split(BLOCK - 1, MAX_RANGE_BYTES as u32).len(), MAX_BLOCKS);
    }
}

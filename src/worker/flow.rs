//! Reads a `Blob` ahead of a pass over it. A stream is four times faster than reading slices, and the browser reads it
//! on another core.

use std::{cell::RefCell, collections::VecDeque, ops::Range, rc::Rc};

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

use crate::deadline::Deadline;

const BLOCK_BYTES: u64 = 2 << 20;
const MAX_BLOCKS: usize = 3;
/// No longer range is sure to lie in the blocks.
pub const MAX_RANGE_BYTES: u64 = BLOCK_BYTES * (MAX_BLOCKS as u64 - 1);
/// Past this, plain reads take over until the stream delivers.
const PATIENCE_MILLIS: i32 = 500;

pub struct Flow(Rc<RefCell<State>>);

struct State {
    reader: ReadableStreamByobReader,
    /// Those that have come. All but the very last are full.
    blocks: VecDeque<Uint8Array>,
    held: Range<u64>,
    end: u64,
    is_reading: bool,
    has_failed: bool,
    /// For the block that is being read.
    deadline: Option<Deadline>,
}

thread_local! {
    /// Fresh buffers cost a page fault for every 4 KB.
    static SPARE: RefCell<Vec<ArrayBuffer>> = RefCell::default();
}

impl Flow {
    /// `None` in a browser whose streams cannot fill a buffer.
    pub fn start(blob: &Blob, range: Range<u64>) -> Option<Self> {
        let slice = blob.slice_with_f64_and_f64(range.start as f64, range.end as f64).ok()?;
        let reader = ReadableStreamByobReader::new(&slice.stream()).ok()?;
        let (blocks, held) = (VecDeque::new(), range.start..range.start);
        Some(Self(Rc::new(RefCell::new(State {
            reader,
            blocks,
            held,
            end: range.end,
            is_reading: false,
            has_failed: false,
            deadline: None,
        }))))
    }

    /// It has failed, or its next block is overdue.
    pub fn is_stuck(&self) -> bool {
        let state = self.0.borrow();
        state.has_failed || state.deadline.as_ref().is_some_and(Deadline::has_passed)
    }

    pub fn leads_to(&self, range: &Range<u64>) -> bool {
        let state = self.0.borrow();
        (state.held.start..=state.held.end).contains(&range.start) && range.end <= state.end
    }

    /// Lets go of what lies before `range`, reads on, and says whether all of `range` has come.
    pub fn advance_to(&self, range: &Range<u64>) -> bool {
        let mut state = self.0.borrow_mut();
        while state.held.start + BLOCK_BYTES <= range.start {
            state.held.start += BLOCK_BYTES;
            SPARE.with_borrow_mut(|spare| spare.extend(state.blocks.pop_front().map(|block| block.buffer())));
        }
        if !std::mem::replace(&mut state.is_reading, true) {
            spawn_local(fill(self.0.clone()));
        }
        range.end <= state.held.end
    }

    /// Says whether it had all of those bytes.
    pub fn copy(&self, mut offset: u64, mut buffer: &mut [u8]) -> bool {
        let State { blocks, held, .. } = &*self.0.borrow();
        let has_all = held.start <= offset && offset + buffer.len() as u64 <= held.end;
        while has_all && !buffer.is_empty() {
            let (block, from) = ((offset - held.start) / BLOCK_BYTES, (offset - held.start) % BLOCK_BYTES);
            let (here, later) = buffer.split_at_mut(buffer.len().min((BLOCK_BYTES - from) as usize));
            blocks[block as usize].subarray(from as u32, from as u32 + here.len() as u32).copy_to(here);
            (offset, buffer) = (offset + here.len() as u64, later);
        }
        has_all
    }
}

impl Drop for Flow {
    fn drop(&mut self) {
        let mut state = self.0.borrow_mut();
        state.end = state.held.end;
        SPARE.with_borrow_mut(|spare| spare.extend(state.blocks.drain(..).map(|block| block.buffer())));
        // Cancelling a stream that has failed fails too.
        let cancelled = JsFuture::from(state.reader.cancel());
        spawn_local(async { _ = cancelled.await });
    }
}

async fn fill(shared: Rc<RefCell<State>>) {
    let wanted = |state: &State| {
        let length = (state.end - state.held.end).min(BLOCK_BYTES) as u32;
        (length > 0 && state.blocks.len() < MAX_BLOCKS && !state.has_failed).then(|| (state.reader.clone(), length))
    };
    while let Some((reader, length)) = { wanted(&shared.borrow()) } {
        shared.borrow_mut().deadline = Some(Deadline::after(PATIENCE_MILLIS));
        let block = read_block(&reader, length).await;
        let mut state = shared.borrow_mut();
        state.deadline = None;
        match block.filter(|_| state.held.end < state.end) {
            Some(block) => {
                state.blocks.push_back(block);
                state.held.end += u64::from(length);
            }
            None => state.has_failed = true,
        }
        crate::wake_up::soon();
    }
    shared.borrow_mut().is_reading = false;
}

async fn read_block(reader: &ReadableStreamByobReader, length: u32) -> Option<Uint8Array> {
    let mut buffer = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| ArrayBuffer::new(BLOCK_BYTES as u32));
    let mut filled = 0;
    while filled < length {
        let room = Uint8Array::new_with_byte_offset_and_length(&buffer, filled, length - filled);
        let read: ReadableStreamReadResult =
            JsFuture::from(reader.read_with_array_buffer_view(&room)).await.ok()?.unchecked_into();
        let piece = read.get_value().dyn_into::<Uint8Array>().ok().filter(|piece| piece.length() > 0)?;
        (buffer, filled) = (piece.buffer(), filled + piece.length());
    }
    Some(Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length))
}

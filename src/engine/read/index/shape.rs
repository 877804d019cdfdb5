//! A shape is a line with its values masked: its level, call site, fixed words and field keys.
//!
//! `took 3 ms` and `took 15 ms` have one shape, but `exit code 0` and `exit code 137` do not. A shape also records which of its values differ between its lines.

use std::cell::{Cell, OnceCell};

use foldhash::{HashMap, HashSet};
use logpleat_model::{Level, LineNo, format};

use super::{
    chunk_shapes::{ChunkShape, ChunkShapes},
    scanned_line::ScannedLines,
};
use crate::read::text::{
    self,
    words::{Word, words},
};

pub type ShapeId = u32;

/// The keys of all of a log's shapes, known once it has reached [`MAX_SHAPES`]. With them, a scan can skip building
/// shapes.
pub type ShapeKeys = HashSet<u64>;

/// The most shapes that the scan keeps. After that, new shapes go into one overflow shape for each level, from which
/// the telling ones are later [promoted](super::promotion).
pub const MAX_SHAPES: usize = 50_000;
/// The keys of further lines in the overflow shapes are found by reading those again.
const MAX_OVERFLOW_KEYS: usize = if cfg!(test) { 2000 } else { 2_000_000 };
/// Only the head of a message is shaped, so that long dumps of one kind go together.
pub(super) const MAX_WORDS: usize = 40;
pub(super) const MAX_MESSAGE_BYTES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// This shape collects all lines of its level whose own shape came after [`MAX_SHAPES`].
    pub is_overflow: bool,
    pub level: Option<Level>,
    pub origin: String,
    /// In a request log, the method, the route and the status, with a space between them. It is otherwise empty.
    pub request: String,
    /// The start of the first line's message.
    pub example: String,
    /// The message is longer than `example`.
    pub clipped: bool,
    /// The first line's fields, with long values shortened.
    pub fields: Vec<(String, String)>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
    /// Each slot with a hash of its value in the first line. A slot is a word's index, or `MAX_WORDS` plus a field's.
    slots: Vec<(u8, u64)>,
    varied_slots: u128,
    pub answers: Answers,
}

/// Room for up to 32 yes-or-no answers and a few figures about a shape, so that the analysis works each out only once.
#[derive(Clone, Debug, Default, Eq)]
pub struct Answers {
    known: Cell<u32>,
    yes: Cell<u32>,
    pub figures: OnceCell<[u8; 4]>,
    pub http_status: OnceCell<Option<u32>>,
}

impl Answers {
    pub fn get_or_insert(&self, question: u32, work_out: impl FnOnce() -> bool) -> bool {
        if self.known.get() >> question & 1 == 0 {
            let answer = u32::from(work_out());
            self.yes.set(self.yes.get() | answer << question);
            self.known.set(self.known.get() | 1 << question);
        }
        self.yes.get() >> question & 1 == 1
    }
}

/// What has been asked so far says nothing about a shape.
impl PartialEq for Answers {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Shape {
    pub fn word_varies(&self, word: usize) -> bool {
        self.varied_slots >> word & 1 == 1
    }

    /// Whether [`Record::message_with_error`](crate::read::record::Record::message_with_error) is the same for all lines,
    /// apart from white space.
    pub fn has_constant_text(&self) -> bool {
        let is_constant = |(at, (key, _)): (usize, &(String, String))| {
            !crate::read::record::is_quoted_with(&self.example, key) || self.constant_field(at).is_some()
        };
        !self.is_overflow
            && !self.clipped
            && !(0..MAX_WORDS).any(|word| self.word_varies(word))
            && self.fields.iter().enumerate().all(is_constant)
    }

    /// A hash of the field's value if all lines have the same one.
    pub fn constant_field(&self, field: usize) -> Option<u64> {
        let slot = self.slots[self.slots.len() - self.fields.len() + field];
        (self.varied_slots >> slot.0 & 1 == 0).then_some(slot.1)
    }

    /// Creates a shape with no text and a count of 0.
    fn new(chunk_shape: &ChunkShape, first: LineNo) -> Self {
        let (level, clipped) = (chunk_shape.level(), false);
        let (origin, request, example, fields, slots, count, varied_slots) = Default::default();
        Self {
            is_overflow: false,
            level,
            origin,
            request,
            example,
            clipped,
            fields,
            count,
            first,
            last: first,
            slots,
            varied_slots,
            answers: Answers::default(),
        }
    }

    fn with_texts(chunk_shape: &ChunkShape, chunk_shapes: &ChunkShapes, first: LineNo) -> Self {
        let mut texts = chunk_shapes.texts(chunk_shape);
        Self {
            origin: texts.next().unwrap_or_default(),
            request: texts.next().unwrap_or_default(),
            example: texts.next().unwrap_or_default(),
            fields: std::iter::from_fn(|| texts.next().zip(texts.next())).collect(),
            clipped: chunk_shape.clipped,
            slots: chunk_shapes.slots(chunk_shape).to_vec(),
            ..Self::new(chunk_shape, first)
        }
    }

    /// Whether this shape's lines may describe an HTTP request. Only those are worth reading for a request's fields.
    pub fn may_be_request(&self) -> bool {
        self.is_overflow || crate::read::record::may_be_request(&self.example, &self.fields)
    }

    fn overflow(chunk_shape: &ChunkShape, first: LineNo) -> Self {
        let example = format!("(other messages: the log has over {} kinds)", format::number(MAX_SHAPES as u64));
        Self { is_overflow: true, example, ..Self::new(chunk_shape, first) }
    }
}

/// The leading words of a message, which are all that its shape depends on.
pub fn shaped_words(message: &str) -> impl Iterator<Item = Word> {
    words(text::head(message, MAX_MESSAGE_BYTES)).take(MAX_WORDS)
}

/// How one field is used across a log.
pub struct KeyUse<'a> {
    pub name: &'a str,
    /// The field's first value.
    pub example: &'a str,
    pub lines: u32,
    pub is_constant: bool,
    pub shapes: Vec<ShapeId>,
}

/// The shapes of a log, in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    pub all: Vec<Shape>,
    ids: HashMap<u64, ShapeId>,
    pub shape_keys: Option<ShapeKeys>,
    /// The keys of the first lines in the overflow shapes, in order, until they are [promoted](super::promotion).
    pub(super) overflow_keys: Vec<u64>,
}

/// The key of a level's overflow shape. A real hash is in practice never this small.
pub(super) fn overflow_key(level: Option<Level>) -> u64 {
    level.map_or(0, |level| level as u64 + 1)
}

impl Shapes {
    /// Merges in a shape of the chunk that starts after line `base`, and returns its id in the log.
    pub(super) fn merge(&mut self, chunk_shape: &ChunkShape, chunk_shapes: &ChunkShapes, base: LineNo) -> ShapeId {
        if self.all.len() == MAX_SHAPES {
            self.shape_keys.get_or_insert_with(|| self.ids.keys().copied().collect());
        }
        let overflows = self.shape_keys.as_ref().is_some_and(|shape_keys| !shape_keys.contains(&chunk_shape.key));
        let key = if overflows { overflow_key(chunk_shape.level()) } else { chunk_shape.key };
        let id = *self.ids.entry(key).or_insert_with(|| {
            let first = base + chunk_shape.first;
            self.all.push(if overflows {
                Shape::overflow(chunk_shape, first)
            } else {
                Shape::with_texts(chunk_shape, chunk_shapes, first)
            });
            self.all.len() as ShapeId - 1
        });
        let known = &mut self.all[id as usize];
        // In a growing log, the shape's earlier lines may all have turned out to continue other records.
        if known.count == 0 {
            known.first = base + chunk_shape.first;
        }
        (known.count, known.last) = (known.count + chunk_shape.count, known.last.max(base + chunk_shape.last));
        if !overflows {
            let differing = known.slots.iter().zip(chunk_shapes.slots(chunk_shape)).filter(|(one, other)| one != other);
            known.varied_slots |= differing.fold(chunk_shape.varied_slots(), |slots, (one, _)| slots | 1 << one.0);
        }
        id
    }

    /// Notes the keys of a merged chunk's lines that are in overflow shapes. `ids` are those that `merge` returned.
    pub(super) fn keep_overflow_keys(&mut self, chunk_shapes: &ChunkShapes, lines: &ScannedLines, ids: &[ShapeId]) {
        if self.shape_keys.is_none() || self.overflow_keys.len() >= MAX_OVERFLOW_KEYS {
            return;
        }
        let mut known = chunk_shapes.overflow_keys.iter().copied();
        let own =
            lines.iter().filter_map(|line| line.shape).filter(|&own| self.all[ids[own as usize] as usize].is_overflow);
        self.overflow_keys.extend(
            own.map(|own| &chunk_shapes.all[own as usize]).filter_map(|shape| {
                if shape.key == overflow_key(shape.level()) { known.next() } else { Some(shape.key) }
            }),
        );
    }

    /// Adds a shape whose lines were in an overflow shape. Its values are taken to vary, unless it has only one line.
    pub(super) fn promote(
        &mut self,
        chunk_shape: &ChunkShape,
        chunk_shapes: &ChunkShapes,
        lines: &[LineNo],
    ) -> ShapeId {
        let (id, mut shape) = (self.all.len() as ShapeId, Shape::with_texts(chunk_shape, chunk_shapes, lines[0]));
        (shape.count, shape.last) = (lines.len() as u32, lines[lines.len() - 1]);
        shape.varied_slots =
            shape.slots.iter().filter(|_| lines.len() > 1).fold(0, |varied, slot| varied | 1 << slot.0);
        self.all.push(shape);
        self.ids.insert(chunk_shape.key, id);
        self.shape_keys.iter_mut().for_each(|keys| _ = keys.insert(chunk_shape.key));
        id
    }

    /// Wraps shapes from several logs so that they can be grouped together. No chunk can be merged into the result.
    pub fn of(all: Vec<Shape>) -> Self {
        Self { all, ..Self::default() }
    }

    pub fn get(&self, id: ShapeId) -> &Shape {
        &self.all[id as usize]
    }

    /// For each shape that both logs have, yields its id here and its id in `other`.
    pub fn shared_with(&self, other: &Self) -> impl Iterator<Item = [ShapeId; 2]> {
        self.ids.iter().filter_map(|(key, &id)| Some([id, *other.ids.get(key)?]))
    }

    pub fn has_overflowed(&self) -> bool {
        self.all.iter().any(|shape| shape.is_overflow && shape.count > 0)
    }

    /// The log's field keys, in order of first appearance.
    pub fn keys(&self) -> Vec<KeyUse<'_>> {
        let mut keys: Vec<KeyUse> = Vec::new();
        let mut known: HashMap<&str, (usize, Option<u64>)> = HashMap::default();
        for (id, shape) in (0..).zip(&self.all).filter(|(_, shape)| shape.count > 0) {
            for (field, (name, example)) in shape.fields.iter().enumerate() {
                let value = shape.constant_field(field);
                let (at, first_value) = *known.entry(name).or_insert_with(|| {
                    keys.push(KeyUse { name, example, lines: 0, is_constant: true, shapes: Vec::new() });
                    (keys.len() - 1, value)
                });
                let key = &mut keys[at];
                key.is_constant &= value.is_some() && value == first_value;
                if key.shapes.last() != Some(&id) {
                    key.lines += shape.count;
                    key.shapes.push(id);
                }
            }
        }
        keys
    }
}

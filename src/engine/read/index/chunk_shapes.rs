//! The shapes of one chunk. They are stored in a few flat vectors, so that a new shape needs no allocation and a
//! chunk is quick to serialise.

use std::ops::Range;

use foldhash::HashMap;
use logpleat_model::{Level, LineNo};
use serde::{Deserialize, Serialize};

use super::{
    routes::Routes,
    shape::{MAX_MESSAGE_BYTES, MAX_WORDS, ShapeId, ShapeKeys, overflow_key, shaped_words},
};
use crate::read::{
    record::{
        Field, LineKind, Record,
        deciding::{self, DecidingNumbers},
    },
    text::{self, hash},
};

const MAX_FIELDS: usize = 64;
const MAX_FIELD_BYTES: usize = 80;
/// The separator in `ChunkShapes::texts`. This byte never occurs in UTF-8.
const END: u8 = 0xff;
const CACHE_ENTRIES: usize = 2048;

/// A [`Shape`](super::Shape) whose texts and slots lie in its [`ChunkShapes`].
#[derive(Serialize, Deserialize)]
pub struct ChunkShape {
    pub key: u64,
    level: u8,
    pub clipped: bool,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
    /// A bit for each slot whose value varies. It is two words because wasm shifts a `u128` slowly.
    varied_slots: [u64; 2],
    slots: (u32, u32),
    texts: (u32, u32),
}

impl ChunkShape {
    pub fn varied_slots(&self) -> u128 {
        u128::from(self.varied_slots[1]) << 64 | u128::from(self.varied_slots[0])
    }

    pub fn level(&self) -> Option<Level> {
        Level::ALL.get(usize::from(self.level)).copied()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct ChunkShapes {
    pub all: Vec<ChunkShape>,
    slots: Vec<(u8, u64)>,
    #[serde(with = "serde_bytes")]
    texts: Vec<u8>,
    /// The key of each line that is in an overflow shape.
    pub overflow_keys: Vec<u64>,
}

impl ChunkShapes {
    pub fn slots(&self, chunk_shape: &ChunkShape) -> &[(u8, u64)] {
        &self.slots[chunk_shape.slots.0 as usize..chunk_shape.slots.1 as usize]
    }

    /// Yields the shape's call site, its request, its example message, and then each field's key and value.
    pub fn texts(&self, chunk_shape: &ChunkShape) -> impl Iterator<Item = String> {
        let texts = &self.texts[chunk_shape.texts.0 as usize..chunk_shape.texts.1 as usize - 1];
        texts.split(|&byte| byte == END).map(|text| text::decode(text).into_owned())
    }

    fn push_text(&mut self, text: &str, max_bytes: usize) {
        if text.len() <= max_bytes {
            self.texts.extend_from_slice(text.as_bytes());
        } else {
            self.texts.extend(text::shorten(text, max_bytes).into_bytes());
        }
        self.texts.push(END);
    }

    /// Marks the slots in which `values` differ from the shape's first line. `after` is the number of slots that follow
    /// those of `values`.
    #[inline]
    fn mark_varied<'a>(&mut self, id: ShapeId, values: impl ExactSizeIterator<Item = &'a str>, after: usize) {
        let chunk_shape = &mut self.all[id as usize];
        // An overflow shape has no slots.
        if chunk_shape.slots.0 == chunk_shape.slots.1 {
            return;
        }
        let end = chunk_shape.slots.1 as usize - after;
        for (&(slot, first), value) in self.slots[end - values.len()..end].iter().zip(values) {
            let (half, bit) = (&mut chunk_shape.varied_slots[usize::from(slot / 64 % 2)], 1 << (slot % 64));
            if *half & bit == 0 && hash(0, value.as_bytes()) != first {
                *half |= bit;
            }
        }
    }
}

/// A record's shape in its chunk.
#[derive(Clone, Copy)]
pub struct FoundShape {
    pub id: ShapeId,
    /// The key that it has in a table with room for it.
    key: u64,
    pub kind: LineKind,
}

pub struct ChunkShapesBuilder<'r> {
    routes: &'r Routes,
    shape_keys: Option<&'r ShapeKeys>,
    pub chunk_shapes: ChunkShapes,
    ids: HashMap<u64, ShapeId>,
    /// A cache of recent lines' shapes, keyed by a hash of all but the field values. A structured log repeats a few
    /// messages, and the cache saves splitting them into words again.
    cache: Vec<(u64, FoundShape)>,
    masked: Vec<u8>,
    values: Vec<(u8, Range<usize>)>,
}

impl<'r> ChunkShapesBuilder<'r> {
    pub fn new(routes: &'r Routes, shape_keys: Option<&'r ShapeKeys>) -> Self {
        let (chunk_shapes, ids, masked, values) = Default::default();
        Self {
            routes,
            shape_keys,
            chunk_shapes,
            ids,
            cache: vec![(0, FoundShape { id: 0, key: 0, kind: LineKind::Plain }); CACHE_ENTRIES],
            masked,
            values,
        }
    }

    /// Finds or creates the record's shape, and says whether its very message came lately. It counts no line.
    #[inline]
    pub fn add(&mut self, record: &Record, line: LineNo) -> (FoundShape, bool) {
        let fields = &record.fields[..record.fields.len().min(MAX_FIELDS)];
        let level = record.level.map_or(u8::MAX, |level| level as u8);
        let header_hash = self.routes.hash(header_hash(record, fields, level), record);
        let flags = u64::from(record.message.escaped)
            | u64::from(record.has_header()) << 1
            | u64::from(record.is_continuation) << 2;
        let message_hash = hash(header_hash ^ flags << 32, record.message.raw.as_bytes());
        let entry = (message_hash >> 40) as usize % CACHE_ENTRIES;
        let is_repeat = self.cache[entry].0 == message_hash;
        if !is_repeat {
            let kind = LineKind::of(record);
            let (id, key) = self.find(record, fields, (header_hash, level, kind), line);
            self.cache[entry] = (message_hash, FoundShape { id, key, kind });
        }
        let shape = self.cache[entry].1;
        self.chunk_shapes.mark_varied(shape.id, fields.iter().map(|field| field.value.raw), 0);
        (shape, is_repeat)
    }

    #[inline]
    pub fn count(&mut self, FoundShape { id, key, .. }: FoundShape, line: LineNo) {
        let chunk_shape = &mut self.chunk_shapes.all[id as usize];
        (chunk_shape.count, chunk_shape.last) = (chunk_shape.count + 1, line);
        if chunk_shape.key != key {
            self.chunk_shapes.overflow_keys.push(key);
        }
    }

    /// Whether the field at this index has had several values in the shape's lines.
    pub fn field_varies(&self, shape: FoundShape, field: usize) -> bool {
        field < MAX_FIELDS && self.chunk_shapes.all[shape.id as usize].varied_slots() >> (MAX_WORDS + field) & 1 == 1
    }

    /// Returns the key of the shape that the record would have in a table with room for it.
    pub fn key_of(&mut self, record: &Record) -> u64 {
        let (fields, level) =
            (&record.fields[..record.fields.len().min(MAX_FIELDS)], record.level.map_or(u8::MAX, |level| level as u8));
        self.mask(&record.plain_message(), LineKind::of(record));
        hash(self.routes.hash(header_hash(record, fields, level), record), &self.masked)
    }

    /// Finds or creates the record's shape. Returns its id, and the key that it has in a table with room for it.
    #[inline(never)]
    fn find(
        &mut self,
        record: &Record,
        fields: &[Field],
        (header_hash, level, kind): (u64, u8, LineKind),
        line: LineNo,
    ) -> (ShapeId, u64) {
        let message = record.plain_message();
        let shaped = self.mask(&message, kind);
        let (own_key, chunk_shapes) = (hash(header_hash, &self.masked), &mut self.chunk_shapes);
        let overflows = self.shape_keys.is_some_and(|shape_keys| !shape_keys.contains(&own_key));
        let key = if overflows { overflow_key(record.level) } else { own_key };
        let id = *self.ids.entry(key).or_insert(chunk_shapes.all.len() as ShapeId);
        if (id as usize) < chunk_shapes.all.len() {
            chunk_shapes.mark_varied(id, self.values.iter().map(|(_, range)| &message[range.clone()]), fields.len());
            return (id, own_key);
        }
        let (slots, texts) = (chunk_shapes.slots.len() as u32, chunk_shapes.texts.len() as u32);
        let words = self.values.iter().map(|(slot, range)| (*slot, &message[range.clone()]));
        let values = words.chain((MAX_WORDS as u8..).zip(fields.iter().map(|field| field.value.raw)));
        if !overflows {
            chunk_shapes.slots.extend(values.map(|(slot, value)| (slot, hash(0, value.as_bytes()))));
        }
        if self.shape_keys.is_none() {
            chunk_shapes.push_text(record.origin, MAX_FIELD_BYTES);
            chunk_shapes.push_text(&self.routes.label(record), MAX_MESSAGE_BYTES);
            chunk_shapes.push_text(&message[..shaped], MAX_MESSAGE_BYTES);
            for field in fields {
                chunk_shapes.push_text(field.key, MAX_FIELD_BYTES);
                chunk_shapes.push_text(&field.value.text(), MAX_FIELD_BYTES);
            }
        }
        chunk_shapes.all.push(ChunkShape {
            key,
            level,
            clipped: shaped < message.len(),
            count: 0,
            first: line,
            last: line,
            varied_slots: [0; 2],
            slots: (slots, chunk_shapes.slots.len() as u32),
            texts: (texts, chunk_shapes.texts.len() as u32),
        });
        (id, own_key)
    }

    /// Writes the message with its values masked to `masked`, and their ranges to `values`. Returns the bytes consumed.
    fn mask(&mut self, message: &str, kind: LineKind) -> usize {
        let (masked, bytes) = (&mut self.masked, message.as_bytes());
        masked.clear();
        self.values.clear();
        let mut end = 0;
        let (mut count, mut deciding) = (0, DecidingNumbers::default());
        for word in shaped_words(message) {
            push_punctuation(masked, &bytes[end..word.range.start]);
            end = word.range.end;
            let number = deciding.add(&message[word.range.clone()], &message[end..]);
            if !number.is_empty() {
                masked.extend_from_slice(number.as_bytes());
            }
            if word.is_value {
                // A frame may have no name but that of its file.
                if kind.is_frame()
                    && let Some((_, file)) = message[word.range.clone()].rsplit_once('/')
                {
                    masked.extend(file.bytes().take_while(u8::is_ascii_alphabetic));
                }
                masked.push(0xff);
                self.values.push((count, word.range));
            } else {
                masked.extend_from_slice(&bytes[word.range]);
                masked.push(b' ');
            }
            count += 1;
        }
        if usize::from(count) < MAX_WORDS && message.len() <= MAX_MESSAGE_BYTES {
            push_punctuation(masked, &bytes[end..]);
            end = message.len();
        } else if count == 0 {
            end = text::head(message, MAX_FIELD_BYTES).len();
        }
        masked.push(u8::from(end < message.len()));
        end
    }
}

/// Covers the level, the call site, the field keys, and the fields' values that decide the meaning.
#[inline(always)]
fn header_hash(record: &Record, fields: &[Field], level: u8) -> u64 {
    let add = |sum: u64, field: &Field| deciding::hash_field(hash(sum, field.key.as_bytes()), field);
    fields.iter().fold(hash(level.into(), record.origin.as_bytes()), add)
}

/// Leaves white space out, so that indentation and the padding of tables do not count.
#[inline(always)]
fn push_punctuation(masked: &mut Vec<u8>, between_words: &[u8]) {
    for &byte in between_words {
        if !byte.is_ascii_whitespace() {
            masked.push(byte);
        }
    }
}

//! A shape is what is left of a line when its values are masked: level, call site, wording and field keys.
//! It also knows, exactly, which of those values ever differ between its lines.

use foldhash::HashMap;
use logpleat_model::{Level, LineNo};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    record::Record,
    text::{
        self,
        words::{Word, words},
    },
};

pub type ShapeId = u32;

/// Past this many, new shapes share one for their level.
pub const MAX_SHAPES: usize = 50_000;
/// Only the head of a message is shaped, so that long dumps of one kind go together.
const MAX_WORDS: usize = 40;
const MAX_MESSAGE_BYTES: usize = 1024;
const MAX_FIELDS: usize = 64;
const MAX_FIELD_BYTES: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    key: u64,
    pub level: Option<Level>,
    pub origin: String,
    /// The head of its first line's message.
    pub example: String,
    /// The messages go on after `example`.
    pub clipped: bool,
    /// Its first line's fields, with long values shortened.
    pub fields: Vec<(String, String)>,
    pub count: u32,
    pub first: LineNo,
    pub last: LineNo,
    /// A slot is a word's index, or `MAX_WORDS` plus a field's. These are the first line's values, hashed.
    slots: Vec<(u8, u64)>,
    varied_slots: u128,
}

impl Shape {
    pub fn word_varies(&self, word: usize) -> bool {
        self.varied_slots >> word & 1 == 1
    }

    /// A hash of the field's value if all lines have the same one.
    pub fn constant_field(&self, field: usize) -> Option<u64> {
        let slot = self.slots[self.slots.len() - self.fields.len() + field];
        (self.varied_slots >> slot.0 & 1 == 0).then_some(slot.1)
    }

    fn overflow(&self) -> Self {
        Self {
            key: self.level.map_or(0, |level| level as u64 + 1),
            origin: String::new(),
            example: format!(
                "(other messages: the log has over {} kinds)",
                logpleat_model::wording::number(MAX_SHAPES as u64)
            ),
            clipped: false,
            fields: Vec::new(),
            slots: Vec::new(),
            varied_slots: 0,
            ..*self
        }
    }
}

/// The words of a message that its shape takes in.
pub fn shaped_words(message: &str) -> impl Iterator<Item = Word> {
    words(text::head(message, MAX_MESSAGE_BYTES)).take(MAX_WORDS)
}

/// The shapes of one chunk.
#[derive(Default)]
pub struct ShapeCollector {
    shapes: Vec<Shape>,
    ids: HashMap<u64, ShapeId>,
    masked: Vec<u8>,
    values: Vec<(u8, std::ops::Range<usize>)>,
}

impl ShapeCollector {
    pub fn add(&mut self, record: &Record, line: LineNo) -> ShapeId {
        let message = record.plain_message();
        let shaped = self.mask(record, &message);
        let key = xxh3_64(&self.masked);
        let fields = &record.fields[..record.fields.len().min(MAX_FIELDS)];
        let word_values = self.values.iter().map(|(slot, range)| (*slot, &message[range.clone()]));
        let values = word_values.chain((MAX_WORDS as u8..).zip(fields.iter().map(|field| field.value.raw)));

        if let Some(&id) = self.ids.get(&key) {
            let shape = &mut self.shapes[id as usize];
            (shape.count, shape.last) = (shape.count + 1, line);
            for ((slot, value), first) in values.zip(&shape.slots) {
                if shape.varied_slots >> slot & 1 == 0 && xxh3_64(value.as_bytes()) != first.1 {
                    shape.varied_slots |= 1 << slot;
                }
            }
            return id;
        }
        let shorten = |text: &str| text::shorten(text, MAX_FIELD_BYTES);
        self.shapes.push(Shape {
            key,
            level: record.level,
            origin: shorten(record.origin),
            example: message[..shaped].to_owned(),
            clipped: shaped < message.len(),
            fields: fields.iter().map(|field| (shorten(field.key), shorten(&field.value.text()))).collect(),
            count: 1,
            first: line,
            last: line,
            slots: values.map(|(slot, value)| (slot, xxh3_64(value.as_bytes()))).collect(),
            varied_slots: 0,
        });
        let id = self.shapes.len() as ShapeId - 1;
        self.ids.insert(key, id);
        id
    }

    /// Writes the record's shape to `masked` and its values' places to `values`. Gives how much of `message` it took.
    fn mask(&mut self, record: &Record, message: &str) -> usize {
        let (masked, bytes) = (&mut self.masked, message.as_bytes());
        masked.clear();
        self.values.clear();
        let mut end = 0;
        let mut count = 0;
        for word in shaped_words(message) {
            push_punctuation(masked, &bytes[end..word.range.start]);
            end = word.range.end;
            if word.is_value {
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
        masked.extend([0xfe, record.level.map_or(0, |level| level as u8 + 1), u8::from(end < message.len())]);
        masked.extend_from_slice(record.origin.as_bytes());
        for field in record.fields.iter().take(MAX_FIELDS) {
            masked.push(0xfe);
            masked.extend_from_slice(field.key.as_bytes());
        }
        end
    }

    pub fn finish(self) -> Vec<Shape> {
        self.shapes
    }
}

/// Leaves white space out, so that indentation and the padding of tables do not count.
fn push_punctuation(masked: &mut Vec<u8>, between_words: &[u8]) {
    masked.extend(between_words.iter().filter(|byte| !byte.is_ascii_whitespace()));
}

/// How one field is used across a log.
pub struct KeyUse<'a> {
    pub name: &'a str,
    /// Its first value.
    pub example: &'a str,
    pub lines: u32,
    pub is_constant: bool,
    pub shapes: Vec<ShapeId>,
}

/// The shapes of a log, in order of first appearance.
#[derive(Debug, Default)]
pub struct Shapes {
    pub all: Vec<Shape>,
    ids: HashMap<u64, ShapeId>,
}

impl Shapes {
    /// Takes in a shape of the chunk that starts after line `base`.
    pub(super) fn absorb(&mut self, mut shape: Shape, base: LineNo) -> ShapeId {
        if self.all.len() >= MAX_SHAPES && !self.ids.contains_key(&shape.key) {
            shape = shape.overflow();
        }
        let id = *self.ids.entry(shape.key).or_insert(self.all.len() as ShapeId);
        match self.all.get_mut(id as usize) {
            Some(known) => {
                known.count += shape.count;
                known.last = known.last.max(base + shape.last);
                let differing = known.slots.iter().zip(&shape.slots).filter(|(one, other)| one != other);
                known.varied_slots |= differing.fold(shape.varied_slots, |slots, (one, _)| slots | 1 << one.0);
            }
            None => self.all.push(Shape { first: base + shape.first, last: base + shape.last, ..shape }),
        }
        id
    }

    pub fn get(&self, id: ShapeId) -> &Shape {
        &self.all[id as usize]
    }

    /// Whether it stands for all the shapes of its level that came after the cap.
    pub fn is_overflow(id: ShapeId) -> bool {
        id as usize >= MAX_SHAPES
    }

    /// In order of first appearance.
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

//! Finds a field's value in a line without parsing the line.
//!
//! All lines of a shape have the same call site and the same keys. So once one of them has been parsed, the value in the
//! others is a constant of the shape, or follows the key's only occurrence.

use memchr::memmem::Finder;

use crate::read::{
    index::{ShapeId, Shapes},
    record::{FormatId, Record},
};

/// Where the lines of one shape have the value.
#[derive(Clone, Copy, PartialEq)]
enum Location {
    Unknown,
    CallSite,
    /// The shape's field at this position never varies.
    Constant(u8),
    /// After `"key"` and a colon.
    JsonMember,
    /// After `key=`.
    Pair,
}

pub struct FieldLocator {
    pub key: String,
    member_name: Finder<'static>,
    pair_start: Finder<'static>,
    /// Indexed by shape.
    locations: Vec<Location>,
}

impl FieldLocator {
    pub fn new(key: &str) -> Self {
        let finder = |text: String| Finder::new(&text).into_owned();
        let (member_name, pair_start) = (finder(format!("\"{key}\"")), finder(format!("{key}=")));
        Self { key: key.to_owned(), member_name, pair_start, locations: Vec::new() }
    }

    /// Returns `None` if the line has to be parsed. It must have no terminal escape sequences.
    pub fn locate<'a>(&self, shapes: &'a Shapes, shape: ShapeId, line: &'a [u8]) -> Option<&'a str> {
        match *self.locations.get(shape as usize)? {
            Location::Unknown => None,
            Location::CallSite => Some(&shapes.get(shape).origin),
            Location::Constant(at) => Some(&shapes.get(shape).fields[usize::from(at)].1),
            Location::JsonMember => {
                let rest = after_only(&self.member_name, line)?.strip_prefix(b":")?.trim_ascii_start();
                simple_value(rest).filter(|(_, after)| matches!(after, [b',' | b'}', ..])).map(|(value, _)| value)
            }
            Location::Pair => {
                let rest = after_only(&self.pair_start, line)?;
                simple_value(rest).filter(|(_, after)| matches!(after, [] | [b' ', ..])).map(|(value, _)| value)
            }
        }
    }

    /// Notes where the lines of `id` have the value. `record` is one of them, and parsing its `line` gave `value`.
    pub fn learn(&mut self, shapes: &Shapes, id: ShapeId, record: &Record, line: &str, value: &str) {
        let (shape, at) = (shapes.get(id), id as usize);
        self.locations.resize(shapes.all.len(), Location::Unknown);
        if shape.is_overflow || self.locations[at] != Location::Unknown {
            return;
        }
        // A format may supply a key that is not in the line, as an access log's does.
        let is_written = |key: &str| key == self.key && line.as_bytes().as_ptr_range().contains(&key.as_ptr());
        self.locations[at] = match record.fields.iter().position(|field| field.key.eq_ignore_ascii_case(&self.key)) {
            None if self.key == "caller" && !value.is_empty() && !shape.clipped => Location::CallSite,
            Some(field) if field >= shape.fields.len() => return,
            Some(field) if shape.constant_field(field).is_some() => Location::Constant(field as u8),
            Some(field) if is_written(record.fields[field].key) && record.format == FormatId::Json => {
                Location::JsonMember
            }
            Some(field) if is_written(record.fields[field].key) => Location::Pair,
            _ => return,
        };
        if self.locate(shapes, id, line.as_bytes()) != Some(value) {
            self.locations[at] = Location::Unknown;
        }
    }
}

/// Returns what follows the text that `finder` looks for, if `line` has it exactly once.
fn after_only<'a>(finder: &Finder, line: &'a [u8]) -> Option<&'a [u8]> {
    let rest = &line[finder.find(line)? + finder.needle().len()..];
    finder.find(rest).is_none().then_some(rest)
}

/// Splits off a value that every format reads alike: a word, or quoted text with nothing that could be an escape.
fn simple_value(text: &[u8]) -> Option<(&str, &[u8])> {
    let (value, rest) = match text.strip_prefix(b"\"") {
        Some(body) => {
            let (value, rest) = body.split_at(body.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'&'))?);
            (value, rest.strip_prefix(b"\"")?)
        }
        None => {
            let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-'..=b':' | b'_' | 0x80..);
            Some(text.split_at(text.iter().take_while(is_in_word).count())).filter(|(word, _)| !word.is_empty())?
        }
    };
    Some((str::from_utf8(value).ok()?, rest))
}

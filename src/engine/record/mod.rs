//! Reads a line: peels its wrappers, then finds its format, time, level, message and fields. Parsing cannot fail; a
//! line that nothing understands is a text line.

mod custom;
mod format;
mod infer;
mod join;
mod keys;
mod kind;
mod level;
mod line_buffer;
mod nested;
mod pairs;
mod parser;
mod table;
pub mod time;
mod wrapper;

use std::borrow::Cow;

use logpleat_model::Level;
use smallvec::SmallVec;

pub use format::{FormatId, junit::attribute as xml_attribute};
pub use join::{Joined, OpenConstruct};
pub use kind::LineKind;
pub use line_buffer::LineBuffer;
pub use nested::ValueNode;
pub use pairs::Value;
pub use parser::RecordParser;
use time::Timestamp;
pub use wrapper::{
    WrapperSet,
    merged::{FILE_KEY, LINE_KEY},
};

use crate::text::escapes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub key: &'a str,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    pub format: FormatId,
    pub wrappers: WrapperSet,
    pub time: Option<Timestamp>,
    pub level: Option<Level>,
    /// The call site, such as `server.go:41`.
    pub origin: &'a str,
    /// The pod, unit or the like that it came from. It is among the fields too.
    pub source: &'a str,
    /// In a merge, its file's number from 1; otherwise 0.
    pub file: u16,
    pub message: Value<'a>,
    pub fields: SmallVec<[Field<'a>; 8]>,
    /// What lay inside the wrappers, with any progress that a carriage return overwrote.
    pub body: &'a str,
    /// How the next lines may complete it.
    pub open: Option<OpenConstruct>,
    /// Its header says that it goes with the record before.
    pub is_continuation: bool,
    /// Its message is a line in its own right.
    is_envelope: bool,
}

impl<'a> Record<'a> {
    /// Whether a logger wrote what lies inside the wrappers.
    pub fn has_header(&self) -> bool {
        self.format != FormatId::TEXT
    }

    /// Its message as it is shown, less the colours.
    pub fn plain_message(&self) -> Cow<'a, str> {
        match self.message.text() {
            Cow::Owned(text) => escapes::strip(&text).into_owned().into(),
            borrowed => borrowed,
        }
    }

    /// A header so short that it is part of what a tool said, such as `error: `. Otherwise empty.
    pub fn short_header(&self) -> &'a str {
        const MAX_BYTES: usize = 12;
        let header = self.body.trim_end().strip_suffix(self.message.raw.trim_end());
        header.filter(|header| header.len() <= MAX_BYTES && !header.contains(['#', '\r'])).unwrap_or_default()
    }

    /// In a merge, its file's name and its own line number there.
    pub fn provenance(&self) -> Option<[&'a str; 2]> {
        let last = |key: &str| self.fields.iter().rfind(|field| field.key == key).map_or("", |field| field.value.raw);
        (self.file > 0).then(|| [FILE_KEY, LINE_KEY].map(last))
    }

    pub fn is_blank(&self) -> bool {
        !self.has_header() && self.message.raw.trim_ascii().is_empty()
    }

    /// Leaves out the dash that stands for no value.
    fn add(&mut self, key: &'a str, value: &'a str) {
        if !value.is_empty() && value != "-" {
            self.fields.push(Field { key, value: Value::plain(value) });
        }
    }

    fn add_source(&mut self, key: &'a str, value: &'a str) {
        self.add(key, value);
        self.source = value;
    }

    /// Adds what the layers around it know. A wrapper's clock is trusted first, being the same for every line, unless
    /// it is a syslog one and the line's own says the same more exactly.
    fn wrap_in(&mut self, outer: &mut Self) {
        let is_merged = outer.file > 0;
        let is_better = |own: &Timestamp, outer: &Timestamp| match outer.day {
            _ if is_merged => false,
            time::Day::Yearless { .. } => own.has_day() && (own.zone.is_some() || own.agrees_with(outer)),
            day => day == time::Day::Uptime && own.has_day(),
        };
        self.time = self.time.filter(|own| outer.time.is_none_or(|outer| is_better(own, &outer))).or(outer.time);
        (self.level, self.file) = (self.level.or(outer.level), if is_merged { outer.file } else { self.file });
        self.wrappers = self.wrappers.union(outer.wrappers);
        self.open = outer.open.or(self.open);
        if !outer.source.is_empty() {
            self.source = outer.source;
        }
        if !outer.fields.is_empty() {
            self.fields.extend(outer.fields.drain(..));
        }
    }

    /// Hands what a wrapper can know to `outer`, and is left empty.
    fn move_out(&mut self, outer: &mut Self) {
        self.wrap_in(outer);
        (outer.time, outer.level, outer.wrappers) = (self.time, self.level, self.wrappers);
        (outer.open, outer.source, outer.file) = (self.open, self.source, self.file);
        if !self.fields.is_empty() {
            outer.fields.extend(self.fields.drain(..));
        }
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests;

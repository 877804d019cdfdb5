//! Parses one line into a [`Record`]: its time, level, message and fields.
//!
//! [`RecordParser`] first removes the layers that runtimes, collectors and CI systems put around a line (`layers`), and
//! then tries each format in turn (`format/`). Parsing cannot fail: a line that no format accepts is plain text.

pub mod batch;
mod custom;
pub mod deciding;
mod format;
mod infer;
mod join;
mod keys;
mod kind;
mod layers;
mod level;
mod level_scale;
mod line_buffer;
mod line_start;
mod nested;
mod pairs;
mod parser;
mod request;
mod stencil;
mod table;
pub mod time;
mod wrapper;

use std::borrow::Cow;

use enumset::EnumSet;
use logpleat_model::Level;
use smallvec::SmallVec;

pub use custom::UserOption;
pub use deciding::error_field;
pub use format::{FormatId, ci_command::teamcity_attribute, junit::attribute as xml_attribute};
pub use join::{Joined, OpenConstruct, partial_content};
pub use kind::{LineKind, starts_crash};
pub use line_buffer::LineBuffer;
use line_start::LineStart;
pub use nested::ValueNode;
pub use pairs::Value;
pub use parser::RecordParser;
pub use request::{REQUEST_KEYS, may_be_request, route_segments};
pub use stencil::{Stencil, range_in};
pub use table::cells;
use time::Timestamp;
pub use wrapper::{
    WrapperSet,
    merged::{FILE_KEY, LINE_KEY},
};

use crate::read::text::{escapes, shorten};

const SHORT_HEADER_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub key: &'a str,
    pub value: Value<'a>,
}

/// One parsed line. Its texts borrow from the [`LineBuffer`].
#[derive(Clone, Debug, Default)]
pub struct Record<'a> {
    pub format: FormatId,
    pub wrappers: WrapperSet,
    pub time: Option<Timestamp>,
    /// The text of the time, if the keys or the places of the header's parts gave them, and no look at other values.
    time_text: &'a str,
    pub level: Option<Level>,
    /// The call site, such as `server.go:41`.
    pub origin: &'a str,
    /// The pod, unit or service that wrote the line. It is among the fields too.
    pub source: &'a str,
    /// In a merged log, the number of the line's file, from 1. Otherwise 0.
    pub file: u16,
    pub message: Value<'a>,
    pub fields: SmallVec<[Field<'a>; 8]>,
    /// The text inside the wrappers, including any that a carriage return overwrote.
    pub body: &'a str,
    /// Set if the line is unfinished, and the next lines may complete it.
    pub open: Option<OpenConstruct>,
    /// The header marks the line as part of the previous record, as PostgreSQL's `DETAIL:` does.
    pub is_continuation: bool,
    /// The message is a whole line of another log, as in Docker's JSON files, and is parsed again.
    is_envelope: bool,
    /// A key named the message, even if its value was empty.
    has_message_key: bool,
    /// A number under a level's key. It gives the level only if no other key has the level's name.
    pub numeric_level: Option<Field<'a>>,
    /// The user's options that gave a part of this record.
    pub used_options: EnumSet<UserOption>,
}

impl<'a> Record<'a> {
    /// Whether the text inside the wrappers has a logger's header.
    pub fn has_header(&self) -> bool {
        self.format != FormatId::Text
    }

    /// The message, unescaped and without colour codes.
    pub fn plain_message(&self) -> Cow<'a, str> {
        match self.message.text() {
            Cow::Owned(text) => escapes::strip(&text).into_owned().into(),
            borrowed => borrowed,
        }
    }

    /// The message with the field that holds its error, or with all fields if there is no message. Indentation is kept.
    pub fn message_with_error(&self) -> String {
        const MAX_BYTES: usize = 4000;
        let message = self.plain_message();
        // Some loggers give an error's text as the message, and the error again as an object.
        let repeats_message = |value: &str| !message.is_empty() && value.starts_with('{') && value.contains(&*message);
        self.fields
            .iter()
            .filter(|field| is_quoted_with(&message, field.key) && !repeats_message(field.value.raw))
            .fold(shorten(message.trim_end(), MAX_BYTES), |text, field| {
                format!("{text} {}={}", field.key, shorten(&field.value.text(), MAX_BYTES))
            })
    }

    /// The header, if it is short enough to be quoted with the message, such as `error: `. Otherwise empty.
    pub fn short_header(&self) -> &'a str {
        let header = self.body.trim_end().strip_suffix(self.message.raw.trim_end());
        header.filter(|header| header.len() <= SHORT_HEADER_BYTES && !header.contains(['#', '\r'])).unwrap_or_default()
    }

    /// Whether the line has more beside its message than a level.
    pub fn has_long_header(&self) -> bool {
        self.body.trim_end().len() > self.message.raw.len() + SHORT_HEADER_BYTES
    }

    /// In a merged log, the name of the line's file and its line number there.
    pub fn provenance(&self) -> Option<[&'a str; 2]> {
        let last = |key: &str| self.fields.iter().rfind(|field| field.key == key).map_or("", |field| field.value.raw);
        (self.file > 0).then(|| [FILE_KEY, LINE_KEY].map(last))
    }

    pub fn is_blank(&self) -> bool {
        !self.has_header() && self.message.raw.trim_ascii().is_empty()
    }

    /// Adds a field, unless its value is empty or the `-` that stands for no value.
    fn add(&mut self, key: &'a str, value: &'a str) {
        if !value.is_empty() && value != "-" {
            self.fields.push(Field { key, value: Value::plain(value) });
        }
    }

    fn add_source(&mut self, key: &'a str, value: &'a str) {
        self.add(key, value);
        self.source = value;
    }

    /// Merges in what the wrappers gave. A wrapper's time wins, because one clock then serves every line. The exception
    /// is a syslog time or an uptime, where the line's own time may be more exact.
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
        (self.open, self.used_options) = (outer.open.or(self.open), self.used_options | outer.used_options);
        if !outer.source.is_empty() {
            self.source = outer.source;
        }
        if !outer.fields.is_empty() {
            self.fields.extend(outer.fields.drain(..));
        }
    }

    /// Moves this layer's time, level and fields to `outer`, and resets `self` for the next layer.
    fn move_out(&mut self, outer: &mut Self) {
        self.wrap_in(outer);
        (outer.time, outer.level, outer.wrappers) = (self.time, self.level, self.wrappers);
        (outer.open, outer.source, outer.file, outer.used_options) =
            (self.open, self.source, self.file, self.used_options);
        if !self.fields.is_empty() {
            outer.fields.extend(self.fields.drain(..));
        }
        *self = Self::default();
    }
}

/// Whether [`Record::message_with_error`] includes the field with this key.
pub fn is_quoted_with(message: &str, key: &str) -> bool {
    message.is_empty() || crate::read::text::english::key_ends_in(key, "err error reason exception")
}

#[cfg(test)]
mod tests;

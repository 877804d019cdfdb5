//! Takes a line apart from the outside in, down to the record that the program wrote.
//!
//! A layer is a prefix from `wrapper`, an envelope whose message is a line of another log, or a logger that relays
//! another's record. What a layer says becomes the record's fields, so later stages get one message.

use std::borrow::Cow;

use super::{
    LineBuffer, LineStart, Record, Value, WrapperSet,
    format::{self, FormatId},
    level,
    parser::{NO_BREAK_SPACES, ParseContext},
    wrapper::{self, WrapperId},
};
use crate::read::text::escapes;

/// A line may have seven layers around it, and is itself the last.
const MAX_LAYERS: usize = 8;

pub fn read<'a>(line: &'a LineBuffer, record: &mut Record<'a>, mut context: ParseContext<'a>) {
    let (parser, mut outer, mut text) = (context.parser, Record::default(), line.plain());
    wrapper::buildkite::peel(&line.written, &mut outer);
    if parser.has_no_break_spaces && text.contains(NO_BREAK_SPACES) {
        text = line.keep(text.replace(NO_BREAK_SPACES, " ").into()).unwrap_or(text);
    }
    text = parser.unquote(text);
    for layer in 1..=MAX_LAYERS {
        let (start, is_last) = (LineStart::of(text), layer == MAX_LAYERS);
        let is_custom = parser.custom.as_ref().is_some_and(|custom| custom.matches(text));
        let peeled = if is_last || is_custom { None } else { wrapper::peel(text, start, record, &context) };
        let (inside, id) = match peeled {
            Some(peeled) => peeled,
            None => {
                read_redrawn(text, start, record, &context);
                let Some(opened) = (!is_last).then(|| open(record, line, &context)).flatten() else { break };
                opened
            }
        };
        record.wrappers = WrapperSet::only(id);
        (text, context) = (inside, context.inside(id, record));
        record.move_out(&mut outer);
    }
    if outer.wrappers != WrapperSet::default() {
        record.wrap_in(&mut outer);
    }
    if let Some(format) = &parser.time_format {
        format.apply(line.plain(), record);
    }
}

impl ParseContext<'_> {
    /// The context of the text inside a wrapper, which has filled `record`.
    pub(super) fn inside(&self, wrapper: WrapperId, record: &Record) -> Self {
        let after_time = match wrapper {
            WrapperId::Timestamp | WrapperId::GitLab => true,
            WrapperId::Columns => record.time.is_some() && record.source.is_empty(),
            _ => false,
        };
        Self { parser: self.parser, after_time, outer: self.outer.union(WrapperSet::only(wrapper)) }
    }

    /// Whether the text came out of another record's message, and so is no row of the log's table.
    pub fn in_envelope(&self) -> bool {
        [WrapperId::JsonEnvelope, WrapperId::TableEnvelope, WrapperId::Relay].iter().any(|&id| self.outer.contains(id))
    }
}

/// Returns the record's message if that is a line of another log.
fn open<'a>(record: &mut Record<'a>, line: &'a LineBuffer, context: &ParseContext<'a>) -> Option<(&'a str, WrapperId)> {
    // A collector such as CloudWatch gives no level, and puts the program's whole line in the message.
    let is_collected = record.format == FormatId::Json && record.level.is_none() && record.has_message_key;
    if !(record.is_envelope || is_collected) {
        (record.time.is_some() && may_start_record(record.message.raw)).then_some(())?;
        let inside = unescaped_message(record, line)?;
        return whole_record(inside, &context.inside(WrapperId::Relay, record)).map(|_| (inside, WrapperId::Relay));
    }
    let (inside, id) = (unescaped_message(record, line)?, WrapperId::envelope(record.format));
    if (record.level.is_some() || !record.is_envelope) && !has_header(inside, &context.inside(id, record)) {
        record.message = Value::plain(inside);
        return None;
    }
    Some((inside, id))
}

fn unescaped_message<'a>(record: &Record<'a>, line: &'a LineBuffer) -> Option<&'a str> {
    let inside = match record.message.text() {
        Cow::Owned(inside) => escapes::strip(&inside).into_owned().into(),
        borrowed => borrowed,
    };
    line.keep(inside).map(|inside| inside.trim_end_matches(['\n', '\r']))
}

/// A quick test for the start of JSON, klog, logfmt or a date. It spares nearly every message a second parse.
#[inline]
fn may_start_record(text: &str) -> bool {
    match text.as_bytes() {
        [b'{', b'"' | b'\\', ..] | [b'I' | b'W' | b'E' | b'F', b'0' | b'1', b'0'..=b'9', ..] => true,
        [b'2', b'0', _, _, b'-' | b'/', ..] | [b'[', b'2', b'0', _, _, b'-' | b'/', ..] => true,
        _ => text.starts_with("time=") || text.starts_with("ts=") || text.starts_with("level="),
    }
}

/// Parses the text inside the wrappers. If carriage returns redrew it, the message is the last state, and the header
/// may come from the first.
fn read_redrawn<'a>(text: &'a str, start: LineStart, record: &mut Record<'a>, context: &ParseContext<'a>) {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        format::read(text, start, record, context);
    } else {
        let mut states = text.split('\r').filter(|state| !state.trim_ascii().is_empty());
        let (last, first) = (states.next_back().unwrap_or_default(), states.next());
        format::read(last, LineStart::of(last), record, context);
        if let Some(first) = first
            && record.format == FormatId::Text
        {
            *record = Record::default();
            format::read(first, LineStart::of(first), record, context);
            record.message = Value::plain(last);
        }
    }
    record.body = text;
}

fn has_header<'a>(text: &'a str, context: &ParseContext<'a>) -> bool {
    let (mut record, start) = (Record::default(), LineStart::of(text));
    wrapper::peel(text, start, &mut record, context).is_some() || {
        format::read(text, start, &mut record, context);
        record.has_header()
    }
}

/// Returns the format of a text that is beyond doubt a record by itself, and not the rest of another's line.
pub fn whole_record<'a>(text: &'a str, context: &ParseContext<'a>) -> Option<FormatId> {
    let (mut outer, mut record) = (Record::default(), Record::default());
    let (text, context) = match wrapper::peel(text, LineStart::of(text), &mut outer, context) {
        Some((inside, id @ (WrapperId::Timestamp | WrapperId::Cri))) => (inside, &context.inside(id, &outer)),
        _ => (text, context),
    };
    format::read(text, LineStart::of(text), &mut record, context);
    let (has_level, has_message) = (record.level.is_some() || record.numeric_level.is_some(), record.has_message_key);
    let is_whole = match record.format {
        FormatId::Text | FormatId::CiCommand | FormatId::Junit | FormatId::Dmesg | FormatId::Table => false,
        FormatId::Json => {
            record.is_envelope
                || [has_level, has_message, record.time.is_some()].into_iter().filter(|&has| has).count() >= 2
        }
        FormatId::Logfmt => has_level && (has_message || record.time.is_some()),
        FormatId::Header | FormatId::Inferred => {
            has_level && (record.time.is_some() || context.after_time && outer.time.is_some())
        }
        _ => true,
    };
    is_whole.then_some(record.format)
}

/// Whether the text has a time in its header, or is a service's line.
pub fn is_logged_line<'a>(text: &'a str, context: &ParseContext<'a>) -> bool {
    let mut record = Record::default();
    format::read(text, LineStart::of(text), &mut record, context);
    record.time.is_some() || wrapper::service(text).is_some_and(|(name, _)| level::from_name(name).is_none())
}

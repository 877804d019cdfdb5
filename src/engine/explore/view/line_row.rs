//! Builds the row of one line. A line that is too long for a row is clipped so that a search hit stays visible.

use logpleat_model::{LineNo, LineRow, Provenance, SortOn, Style, StyledText, View};

use super::{
    LogRef,
    styled_line::{ClipLengths, StyledLine},
};
use crate::{
    explore::query::{Search, field_value},
    read::{
        index::{LineReader, PARSE_LIMIT},
        record::{FILE_KEY, LINE_KEY, LineBuffer, Record, error_field},
        source::ReadError,
        text::{self, escapes},
    },
};

/// No screen shows more of a message on one line.
pub const PARSED_CLIP: ClipLengths = ClipLengths { head: 400, tail: 56 };
/// A row that wraps to more than this would fill the screen. The details have the rest.
const WRAPPED_CLIP: ClipLengths = ClipLengths { head: 1700, tail: 400 };
const RAW_CLIP: ClipLengths = ClipLengths { head: 9000, tail: 1000 };
/// A hit that ends beyond this byte of a message may be off the screen.
const VISIBLE_BYTES: usize = 72;
const BYTES_BEFORE_HIT: usize = 24;
const MAX_FIELDS: usize = 16;
const MAX_VALUE_BYTES: usize = 160;

pub fn raw(reader: &mut LineReader, line: LineNo, search: Option<&Search>) -> Result<LineRow, ReadError> {
    let whole = StyledLine::of(reader.index, line, &LineBuffer::decode(reader.head(line, PARSE_LIMIT)?));
    let text = clip_to_hit(&whole, reader, line, search, RAW_CLIP, RAW_CLIP.head)?;
    Ok(LineRow { text, ..LineRow::default() })
}

pub fn parsed(
    log_ref: LogRef,
    reader: &mut LineReader,
    line: LineNo,
    search: Option<&Search>,
    view: &View,
) -> Result<LineRow, ReadError> {
    let common = log_ref.analysis.map_or(&[][..], |analysis| &analysis.overview.common_fields);
    let (index, whole) = (reader.index, reader.line(line)?.into_owned());
    let record = index.profile.parser.parse(&whole);
    let message = StyledLine::of(index, line, &whole).message(&whole, &record);
    let mut text = clip_to_hit(&message, reader, line, search, PARSED_CLIP, VISIBLE_BYTES)?;
    let mut wrapped = clip_to_hit(&message, reader, line, search, WRAPPED_CLIP, WRAPPED_CLIP.head)?;
    text.iter_mut().chain(&mut wrapped).for_each(|run| run.text = text::on_one_line(&run.text));

    let is_hit =
        |(key, value): &(String, String)| search.is_some_and(|search| search.find(&format!("{key}={value}")).is_some());
    let mut fields = fields(&record);
    fields.retain(|field| is_hit(field) || !common.iter().any(|common| common.0 == field.0));
    fields.retain(|field| !view.columns.contains(&field.0));
    let file = provenance(&record);
    fields.retain(|field| file.is_none() || ![FILE_KEY, LINE_KEY].contains(&field.0.as_str()));
    // A source (such as a pod) that varies between lines is shown before the message, not as a field.
    let source =
        fields.iter().rposition(|field| field.1 == record.source && !is_hit(field)).map(|at| fields.remove(at).1);
    // A continuation line does not repeat the fields of its record's first line.
    fields.retain(|field| is_hit(field) || !index.columns.continues(line));
    if search.is_some_and(|search| search.find(&message.text).is_none()) {
        // A long message would push the field that matched off the screen.
        if fields.iter().any(is_hit) && message.text.len() > VISIBLE_BYTES {
            text = vec![StyledText::new(
                text::on_one_line(&text::shorten(&message.text, VISIBLE_BYTES / 2)),
                Style::PLAIN,
            )];
        }
        fields.sort_on(|field| !is_hit(field));
    }
    let (origin, source) = (text::shorten(record.origin, 60), text::shorten(&source.unwrap_or_default(), 60));
    let cell = |key: &String| {
        let value = field_value(reader, log_ref.analysis, line, key)?.unwrap_or_default();
        Ok(text::on_one_line(&text::shorten(&value, MAX_VALUE_BYTES)))
    };
    let cells = view.columns.iter().map(cell).collect::<Result<_, ReadError>>()?;
    let whole_text = (wrapped != text).then_some(wrapped);
    Ok(LineRow { text, whole_text, fields: shorten_fields(fields), origin, source, file, cells, ..LineRow::default() })
}

pub fn provenance(record: &Record) -> Option<Provenance> {
    let [name, line] = record.provenance()?.map(|part| text::shorten(part, MAX_VALUE_BYTES));
    Some(Provenance { file: record.file, name, line })
}

/// The record's message on one line of at most about `bytes`.
pub fn message(record: &Record, bytes: usize) -> String {
    text::on_one_line(&text::shorten(record.plain_message().trim(), bytes))
}

pub fn fields(record: &Record) -> Vec<(String, String)> {
    record.fields.iter().map(|field| (field.key.to_owned(), escapes::strip(&field.value.text()).into_owned())).collect()
}

pub fn shorten_fields(fields: Vec<(String, String)>) -> Vec<(String, String)> {
    let shorten = |text: &str, bytes| text::on_one_line(&text::shorten(text, bytes));
    let shorten = |(key, value): (String, String)| {
        // An error's reason comes at its end.
        let bytes = if error_field(&key, &value) { WRAPPED_CLIP.head } else { MAX_VALUE_BYTES };
        (shorten(&key, MAX_VALUE_BYTES), shorten(&value, bytes))
    };
    fields.into_iter().take(MAX_FIELDS).map(shorten).collect()
}

fn clip_to_hit(
    styled: &StyledLine,
    reader: &mut LineReader,
    line: LineNo,
    search: Option<&Search>,
    keep: ClipLengths,
    visible_bytes: usize,
) -> Result<Vec<StyledText>, ReadError> {
    let around = ClipLengths { head: visible_bytes / 3, tail: keep.head };
    match search.map(|search| (search.find(&styled.text), search.long_line_hit(line))) {
        Some((Some(hit), _)) if hit.end > visible_bytes && hit.start > around.head + BYTES_BEFORE_HIT => {
            Ok(styled.head_and_range(around.head, hit.start - BYTES_BEFORE_HIT..hit.start + around.tail))
        }
        Some((None, Some(offset))) => {
            styled.head_and_source(reader, around, offset.saturating_sub(BYTES_BEFORE_HIT as u64))
        }
        _ => styled.clip(reader, keep),
    }
}

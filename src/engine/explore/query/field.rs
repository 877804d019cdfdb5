//! Looks up the value that a key has on a line, for a query's field test or a column.

use std::borrow::Cow;

use logpleat_model::{ErrorGroup, LineNo};

use crate::{
    analysis::Analysis,
    read::{
        index::{Index, LineReader},
        record::Record,
        source::ReadError,
    },
};

/// Returns the value of `key` on `line`.
///
/// A key such as `$2` names the second variable part of the message. `$error` is the first line of the record's
/// group of errors. Neither has a value until the log is analysed.
pub fn field_value(
    reader: &mut LineReader,
    analysis: Option<&Analysis>,
    line: LineNo,
    key: &str,
) -> Result<Option<String>, ReadError> {
    let index = reader.index;
    if key == ErrorGroup::QUERY_KEY {
        return Ok(error_group(index, analysis, line));
    }
    let text = reader.line(line)?;
    Ok(value_in_record(index, analysis, line, &index.profile.parser.parse(&text), text.plain(), key)
        .map(Cow::into_owned))
}

fn error_group(index: &Index, analysis: Option<&Analysis>, line: LineNo) -> Option<String> {
    Some(analysis?.errors.of(index, line)?.first.to_string())
}

/// Like [`field_value`], for a line that has been parsed from `text`.
pub fn value_in_record<'a>(
    index: &Index,
    analysis: Option<&Analysis>,
    line: LineNo,
    record: &Record<'a>,
    text: &str,
    key: &str,
) -> Option<Cow<'a, str>> {
    let variable_part = |number: usize| {
        let (message, shape) = (record.plain_message(), index.columns.record_shape(line)?);
        let range = analysis?.patterns.places(shape, &message).get(number.checked_sub(1)?)?.clone();
        Some(message[range].to_owned().into())
    };
    match key.strip_prefix('$').and_then(|number| number.parse().ok()) {
        Some(number) => variable_part(number),
        None if key == ErrorGroup::QUERY_KEY => error_group(index, analysis, line).map(Cow::from),
        None => record.look_up(key, text),
    }
}

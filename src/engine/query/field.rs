//! Looks up the value that a key has on a line, for a query's field test or a column.

use logpleat_model::{ErrorGroup, LineNo};

use crate::{analysis::Analysis, index::LineReader, source::ReadError};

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
        let group = analysis.and_then(|analysis| analysis.errors.of(index, line));
        return Ok(group.map(|group| group.first.to_string()));
    }
    let text = reader.line(line)?;
    let record = index.profile.parser.parse(&text);
    let variable_part = |number: usize| {
        let (message, shape) = (record.plain_message(), index.columns.record_shape(line)?);
        let range = analysis?.patterns.places(shape, &message).get(number.checked_sub(1)?)?.clone();
        Some(message[range].to_owned())
    };
    Ok(match key.strip_prefix('$').and_then(|number| number.parse().ok()) {
        Some(number) => variable_part(number),
        None => record.look_up(key, text.plain()),
    })
}

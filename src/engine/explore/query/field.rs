//! Looks up the value that a key has on a line, for a query's field test or a column.

use std::borrow::Cow;

use logpleat_model::{ErrorGroup, FieldTest, LineNo, Query, StyledText, Term};

use crate::{
    analysis::Analysis,
    read::{
        index::{Index, LineReader, Shape},
        record::Record,
        source::ReadError,
    },
};

/// A key's values are looked at for this many shapes, to see whether they have a unit.
const MAX_UNIT_SAMPLES: usize = 10;

/// Returns the value of `key` on `line`.
///
/// A key such as `$2` names the second variable part of the message. `$error` is the first line of the record's
/// group of errors, `$cause` is that group's title, and `$like` is the first message of the record's pattern. None has a
/// value until the log is analysed.
pub fn field_value(
    reader: &mut LineReader,
    analysis: Option<&Analysis>,
    line: LineNo,
    key: &str,
) -> Result<Option<String>, ReadError> {
    let index = reader.index;
    if is_of_analysis(key) {
        return Ok(analysed_value(index, analysis, line, key));
    }
    let text = reader.line(line)?;
    Ok(value_in_record(index, analysis, line, &index.profile.parser.parse(&text), text.plain(), key)
        .map(Cow::into_owned))
}

/// Returns the value that a test compares. For a duration, it has the unit that the log's format defines.
pub fn tested_value(
    reader: &mut LineReader,
    analysis: Option<&Analysis>,
    line: LineNo,
    test: &FieldTest,
) -> Result<Option<String>, ReadError> {
    match field_value(reader, analysis, line, &test.key)? {
        Some(value) if test.assumes_unit(&value) => {
            reader.with_record(line, |record| Some(record.with_unit(&test.key, value)))
        }
        value => Ok(value),
    }
}

/// Says so if the query compares a duration with numbers whose unit the log does not give.
pub fn unit_note(query: &Query, index: &Index) -> Option<String> {
    let mut reader = index.reader();
    query.terms.iter().find_map(|term| {
        let Term::Field(test) = term else { return None };
        let has_key = |shape: &&Shape| {
            shape.fields.iter().any(|(key, _)| key.eq_ignore_ascii_case(&test.key)) || (test.key == "took" && shape.may_be_request())
        };
        let shapes = index.shapes.all.iter().filter(|shape| test.is_of_duration() && shape.count > 0).filter(has_key);
        let mut values = shapes.take(MAX_UNIT_SAMPLES).filter_map(|shape| tested_value(&mut reader, None, shape.first, test).ok()?);
        values.any(|value| test.assumes_unit(&value)).then(|| {
            format!("The log gives no unit for “{}”, so it was taken as milliseconds. If that is wrong, compare with a bare number.", test.key)
        })
    })
}

fn is_of_analysis(key: &str) -> bool {
    [ErrorGroup::QUERY_KEY, Query::CAUSE_KEY, Query::PATTERN_KEY].contains(&key)
}

fn analysed_value(index: &Index, analysis: Option<&Analysis>, line: LineNo, key: &str) -> Option<String> {
    let Analysis { patterns, errors, overview, .. } = analysis?;
    if key == Query::PATTERN_KEY {
        return Some(StyledText::plain_text(&patterns.example(patterns.of_line(index, line)?, &index.shapes)));
    }
    let first = errors.of(index, line)?.first;
    let title = || overview.errors.iter().find(|group| group.first == first).map(|group| group.title.clone());
    if key == Query::CAUSE_KEY { title() } else { Some(first.to_string()) }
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
        None if is_of_analysis(key) => analysed_value(index, analysis, line, key).map(Cow::from),
        None => record.look_up(key, text),
    }
}

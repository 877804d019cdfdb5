//! Finds the values that a pipeline's keys have in a record.

use std::borrow::Cow;

use logpleat_model::LineNo;
use smallvec::SmallVec;

use super::locator::FieldLocator;
use crate::{
    explore::{query::value_in_record, view::LogRef},
    read::{
        index::{LineFlag, LineReader, PARSE_LIMIT},
        source::ReadError,
    },
};

const MAX_PATTERN_BYTES: usize = 200;

/// A record's value for each key, in the order of the keys.
pub type KeyValues<'a> = SmallVec<[Option<Cow<'a, str>>; 4]>;

enum KeySource {
    Level,
    Pattern,
    /// Whatever a query would find under this key.
    Field(Box<FieldLocator>),
}

pub struct KeyReader(Vec<KeySource>);

impl KeyReader {
    pub fn new<'a>(keys: impl Iterator<Item = &'a String>) -> Self {
        let source = |key: &String| match key.as_str() {
            "level" => KeySource::Level,
            "$pattern" => KeySource::Pattern,
            _ => KeySource::Field(Box::new(FieldLocator::new(key))),
        };
        Self(keys.map(source).collect())
    }

    pub fn needs_text(&self) -> bool {
        self.0.iter().any(|source| matches!(source, KeySource::Field(_)))
    }

    /// Calls `take` with the values of the record that starts on `line`. It is parsed only if some value needs that.
    pub fn read(
        &mut self,
        log_ref: LogRef,
        reader: &mut LineReader,
        line: LineNo,
        take: impl FnOnce(&KeyValues),
    ) -> Result<(), ReadError> {
        let index = log_ref.index;
        let (meta, mut values) = (index.columns.meta(line), KeyValues::new());
        let bytes = if self.needs_text() { reader.head(line, PARSE_LIMIT)? } else { &[] };
        let is_as_written =
            !meta.has(LineFlag::Rewritten) && !index.columns.is_joined(line + 1) && bytes.len() < PARSE_LIMIT;
        let shape = meta.shape().filter(|_| is_as_written);
        values.extend(self.0.iter().map_while(|source| match source {
            KeySource::Field(locator) => Some(not_null(locator.locate(&index.shapes, shape?, bytes)?.into())),
            _ => Some(source.value_in_columns(log_ref, line)),
        }));
        if values.len() == self.0.len() {
            take(&values);
            return Ok(());
        }
        drop(values);
        let text = reader.line(line)?;
        let record = index.profile.parser.parse(&text);
        let parsed_value = |source: &mut KeySource| {
            let KeySource::Field(locator) = source else { return source.value_in_columns(log_ref, line) };
            let value = value_in_record(index, log_ref.analysis, line, &record, text.plain(), &locator.key)?;
            if let Some(shape) = shape {
                locator.learn(&index.shapes, shape, &record, text.plain(), &value);
            }
            not_null(value)
        };
        take(&self.0.iter_mut().map(parsed_value).collect());
        Ok(())
    }
}

impl KeySource {
    fn value_in_columns(&self, log_ref: LogRef, line: LineNo) -> Option<Cow<'static, str>> {
        let index = log_ref.index;
        match self {
            Self::Level => index.columns.level(line).map(|level| level.name().into()),
            Self::Pattern => {
                let patterns = &log_ref.analysis?.patterns;
                Some(patterns.title(patterns.of_line(index, line)?, &index.shapes, MAX_PATTERN_BYTES).into())
            }
            Self::Field(_) => None,
        }
    }
}

fn not_null(value: Cow<str>) -> Option<Cow<str>> {
    Some(value).filter(|value| value != "null")
}

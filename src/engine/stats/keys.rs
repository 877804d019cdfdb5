//! Finds the value that a pipeline's key has in a record.

use std::borrow::Cow;

use logpleat_model::LineNo;

use crate::{query::value_in_record, record::Record, view::LogRef};

const MAX_PATTERN_BYTES: usize = 200;

pub enum KeySource {
    Level,
    Pattern,
    /// Whatever a query would find under this key.
    Field(String),
}

impl KeySource {
    pub fn of(key: &str) -> Self {
        match key {
            "level" => Self::Level,
            "$pattern" => Self::Pattern,
            _ => Self::Field(key.to_owned()),
        }
    }

    pub fn needs_text(&self) -> bool {
        matches!(self, Self::Field(_))
    }

    /// `record` is the parsed line with its text. It is needed only if [`Self::needs_text`].
    pub fn value<'a>(
        &self,
        log_ref: LogRef,
        line: LineNo,
        record: Option<&(Record<'a>, &str)>,
    ) -> Option<Cow<'a, str>> {
        let index = log_ref.index;
        match self {
            Self::Level => index.columns.level(line).map(|level| level.name().into()),
            Self::Pattern => {
                let patterns = &log_ref.analysis?.patterns;
                Some(patterns.title(patterns.of_line(index, line)?, &index.shapes, MAX_PATTERN_BYTES).into())
            }
            Self::Field(key) => {
                let (record, text) = record?;
                value_in_record(index, log_ref.analysis, line, record, text, key).filter(|value| value != "null")
            }
        }
    }
}

//! One line in full.

use logpleat_model::{LineDetail, LineNo};

use super::{
    Subject, line_row,
    runs::{Keep, Styled},
};
use crate::{source::ReadError, text::shorten};

const KEEP: Keep = Keep { head: 40_000, tail: 10_000 };
const MAX_FIELDS: usize = 500;

/// `None` when the log has no such line.
pub fn detail(subject: Subject, line: LineNo) -> Result<Option<LineDetail>, ReadError> {
    let index = subject.index;
    if !(1..=index.columns.len()).contains(&line) {
        return Ok(None);
    }
    let mut reader = index.reader();
    let whole = Styled::read(&mut reader, line)?;
    let record = index.profile.record(&whole.text);
    let pattern =
        subject.analysis.and_then(|analysis| Some(analysis.patterns.get(analysis.patterns.of_line(index, line)?)));
    let fields = line_row::fields(&record).into_iter().take(MAX_FIELDS);
    Ok(Some(LineDetail {
        line,
        format: record.format.name().to_owned(),
        time: record.time.map(|time| time.iso(&index.profile.calendar)),
        level: record.level,
        origin: shorten(record.origin, 200),
        message: whole.message(&record).clip(&mut reader, KEEP)?,
        fields: fields.map(|(key, value)| (key, shorten(&value, KEEP.head))).collect(),
        raw: whole.clip(&mut reader, KEEP)?,
        pattern: pattern.map(|pattern| (pattern.first, pattern.count)),
    }))
}

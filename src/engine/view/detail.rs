//! One line in full, and a few lines as another reading would have them.

use logpleat_model::{LineDetail, LineNo, PreviewLine, Reading};

use super::{
    Subject, line_row,
    runs::{Keep, Styled},
};
use crate::{
    index::{Index, Profile},
    source::ReadError,
    text::shorten,
};

const KEEP: Keep = Keep { head: 40_000, tail: 10_000 };
const MAX_FIELDS: usize = 500;
const PREVIEW_LINES: usize = 8;

/// `None` when the log has no such line.
pub fn detail(subject: Subject, line: LineNo) -> Result<Option<LineDetail>, ReadError> {
    let index = subject.index;
    if !(1..=index.columns.len()).contains(&line) {
        return Ok(None);
    }
    let mut reader = index.reader();
    let text = reader.line(line)?.into_owned();
    let (whole, record) = (Styled::of(index, line, &text), index.profile.parser.parse(&text));
    let pattern =
        subject.analysis.and_then(|analysis| Some(analysis.patterns.get(analysis.patterns.of_line(index, line)?)));
    let fields = line_row::fields(&record).into_iter().take(MAX_FIELDS);
    Ok(Some(LineDetail {
        line,
        format: record.format.name().to_owned(),
        time: record.time.and_then(|time| time.iso(&index.profile.timing.calendar)),
        level: record.level,
        origin: shorten(record.origin, 200),
        message: whole.message(&text, &record).clip(&mut reader, KEEP)?,
        fields: fields.map(|(key, value)| (key, shorten(&value, KEEP.head))).collect(),
        raw: whole.clip(&mut reader, KEEP)?,
        pattern: pattern.map(|pattern| (pattern.first, pattern.count)),
    }))
}

/// The error is fit to show.
pub fn preview(index: &Index, reading: &Reading, from: LineNo) -> Result<Vec<PreviewLine>, String> {
    let profile = Profile::sniff(&*index.text.source, reading).map_err(|error| error.to_string())?;
    let mut reader = index.reader();
    let preview = |line: LineNo| {
        let text = reader.line(line).map_err(|error| error.0)?;
        let record = profile.parser.parse(&text);
        Ok(PreviewLine {
            line,
            format: record.format.name().to_owned(),
            time: record.time.and_then(|time| time.iso(&profile.timing.calendar)),
            level: record.level,
            message: shorten(&record.message.text(), line_row::PARSED.head),
            fields: line_row::shorten_fields(line_row::fields(&record)),
        })
    };
    (from.max(1)..=index.columns.len())
        .filter(|&line| index.columns.shape(line).is_some())
        .take(PREVIEW_LINES)
        .map(preview)
        .collect()
}

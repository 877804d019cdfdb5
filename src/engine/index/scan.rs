//! The per-line hot path: one chunk of whole lines to columns, shapes and candidate markers.

use std::borrow::Cow;

use logpleat_model::{Level, LineNo, Millis};

use super::{
    PARSE_LIMIT, Profile, Tally,
    shape::{Shape, ShapeCollector, ShapeId},
};
use crate::{
    dialect::{self, Marker},
    record::{FormatId, Record, time::Day},
    text::{self, escapes},
};

/// Line numbers, offsets and shape ids here count from the start of the chunk.
#[derive(Default)]
pub struct Scanned {
    pub lines: Vec<ScannedLine>,
    pub shapes: Vec<Shape>,
    pub markers: Vec<Marker>,
    pub tally: Tally,
}

pub struct ScannedLine {
    pub offset: u32,
    pub time: Option<Millis>,
    pub level: Option<Level>,
    /// `None` for a blank line.
    pub shape: Option<ShapeId>,
    /// It reads differently from its bytes, through colour codes, backslash escapes or invalid UTF-8.
    pub disguised: bool,
    pub has_fields: bool,
}

pub fn scan(chunk: &[u8], profile: &Profile) -> Scanned {
    let mut scanned = Scanned::default();
    let mut shapes = ShapeCollector::default();
    for (line, (offset, bytes)) in (1..).zip(text::split_lines(chunk, profile.terminator)) {
        let overlong = bytes.len() > PARSE_LIMIT;
        let decoded = text::decode(&bytes[..bytes.len().min(PARSE_LIMIT)]);
        let plain = escapes::strip(&decoded);
        let record = profile.record(&plain);
        let invalid = matches!(decoded, Cow::Owned(_)) && !overlong;
        let has_escapes = record.message.escaped || record.fields.iter().any(|field| field.value.escaped);
        let blank = !record.has_header() && record.level.is_none() && record.message.raw.trim_ascii().is_empty();

        if record.format == FormatId::TEXT {
            dialect::recognise(record.message.raw, line, &mut scanned.markers);
        }
        if !blank {
            count_record(&mut scanned.tally, &record, line);
        }
        scanned.tally.invalid_lines += u32::from(invalid);
        scanned.tally.overlong_lines += u32::from(overlong);
        scanned.lines.push(ScannedLine {
            offset: offset as u32,
            time: record.time.map(|time| time.millis(&profile.calendar)),
            level: record.level,
            shape: (!blank).then(|| shapes.add(&record, line)),
            disguised: !overlong && (invalid || has_escapes || matches!(plain, Cow::Owned(_))),
            has_fields: !overlong && !record.fields.is_empty(),
        });
    }
    Scanned { shapes: shapes.finish(), ..scanned }
}

fn count_record(tally: &mut Tally, record: &Record, line: LineNo) {
    tally.formats[record.format.index()] += 1;
    if let Some(time) = record.time {
        tally.clock.timed_lines += 1;
        tally.clock.zoned_lines += u32::from(time.zoned);
        tally.clock.precise_lines += u32::from(time.is_precise());
        tally.yearless_lines += u32::from(matches!(time.day, Day::Yearless { .. }));
    }
    if record.has_header() {
        tally.headed_lines += 1;
        tally.headed_range = Some((tally.headed_range.map_or(line, |range| range.0), line));
    }
}

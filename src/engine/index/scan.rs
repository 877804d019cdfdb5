//! The per-line hot path: one chunk of whole lines to columns, shapes and candidate markers.

use std::borrow::Cow;

use logpleat_model::{Level, LineNo, Millis};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    PARSE_LIMIT, Profile, Tally,
    shape::{Shape, ShapeCollector, ShapeId},
};
use crate::{
    dialect::Markers,
    record::{
        Joined, Kind, Line, Record,
        time::{Day, OrderUse},
    },
    text,
};

/// Line numbers, offsets and shape ids here count from the start of the chunk.
#[derive(Default)]
pub struct Scanned {
    pub lines: Vec<ScannedLine>,
    pub shapes: Vec<Shape>,
    pub markers: Markers,
    pub tally: Tally,
    /// Where a record starts that may go on past the chunk, and so is left for the next.
    pub left_from: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct ScannedLine {
    pub offset: u32,
    pub time: Option<Millis>,
    /// `time` is from the start of some day.
    pub lacks_day: bool,
    pub level: Option<Level>,
    /// `None` for a blank line.
    pub shape: Option<ShapeId>,
    pub kind: Kind,
    /// A hash of its pod, unit or the like.
    pub source: u32,
    pub has_header: bool,
    /// It reads differently from its bytes, through colour codes, backslash escapes or invalid UTF-8.
    pub disguised: bool,
    /// It is a piece of the line before.
    pub is_joined: bool,
}

/// What lies beyond a chunk.
#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Nothing,
    /// More lines, but too far from the first to be joined to it.
    Far,
    Near,
}

pub fn scan(chunk: &[u8], profile: &Profile, beyond: Beyond) -> Scanned {
    let mut scanner = Scanner { profile, scanned: Scanned::default(), shapes: ShapeCollector::default() };
    let mut lines = text::split_lines(chunk, profile.terminator);
    while let Some((offset, bytes)) = lines.next() {
        let is_overlong = bytes.len() > PARSE_LIMIT;
        let line = Line::decode(&bytes[..bytes.len().min(PARSE_LIMIT)]);
        let record = profile.parser.parse(&line);
        let joined = match record.open.filter(|_| !is_overlong) {
            Some(_) => profile.parser.join(&line, &record, lines.clone().map(|(_, bytes)| bytes), PARSE_LIMIT),
            None => Joined::No,
        };
        match joined {
            Joined::Undecided if beyond == Beyond::Near || (beyond == Beyond::Far && offset > 0) => {
                scanner.scanned.left_from = Some(offset);
                break;
            }
            Joined::Whole(whole, count) => {
                let whole = Line::new(whole);
                scanner.add(offset, &whole, &profile.parser.parse(&whole), false);
                let piece =
                    |(offset, _)| ScannedLine { offset: offset as u32, is_joined: true, ..ScannedLine::default() };
                scanner.scanned.lines.extend(lines.by_ref().take(count as usize).map(piece));
            }
            _ => scanner.add(offset, &line, &record, is_overlong),
        }
        scanner.scanned.tally.invalid_lines += u32::from(matches!(line.written, Cow::Owned(_)) && !is_overlong);
    }
    Scanned { shapes: scanner.shapes.finish(), ..scanner.scanned }
}

struct Scanner<'a> {
    profile: &'a Profile,
    scanned: Scanned,
    shapes: ShapeCollector,
}

impl Scanner<'_> {
    fn add(&mut self, offset: usize, line: &Line, record: &Record, is_overlong: bool) {
        let (timing, tally) = (&self.profile.timing, &mut self.scanned.tally);
        let number = self.scanned.lines.len() as LineNo + 1;
        let time = record.time.filter(|time| (time.day == Day::Uptime) == timing.is_uptime);
        // A code fence is the ticket's, not the log's.
        let is_blank = !is_overlong && (record.is_blank() || (!record.has_header() && record.body.starts_with("```")));
        let kind = Kind::of(record);
        self.scanned.markers.recognise(record, number);
        if let Some(time) = time {
            tally.clock.timed_lines += 1;
            tally.clock.zoned_lines += u32::from(time.is_zoned_by(&timing.calendar));
            tally.clock.precise_lines += u32::from(time.is_precise());
            tally.clock.day_known |= time.has_day();
            tally.yearless_lines += u32::from(matches!(time.day, Day::Yearless { .. }));
            tally.zoneless_lines += u32::from(time.zone.is_none());
            tally.ordered_dates += u32::from(time.order != OrderUse::Unneeded);
            tally.contrary_dates += u32::from(time.order == OrderUse::Contradicted);
        }
        if record.has_header() || time.is_some() {
            tally.headed_lines += u32::from(!is_blank);
            tally.headed_range = Some((tally.headed_range.map_or(number, |range| range.0), number));
        }
        tally.formats[record.format.index()] += u32::from(!is_blank);
        tally.wrappers = tally.wrappers.union(record.wrappers);
        tally.overlong_lines += u32::from(is_overlong);
        tally.bare_lines += u32::from(!is_blank && !record.has_header() && time.is_none() && kind == Kind::Plain);
        tally.may_continue |= !record.has_header() || kind.is_frame() || kind == Kind::Sequel;
        let has_escapes = record.message.escaped || record.fields.iter().any(|field| field.value.escaped);
        self.scanned.lines.push(ScannedLine {
            offset: offset as u32,
            time: time.map(|time| time.millis(&timing.calendar)),
            lacks_day: time.is_some_and(|time| time.day == Day::Unknown),
            level: record.level,
            shape: (!is_blank).then(|| self.shapes.add(record, number)),
            kind,
            source: if record.source.is_empty() { 0 } else { xxh3_64(record.source.as_bytes()) as u32 },
            has_header: record.has_header(),
            disguised: !is_overlong && (has_escapes || line.is_disguised()),
            is_joined: false,
        });
    }
}

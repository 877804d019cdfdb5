//! Parses each line of one chunk into its time, level, shape and section marker. This is the hot path.

use std::borrow::Cow;

use logpleat_model::LineNo;
use serde::{Deserialize, Serialize};

use super::{
    LineFlag, LineMeta, PARSE_LIMIT, Profile, ScanStats, ShapeKeys,
    chunk_shapes::{ChunkShapes, ChunkShapesBuilder},
    scanned_line::ScannedLine,
};
use crate::read::{
    dialect::Markers,
    record::{
        Joined, LineBuffer, LineKind, OpenConstruct, Record,
        time::{Day, OrderUse},
    },
    text::{self, escapes},
};

/// Line numbers, offsets and shape ids here count from the start of the chunk.
#[derive(Default, Serialize, Deserialize)]
pub struct ScanOutput {
    #[serde(with = "super::scanned_line")]
    pub lines: Vec<ScannedLine>,
    pub shapes: ChunkShapes,
    pub markers: Markers,
    /// In a merge, each line at which the file changes, and the file's number.
    pub files: Vec<(LineNo, u16)>,
    pub stats: ScanStats,
    /// The offset of a record that may go on past the chunk. The next chunk starts there.
    pub unfinished_from: Option<u32>,
}

/// What follows a chunk. It decides whether an unfinished record is left for the next chunk.
#[derive(Clone, Copy, PartialEq)]
pub enum ChunkEnd {
    /// The source, or this part of an excerpt, ends here.
    Nothing,
    /// More lines follow, but the chunk is so long that they cannot be joined to its first line.
    Far,
    /// More lines follow, and may be joined to any line of the chunk.
    Near,
}

/// What a scan knows of the whole log.
#[derive(Clone, Copy)]
pub struct ScanContext<'a> {
    pub profile: &'a Profile,
    /// A speed-up only. It never changes the result.
    pub shape_keys: Option<&'a ShapeKeys>,
}

pub fn scan(chunk: &[u8], ScanContext { profile, shape_keys }: ScanContext, chunk_end: ChunkEnd) -> ScanOutput {
    let mut scanner = Scanner {
        profile,
        scanned: ScanOutput::default(),
        shapes: ChunkShapesBuilder::new(&profile.routes, shape_keys),
    };
    // Whole chunks are checked for invalid bytes and escape sequences much faster than their lines are.
    let (valid, mut next_escape) = (simdutf8::basic::from_utf8(chunk).ok(), 0);
    let mut lines = text::split_lines(chunk, profile.terminator);
    while let Some((offset, bytes)) = lines.next() {
        let is_overlong = bytes.len() > PARSE_LIMIT;
        if next_escape <= offset {
            next_escape = escapes::first_candidate(&chunk[offset..]).map_or(chunk.len(), |at| offset + at);
        }
        let line = match valid.map(|text| &text[offset..offset + bytes.len()]) {
            Some(text) if !is_overlong && next_escape >= offset + bytes.len() => LineBuffer::clean(text),
            Some(text) if !is_overlong => LineBuffer::new(text),
            _ => LineBuffer::decode(&bytes[..bytes.len().min(PARSE_LIMIT)]),
        };
        let mut record = Record::default();
        profile.parser.parse_into(&line, &mut record);
        let joined = if record.open.is_some() && !is_overlong {
            profile.parser.join(&line, &record, lines.clone().map(|(_, bytes)| bytes), PARSE_LIMIT)
        } else {
            Joined::No
        };
        let may_go_on = chunk_end == ChunkEnd::Near || (chunk_end == ChunkEnd::Far && offset > 0);
        if may_go_on && matches!(joined, Joined::Undecided(_)) {
            scanner.scanned.unfinished_from = Some(offset as u32);
            break;
        }
        match joined.at_end() {
            Some((whole, count)) => {
                let whole = LineBuffer::new(whole);
                scanner.add(offset, &whole, &profile.parser.parse(&whole), false);
                if record.open == Some(OpenConstruct::Partial) {
                    scanner.scanned.stats.has_partial_lines = true;
                    if let Some(line) = scanner.scanned.lines.last_mut() {
                        line.meta = line.meta.with(LineFlag::Rewritten, true);
                    }
                }
                let piece = |(offset, _)| ScannedLine {
                    offset: offset as u32,
                    time: None,
                    shape: None,
                    meta: LineMeta::PIECE,
                    source: 0,
                };
                scanner.scanned.lines.extend(lines.by_ref().take(count as usize).map(piece));
            }
            None => scanner.add(offset, &line, &record, is_overlong),
        }
        scanner.scanned.stats.invalid_lines += u32::from(matches!(line.written, Cow::Owned(_)) && !is_overlong);
    }
    let is_rewritten = |line: &ScannedLine| line.meta.has(LineFlag::Rewritten) || line.meta.is_joined();
    scanner.scanned.stats.has_rewritten_lines = scanner.scanned.lines.iter().any(is_rewritten);
    ScanOutput { shapes: scanner.shapes.chunk_shapes, ..scanner.scanned }
}

struct Scanner<'a> {
    profile: &'a Profile,
    scanned: ScanOutput,
    shapes: ChunkShapesBuilder<'a>,
}

impl Scanner<'_> {
    fn add(&mut self, offset: usize, line: &LineBuffer, record: &Record, is_overlong: bool) {
        let (timing, stats) = (&self.profile.timing, &mut self.scanned.stats);
        let number = self.scanned.lines.len() as LineNo + 1;
        let time = record.time.filter(|time| (time.day == Day::Uptime) == timing.is_uptime);
        // A Markdown code fence counts as blank, because it was copied from the ticket around the log.
        let is_blank = !is_overlong && (record.is_blank() || (!record.has_header() && record.body.starts_with("```")));
        let (shape, kind) = (!is_blank).then(|| self.shapes.add(record, number)).unzip();
        let kind = kind.unwrap_or_else(|| LineKind::of(record));
        self.scanned.markers.recognise(record, number);
        if record.file > 0 && self.scanned.files.last().is_none_or(|last| last.1 != record.file) {
            self.scanned.files.push((number, record.file));
        }
        if let Some(time) = time {
            stats.clock.timed_lines += 1;
            stats.clock.zoned_lines += u32::from(time.is_zoned_by(&timing.calendar));
            stats.clock.precise_lines += u32::from(time.is_precise());
            stats.clock.day_known |= time.has_day();
            stats.yearless_lines += u32::from(matches!(time.day, Day::Yearless { .. }));
            stats.zoneless_lines += u32::from(time.zone.is_none());
            stats.ordered_dates += u32::from(time.order != OrderUse::Unneeded);
            stats.contrary_dates += u32::from(time.order == OrderUse::Contradicted);
        }
        if record.has_header() || time.is_some() {
            stats.headed_lines += u32::from(!is_blank);
            stats.headed_range = Some((stats.headed_range.map_or(number, |range| range.0), number));
        }
        stats.formats[record.format.index()] += u32::from(!is_blank);
        stats.unscaled_levels += u32::from(record.numeric_level.is_some() && record.level.is_none());
        stats.wrappers = stats.wrappers.union(record.wrappers);
        stats.overlong_lines += u32::from(is_overlong);
        stats.bare_lines += u32::from(!is_blank && !record.has_header() && time.is_none() && kind == LineKind::Plain);
        stats.may_continue |= !record.has_header() || kind.is_frame() || kind == LineKind::Continuation;
        let has_escapes = record.message.escaped || record.fields.iter().any(|field| field.value.escaped);
        self.scanned.lines.push(ScannedLine {
            offset: offset as u32,
            time: time.map(|time| time.millis(&timing.calendar)),
            shape,
            meta: LineMeta::new(record.level, kind)
                .with(LineFlag::LacksDay, time.is_some_and(|time| time.day == Day::Unknown))
                .with(LineFlag::HasHeader, record.has_header())
                .with(LineFlag::Rewritten, !is_overlong && (has_escapes || line.is_rewritten())),
            source: if record.source.is_empty() { 0 } else { text::hash(0, record.source.as_bytes()) as u32 },
        });
    }
}

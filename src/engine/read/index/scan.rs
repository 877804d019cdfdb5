//! Parses each line of one chunk into its time, level, shape and section marker. This is the hot path.

use logpleat_model::LineNo;
use serde::{Deserialize, Serialize};

use super::{
    LineFlag, LineMeta, PARSE_LIMIT, Profile, ScanStats, ShapeKeys,
    chunk_shapes::{ChunkShapes, ChunkShapesBuilder, FoundShape},
    known_lines::KnownLines,
    scanned_line::{ScannedLine, ScannedLines},
};
use crate::read::{
    dialect::Markers,
    record::{
        FormatId, Joined, LineBuffer, LineKind, OpenConstruct, Record, Stencil, WrapperSet,
        time::{Day, OrderUse, Timestamp},
    },
    text::{self, escapes},
};

/// Line numbers, offsets and shape ids here count from the start of the chunk.
#[derive(Default, Serialize, Deserialize)]
pub struct ScanOutput {
    pub lines: ScannedLines,
    pub shapes: ChunkShapes,
    pub markers: Markers,
    /// In a merge, each line at which the file changes, and the file's number.
    pub files: Vec<(LineNo, u16)>,
    /// Each line at which the pod, unit or other source changes, and a hash of that.
    pub sources: Vec<(LineNo, u32)>,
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

pub fn scan(chunk: &[u8], context: ScanContext, chunk_end: ChunkEnd) -> ScanOutput {
    Scanner::new(context, Some(KnownLines::new())).scan(chunk, chunk_end)
}

/// What the scan keeps of a record, apart from its time.
#[derive(Clone, Copy)]
struct LineFacts {
    /// `None` for a blank line.
    shape: Option<FoundShape>,
    meta: LineMeta,
    source: u32,
    format: FormatId,
    wrappers: WrapperSet,
    file: u16,
    has_unscaled_level: bool,
    /// The line has no header or indentation.
    is_bare: bool,
    may_continue: bool,
}

struct Scanner<'a> {
    profile: &'a Profile,
    scanned: ScanOutput,
    shapes: ChunkShapesBuilder<'a>,
    /// A speed-up only. It never changes the result.
    known: Option<KnownLines<'a, LineFacts>>,
}

impl<'a> Scanner<'a> {
    fn new(ScanContext { profile, shape_keys }: ScanContext<'a>, known: Option<KnownLines<'a, LineFacts>>) -> Self {
        Self {
            profile,
            scanned: ScanOutput::default(),
            shapes: ChunkShapesBuilder::new(&profile.routes, shape_keys),
            known,
        }
    }

    fn scan(mut self, chunk: &'a [u8], chunk_end: ChunkEnd) -> ScanOutput {
        // A whole chunk is checked for invalid bytes much faster than its lines are.
        let (valid, mut time) = (simdutf8::basic::from_utf8(chunk).ok(), None);
        let mut lines = text::split_lines(chunk, self.profile.terminator);
        while let Some((offset, bytes)) = lines.next() {
            let text = match valid {
                _ if bytes.len() > PARSE_LIMIT => None,
                Some(valid) => valid.get(offset..offset + bytes.len()),
                None => simdutf8::basic::from_utf8(bytes).ok(),
            };
            let mut key = 0;
            if let Some((text, known)) = text.zip(self.known.as_ref()) {
                key = known.key(text);
                if let Some(&facts) = known.get(key, text, &self.profile.parser, &mut time) {
                    self.push(offset, &facts, &time);
                    continue;
                }
            }
            if !self.parse((offset, bytes), text.map(|text| (text, key)), &mut lines, chunk_end) {
                self.scanned.unfinished_from = Some(offset as u32);
                break;
            }
        }
        ScanOutput { shapes: self.shapes.chunk_shapes, ..self.scanned }
    }

    /// Adds a line that is not known, with those of the `later` ones that are joined to it. Returns false if its record may
    /// go on past the chunk. `text` is the line with its key, unless it is invalid or overlong.
    #[inline(never)]
    fn parse(
        &mut self,
        (offset, bytes): (usize, &[u8]),
        text: Option<(&'a str, u64)>,
        later: &mut (impl Iterator<Item = (usize, &'a [u8])> + Clone),
        chunk_end: ChunkEnd,
    ) -> bool {
        let (parser, is_overlong) = (&self.profile.parser, bytes.len() > PARSE_LIMIT);
        let line = match text {
            Some((text, _)) if escapes::first_candidate(bytes).is_none() => LineBuffer::clean(text),
            Some((text, _)) => LineBuffer::new(text),
            None => LineBuffer::decode(&bytes[..bytes.len().min(PARSE_LIMIT)]),
        };
        let mut record = Record::default();
        parser.parse_into(&line, &mut record);
        let joined = if record.open.is_some() && !is_overlong {
            parser.join(&line, &record, later.clone().map(|(_, bytes)| bytes), PARSE_LIMIT)
        } else {
            Joined::No
        };
        let may_go_on = chunk_end == ChunkEnd::Near || (chunk_end == ChunkEnd::Far && offset > 0);
        if may_go_on && matches!(joined, Joined::Undecided(_)) {
            return false;
        }
        if let Some((whole, count)) = joined.at_end() {
            let (whole, is_partial) = (LineBuffer::new(whole), record.open == Some(OpenConstruct::Partial));
            let record = parser.parse(&whole);
            self.add(offset, &record, whole.is_rewritten() || is_partial, false, None);
            for (offset, _) in later.take(count as usize) {
                self.scanned.lines.push(ScannedLine {
                    offset: offset as u32,
                    time: None,
                    shape: None,
                    meta: LineMeta::PIECE,
                });
            }
            self.scanned.stats.has_partial_lines |= is_partial;
            self.scanned.stats.has_rewritten_lines |= count > 0;
        } else {
            self.add(offset, &record, line.is_rewritten(), is_overlong, text.filter(|_| record.open.is_none()));
        }
        self.scanned.stats.invalid_lines += u32::from(text.is_none() && !is_overlong);
        self.scanned.stats.overlong_lines += u32::from(is_overlong);
        true
    }

    /// `text` is the line with its key, if later lines like it would give the same record.
    fn add(
        &mut self,
        offset: usize,
        record: &Record,
        is_rewritten: bool,
        is_overlong: bool,
        text: Option<(&'a str, u64)>,
    ) {
        let number = self.scanned.lines.len() as LineNo + 1;
        // A Markdown code fence counts as blank, because it was copied from the ticket around the log.
        let is_blank = !is_overlong && (record.is_blank() || (!record.has_header() && record.body.starts_with("```")));
        let (shape, is_repeat) = (!is_blank).then(|| self.shapes.add(record, number)).unzip();
        let kind = shape.map_or_else(|| LineKind::of(record), |shape| shape.kind);
        let has_escapes = record.message.escaped || record.fields.iter().any(|field| field.value.escaped);
        let facts = LineFacts {
            shape,
            meta: LineMeta::new(record.level, kind)
                .with(LineFlag::HasHeader, record.has_header())
                .with(LineFlag::Rewritten, !is_overlong && (has_escapes || is_rewritten)),
            source: if record.source.is_empty() { 0 } else { text::hash(0, record.source.as_bytes()) as u32 },
            format: record.format,
            wrappers: record.wrappers,
            file: record.file,
            has_unscaled_level: record.numeric_level.is_some() && record.level.is_none(),
            is_bare: !is_blank && !record.has_header() && kind == LineKind::Plain,
            may_continue: !record.has_header() || kind.is_frame() || kind == LineKind::Continuation,
        };
        self.push(offset, &facts, &record.time);
        let is_marker = self.scanned.markers.recognise(record, number);
        let Some(((text, key), known)) = text.zip(self.known.as_mut()).filter(|_| !is_marker) else { return };
        if record.time.is_none() {
            known.insert(key, Stencil::exact(text), facts);
        } else if let Some(shape) = shape
            && is_repeat == Some(true)
            && !is_rewritten
            && !self.profile.routes.is_request_log()
            && let Some(stencil) =
                Stencil::of(text, record, &self.profile.parser, |at| self.shapes.field_varies(shape, at))
        {
            known.learn_place(text, record);
            known.insert(known.key(text), stencil, facts);
        }
    }

    #[inline(always)]
    fn push(&mut self, offset: usize, facts: &LineFacts, time: &Option<Timestamp>) {
        let (timing, stats) = (&self.profile.timing, &mut self.scanned.stats);
        let (number, has_shape) = (self.scanned.lines.len() as LineNo + 1, u32::from(facts.shape.is_some()));
        let time = time.as_ref().filter(|time| (time.day == Day::Uptime) == timing.is_uptime);
        if let Some(shape) = facts.shape {
            self.shapes.count(shape, number);
        }
        if facts.file > 0 && self.scanned.files.last().is_none_or(|last| last.1 != facts.file) {
            self.scanned.files.push((number, facts.file));
        }
        // A line with no source of its own, such as the rest of a journal entry, keeps the one before.
        if facts.source > 0 && self.scanned.sources.last().is_none_or(|last| last.1 != facts.source) {
            self.scanned.sources.push((number, facts.source));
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
        if facts.meta.has(LineFlag::HasHeader) || time.is_some() {
            stats.headed_lines += has_shape;
            stats.headed_range = Some((stats.headed_range.map_or(number, |range| range.0), number));
        }
        stats.formats[facts.format.index()] += has_shape;
        stats.unscaled_levels += u32::from(facts.has_unscaled_level);
        stats.wrappers = stats.wrappers.union(facts.wrappers);
        stats.bare_lines += u32::from(facts.is_bare && time.is_none());
        stats.may_continue |= facts.may_continue;
        stats.has_rewritten_lines |= facts.meta.has(LineFlag::Rewritten);
        self.scanned.lines.push(ScannedLine {
            offset: offset as u32,
            time: time.map(|time| time.millis(&timing.calendar)),
            shape: facts.shape.map(|shape| shape.id),
            meta: facts.meta.with(LineFlag::LacksDay, time.is_some_and(|time| time.day == Day::Unknown)),
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;
    use crate::tests::properties::{any_log, seeded};

    /// `@` stands for a time, and `%` for a value.
    const LINES: [&str; 10] = [
        r#"{"level":"info","ts":@,"caller":"oven.go:9","msg":"baked","tray":"%","n":%}"#,
        r#"{"time":"@","level":30,"who":"%","msg":"sold","status":%,"err":"%","file":"%"}"#,
        r#"{"ts":@,"kind":"%","msg":"no level","sev":"%"}"#,
        r#"{"ts":@,"level":"warn","msg":"nested","to":{"a":"%"},"request":"%","n": % }"#,
        r#"{"ts":@,"level":"info","msg":"a test","Action":"%","Package":"%"}"#,
        r#"I@ 7 oven.go:3] "Baked" tray="%" n=%"#,
        r#"E@ 7 oven.go:4] "Burnt" code=% err="%" rack="%"#,
        "W@ 7 oven.go:5] plain %",
        "Fetching %",
        "--- PASS: %",
    ];
    const TIMES: [&str; 7] = [
        "1700000000.5",
        "1700000001",
        "2024-03-01T10:00:00Z",
        "10:00:00",
        "0301 10:00:00.000300",
        "0301 10:00:01",
        "1301 10:00:00.5",
    ];
    const VALUES: [&str; 18] = [
        "1", "22", "rye", "é", "404", "500", "error", "no gas", "a.go:1", "", "<", "a\\n", "a\"b", "1,2", "{}", "[0m",
        "\x1b[1m", "a\rb",
    ];

    /// Each log has few kinds of line, time and value, so that its lines are often alike.
    fn structured_log() -> impl Strategy<Value = Vec<u8>> {
        let some = |all: &'static [&str], most: usize| prop::collection::vec(select(all), 1..=most);
        let picks = prop::collection::vec(any::<usize>(), 600);
        (some(&LINES, 3), some(&TIMES, 4), some(&VALUES, 6), picks).prop_map(|(lines, times, values, picks)| {
            let mut picks = picks.into_iter().cycle();
            let mut pick = |from: &[&'static str]| from[picks.next().unwrap() % from.len()];
            let mut log = String::new();
            for _ in 0..100 {
                for sign in pick(&lines).chars().chain(['\n']) {
                    match sign {
                        '@' => log += pick(&times),
                        '%' => log += pick(&values),
                        _ => log.push(sign),
                    }
                }
            }
            log.into_bytes()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 600, ..seeded() })]

        #[test]
        fn known_lines_change_nothing(log in prop_oneof![5 => structured_log(), 1 => any_log()]) {
            let profile = Profile::sniff(&vec![log.clone()], &Default::default()).unwrap();
            let [quick, plain] = [Some(KnownLines::new()), None].map(|known| {
                let scanner = Scanner::new(ScanContext { profile: &profile, shape_keys: None }, known);
                postcard::to_allocvec(&scanner.scan(&log, ChunkEnd::Nothing)).unwrap()
            });
            prop_assert!(quick == plain, "{}", String::from_utf8_lossy(&log));
        }
    }
}

//! Builds the [`Index`] of a log: each line's offset, time, level and shape, and the section markers.
//!
//! [`unpack`] turns the file into UTF-8, and [`Profile::sniff`] learns its formats from a sample. The text is then
//! scanned in chunks, and last [`IndexFinisher`] joins continuation lines to their records.
//!
//! [`scan`](scan::scan) is a pure function of a chunk and the [`ScanContext`]. Whatever depends on earlier
//! lines is in [`Index::append_chunk`], which takes chunks in order, so the result does not depend on chunk size.

mod body;
mod chunk;
mod chunk_shapes;
mod clock;
mod columns;
mod digest;
mod digest_view;
mod finish;
mod known_lines;
mod line_limit;
mod line_meta;
mod profile;
mod promotion;
mod reader;
mod records;
mod rescan;
mod routes;
mod scan;
mod scanned_line;
mod shape;
mod time_profile;
mod unpack;
mod year;

use std::{cell::RefCell, ops::RangeInclusive};

use logpleat_model::{LineNo, Millis, TimeStats};
use serde::{Deserialize, Serialize};

pub use chunk::{ScannedChunk, line_start_from};
pub use columns::{Columns, RangeStats};
pub use digest::{Digest, DigestFinding, DigestSection};
pub use digest_view::{DigestTable, DigestView};
pub use finish::IndexFinisher;
pub use line_limit::MAX_LINES;
pub use line_meta::{LineFlag, LineMeta};
pub use profile::{OpenError, OptionMatch, Profile, SAMPLE_BYTES, sample};
pub use reader::{LineReader, PARSE_LIMIT};
pub use records::RecordLinker;
pub use rescan::{Rescan, RescanBatch};
pub use routes::OTHER_ROUTE;
pub use scan::ScanContext;
pub use shape::{Answers, KeyUse, MAX_SHAPES, Shape, ShapeId, ShapeKeys, Shapes, shaped_words};
pub use unpack::{DecodedText, decompress, unpack};

use crate::read::{
    dialect::{LineLookup, Markers},
    record::{FormatId, Record, WrapperSet, time::DAY_MILLIS},
    source::ReadError,
    text,
};

/// The times in a log can be its clock if at least one record in this many has one.
const TIMED_DIVISOR: u32 = 20;

/// Lines that an excerpt leaves out. They keep their numbers, so that the lines after them do too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub start: LineNo,
    pub end: LineNo,
    /// The offset in the source at which the lines were removed.
    pub offset: u64,
    /// The description of the lines in the sender's view, such as a fold's summary.
    pub note: String,
}

/// The result of one step of a long task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepStatus {
    InProgress,
    /// Nothing can be done until the source's bytes, or a scan worker's chunk, have arrived.
    Waiting,
    Ended,
}

impl StepStatus {
    pub fn ended_if(has_ended: bool) -> Self {
        if has_ended { Self::Ended } else { Self::InProgress }
    }
}

/// Counts over the scanned lines, for the status bar and for decisions about the whole log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScanStats {
    pub formats: [u32; FormatId::COUNT],
    pub clock: TimeStats,
    pub wrappers: WrapperSet,
    pub yearless_lines: u32,
    /// Lines whose level is a number that stands for no known level.
    pub unscaled_levels: u32,
    pub zoneless_lines: u32,
    /// Dates whose meaning depends on the order of day and month.
    pub ordered_dates: u32,
    /// Dates that are invalid in the chosen order of day and month.
    pub contrary_dates: u32,
    /// Lines with no header, time or indentation.
    bare_lines: u32,
    /// Some line may continue another's record. If not, [`RecordLinker`] has nothing to do.
    may_continue: bool,
    /// Some line is [`LineFlag::Rewritten`] or [`LineFlag::Joined`].
    pub has_rewritten_lines: bool,
    /// Some record was cut into parts, which need not be neighbours.
    pub has_partial_lines: bool,
    pub invalid_lines: u32,
    pub overlong_lines: u32,
    /// How many lines have a logger's header.
    pub headed_lines: u32,
    /// The first and last lines that have a logger's header.
    pub headed_range: Option<(LineNo, LineNo)>,
}

impl ScanStats {
    /// Adds the counts of a chunk that starts after line `base`.
    fn append(&mut self, chunk: &Self, base: LineNo) {
        self.formats.iter_mut().zip(chunk.formats).for_each(|(sum, lines)| *sum += lines);
        self.clock.timed_lines += chunk.clock.timed_lines;
        self.clock.zoned_lines += chunk.clock.zoned_lines;
        self.clock.precise_lines += chunk.clock.precise_lines;
        self.yearless_lines += chunk.yearless_lines;
        self.unscaled_levels += chunk.unscaled_levels;
        self.clock.day_known |= chunk.clock.day_known;
        self.wrappers = self.wrappers.union(chunk.wrappers);
        self.zoneless_lines += chunk.zoneless_lines;
        self.ordered_dates += chunk.ordered_dates;
        self.contrary_dates += chunk.contrary_dates;
        self.bare_lines += chunk.bare_lines;
        self.may_continue |= chunk.may_continue;
        self.has_rewritten_lines |= chunk.has_rewritten_lines;
        self.has_partial_lines |= chunk.has_partial_lines;
        self.invalid_lines += chunk.invalid_lines;
        self.overlong_lines += chunk.overlong_lines;
        self.headed_lines += chunk.headed_lines;
        if let Some((first, last)) = chunk.headed_range {
            self.headed_range = Some((self.headed_range.map_or(base + first, |range| range.0), base + last));
        }
    }
}

#[derive(Clone)]
pub struct Index {
    pub text: DecodedText,
    pub profile: Profile,
    pub columns: Columns,
    pub shapes: Shapes,
    pub markers: Markers,
    pub stats: ScanStats,
    pub clock: clock::Clock,
    /// The gaps of an excerpt, in line order.
    pub gaps: Vec<Gap>,
    /// What an excerpt says of its whole log.
    pub digest: Option<Digest>,
    /// In a merge, each line at which the file changes, and the file's number.
    pub files: Vec<(LineNo, u16)>,
    /// The log is still being written, so its last line is not its end.
    pub is_growing: bool,
    has_counted_lines: bool,
    buffer: Vec<u8>,
    /// The time of the latest line that has one.
    last_time: Option<Millis>,
    /// The source hash of the latest line that has one.
    last_source: u32,
}

impl Index {
    pub fn new(text: DecodedText, profile: Profile, gaps: Vec<Gap>) -> Self {
        let columns = Columns::starting_at(profile.start);
        let (shapes, markers, stats, files, buffer, last_time, last_source) = Default::default();
        let mut index = Self {
            text,
            profile,
            columns,
            shapes,
            markers,
            stats,
            gaps,
            clock: Default::default(),
            digest: None,
            is_growing: false,
            has_counted_lines: false,
            files,
            buffer,
            last_time,
            last_source,
        };
        index.skip_gaps();
        index
    }

    pub fn is_complete(&self) -> bool {
        self.columns.end() == self.text.source.size()
    }

    /// Why the log lacks a part of its file. For an excerpt, that is what its sender's log lacked.
    pub fn truncation_reason(&self) -> Option<String> {
        let of_sender = self.digest.as_ref().map(|digest| digest.warnings.join(" ")).filter(|text| !text.is_empty());
        self.text.source.truncation_reason().or(of_sender)
    }

    /// Whether the log is a command's plain output, with a time put before each line.
    pub fn is_stamped_output(&self) -> bool {
        let (formats, wrappers) = (self.stats.formats.map(u64::from), self.stats.wrappers);
        (self.profile.parser.stamps.is_some() || wrappers.has_only_collectors_times())
            && !wrappers.has_syslog()
            && formats[FormatId::Text.index()] * 3 >= formats.iter().sum::<u64>() * 2
    }

    /// Whether enough records have a time to tell when the others were written.
    pub fn has_frequent_times(&self) -> bool {
        let total = self.columns.total();
        total.timed_lines > 0 && total.timed_lines >= total.counts.records() / TIMED_DIVISOR
    }

    /// Returns an empty index with the other order of day and month, if a date outside the sample disproved this one.
    pub fn with_other_date_order(&self) -> Option<Self> {
        if self.stats.contrary_dates == 0 {
            return None;
        }
        let mut profile = self.profile.clone();
        profile.parser.dates.order = profile.timing.other_order.take()?;
        Some(Self {
            digest: self.digest.clone(),
            is_growing: self.is_growing,
            ..Self::new(self.text.clone(), profile, self.gaps.clone())
        })
    }

    /// Scans and indexes about `chunk_bytes` more bytes.
    pub fn read_chunk(&mut self, chunk_bytes: usize) -> Result<(), ReadError> {
        let gap = self.next_gap().map(|gap| gap.offset);
        let context = ScanContext { profile: &self.profile, shape_keys: self.shapes.shape_keys.as_ref() };
        let part =
            ScannedChunk::scan(&*self.text.source, context, self.columns.end(), chunk_bytes, gap, &mut self.buffer)?;
        self.add(part)
    }

    /// Appends a chunk, which must start where the index ends. Fails past [`MAX_LINES`].
    pub fn add(&mut self, part: ScannedChunk) -> Result<(), ReadError> {
        self.append_chunk(part.scanned, part.end);
        self.skip_gaps();
        self.check_line_limit()
    }

    fn next_gap(&self) -> Option<&Gap> {
        self.gaps.get(self.gaps.partition_point(|gap| gap.end <= self.columns.len()))
    }

    fn skip_gaps(&mut self) {
        while let Some(gap) = self.next_gap().filter(|gap| gap.offset <= self.columns.end()) {
            self.columns.push_absent_through(gap.end);
        }
    }

    fn append_chunk(&mut self, chunk: scan::ScanOutput, end: u64) {
        let (base, offset) = (self.columns.len(), self.columns.end());
        let merge = |chunk_shape| self.shapes.merge(chunk_shape, &chunk.shapes, base);
        let shape_ids: Vec<ShapeId> = chunk.shapes.all.iter().map(merge).collect();
        self.shapes.keep_overflow_keys(&chunk.shapes, &chunk.lines, &shape_ids);
        for line in chunk.lines.iter() {
            let time = line.time.map(|time| if line.meta.has(LineFlag::LacksDay) { self.with_day(time) } else { time });
            if let Some((from, to)) = self.last_time.zip(time) {
                self.clock.add(self.columns.len() + 1, from, to, self.profile.timing.is_newest_first);
            }
            self.last_time = time.or(self.last_time);
            let meta = line.meta.with_shape(line.shape.map(|local| shape_ids[local as usize]));
            self.columns.push(offset + u64::from(line.offset), time, meta);
        }
        for &(line, source) in &chunk.sources {
            if std::mem::replace(&mut self.last_source, source) != source {
                self.columns.set_new_source(base + line);
            }
        }
        self.columns.set_end(end);
        self.markers.append(chunk.markers, base);
        let known = self.files.last().map(|last| last.1);
        self.files.extend(
            chunk.files.iter().skip_while(|first| Some(first.1) == known).map(|&(line, file)| (base + line, file)),
        );
        self.stats.append(&chunk.stats, base);
        self.stats.clock.year_known =
            self.stats.clock.day_known && (self.profile.timing.calendar.year_known || self.stats.yearless_lines == 0);
    }

    /// Gives a bare time of day the date that puts it within 18 hours after the previous line, or 6 before it. In a
    /// newest-first log it is the other way round.
    fn with_day(&self, time: Millis) -> Millis {
        let Some(last) = self.last_time else { return self.profile.timing.first_day + time };
        let earliest = last - DAY_MILLIS / 4 * if self.profile.timing.is_newest_first { 3 } else { 1 };
        earliest + (time - earliest).rem_euclid(DAY_MILLIS)
    }

    /// Yields the first line of each record among `lines`.
    pub fn records(&self, lines: RangeInclusive<LineNo>) -> impl DoubleEndedIterator<Item = LineNo> + Clone {
        lines.filter(|&line| self.columns.record_shape(line).is_some())
    }

    /// The start of the first message with this line's shape. It needs no read, but its values may be another line's.
    pub fn example(&self, line: LineNo) -> &str {
        self.columns.shape(line).map_or("", |shape| &self.shapes.get(shape).example)
    }

    /// Frees the buffers that only a scan needs.
    pub fn release_memory(&mut self) {
        self.buffer = Vec::new();
        self.text.source.release_memory();
    }

    pub fn reader(&self) -> LineReader<'_> {
        LineReader::new(self)
    }
}

impl LineLookup for RefCell<LineReader<'_>> {
    fn count(&self) -> LineNo {
        self.borrow().index.columns.len()
    }

    fn is_blank(&self, line: LineNo) -> bool {
        !(1..=self.count()).contains(&line) || self.borrow().index.columns.shape(line).is_none()
    }

    /// Returns an empty string on a read error, which is reported when the line's row is drawn.
    fn text(&self, line: LineNo) -> String {
        if self.is_blank(line) {
            return String::new();
        }
        self.borrow_mut()
            .with_record(line, |record| text::head(record.body.trim(), 1000).to_owned())
            .unwrap_or_default()
    }

    fn gh_run_field(&self, line: LineNo, key: &str) -> Option<String> {
        if !self.borrow().index.stats.wrappers.has_gh_run() {
            return None;
        }
        let value =
            |record: &Record| Some(record.fields.iter().rfind(|field| field.key == key)?.value.text().into_owned());
        self.borrow_mut().with_record(line, value).ok()?
    }

    fn is_from_buildkite(&self) -> bool {
        self.borrow().index.stats.wrappers.has_buildkite()
    }
}

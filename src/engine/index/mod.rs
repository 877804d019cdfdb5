//! Sniff, scan, stitch: from a source to the columns, shapes and markers of one log.
//!
//! [`scan`](scan::scan) is a pure function of a chunk and the [`Profile`]. All that needs context is in
//! [`Index::stitch`], which takes chunks in order, so the result does not depend on where they were cut.

mod chunk;
mod columns;
mod profile;
mod reader;
mod scan;
mod shape;
mod surround;
mod year;

use logpleat_model::{Clock, LineNo};

pub use columns::{Columns, RangeStats};
pub use profile::{OpenError, Profile};
pub use reader::{PARSE_LIMIT, Reader};
pub use shape::{KeyUse, Nesting, Shape, ShapeId, Shapes, shaped_words};

use crate::{
    dialect::{Lines, Marker},
    record::FormatId,
    source::{ReadError, Source},
};

/// Markers past this many are ordinary lines.
pub const MAX_MARKERS: usize = 200_000;
/// At 12 bytes a line, this leaves room in wasm's 4 GB.
pub const MAX_LINES: LineNo = 200_000_000;

/// Lines that an excerpt leaves out. They keep their numbers, so that the lines after them do too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub start: LineNo,
    pub end: LineNo,
    /// Where in the source they would have been.
    pub offset: u64,
    /// What the sender's view said of them.
    pub note: String,
}

/// What a scan counts beside the columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub formats: [u32; FormatId::COUNT],
    pub clock: Clock,
    pub yearless_lines: u32,
    pub invalid_lines: u32,
    pub overlong_lines: u32,
    /// How many lines have a logger's header.
    pub headed_lines: u32,
    /// The first and last of those.
    pub headed_range: Option<(LineNo, LineNo)>,
}

impl Tally {
    /// Adds the tally of a chunk that starts after line `base`.
    fn append(&mut self, chunk: &Self, base: LineNo) {
        self.formats.iter_mut().zip(chunk.formats).for_each(|(sum, lines)| *sum += lines);
        self.clock.timed_lines += chunk.clock.timed_lines;
        self.clock.zoned_lines += chunk.clock.zoned_lines;
        self.clock.precise_lines += chunk.clock.precise_lines;
        self.yearless_lines += chunk.yearless_lines;
        self.invalid_lines += chunk.invalid_lines;
        self.overlong_lines += chunk.overlong_lines;
        self.headed_lines += chunk.headed_lines;
        if let Some((first, last)) = chunk.headed_range {
            self.headed_range = Some((self.headed_range.map_or(base + first, |range| range.0), base + last));
        }
    }
}

pub struct Index {
    pub source: Box<dyn Source>,
    pub profile: Profile,
    pub columns: Columns,
    pub shapes: Shapes,
    pub markers: Vec<Marker>,
    pub tally: Tally,
    /// In order.
    pub gaps: Vec<Gap>,
    buffer: Vec<u8>,
}

impl Index {
    pub fn open(source: Box<dyn Source>, gaps: Vec<Gap>) -> Result<Self, OpenError> {
        let profile = Profile::sniff(&*source)?;
        let columns = Columns::starting_at(profile.start);
        let (shapes, markers, tally, buffer) = Default::default();
        let mut index = Self { source, profile, columns, shapes, markers, tally, gaps, buffer };
        index.pass_gaps();
        Ok(index)
    }

    pub fn is_complete(&self) -> bool {
        self.columns.end() == self.source.size()
    }

    /// Indexes about `chunk_bytes` more.
    pub fn read_chunk(&mut self, chunk_bytes: usize) -> Result<(), ReadError> {
        if self.columns.len() >= MAX_LINES {
            return Err(ReadError(format!("It has over {} million lines. Split it up.", MAX_LINES / 1_000_000)));
        }
        let offset = self.columns.end();
        let to_gap = self.next_gap().map_or(usize::MAX, |gap| gap.offset.saturating_sub(offset) as usize);
        let end =
            chunk::read(&*self.source, offset, chunk_bytes.min(to_gap), self.profile.terminator, &mut self.buffer)?;
        let end = if self.buffer.len() > to_gap { offset + to_gap as u64 } else { end };
        self.stitch(scan::scan(&self.buffer[..self.buffer.len().min(to_gap)], &self.profile), end);
        self.pass_gaps();
        Ok(())
    }

    fn next_gap(&self) -> Option<&Gap> {
        self.gaps.get(self.gaps.partition_point(|gap| gap.end <= self.columns.len()))
    }

    fn pass_gaps(&mut self) {
        while let Some(gap) = self.next_gap().filter(|gap| gap.offset <= self.columns.end()) {
            self.columns.push_absent_through(gap.end);
        }
    }

    fn stitch(&mut self, chunk: scan::Scanned, end: u64) {
        let (base, offset) = (self.columns.len(), self.columns.end());
        let shape_ids: Vec<ShapeId> = chunk.shapes.into_iter().map(|shape| self.shapes.absorb(shape, base)).collect();
        for mut line in chunk.lines {
            line.shape = line.shape.map(|local| shape_ids[local as usize]);
            self.columns.push(offset, &line);
        }
        self.columns.set_end(end);
        for mut marker in chunk.markers.into_iter().take(MAX_MARKERS - self.markers.len()) {
            marker.line += base;
            self.markers.push(marker);
        }
        self.tally.append(&chunk.tally, base);
        self.tally.clock.year_known = self.profile.calendar.year_known || self.tally.yearless_lines == 0;
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }
}

impl Lines for Index {
    fn count(&self) -> LineNo {
        self.columns.len()
    }

    fn is_blank(&self, line: LineNo) -> bool {
        !(1..=self.count()).contains(&line) || self.columns.shape(line).is_none()
    }
}

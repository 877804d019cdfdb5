//! Twelve bytes a line: where it starts, its time, and its shape and level. Text stays in the source.

use std::{
    collections::BTreeMap,
    ops::{Range, RangeInclusive},
    sync::LazyLock,
};

use logpleat_model::{Level, LevelCounts, LineNo, Millis};

use super::{LineFlag, LineMeta, ShapeId};
use crate::read::record::LineKind;

const BLOCK_LINES: usize = 4096;

/// Differences from the block's base value, stored in 32 bits while they fit. `MIN` means no value.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Deltas {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

impl Deltas {
    #[inline(always)]
    fn push(&mut self, delta: Option<i64>) {
        let narrowed =
            delta.map_or(Some(i32::MIN), |delta| i32::try_from(delta).ok().filter(|&delta| delta > i32::MIN));
        match (&mut *self, narrowed) {
            (Self::Narrow(deltas), Some(narrowed)) => deltas.push(narrowed),
            _ => self.push_wide(delta),
        }
    }

    #[cold]
    fn push_wide(&mut self, delta: Option<i64>) {
        match self {
            Self::Narrow(deltas) => {
                let known = (0..deltas.len()).map(|index| self.get(index)).chain([delta]);
                *self = Self::Wide(known.map(|delta| delta.unwrap_or(i64::MIN)).collect());
            }
            Self::Wide(deltas) => deltas.push(delta.unwrap_or(i64::MIN)),
        }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<i64> {
        match self {
            Self::Narrow(deltas) => deltas.get(index).copied().filter(|&delta| delta != i32::MIN).map(i64::from),
            Self::Wide(deltas) => deltas.get(index).copied().filter(|&delta| delta != i64::MIN),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Block {
    base_offset: u64,
    base_time: Option<Millis>,
    offsets: Deltas,
    times: Deltas,
    meta: Vec<LineMeta>,
    stats: RangeStats,
}

impl Block {
    /// Creates an empty block. Lines that are never pushed read as absent.
    fn new(base_offset: u64, capacity: usize) -> Self {
        let deltas = || Deltas::Narrow(Vec::with_capacity(capacity));
        let (meta, stats) = (Vec::with_capacity(capacity), RangeStats::default());
        Self { base_offset, base_time: None, offsets: deltas(), times: deltas(), meta, stats }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RangeStats {
    pub counts: LevelCounts,
    /// The earliest and the latest time.
    pub times: Option<(Millis, Millis)>,
    pub timed_lines: u32,
}

impl RangeStats {
    #[inline]
    pub fn add(&mut self, meta: LineMeta, time: Option<Millis>) {
        if meta.continues() {
            self.counts.add_continuation();
        } else if !meta.is_absent() {
            self.counts.add(meta.level(), 1);
        }
        self.timed_lines += u32::from(time.is_some());
        self.widen(time.map(|time| (time, time)));
    }

    fn widen(&mut self, times: Option<(Millis, Millis)>) {
        if let Some((from, to)) = times {
            self.times = Some(self.times.map_or((from, to), |known| (known.0.min(from), known.1.max(to))));
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    blocks: Vec<Block>,
    len: LineNo,
    end: u64,
}

impl Columns {
    pub(super) fn starting_at(offset: u64) -> Self {
        Self { end: offset, ..Self::default() }
    }

    #[inline]
    pub(super) fn push(&mut self, offset: u64, time: Option<Millis>, meta: LineMeta) {
        self.append(offset, time, meta).stats.add(meta, time);
    }

    fn change_meta(&mut self, line: LineNo, change: impl FnOnce(LineMeta) -> LineMeta) {
        let index = line as usize - 1;
        let meta = &mut self.blocks[index / BLOCK_LINES].meta[index % BLOCK_LINES];
        *meta = change(*meta);
    }

    pub(super) fn set_shape(&mut self, line: LineNo, shape: ShapeId) {
        self.change_meta(line, |meta| meta.with_shape(Some(shape)));
    }

    pub(super) fn set_new_source(&mut self, line: LineNo) {
        self.change_meta(line, |meta| meta.with(LineFlag::NewSource, true));
    }

    /// Gives other times to lines that have one.
    pub(super) fn replace_times(&mut self, times: &BTreeMap<LineNo, Millis>) {
        let mut blocks: Vec<usize> = times.keys().map(|&line| (line as usize - 1) / BLOCK_LINES).collect();
        blocks.dedup();
        for number in blocks {
            let (first, count) = ((number * BLOCK_LINES) as LineNo + 1, self.blocks[number].meta.len() as LineNo);
            let new: Vec<_> =
                (first..first + count).map(|line| times.get(&line).copied().or(self.time(line))).collect();
            let block = &mut self.blocks[number];
            (block.base_time, block.times, block.stats.times) = (None, Deltas::Narrow(Vec::new()), None);
            for time in new {
                block.times.push(time.map(|time| time - *block.base_time.get_or_insert(time)));
                block.stats.widen(time.map(|time| (time, time)));
            }
        }
    }

    pub(super) fn set_continues(&mut self, line: LineNo) {
        if !self.continues(line) {
            let (level, index) = (self.level(line), line as usize - 1);
            let block = &mut self.blocks[index / BLOCK_LINES];
            let meta = &mut block.meta[index % BLOCK_LINES];
            *meta = meta.with(LineFlag::Continues, true);
            block.stats.counts.demote(level);
        }
    }

    /// Appends absent lines up to `last`. A whole block of them takes no memory, so an excerpt of a huge log is small.
    pub(super) fn push_absent_through(&mut self, last: LineNo) {
        while self.len < last {
            if (self.len as usize).is_multiple_of(BLOCK_LINES) && (last - self.len) as usize >= BLOCK_LINES {
                self.blocks.push(Block::new(self.end, 0));
                self.len += BLOCK_LINES as LineNo;
            } else {
                self.append(self.end, None, LineMeta::ABSENT);
            }
        }
    }

    #[inline(always)]
    fn append(&mut self, offset: u64, time: Option<Millis>, meta: LineMeta) -> &mut Block {
        let index = self.len as usize / BLOCK_LINES;
        if index == self.blocks.len() {
            self.blocks.push(Block::new(offset, BLOCK_LINES));
        }
        let block = &mut self.blocks[index];
        block.offsets.push(Some((offset - block.base_offset) as i64));
        block.times.push(time.map(|time| time - *block.base_time.get_or_insert(time)));
        block.meta.push(meta);
        self.len += 1;
        block
    }

    pub(super) fn set_end(&mut self, offset: u64) {
        self.end = offset;
    }

    /// The offset after the last indexed line.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn len(&self) -> LineNo {
        self.len
    }

    fn locate(&self, line: LineNo) -> (&Block, usize) {
        let index = line as usize - 1;
        (&self.blocks[index / BLOCK_LINES], index % BLOCK_LINES)
    }

    pub fn meta(&self, line: LineNo) -> LineMeta {
        let (block, index) = self.locate(line);
        block.meta.get(index).copied().unwrap_or(LineMeta::ABSENT)
    }

    /// The offset at which a line starts. Past the last line, the end of the indexed text.
    pub fn offset(&self, line: LineNo) -> u64 {
        if line > self.len {
            return self.end;
        }
        let (block, index) = self.locate(line);
        block.base_offset + block.offsets.get(index).unwrap_or(0) as u64
    }

    /// The last of `lines` that starts at or before `offset`, or else the first of them.
    pub fn line_at(&self, offset: u64, lines: RangeInclusive<LineNo>) -> LineNo {
        let (mut low, mut high) = lines.into_inner();
        // Callers often ask for an offset in the first line, so that is tried before the binary search.
        if low == high || self.offset(low + 1) > offset {
            return low;
        }
        while low < high {
            let middle = low + (high - low).div_ceil(2);
            if self.offset(middle) <= offset { low = middle } else { high = middle - 1 }
        }
        low
    }

    /// A line's bytes, with its line end.
    pub fn bytes(&self, line: LineNo) -> Range<u64> {
        self.offset(line)..self.offset(line + 1)
    }

    pub fn time(&self, line: LineNo) -> Option<Millis> {
        let (block, index) = self.locate(line);
        Some(block.base_time? + block.times.get(index)?)
    }

    pub fn level(&self, line: LineNo) -> Option<Level> {
        self.meta(line).level()
    }

    /// The line's shape, or `None` for a blank line.
    pub fn shape(&self, line: LineNo) -> Option<ShapeId> {
        self.meta(line).shape()
    }

    /// The line's shape if it starts a record.
    pub fn record_shape(&self, line: LineNo) -> Option<ShapeId> {
        self.meta(line).record_shape()
    }

    pub fn kind(&self, line: LineNo) -> LineKind {
        self.meta(line).kind()
    }

    pub fn has_header(&self, line: LineNo) -> bool {
        self.meta(line).has(LineFlag::HasHeader)
    }

    /// Whether the line is from another pod, unit or the like than the line before.
    pub fn has_new_source(&self, line: LineNo) -> bool {
        self.meta(line).has(LineFlag::NewSource)
    }

    /// Whether the line belongs to the record of the line before. False past the end.
    pub fn continues(&self, line: LineNo) -> bool {
        line <= self.len && self.meta(line).continues()
    }

    /// Whether the line is shown as part of the row before it. False past the end.
    pub fn is_joined(&self, line: LineNo) -> bool {
        line <= self.len && self.meta(line).is_joined()
    }

    /// The last line that is joined to `line`, or `line` itself.
    pub fn last_joined(&self, line: LineNo) -> LineNo {
        line + (line + 1..).take_while(|&next| self.is_joined(next)).count() as LineNo
    }

    pub fn record_start(&self, line: LineNo) -> LineNo {
        (1..=line).rfind(|&line| !self.continues(line)).unwrap_or(line)
    }

    pub fn record_end(&self, line: LineNo) -> LineNo {
        line + (line + 1..).take_while(|&next| self.continues(next)).count() as LineNo
    }

    pub fn is_absent(&self, line: LineNo) -> bool {
        self.meta(line).is_absent()
    }

    /// Splits `lines` at block boundaries. Each part comes with the stats of its whole block, so callers can skip it.
    pub fn blocks(&self, lines: RangeInclusive<LineNo>) -> impl Iterator<Item = (RangeInclusive<LineNo>, &RangeStats)> {
        let (first, last, size) = (*lines.start(), *lines.end(), BLOCK_LINES as LineNo);
        let blocks = if first <= last { (first - 1) / size..last.div_ceil(size) } else { 0..0 };
        blocks.map(move |at| (first.max(at * size + 1)..=last.min((at + 1) * size), &self.blocks[at as usize].stats))
    }

    /// Calls `take` with each line's number, metadata and time. This is several times faster than a lookup per line.
    #[inline]
    pub fn for_each_line(&self, lines: RangeInclusive<LineNo>, mut take: impl FnMut(LineNo, LineMeta, Option<Millis>)) {
        for (lines, _) in self.blocks(lines) {
            let (block, first) = self.locate(*lines.start());
            for (index, line) in (first..).zip(*lines.start()..lines.end() + 1) {
                let time = block.base_time.zip(block.times.get(index)).map(|(base, delta)| base + delta);
                take(line, block.meta.get(index).copied().unwrap_or(LineMeta::ABSENT), time);
            }
        }
    }

    /// The metadata of `lines`, one block at a time. A pass that needs no times is several times faster with these.
    pub fn metas(&self, lines: RangeInclusive<LineNo>) -> impl Iterator<Item = &[LineMeta]> {
        static ABSENT: LazyLock<Vec<LineMeta>> = LazyLock::new(|| vec![LineMeta::ABSENT; BLOCK_LINES]);
        self.blocks(lines).map(|(lines, _)| {
            let (block, first) = self.locate(*lines.start());
            let metas = if block.meta.is_empty() { &ABSENT } else { &block.meta };
            &metas[first..=first + (lines.end() - lines.start()) as usize]
        })
    }

    pub fn stats(&self, lines: RangeInclusive<LineNo>) -> RangeStats {
        let mut stats = RangeStats::default();
        for (lines, of_block) in self.blocks(lines) {
            let starts_block = (*lines.start() as usize - 1).is_multiple_of(BLOCK_LINES);
            if starts_block && ((*lines.end() as usize).is_multiple_of(BLOCK_LINES) || *lines.end() == self.len) {
                stats.counts.merge(&of_block.counts);
                stats.timed_lines += of_block.timed_lines;
                stats.widen(of_block.times);
            } else {
                self.for_each_line(lines, |_, meta, time| stats.add(meta, time));
            }
        }
        stats
    }

    pub fn total(&self) -> RangeStats {
        self.stats(1..=self.len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_past_4_gb_and_times_years_apart_come_back_exactly() {
        let offset = |index: u64| index * 3_000_000;
        let time = |index: u64| (!index.is_multiple_of(3)).then(|| (index as Millis % 7 - 3) * 40_000_000_000);
        let mut columns = Columns::default();
        for index in 0..9000 {
            let level = (index % 2 == 0).then_some(Level::Warn);
            columns.push(offset(index), time(index), LineMeta::new(level, LineKind::Plain));
        }
        for index in 0..9000 {
            assert_eq!(
                (columns.offset(index as LineNo + 1), columns.time(index as LineNo + 1)),
                (offset(index), time(index))
            );
        }
        let stats = columns.stats(3..=8999);
        assert_eq!((stats.counts.warnings(), stats.times), (4499, Some((-120_000_000_000, 120_000_000_000))));
    }

    #[test]
    fn the_metadata_of_a_range_is_that_of_its_lines_though_whole_blocks_are_absent() {
        let mut columns = Columns::default();
        columns.push(0, None, LineMeta::new(Some(Level::Warn), LineKind::Plain));
        columns.push_absent_through(13_000);
        columns.push(10, None, LineMeta::new(Some(Level::Error), LineKind::Plain));
        for lines in [1..=13_001, 4096..=4097, 5000..=5000] {
            let levels: Vec<_> = columns.metas(lines.clone()).flatten().map(|meta| meta.level()).collect();
            assert_eq!(levels, lines.map(|line| columns.meta(line).level()).collect::<Vec<_>>());
        }
    }
}

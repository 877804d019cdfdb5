//! Twelve bytes a line: where it starts, its time, and its shape and level. Text stays in the source.

use std::ops::{Range, RangeInclusive};

use logpleat_model::{Level, LevelCounts, LineNo, Millis};

use super::{ShapeId, scan::ScannedLine};
use crate::record::Kind;

const BLOCK_LINES: usize = 4096;

/// A line's shape in the low bits, then its level, its kind and flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits(u32);

impl Traits {
    const SHAPE: u32 = (1 << Self::LEVEL_AT) - 1;
    const LEVEL_AT: u32 = 18;
    const KIND_AT: u32 = 21;
    const DISGUISED: u32 = 1 << 25;
    const HAS_HEADER: u32 = 1 << 27;
    const NEW_SOURCE: u32 = 1 << 28;
    const CONTINUES: u32 = 1 << 29;
    const JOINED: u32 = 1 << 30;
    /// A line that an excerpt leaves out: blank, with no level and no bytes.
    const ABSENT: Self = Self(Self::SHAPE | 7 << Self::LEVEL_AT | 1 << 31);

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn level(self) -> Option<Level> {
        Level::ALL.get((self.0 >> Self::LEVEL_AT & 7) as usize).copied()
    }

    /// `None` for a blank line.
    pub fn shape(self) -> Option<ShapeId> {
        Some(self.0 & Self::SHAPE).filter(|&shape| shape != Self::SHAPE)
    }

    pub fn continues(self) -> bool {
        self.has(Self::CONTINUES)
    }

    pub fn is_joined(self) -> bool {
        self.has(Self::JOINED)
    }

    pub fn is_absent(self) -> bool {
        self == Self::ABSENT
    }

    fn of(line: &ScannedLine, has_new_source: bool) -> Self {
        let flags = [
            (line.disguised, Self::DISGUISED),
            (line.has_header, Self::HAS_HEADER),
            (has_new_source, Self::NEW_SOURCE),
            (line.is_joined, Self::CONTINUES | Self::JOINED),
        ];
        let codes = line.level.map_or(7, |level| level as u32) << Self::LEVEL_AT | (line.kind as u32) << Self::KIND_AT;
        Self(
            flags
                .iter()
                .fold(line.shape.unwrap_or(Self::SHAPE) | codes, |bits, (has, flag)| bits | (u32::from(*has) * flag)),
        )
    }
}

/// Distances from the block's base, in 32 bits while they fit. The least value of each type means "none".
#[derive(Clone, Debug, PartialEq, Eq)]
enum Deltas {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
}

impl Deltas {
    fn push(&mut self, delta: Option<i64>) {
        let narrowed =
            delta.map_or(Some(i32::MIN), |delta| i32::try_from(delta).ok().filter(|&delta| delta > i32::MIN));
        match (&mut *self, narrowed) {
            (Self::Narrow(deltas), Some(narrowed)) => deltas.push(narrowed),
            (Self::Narrow(deltas), None) => {
                let known = (0..deltas.len()).map(|index| self.get(index)).chain([delta]);
                *self = Self::Wide(known.map(|delta| delta.unwrap_or(i64::MIN)).collect());
            }
            (Self::Wide(deltas), _) => deltas.push(delta.unwrap_or(i64::MIN)),
        }
    }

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
    traits: Vec<Traits>,
    stats: RangeStats,
}

impl Block {
    /// Until lines are pushed, all of its lines are absent.
    fn new(base_offset: u64, capacity: usize) -> Self {
        let deltas = || Deltas::Narrow(Vec::with_capacity(capacity));
        let (traits, stats) = (Vec::with_capacity(capacity), RangeStats::default());
        Self { base_offset, base_time: None, offsets: deltas(), times: deltas(), traits, stats }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RangeStats {
    pub counts: LevelCounts,
    /// The earliest and the latest.
    pub times: Option<(Millis, Millis)>,
}

impl RangeStats {
    pub fn add(&mut self, columns: &Columns, line: LineNo) {
        if columns.continues(line) {
            self.counts.add_continuation();
        } else if !columns.is_absent(line) {
            self.counts.add(columns.level(line), 1);
        }
        self.widen(columns.time(line).map(|time| (time, time)));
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

    pub(super) fn push(&mut self, chunk_offset: u64, line: &ScannedLine, has_new_source: bool) {
        let stats =
            &mut self.append(chunk_offset + u64::from(line.offset), line.time, Traits::of(line, has_new_source)).stats;
        if line.is_joined {
            stats.counts.add_continuation()
        } else {
            stats.counts.add(line.level, 1)
        }
        stats.widen(line.time.map(|time| (time, time)));
    }

    pub(super) fn set_continues(&mut self, line: LineNo) {
        if !self.continues(line) {
            let (level, index) = (self.level(line), line as usize - 1);
            let block = &mut self.blocks[index / BLOCK_LINES];
            block.traits[index % BLOCK_LINES].0 |= Traits::CONTINUES;
            block.stats.counts.demote(level);
        }
    }

    /// Whole blocks of them take no room, so an excerpt of a huge log stays small.
    pub(super) fn push_absent_through(&mut self, last: LineNo) {
        while self.len < last {
            if (self.len as usize).is_multiple_of(BLOCK_LINES) && (last - self.len) as usize >= BLOCK_LINES {
                self.blocks.push(Block::new(self.end, 0));
                self.len += BLOCK_LINES as LineNo;
            } else {
                self.append(self.end, None, Traits::ABSENT);
            }
        }
    }

    fn append(&mut self, offset: u64, time: Option<Millis>, traits: Traits) -> &mut Block {
        let index = self.len as usize / BLOCK_LINES;
        if index == self.blocks.len() {
            self.blocks.push(Block::new(offset, BLOCK_LINES));
        }
        let block = &mut self.blocks[index];
        block.offsets.push(Some((offset - block.base_offset) as i64));
        block.times.push(time.map(|time| time - *block.base_time.get_or_insert(time)));
        block.traits.push(traits);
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

    pub fn traits(&self, line: LineNo) -> Traits {
        let (block, index) = self.locate(line);
        block.traits.get(index).copied().unwrap_or(Traits::ABSENT)
    }

    /// Where a line starts; for the one after the last, where that ends.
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
        // What is looked for is often the very next line.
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
        self.traits(line).level()
    }

    /// `None` for a blank line.
    pub fn shape(&self, line: LineNo) -> Option<ShapeId> {
        self.traits(line).shape()
    }

    /// `None` also for a line that continues a record.
    pub fn record_shape(&self, line: LineNo) -> Option<ShapeId> {
        let traits = self.traits(line);
        traits.shape().filter(|_| !traits.continues())
    }

    /// Whether the line reads differently from its bytes.
    pub fn is_disguised(&self, line: LineNo) -> bool {
        self.traits(line).has(Traits::DISGUISED)
    }

    pub fn kind(&self, line: LineNo) -> Kind {
        Kind::ALL[(self.traits(line).0 >> Traits::KIND_AT & 15) as usize]
    }

    pub fn has_header(&self, line: LineNo) -> bool {
        self.traits(line).has(Traits::HAS_HEADER)
    }

    /// Whether it is from another pod, unit or the like than the line before.
    pub fn has_new_source(&self, line: LineNo) -> bool {
        self.traits(line).has(Traits::NEW_SOURCE)
    }

    /// Whether it belongs to the record of the line before. False past the end.
    pub fn continues(&self, line: LineNo) -> bool {
        line <= self.len && self.traits(line).has(Traits::CONTINUES)
    }

    /// Whether it is a piece of the line before, and has no row of its own. False past the end.
    pub fn is_joined(&self, line: LineNo) -> bool {
        line <= self.len && self.traits(line).has(Traits::JOINED)
    }

    /// The last of a line's pieces, or the line itself.
    pub fn last_piece(&self, line: LineNo) -> LineNo {
        line + (line + 1..).take_while(|&next| self.is_joined(next)).count() as LineNo
    }

    pub fn record_start(&self, line: LineNo) -> LineNo {
        (1..=line).rfind(|&line| !self.continues(line)).unwrap_or(line)
    }

    pub fn record_end(&self, line: LineNo) -> LineNo {
        line + (line + 1..).take_while(|&next| self.continues(next)).count() as LineNo
    }

    pub fn is_absent(&self, line: LineNo) -> bool {
        self.traits(line).is_absent()
    }

    pub fn stats(&self, lines: RangeInclusive<LineNo>) -> RangeStats {
        let mut stats = RangeStats::default();
        let mut line = *lines.start();
        while line <= *lines.end() {
            let (block, index) = self.locate(line);
            let block_lines = (BLOCK_LINES as LineNo).min(self.len + 1 - line);
            if index == 0 && line + block_lines - 1 <= *lines.end() {
                stats.counts.merge(&block.stats.counts);
                stats.widen(block.stats.times);
                line += block_lines;
            } else {
                stats.add(self, line);
                line += 1;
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
            let level = Some(Level::Warn).filter(|_| index % 2 == 0);
            let line = ScannedLine { time: time(index), level, ..ScannedLine::default() };
            columns.push(offset(index), &line, false);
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
}

//! A line's shape, level, kind and flags, packed into 32 bits.

use logpleat_model::Level;

use super::ShapeId;
use crate::read::record::LineKind;

/// A line's shape in the low bits, then its level, its kind and flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineMeta(pub(super) u32);

#[derive(Clone, Copy)]
pub enum LineFlag {
    /// The line's text differs from its bytes, because of colour codes, backslash escapes or invalid UTF-8.
    Rewritten = 25,
    /// The line's time was written without a date.
    LacksDay,
    HasHeader,
    /// The line is from another pod, unit or the like than the line before.
    NewSource,
    /// The line belongs to the record of the line before.
    Continues,
    /// The line is shown as part of the row before it, as a CRI partial line is.
    Joined,
    /// The line was left out of this excerpt.
    Absent,
}

impl LineMeta {
    const SHAPE: u32 = (1 << Self::LEVEL_AT) - 1;
    pub(super) const LEVEL_AT: u32 = 18;
    const KIND_AT: u32 = 21;
    const BLANK: Self = Self(Self::SHAPE | 7 << Self::LEVEL_AT);
    pub(super) const ABSENT: Self = Self::BLANK.with(LineFlag::Absent, true);
    pub(super) const PIECE: Self = Self::BLANK.with(LineFlag::Continues, true).with(LineFlag::Joined, true);

    /// Creates metadata with no shape and no flags.
    pub(super) fn new(level: Option<Level>, kind: LineKind) -> Self {
        Self(Self::SHAPE | level.map_or(7, |level| level as u32) << Self::LEVEL_AT | (kind as u32) << Self::KIND_AT)
    }

    pub(super) const fn with(self, flag: LineFlag, is_set: bool) -> Self {
        Self(self.0 | (is_set as u32) << flag as u32)
    }

    pub(super) fn with_shape(self, shape: Option<ShapeId>) -> Self {
        Self(self.0 & !Self::SHAPE | shape.unwrap_or(Self::SHAPE))
    }

    pub fn has(self, flag: LineFlag) -> bool {
        self.0 >> flag as u32 & 1 == 1
    }

    pub fn level(self) -> Option<Level> {
        Level::ALL.get((self.0 >> Self::LEVEL_AT & 7) as usize).copied()
    }

    pub fn kind(self) -> LineKind {
        LineKind::ALL[(self.0 >> Self::KIND_AT & 15) as usize]
    }

    /// The line's shape, or `None` for a blank line.
    pub fn shape(self) -> Option<ShapeId> {
        Some(self.0 & Self::SHAPE).filter(|&shape| shape != Self::SHAPE)
    }

    /// The line's shape if it starts a record.
    pub fn record_shape(self) -> Option<ShapeId> {
        if self.continues() { None } else { self.shape() }
    }

    pub fn continues(self) -> bool {
        self.has(LineFlag::Continues)
    }

    pub fn is_joined(self) -> bool {
        self.has(LineFlag::Joined)
    }

    pub fn is_absent(self) -> bool {
        self.has(LineFlag::Absent)
    }

    pub fn starts_record(self) -> bool {
        !self.continues() && !self.is_absent()
    }
}

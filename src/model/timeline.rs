//! The timeline: bars in lanes over a histogram, on an axis that need not be linear.

use serde::{Deserialize, Serialize};

use crate::{LevelClass, LevelCounts, LineNo, Millis, Status};

/// The part of the timeline that the reader is looking at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimelineRequest {
    /// An index into [`Timeline::kinds`].
    pub axis: usize,
    /// From 0 to 1 on the whole axis.
    pub window: (f64, f64),
    /// The index of the lane that is opened up.
    pub open_lane: Option<usize>,
    /// A line whose pattern's occurrences are wanted.
    pub pattern: Option<LineNo>,
}

impl Default for TimelineRequest {
    fn default() -> Self {
        Self { axis: 0, window: (0.0, 1.0), open_lane: None, pattern: None }
    }
}

/// What there is to draw there. Its size does not depend on the log's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// The axes on offer, the best first.
    pub kinds: Vec<AxisKind>,
    /// The earliest and the latest in the log.
    pub times: Option<(Millis, Millis)>,
    pub chart: Chart,
    pub lanes: Vec<Lane>,
    /// The open lane's longest spans.
    pub longest: Vec<Span>,
    /// Long stretches with no line.
    pub silences: Vec<(Millis, Millis)>,
    /// The pattern's lines in each bin.
    pub occurrences: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub name: String,
    pub spans: u32,
    pub tracks: u32,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub span: Span,
    /// From 0 to 1 in the window.
    pub left: f64,
    pub right: f64,
    pub track: u32,
    /// How many more spans it stands for, which are too narrow or too crowded to draw.
    pub merged: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AxisKind {
    /// Time, with short phases and bursts widened.
    Fitted,
    Linear,
    /// Line numbers, with each section as wide as the log says that it took.
    Durations,
    Lines,
}

impl AxisKind {
    pub fn is_time(self) -> bool {
        matches!(self, Self::Fitted | Self::Linear)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub lane: String,
    pub label: String,
    pub start: LineNo,
    pub end: LineNo,
    /// When it began and ended.
    pub times: Option<(Millis, Millis)>,
    /// As the log states it, or else as measured.
    pub duration: Option<Millis>,
    /// It had not ended when the log did.
    pub open: bool,
    pub status: Option<Status>,
    /// The level of most of its lines, when that is a warning or an error.
    pub tone: Option<LevelClass>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub kind: AxisKind,
    pub axis: Axis,
    /// Equal slices of the axis.
    pub bins: Vec<Bin>,
}

impl Chart {
    /// Where something with these lines and times lies, in the axis's own unit.
    pub fn extent(&self, start: LineNo, end: LineNo, times: Option<(Millis, Millis)>) -> Option<(Millis, Millis)> {
        if self.kind.is_time() { times } else { Some((start.into(), Millis::from(end) + 1)) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bin {
    pub counts: LevelCounts,
    /// Its first line in file order.
    pub first: Option<LineNo>,
}

/// Maps times, or line numbers, to positions from 0 to 1, linearly between knots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    knots: Vec<(Millis, f64)>,
}

impl Axis {
    pub fn linear(from: Millis, to: Millis) -> Self {
        Self::weighted(from, &[(to.max(from + 1), 1.0)])
    }

    /// Each stretch is its end time and its share of the width. Times must rise, and shares be positive.
    pub fn weighted(from: Millis, segments: &[(Millis, f64)]) -> Self {
        let total: f64 = segments.iter().map(|segment| segment.1).sum();
        let ends = segments.iter().scan(0.0, |sum, &(time, share)| {
            *sum += share;
            Some((time, *sum / total))
        });
        Self { knots: std::iter::once((from, 0.0)).chain(ends).collect() }
    }

    /// The part between two positions, stretched to the whole width.
    pub fn zoomed(&self, (left, right): (f64, f64)) -> Self {
        let (from, to) = (self.time(left), self.time(right).max(self.time(left) + 1));
        let inner = self.knots.iter().map(|knot| knot.0).filter(|&time| from < time && time < to);
        let mut before = self.position(from);
        let share = |time: Millis| {
            (time, (self.position(time) - std::mem::replace(&mut before, self.position(time))).max(f64::EPSILON))
        };
        Self::weighted(from, &inner.chain([to]).map(share).collect::<Vec<_>>())
    }

    pub fn knots(&self) -> &[(Millis, f64)] {
        &self.knots
    }

    pub fn start(&self) -> Millis {
        self.knots[0].0
    }

    pub fn end(&self) -> Millis {
        self.knots[self.knots.len() - 1].0
    }

    pub fn position(&self, time: Millis) -> f64 {
        let [(t0, x0), (t1, x1)] = self.segment(|knot| knot.0 <= time);
        (x0 + (x1 - x0) * (time - t0) as f64 / (t1 - t0) as f64).clamp(0.0, 1.0)
    }

    pub fn time(&self, position: f64) -> Millis {
        let position = position.clamp(0.0, 1.0);
        let [(t0, x0), (t1, x1)] = self.segment(|knot| knot.1 <= position);
        t0 + ((t1 - t0) as f64 * (position - x0) / (x1 - x0)).round() as Millis
    }

    fn segment(&self, is_before: impl Fn(&(Millis, f64)) -> bool) -> [(Millis, f64); 2] {
        let after = self.knots.partition_point(is_before).clamp(1, self.knots.len() - 1);
        [self.knots[after - 1], self.knots[after]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_segment_gets_its_share_and_positions_invert() {
        let axis = Axis::weighted(0, &[(100, 1.0), (1_000_100, 3.0)]);
        assert_eq!([-5, 50, 100, 2_000_000].map(|time| axis.position(time)), [0.0, 0.125, 0.25, 1.0]);
        assert_eq!([0.125, 0.625, 7.0].map(|position| axis.time(position)), [50, 500_100, 1_000_100]);
    }

    #[test]
    fn zooming_keeps_the_proportions() {
        let zoomed = Axis::weighted(0, &[(100, 1.0), (1100, 1.0)]).zoomed((0.25, 0.75));
        assert_eq!(zoomed.knots(), [(50, 0.0), (100, 0.5), (600, 1.0)]);
    }

    #[test]
    fn a_log_of_one_instant_still_has_an_axis() {
        assert_eq!(Axis::linear(5, 5).position(5), 0.0);
    }
}

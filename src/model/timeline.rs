//! The timeline: bars in lanes over a histogram, on an axis that may have breaks.

use serde::{Deserialize, Serialize};

use crate::{LevelClass, LevelCounts, LineNo, Millis, Status};

/// The part of the timeline that the user is looking at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimelineRequest {
    /// An index into [`Timeline::kinds`].
    pub axis: usize,
    /// The visible range, as positions from 0 to 1 on the whole axis.
    pub window: (f64, f64),
    /// The index of the expanded lane.
    pub open_lane: Option<usize>,
    /// A line whose pattern's occurrences are wanted.
    pub pattern: Option<LineNo>,
}

impl Default for TimelineRequest {
    fn default() -> Self {
        Self { axis: 0, window: (0.0, 1.0), open_lane: None, pattern: None }
    }
}

/// Everything to draw for a [`TimelineRequest`]. Its size does not depend on the log's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// The available axes, best first.
    pub kinds: Vec<AxisKind>,
    /// The earliest and latest times in the log.
    pub times: Option<(Millis, Millis)>,
    /// The axis and the histogram.
    pub chart: Chart,
    /// The rows of bars.
    pub lanes: Vec<Lane>,
    /// The expanded lane's longest spans.
    pub longest: Vec<Span>,
    /// The start and end of each long period with no lines.
    pub silences: Vec<(Millis, Millis)>,
    /// How often the requested pattern occurs in each bin.
    pub occurrences: Vec<u32>,
}

/// A row of related bars, such as the phases of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// The lane's label.
    pub name: String,
    /// How many spans the lane has.
    pub spans: u32,
    /// How many rows are needed to draw overlapping bars.
    pub tracks: u32,
    /// The bars in the visible range.
    pub bars: Vec<Bar>,
}

/// A [`Span`] positioned for drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// The span that the bar shows.
    pub span: Span,
    /// The left edge, from 0 to 1 in the visible range.
    pub left: f64,
    /// The right edge, from 0 to 1 in the visible range.
    pub right: f64,
    /// The bar's row within its lane, from 0.
    pub track: u32,
    /// How many more spans the bar represents, which are too narrow or too crowded to draw.
    pub merged: u32,
}

/// The scale of the timeline's horizontal axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AxisKind {
    /// Time to scale, apart from a few long stretches that are cut short.
    Broken,
    /// Time, to scale.
    Linear,
    /// Line numbers, with each section's width proportional to the duration that the log states.
    Durations,
    /// Line numbers, to scale.
    Lines,
}

impl AxisKind {
    /// Returns whether the axis's unit is milliseconds and not line numbers.
    pub fn is_time(self) -> bool {
        matches!(self, Self::Broken | Self::Linear)
    }
}

/// A phase, step or operation, with its lines and times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The name of the lane that the span belongs to.
    pub lane: String,
    /// The name of the phase, step or operation.
    pub label: String,
    /// The first line.
    pub start: LineNo,
    /// The last line.
    pub end: LineNo,
    /// The start and end times.
    pub times: Option<(Millis, Millis)>,
    /// The duration that the log states, or else the measured one.
    pub duration: Option<Millis>,
    /// Whether the span was still going when the log ended.
    pub open: bool,
    /// The outcome, if the log gives one.
    pub status: Option<Status>,
    /// An outcome that is no status: an error for an operation that failed, and a warning for a failure that was excused.
    pub tone: Option<LevelClass>,
}

/// A histogram of lines by level, and its axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// The scale of the axis.
    pub kind: AxisKind,
    /// The mapping to positions in the visible range.
    pub axis: Axis,
    /// Equal slices of the axis.
    pub bins: Vec<Bin>,
}

impl Chart {
    /// Returns the range that something with these lines and times covers, in the axis's unit.
    pub fn extent(&self, start: LineNo, end: LineNo, times: Option<(Millis, Millis)>) -> Option<(Millis, Millis)> {
        if self.kind.is_time() { times } else { Some((start.into(), Millis::from(end) + 1)) }
    }
}

/// One column of the histogram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bin {
    /// The bin's lines by level.
    pub counts: LevelCounts,
    /// The requests that got a 5xx status and have no level that says so.
    pub server_errors: u32,
    /// The bin's first line in file order.
    pub first: Option<LineNo>,
}

/// Maps times, or line numbers, to positions from 0 to 1, linearly between knots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    knots: Vec<(Millis, f64)>,
    /// The stretches that are drawn shorter than their time.
    pub breaks: Vec<(Millis, Millis)>,
}

impl Axis {
    /// Creates an evenly scaled axis.
    pub fn linear(from: Millis, to: Millis) -> Self {
        Self::weighted(from, &[(to.max(from + 1), 1.0)])
    }

    /// Creates an axis on which each of a log's lines has the same width.
    pub fn of_lines(lines: LineNo) -> Self {
        Self::linear(1, Millis::from(lines) + 1)
    }

    /// Creates an axis from segments, each given as its end time and its share of the width. Times must increase, and
    /// shares must be positive.
    pub fn weighted(from: Millis, segments: &[(Millis, f64)]) -> Self {
        let total: f64 = segments.iter().map(|segment| segment.1).sum();
        let ends = segments.iter().scan(0.0, |sum, &(time, share)| {
            *sum += share;
            Some((time, *sum / total))
        });
        Self { knots: std::iter::once((from, 0.0)).chain(ends).collect(), breaks: Vec::new() }
    }

    /// Returns the part between two positions, stretched to the whole width.
    pub fn zoomed(&self, (left, right): (f64, f64)) -> Self {
        let (from, to) = (self.time(left), self.time(right).max(self.time(left) + 1));
        let inner = self.knots.iter().map(|knot| knot.0).filter(|&time| from < time && time < to);
        let mut before = self.position(from);
        let share = |time: Millis| {
            (time, (self.position(time) - std::mem::replace(&mut before, self.position(time))).max(f64::EPSILON))
        };
        let zoomed = Self::weighted(from, &inner.chain([to]).map(share).collect::<Vec<_>>());
        // Inside a break, the scale is even again.
        let is_seen = |cut: &(Millis, Millis)| zoomed.knots.len() > 2 && cut.0 < to && from < cut.1;
        Self { breaks: self.breaks.iter().copied().filter(is_seen).collect(), ..zoomed }
    }

    /// Returns the times and positions at which the scale changes, including both ends.
    pub fn knots(&self) -> &[(Millis, f64)] {
        &self.knots
    }

    /// Returns the time at position 0.
    pub fn start(&self) -> Millis {
        self.knots[0].0
    }

    /// Returns the time at position 1.
    pub fn end(&self) -> Millis {
        self.knots[self.knots.len() - 1].0
    }

    /// Converts a time to a position, clamped to the range from 0 to 1.
    pub fn position(&self, time: Millis) -> f64 {
        let [(t0, x0), (t1, x1)] = self.segment(|knot| knot.0 <= time);
        (x0 + (x1 - x0) * (time - t0) as f64 / (t1 - t0) as f64).clamp(0.0, 1.0)
    }

    /// Converts a position to a time. This is the inverse of [`Axis::position`].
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

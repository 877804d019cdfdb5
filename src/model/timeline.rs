//! The timeline: bars in lanes over a histogram, on an axis that need not be linear.

use serde::{Deserialize, Serialize};

use crate::{LevelClass, LevelCounts, LineNo, Millis, Status};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// Ordered by lane, then by time.
    pub spans: Vec<Span>,
    pub linear: Chart,
    /// Widens short phases and bursts. Absent when the linear axis shows them well.
    pub fitted: Option<Chart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub lane: String,
    pub label: String,
    pub start: LineNo,
    pub end: LineNo,
    /// When it began and ended.
    pub times: Option<(Millis, Millis)>,
    /// It had not ended when the log did.
    pub open: bool,
    pub status: Option<Status>,
    /// The level of most of its lines, when that is a warning or an error.
    pub tone: Option<LevelClass>,
}

impl Span {
    pub fn duration(&self) -> Option<Millis> {
        self.times.map(|(from, to)| to - from)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub axis: Axis,
    /// Equal slices of the axis.
    pub bins: Vec<Bin>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bin {
    pub counts: LevelCounts,
    /// Its first line in file order.
    pub first: Option<LineNo>,
}

/// Maps times to positions from 0 to 1, linearly between knots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    knots: Vec<(Millis, f64)>,
}

impl Axis {
    pub fn linear(from: Millis, to: Millis) -> Self {
        Self::weighted(from, &[(to.max(from + 1), 1.0)])
    }

    /// Each stretch is its end time and its share of the width. Times must rise, and shares be positive.
    pub fn weighted(from: Millis, stretches: &[(Millis, f64)]) -> Self {
        let total: f64 = stretches.iter().map(|stretch| stretch.1).sum();
        let ends = stretches.iter().scan(0.0, |sum, &(time, share)| {
            *sum += share;
            Some((time, *sum / total))
        });
        Self { knots: std::iter::once((from, 0.0)).chain(ends).collect() }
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
        let [(t0, x0), (t1, x1)] = self.stretch(|knot| knot.0 <= time);
        (x0 + (x1 - x0) * (time - t0) as f64 / (t1 - t0) as f64).clamp(0.0, 1.0)
    }

    pub fn time(&self, position: f64) -> Millis {
        let position = position.clamp(0.0, 1.0);
        let [(t0, x0), (t1, x1)] = self.stretch(|knot| knot.1 <= position);
        t0 + ((t1 - t0) as f64 * (position - x0) / (x1 - x0)).round() as Millis
    }

    fn stretch(&self, is_before: impl Fn(&(Millis, f64)) -> bool) -> [(Millis, f64); 2] {
        let after = self.knots.partition_point(is_before).clamp(1, self.knots.len() - 1);
        [self.knots[after - 1], self.knots[after]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_stretch_gets_its_share_and_positions_invert() {
        let axis = Axis::weighted(0, &[(100, 1.0), (1_000_100, 3.0)]);
        assert_eq!([-5, 50, 100, 2_000_000].map(|time| axis.position(time)), [0.0, 0.125, 0.25, 1.0]);
        assert_eq!([0.125, 0.625, 7.0].map(|position| axis.time(position)), [50, 500_100, 1_000_100]);
    }

    #[test]
    fn a_log_of_one_instant_still_has_an_axis() {
        assert_eq!(Axis::linear(5, 5).position(5), 0.0);
    }
}

//! The timeline's bars, axes and histograms, and each pattern's course over time.

mod axis;
mod spans;

use logpleat_model::{Axis, Bin, Chart, LineNo, Millis, Span, Timeline};

pub use spans::spans;

use crate::{
    index::Index,
    pattern::{Beats, Patterns},
};

const BINS: usize = 180;
const SPARKLINE_BINS: usize = 30;
/// Only this many of the most frequent patterns are followed over time.
pub const FOLLOWED_PATTERNS: usize = 1000;

#[derive(Clone, Default)]
pub struct Course {
    pub beats: Beats,
    pub sparkline: [u32; SPARKLINE_BINS],
}

struct Histogram {
    chart: Chart,
    /// The earliest and latest time in each bin.
    extents: Vec<Option<(Millis, Millis)>>,
}

impl Histogram {
    fn new(axis: Axis) -> Self {
        Self { chart: Chart { axis, bins: vec![Bin::default(); BINS] }, extents: vec![None; BINS] }
    }

    fn add(&mut self, index: &Index, line: LineNo, time: Millis) {
        let at = slice(self.chart.axis.position(time), BINS);
        let (bin, extent) = (&mut self.chart.bins[at], self.extents[at].get_or_insert((time, time)));
        bin.counts.add(index.columns.level(line), 1);
        bin.first.get_or_insert(line);
        *extent = (extent.0.min(time), extent.1.max(time));
    }
}

fn slice(position: f64, slices: usize) -> usize {
    ((position * slices as f64) as usize).min(slices - 1)
}

/// Two passes over the time column: the first on a linear axis, which shows where to fit the second.
pub struct Charter {
    spans: Vec<Span>,
    linear: Option<Histogram>,
    fitted: Option<Histogram>,
    second_pass: bool,
    next: LineNo,
    pub courses: Vec<Course>,
}

impl Charter {
    pub fn new(index: &Index, patterns: &Patterns, spans: &[Span]) -> Self {
        let linear = index.columns.total().times.map(|(from, to)| Histogram::new(Axis::linear(from, to)));
        Self {
            spans: spans.iter().filter(|span| span.times.is_some()).cloned().collect(),
            second_pass: linear.is_none(),
            linear,
            fitted: None,
            next: 1,
            courses: vec![Course::default(); patterns.all.len().min(FOLLOWED_PATTERNS)],
        }
    }

    /// Looks at about `lines` more, and says whether that was the end.
    pub fn step(&mut self, index: &Index, patterns: &Patterns, lines: u32) -> bool {
        let stop = index.columns.len().min(self.next.saturating_add(lines));
        for line in self.next..=stop {
            let time = index.columns.time(line).filter(|_| !index.columns.continues(line));
            let histogram = if self.second_pass { &mut self.fitted } else { &mut self.linear };
            if let Some((histogram, time)) = histogram.as_mut().zip(time) {
                histogram.add(index, line, time);
            }
            if self.second_pass {
                self.follow(index, patterns, line, time);
            }
        }
        self.next = stop + 1;
        let passed = stop == index.columns.len();
        if passed && !self.second_pass {
            self.fitted = self.linear.as_ref().and_then(|linear| axis::fit(linear, &self.spans)).map(Histogram::new);
            (self.second_pass, self.next) = (true, 1);
            return false;
        }
        passed
    }

    fn follow(&mut self, index: &Index, patterns: &Patterns, line: LineNo, time: Option<Millis>) {
        let Some(course) = patterns.of_line(index, line).and_then(|id| self.courses.get_mut(id as usize)) else {
            return;
        };
        let position = match self.fitted.as_ref().or(self.linear.as_ref()).zip(time) {
            Some((histogram, time)) => histogram.chart.axis.position(time),
            None => f64::from(line - 1) / f64::from(index.columns.len()),
        };
        course.beats.add(time);
        course.sparkline[slice(position, SPARKLINE_BINS)] += 1;
    }

    pub fn timeline(&self) -> Option<Timeline> {
        let chart = |histogram: &Option<Histogram>| histogram.as_ref().map(|histogram| histogram.chart.clone());
        Some(Timeline { spans: self.spans.clone(), linear: chart(&self.linear)?, fitted: chart(&self.fitted) })
    }
}

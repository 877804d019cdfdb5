//! Builds the timeline: its bars, its axes and its histograms.
//!
//! [`spans()`] turns sections, phases and operations into bars. [`ChartBuilder`] counts lines along each axis, and
//! records a [`PatternSeries`] for each frequent pattern. [`window()`] then returns the part that is on screen.

mod axis;
mod files;
mod histogram;
mod lanes;
mod spans;
mod window;

use std::ops::RangeInclusive;

use logpleat_model::{Axis, AxisKind, Chart, LineNo, Millis, Section, SectionKind, SortOn, Span};

pub use spans::{SpanSources, spans};
pub use window::window;

use self::histogram::slice;
pub use self::histogram::{Histogram, Slices};
use crate::{
    analysis::pattern::{GapHistogram, Patterns},
    read::index::Index,
};

pub const BINS: usize = logpleat_model::StatsTable::CHART_BINS;
/// Bars with less than one line in this many would be slivers on an empty axis.
const SPANNED_DIVISOR: u64 = 100;
const SPARKLINE_BINS: usize = 30;
/// Only this many of the most frequent patterns get a [`PatternSeries`].
pub const MAX_PATTERN_SERIES: usize = 1000;

/// When one pattern's lines occur.
#[derive(Clone, Debug, Default)]
pub struct PatternSeries {
    pub gaps: GapHistogram,
    pub sparkline: [u32; SPARKLINE_BINS],
}

/// Builds a chart for each axis in two passes over the columns. The first counts lines on the plain axes. The second
/// counts them on an axis with the breaks that the first has shown, and builds the pattern series.
pub struct ChartBuilder {
    spans: Vec<Span>,
    /// In the second pass, these are sorted by `ranking`.
    histograms: Vec<Histogram>,
    /// The kinds of axis, the most suitable for this log first.
    ranking: [AxisKind; 4],
    times: Option<(Millis, Millis)>,
    second_pass: bool,
    next_line: LineNo,
    pub pattern_series: Vec<PatternSeries>,
}

impl ChartBuilder {
    /// Without `has_clock`, no axis is one of time.
    pub fn new(index: &Index, patterns: &Patterns, spans: &[Span], sections: &[Section], has_clock: bool) -> Self {
        use AxisKind::*;
        let times = if has_clock { index.times() } else { None };
        let lacks_times = spans.iter().filter(|span| span.times.is_some()).count() * 2 < spans.len();
        let ranking = match sections.iter().any(|section| {
            matches!(section.kind, SectionKind::Stage | SectionKind::Task)
                || (section.kind == SectionKind::Heading && section.depth == 0)
        }) {
            _ if lacks_times || times.is_none() => [Durations, Lines, Broken, Linear],
            // A break would make the slow step look like any other.
            true => [Linear, Broken, Lines, Durations],
            false => [Broken, Linear, Lines, Durations],
        };
        let by_durations = if lacks_times { axis::by_durations(spans, index.columns.len()) } else { None };
        let axes = [
            (Linear, times.map(|(from, to)| Axis::linear(from, to))),
            (Lines, Some(Axis::of_lines(index.columns.len()))),
            (Durations, by_durations),
        ];
        Self {
            spans: spans.to_vec(),
            histograms: axes.into_iter().filter_map(|(kind, axis)| Some(Histogram::new(index, kind, axis?))).collect(),
            ranking,
            times,
            second_pass: false,
            next_line: 1,
            pattern_series: vec![PatternSeries::default(); patterns.all.len().min(MAX_PATTERN_SERIES)],
        }
    }

    /// Counts about `lines` more lines. Returns true once both passes are done.
    pub fn step(&mut self, index: &Index, patterns: &Patterns, lines: u32) -> bool {
        let stop = index.columns.len().min(self.next_line.saturating_add(lines - 1));
        for histogram in &mut self.histograms {
            if (histogram.chart.kind == AxisKind::Broken) == self.second_pass {
                histogram.add_all(index, self.next_line..=stop, &(Millis::MIN..=Millis::MAX));
            }
        }
        if self.second_pass {
            self.add_to_series(index, patterns, self.next_line..=stop);
        }
        self.next_line = stop + 1;
        let is_pass_done = stop == index.columns.len();
        if is_pass_done && !self.second_pass {
            let broken = self.times.and_then(|_| axis::with_breaks(&self.histograms[0], &self.spans));
            self.histograms.extend(broken.map(|axis| Histogram::new(index, AxisKind::Broken, axis)));
            self.histograms.sort_on(|histogram| self.ranking.iter().position(|&kind| kind == histogram.chart.kind));
            (self.second_pass, self.next_line) = (true, 1);
            return false;
        }
        is_pass_done
    }

    #[inline(never)]
    fn add_to_series(&mut self, index: &Index, patterns: &Patterns, lines: RangeInclusive<LineNo>) {
        let best = &self.histograms[0];
        let mut slices = Slices::new(&best.chart.axis, SPARKLINE_BINS);
        index.columns.for_each_line(lines, |line, meta, time| {
            if let Some(series) = patterns.of_meta(meta).and_then(|id| self.pattern_series.get_mut(id as usize)) {
                let by_line = || slice(f64::from(line - 1) / f64::from(index.columns.len()), SPARKLINE_BINS);
                series.gaps.add(time);
                series.sparkline[best.value(line, time).map_or_else(by_line, |value| slices.of(value))] += 1;
            }
        });
    }

    /// Returns the charts, the most suitable first. A log without times has none, unless its spans hold a fair part of it.
    pub fn charts(&self) -> Vec<Chart> {
        let spanned: u64 = self.spans.iter().map(|span| u64::from(span.end + 1 - span.start)).sum();
        if self.times.is_none() && spanned * SPANNED_DIVISOR < u64::from(self.next_line) {
            return Vec::new();
        }
        self.histograms.iter().map(|histogram| histogram.chart.clone()).collect()
    }
}

//! Computes the part of the timeline that is on screen. It runs again for each zoom.

use logpleat_model::{Chart, Millis, SortOn, Span, Timeline, TimelineRequest};

use super::{BINS, Histogram, Slices, lanes};
use crate::{
    analysis::pattern::{PatternId, Patterns},
    read::index::Index,
};

/// A silence is this many times the average gap between lines, and spans over a quarter of this many bins.
const SILENCE_FACTOR: usize = 12;
const MIN_SILENCE: Millis = 5000;
const MAX_SILENCES: usize = 3;

pub fn window(
    index: &Index,
    patterns: &Patterns,
    charts: &[Chart],
    spans: &[Span],
    request: &TimelineRequest,
) -> Option<Timeline> {
    let (whole, columns) = (charts.get(request.axis)?, &index.columns);
    let pattern = request
        .pattern
        .filter(|line| (1..=columns.len()).contains(line))
        .and_then(|line| patterns.of_line(index, line));
    let mut chart = whole.clone();
    if request.window != (0.0, 1.0) {
        let mut histogram = Histogram::new(index, whole.kind, whole.axis.zoomed(request.window));
        let shown = histogram.chart.axis.start()..=histogram.chart.axis.end();
        histogram.add_all(index, 1..=columns.len(), &shown);
        chart = histogram.chart;
    }
    let occurrences = pattern.map(|id| occurrences(index, patterns, id, &chart)).unwrap_or_default();
    let (lanes, longest) = lanes::pack(spans, &chart, request.open_lane);
    let kinds = charts.iter().map(|chart| chart.kind).collect();
    let times = if charts.iter().any(|chart| chart.kind.is_time()) { columns.total().times } else { None };
    Some(Timeline { kinds, times, silences: silences(index, &chart), chart, lanes, longest, occurrences })
}

/// Counts a pattern's lines in each bin.
fn occurrences(index: &Index, patterns: &Patterns, id: PatternId, chart: &Chart) -> Vec<u32> {
    let (mut counts, mut slices, pattern) = (vec![0; BINS], Slices::new(&chart.axis, BINS), patterns.get(id));
    let shown = chart.axis.start()..=chart.axis.end();
    index.columns.for_each_line(pattern.first..=pattern.last, |line, meta, time| {
        let value = if chart.kind.is_time() { time } else { Some(line.into()) };
        if let Some(value) = value.filter(|value| patterns.of_meta(meta) == Some(id) && shown.contains(value)) {
            counts[slices.of(value)] += 1;
        }
    });
    counts
}

/// Returns the longest silences, each from the time of the line before a run of empty bins to that of the line after.
fn silences(index: &Index, chart: &Chart) -> Vec<(Millis, Millis)> {
    if !chart.kind.is_time() || !index.gaps.is_empty() {
        return Vec::new();
    }
    let filled: Vec<(usize, u32)> =
        chart.bins.iter().enumerate().filter_map(|(at, bin)| Some((at, bin.first?))).collect();
    let usual_gap = (chart.axis.end() - chart.axis.start())
        / Millis::from(chart.bins.iter().map(|bin| bin.counts.total()).sum::<u32>().max(1));
    let silence = |pair: &[(usize, u32)]| {
        let (to, is_wide) = (index.columns.time(pair[1].1)?, pair[1].0 - pair[0].0 > SILENCE_FACTOR / 4);
        // In a log that is out of order, the edge of the bin stands in for the line before.
        let edge = chart.axis.time((pair[0].0 + 1) as f64 / BINS as f64);
        let from = (1..pair[1].1)
            .rev()
            .take(1000)
            .find_map(|line| index.columns.time(line))
            .filter(|&from| from <= edge)
            .unwrap_or(edge);
        let is_long = to - from >= MIN_SILENCE.max(usual_gap * SILENCE_FACTOR as Millis)
            && chart.axis.position(from) * (BINS as f64) >= pair[0].0 as f64;
        (is_wide && is_long).then_some((from, to))
    };
    let mut silences: Vec<(Millis, Millis)> = filled.windows(2).filter_map(silence).collect();
    // A break says its own length.
    silences.retain(|&(from, to)| !chart.axis.breaks.iter().any(|cut| cut.0 < to && from < cut.1));
    silences.sort_on(|(from, to)| from - to);
    silences.truncate(MAX_SILENCES);
    silences
}

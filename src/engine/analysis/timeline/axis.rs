//! Non-linear axes, on which short phases, bursts and long silences all get a readable width.

use logpleat_model::{Axis, LineNo, Millis, SortOn, Span};

use super::{BINS, Histogram};

/// With more phase boundaries than this, none would be wide enough to read anyway.
const MAX_BOUNDARIES: usize = 28;
/// A phase with less than one part in this many of a linear axis is hard to see.
const NARROW_DIVISOR: Millis = 25;
/// A bin with one part in this many of all lines is a burst.
const BURST_DIVISOR: u32 = 16;
const MIN_BURST_LINES: u32 = 20;

/// Returns a time axis fitted to the phases, bursts and silences, or `None` if the linear axis is good enough.
pub fn fit(linear: &Histogram, spans: &[Span]) -> Option<Axis> {
    let (start, end) = (linear.chart.axis.start(), linear.chart.axis.end());
    let silences = silences(linear);
    let mut cuts = phase_boundaries(spans).unwrap_or_else(|| burst_boundaries(linear));
    cuts.extend(silences.iter().flat_map(|&(from, to)| [from, to]).chain([start, end]));
    cuts.sort_unstable();
    cuts.dedup();

    let is_silent = |from: Millis, to: Millis| {
        let in_span = spans.iter().filter_map(|span| span.times).any(|span| span.0 < to && span.1 > from);
        !in_span && !linear.extents.iter().flatten().any(|extent| extent.0 < to && extent.1 > from)
    };
    let share = |from: Millis, to: Millis| match (to - from) as f64 / (end - start) as f64 {
        _ if is_silent(from, to) => 0.08,
        linear_share => 0.3 + 0.7 * linear_share.powf(0.3),
    };
    let segments: Vec<(Millis, f64)> = cuts.windows(2).map(|pair| (pair[1], share(pair[0], pair[1]))).collect();
    let has_narrow =
        cuts.windows(2).any(|pair| (pair[1] - pair[0]) * NARROW_DIVISOR < end - start && !is_silent(pair[0], pair[1]));
    (segments.len() > 1 && (has_narrow || !silences.is_empty())).then(|| Axis::weighted(start, &segments))
}

/// Returns an axis of line numbers on which each outermost span is as wide as its stated duration.
pub fn by_durations(spans: &[Span], last_line: LineNo) -> Option<Axis> {
    let mut stated: Vec<(&Span, Millis)> = spans.iter().filter_map(|span| Some((span, span.duration?))).collect();
    stated.sort_on(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    // One span around all the others does not show where the time went.
    while stated.len() > 2 && stated[1..].iter().all(|(span, _)| span.end <= stated[0].0.end) {
        stated.remove(0);
    }
    let mut covered_to = 0;
    stated.retain(|(span, _)| {
        span.start > covered_to && {
            covered_to = span.end;
            true
        }
    });
    let total: Millis = stated.iter().map(|(_, duration)| duration).sum();
    // Lines outside those spans, and spans that took no time, share about a tenth of the width.
    let per_line = total as f64 / 10.0 / f64::from(last_line);
    let (mut segments, mut next) = (Vec::new(), 1);
    let ends = stated
        .iter()
        .flat_map(|&(span, duration)| [(span.start, 0), (span.end + 1, duration)])
        .chain([(last_line + 1, 0)]);
    for (end, duration) in ends {
        if end > next {
            segments.push((end.into(), duration as f64 + per_line * f64::from(end - next)));
        }
        next = end;
    }
    (total > 0 && stated.len() > 1).then(|| Axis::weighted(1, &segments))
}

/// Returns the start and end times of the spans in all lanes if there are few enough, or else in the first lane.
fn phase_boundaries(spans: &[Span]) -> Option<Vec<Millis>> {
    let first_lane = spans.chunk_by(|one, next| one.lane == next.lane).next()?;
    // The parts of tests would cut the axis too finely.
    let choices = if first_lane[0].status.is_some() { [first_lane, first_lane] } else { [spans, first_lane] };
    choices.into_iter().find_map(|spans| {
        let mut times: Vec<Millis> = spans.iter().filter_map(|span| span.times).flat_map(<[Millis; 2]>::from).collect();
        times.sort_unstable();
        times.dedup();
        (times.len() <= MAX_BOUNDARIES).then_some(times)
    })
}

fn burst_boundaries(linear: &Histogram) -> Vec<Millis> {
    let counts: Vec<u32> = linear.chart.bins.iter().map(|bin| bin.counts.total()).collect();
    let threshold = (counts.iter().sum::<u32>() / BURST_DIVISOR).max(MIN_BURST_LINES);
    let bursts: Vec<usize> = (0..BINS).filter(|&bin| counts[bin] >= threshold).collect();
    let extent = |bins: &[usize]| Some([linear.extents[bins[0]]?.0, linear.extents[bins[bins.len() - 1]]?.1 + 1]);
    let within = |time: Millis| time.min(linear.chart.axis.end());
    bursts.chunk_by(|one, next| one + 1 == *next).filter_map(extent).flatten().map(within).collect()
}

/// Returns the periods with no line that take over a third of the log's time.
fn silences(linear: &Histogram) -> Vec<(Millis, Millis)> {
    let extents: Vec<(Millis, Millis)> = linear.extents.iter().flatten().copied().collect();
    let lines: u32 = linear.chart.bins.iter().map(|bin| bin.counts.total()).sum();
    let threshold = (linear.chart.axis.end() - linear.chart.axis.start()) / 3;
    let gaps = extents.windows(2).map(|pair| (pair[0].1, pair[1].0));
    gaps.filter(|(from, to)| to - from > threshold && lines >= MIN_BURST_LINES).collect()
}

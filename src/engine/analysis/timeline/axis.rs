//! Axes other than plain time: time with its longest stretches cut short, and lines weighted by stated durations.

use std::cmp::Reverse;

use logpleat_model::{Axis, LineNo, Millis, SortOn, Span, sort_with};

use super::{BINS, Histogram};
use crate::analysis::chapter::part::is_from_title;

const MAX_BREAKS: usize = 3;
/// A stretch is cut if it is this many times as long as all that is left.
const CRUSH_FACTOR: Millis = 3;
/// A bar can be read if it has one part in this many of the time that is left.
const BAR_DIVISOR: Millis = 50;
/// The share of the width that each break gets, and the further share that the breaks would get for holding all lines.
const SILENT_BREAK_WIDTH: f64 = 0.1;
const BUSY_BREAKS_WIDTH: f64 = 0.4;
/// The least share of the lines that must lie in work with a stated duration, for an axis of those.
const MIN_STATED_SHARE: f32 = 0.6;
/// A bar with more lines than this would seem quick on that axis, if it states no duration.
const MAX_UNSTATED_LINES: LineNo = 20;
/// A bin with one part in this many of all lines is a burst.
const BURST_DIVISOR: u32 = 16;
const MIN_BURST_LINES: u32 = 20;

/// Returns an axis of time with breaks, or `None` if no stretch crushes the rest. A stretch has no edge of a bar, a
/// burst or a silence in it.
pub fn with_breaks(linear: &Histogram, spans: &[Span]) -> Option<Axis> {
    let (start, end) = (linear.chart.axis.start(), linear.chart.axis.end());
    let mut edges: Vec<Millis> = spans.iter().filter_map(|span| span.times).flat_map(<[Millis; 2]>::from).collect();
    edges.extend(burst_edges(linear).chain(silence_edges(linear)).chain([start, end]));
    edges.retain(|edge| (start..=end).contains(edge));
    sort_with(&mut edges, Ord::cmp);
    let mut breaks: Vec<(Millis, Millis)> = edges.windows(2).map(|pair| (pair[0], pair[1])).collect();
    breaks.sort_on(|(from, to)| from - to);
    let rest = |count: usize| end - start - breaks[..count].iter().map(|(from, to)| to - from).sum::<Millis>();
    let is_busy = |&cut: &(Millis, Millis)| bins_in(linear, cut).next().is_some();
    // Time with lines in it is cut only to make room for a bar with a name, and a rest of under a second has nothing to show.
    let frees_a_bar = |cuts: &[(Millis, Millis)], rest: Millis| {
        let named = spans.iter().filter(|span| !is_from_title(&span.label));
        let mut bars = named.filter_map(|span| span.times).filter(|(from, to)| (to - from) * BAR_DIVISOR >= rest);
        bars.any(|(from, to)| cuts.iter().all(|cut| to <= cut.0 || cut.1 <= from))
    };
    let crushes = |&count: &usize| {
        let (cuts, rest) = (&breaks[..count], rest(count));
        rest >= 1000
            && cuts[count - 1].1 - cuts[count - 1].0 >= rest * CRUSH_FACTOR
            && (!cuts.iter().any(is_busy) || frees_a_bar(cuts, rest))
    };
    let count = (1..=MAX_BREAKS.min(breaks.len())).rfind(crushes)?;
    let rest = rest(count) as f64;
    breaks.truncate(count);
    sort_with(&mut breaks, Ord::cmp);

    let lines_in = |times| bins_in(linear, times).map(f64::from).sum::<f64>();
    let all_lines = lines_in((start - 1, end + 1)).max(1.0);
    let width = |&cut: &(Millis, Millis)| SILENT_BREAK_WIDTH + BUSY_BREAKS_WIDTH * lines_in(cut) / all_lines;
    let scale = (1.0 - breaks.iter().map(width).sum::<f64>()) / rest;
    let (mut segments, mut next) = (Vec::new(), start);
    for cut in breaks.iter().chain([&(end, end)]) {
        segments.extend((next < cut.0).then(|| (cut.0, (cut.0 - next) as f64 * scale)));
        segments.extend((cut.0 < cut.1).then(|| (cut.1, width(cut))));
        next = cut.1;
    }
    let mut axis = Axis::weighted(start, &segments);
    axis.breaks = breaks;
    Some(axis)
}

/// Returns an axis of line numbers on which each outermost span is as wide as its stated duration.
pub fn by_durations(spans: &[Span], last_line: LineNo) -> Option<Axis> {
    let mut stated: Vec<(&Span, Millis)> = spans.iter().filter_map(|span| Some((span, span.duration?))).collect();
    stated.sort_on(|(span, _)| (span.start, Reverse(span.end)));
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
    // Work that states no duration may have taken the longest, so there must be little of it.
    let covered: LineNo = stated.iter().map(|(span, _)| span.end + 1 - span.start).sum();
    let is_unstated = |span: &Span| {
        let next = stated.get(stated.partition_point(|(other, _)| other.end < span.start));
        span.end - span.start >= MAX_UNSTATED_LINES && next.is_none_or(|(other, _)| other.start > span.end)
    };
    (total > 0 && stated.len() > 1 && covered as f32 >= MIN_STATED_SHARE * last_line as f32)
        .then(|| Axis::weighted(1, &segments))
        .filter(|_| !spans.iter().any(is_unstated))
}

/// The number of lines in each bin whose times all lie between `from` and `to`.
fn bins_in(linear: &Histogram, (from, to): (Millis, Millis)) -> impl Iterator<Item = u32> {
    let bins = linear.extents.iter().zip(&linear.chart.bins);
    let inside = bins.filter(move |(extent, _)| extent.is_some_and(|extent| from < extent.0 && extent.1 < to));
    inside.map(|(_, bin)| bin.counts.total())
}

fn burst_edges(linear: &Histogram) -> impl Iterator<Item = Millis> {
    let count = |bin: usize| linear.chart.bins[bin].counts.total();
    let threshold = ((0..BINS).map(count).sum::<u32>() / BURST_DIVISOR).max(MIN_BURST_LINES);
    (0..BINS)
        .filter(move |&bin| count(bin) >= threshold)
        .filter_map(|bin| linear.extents[bin])
        .flat_map(<[Millis; 2]>::from)
}

/// The edges of the periods with no line that take over a tenth of the log's time.
fn silence_edges(linear: &Histogram) -> impl Iterator<Item = Millis> {
    let (extents, axis) = (linear.extents.iter().flatten(), &linear.chart.axis);
    let gaps = extents.clone().zip(extents.skip(1)).map(|(before, after)| [before.1, after.0]);
    gaps.filter(|[from, to]| to - from > (axis.end() - axis.start()) / 10).flatten()
}

//! Packs any number of spans into a few lanes and a few thousand bars.

use std::cmp::Reverse;

use logpleat_model::{Bar, Chart, Lane, SortOn, Span, Status, sort_with};

/// With more lanes than this, the last one holds all the rest.
const MAX_LANES: usize = 9;
/// A track is one row of bars within a lane.
const CLOSED_TRACKS: usize = 3;
const OPEN_TRACKS: usize = 16;
/// Bars narrower than this part of the width merge with their neighbours.
const MIN_BAR_WIDTH: f64 = 1.0 / 300.0;
const LONGEST_SPANS: usize = 100;

/// Returns the lanes, and the longest spans of the open lane.
pub fn pack(spans: &[Span], chart: &Chart, open_lane: Option<usize>) -> (Vec<Lane>, Vec<Span>) {
    let mut groups: Vec<(String, &[Span])> =
        spans.chunk_by(|one, next| one.lane == next.lane).map(|lane| (lane[0].lane.clone(), lane)).collect();
    if groups.len() > MAX_LANES {
        let name = format!("{} more lanes", groups.len() - MAX_LANES + 1);
        groups.truncate(MAX_LANES - 1);
        groups.push((name, &spans[groups.iter().map(|group| group.1.len()).sum()..]));
    }
    let mut longest: Vec<&Span> =
        open_lane.and_then(|lane| groups.get(lane)).iter().flat_map(|group| group.1).collect();
    longest.sort_on(|span| Reverse((span.duration, span.end - span.start)));
    // With many lanes there is room for one track each.
    let closed_tracks = if groups.len() > CLOSED_TRACKS + 1 { 1 } else { CLOSED_TRACKS };
    let lane = |(at, (name, spans)): (usize, (String, &[Span]))| {
        let bars = bars(spans, chart, if open_lane == Some(at) { OPEN_TRACKS } else { closed_tracks });
        Lane { name, spans: spans.len() as u32, tracks: bars.iter().map(|bar| bar.track + 1).max().unwrap_or(1), bars }
    };
    (groups.into_iter().enumerate().map(lane).collect(), longest.into_iter().take(LONGEST_SPANS).cloned().collect())
}

/// Puts each span on the first free track, or else merges it into the bar on the track that becomes free first.
fn bars(spans: &[Span], chart: &Chart, max_tracks: usize) -> Vec<Bar> {
    let axis = &chart.axis;
    let mut placed: Vec<(f64, f64, &Span)> = spans
        .iter()
        .filter_map(|span| Some((chart.extent(span.start, span.end, span.times)?, span)))
        .filter(|((from, to), _)| *to >= axis.start() && *from <= axis.end())
        .map(|((from, to), span)| (axis.position(from), axis.position(to), span))
        .collect();
    sort_with(&mut placed, |one, other| one.0.total_cmp(&other.0));

    // Very narrow bars share one track, because stacking them would show nothing more.
    let max_tracks = if placed.iter().all(|bar| bar.1 - bar.0 < 3.0 * MIN_BAR_WIDTH) { 1 } else { max_tracks };
    // Each bar is its left and right edges, the span it shows, its track, and how many more spans it holds.
    let (mut bars, mut last_on_track) = (Vec::<(f64, f64, &Span, u32, u32)>::new(), Vec::<usize>::new());
    for (left, right, span) in placed {
        let free_at = |track: &usize| bars[last_on_track[*track]].1;
        let free = (0..last_on_track.len()).find(|track| free_at(track) <= left + MIN_BAR_WIDTH);
        let added = (last_on_track.len() < max_tracks).then_some(last_on_track.len());
        let track = free
            .or(added)
            .or_else(|| (0..max_tracks).min_by(|one, other| free_at(one).total_cmp(&free_at(other))))
            .unwrap_or(0);
        let is_failed = |span: &Span| span.status == Some(Status::Failed);
        let before = last_on_track.get(track).map(|&at| &mut bars[at]);
        match before.filter(|before| {
            free.is_none() || (right - before.0 < MIN_BAR_WIDTH && is_failed(span) == is_failed(before.2))
        }) {
            Some(before) => {
                // A merged bar takes a failure's colour only if that failure fills much of it.
                let leads = is_failed(span) && (right - left) * 2.0 >= right.max(before.1) - before.0;
                let lead = if leads || (is_failed(before.2) && !is_failed(span) && right - before.1 > MIN_BAR_WIDTH) {
                    span
                } else {
                    before.2
                };
                (before.1, before.2, before.4) = (before.1.max(right), lead, before.4 + 1)
            }
            None => {
                last_on_track.resize(last_on_track.len().max(track + 1), 0);
                last_on_track[track] = bars.len();
                bars.push((left, right, span, track as u32, 0));
            }
        }
    }
    bars.into_iter()
        .map(|(left, right, span, track, merged)| Bar { span: span.clone(), left, right, track, merged })
        .collect()
}

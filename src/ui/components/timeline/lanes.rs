//! The bars. Those that overlap in one lane are stacked.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Axis, Chart, Millis, RowKey, Span, Status, wording};

use crate::{components::text, dom::percent, state::Session};

/// More than this would crowd out the log. The outline and `summary --json` have the rest.
const MAX_LANES: usize = 60;
const MAX_TRACKS_PER_LANE: usize = 3;
const MAX_BARS: usize = 3000;
/// Roughly, at the bars' font size.
const CHARACTER_PIXELS: f64 = 6.2;

#[component]
pub fn Lanes(spans: Vec<Span>, chart: Memo<Arc<Chart>>, width: Memo<f64>) -> impl IntoView {
    let lanes: Vec<Vec<Span>> = spans[..spans.len().min(MAX_BARS)]
        .chunk_by(|one, next| one.lane == next.lane)
        .take(MAX_LANES)
        .map(<[Span]>::to_vec)
        .collect();
    let left_out = spans.len() - lanes.iter().map(Vec::len).sum::<usize>();
    let lane_view = move |spans: &Vec<Span>| {
        let (tracks, axis) = (tracks(spans), &chart.read().axis);
        let bars = spans
            .iter()
            .zip(&tracks)
            .enumerate()
            .map(|(index, (span, &track))| bar(span, index, track, axis, width.get()));
        let (name, track_count) = (text::visible(&spans[0].lane), tracks.iter().max().map_or(1, |last| last + 1));
        view! {
            <div class="lane">
                <span class="lane-name" title=name.clone()>{name.clone()}</span>
                <div class="bars" style=("--tracks", track_count.to_string())>{bars.collect_view()}</div>
            </div>
        }
    };
    view! {
        <div class="lanes">
            {move || lanes.iter().map(lane_view).collect_view()}
            {(left_out > 0).then(|| view! { <p class="hint">{format!("{} not drawn", wording::count(left_out as u32, "more bar"))}</p> })}
        </div>
    }
}

/// Each span goes on the track that came free first, if none is free yet and no more may be added.
fn tracks(spans: &[Span]) -> Vec<usize> {
    let mut ends: Vec<Millis> = Vec::new();
    let place = |span: &Span| {
        let (from, to) = span.times.unwrap_or_default();
        if ends.len() < MAX_TRACKS_PER_LANE && ends.iter().all(|&end| end > from) {
            ends.push(from);
        }
        let track = (0..ends.len()).min_by_key(|&track| ends[track].max(from)).unwrap_or(0);
        ends[track] = ends[track].max(to);
        track
    };
    spans.iter().map(place).collect()
}

fn bar(span: &Span, index: usize, track: usize, axis: &Axis, width: f64) -> impl IntoView + use<> {
    let session = Session::current();
    let (from, to) = span.times.unwrap_or_default();
    let (left, right) = (axis.position(from), axis.position(to));
    let tone = match (span.status, span.tone) {
        (Some(Status::Failed), _) => "error",
        (Some(status), _) => status.name(),
        (_, Some(tone)) => tone.name(),
        _ if index.is_multiple_of(2) && !span.open => "even",
        _ => "odd",
    };
    let (label, duration) = (text::visible(&span.label), wording::duration(to - from));
    let state = span
        .status
        .map(Status::name)
        .or(span.open.then_some("still going at the end"))
        .map(|state| format!(", {state}"))
        .unwrap_or_default();
    let hint = format!("{label}\n{duration}{state}\n{}", wording::time_range(from, to));
    let room = (right - left) * width / CHARACTER_PIXELS;
    let state = match room - duration.len() as f64 {
        room if span.open && room > (label.len().min(30) + state.len()) as f64 => state.as_str(),
        room if span.open && room > 16.0 => ", unfinished",
        _ => "",
    };
    let caption = duration + state;
    let (start, end) = (span.start, span.end);
    let jump = move |_| {
        let overview = session.overview.read_untracked();
        let section = overview
            .iter()
            .flat_map(|overview| &overview.sections)
            .rfind(|section| (section.start, section.end) == (start, end));
        let key: Option<RowKey> = section.map(|section| section.key());
        key.map_or_else(|| session.pane.reveal_line(start), |key| session.pane.reveal_section(key));
    };
    view! {
        <button class=format!("bar {tone}") class:open=span.open title=hint.clone() aria-label=hint style:left=percent(left) style:width=percent(right - left) style=("--track", track.to_string()) on:click=jump>
            {(room > 5.0).then(|| view! { <span class="label">{label}</span> <span class="duration">{caption}</span> })}
        </button>
    }
}

//! [`TimelinePanel`] draws lanes of bars over a histogram of lines by level.

mod brush;
mod findings;
mod histogram;
mod lanes;
mod longest_spans;
mod table;
mod ticks;

use std::sync::Arc;

use leptos::{ev, html::Div, prelude::*};
use logpleat_model::{AxisKind, Chart, Millis, Overview, Row, RowBody, Timeline, format};

use self::{
    brush::Brush,
    findings::FindingLane,
    histogram::Histogram,
    lanes::{CompactLane, Lanes},
    longest_spans::LongestSpans,
    table::Table,
    ticks::Ticks,
};
use super::{icon::Icon, roving_focus::move_focus, series::SeriesChart};
use crate::{
    dom::{self, percent},
    state::{Pane, Session, TimelineState},
};

const KEY_ZOOM: f64 = 2.0;
const KEY_PAN: f64 = 0.25;
/// The wheel turns this many pixels to double the scale.
const WHEEL_PIXELS: f64 = 200.0;

/// The timeline that is drawn.
type TimelineMemo = Memo<Arc<Timeline>>;

#[component]
pub fn TimelinePanel() -> impl IntoView {
    let session = Session::current();
    let has_chart = Memo::new(move |_| session.pane.view.read().pipeline().is_some_and(|pipeline| pipeline.is_chart));
    move || match session.log.overview.get() {
        Some(overview) => overview
            .timeline
            .clone()
            .filter(|timeline| says_something(timeline, &overview) || has_chart.get())
            .map(|first| view! { <Panel first has_chart /> })
            .into_any(),
        // The placeholder keeps the rows from moving much when the timeline arrives.
        None => view! { <div class="timeline waiting"></div> }.into_any(),
    }
}

/// With no times, bars or levels, every line would be drawn alike.
fn says_something(timeline: &Timeline, overview: &Overview) -> bool {
    let has_trouble =
        timeline.chart.bins.iter().any(|bin| bin.counts.errors() + bin.counts.warnings() + bin.server_errors > 0);
    timeline.chart.kind.is_time() || !timeline.lanes.is_empty() || has_trouble || overview.is_partial
}

fn axis_label(kind: AxisKind) -> &'static str {
    match kind {
        AxisKind::Broken => "time, with long stretches cut",
        AxisKind::Linear => "time",
        AxisKind::Durations => "stated durations (no clock times)",
        AxisKind::Lines => "line numbers",
    }
}

#[component]
fn Panel(first: Timeline, has_chart: Memo<bool>) -> impl IntoView {
    let Session { timeline: state, pane, layout, .. } = Session::current();
    let (is_expanded, is_table) = (layout.expands_timeline, RwSignal::new(false));
    let options = first
        .kinds
        .iter()
        .enumerate()
        .map(|(index, &kind)| view! { <option value=index prop:selected=move || state.request.read().axis == index>{axis_label(kind)}</option> })
        .collect_view();
    // Counts in slices of different lengths cannot be compared, so a chart starts on an even axis.
    let even = first.kinds.iter().position(|kind| matches!(kind, AxisKind::Linear | AxisKind::Lines)).unwrap_or(0);
    Effect::new(move || {
        if has_chart.get() && state.request.read_untracked().axis == 0 && even > 0 {
            state.change(|request| (request.axis, request.window) = (even, (0.0, 1.0)));
        }
    });
    let first = Arc::new(first);
    let shown: TimelineMemo = Memo::new(move |_| state.shown.get().map_or(first.clone(), |shown| shown.1));
    let pattern = Memo::new(move |_| {
        pane.view.read().filter.only_like.or(pane.detail.read().as_ref().and_then(|detail| Some(detail.pattern?.0)))
    });
    Effect::new(move |_| {
        let pattern = pattern.get();
        state.change(|request| request.pattern = pattern);
    });

    let plot = NodeRef::<Div>::new();
    let size = dom::use_size(plot);
    let (width, brush) = (Memo::new(move |_| size.get().0), Brush::new(plot, shown));
    let on_wheel = move |event: ev::WheelEvent| {
        // Over the lanes' names, the wheel scrolls the lanes.
        if dom::target_matches(&event, ".lane-name, .lane-name *") {
            return;
        }
        let Some((place, width)) = brush.locate(event.client_x()) else { return };
        event.prevent_default();
        let scale = if event.delta_mode() == ev::WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        state.zoom((-event.delta_y() * scale / WHEEL_PIXELS).exp2(), place);
        state.pan(event.delta_x() * scale / width);
    };
    let choose_axis = move |value: String| {
        state.change(|request| (request.axis, request.window) = (value.parse().unwrap_or(0), (0.0, 1.0)))
    };
    let is_whole = move || state.request.read().window == (0.0, 1.0);
    view! {
        <section class="timeline" aria-label="Timeline" class:compact=move || !is_expanded.get() class:as-table=move || is_table.get() && is_expanded.get() class:tall=move || { is_expanded.get() && shown.read().lanes.len() > 3 }>
            <header on:keydown=move_focus>
                <h2 class="heading">
                    <button class="toggle" title="Show all lanes, or fewer (T)" aria-expanded=move || is_expanded.get().to_string() on:click=move |_| *is_expanded.write() ^= true>{Icon::Chevron.view()} "Timeline"</button>
                </h2>
                <label>"Axis: " <select on:change:target=move |event| choose_axis(event.target().value())>{options}</select></label>
                <button class="text-button zoom-out" hidden=is_whole on:click=move |_| state.zoom(0.0, 0.5)>"Zoom out"</button>
                <button class="text-button" aria-pressed=move || is_table.get().to_string() on:click=move |_| *is_table.write() ^= true>"Table"</button>
                <span class="hint">{move || if is_whole() { "Click to jump, drag to filter, scroll to zoom" } else { "Drag the times to pan" }}</span>
            </header>
            <div
                class="chart"
                tabindex="0"
                role="group"
                aria-label="Chart: plus and minus zoom, arrows pan"
                on:keydown=move |event| on_key(state, &event)
                on:wheel=on_wheel
                on:pointerdown=move |event| brush.press(&event)
                on:pointermove=move |event| brush.track(&event)
                on:pointerup=move |_| brush.release()
                on:pointercancel=move |_| brush.cancel()
                on:pointerleave=move |_| brush.leave()
            >
                <Show when=move || is_expanded.get() fallback=move || view! { <CompactLane shown width /> }><Lanes shown width /></Show>
                <SeriesChart has_own_axis=false />
                <FindingLane shown />
                <div class="lane">
                    <span class="lane-name">"Lines"</span>
                    <Histogram shown brush />
                </div>
                <div class="overlay" node_ref=plot>
                    <Silences shown width />
                    <OnScreen shown />
                    {brush.view()}
                </div>
            </div>
            <Ticks shown width />
            <LongestSpans shown />
            <Show when=move || is_table.get() && is_expanded.get()><Table shown /></Show>
        </section>
    }
}

fn on_key(state: TimelineState, event: &ev::KeyboardEvent) {
    match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
        "+" | "=" | "ArrowUp" => state.zoom(KEY_ZOOM, 0.5),
        "-" | "ArrowDown" => state.zoom(1.0 / KEY_ZOOM, 0.5),
        "0" => state.zoom(0.0, 0.5),
        "ArrowLeft" => state.pan(-KEY_PAN),
        "ArrowRight" => state.pan(KEY_PAN),
        _ => return,
    }
    event.prevent_default();
}

/// A box across the chart from one value to another, if any of it is in the window.
fn band(
    class: &'static str,
    chart: &Chart,
    (from, to): (Millis, Millis),
    label: Option<String>,
) -> impl IntoView + use<> {
    let (left, right) = (chart.axis.position(from), chart.axis.position(to));
    let is_inside = to >= chart.axis.start() && from <= chart.axis.end();
    is_inside
        .then(|| view! { <div class=class style:left=percent(left) style:width=percent(right - left)>{label.map(|label| view! { <span>{label}</span> })}</div> })
}

/// A range of the axis in words.
fn describe(kind: AxisKind, from: Millis, to: Millis) -> String {
    if kind.is_time() { format::time_range(from, to) } else { format::line_range(from as u32, to as u32) }
}

/// Marks the silences, and the breaks in the axis.
#[component]
fn Silences(shown: TimelineMemo, width: Memo<f64>) -> impl IntoView {
    move || {
        let Timeline { chart, silences, .. } = &**shown.read();
        let silence = |&(from, to): &(Millis, Millis)| {
            let has_room = (chart.axis.position(to) - chart.axis.position(from)) * width.get() > 110.0;
            band("silence", chart, (from, to), has_room.then(|| format!("silent {}", format::duration(to - from))))
        };
        let cut = |&(from, to): &(Millis, Millis)| {
            // A narrow break has room for the largest unit alone.
            let has_room = (chart.axis.position(to) - chart.axis.position(from)) * width.get() > 80.0;
            let length = format::duration(to - from);
            let short = || length.split(' ').take(2).collect::<Vec<_>>().join(" ");
            band("break", chart, (from, to), Some(if has_room { format!("// {length}") } else { short() }))
        };
        (silences.iter().map(silence).collect_view(), chart.axis.breaks.iter().map(cut).collect_view())
    }
}

/// Marks where the rows on screen are, in several pieces if their times run backwards.
#[component]
fn OnScreen(shown: TimelineMemo) -> impl IntoView {
    let pane = Pane::current();
    let ranges = Memo::new(move |_| {
        let (window, shown, mut ranges) = (pane.window.read(), shown.read(), Vec::<(Millis, Millis)>::new());
        let rows = pane.on_screen.get().filter_map(|index| window.row(index));
        let is_open = |row: &Row| matches!(row.body, RowBody::Section { open: true, .. });
        for (from, to) in rows.filter_map(|row| {
            shown.chart.extent(row.key.line, if is_open(row) { row.key.line } else { row.end }, row.times)
        }) {
            match ranges.last_mut().filter(|last| from >= last.0) {
                Some(last) => last.1 = last.1.max(to),
                None => ranges.push((from, to)),
            }
        }
        ranges
    });
    move || ranges.get().into_iter().map(|range| band("on-screen", &shown.read().chart, range, None)).collect_view()
}

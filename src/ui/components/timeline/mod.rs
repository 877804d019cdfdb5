//! The phase timeline: lanes of bars over a histogram of lines by level.

mod brush;
mod histogram;
mod lanes;
mod ticks;

use std::sync::Arc;

use leptos::{html::Div, prelude::*};
use logpleat_model::{Axis, Chart, Millis, Overview};

use self::{brush::Brush, histogram::Histogram, lanes::Lanes, ticks::Ticks};
use crate::{
    dom::{self, percent},
    state::{Pane, Session},
};

#[component]
pub fn TimelinePanel() -> impl IntoView {
    let session = Session::current();
    move || match session.overview.get() {
        Some(overview) => overview.timeline.is_some().then(|| view! { <Timeline overview /> }).into_any(),
        // It holds the place, so that the rows move little when the timeline comes.
        None => view! { <div class="timeline waiting"></div> }.into_any(),
    }
}

#[component]
fn Timeline(overview: Arc<Overview>) -> impl IntoView {
    let timeline = overview.timeline.clone()?;
    let (can_fit, wants_fit) = (timeline.fitted.is_some(), RwSignal::new(true));
    let fit_label =
        if timeline.spans.is_empty() { "fit to activity (not linear)" } else { "fit to phases (not linear)" };
    let (linear, fitted) = (Arc::new(timeline.linear), timeline.fitted.map(Arc::new));
    let chart: Memo<Arc<Chart>> =
        Memo::new(move |_| fitted.clone().filter(|_| wants_fit.get()).unwrap_or(linear.clone()));
    let plot = NodeRef::<Div>::new();
    let size = dom::use_size(plot);
    let width = Memo::new(move |_| size.get().0);
    let brush = Brush::new(plot, chart);
    Some(view! {
        <section class="timeline" aria-label="Timeline">
            <header>
                <h2 class="heading">"Timeline"</h2>
                <label>
                    "Axis: "
                    <select disabled=!can_fit on:change:target=move |event| wants_fit.set(event.target().value() == "fit")>
                        {can_fit.then(|| view! { <option value="fit">{fit_label}</option> })}
                        <option value="linear">"linear"</option>
                    </select>
                </label>
                <span class="hint">"Click to jump, drag to filter by time"</span>
            </header>
            <div
                class="chart"
                on:pointerdown=move |event| brush.press(&event)
                on:pointermove=move |event| brush.track(&event)
                on:pointerup=move |_| brush.release()
                on:pointercancel=move |_| brush.abandon()
                on:pointerleave=move |_| brush.leave()
            >
                <Lanes spans=timeline.spans chart width />
                <div class="lane">
                    <span class="lane-name">"Lines"</span>
                    <Histogram chart brush />
                </div>
                <div class="overlay" node_ref=plot>
                    <OnScreen chart />
                    {brush.view()}
                </div>
            </div>
            <Ticks chart width />
        </section>
    })
}

/// A box across the chart from one time to another.
fn band(class: &'static str, axis: &Axis, (from, to): (Millis, Millis)) -> impl IntoView + use<> {
    let (left, right) = (axis.position(from), axis.position(to));
    view! { <div class=class style:left=percent(left) style:width=percent(right - left)></div> }
}

/// Marks the times of the rows on screen, in several pieces if they run backwards.
#[component]
fn OnScreen(chart: Memo<Arc<Chart>>) -> impl IntoView {
    let pane = Pane::current();
    let ranges = Memo::new(move |_| {
        let (window, mut ranges) = (pane.window.read(), Vec::<(Millis, Millis)>::new());
        for (from, to) in pane.on_screen.get().filter_map(|index| window.row(index)?.times) {
            match ranges.last_mut().filter(|last| from >= last.0) {
                Some(last) => last.1 = last.1.max(to),
                None => ranges.push((from, to)),
            }
        }
        ranges
    });
    move || ranges.get().into_iter().map(|range| band("on-screen", &chart.read().axis, range)).collect_view()
}

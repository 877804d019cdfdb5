//! The lanes of bars. A lane with many bars can be expanded into more tracks and a table.

use leptos::prelude::*;
use logpleat_model::{Bar, Lane, LevelClass, Span, Status, format};

use super::TimelineMemo;
use crate::{
    components::{icon::Icon, roving_focus::move_focus, text},
    dom::percent,
    state::Session,
};

/// The approximate width of a character at the bars' font size.
const CHARACTER_PIXELS: f64 = 6.2;
/// A label that is cut shorter than this says nothing.
const MIN_LABEL_CHARACTERS: usize = 10;
const MIN_SPANS_TO_OPEN: u32 = 3;
/// Bars that share no more than this part of the axis only touch.
const OVERLAP: f64 = 0.002;

#[component]
pub fn Lanes(shown: TimelineMemo, width: Memo<f64>) -> impl IntoView {
    let state = Session::current().timeline;
    let lane_view = move |index: usize| {
        let lane = Memo::new(move |_| shown.read().lanes.get(index).cloned());
        let Lane { name, spans, .. } = lane.get_untracked()?;
        let (name, is_open) = (text::printable(&name), move || state.request.read().open_lane == Some(index));
        let toggle = move |_| {
            state.change(|request| request.open_lane = Some(index).filter(|&index| request.open_lane != Some(index)))
        };
        let label = if spans < MIN_SPANS_TO_OPEN {
            view! { <span class="lane-name" title=name.clone()>{name.clone()}</span> }.into_any()
        } else {
            let hint = format!("{name}: {}. Open for a table by duration.", format::count(spans, "bar"));
            view! { <button class="lane-name toggle" title=hint aria-expanded=move || is_open().to_string() on:click=toggle>{Icon::Chevron.view()} <span>{name}</span></button> }.into_any()
        };
        let bars = move || {
            lane.read()
                .iter()
                .flat_map(|lane| lane.bars.iter().map(|bar| bar_view(bar, &[], lane, width.get())))
                .collect_view()
        };
        let tracks = move || lane.read().as_ref().map_or(1, |lane| lane.tracks).to_string();
        Some(view! { <div class="lane">{label} <div class="bars" style=("--tracks", tracks)>{bars}</div></div> })
    };
    let is_roomy = move || matches!(&shown.read().lanes[..], [only] if only.tracks == 1);
    view! { <div class="lanes" class:roomy=is_roomy on:keydown=move_focus>{(0..shown.read_untracked().lanes.len()).map(lane_view).collect_view()}</div> }
}

/// One lane for the compact timeline: the bars of the first lane, and those of later lanes that fit between them.
/// Lanes with a failure come first.
#[component]
pub fn CompactLane(shown: TimelineMemo, width: Memo<f64>) -> impl IntoView {
    let bars = move || {
        let (shown, mut taken) = (shown.read(), Vec::<(f64, f64)>::new());
        let mut views = Vec::new();
        let has_failed = |lane: &&Lane| lane.bars.iter().any(|bar| bar.span.status == Some(Status::Failed));
        for lane in shown.lanes.iter().filter(has_failed).chain(shown.lanes.iter().filter(|lane| !has_failed(lane))) {
            let fits = |bar: &&Bar| {
                taken.iter().all(|&(left, right)| bar.right <= left + OVERLAP || right <= bar.left + OVERLAP)
            };
            // A lane that begins beside another is parallel work, and its last bars would seem to follow the other's.
            if !lane.bars.first().is_some_and(|first| fits(&first)) {
                continue;
            }
            let bars = Vec::from_iter(lane.bars.iter().filter(|bar| bar.track == 0).filter(fits));
            let unnamed = Lane { name: String::new(), bars: Vec::new(), ..*lane };
            taken.extend(bars.iter().map(|bar| (bar.left, bar.right)));
            for outer in bars {
                // Trouble is drawn over the phase that holds it.
                let is_trouble_inside = |bar: &&Bar| {
                    bar.track > 0
                        && bar.span.tone == Some(LevelClass::Error)
                        && outer.left <= bar.left
                        && bar.right <= outer.right
                };
                let trouble = Vec::from_iter(
                    lane.bars.iter().filter(is_trouble_inside).map(|bar| Bar { track: 0, ..bar.clone() }),
                );
                views.push(bar_view(outer, &trouble, &unnamed, width.get()));
                views.extend(trouble.iter().map(|bar| bar_view(bar, &[], &unnamed, width.get())));
            }
        }
        views
    };
    view! { <div class="lanes" hidden=move || shown.read().lanes.is_empty()><div class="lane"><span></span> <div class="bars" style=("--tracks", "1")>{bars}</div></div></div> }
}

pub fn go_to_span(session: Session, span: &Span) {
    let overview = session.log.overview.read_untracked();
    let mut sections = overview.iter().flat_map(|overview| &overview.sections);
    match sections.find(|section| section.start == span.start && section.title == span.label) {
        Some(section) => session.pane.go_to_section(section),
        None => session.pane.reveal_line(span.start),
    }
}

/// The widest stretch of `bar` that is under none of `covers`, which are in order.
fn uncovered(bar: &Bar, covers: &[Bar]) -> (f64, f64) {
    let (mut widest, mut from) = ((bar.left, bar.left), bar.left);
    for (left, right) in covers.iter().map(|cover| (cover.left, cover.right)).chain([(bar.right, bar.right)]) {
        if left - from > widest.1 - widest.0 {
            widest = (from, left);
        }
        from = from.max(right);
    }
    widest
}

fn bar_view(bar: &Bar, covers: &[Bar], lane: &Lane, width: f64) -> impl IntoView + use<> {
    let (session, span) = (Session::current(), bar.span.clone());
    let tone = match (span.status, span.tone) {
        (Some(Status::Failed), _) => "error",
        (Some(status), _) => status.name(),
        (_, Some(tone)) => tone.name(),
        _ => "plain",
    };
    let names_lane = span.lane == lane.name || lane.name.is_empty() || span.label.starts_with(&span.lane);
    let owner = if names_lane { String::new() } else { format!("{}: ", span.lane) };
    let more = if bar.merged > 0 { format!(" and {} more", format::number(bar.merged)) } else { String::new() };
    let label = text::printable(&format!("{owner}{}{more}", span.label));
    let size = span.duration.map_or_else(|| format::count(span.end - span.start + 1, "line"), format::duration);
    let state = span.status.map(Status::name).or(span.open.then_some("still going at the end"));
    let state = state.map(|state| format!(", {state}")).unwrap_or_default();
    let times = span.times.map(|(from, to)| format::time_range(from, to) + ", ").unwrap_or_default();
    let hint = format!("{label}\n{size}{state}\n{times}{}", format::line_range(span.start, span.end));
    let (from, to) = uncovered(bar, covers);
    let room = (to - from) * width / CHARACTER_PIXELS;
    let caption = match room - size.len() as f64 {
        _ if bar.merged > 0 => String::new(),
        room if span.open && room > (label.len().min(30) + state.len()) as f64 => size + &state,
        room if span.open && room > 16.0 => size + ", unfinished",
        _ => size,
    };
    // In a waterfall the lane has the name, and the duration goes wherever there is room.
    let is_step = span.label == lane.name;
    let has_room = room >= caption.len() as f64 + 2.0;
    let shows_label = !is_step && room > (label.len() + 2).min(MIN_LABEL_CHARACTERS) as f64;
    let shows_caption = has_room || (is_step && lane.bars.len() == 1);
    view! {
        <button
            class=format!("bar {tone}")
            class:open=span.open
            class:step=is_step
            class:narrow=is_step && !has_room
            class:late={bar.right > 0.9}
            title=hint.clone()
            aria-label=hint
            tabindex="-1"
            style:left=percent(bar.left)
            style:width=percent(bar.right - bar.left)
            style:padding-left=percent(from - bar.left)
            style:padding-right=percent(bar.right - to)
            style=("--track", bar.track.to_string())
            on:click=move |_| go_to_span(session, &span)
        >
            {shows_label.then(|| view! { <span class="label">{label}</span> })}
            {shows_caption.then(|| view! { <span class="duration">{caption.clone()}</span> })}
        </button>
    }
}

//! Handles the pointer on the timeline. Hovering shows a readout, and dragging filters to a range.

use leptos::{ev::PointerEvent, html::Div, prelude::*};
use logpleat_model::{Bin, Chart, Millis, Progress, format};

use super::{TimelineMemo, band, describe};
use crate::{
    dom::percent,
    state::{Pane, Session, SideTab},
};

/// A press that moves less than this is a click.
const DRAG_PIXELS: f64 = 5.0;
/// Past this position on the axis, a label goes on the left of its place.
const FLIP_POSITION: f64 = 0.7;

#[derive(Clone, Copy)]
pub struct Brush {
    pane: Pane,
    progress: RwSignal<Progress>,
    plot: NodeRef<Div>,
    shown: TimelineMemo,
    /// This and the next two fields are positions on the axis, from 0 to 1.
    pressed: StoredValue<Option<f64>>,
    pointer: RwSignal<Option<f64>>,
    dragged_from: RwSignal<Option<f64>>,
}

impl Brush {
    pub fn new(plot: NodeRef<Div>, shown: TimelineMemo) -> Self {
        let (pointer, dragged_from) = (RwSignal::new(None), RwSignal::new(None));
        Self {
            pane: Pane::current(),
            progress: Session::current().log.progress,
            plot,
            shown,
            pressed: StoredValue::new(None),
            pointer,
            dragged_from,
        }
    }

    /// Where on the axis a pointer is, and how many pixels wide the axis is.
    pub fn locate(self, client_x: i32) -> Option<(f64, f64)> {
        let frame = self.plot.get_untracked()?.get_bounding_client_rect();
        Some((((f64::from(client_x) - frame.left()) / frame.width()).clamp(0.0, 1.0), frame.width()))
    }

    pub fn press(self, event: &PointerEvent) {
        let pressed = if event.button() == 0 { self.locate(event.client_x()) } else { None };
        self.pressed.set_value(pressed.map(|(place, _)| place));
    }

    pub fn track(self, event: &PointerEvent) {
        let Some((place, width)) = self.locate(event.client_x()) else { return };
        self.pointer.set(Some(place));
        let has_moved = |pressed: &f64| (place - pressed).abs() * width > DRAG_PIXELS && event.buttons() == 1;
        if let Some(pressed) = self.pressed.get_value().filter(has_moved)
            && self.dragged_from.get_untracked().is_none()
        {
            self.dragged_from.set(Some(pressed));
            // With the pointer captured, releasing it does not click a bar.
            if let Some(plot) = self.plot.get_untracked() {
                _ = plot.set_pointer_capture(event.pointer_id());
            }
        }
    }

    pub fn release(self) {
        if let Some((from, to)) = untrack(|| self.dragged_range()) {
            let is_time = self.shown.read_untracked().chart.kind.is_time();
            self.pane.filter(|filter| {
                if is_time { filter.time = Some((from, to)) } else { filter.lines = Some((from as u32, to as u32)) }
            });
        }
        self.cancel();
    }

    pub fn cancel(self) {
        self.pressed.set_value(None);
        self.dragged_from.set(None);
    }

    pub fn leave(self) {
        self.pointer.set(None);
    }

    fn dragged_range(self) -> Option<(Millis, Millis)> {
        let (from, to, shown) = (self.dragged_from.get()?, self.pointer.get()?, self.shown.read());
        Some((self.value_at(&shown.chart, from.min(to)), self.value_at(&shown.chart, from.max(to))))
    }

    /// An axis of lines ends just after the last line.
    fn value_at(self, chart: &Chart, place: f64) -> Millis {
        let value = chart.axis.time(place);
        if chart.kind.is_time() { value } else { value.min(self.progress.read_untracked().last_line.into()).max(1) }
    }

    pub fn view(self) -> impl IntoView {
        let filtered = move || {
            let (filter, is_time) = (self.pane.view.read().filter.clone(), self.shown.read().chart.kind.is_time());
            if is_time { filter.time } else { filter.lines.map(|(start, end)| (start.into(), end.into())) }
        };
        let range = Memo::new(move |_| self.dragged_range().or_else(filtered));
        let readout = move || {
            let (place, shown) = (self.pointer.get()?, self.shown.read());
            let (chart, value) = (&shown.chart, self.value_at(&shown.chart, place));
            let Bin { counts, server_errors, .. } =
                chart.bins[((place * chart.bins.len() as f64) as usize).min(chart.bins.len() - 1)];
            let counts = [
                (counts.total(), "line"),
                (counts.errors(), "error"),
                (counts.warnings(), "warning"),
                (server_errors, "5xx response"),
            ];
            let counts: String = counts
                .iter()
                .filter(|count| count.0 > 0)
                .map(|(count, noun)| format!(" · {}", format::count(*count, noun)))
                .collect();
            let text = self.dragged_range().map_or_else(
                || describe(chart.kind, value, value) + &counts,
                |(from, to)| describe(chart.kind, from, to),
            );
            Some(view! {
                <div class="pointer" class:flipped={place > FLIP_POSITION} style:left=percent(place)>
                    <span>{text}</span>
                </div>
            })
        };
        let layout = Session::current().layout;
        let offer = move || {
            let (axis, (from, to)) = (&self.shown.read().chart.axis, filtered()?);
            let (left, right) = (axis.position(from), axis.position(to));
            let is_flipped = right > FLIP_POSITION;
            (self.dragged_from.read().is_none() && layout.tab.get() != Some(SideTab::Fields)).then(|| {
                view! {
                    <div class="offer" class:flipped=is_flipped style:left=percent(if is_flipped { left.max(1.0 - FLIP_POSITION) } else { right })>
                        <button class="pill" on:click=move |_| layout.show_tab(SideTab::Fields)>"What is different here?"</button>
                    </div>
                }
            })
        };
        (move || range.get().map(|range| band("selection", &self.shown.read().chart, range, None)), readout, offer)
    }
}

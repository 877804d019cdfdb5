//! The pointer on the timeline: it shows the time under it, and a drag filters by time when it is let go.

use std::sync::Arc;

use leptos::{ev::PointerEvent, html::Div, prelude::*};
use logpleat_model::{Chart, Millis, wording};

use super::band;
use crate::{dom::percent, state::Pane};

/// A press that moves less than this is a click.
const DRAG_PIXELS: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Brush {
    pane: Pane,
    plot: NodeRef<Div>,
    chart: Memo<Arc<Chart>>,
    /// Places on the axis, from 0 to 1.
    pressed: StoredValue<Option<f64>>,
    pointer: RwSignal<Option<f64>>,
    dragged_from: RwSignal<Option<f64>>,
}

impl Brush {
    pub fn new(plot: NodeRef<Div>, chart: Memo<Arc<Chart>>) -> Self {
        let (pointer, dragged_from) = (RwSignal::new(None), RwSignal::new(None));
        Self { pane: Pane::current(), plot, chart, pressed: StoredValue::new(None), pointer, dragged_from }
    }

    /// Where on the axis a pointer is, and how many pixels wide the axis is.
    pub fn locate(self, client_x: i32) -> Option<(f64, f64)> {
        let frame = self.plot.get_untracked()?.get_bounding_client_rect();
        Some((((f64::from(client_x) - frame.left()) / frame.width()).clamp(0.0, 1.0), frame.width()))
    }

    pub fn press(self, event: &PointerEvent) {
        self.pressed.set_value(self.locate(event.client_x()).filter(|_| event.button() == 0).map(|(place, _)| place));
    }

    pub fn track(self, event: &PointerEvent) {
        let Some((place, width)) = self.locate(event.client_x()) else { return };
        self.pointer.set(Some(place));
        let has_moved = |pressed: &f64| (place - pressed).abs() * width > DRAG_PIXELS && event.buttons() == 1;
        if let Some(pressed) =
            self.pressed.get_value().filter(has_moved).filter(|_| self.dragged_from.get_untracked().is_none())
        {
            self.dragged_from.set(Some(pressed));
            // With the pointer captured, letting go is no click on a bar.
            self.plot.get_untracked().inspect(|plot| drop(plot.set_pointer_capture(event.pointer_id())));
        }
    }

    pub fn release(self) {
        if let Some(range) = untrack(|| self.dragged_range()) {
            self.pane.filter(|filter| filter.time = Some(range));
        }
        self.abandon();
    }

    pub fn abandon(self) {
        self.pressed.set_value(None);
        self.dragged_from.set(None);
    }

    pub fn leave(self) {
        self.pointer.set(None);
    }

    fn dragged_range(self) -> Option<(Millis, Millis)> {
        let (from, to, chart) = (self.dragged_from.get()?, self.pointer.get()?, self.chart.read());
        Some((chart.axis.time(from.min(to)), chart.axis.time(from.max(to))))
    }

    pub fn view(self) -> impl IntoView {
        let range = Memo::new(move |_| self.dragged_range().or_else(|| self.pane.view.read().filter.time));
        let readout = move || {
            let (place, chart) = (self.pointer.get()?, self.chart.read());
            let time = chart.axis.time(place);
            let (from, to) = self.dragged_range().unwrap_or((time, time));
            Some(view! {
                <div class="pointer" class:flipped={place > 0.75} style:left=percent(place)>
                    <span>{wording::time_range(from, to)}</span>
                </div>
            })
        };
        (move || range.get().map(|range| band("selection", &self.chart.read().axis, range)), readout)
    }
}

//! Selecting and copying past the edge of the screen. The browser can select only the rows that are drawn, so a
//! selection whose start has scrolled away becomes a selection of lines, and the worker supplies their text.

use leptos::{ev, prelude::*};
use logpleat_model::LineNo;
use wasm_bindgen::JsCast;

use crate::{dom, state::Pane};

#[derive(Clone, Copy)]
pub struct DragSelection {
    pane: Pane,
    /// The lines of the row where the selection began.
    anchor: StoredValue<Option<(LineNo, LineNo)>>,
    is_dragging: StoredValue<bool>,
}

impl DragSelection {
    pub fn new(pane: Pane) -> Self {
        let drag_selection = Self { pane, anchor: StoredValue::new(None), is_dragging: StoredValue::new(false) };
        let listeners = [
            window_event_listener(ev::mousemove, move |event| drag_selection.drag(&event)),
            window_event_listener(ev::mouseup, move |event| {
                drag_selection.drag(&event);
                drag_selection.is_dragging.set_value(false);
            }),
            window_event_listener(ev::keydown, move |event| {
                let is_copy = event.key() == "c" && (event.ctrl_key() || event.meta_key());
                if is_copy && !dom::is_selecting_text() && !dom::is_typing(&event) && !dom::has_dialog() {
                    pane.copy_lines();
                }
            }),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        drag_selection
    }

    /// The lines of the row under the pointer, or of the edge row if the pointer is outside the pane.
    fn lines_at(self, event: &ev::MouseEvent) -> Option<(LineNo, LineNo)> {
        let frame = document().query_selector(".viewport").ok()??.get_bounding_client_rect();
        let y = f64::from(event.client_y()).min(frame.bottom() - 2.0).max(frame.top() + 2.0);
        let under = document().elements_from_point(frame.left() as f32 + 2.0, y as f32);
        let index = under
            .iter()
            .find_map(|element| element.dyn_into::<web_sys::Element>().ok()?.get_attribute("aria-rowindex"))?;
        self.pane.window.read_untracked().row(index.parse::<u32>().ok()? - 1).map(|row| (row.key.line, row.own_end()))
    }

    pub fn press(self, event: &ev::MouseEvent) {
        let is_on_text = event
            .target()
            .and_then(|target| target.dyn_into::<web_sys::Element>().ok()?.closest(".content, .time, .level").ok()?)
            .is_some();
        self.is_dragging.set_value(event.button() == 0 && is_on_text);
        if !event.shift_key() {
            self.anchor.set_value(self.lines_at(event));
        }
    }

    fn drag(self, event: &ev::MouseEvent) {
        if !self.is_dragging.get_value() {
            return;
        }
        let Some(anchor) = self.anchor.get_value() else { return };
        let window_of_rows = self.pane.window.get_untracked();
        let is_drawn = self
            .pane
            .on_screen
            .get_untracked()
            .any(|index| window_of_rows.row(index).is_some_and(|row| row.key.line == anchor.0));
        if !is_drawn && let Some(here) = self.lines_at(event) {
            self.pane.view.write().selection = Some((anchor.0.min(here.0), anchor.1.max(here.1)));
            if let Ok(Some(selection)) = window().get_selection() {
                _ = selection.remove_all_ranges();
            }
        }
    }
}

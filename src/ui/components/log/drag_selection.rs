//! Turns a drag across rows into a selection of lines. The browser would copy what the rows draw, with their captions
//! and without what is folded, so the worker supplies the text instead. A drag inside one row selects text as usual.

use leptos::{ev, prelude::*};
use logpleat_model::LineNo;
use wasm_bindgen::JsCast;

use crate::{dom, state::Pane};

#[derive(Clone, Copy)]
pub struct DragSelection {
    pane: Pane,
    /// The lines of the row where the button went down, while it is down.
    start: StoredValue<Option<(LineNo, LineNo)>>,
    has_left_row: StoredValue<bool>,
}

/// Selected text may span the marker for a long line's missing middle, which the browser would copy in its place.
fn line_with_selected_gap(pane: Pane) -> Option<LineNo> {
    let selection = window().get_selection().ok()?.filter(|selection| !selection.is_collapsed())?;
    let gaps = document().query_selector_all(":is(.rows .line, .detail pre) .clipped").ok()?;
    let is_selected =
        |gap: &web_sys::Node| selection.contains_node_with_allow_partial_containment(gap, true) == Ok(true);
    let gap: web_sys::Element = (0..gaps.length()).filter_map(|at| gaps.item(at)).find(is_selected)?.unchecked_into();
    match gap.closest("[data-line]").ok()? {
        Some(row) => row.get_attribute("data-line")?.parse().ok(),
        None => pane.detail.read_untracked().as_ref().map(|detail| detail.line),
    }
}

impl DragSelection {
    pub fn new(pane: Pane) -> Self {
        let drag_selection = Self { pane, start: StoredValue::new(None), has_left_row: StoredValue::new(false) };
        let listeners = [
            window_event_listener(ev::mousemove, move |event| drag_selection.drag(&event)),
            window_event_listener(ev::mouseup, move |event| {
                drag_selection.drag(&event);
                drag_selection.start.set_value(None);
            }),
            window_event_listener(ev::keydown, move |event| {
                let is_copy = event.key() == "c" && (event.ctrl_key() || event.meta_key());
                if is_copy && !dom::is_selecting_text() && !dom::is_typing(&event) && !dom::has_dialog() {
                    pane.copy_lines();
                }
            }),
            window_event_listener(ev::copy, move |event| {
                if let Some(line) = line_with_selected_gap(pane) {
                    event.prevent_default();
                    pane.copy_whole(line, None);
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
        let is_on_text =
            dom::target_matches(event, ":is(.content, .time, .level, .cell), :is(.content, .time, .cell) *");
        if event.shift_key() {
            // The row's click extends the selection of lines, and the browser must not select text as well.
            event.prevent_default();
            dom::focus_rows();
        }
        self.start.set_value(self.lines_at(event).filter(|_| event.button() == 0 && is_on_text && !event.shift_key()));
        self.has_left_row.set_value(false);
    }

    fn drag(self, event: &ev::MouseEvent) {
        let Some((start, here)) = self.start.get_value().and_then(|start| Some((start, self.lines_at(event)?))) else {
            return;
        };
        if here != start || self.has_left_row.get_value() {
            self.has_left_row.set_value(true);
            self.pane.select_between(start, here);
            dom::clear_text_selection();
        }
    }
}

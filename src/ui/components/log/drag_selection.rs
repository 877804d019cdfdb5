//! Turns a drag across rows into a selection of lines. The browser would copy what the rows draw, with their captions
//! and without what is folded, so the worker supplies the text instead. A drag inside one row selects text as usual.

use leptos::{ev, prelude::*};
use logpleat_model::LineNo;
use wasm_bindgen::JsCast;

use crate::{dom, state::Pane};

/// The pane may reach the bottom of the screen, which the pointer cannot pass.
const EDGE_PIXELS: f64 = 8.0;
const PIXELS_FOR_A_ROW_EACH_FRAME: f64 = 30.0;

fn frame() -> Option<web_sys::DomRect> {
    Some(document().query_selector(".viewport").ok()??.get_bounding_client_rect())
}

#[derive(Clone, Copy)]
pub struct DragSelection {
    pane: Pane,
    /// The lines of the row where the button went down, while it is down.
    start: StoredValue<Option<(LineNo, LineNo)>>,
    has_left_row: StoredValue<bool>,
    /// How far down the window the pointer is.
    y: StoredValue<f64>,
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

fn copies_lines(event: &ev::Event) -> bool {
    !dom::is_selecting_text() && !dom::is_typing(event) && !dom::is_typing_now() && !dom::has_dialog()
}

impl DragSelection {
    pub fn new(pane: Pane) -> Self {
        let drag_selection = Self {
            pane,
            start: StoredValue::new(None),
            has_left_row: StoredValue::new(false),
            y: StoredValue::new(0.0),
        };
        let listeners = [
            window_event_listener(ev::mousemove, move |event| drag_selection.move_to(&event)),
            window_event_listener(ev::mouseup, move |event| {
                drag_selection.move_to(&event);
                drag_selection.start.set_value(None);
            }),
            window_event_listener(ev::copy, move |event| {
                if let Some(line) = line_with_selected_gap(pane) {
                    event.prevent_default();
                    pane.copy_whole(line, None);
                } else if copies_lines(&event) {
                    event.prevent_default();
                    pane.copy_lines();
                }
            }),
            // Safari offers to copy with no text selected only if this event is cancelled.
            window_event_listener_untyped("beforecopy", move |event| {
                if copies_lines(&event) {
                    event.prevent_default();
                }
            }),
        ];
        on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
        drag_selection
    }

    /// The lines of the row under the pointer, or of the edge row if the pointer is outside the pane.
    fn lines_at_pointer(self) -> Option<(LineNo, LineNo)> {
        let frame = frame()?;
        let y = self.y.get_value().min(frame.bottom() - 2.0).max(frame.top() + 2.0);
        let under = document().elements_from_point(frame.left() as f32 + 2.0, y as f32);
        let index = under
            .iter()
            .find_map(|element| element.dyn_into::<web_sys::Element>().ok()?.get_attribute("aria-rowindex"))?;
        self.pane.window.read_untracked().row(index.parse::<u32>().ok()? - 1).map(|row| (row.key.line, row.own_end()))
    }

    pub fn press(self, event: &ev::MouseEvent) {
        let is_on_text = dom::target_matches(event, ".row > :not(.handle), .row > :not(.handle) *");
        self.y.set_value(event.client_y().into());
        if event.shift_key() {
            // The row's click extends the selection of lines, and the browser must not select text as well.
            event.prevent_default();
            dom::focus_rows();
        }
        self.start
            .set_value(self.lines_at_pointer().filter(|_| event.button() == 0 && is_on_text && !event.shift_key()));
        self.has_left_row.set_value(false);
        self.scroll_while_outside();
    }

    /// Scrolls on each frame while the button is down, the faster the further the pointer is past an edge.
    fn scroll_while_outside(self) {
        let Some((frame, _)) = frame().zip(self.start.try_get_value().flatten()) else { return };
        let y = self.y.get_value();
        let past_edge = y - y.min(frame.bottom() - EDGE_PIXELS).max(frame.top());
        if past_edge != 0.0 && self.has_left_row.get_value() {
            self.pane.scroll_to(self.pane.position.get_untracked() + past_edge / PIXELS_FOR_A_ROW_EACH_FRAME);
            self.drag();
        }
        request_animation_frame(move || self.scroll_while_outside());
    }

    fn move_to(self, event: &ev::MouseEvent) {
        self.y.set_value(event.client_y().into());
        self.drag();
    }

    fn drag(self) {
        let Some((start, here)) = self.start.get_value().and_then(|start| Some((start, self.lines_at_pointer()?)))
        else {
            return;
        };
        if here != start || self.has_left_row.get_value() {
            self.has_left_row.set_value(true);
            self.pane.select_between(start, here);
            dom::clear_text_selection();
        }
    }
}

//! The edge between two panels, to drag or to move with the arrows.

use leptos::{ev, html::Div, prelude::*};
use logpleat_model::Settings;

use crate::state::Session;

const KEY_STEP_PIXELS: i32 = 24;
const MIN_PIXELS: i32 = 90;

/// A vertical splitter sizes the element before it, and a horizontal one the element after it.
#[component]
pub fn Splitter(label: &'static str, is_vertical: bool, size: fn(&mut Settings) -> &mut Option<u32>) -> impl IntoView {
    let (storage, edge) = (Session::current().storage, NodeRef::<Div>::new());
    let measure = move || {
        let edge = edge.get()?;
        Some(if is_vertical {
            edge.previous_element_sibling()?.client_width()
        } else {
            edge.next_element_sibling()?.client_height()
        })
    };
    let max_pixels = move || {
        if is_vertical { window().inner_width() } else { window().inner_height() }
            .ok()
            .and_then(|all| all.as_f64())
            .unwrap_or(0.0) as i32
            * 3
            / 5
    };
    let resize = move |pixels: i32| {
        let pixels = pixels.min(max_pixels()).max(MIN_PIXELS) as u32;
        storage.change(move |settings| *size(settings) = Some(pixels))
    };
    let pointer_position =
        move |event: &ev::PointerEvent| if is_vertical { event.client_x() } else { -event.client_y() };
    // The size minus the pointer's position, during a drag.
    let drag_offset = StoredValue::new(None);
    let on_key = move |event: ev::KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => KEY_STEP_PIXELS,
            "ArrowLeft" | "ArrowDown" => -KEY_STEP_PIXELS,
            "Escape" => return crate::dom::focus_rows(),
            _ => return,
        };
        if let Some(now) = untrack(measure) {
            resize(now + step);
        }
    };
    let start_drag = move |event: ev::PointerEvent| {
        drag_offset.set_value(untrack(measure).map(|now| now - pointer_position(&event)));
        if let Some(edge) = edge.get_untracked() {
            _ = edge.set_pointer_capture(event.pointer_id());
        }
    };
    view! {
        <div
            class="splitter"
            class:upright=is_vertical
            node_ref=edge
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if is_vertical { "vertical" } else { "horizontal" }
            aria-valuemin=MIN_PIXELS
            aria-valuemax=max_pixels()
            aria-valuenow=move || size(&mut storage.settings.get()).map(|pixels| pixels as i32).or_else(measure).unwrap_or(0)
            on:keydown=on_key
            on:pointerdown=start_drag
            on:pointermove=move |event| _ = drag_offset.get_value().map(|drag_offset| resize(drag_offset + pointer_position(&event)))
            on:lostpointercapture=move |_| drag_offset.set_value(None)
            on:dblclick=move |_| _ = storage.change(move |settings| *size(settings) = None)
        ></div>
    }
}

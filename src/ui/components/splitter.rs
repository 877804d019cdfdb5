//! The edge between two panels, to drag or to move with the arrows.

use leptos::{ev, html::Div, prelude::*};
use logpleat_model::Settings;

use crate::state::Session;

const KEY_PIXELS: i32 = 24;
const LEAST_PIXELS: i32 = 90;

/// It sizes the element before it if it is `upright`, and else the one after it.
#[component]
pub fn Splitter(label: &'static str, upright: bool, size: fn(&mut Settings) -> &mut Option<u32>) -> impl IntoView {
    let (storage, edge) = (Session::current().storage, NodeRef::<Div>::new());
    let measure = move || {
        let edge = edge.get()?;
        Some(if upright {
            edge.previous_element_sibling()?.client_width()
        } else {
            edge.next_element_sibling()?.client_height()
        })
    };
    let most = move || {
        if upright { window().inner_width() } else { window().inner_height() }
            .ok()
            .and_then(|all| all.as_f64())
            .unwrap_or(0.0) as i32
            * 3
            / 5
    };
    let resize = move |pixels: i32| {
        storage.change(|settings| *size(settings) = Some(pixels.min(most()).max(LEAST_PIXELS) as u32))
    };
    let along = move |event: &ev::PointerEvent| if upright { event.client_x() } else { -event.client_y() };
    // The size less the pointer's place, while it is dragged.
    let grip = StoredValue::new(None);
    let on_key = move |event: ev::KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => KEY_PIXELS,
            "ArrowLeft" | "ArrowDown" => -KEY_PIXELS,
            "Escape" => return crate::dom::focus_rows(),
            _ => return,
        };
        untrack(measure).map(|now| resize(now + step));
    };
    let grab = move |event: ev::PointerEvent| {
        grip.set_value(untrack(measure).map(|now| now - along(&event)));
        edge.get_untracked().map(|edge| edge.set_pointer_capture(event.pointer_id()));
    };
    view! {
        <div
            class="splitter"
            class:upright=upright
            node_ref=edge
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if upright { "vertical" } else { "horizontal" }
            aria-valuemin=LEAST_PIXELS
            aria-valuemax=most()
            aria-valuenow=move || size(&mut storage.settings.get()).map(|pixels| pixels as i32).or_else(measure).unwrap_or(0)
            on:keydown=on_key
            on:pointerdown=grab
            on:pointermove=move |event| _ = grip.get_value().map(|grip| resize(grip + along(&event)))
            on:lostpointercapture=move |_| grip.set_value(None)
            on:dblclick=move |_| _ = storage.change(|settings| *size(settings) = None)
        ></div>
    }
}

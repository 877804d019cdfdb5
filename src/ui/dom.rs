//! Small helpers over the browser's own interfaces.

use leptos::{html::Div, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, ResizeObserver};

/// The inner width and height of an element, kept up to date until the calling component goes.
pub fn use_size(node: NodeRef<Div>) -> Memo<(f64, f64)> {
    let size = RwSignal::new((0.0, 0.0));
    let observing = StoredValue::new_local(None::<(ResizeObserver, Closure<dyn Fn()>)>);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            size.try_set((measured.client_width().into(), measured.client_height().into()));
        });
        if let Ok(observer) = ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            observer.observe(&element);
            observing.set_value(Some((observer, measure)));
        }
    });
    on_cleanup(move || {
        observing.try_with_value(|observing| observing.iter().for_each(|(observer, _)| observer.disconnect()));
    });
    Memo::new(move |_| size.get())
}

/// Sets a performance mark once the changes made so far are on screen.
pub fn mark_when_drawn(name: &'static str) {
    request_animation_frame(move || drop(window().performance().map(|performance| performance.mark(name))));
}

pub fn is_typing(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches("input:not([type=file]), textarea").unwrap_or(false))
}

/// A click that ends a text selection is not meant as a click.
pub fn is_selecting_text() -> bool {
    window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed())
}

pub fn percent(fraction: f64) -> String {
    format!("{:.3}%", fraction * 100.0)
}

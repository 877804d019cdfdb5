//! logpleat's page: Leptos components over the model. It never links the engine, which runs in a worker.

mod address_bar;
mod components;
mod dom;
mod intake;
mod site;
mod state;
mod worker_link;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(components::App);
    if let Some(placeholder) = leptos::prelude::document().get_element_by_id("loading") {
        placeholder.remove();
    }
}

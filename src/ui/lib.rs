//! logpleat's page, written with Leptos. It never links the engine, which runs in a worker.
//!
//! The browser calls `start`, which mounts `components::App`. The modules, in the order in which a log meets them:
//!
//! - `intake` receives a log from a drop, a paste, a link, a URL or another page.
//! - `state` holds all signals, starting from `Session`. No other module talks to the worker.
//! - `worker_handle` starts workers and carries the messages of `logpleat_wire`.
//! - `components` draws the state, and calls its methods when the user acts.
//! - `address_bar` keeps the view in the URL and in the browser's history.
//!
//! # Example
//!
//! Most state needs no browser. A `cdylib` has no doctests, so this runs as a unit test.
//!
//! ```ignore
#![doc = include_str!("doc_example.rs")]
//! ```

mod address_bar;
mod blob_builder;
mod clipboard;
mod components;
#[cfg(test)]
mod doc_example;
mod dom;
mod intake;
mod site;
mod state;
#[cfg(test)]
mod test_data;
mod worker_handle;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(components::App);
    if let Some(placeholder) = leptos::prelude::document().get_element_by_id("loading") {
        placeholder.remove();
    }
}

//! Draws a made-up log off screen while the landing page waits. A browser compiles each wasm function on first use,
//! which would otherwise delay the user's first rows.

use std::time::Duration;

use leptos::{mount::mount_to, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{FilePicker, Panels};
use crate::state::Session;

pub fn draw(session: Session) -> Option<()> {
    let container: HtmlElement = document().create_element("div").ok()?.unchecked_into();
    container.set_class_name("warmup");
    let mounted = mount_to(container.clone(), move || {
        provide_context(session);
        provide_context(FilePicker::default());
        view! { <Panels /> }
    });
    // The container joins the document for a single layout, once its effects have run.
    let lay_out = move || {
        document().body().map(|body| body.append_child(&container));
        container.offset_height();
        container.remove();
        drop(mounted);
    };
    set_timeout(lay_out, Duration::ZERO);
    Some(())
}

//! Draws a made-up log out of sight while the landing page waits. A browser compiles each part of the page when it is
//! first used, which would otherwise keep the reader from their first rows.

use std::time::Duration;

use leptos::{mount::mount_to, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{FilePicker, Panels};
use crate::state::Session;

pub fn draw(understudy: Session) -> Option<()> {
    let stage: HtmlElement = document().create_element("div").ok()?.unchecked_into();
    stage.set_class_name("understudy");
    let mounted = mount_to(stage.clone(), move || {
        provide_context(understudy);
        provide_context(FilePicker::default());
        view! { <Panels /> }
    });
    // It is in the document for no more than one layout, once its effects have run.
    let lay_out = move || {
        document().body().map(|body| body.append_child(&stage));
        stage.offset_height();
        stage.remove();
        drop(mounted);
    };
    set_timeout(lay_out, Duration::ZERO);
    Some(())
}

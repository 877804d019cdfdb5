//! The link that a user drags to the bookmarks bar, to open a log that is behind a login.

use leptos::prelude::*;

use crate::{site, state::Session};

const SCRIPT: &str = include_str!("../../../public/bookmarklet.js");

#[component]
pub fn Bookmarklet() -> impl IntoView {
    let notices = Session::current().notices;
    let code: Vec<&str> = SCRIPT.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    let viewer = js_sys::JSON::stringify(&site::address().into()).map(String::from).unwrap_or_default();
    let address =
        format!("javascript:{}", js_sys::encode_uri_component(&code.join(" ").replace("\"{{viewer}}\"", &viewer)));
    let explain = move |event: leptos::ev::MouseEvent| {
        event.prevent_default();
        notices.show("Drag this link to your bookmarks bar. Then click it in a tab that shows a raw log.".to_owned());
    };
    view! {
        <p class="fine bookmarklet" hidden=crate::dom::is_touch_screen() || site::is_served()>
            "Is the log behind a login? Drag " <a href=address on:click=explain>"Open in logpleat"</a> " to your bookmarks, and click it on the raw log."
        </p>
    }
}

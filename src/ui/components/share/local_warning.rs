//! Warns that nobody else can open a link to a page on this computer, and asks for a hosted address.

use leptos::prelude::*;
use web_sys::Url;

use crate::{
    site,
    state::{Session, ShareForm},
};

#[component]
pub fn LocalWarning() -> impl IntoView {
    let (sharing, message) = (Session::current().sharing, RwSignal::new(""));
    let set_host = move |typed: String| {
        let typed = typed.trim();
        let url = Url::new(&if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") });
        let host = url.ok().filter(|url| url.protocol().starts_with("http")).map(|url| url.origin() + &url.pathname());
        message.set(match host.or(typed.is_empty().then(String::new)) {
            Some(host) if sharing.set_host(host.clone()) => "",
            Some(_) => "This browser will not store the address, so it holds for this visit only.",
            None => "That is not a web address. Give one that starts with https://.",
        });
    };
    let is_unset = move || sharing.host.read().is_empty();
    let place = if site::is_standalone() { "from a file" } else { "on localhost" };
    view! {
        <div class="local" class:warning=is_unset hidden=move || !(site::is_local() && matches!(sharing.form.get(), ShareForm::Link | ShareForm::Comment))>
            <p hidden=move || !is_unset()>
                {format!("This page runs {place}, so teammates cannot open a link to it. ")}
                <button class="text-button" on:click=move |_| sharing.choose(ShareForm::Page)>"Send the page"</button>
                ", or say where logpleat is hosted."
            </p>
            <label class="controls">
                "Hosted address"
                <input type="text" inputmode="url" placeholder="https://logs.example.com/" prop:value=sharing.host on:change:target=move |event| set_host(event.target().value()) />
            </label>
            <p role="status">{message}</p>
        </div>
    }
}

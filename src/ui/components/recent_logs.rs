//! The landing page's list of the logs that this browser keeps, and the controls for keeping them.

use leptos::prelude::*;
use logpleat_model::{Origin, RecentLog, RecentLogs, format};

use super::{
    icon::{Icon, icon_button},
    text,
};
use crate::{intake, site, state::Session};

#[component]
pub fn RecentList() -> impl IntoView {
    let session = Session::current();
    let entry = move |log: RecentLog| {
        let (name, forgotten, facts) = (text::printable(&log.link.name), log.clone(), describe(&log));
        view! {
            <li>
                <button class="recent" title=name.clone() on:click=move |_| intake::open_recent(session, &log)>
                    <strong>{name.clone()}</strong> <span>{facts}</span>
                </button>
                {icon_button(Icon::Close, format!("Forget {name}"), move || session.forget(&forgotten))}
            </li>
        }
    };
    view! {
        <section class="recent-logs" aria-label="Recent logs" hidden=move || session.recent.logs.read().0.is_empty()>
            <header>
                <h2 class="heading">"Recent logs"</h2>
                <ForgetAll />
            </header>
            <ul>{move || session.recent.logs.get().0.into_iter().map(entry).collect_view()}</ul>
        </section>
    }
}

#[component]
fn ForgetAll() -> impl IntoView {
    let session = Session::current();
    view! { <button class="text-button" title="Delete all logs, marks, masks, filter sets, past queries and settings" on:click=move |_| session.forget_everything()>"Forget all"</button> }
}

#[component]
pub fn KeepSwitches() -> impl IntoView {
    let session = Session::current();
    let storage = session.storage;
    let what_is_kept = move || match storage.keeps_recent() {
        _ if storage.keeps_nothing() => String::new(),
        _ if site::is_served() => "The logpleat command keeps your marks, filter sets and settings. ".to_owned(),
        true => format!(
            "This browser keeps your last {} logs, up to {} each, with their marks. ",
            RecentLogs::MAX_LOGS,
            format::size(RecentLogs::MAX_LOG_BYTES)
        ),
        false => "This browser keeps your marks, and this tab’s logs for a reload, encrypted. ".to_owned(),
    };
    view! {
        <p class="fine">
            {what_is_kept}
            <Show when=move || !storage.keeps_nothing() && session.recent.logs.read().0.is_empty()><ForgetAll /></Show>
        </p>
        <p class="fine switches">
            <Show when=move || site::shares_origin() && !storage.keeps_nothing()>
                <label>
                    <input type="checkbox" prop:checked=move || storage.keeps_recent() on:change:target=move |event| session.set_keeps_recent(event.target().checked()) />
                    " Keep recent logs, which other pages on this host can read"
                </label>
            </Show>
            <label>
                <input type="checkbox" prop:checked=move || storage.keeps_nothing() on:change:target=move |event| session.set_keeps_nothing(event.target().checked()) />
                " Keep nothing in this browser"
            </label>
        </p>
    }
}

fn describe(log: &RecentLog) -> String {
    const MINUTE: i64 = 60_000;
    let age = match (js_sys::Date::now() as i64 - log.opened) / MINUTE {
        ..1 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    };
    match &log.link.origin {
        Origin::File(fingerprint) if log.stored_bytes == 0 => {
            format!("{}, too large to copy · {age}", format::size(fingerprint.size))
        }
        Origin::File(fingerprint) => format!("{} · {age}", format::size(fingerprint.size)),
        _ => format!("from its address · {age}"),
    }
}

//! The landing page's list of the logs that this browser keeps, and the controls for keeping them.

use leptos::prelude::*;
use logpleat_model::{Origin, RecentLog, RecentLogs, format};

use super::{
    icon::{Icon, icon_button},
    text,
};
use crate::{intake, state::Session};

#[component]
pub fn RecentList() -> impl IntoView {
    let session = Session::current();
    let entry = move |log: RecentLog| {
        let (name, hash, facts) = (text::printable(&log.link.name), log.hash.clone(), describe(&log));
        view! {
            <li>
                <button class="recent" title=name.clone() on:click=move |_| intake::open_recent(session, &log)>
                    <strong>{name.clone()}</strong> <span>{facts}</span>
                </button>
                {icon_button(Icon::Close, format!("Forget {name}"), move || session.recent.forget(&hash))}
            </li>
        }
    };
    view! {
        <section class="recent-logs" aria-label="Recent logs" hidden=move || session.recent.logs.read().0.is_empty()>
            <header>
                <h2 class="heading">"Recent logs"</h2>
                <button class="text-button" on:click=move |_| session.recent.forget_all()>"Forget all"</button>
            </header>
            <ul>{move || session.recent.logs.get().0.into_iter().map(entry).collect_view()}</ul>
        </section>
    }
}

#[component]
pub fn KeepSwitch() -> impl IntoView {
    let session = Session::current();
    let limits = format!(
        "This browser keeps your last {} logs, up to {} each, with their marks. ",
        RecentLogs::MAX_LOGS,
        format::size(RecentLogs::MAX_LOG_BYTES)
    );
    view! {
        <p class="fine">
            {move || (!session.storage.keeps_nothing.get()).then(|| limits.clone())}
            <label>
                <input type="checkbox" prop:checked=session.storage.keeps_nothing on:change:target=move |event| session.set_keeps_nothing(event.target().checked()) />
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

//! Notes above the rows, for an excerpt, masked values or a doubtful parse.

use leptos::prelude::*;
use logpleat_model::{ParseOptions, format};

use crate::state::Session;

/// Says what the sender of a link left out or masked.
#[component]
pub fn SenderNote() -> impl IntoView {
    let session = Session::current();
    move || {
        let log = session.log.current.get().filter(|log| log.is_excerpt || log.masked > 0)?;
        let progress = session.log.progress.read();
        let (some, all) = (format::number(progress.lines()), format::count(progress.last_line, "line"));
        let excerpt = log.is_excerpt.then(|| {
            view! { <strong>"This is an excerpt: "</strong> {format!("{some} of {all}. The outline, timeline and counts cover only these. ")} }
        });
        let masked = (log.masked > 0).then(|| format!("The sender masked {}.", format::count(log.masked, "value")));
        Some(view! { <p class="sender-note" role="note">{excerpt} {masked}</p> })
    }
}

#[component]
pub fn Warnings() -> impl IntoView {
    let session = Session::current();
    move || {
        let (overview, log) = (
            session.log.overview.get().filter(|overview| !overview.warnings.is_empty() && !overview.is_partial)?,
            session.log.current.get()?,
        );
        let switch = overview.other_date_order.map(|order| {
            let switch =
                move |_| session.loader.reload_with(ParseOptions { dates: Some(order), ..log.parse_options.clone() });
            view! { <button class="pill" on:click=switch>{format!("Read them {}", order.name())}</button> }
        });
        Some(view! { <p class="sender-note warning" role="note">{overview.warnings.join(" ")} " " {switch}</p> })
    }
}

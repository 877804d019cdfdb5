//! Notes above the rows, for an excerpt, masked values or a doubtful parse.

use leptos::prelude::*;
use logpleat_model::{ParseOptions, WholeLog, format};

use crate::{components::text, state::Session};

/// Says what the sender of a link left out or masked.
#[component]
pub fn SenderNote() -> impl IntoView {
    let session = Session::current();
    move || {
        let (log, progress, overview) =
            (session.log.current.get()?, session.log.progress.read(), session.log.overview.get()?);
        let (some, all) = (format::number(progress.lines()), format::count(progress.last_line, "line"));
        let excerpt = (log.is_excerpt && progress.lines() < progress.last_line).then(|| {
            let scope = overview
                .whole_log
                .as_ref()
                .map_or("The outline, timeline and counts cover only these. ".to_owned(), describe_scope);
            view! { <strong>"This is an excerpt: "</strong> {format!("{some} of {all}. {scope}")} }
        });
        let masked = (log.masked > 0).then(|| format!("The sender masked {}.", format::count(log.masked, "value")));
        (excerpt.is_some() || masked.is_some())
            .then(|| view! { <p class="sender-note" role="note">{excerpt} {masked}</p> })
    }
}

fn describe_scope(whole: &WholeLog) -> String {
    let filters: Vec<String> = whole.filters.iter().map(|filter| format!("“{}”", text::printable(filter))).collect();
    let filters = (!filters.is_empty()).then(|| format!("The sender filtered by {}. ", filters.join(" and ")));
    let omitted = (whole.omitted_findings > 0)
        .then(|| format!(" It had no room for {}.", format::count(whole.omitted_findings, "finding")));
    format!(
        "{}Its findings and figures are the whole log’s.{} ",
        filters.unwrap_or_default(),
        omitted.unwrap_or_default()
    )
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
        Some(
            view! { <p class="sender-note warning" role="note">{text::printable(&overview.warnings.join(" "))} " " {switch}</p> },
        )
    }
}

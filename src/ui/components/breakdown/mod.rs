//! [`BreakdownPanel`] shows the table that the search's pipeline gives, above the rows that it counts.

mod pickers;
mod table;

use leptos::prelude::*;
use logpleat_model::{Pipeline, StatsTable, format};

use self::{pickers::Pickers, table::Table};
use super::{
    icon::{Icon, icon_button},
    roving_focus::move_focus,
    series::SeriesChart,
    text,
};
use crate::state::Session;

#[component]
pub fn BreakdownPanel() -> impl IntoView {
    let session = Session::current();
    let (pane, explore) = (session.pane, session.explore);
    let pipeline = Memo::new(move |_| pane.view.read().pipeline());
    // The table is of the pipeline that it answers, in the order that the user wants now.
    let arranged = Memo::new(move |_| {
        let (result, wanted) = (explore.stats.get()?, pipeline.get()?);
        let (pipeline, mut table) =
            (Pipeline { sort: wanted.sort, limit: wanted.limit, ..result.pipeline }, (*result.table).clone());
        table.arrange(&pipeline);
        Some((pipeline, table))
    });
    let is_shown =
        move || pipeline.read().is_some() && (explore.stats.read().is_some() || explore.stats_percent.read().is_some());
    let is_chart = move || pipeline.read().as_ref().is_some_and(|pipeline| pipeline.is_chart);
    let has_no_table =
        move || is_chart() || explore.stats.read().as_ref().is_some_and(|result| result.table.is_refusal());
    let status = move || match (explore.stats_percent.get(), explore.stats.get()) {
        (None, Some(result)) if result.table.is_refusal() => String::new(),
        (None, Some(result)) if result.pipeline.is_chart || result.pipeline.keys.is_empty() => {
            format::count(result.table.records, "record")
        }
        (None, Some(result)) => format!(
            "{} in {}",
            format::count(result.table.records, "record"),
            format::count(result.table.groups, "group")
        ),
        (percent, _) => format!("Counting: {}%", percent.unwrap_or(0)),
    };
    let copy_button = move |label: &'static str, write: fn(&StatsTable, &Pipeline) -> String| {
        let copy = move |_| {
            if let Some((pipeline, table)) = arranged.get_untracked() {
                let keys = table.rows.iter().flat_map(|row| row.keys.iter().flatten().cloned()).collect();
                session.sharing.copy_masked(keys, move |masked| {
                    let mut table = table;
                    table
                        .rows
                        .iter_mut()
                        .flat_map(|row| row.keys.iter_mut().flatten())
                        .zip(masked)
                        .for_each(|(key, masked)| *key = masked);
                    write(&table, &pipeline)
                });
            }
        };
        view! { <button class="text-button" hidden=has_no_table disabled=move || explore.stats_percent.read().is_some() on:click=copy>{label}</button> }
    };
    let notes = move || {
        arranged
            .read()
            .as_ref()
            .map(|(_, table)| text::printable(&table.notes.join(" ")))
            .filter(|notes| !notes.is_empty())
    };
    view! {
        <Show when=is_shown>
            <section class="breakdown" aria-label="Breakdown" aria-busy=move || explore.stats_percent.read().is_some().to_string()>
                <header on:keydown=move_focus>
                    <h2 class="heading">{move || if is_chart() { "Chart" } else { "Breakdown" }}</h2>
                    <Pickers pipeline />
                    <span class="extent" role="status">{status}</span>
                    {copy_button("Copy Markdown", StatsTable::markdown)}
                    {copy_button("Copy CSV", StatsTable::csv)}
                    {icon_button(Icon::Close, "Close the breakdown", move || pane.set_pipeline(None))}
                </header>
                {move || notes().map(|notes| view! { <p class="note">{notes}</p> })}
                {move || arranged.get().filter(|(pipeline, table)| !pipeline.is_chart && !table.is_refusal()).map(|(pipeline, table)| view! { <Table pipeline table /> })}
                <SeriesChart has_own_axis=true />
            </section>
        </Show>
    }
}

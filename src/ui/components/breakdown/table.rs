//! The breakdown's table. A heading sorts it, and a row filters the log.

use leptos::prelude::*;
use logpleat_model::{Pipeline, Query, StatsRow, StatsTable, format};

use crate::{
    components::{
        icon::{Icon, icon_button},
        roving_focus::move_focus,
        text,
    },
    dom::percent,
    state::Pane,
};

const PAGE_SIZE: usize = 100;

#[component]
pub fn Table(pipeline: Pipeline, table: StatsTable) -> impl IntoView {
    let (pane, shown, key_count, rows) =
        (Pane::current(), RwSignal::new(PAGE_SIZE), pipeline.keys.len(), table.rows.len());
    let columns = pipeline.columns();
    let (sorted_by, is_descending) = pipeline.sort.clone().unwrap_or((columns[key_count].clone(), true));
    let heading = |(at, name): (usize, &String)| {
        let (is_sorted, column) = (*name == sorted_by, name.clone());
        let next = if is_sorted { !is_descending } else { at >= key_count };
        let remove = move || {
            pane.edit_pipeline(|pipeline| match at.checked_sub(key_count) {
                Some(measure) if measure < pipeline.measures.len() => _ = pipeline.measures.remove(measure),
                None if at < pipeline.keys.len() => _ = pipeline.keys.remove(at),
                _ => {}
            });
        };
        view! {
            <th scope="col" class:figure={at >= key_count} aria-sort=is_sorted.then_some(if is_descending { "descending" } else { "ascending" })>
                <div>
                    <button class="sort" on:click=move |_| pane.edit_pipeline(|pipeline| pipeline.sort = Some((column.clone(), next)))>
                        {text::printable(name)} {is_sorted.then(|| if is_descending { Icon::Down } else { Icon::Up }.view())}
                    </button>
                    {icon_button(Icon::Close, format!("Remove the column {}", text::printable(name)), remove)}
                </div>
            </th>
        }
    };
    let headings = columns.iter().enumerate().map(heading).collect_view();
    let greatest: Vec<f64> = (0..pipeline.measures.len())
        .map(|at| table.rows.iter().filter_map(|row| row.values[at]).fold(0.0, f64::max))
        .collect();
    let body = move || {
        let row = |row: &StatsRow| {
            let filter = filter_for(pane, &pipeline.keys, row);
            let key = |at: usize| view! { <th scope="row"><button disabled=row.is_other title=text::printable(row.label(at))>{text::printable(row.label(at))}</button></th> };
            let figure = |at: usize| {
                let length = row.values[at]
                    .filter(|_| greatest[at] > 0.0 && rows > 1)
                    .map_or(0.0, |value| value.max(0.0) / greatest[at]);
                view! { <td class="figure" style=("--length", percent(length))>{table.cell(row, at)}</td> }
            };
            view! { <tr on:click=move |_| filter()>{(0..key_count).map(key).collect_view()} {(0..row.values.len()).map(figure).collect_view()}</tr> }
        };
        table.rows.iter().take(shown.get()).map(row).collect_view()
    };
    view! {
        <div class="breakdown-table" tabindex="0" role="group" aria-label="Groups" on:keydown=move_focus>
            <table><thead><tr>{headings}</tr></thead> <tbody>{body}</tbody></table>
            <button class="pill more" hidden={move || shown.get() >= rows} on:click=move |_| *shown.write() += 5 * PAGE_SIZE>
                {move || format!("{} more", format::number(rows.saturating_sub(shown.get()) as u32))}
            </button>
        </div>
    }
}

/// Returns what a click on a row does: it filters the log to the row's group, or removes that filter.
fn filter_for(pane: Pane, keys: &[String], row: &StatsRow) -> impl Fn() + use<> {
    let (line, has_pattern) = (row.line, keys.iter().any(|key| key == "$pattern"));
    let query = |(key, value): (&String, &Option<String>)| match (key.as_str(), value) {
        ("$pattern", _) => None,
        ("level", None) => Some("-level>=trace".to_owned()),
        ("level", Some(level)) => Some(format!("level={level}")),
        (_, None) => Some(format!("-{}=*", Query::for_key(key))),
        (_, Some(value)) => {
            Some(value.strip_suffix('…').map_or_else(|| Query::for_field(key, value, true), Query::for_text))
        }
    };
    let (queries, is_group): (Vec<String>, _) =
        (keys.iter().zip(&row.keys).filter_map(query).collect(), !row.is_other && !keys.is_empty());
    move || {
        if is_group {
            pane.filter(|filter| {
                queries.iter().for_each(|query| filter.toggle_query(query.clone()));
                if has_pattern {
                    filter.show_only_like(line);
                }
            });
        }
    }
}

//! A chip for each active filter, highlight, column and split. A click on a chip removes it.

use leptos::prelude::*;
use logpleat_model::{Criterion, Overview, View, format};

use crate::{
    components::{icon::Icon, text},
    state::{LogState, Session},
};

fn label(criterion: Criterion, view: &View, overview: &Overview) -> String {
    text::printable(&view.describe(criterion, overview))
}

fn chip(label: String, hint: &str, class: String, remove: impl Fn() + Send + 'static) -> AnyView {
    let title = format!("{hint}: {label}");
    let on_click = move |_| {
        remove();
        crate::dom::focus_rows();
    };
    view! { <button class="pill chip" title=title on:click=on_click><span class=class>{label}</span> {Icon::Close.view()}</button> }.into_any()
}

#[component]
pub fn Chips() -> impl IntoView {
    let Session { pane, log: LogState { overview, .. }, .. } = Session::current();
    let labels = Memo::new(move |_| {
        let (view, overview) = (pane.view.read(), overview.get().unwrap_or_default());
        let filters: Vec<_> =
            view.criteria().into_iter().map(|criterion| (criterion, label(criterion, &view, &overview))).collect();
        (filters, view.highlights.clone(), view.columns.clone(), view.split.clone(), view.selection)
    });
    move || {
        let (filters, highlights, columns, split, selection) = labels.get();
        let filters = filters.into_iter().map(|(criterion, label)| {
            chip(label, "Remove this filter", String::new(), move || pane.refilter(|view| view.remove(criterion)))
        });
        let highlights = highlights.into_iter().enumerate().map(|(at, query)| {
            chip(text::printable(&query), "Remove this highlight", text::highlight_class(at), move || {
                pane.change(|view| view.highlights.retain(|known| *known != query))
            })
        });
        let columns = columns.into_iter().map(|key| {
            chip(format!("Column: {}", text::printable(&key)), "Remove", String::new(), move || {
                pane.toggle_column(&key)
            })
        });
        let split = (!split.is_empty()).then(|| {
            chip(format!("Split at: {}", text::printable(&split)), "Undo", String::new(), move || {
                pane.change(|view| view.split.clear())
            })
        });
        let selection = selection.map(|(start, end)| {
            chip(format!("Selected: {}", format::line_range(start, end)), "Clear", String::new(), move || {
                pane.view.write().selection = None
            })
        });
        filters.chain(highlights).chain(columns).chain(split).chain(selection).collect_view()
    }
}

/// Replaces the rows when the filters hide every line.
#[component]
pub fn NoRows() -> impl IntoView {
    let Session { pane, log: LogState { overview, .. }, .. } = Session::current();
    let state = Memo::new(move |_| {
        pane.window.with(|window| window.strictest_filter.map(|filter| (filter, window.is_filtering)))
    });
    move || {
        let (strictest_filter, is_searching) = state.get()?;
        let (view, overview) = (pane.view.read(), overview.get().unwrap_or_default());
        let (name, has_others) = (label(strictest_filter, &view, &overview), view.criteria().len() > 1);
        let remove = move |_| pane.refilter(|view| view.remove(strictest_filter));
        let explanation = view! {
            {format!("“{name}” hides {}. ", if has_others { "every line that the other filters leave" } else { "every line" })}
            {pane.hits.read().as_ref().and_then(|hits| hits.unit_note.as_deref()).map(|note| text::printable(note) + " ")}
            <button class="pill" on:click=remove>"Remove it"</button> " "
            {has_others.then(|| view! { <button class="pill" on:click=move |_| pane.refilter(View::clear_filters)>"Clear filters"</button> })}
        };
        Some(
            view! { <p class="no-rows" role="status">{if is_searching { "Searching…".into_any() } else { explanation.into_any() }}</p> },
        )
    }
}

//! The Errors tab lists the log's errors by root cause.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{ErrorGroup, Occurrences, Overview, format};

use super::{
    PAGE_SIZE, more_button,
    repeats::{describe, sparkline},
};
use crate::{
    components::{icon::Icon, text},
    state::{Pane, Session},
};

#[component]
pub fn Errors(overview: Arc<Overview>) -> impl IntoView {
    let (shown, facets) = (RwSignal::new(PAGE_SIZE), Session::current().explore.facets);
    let widest_count = overview.errors.first().map_or(1, |group| format::number(group.count).len());
    let note = (overview.error_groups as usize > overview.errors.len())
        .then(|| format!("These are the most frequent of {}.", format::count(overview.error_groups, "cause")));
    // The list also has what only reads like an error, so its sum may be more than the count in the top bar.
    let (listed, declared) = (
        overview.errors.iter().map(|group| group.count).sum::<u32>(),
        Session::current().log.progress.read_untracked().counts.errors(),
    );
    let lead = (listed > declared).then(|| match declared {
        0 => "The log calls none of these an error, but they read like one.".to_owned(),
        _ => format!("The {} that the log declares, and others that read like one.", format::count(declared, "error")),
    });
    let groups = Memo::new(move |_| match facets.get() {
        Some(facets) => {
            let whole = |first| overview.errors.iter().find(|group| group.first == first).cloned();
            facets
                .errors
                .iter()
                .filter_map(|(first, found)| Some((whole(*first)?, Some(found.clone()))))
                .collect::<Vec<_>>()
        }
        None => overview.errors.iter().map(|group| (group.clone(), None)).collect(),
    });
    view! {
        <div class="errors list" style=("--count-width", format!("{widest_count}ch"))>
            {lead.map(|lead| view! { <p class="note">{lead}</p> })}
            <For each=move || { groups.read().iter().take(shown.get()).cloned().collect::<Vec<_>>() } key=|(group, found)| (group.first, found.as_ref().map(|found| (found.count, found.lines))) let:((group, found))>
                <Entry group found />
            </For>
            {move || groups.read().is_empty().then(|| view! { <p class="empty">"The filtered lines have no errors."</p> })}
            {move || more_button(groups.read().len().saturating_sub(shown.get()), move || *shown.write() += PAGE_SIZE)}
            {note.map(|note| view! { <p class="empty">{note}</p> })}
        </div>
    }
}

#[component]
fn Entry(group: ErrorGroup, found: Option<Occurrences>) -> impl IntoView {
    let pane = Pane::current();
    let [only, hide] = [group.query(), format!("-{}", group.query())].map(StoredValue::new);
    let is_on = move |query: StoredValue<String>| pane.view.read().filter.queries.contains(&query.read_value());
    // A record is in one group, so two "only" filters together would show nothing.
    let toggle_only = move |_| {
        pane.filter(|filter| {
            let (only, hide) = (only.get_value(), hide.get_value());
            filter
                .queries
                .retain(|query| *query == only || (*query != hide && !query.starts_with(ErrorGroup::QUERY_KEY)));
            filter.toggle_query(only);
        });
    };
    let toggle_hide = move |_| {
        pane.filter(|filter| {
            filter.queries.retain(|query| *query != *only.read_value());
            filter.toggle_query(hide.get_value());
        });
    };
    let range =
        group.times.map_or(format::line_range(group.first, group.last), |(from, to)| format::time_range(from, to));
    let (range, count) =
        found.as_ref().map_or((range, group.count), |found| (describe(found, group.count), found.count));
    let (title, frame) = (text::printable(&group.title), group.frame.as_deref().map(text::printable));
    view! {
        <div class="pattern error" class:hidden=move || is_on(hide)>
            <button class="only" aria-pressed=move || is_on(only).to_string() title=format!("{title}\nClick to show only these errors") on:click=toggle_only>
                <b class="count">{format::number(count)}</b>
                <span class="example">{title.clone()}</span>
                {frame.map(|frame| view! { <span class="frame" title=frame.clone()>{frame.clone()}</span> })}
                <span class="facts" style:grid-column="2">{range} {group.is_ongoing.then(|| view! { " · " <b class="ongoing">"still going at the end"</b> })}</span>
                {sparkline(&group.sparkline, found.as_ref())}
            </button>
            <button class="icon-button reveal" aria-label="Hide these errors" title="Hide these errors" aria-pressed=move || is_on(hide).to_string() on:click=toggle_hide>
                {Icon::Hide.view()}
            </button>
        </div>
    }
}

//! The Repeats tab lists the log's patterns. The selected pattern also shows the values that vary in it.

use std::{cmp::Reverse, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{Facets, LevelClass, Occurrences, Overview, Pattern, SortOn, Style, StyledText, format};

use super::{PAGE_SIZE, more_button, values::Values};
use crate::{
    components::{icon::Icon, text},
    state::{Pane, Session},
};

const ORDERS: [&str; 4] = ["count", "level", "rarity", "first appearance"];

/// A pattern, with its part of the filtered lines if there is a filter.
type Listed = (Pattern, Option<Occurrences>);

fn sorted(overview: &Overview, facets: Option<&Facets>, order: &str) -> Vec<Listed> {
    let rare = if order == "count" { &[][..] } else { &overview.rare_patterns };
    let mut patterns: Vec<Listed> = match facets {
        Some(facets) => facets.patterns.iter().map(|(pattern, found)| (pattern.clone(), Some(found.clone()))).collect(),
        None => overview.patterns.iter().chain(rare).map(|pattern| (pattern.clone(), None)).collect(),
    };
    let count = |(pattern, found): &Listed| found.as_ref().map_or(pattern.count, |found| found.count);
    match order {
        "level" => patterns.sort_on(|listed| (Reverse(listed.0.level), Reverse(count(listed)))),
        "rarity" => patterns.sort_on(|listed| (count(listed), Reverse(listed.0.level), listed.0.first)),
        "first appearance" => {
            patterns.sort_on(|(pattern, found)| found.as_ref().map_or(pattern.first, |found| found.lines.0))
        }
        _ => {}
    }
    patterns
}

/// When some records occur, with the count of the whole log if they are only a part of that.
pub(super) fn describe(found: &Occurrences, whole: u32) -> String {
    let range =
        found.times.map_or(format::line_range(found.lines.0, found.lines.1), |(from, to)| format::time_range(from, to));
    if found.count < whole { format!("of {} · {range}", format::number(whole)) } else { range }
}

#[component]
pub fn Repeats(overview: Arc<Overview>) -> impl IntoView {
    let (order, pages) = (Session::current().layout.repeats_order, RwSignal::new(1));
    let note = match overview.repeating_patterns {
        all if all as usize > overview.patterns.len() => {
            Some(format!("These are the most frequent and the rarest of {}.", format::count(all, "pattern")))
        }
        _ => None,
    };
    let widest_count = overview.patterns.first().map_or(1, |pattern| format::number(pattern.count).len());
    let facets = Session::current().explore.facets;
    let patterns = Memo::new(move |_| sorted(&overview, facets.read().as_deref(), ORDERS[order.get()]));
    let note = move || match facets.get() {
        Some(facets) => (facets.pattern_count as usize > facets.patterns.len())
            .then(|| format!("These are the most frequent of {}.", format::count(facets.pattern_count, "pattern"))),
        None => note.clone(),
    };
    view! {
        <label class="side-tools">
            "Sort by" <select on:change:target=move |event| order.set(event.target().selected_index().max(0) as usize)>{ORDERS.map(|name| view! { <option prop:selected=move || ORDERS[order.get()] == name>{name}</option> })}</select>
        </label>
        <div class="repeats list" style=("--count-width", format!("{widest_count}ch"))>
            <For each=move || { patterns.read().iter().take(pages.get() * PAGE_SIZE).cloned().collect::<Vec<_>>() } key=|(pattern, found)| (pattern.first, found.as_ref().filter(|found| found.count < pattern.count).map(|found| (found.count, found.lines))) let:((pattern, found))>
                <Entry pattern found />
            </For>
            {move || more_button(patterns.read().len().saturating_sub(pages.get() * PAGE_SIZE), move || *pages.write() += 1)}
            {move || note().map(|note| view! { <p class="empty">{note}</p> })}
        </div>
    }
}

#[component]
fn Entry(pattern: Pattern, found: Option<Occurrences>) -> impl IntoView {
    let (pane, first) = (Pane::current(), pattern.first);
    let is_only = Memo::new(move |_| pane.view.read().filter.only_like == Some(first));
    let is_hidden = move || pane.view.read().filter.hide_like.contains(&first);
    let toggle_only = move |_| {
        let was_only = is_only.get_untracked();
        pane.filter(|filter| if was_only { filter.stop_only_like() } else { filter.show_only_like(first) });
    };
    let words = StoredValue::new(logpleat_model::split_like(&pattern.example, pattern.count));
    let split = move |_| {
        pane.refilter(|view| {
            view.filter.stop_only_like();
            view.split = words.get_value();
        })
    };
    let count = found.as_ref().map_or(pattern.count, |found| found.count);
    let range = match pattern.times {
        _ if found.is_some() => found.iter().map(|found| describe(found, pattern.count)).collect(),
        Some((from, to)) => format::time_range(from, to),
        None => format::line_range(pattern.first, pattern.last),
    };
    let facts = pattern.rhythm.map(format::rhythm).into_iter().chain([range]).collect::<Vec<_>>().join(" · ");
    let hint = format!(
        "{}\n{facts}\nClick to show only these lines",
        text::printable(&StyledText::plain_text(&pattern.example))
    );
    view! {
        <div class=format!("pattern {}", LevelClass::of(pattern.level).name()) class:hidden=is_hidden>
            <button class="only" aria-pressed=move || is_only.get().to_string() title=hint on:click=toggle_only>
                <b class="count">{format::number(count)}</b>
                <span class="example">{text::styled(&abridged(&pattern.example), None)}</span>
                <span class="facts">{facts}</span>
                {sparkline(&pattern.sparkline, found.as_ref())}
            </button>
            <button
                class="icon-button reveal"
                aria-label="Hide these lines"
                title="Hide these lines"
                aria-pressed=move || is_hidden().to_string()
                on:click=move |_| pane.filter(|filter| filter.toggle_hide_like(first))
            >
                {Icon::Hide.view()}
            </button>
        </div>
        <Show when=move || is_only.get()><div class="slots"><Values line=Some(first) empty_text="Nothing varies between these lines." /> <button class="pill" on:click=split>"Split at lines like this"</button></div></Show>
    }
}

/// Long ids and addresses lose their middles, so that the wording fits the narrow panel.
fn abridged(example: &[StyledText]) -> Vec<StyledText> {
    let abridge = |word: &str, kept: usize| match word.chars().count() {
        length if length <= kept + 2 => word.to_owned(),
        length => word.chars().take(kept / 2).chain(['…']).chain(word.chars().skip(length - kept / 2)).collect(),
    };
    let run = |run: &StyledText| {
        let kept = if run.style == Style::Variable { 12 } else { 26 };
        StyledText::new(run.text.split(' ').map(|word| abridge(word, kept)).collect::<Vec<_>>().join(" "), run.style)
    };
    example.iter().map(run).collect()
}

/// With `filtered` counts, those of the whole log are drawn faintly behind.
pub(super) fn sparkline(whole: &[u32], filtered: Option<&Occurrences>) -> impl IntoView + use<> {
    let most = f64::from(whole.iter().copied().max().unwrap_or(0).max(1));
    let bar = |(x, &count): (usize, &u32)| format!("M{x} 10h1v-{:.1}h-1z", 1.5 + 8.5 * f64::from(count) / most);
    let path = |counts: &[u32]| counts.iter().enumerate().filter(|(_, count)| **count > 0).map(bar).collect::<String>();
    view! {
        <svg class="sparkline" viewBox=format!("0 0 {} 10", whole.len().max(1)) preserveAspectRatio="none" aria-hidden="true">
            <path class:faint=filtered.is_some() d=path(whole) />
            {filtered.map(|found| view! { <path d=path(&found.sparkline) /> })}
        </svg>
    }
}

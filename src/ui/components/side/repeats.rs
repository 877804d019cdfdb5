//! The Repeats tab lists the log's patterns. The selected pattern also shows the values that vary in it.

use std::{cmp::Reverse, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{LevelClass, Overview, Pattern, SortOn, Style, StyledText, format};

use super::{PAGE_SIZE, more_button, values::Values};
use crate::{
    components::{icon::Icon, text},
    state::Pane,
};

const ORDERS: [&str; 4] = ["count", "level", "rarity", "first appearance"];

fn sorted(overview: &Overview, order: &str) -> Vec<Pattern> {
    let rare = if order == "count" { &[][..] } else { &overview.rare_patterns };
    let mut patterns: Vec<Pattern> = overview.patterns.iter().chain(rare).cloned().collect();
    match order {
        "level" => patterns.sort_on(|pattern| (Reverse(pattern.level), Reverse(pattern.count))),
        "rarity" => patterns.sort_on(|pattern| (pattern.count, Reverse(pattern.level), pattern.first)),
        "first appearance" => patterns.sort_on(|pattern| pattern.first),
        _ => {}
    }
    patterns
}

#[component]
pub fn Repeats(overview: Arc<Overview>) -> impl IntoView {
    let (order, pages) = (RwSignal::new(ORDERS[0].to_owned()), RwSignal::new(1));
    let note = match overview.repeating_patterns {
        0 => Some("No line repeats in this log.".to_owned()),
        all if all as usize > overview.patterns.len() => {
            Some(format!("These are the most frequent and the rarest of {}.", format::count(all, "pattern")))
        }
        _ => None,
    };
    let widest_count = overview.patterns.first().map_or(1, |pattern| format::number(pattern.count).len());
    let patterns = Memo::new(move |_| sorted(&overview, &order.read()));
    view! {
        <label class="side-tools">
            "Sort by" <select on:change:target=move |event| order.set(event.target().value())>{ORDERS.map(|order| view! { <option>{order}</option> })}</select>
        </label>
        <div class="repeats list" style=("--count-width", format!("{widest_count}ch"))>
            <For each=move || { patterns.read().iter().take(pages.get() * PAGE_SIZE).cloned().collect::<Vec<_>>() } key=|pattern| pattern.first let:pattern>
                <Entry pattern />
            </For>
            {move || more_button(patterns.read().len().saturating_sub(pages.get() * PAGE_SIZE), move || *pages.write() += 1)}
            {note.map(|note| view! { <p class="empty">{note}</p> })}
        </div>
    }
}

#[component]
fn Entry(pattern: Pattern) -> impl IntoView {
    let (pane, first) = (Pane::current(), pattern.first);
    let is_only = Memo::new(move |_| pane.view.read().filter.only_like == Some(first));
    let is_hidden = move || pane.view.read().filter.hide_like.contains(&first);
    let toggle_only = move |_| {
        let was_only = is_only.get_untracked();
        pane.filter(|filter| if was_only { filter.stop_only_like() } else { filter.show_only_like(first) });
    };
    let range = match pattern.times {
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
                <b class="count">{format::number(pattern.count)}</b>
                <span class="example">{text::styled(&abridged(&pattern.example), None)}</span>
                <span class="facts">{facts}</span>
                {sparkline(&pattern.sparkline)}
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
        <Show when=move || is_only.get()><div class="slots"><Values line=Some(first) empty_text="Nothing varies between these lines." /></div></Show>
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

pub(super) fn sparkline(counts: &[u32]) -> impl IntoView + use<> {
    let most = f64::from(counts.iter().copied().max().unwrap_or(0).max(1));
    let bar = |(x, &count): (usize, &u32)| format!("M{x} 10h1v-{:.1}h-1z", 1.5 + 8.5 * f64::from(count) / most);
    let path: String = counts.iter().enumerate().filter(|(_, count)| **count > 0).map(bar).collect();
    view! {
        <svg class="sparkline" viewBox=format!("0 0 {} 10", counts.len().max(1)) preserveAspectRatio="none" aria-hidden="true">
            <path d=path />
        </svg>
    }
}

//! The panel beside the log, with a tab for the outline and one for the repeats.

mod outline;
mod outline_tools;
mod repeats;

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Overview, SectionKind, wording};

use self::{outline::Outline, repeats::Repeats};
use crate::state::Session;

/// Long lists are drawn this many entries at a time.
const PAGE: usize = 150;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Outline,
    Repeats,
}

#[component]
pub fn SidePanel() -> impl IntoView {
    let session = Session::current();
    let content = move || match session.overview.get() {
        Some(overview) => view! { <Tabs overview /> }.into_any(),
        None => {
            view! { <p class="empty">"The outline and the repeats appear when the log has been read."</p> }.into_any()
        }
    };
    view! { <aside class="side" aria-label="Outline and repeats">{content}</aside> }
}

#[component]
fn Tabs(overview: Arc<Overview>) -> impl IntoView {
    let has_outline = overview.sections.iter().any(|section| section.kind != SectionKind::Surround);
    let chosen = RwSignal::new(if has_outline || overview.patterns.is_empty() { Tab::Outline } else { Tab::Repeats });
    let tab = move |tab: Tab, label: &'static str, count: usize| {
        view! {
            <button role="tab" aria-selected=move || (chosen.get() == tab).to_string() on:click=move |_| chosen.set(tab)>
                {label} <span class="count">{wording::number(count as u64)}</span>
            </button>
        }
    };
    let tabs = (
        tab(Tab::Outline, "Outline", overview.sections.len()),
        tab(Tab::Repeats, "Repeats", overview.repeating_patterns as usize),
    );
    let panel = move || match chosen.get() {
        Tab::Outline => view! { <Outline overview=overview.clone() /> }.into_any(),
        Tab::Repeats => view! { <Repeats overview=overview.clone() /> }.into_any(),
    };
    view! {
        <div class="tabs" role="tablist">{tabs}</div>
        {panel}
    }
}

fn more_button(left: usize, on_click: impl Fn() + Send + 'static) -> impl IntoView {
    (left > 0).then(|| view! { <button class="pill more" on:click=move |_| on_click()>{format!("{} more", wording::number(left as u64))}</button> })
}

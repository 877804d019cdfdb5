//! [`SidePanel`] shows the findings, and under them tabs for the outline, errors, repeats, fields, marks and a comparison.

mod comparison;
mod errors;
mod fields;
mod findings;
mod marks;
mod new_lines;
mod outline;
mod outline_tools;
mod repeats;
mod values;

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Overview, SectionKind, format};

use self::{
    comparison::Compare, errors::Errors, fields::Fields, findings::Findings, marks::Marks, new_lines::NewInThisRun,
    outline::Outline, repeats::Repeats,
};
use super::roving_focus::move_focus;
use crate::state::{Pane, Session};

/// Long lists are drawn this many entries at a time.
const PAGE_SIZE: usize = 150;

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
enum Tab {
    Outline,
    Errors,
    Repeats,
    Fields,
    Marks,
    Compare,
    New,
}

impl Tab {
    fn name(self) -> &'static str {
        self.into()
    }
}

#[component]
pub fn SidePanel() -> impl IntoView {
    let (session, picked) = (Session::current(), RwSignal::new(None));
    let is_comparing = Memo::new(move |_| session.comparison.good_run.read().is_some());
    Effect::new(move |_| picked.set(is_comparing.get().then_some(Tab::Compare)));
    let content = move || match session.log.overview.get() {
        Some(overview) => {
            view! { <Findings overview=overview.clone() /> <Tabs overview picked is_comparing /> }.into_any()
        }
        None => {
            view! { <p class="empty">"What stands out, the outline and the repeats appear as the log is read."</p> }
                .into_any()
        }
    };
    view! { <div class="side">{content}</div> }
}

#[component]
fn Tabs(overview: Arc<Overview>, picked: RwSignal<Option<Tab>>, is_comparing: Memo<bool>) -> impl IntoView {
    let (pane, has_outline) =
        (Pane::current(), overview.sections.iter().any(|section| section.kind != SectionKind::Surround));
    let new_lines = overview.whole_log.as_ref().and_then(|whole| whole.new_lines.clone());
    // The repeats and the fields of an excerpt would not be those of its log.
    let is_excerpt = overview.whole_log.is_some() && overview.formats.is_empty();
    let default_tab = match (has_outline, overview.errors.is_empty()) {
        _ if new_lines.is_some() => Tab::New,
        (false, _) if is_excerpt => Tab::Marks,
        (true, _) => Tab::Outline,
        (false, false) => Tab::Errors,
        (false, true) if overview.patterns.is_empty() => Tab::Fields,
        (false, true) => Tab::Repeats,
    };
    // A tab with nothing in it gives its room to the others.
    let is_offered = |tab: &Tab| match tab {
        Tab::Outline => !overview.sections.is_empty(),
        Tab::Errors => !overview.errors.is_empty(),
        Tab::Repeats | Tab::Fields => !is_excerpt,
        Tab::New => new_lines.is_some(),
        _ => true,
    };
    let offered: Vec<Tab> = [Tab::Outline, Tab::Errors, Tab::Repeats, Tab::Fields, Tab::Marks, Tab::New]
        .into_iter()
        .filter(is_offered)
        .collect();
    let chosen = Memo::new(move |_| picked.get().unwrap_or(default_tab));
    let counts = [overview.sections.len(), overview.error_groups as usize, overview.repeating_patterns as usize];
    let tab = move |tab: Tab| {
        let count = move || {
            Some(if tab == Tab::Marks {
                pane.view.read().marks.len()
            } else {
                counts.get(tab as usize).copied().unwrap_or(0)
            })
            .filter(|&count| count > 0)
        };
        view! {
            <button role="tab" aria-selected=move || (chosen.get() == tab).to_string() on:click=move |_| picked.set(Some(tab))>
                {tab.name()} <span class="count">{move || count().map(|count| format::number(count as u64))}</span>
            </button>
        }
    };
    let panel = move || match chosen.get() {
        Tab::Outline => view! { <Outline overview=overview.clone() /> }.into_any(),
        Tab::Errors => view! { <Errors overview=overview.clone() /> }.into_any(),
        Tab::Repeats => view! { <Repeats overview=overview.clone() /> }.into_any(),
        Tab::Fields => view! { <Fields /> }.into_any(),
        Tab::Marks => view! { <Marks /> }.into_any(),
        Tab::Compare => view! { <Compare /> }.into_any(),
        Tab::New => view! { <NewInThisRun lines=new_lines.clone().unwrap_or_default() /> }.into_any(),
    };
    view! {
        <div class="tabs" role="tablist" on:keydown=move_focus>{offered.into_iter().map(tab).collect_view()} {move || is_comparing.get().then(|| tab(Tab::Compare))}</div>
        <div class="tab-panel" role="tabpanel" aria-label=move || chosen.get().name() on:keydown=move_focus>{panel}</div>
    }
}

fn more_button(left: usize, on_click: impl Fn() + Send + 'static) -> impl IntoView {
    (left > 0).then(|| view! { <button class="pill more" on:click=move |_| on_click()>{format!("{} more", format::number(left as u64))}</button> })
}

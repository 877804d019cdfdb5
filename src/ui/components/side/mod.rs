//! [`SidePanel`] shows the findings, and under them tabs for the outline, errors, repeats, fields, marks and a comparison.

mod causes;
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
use crate::state::{Session, SideTab as Tab};

/// Long lists are drawn this many entries at a time.
const PAGE_SIZE: usize = 150;

#[component]
pub fn SidePanel() -> impl IntoView {
    let session = Session::current();
    let picked = session.layout.tab;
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
    let Session { pane, marks, .. } = Session::current();
    let new_lines = overview.whole_log.as_ref().and_then(|whole| whole.new_lines.clone());
    let has_outline = overview.sections.iter().any(|section| section.kind != SectionKind::Surround);
    // The fields of an excerpt would not be those of its log.
    let is_excerpt = overview.whole_log.is_some() && overview.formats.is_empty();
    let (has_errors, has_repeats) = (!overview.errors.is_empty(), !overview.patterns.is_empty());
    let (has_new, has_fields) = (new_lines.is_some(), overview.has_fields);
    // A tab with nothing in it is left out.
    let offered = Memo::new(move |_| {
        let view = pane.view.read();
        let tabs = [
            (Tab::New, has_new),
            (Tab::Outline, has_outline),
            (Tab::Errors, has_errors),
            (Tab::Repeats, has_repeats),
            (Tab::Fields, !is_excerpt && (has_fields || view.is_filtered())),
            (Tab::Marks, view.marks.iter().any(|mark| !mark.is_cause) || marks.has_unreadable()),
            (Tab::Compare, is_comparing.get()),
        ];
        tabs.into_iter().filter(|tab| tab.1).map(|tab| tab.0).collect::<Vec<_>>()
    });
    let chosen = Memo::new(move |_| {
        offered.with(|tabs| picked.get().filter(|tab| tabs.contains(tab)).or(tabs.first().copied()))
    });
    let tab = move |tab: Tab| {
        view! { <button role="tab" aria-selected=move || (chosen.get() == Some(tab)).to_string() on:click=move |_| picked.set(Some(tab))>{tab.name()}</button> }
    };
    let panel = move || {
        Some(match chosen.get()? {
            Tab::Outline => view! { <Outline overview=overview.clone() /> }.into_any(),
            Tab::Errors => view! { <Errors overview=overview.clone() /> }.into_any(),
            Tab::Repeats => view! { <Repeats overview=overview.clone() /> }.into_any(),
            Tab::Fields => view! { <Fields /> }.into_any(),
            Tab::Marks => view! { <Marks /> }.into_any(),
            Tab::Compare => view! { <Compare /> }.into_any(),
            Tab::New => view! { <NewInThisRun lines=new_lines.clone().unwrap_or_default() /> }.into_any(),
        })
    };
    view! {
        <div class="tabs" role="tablist" hidden=move || chosen.get().is_none() on:keydown=move_focus><For each=move || offered.get() key=|tab| *tab children=tab /></div>
        <div class="tab-panel" role="tabpanel" hidden=move || chosen.get().is_none() aria-label=move || chosen.get().map(Tab::name) on:keydown=move_focus>{panel}</div>
    }
}

fn more_button(left: usize, on_click: impl Fn() + Send + 'static) -> impl IntoView {
    (left > 0).then(|| view! { <button class="pill more" on:click=move |_| on_click()>{format!("{} more", format::number(left as u64))}</button> })
}

//! The fields of the filtered lines, each with its most frequent values, and what sets those lines apart.

use leptos::prelude::*;
use logpleat_model::{Difference, DifferenceKind, Facets, Query, Unit};

use super::values::{Values, slots_view};
use crate::{
    components::text,
    state::{Pane, Session},
};

const NO_FIELDS: &str = "These lines have no fields. A query can still find key=value in their text.";

#[component]
pub fn Fields() -> impl IntoView {
    let Session { pane, explore, log, .. } = Session::current();
    let content = move || match explore.facets.get() {
        Some(facets) => (differences_view(pane, &facets), slots_view(pane, &facets.fields, None, NO_FIELDS)).into_any(),
        None => view! { <Values line=None empty_text=NO_FIELDS /> }.into_any(),
    };
    let pairs = log
        .overview
        .get_untracked()
        .unwrap_or_default()
        .common_fields
        .iter()
        .map(|(key, value)| format!(" {key}={value}"))
        .collect::<String>();
    let common = (!pairs.is_empty()).then(|| view! { <p class="note common">"On most lines, and left out of the rows:" <code>{text::printable(&pairs)}</code></p> });
    view! { <div class="list">{common} {content}</div> }
}

fn differences_view(pane: Pane, facets: &Facets) -> impl IntoView + use<> {
    let entry = |difference: &Difference| {
        let Difference { kind, value, inside, outside } = difference.clone();
        let (verb, what) = match &kind {
            DifferenceKind::Field(key) => (" of these are ", format!("{key}={value}")),
            DifferenceKind::Word => (" of these name ", value.clone()),
            DifferenceKind::Pattern(_) => (" of these are ", value.clone()),
        };
        let share = |share: f64| {
            Unit::Fraction.format(if (0.01..0.99).contains(&share) { (share * 100.0).round() / 100.0 } else { share })
        };
        let narrow = move |_| {
            pane.filter(|filter| match &kind {
                DifferenceKind::Field(key) => filter.toggle_query(Query::for_field(key, &value, true)),
                DifferenceKind::Word => filter.toggle_query(Query::for_text(&value)),
                DifferenceKind::Pattern(first) => filter.show_only_like(*first),
            });
        };
        view! {
            <button class="contrast" title="Show only these" on:click=narrow>
                <b>{share(inside)}</b> {verb} <code>{text::printable(&what)}</code> ", against " {share(outside)} " elsewhere"
            </button>
        }
    };
    let note = match (facets.differences.is_empty(), facets.is_sampled) {
        (true, _) => Some("No value or message is clearly more common here than in the rest."),
        (_, true) => Some("Shares of values come from a sample."),
        _ => None,
    };
    view! {
        <section class="differences" aria-label="What is different here">
            <h3 class="heading">"What is different here"</h3>
            {facets.differences.iter().map(entry).collect_view()}
            {note.map(|note| view! { <p class="note">{note}</p> })}
        </section>
    }
}

//! The menus that add a key or a measure to the pipeline.

use leptos::prelude::*;
use logpleat_model::{Aggregate, Measure, Pipeline, Slot, quantity};

use crate::{components::text, state::Session};

#[component]
pub fn Pickers(pipeline: Memo<Option<Pipeline>>) -> impl IntoView {
    let session = Session::current();
    let pane = session.pane;
    Effect::new(move || {
        session.log.overview.track();
        session.log.request_slots(None);
    });
    // The entries stay while a live log's fields are read again.
    let fields = Memo::new(move |before: Option<&Vec<Slot>>| {
        let found = session.log.slots.read().get(&None).cloned().flatten();
        found.map(|found| found.slots.clone()).or(before.cloned()).unwrap_or_default()
    });
    let keys = Memo::new(move |_| {
        let varied = fields.get().into_iter().filter(|slot| slot.distinct > 1).map(|slot| slot.key);
        ["level".to_owned(), "$pattern".to_owned()].into_iter().chain(varied).collect::<Vec<_>>()
    });
    let measures = Memo::new(move |_| {
        let of_field = |slot: Slot| {
            let is_numeric = slot.top.iter().all(|(value, _)| quantity(value).is_some());
            let functions = Aggregate::OF_NUMBERS.into_iter().filter(move |_| is_numeric).chain([Aggregate::Distinct]);
            functions.map(move |function| Measure::new(function, &slot.key))
        };
        let counts = [Aggregate::Count, Aggregate::Share].map(|function| Measure::new(function, ""));
        counts
            .into_iter()
            .chain(fields.get().into_iter().filter(|slot| slot.distinct > 1).flat_map(of_field))
            .collect::<Vec<_>>()
    });
    let is_chart = move || pipeline.read().as_ref().is_some_and(|pipeline| pipeline.is_chart);
    let pick_measure = move |at: usize| {
        let measure = measures.read_untracked()[at].clone();
        if untrack(is_chart) { pane.chart(measure) } else { pane.add_measures(&measure.key, &[measure.function]) }
    };
    let switch = move |_| match pipeline.get_untracked() {
        Some(Pipeline { is_chart: false, measures, .. }) => {
            let last = measures.iter().rfind(|measure| !measure.key.is_empty()).cloned();
            pane.chart(last.unwrap_or(Measure::new(Aggregate::Count, "")));
        }
        _ => pane.edit_pipeline(|pipeline| pipeline.is_chart = false),
    };
    view! {
        {menu("Group by", move || keys.get(), move |at| pane.toggle_group(&keys.get_untracked()[at]))}
        {menu("Measure", move || measures.read().iter().map(Measure::to_string).collect(), pick_measure)}
        <button class="pill" on:click=switch>{move || if is_chart() { "As a table" } else { "As a chart" }}</button>
    }
}

/// A menu that acts when an entry is chosen, and then shows its title again.
fn menu(
    title: &'static str,
    entries: impl Fn() -> Vec<String> + Send + 'static,
    choose: impl Fn(usize) + 'static,
) -> impl IntoView {
    let option = |(at, entry): (usize, String)| view! { <option value=at>{text::printable(&entry)}</option> };
    let on_change = move |select: web_sys::HtmlSelectElement| {
        select.value().parse().into_iter().for_each(&choose);
        select.set_value("");
    };
    view! {
        <select class="pill" aria-label=title on:change:target=move |event| on_change(event.target())>
            <option value="">{title}</option>
            {move || entries().into_iter().enumerate().map(option).collect_view()}
        </select>
    }
}

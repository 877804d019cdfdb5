//! The values of some fields, or of the parts of a message that vary. A click on one filters by it.

use leptos::prelude::*;
use logpleat_model::{Aggregate, LineNo, Measure, Query, Slot, Slots, format, quantity};

use crate::{
    components::{icon::Icon, text},
    state::{Pane, Session},
};

/// Lists the values in the pattern of `line`, or, without a line, the fields of the whole log.
#[component]
pub fn Values(line: Option<LineNo>, empty_text: &'static str) -> impl IntoView {
    let session = Session::current();
    session.log.request_slots(line);
    let found = Memo::new(move |_| session.log.slots.read().get(&line).cloned().flatten());
    move || {
        let Some(found) = found.get() else { return view! { <p class="note">"Reading the values…"</p> }.into_any() };
        slots_view(session.pane, &found, line, empty_text).into_any()
    }
}

/// `pattern` is the line whose pattern the slots are of, if they are not fields of any line.
pub fn slots_view(
    pane: Pane,
    found: &Slots,
    pattern: Option<LineNo>,
    empty_text: &'static str,
) -> impl IntoView + use<> {
    let Slots { slots, lines_read, lines } = found;
    let sampled = format!(
        "Counted in {} of {}, evenly spaced. A breakdown counts all.",
        format::number(*lines_read),
        format::count(*lines, "record")
    );
    let note = if slots.is_empty() { Some(empty_text.to_owned()) } else { (lines_read < lines).then_some(sampled) };
    let hint = (pattern.is_none() && !slots.is_empty() && !pane.view.read_untracked().is_filtered())
        .then_some("Filter the log to see what sets those lines apart.");
    (
        slots.iter().map(|slot| slot_view(pane, slot)).collect_view(),
        note.into_iter().chain(hint.map(str::to_owned)).map(|note| view! { <p class="note">{note}</p> }).collect_view(),
    )
}

fn slot_view(pane: Pane, slot: &Slot) -> impl IntoView + use<> {
    let choice = |query: String, lead: &'static str, value: &str, count: Option<u32>| {
        let (shown, wanted) =
            (if value.is_empty() { "(empty)".to_owned() } else { text::printable(value) }, query.clone());
        let is_on = move || pane.view.read().filter.queries.contains(&wanted).to_string();
        view! {
            <button class="value" aria-pressed=is_on title=format!("Only {}", text::printable(&query)) on:click=move |_| pane.filter(|filter| filter.toggle_query(query.clone()))>
                <span class="aside">{lead}</span> <code>{shown}</code> <span class="aside">{count.map(|count| format!("×{}", format::number(count)))}</span>
            </button>
        }
    };
    let exactly = |value: &str| Query::for_field(&slot.key, value, true);
    let values = match &slot.spread {
        Some([least, median, most]) => {
            let from_median =
                Query::for_field(&slot.key, median, true).replacen("==\"", "=\"", 1).replacen("=\"", ">=\"", 1);
            vec![
                choice(exactly(least), "min ", least, None),
                choice(from_median, "median ", median, None),
                choice(exactly(most), "max ", most, None),
            ]
        }
        None => slot.top.iter().map(|(value, count)| choice(exactly(value), "", value, Some(*count))).collect(),
    };
    let (key, name) = (
        slot.key.clone(),
        slot.label.strip_prefix('$').map_or_else(|| slot.label.clone(), |number| format!("part {number}")),
    );
    let action = |icon: Icon, hint: &str, act: fn(Pane, &str)| {
        let (key, label) = (key.clone(), format!("{hint} {}", text::printable(&name)));
        view! { <button class="icon-button" aria-label=label.clone() title=label on:click=move |_| act(pane, &key)>{icon.view()}</button> }
    };
    let is_numeric = slot.spread.is_some()
        || slot.top.iter().all(|(value, _)| quantity(value).is_some() && value.parse::<u64>().is_err());
    let group = action(Icon::Bars, "Break down by", Pane::toggle_group);
    let number_actions = is_numeric.then(|| {
        (
            action(Icon::Sum, "Measure", |pane, key| {
                pane.add_measures(key, &[Aggregate::Permille(500), Aggregate::Permille(950), Aggregate::Max])
            }),
            action(Icon::Chart, "Chart", |pane, key| pane.chart(Measure::new(Aggregate::Max, key))),
        )
    });
    let is_column = Memo::new({
        let key = key.clone();
        move |_| pane.view.read().columns.contains(&key)
    });
    view! {
        <div class="slot">
            <header>
                <b>{text::printable(&name)}</b>
                <span class="aside">{format::count(slot.distinct, "value")} {slot.has_more.then_some(" or more")}</span>
                {number_actions} {group}
                <button class="icon-button" aria-label=format!("Column for {}", text::printable(&name)) title="Show as a column" aria-pressed=move || is_column.get().to_string() on:click=move |_| pane.toggle_column(&key)>
                    {Icon::Column.view()}
                </button>
            </header>
            {values}
        </div>
    }
}

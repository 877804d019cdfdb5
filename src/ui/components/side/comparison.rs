//! The Compare tab shows how the log differs from a good run.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Divergence, LevelClass, LineNo, NewValue, PatternChange, RunDiff, SectionPair, Status, format};

use super::{PAGE_SIZE, more_button};
use crate::{
    components::text,
    state::{Pane, Session},
};

/// Each list starts with this many items, so that all the lists fit on screen.
const FIRST_ITEMS: usize = 5;

#[component]
pub fn Compare() -> impl IntoView {
    let session = Session::current();
    move || {
        let good = session.comparison.good_run.get()?;
        let waiting = || view! { <p class="empty" role="status">"Reading the good run…"</p> }.into_any();
        Some(view! {
            <div class="side-tools">
                <span class="good-run" title=text::printable(&good.input.name)>"Good run: " {text::printable(&good.input.name)}</span>
                <button class="text-button" on:click=move |_| session.comparison.stop()>"Stop comparing"</button>
            </div>
            {good.diff.map_or_else(waiting, |diff| view! { <Differences diff /> }.into_any())}
        })
    }
}

#[component]
fn Differences(diff: Arc<RunDiff>) -> impl IntoView {
    let pane = Pane::current();
    let is_only_new = move || pane.view.read().filter.only_new;
    let counted = |change: &PatternChange| format!("×{}", format::number(change.count));
    let new = move |change: &PatternChange| item(Place::Own(change.first), change, counted(change));
    let gone = move |change: &PatternChange| item(Place::GoodRun(change.first), change, counted(change));
    let shifted = move |change: &PatternChange| item(Place::Own(change.first), change, change.shift());
    let value = |new: &NewValue| {
        entry(
            Some(Place::Own(new.first)),
            "value",
            new.change(),
            format!("×{} in: {}", format::number(new.count), new.example),
        )
    };
    view! {
        <div class="list comparison">
            {(diff.differences() == 0).then(|| view! { <p class="empty">{RunDiff::ALIKE}</p> })}
            <button class="pill" aria-pressed=move || is_only_new().to_string() on:click=move |_| pane.filter(|filter| filter.only_new ^= true)>"Fold away what the good run says too"</button>
            {diff.divergence.clone().map(divergence_view)}
            {list("New", diff.new.clone(), new)}
            {list("New values", diff.values.clone(), value)}
            <Sections diff=diff.clone() />
            {list("More or less often", diff.shifted.clone(), shifted)}
            {list("Gone", diff.gone.clone(), gone)}
            {diff.remarks.iter().map(|remark| view! { <p class="note">{remark.clone()}</p> }).collect_view()}
        </div>
    }
}

#[derive(Clone, Copy)]
enum Place {
    Own(LineNo),
    GoodRun(LineNo),
}

fn item(place: Place, change: &PatternChange, facts: String) -> AnyView {
    entry(Some(place), LevelClass::of(change.level).name(), change.example.clone(), facts)
}

/// An entry with a `place` is a button that goes there.
fn entry(place: Option<Place>, class: &'static str, example: String, facts: String) -> AnyView {
    let (session, class) = (Session::current(), format!("difference {class}"));
    let facts = place
        .map(|place| match place {
            Place::Own(line) => format!("line {}", format::number(line)),
            Place::GoodRun(line) => format!("line {} of the good run", format::number(line)),
        })
        .into_iter()
        .chain([facts])
        .filter(|fact| !fact.is_empty())
        .collect::<Vec<_>>()
        .join(" · ");
    let content =
        view! { <code>{text::printable(&example)}</code> <span class="facts">{text::printable(&facts)}</span> };
    match place {
        Some(place) => {
            let go = move |_| match place {
                Place::Own(line) => session.pane.show_line(line),
                Place::GoodRun(line) => session.open_good_run(line),
            };
            view! { <button class=class on:click=go>{content}</button> }.into_any()
        }
        None => view! { <div class=class>{content}</div> }.into_any(),
    }
}

fn divergence_view(Divergence { bad, good }: Divergence) -> impl IntoView {
    let ended = |run: &str| entry(None, "none", "(it has ended)".to_owned(), run.to_owned());
    view! {
        <section aria-label="Where the runs part">
            <h3 class="heading">"Where the runs part"</h3>
            {good.map_or_else(|| ended("the good run"), |(line, text)| entry(Some(Place::GoodRun(line)), "good", text, String::new()))}
            {bad.map_or_else(|| ended("this run"), |(line, text)| entry(Some(Place::Own(line)), "bad", text, String::new()))}
        </section>
    }
}

fn list<T: Send + Sync + 'static>(
    title: &'static str,
    items: Vec<T>,
    draw: impl Fn(&T) -> AnyView + Send + 'static,
) -> Option<AnyView> {
    let (count, shown) = (Some(items.len()).filter(|&count| count > 0)?, RwSignal::new(FIRST_ITEMS));
    let section = view! {
        <section aria-label=title>
            <h3 class="heading">{title} " " <span class="count">{format::number(count as u32)}</span></h3>
            {move || items.iter().take(shown.get()).map(&draw).collect_view()}
            {move || more_button(count.saturating_sub(shown.get()), move || *shown.write() += PAGE_SIZE)}
        </section>
    };
    Some(section.into_any())
}

#[component]
fn Sections(diff: Arc<RunDiff>) -> impl IntoView {
    let (all, changed) = (diff.sections.len(), diff.changed_sections().count());
    let (shows_all, shown) = (RwSignal::new(false), RwSignal::new(2 * FIRST_ITEMS));
    let row = move |pair: &SectionPair| {
        let class = match pair.bad.and_then(|run| run.status) {
            Some(Status::Failed) => "error",
            _ => "section",
        };
        entry(
            pair.bad.map(|run| Place::Own(run.start)).or(pair.good.map(|run| Place::GoodRun(run.start))),
            class,
            pair.title.clone(),
            pair.change_in_words(),
        )
    };
    let rows = move || {
        diff.sections
            .iter()
            .filter(|pair| shows_all.get() || pair.change.is_some())
            .take(shown.get())
            .map(row)
            .collect_view()
    };
    let listed = move || if shows_all.get() { all } else { changed };
    (all > 0).then(|| view! {
        <section aria-label="Sections">
            <h3 class="heading">"Sections " <span class="count">{format!("{} of {} differ, good → this run", format::number(changed as u32), format::number(all as u32))}</span></h3>
            {rows}
            {move || more_button(listed().saturating_sub(shown.get()), move || *shown.write() += PAGE_SIZE)}
            <button class="pill more" aria-pressed=move || shows_all.get().to_string() on:click=move |_| *shows_all.write() ^= true>"All sections"</button>
        </section>
    })
}

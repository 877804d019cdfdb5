//! The toolbar above the rows: the row count, the active filters, and the display switches.

use leptos::prelude::*;
use logpleat_model::{FoldDefault, View, format};

use super::{
    chips::Chips,
    notes::{SenderNote, Warnings},
    times::TimeChoice,
};
use crate::{
    components::{roving_focus::move_focus, text},
    state::{Pane, Prompt, Session},
};

const CONTEXTS: [u8; 4] = [0, 2, 5, 20];

#[component]
pub fn Toolbar() -> impl IntoView {
    let (session, pane) = (Session::current(), Pane::current());
    let is_raw = Memo::new(move |_| pane.view.read().raw);
    let is_unfolded = move || pane.view.read().folds.default == FoldDefault::AllOpen;
    let cannot_fold = move || is_raw.get() || !session.log.is_analysed();
    let has_no_sections =
        move || session.log.overview.read().as_ref().is_none_or(|overview| overview.sections.is_empty());
    let summary = Memo::new(move |_| {
        let (window, lines) = (pane.window.read(), format::count(session.log.progress.read().lines(), "line"));
        let shown = if pane.view.read().is_filtered() {
            format!("{} of {lines}", format::number(window.shown_lines))
        } else {
            lines
        };
        let folded = (window.total_rows < window.shown_lines)
            .then(|| format!(" folded to {}", format::count(window.total_rows, "row")));
        shown + &folded.unwrap_or_default() + if window.is_filtering { " so far" } else { "" }
    });
    let common = move || {
        let overview =
            session.log.overview.get().filter(|overview| !overview.common_fields.is_empty() && !is_raw.get())?;
        let pairs = overview
            .common_fields
            .iter()
            .map(|(key, value)| text::printable(&format!("{key}={value}")))
            .collect::<Vec<_>>()
            .join(" ");
        Some(view! { <span title=pairs.clone()>"On most lines: " <code>{pairs.clone()}</code></span> })
    };
    let switch = move |label: &'static str, hint: &'static str, is_on: fn(&View) -> bool, flip: fn(&mut View)| {
        view! { <button class="pill" aria-pressed=move || is_on(&pane.view.read()).to_string() title=hint on:click=move |_| pane.change(flip)>{label}</button> }
    };
    let context = move |lines: u8| {
        let label = if lines == 0 { "No context".to_owned() } else { format!("{lines} lines around") };
        view! { <option value=lines prop:selected=move || pane.view.read().context == lines>{label}</option> }
    };
    let mark = move |_| {
        if let Some(lines) = pane.selected_lines() {
            session.marks.prompt_for_note(lines);
        }
    };
    let has_no_selection = move || pane.view.read().selection.is_none();
    view! {
        <SenderNote />
        <Warnings />
        <div class="toolbar" role="toolbar" aria-label="Rows" on:keydown=move_focus>
            <span class="extent" role="status">{summary}</span>
            <button class="pill" hidden=cannot_fold on:click=move |_| pane.toggle_all_folds()>{move || if is_unfolded() { "Fold again" } else { "Unfold all" }}</button>
            <button class="pill" hidden=move || cannot_fold() || has_no_sections() on:click=move |_| pane.fold_all(FoldDefault::AllClosed)>"Close all"</button>
            <Chips />
            <button class="pill" hidden=has_no_selection on:click=move |_| pane.copy_lines()>"Copy"</button>
            <button class="pill" hidden=has_no_selection on:click=mark>"Mark"</button>
            <select class="pill" aria-label="Context" hidden=move || pane.view.read().filter_queries().next().is_none() on:change:target=move |event| pane.change(|view| view.context = event.target().value().parse().unwrap_or(0))>
                {CONTEXTS.map(context)}
            </select>
            <strong class="announcement" role="status">{pane.announcement}</strong>
            <span class="common">{common}</span>
            <button class="pill sets" title="Save these filters, or apply saved ones" on:click=move |_| session.layout.prompt.set(Some(Prompt::FilterSets))>"Sets"</button>
            <button class="pill go-to" title="Go to a line or a time (g)" on:click=move |_| session.layout.prompt.set(Some(Prompt::GoTo))>"Go to"</button>
            {switch("Wrap", "Wrap long lines (w)", |view| view.wrap, |view| view.wrap ^= true)}
            {switch("Raw", "Every line as it was written (r)", |view| view.raw, |view| view.raw ^= true)}
            <TimeChoice />
        </div>
    }
}

//! The toolbar above the rows: the row count, the active filters, what can be done with a selection, and the View menu.

use leptos::prelude::*;
use logpleat_model::{FoldDefault, format};

use super::{
    chips::Chips,
    notes::{SenderNote, Warnings},
    view_menu::ViewMenu,
};
use crate::{components::roving_focus::move_focus, state::Session};

const CONTEXTS: [u8; 4] = [0, 2, 5, 20];

#[component]
pub fn Toolbar() -> impl IntoView {
    let session = Session::current();
    let pane = session.pane;
    let is_unfolded = move || pane.view.read().folds.default == FoldDefault::AllOpen;
    let is_folded = move || pane.window.with(|window| window.has_closed_rows);
    let summary = Memo::new(move |_| {
        let (window, lines) = (pane.window.read(), format::count(session.log.progress.read().last_line, "line"));
        let shown = match format::number(window.shown_lines.saturating_add(window.absent_lines)) {
            _ if !pane.view.read().is_filtered() => lines,
            shown if window.may_lack_lines => format!("At least {shown} of {lines}"),
            shown => format!("{shown} of {lines}"),
        };
        let is_whole = window.absent_lines == 0 && !window.may_lack_lines;
        let folded = (is_whole && window.has_closed_rows && window.total_rows < window.shown_lines)
            .then(|| format!(" folded to {}", format::count(window.total_rows, "row")));
        shown + &folded.unwrap_or_default() + if window.is_filtering { " so far" } else { "" }
    });
    let context = move |lines: u8| {
        let label = if lines == 0 { "No context".to_owned() } else { format!("{lines} lines around") };
        view! { <option value=lines prop:selected=move || pane.view.read().context == lines>{label}</option> }
    };
    let with_selection =
        move |act: fn(Session, (u32, u32))| pane.selected_lines().into_iter().for_each(|lines| act(session, lines));
    let has_no_selection = move || pane.view.read().selection.is_none();
    view! {
        <SenderNote />
        <Warnings />
        <div class="toolbar" role="toolbar" aria-label="Rows" on:keydown=move_focus>
            <span class="extent" role="status">{summary}</span>
            <button class="pill" hidden=move || pane.view.read().raw || !(is_folded() || is_unfolded()) on:click=move |_| pane.toggle_all_folds()>{move || if is_unfolded() { "Fold again" } else { "Unfold all" }}</button>
            <Chips />
            <button class="pill" hidden=has_no_selection on:click=move |_| pane.copy_lines()>"Copy"</button>
            <button class="pill" hidden=has_no_selection on:click=move |_| with_selection(|session, lines| session.marks.prompt_for_note(lines))>"Mark"</button>
            <button class="pill" hidden=move || has_no_selection() || pane.detail.read().is_some() on:click=move |_| with_selection(|session, lines| session.marks.set_cause(lines))>"This is the cause"</button>
            <select class="pill" aria-label="Context" hidden=move || pane.view.read().filter_queries().next().is_none() on:change:target=move |event| pane.change(|view| view.context = event.target().value().parse().unwrap_or(0))>
                {CONTEXTS.map(context)}
            </select>
            <strong class="announcement" role="status">{pane.announcement}</strong>
            <ViewMenu />
        </div>
    }
}

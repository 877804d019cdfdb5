//! The Marks tab lists the user's marks and notes, and has the button that clears the browser's storage.

use leptos::prelude::*;
use logpleat_model::{Mark, format};

use crate::{
    components::{
        icon::{Icon, icon_button},
        text,
    },
    state::Session,
};

#[component]
pub fn Marks() -> impl IntoView {
    let (session, is_confirming) = (Session::current(), RwSignal::new(false));
    let marks = Memo::new(move |_| session.pane.view.read().marks.clone());
    let entry = move |mark: Mark| {
        let (start, edited, lines) = (mark.start, mark.clone(), format::line_range(mark.start, mark.end));
        view! {
            <div class="entry flat mark">
                <button class="go" on:click=move |_| session.pane.show_line(start)>
                    <span class="title">{text::printable(&mark.note)}</span> <span class="facts">{lines.clone()}</span>
                </button>
                {icon_button(Icon::Pen, format!("Write a note on {lines}"), move || session.marks.edit_note(edited.clone()))}
                {icon_button(Icon::Close, format!("Remove the mark on {lines}"), move || session.marks.remove(mark.clone()))}
            </div>
        }
    };
    let forget = move |_| {
        if is_confirming.get_untracked() {
            session.forget_everything();
        }
        *is_confirming.write() ^= true;
    };
    view! {
        <div class="list">
            {move || marks.get().into_iter().map(entry).collect_view()}
            <p class="note">
                {move || marks.read().is_empty().then_some("Press m to mark a line or a selection, or M to write a note. ")}
                {move || session.marks.has_unreadable().then_some("Some stored marks are damaged or from a newer logpleat, and are left as they are. ")}
                "Marks stay on this computer, and travel in links and the summary."
            </p>
            <button class="pill more" on:click=forget on:blur=move |_| is_confirming.set(false)>
                {move || if is_confirming.get() { "Forget all logs and their marks too?" } else { "Forget everything stored" }}
            </button>
        </div>
    }
}

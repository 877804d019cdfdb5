//! The Marks tab lists the user's marks and notes.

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
    let session = Session::current();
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
    view! {
        <div class="list">
            {move || marks.get().into_iter().filter(|mark| !mark.is_cause).map(entry).collect_view()}
            <p class="note">
                {move || session.marks.has_unreadable().then_some("Some stored marks are damaged or from a newer logpleat, and are left as they are. ")}
                "Marks stay on this computer, and travel in what you share."
            </p>
        </div>
    }
}

//! The lines that a reader has called the cause. They come before the findings.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Mark, Overview, format};

use crate::{
    components::{icon::Icon, text},
    state::Session,
};

#[component]
pub fn Causes(overview: Arc<Overview>) -> impl IntoView {
    let session = Session::current();
    let causes = Memo::new(move |_| session.pane.view.read().causes().cloned().collect::<Vec<_>>());
    let card = move |cause: Mark| {
        let quote =
            overview.causes.iter().find(|quote| quote.line == cause.start).map(|quote| text::printable(&quote.text));
        let whose =
            if session.marks.was_received(&cause) { "Cause, marked by the sender" } else { "Cause, marked by you" };
        let (start, edited, removed) = (cause.start, cause.clone(), cause.clone());
        view! {
            <div class="own-cause">
                <button class="sentence" on:click=move |_| session.pane.show_line(start)>
                    <span class="whose">{Icon::Flag.view()} {whose}</span>
                    {(!cause.note.is_empty()).then(|| view! { <span class="headline">{text::printable(&cause.note)}</span> })}
                    <span class="quote">{quote}</span>
                </button>
                <p class="actions">
                    <span class="where">{format::line_range(cause.start, cause.end)}</span>
                    <button class="text-button" on:click=move |_| session.marks.edit_note(edited.clone())>{if cause.note.is_empty() { "Say why" } else { "Edit" }}</button>
                    <button class="text-button" on:click=move |_| session.marks.unset_cause(removed.clone())>"Not the cause"</button>
                </p>
            </div>
        }
    };
    move || causes.get().into_iter().map(&card).collect_view()
}

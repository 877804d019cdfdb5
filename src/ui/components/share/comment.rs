//! The words of the bug comment, which the user can edit. The link is added after them.

use leptos::prelude::*;

use crate::state::{Session, ShareStatus};

#[component]
pub fn CommentEditor() -> impl IntoView {
    let sharing = Session::current().sharing;
    // The output has the user's words with any secret masked, which is what will be copied.
    let words = Memo::new(move |_| match sharing.status.get() {
        ShareStatus::Ready(output) => output.words.clone(),
        _ => sharing.edited_words().or(sharing.latest.get().map(|output| output.words.clone())).unwrap_or_default(),
    });
    view! {
        <textarea class="preview" aria-label="Comment" spellcheck="false" prop:value=words on:change:target=move |event| sharing.edit_comment(Some(event.target().value())) />
        <p class="fine" hidden=move || sharing.edited_words().is_none()>
            "You have edited this, so it no longer follows the page. "
            <button class="text-button" on:click=move |_| sharing.edit_comment(None)>"Write it again"</button>
        </p>
    }
}

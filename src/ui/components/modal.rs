//! A modal dialog, open for as long as it is mounted.

use leptos::{html::Dialog, prelude::*};

use super::icon::Icon;

#[component]
pub fn Modal(
    class: &'static str,
    title: &'static str,
    on_close: impl Fn() + 'static,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    Effect::new(move |_| {
        if let Some(dialog) = dialog.get() {
            _ = dialog.show_modal();
        }
    });
    // Closing the dialog through the browser returns the focus to the button that opened it.
    let close = move |_| {
        if let Some(dialog) = dialog.get_untracked() {
            dialog.close();
        }
    };
    view! {
        <dialog class=class node_ref=dialog aria-label=title on:close=move |_| on_close()>
            <header>
                <h2>{title}</h2>
                <button class="icon-button" aria-label="Close" on:click=close>{Icon::Close.view()}</button>
            </header>
            {children()}
        </dialog>
    }
}

//! The New tab lists what the sender's comparison with a good run found.

use leptos::prelude::*;
use logpleat_model::{Evidence, format};

use crate::{components::text, state::Pane};

#[component]
pub fn NewInThisRun(lines: Vec<(Evidence, u32)>) -> impl IntoView {
    let pane = Pane::current();
    let note = if lines.is_empty() {
        "The sender compared this log with a good run, and none of these lines was new."
    } else {
        "The sender’s good run lacks these messages, or a value in them."
    };
    let entry = move |(Evidence { line, text }, count): (Evidence, u32)| {
        let text = text::printable(&text);
        view! {
            <div class="entry flat">
                <button class="go" title=text.clone() on:click=move |_| pane.show_line(line)>
                    <span class="title">{text.clone()}</span> <span class="facts">{format!("×{}", format::number(count))}</span>
                </button>
            </div>
        }
    };
    view! { <div class="list"><p class="note">{note}</p> {lines.into_iter().map(entry).collect_view()}</div> }
}

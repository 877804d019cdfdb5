//! The row above the log that names its columns.

use leptos::prelude::*;

use crate::{components::text, state::Pane};

/// It has a row's cells, so that it lines up with the rows.
#[component]
pub fn ColumnHeads() -> impl IntoView {
    let pane = Pane::current();
    let keys = Memo::new(move |_| pane.view.with(|view| if view.raw { Vec::new() } else { view.columns.clone() }));
    let head = move |(at, key): (usize, String)| {
        view! { <span class="cell" style:width=format!("var(--column-{at})") title=text::printable(&key)>{text::printable(&key)}</span> }
    };
    view! {
        <div class="row column-heads" hidden=move || keys.read().is_empty()>
            <span class="number"></span> <span class="handle"></span> <span class="time">"time"</span> <span class="level">"level"</span>
            {move || keys.get().into_iter().enumerate().map(head).collect_view()}
            <span class="message">"message"</span>
        </div>
    }
}

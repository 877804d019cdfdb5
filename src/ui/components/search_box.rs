//! Search as you type, with the count of matching lines, next and previous.

use leptos::{ev, html::Input, prelude::*};
use logpleat_model::{Hits, wording};

use super::icon::Icon;
use crate::{dom, state::Pane};

#[component]
pub fn SearchBox() -> impl IntoView {
    let (pane, input) = (Pane::current(), NodeRef::<Input>::new());
    let search = Memo::new(move |_| pane.view.read().search.clone());
    let error = move || pane.needle.read().as_ref().err().map(ToString::to_string);
    let has_no_hits = move || pane.hits.read().as_ref().is_none_or(|hits| hits.lines == 0);

    let shortcut = window_event_listener(ev::keydown, move |event| {
        let is_command = event.ctrl_key() || event.meta_key();
        // The browser's own search would see only the rows on screen.
        let wants_search =
            (event.key() == "f" && is_command) || (event.key() == "/" && !is_command && !dom::is_typing(&event));
        if let Some(input) = input.get_untracked().filter(|_| wants_search) {
            event.prevent_default();
            input.select();
            drop(input.focus());
        }
    });
    on_cleanup(move || shortcut.remove());
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        "Enter" => pane.next_hit(!event.shift_key()),
        "Escape" => pane.search(String::new()),
        _ => {}
    };

    view! {
        <div class="search" role="search" class:empty=move || search.read().is_empty()>
            <input
                type="text"
                node_ref=input
                aria-label="Search the log"
                placeholder="Search for text or a /regex/"
                spellcheck="false"
                autocomplete="off"
                aria-invalid=move || error().is_some().to_string()
                prop:value=search
                on:input:target=move |event| pane.search(event.target().value())
                on:keydown=on_key
            />
            <kbd>"/"</kbd>
            <output aria-label="Matching lines">{move || pane.hits.read().as_ref().map(|hits| tally(hits, pane.hit_number.get()))}</output>
            <button class="icon-button" aria-label="Previous match" title="Previous (Shift+Enter)" disabled=has_no_hits on:click=move |_| pane.next_hit(false)>
                {Icon::Up.view()}
            </button>
            <button class="icon-button" aria-label="Next match" title="Next (Enter)" disabled=has_no_hits on:click=move |_| pane.next_hit(true)>
                {Icon::Down.view()}
            </button>
            <button class="icon-button" aria-label="Clear search" title="Clear (Esc)" on:click=move |_| pane.search(String::new())>
                {Icon::Close.view()}
            </button>
            {move || error().map(|error| view! { <p class="search-error" role="alert">{error}</p> })}
        </div>
    }
}

fn tally(hits: &Hits, current: Option<u32>) -> String {
    let found = match (hits.lines, current) {
        (0, _) if hits.complete => "No match".to_owned(),
        (0, _) => "Searching".to_owned(),
        (lines, Some(current)) => format!("{} of {}", wording::number(current), wording::number(lines)),
        (lines, None) => wording::count(lines, "line"),
    };
    let hidden = (hits.filtered_out > 0).then(|| format!(", {} filtered out", wording::number(hits.filtered_out)));
    found + &hidden.unwrap_or_default() + if hits.complete { "" } else { "…" }
}

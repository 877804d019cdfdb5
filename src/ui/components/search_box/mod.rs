//! The query box: it finds or filters as you type, counts the matching lines, and completes fields.

mod completion;

use leptos::{ev, html::Input, prelude::*};
use logpleat_model::{Hits, Pipeline, Query, View, format};

use self::completion::{Completion, completions};
use super::{
    icon::{Icon, icon_button},
    text,
};
use crate::{dom, state::Session};

#[component]
pub fn SearchBox() -> impl IntoView {
    let (session, input) = (Session::current(), NodeRef::<Input>::new());
    let Session { pane, past_queries, .. } = session;
    let search = Memo::new(move |_| pane.view.read().search.clone());
    let error = move || pane.highlighter.read().error.clone();
    let has_no_hits = move || pane.hits.read().as_ref().is_none_or(|hits| hits.lines == 0);
    // While the menu is open: whether the user asked for it, and the index of the highlighted completion.
    let menu = RwSignal::new(None::<(bool, Option<usize>)>);
    let listed = Memo::new(move |_| {
        let fields = session.log.slots.read().get(&None).cloned().flatten();
        let completions =
            |(is_explicit, _)| completions(&search.read(), fields.as_deref(), &past_queries.all(), is_explicit);
        menu.get().map(completions).unwrap_or_default()
    });
    let highlighted = move || menu.get().and_then(|menu| menu.1).filter(|&at| at < listed.read().len());
    let shown_error = move || if listed.read().is_empty() { error() } else { None };
    let type_in = move |query: String| {
        menu.set(Some((false, None)));
        pane.search(query);
    };
    let keep = move |list: fn(&mut View) -> &mut Vec<String>| {
        let typed = search.get_untracked();
        past_queries.add(&typed);
        let (query, pipeline) = Pipeline::split(&typed);
        let query = query.to_owned();
        pane.refilter(|view| {
            view.search.clear();
            view.set_pipeline(pipeline.as_ref());
            let kept = list(view);
            if !query.trim().is_empty() && !kept.contains(&query) {
                kept.push(query);
            }
        });
        pane.hits.set(None);
    };
    let (keep_filter, keep_highlight) =
        (move || keep(|view| &mut view.filter.queries), move || keep(|view| &mut view.highlights));

    let shortcut = window_event_listener(ev::keydown, move |event| {
        let is_command = event.ctrl_key() || event.meta_key();
        // The browser's own search would see only the rows on screen.
        let wants_search =
            (event.key() == "f" && is_command) || (event.key() == "/" && !is_command && !dom::is_typing(&event));
        if wants_search
            && !dom::has_dialog()
            && let Some(input) = input.get_untracked()
        {
            event.prevent_default();
            input.select();
            drop(input.focus());
        }
    });
    on_cleanup(move || shortcut.remove());
    let on_key = move |event: ev::KeyboardEvent| {
        let (count, highlighted) = (listed.read_untracked().len(), untrack(highlighted));
        match (event.key().as_str(), highlighted) {
            ("ArrowDown", _) => menu.set(Some((true, Some(highlighted.map_or(0, |at| (at + 1) % count))))),
            ("ArrowUp", _) => menu.set(Some((true, highlighted.and_then(|at| at.checked_sub(1))))),
            ("Enter" | "Tab", Some(at)) => type_in(listed.get_untracked()[at].query.clone()),
            ("Enter", _) if event.ctrl_key() || event.meta_key() => keep_filter(),
            ("Enter", _) if event.alt_key() => keep_highlight(),
            ("Enter", _) => {
                menu.set(None);
                past_queries.add(&search.read_untracked());
                pane.next_hit(!event.shift_key());
            }
            ("Escape", _) if count > 0 => menu.set(None),
            ("Escape", _) => dom::focus_rows(),
            _ => return,
        }
        event.prevent_default();
    };
    // The button that was pressed goes away, and would take the focus with it.
    let replace = move |query: String| {
        pane.search(query);
        input.get_untracked().into_iter().for_each(|input| drop(input.focus()));
    };
    let suggestion = move || {
        let finds_nothing =
            pane.hits.read().as_ref().is_some_and(|hits| hits.complete && hits.lines + hits.filtered_out == 0);
        let (meant, is_about_slashes) =
            Query::suggestion(&search.read()).filter(|suggestion| suggestion.1 || finds_nothing)?;
        let lead =
            if is_about_slashes { "Slashes make a regular expression. To find them too: " } else { "Did you mean " };
        let label = text::printable(&meant);
        (listed.read().is_empty() && error().is_none()).then(|| {
            view! { <p class="search-note" role="status">{lead} <button class="text-button" on:mousedown=|event| event.prevent_default() on:click=move |_| replace(meant.clone())><code>{label}</code></button></p> }
        })
    };
    let option = move |(at, completion): (usize, Completion)| {
        let accept = move |event: ev::MouseEvent| {
            event.prevent_default();
            type_in(completion.query.clone());
        };
        view! {
            <li id=format!("offer-{at}") role="option" aria-selected=move || (highlighted() == Some(at)).to_string() on:mousedown=accept>
                <code>{text::printable(&completion.label)}</code> <span>{completion.hint}</span>
            </li>
        }
    };

    view! {
        <div class="search" role="search" class:empty=move || search.read().is_empty()>
            <input
                type="text"
                role="combobox"
                node_ref=input
                aria-label="Search the log"
                placeholder="Search the log"
                spellcheck="false"
                autocomplete="off"
                aria-autocomplete="list"
                aria-controls="offers"
                aria-expanded=move || (!listed.read().is_empty()).to_string()
                aria-activedescendant=move || highlighted().map(|at| format!("offer-{at}"))
                aria-invalid=move || error().is_some().to_string()
                prop:value=search
                on:input:target=move |event| type_in(event.target().value())
                on:focus=move |_| session.log.request_slots(None)
                on:blur=move |_| menu.set(None)
                on:keydown=on_key
            />
            <kbd aria-hidden="true">"/"</kbd>
            <output aria-label="Matches">{move || pane.hits.read().as_ref().filter(|hits| !Pipeline::split(&hits.search).0.is_empty()).map(|hits| hit_count_label(hits, pane.hit_number.get(), pane.view.read().is_filtered()))}</output>
            <span class="search-tools" role="toolbar" aria-label="Query" on:keydown=super::roving_focus::move_focus>
                <button class="pill" aria-pressed=move || pane.view.read().is_filtering.to_string() title="Hide the lines that do not match" hidden=move || pane.view.read().pipeline().is_some() on:click=move |_| pane.refilter(|view| view.is_filtering ^= true)>
                    "Filter"
                </button>
                <button class="icon-button" aria-label="Previous match" title="Previous (Shift+Enter)" disabled=has_no_hits on:click=move |_| pane.next_hit(false)>
                    {Icon::Up.view()}
                </button>
                <button class="icon-button" aria-label="Next match" title="Next (Enter)" disabled=has_no_hits on:click=move |_| pane.next_hit(true)>
                    {Icon::Down.view()}
                </button>
                {icon_button(Icon::Pin, "Keep as a filter", keep_filter)}
                {icon_button(Icon::Pen, "Keep as a highlight", keep_highlight)}
                {icon_button(Icon::Close, "Clear search", move || replace(String::new()))}
            </span>
            <ul id="offers" class="offers" role="listbox" aria-label="Suggestions" hidden=move || listed.read().is_empty()>
                {move || listed.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
            {suggestion}
            {move || shown_error().map(|error| view! { <p class="search-error" role="alert">{text::printable(&error)} " It is searched for as plain text."</p> })}
            {move || pane.hits.read().as_ref().and_then(|hits| hits.unit_note.as_deref()).map(|note| view! { <p class="search-note" role="status">{text::printable(note)}</p> })}
        </div>
    }
}

fn hit_count_label(hits: &Hits, current: Option<u32>, is_filtered: bool) -> String {
    let all = format::number(hits.lines) + if hits.may_lack_hits { "+" } else { "" };
    let found = match (hits.lines, current) {
        (0, _) if hits.unit_note.is_some() => "Unit unknown".to_owned(),
        (0, _) if hits.complete && hits.may_lack_hits => "None in this excerpt".to_owned(),
        (0, _) if hits.complete => "No match".to_owned(),
        (0, _) => "Searching".to_owned(),
        (_, Some(current)) => format!("{} of {all}", format::number(current)),
        // A record of several lines is one match, so the count is not of lines.
        (1, None) if !hits.may_lack_hits => "1 match".to_owned(),
        (_, None) => format!("{all} matches"),
    };
    let place = if is_filtered { "filtered out" } else { "in markers (see Raw)" };
    let hidden = (hits.filtered_out > 0 && !hits.may_lack_hits)
        .then(|| format!(", {} {place}", format::number(hits.filtered_out)));
    found + &hidden.unwrap_or_default() + if hits.complete { "" } else { "…" }
}

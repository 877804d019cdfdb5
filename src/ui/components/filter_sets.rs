//! The dialog that names the current filters and highlights, and applies named ones to the open log.

use leptos::{ev::SubmitEvent, html::Input, prelude::*};
use logpleat_model::FilterSet;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::{
    FilePicker,
    icon::{Icon, icon_button},
    modal::Modal,
    prompts::close,
    text,
};
use crate::{
    dom,
    state::{FilterSets, Session},
};

/// A larger file is no export of filter sets.
const MAX_IMPORT_BYTES: i32 = 1 << 20;

#[component]
pub fn FilterSetsDialog() -> impl IntoView {
    let (session, name, error, picker) =
        (Session::current(), RwSignal::new(String::new()), RwSignal::new(None), NodeRef::<Input>::new());
    let sets = FilterSets::load(session.storage);
    let current = move || {
        let overview = session.log.overview.get_untracked().unwrap_or_default();
        FilterSet::of(name.get_untracked().trim().to_owned(), &session.pane.view.read_untracked(), &overview)
    };
    let contents = |set: &FilterSet| text::printable(&set.contents().join(" · "));
    let now = contents(&current());
    // The name that is taken, while the user is asked whether to replace its set.
    let taken_name = RwSignal::new(None::<String>);
    let finish = move |outcome: Result<(), &'static str>| {
        error.set(outcome.err());
        name.set(String::new());
        taken_name.set(None);
    };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let set = current();
        if sets.would_replace(&set) { taken_name.set(Some(set.name)) } else { finish(sets.add(set)) }
    };
    let question = move || {
        let taken = taken_name.get().filter(|taken| taken == name.read().trim())?;
        Some(view! {
            <div class="controls warning question" role="alert">
                <p>{format!("There is a set named “{}” already.", text::printable(&taken))}</p>
                <button on:click=move |_| finish(sets.replace(current()))>"Replace it"</button>
                <button on:click=move |_| finish(sets.add(current()))>"Keep both"</button>
            </div>
        })
    };
    let import = move |input: web_sys::HtmlInputElement| {
        let file = input.files().and_then(|files| files.get(0)?.slice_with_i32_and_i32(0, MAX_IMPORT_BYTES).ok());
        input.set_value("");
        spawn_local(async move {
            let Some(file) = file else { return };
            let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
            error.try_set(sets.import(&text.unwrap_or_default()).err());
        });
    };
    let entry = move |set: FilterSet| {
        let (title, listed, removed) = (text::printable(&set.name), contents(&set), set.clone());
        let apply = move |_| {
            session.pane.refilter(|view| set.apply(view));
            close(session);
        };
        view! {
            <li>
                <button class="recent" title="Apply to this log" on:click=apply><strong>{title.clone()}</strong> <span>{listed}</span></button>
                {icon_button(Icon::Close, format!("Delete {title}"), move || error.set(sets.remove(removed.clone()).err()))}
            </li>
        }
    };
    let form = if now.is_empty() {
        view! { <p class="fine">"Filter the log or dismiss a finding, then save that here for the next log."</p> }
            .into_any()
    } else {
        view! {
            <form on:submit=save>
                <div class="controls">
                    <input type="text" required autofocus maxlength="80" aria-label="Name of the set" placeholder="Name these filters and dismissals" bind:value=name />
                    <button class="primary">"Save"</button>
                </div>
                <p class="fine">{now}</p>
            </form>
        }
        .into_any()
    };
    view! {
        <Modal class="prompt" title="Sets" on_close=move || close(session)>
            <div class="dialog-body">
                <div class="recent-logs" hidden=move || sets.all.read().is_empty()><ul>{move || sets.all.get().into_iter().map(entry).collect_view()}</ul></div>
                {move || sets.has_unreadable().then(|| view! { <p class="fine">"Some stored sets are damaged or from a newer logpleat, and are left as they are."</p> })}
                {form}
                {question}
                {move || error.get().map(|error| view! { <p class="warning" role="alert">{error}</p> })}
                <div class="controls">
                    <button disabled=move || sets.all.read().is_empty() on:click=move |_| dom::save("logpleat-filters.json", &dom::text_blob(&sets.json()))>"Export"</button>
                    <button on:click=move |_| FilePicker::open(picker)>"Import"</button>
                    <input type="file" hidden node_ref=picker aria-label="File of filter sets" on:change:target=move |event| import(event.target()) />
                </div>
            </div>
        </Modal>
    }
}

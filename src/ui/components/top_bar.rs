//! The log's name, the search box and the level filter.

use leptos::prelude::*;
use logpleat_model::{LevelClass, format};

use super::{FilePicker, icon::Icon, roving_focus::move_focus, search_box::SearchBox, text};
use crate::state::{Session, ShareForm};

#[component]
pub fn TopBar() -> impl IntoView {
    let (session, picker) = (Session::current(), expect_context::<FilePicker>());
    let name = move || session.log.current.get().map(|log| text::printable(&log.name));
    let summary = move || {
        let overview = session.log.overview.get().unwrap_or_default();
        let whole = overview.whole_log.as_ref();
        let times = whole.map_or_else(|| overview.timeline.as_ref()?.times, |whole| whole.times);
        let duration = times.map(|(from, to)| to - from).filter(|&duration| duration > 1);
        let duration = duration.map(|duration| format!(" · {}", format::duration(duration)));
        format::count(whole.map_or(session.log.progress.read().lines(), |whole| whole.counts.total()), "line")
            + &duration.unwrap_or_default()
    };
    let close = move |_| {
        session.pane.add_history_step();
        session.loader.close();
    };
    view! {
        <header class="top-bar">
            <button class="brand" aria-label="logpleat: close this log" title="Close this log" on:click=close>
                {Icon::Pleats.view()} <span>"logpleat"</span>
            </button>
            <div class="naming"><h1 title=name><bdi>{name}</bdi></h1> <span class="extent">{summary}</span></div>
            <SearchBox />
            <div class="levels" role="toolbar" aria-label="Show only these levels" on:keydown=move_focus>
                {[LevelClass::Error, LevelClass::Warn].map(|class| view! { <LevelToggle class /> })}
            </div>
            <button hidden=move || session.bundle.name.read().is_none() on:click=move |_| session.bundle.is_shown.set(true)>"Files"</button>
            <button class="chooser" on:click=move |_| FilePicker::open(picker.files)>"Open"</button>
            <button class="chooser compare" aria-label="Compare with a good run" title="Compare with a good run" on:click=move |_| FilePicker::open(picker.good_run)>"Compare"</button>
            <button class="primary" on:click=move |_| session.sharing.open(ShareForm::Link)>"Share"</button>
        </header>
    }
}

#[component]
fn LevelToggle(class: LevelClass) -> impl IntoView {
    let session = Session::current();
    let count = Memo::new(move |_| session.log.progress.read().counts.get(class));
    // An excerpt has only some of the whole log's records.
    let whole_count = move || {
        session
            .log
            .overview
            .read()
            .as_ref()?
            .whole_log
            .as_ref()
            .map(|whole| whole.counts.get(class))
            .filter(|&whole| whole > count.get())
    };
    let noun = if class == LevelClass::Error { "error" } else { "warning" };
    view! {
        <button
            class=format!("pill {}", class.name())
            hidden=move || count.get() == 0
            aria-pressed=move || session.pane.view.read().filter.levels.contains(&class).to_string()
            title=format!("Show only the lines that the log calls {noun}s")
            on:click=move |_| session.pane.filter(|filter| filter.toggle_level(class))
        >
            <b>{move || format::number(count.get())}</b>
            {move || whole_count().map(|whole| format!(" of {}", format::number(whole)))}
            {move || format!(" {noun}{}", if whole_count().unwrap_or(count.get()) == 1 { "" } else { "s" })}
        </button>
    }
}

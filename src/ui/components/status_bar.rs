//! The status bar shows how far the log has been read, and what was guessed in reading it.

use leptos::prelude::*;
use logpleat_model::{Overview, TimeMode, TimeStats, format};

use super::parse_options::ParseOptionsDialog;
use crate::{intake, state::Session};

#[component]
pub fn StatusBar() -> impl IntoView {
    let session = Session::current();
    let shows_options = RwSignal::new(false);
    let is_reading = Memo::new(move |_| session.log.progress.read().reading);
    let state = move || match session.log.overview.get().filter(|overview| !overview.is_partial) {
        _ if is_reading.get() => view! { <ReadProgress /> }.into_any(),
        Some(overview) => {
            let facts = facts(&overview, session.log.time_stats.get(), session.pane.view.read().times);
            view! {
                <span class="facts" title=facts.clone()>{facts.clone()}</span>
                <button class="text-button" title="Correct how times, levels and text are read" on:click=move |_| shows_options.set(true)>"Read as…"</button>
            }
            .into_any()
        }
        None => view! { <span class="facts">"Finding sections, phases and repeats…"</span> }.into_any(),
    };
    let promise = move || {
        let (log, recent) = (session.log.current.read(), session.recent.logs.read());
        let is_kept = recent
            .0
            .iter()
            .any(|kept| kept.stored_bytes > 0 && log.as_ref().is_some_and(|log| log.fingerprint.hash == kept.hash));
        is_kept.then_some("A copy is kept in this browser")
    };
    let stopped = move || {
        let progress = session.log.progress.get();
        progress.stopped_early().then(|| {
            let (read, total) = (format::size(progress.bytes_read), format::size(progress.bytes_total));
            view! {
                <strong class="stopped">{format!("Stopped after {read} of {total}. The rest is not shown.")}</strong>
                <button class="pill" on:click=move |_| session.loader.reload()>"Read it all"</button>
            }
        })
    };
    view! {
        <footer class="status-bar">
            {stopped} {state}
            {session.loader.shown_handle().map(|_| view! { <button class="pill" title="Keep reading the file as it grows" on:click=move |_| intake::follow_shown(session)>"Follow"</button> })}
            <span class="promise">{promise}</span>
        </footer>
        <Show when=move || shows_options.get()><ParseOptionsDialog on_close=move || shows_options.set(false) /></Show>
    }
}

#[component]
fn ReadProgress() -> impl IntoView {
    let session = Session::current();
    let sizes = move || session.log.progress.with(|progress| (progress.bytes_read, progress.bytes_total.max(1)));
    view! {
        <progress aria-label="Reading" max="1000" value=move || (sizes().0 * 1000 / sizes().1).to_string() />
        <span class="reading">{move || format!("Reading {} of {}", format::size(sizes().0), format::size(sizes().1))}</span>
        <button class="pill" on:click=move |_| session.loader.stop_reading()>"Cancel"</button>
    }
}

fn facts(overview: &Overview, time_stats: TimeStats, mode: TimeMode) -> String {
    let zone = match (time_stats.zoned_lines, mode) {
        _ if time_stats.timed_lines == 0 => "The lines have no times",
        (_, TimeMode::FromPrevious) => "Times count from the row above",
        (_, TimeMode::From(_)) => "Times count from one line",
        (0, _) | (_, TimeMode::Written) => "Times are as written",
        (_, TimeMode::Local) => "Times are in your zone",
        _ if time_stats.is_utc() => "Times are in UTC",
        _ => "Times are in UTC, or as written where they have no zone",
    };
    [zone].into_iter().chain(overview.guesses.iter().map(String::as_str)).collect::<Vec<_>>().join(" · ")
}

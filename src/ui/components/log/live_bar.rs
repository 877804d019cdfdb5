//! Says what a live log is doing, and has its controls.

use leptos::prelude::*;
use logpleat_model::{format, served::FeedEvent};

use crate::state::Session;

#[component]
pub fn LiveBar() -> impl IntoView {
    let session = Session::current();
    let live = session.live;
    let state = move || match live.event.get() {
        Some((FeedEvent::Ended, _)) => "The input has ended",
        Some((FeedEvent::Failed, _)) => "The input broke off, so later lines are missing",
        _ => session.live_hold().unwrap_or("Following"),
    };
    let event = move || match live.event.get()? {
        (FeedEvent::Truncated, lines) => Some(restart_note("truncated or replaced", lines)),
        (FeedEvent::Rotated, lines) => Some(restart_note("rotated", lines)),
        (FeedEvent::Removed, _) => Some("The file was moved or removed. Waiting for a new one.".to_owned()),
        _ => None,
    };
    view! {
        <Show when=move || live.is_shown.get()>
            <div class="live-bar" class:following=move || live.is_growing() && session.live_hold().is_none()>
                <p role="status"><strong>{state}</strong> " " {event}</p>
                <span hidden=move || !(live.is_mid_line.get() && live.is_growing())>"A line is half written."</span>
                <button class="pill" hidden=move || live.has_ended() on:click=move |_| *live.is_paused.write() ^= true>
                    {move || if live.is_paused.get() { "Resume" } else { "Pause" }}
                </button>
            </div>
        </Show>
    }
}

/// Lines may have come between the last update and the event, so `lines` is a lower bound.
fn restart_note(what: &str, lines: u32) -> String {
    format!(
        "The file was {what} after line {} had been read. Earlier lines are kept, and the numbering goes on.",
        format::number(lines)
    )
}

/// Counts the lines that have come since the user left the end, and goes back there.
#[component]
pub fn NewLines() -> impl IntoView {
    let Session { live, pane, log, .. } = Session::current();
    let lines_when_left =
        Memo::new(move |_| (!pane.sticks_to_end.get()).then(|| log.progress.read_untracked().last_line));
    let count =
        Memo::new(move |_| lines_when_left.get().map(|before| log.progress.read().last_line.saturating_sub(before)));
    let is_offered = move || count.get().is_some_and(|count| live.is_growing() || (live.is_shown.get() && count > 0));
    let label = move || {
        count
            .get()
            .filter(|&count| count > 0)
            .map_or("Go to the end".to_owned(), |count| format::count(count, "new line"))
    };
    view! { <button class="primary new-lines" hidden=move || !is_offered() on:click=move |_| pane.stick_to_end()>{label}</button> }
}

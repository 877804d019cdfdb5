//! Says what a live log is doing, and has its controls.

use leptos::prelude::*;
use logpleat_model::{
    LineNo, format,
    served::{FeedStatus, Restart},
};

use crate::state::{Connection, Session};

#[component]
pub fn LiveBar() -> impl IntoView {
    let session = Session::current();
    let live = session.live;
    // The log's own warning says that lines are missing, and why.
    let state = move || match live.connection.get() {
        _ if live.missing_lines().is_some() => "Following has stopped",
        _ if live.has_ended() => "The input has ended",
        Connection::Retrying => "Reconnecting…",
        _ => session.live_hold().unwrap_or("Following"),
    };
    let note = move || match live.connection.get() {
        Connection::Lost => Some("The logpleat command has ended, or cannot be reached.".to_owned()),
        _ => file_note(&live.status.read(), session.log.progress.read().last_line),
    };
    let is_connected = move || live.is_growing() && live.connection.get() == Connection::Open;
    let can_pause = move || !live.has_ended() && (live.missing_lines().is_none() || live.is_paused.get());
    view! {
        <Show when=move || live.is_shown.get()>
            <div
                class="live-bar"
                class:following=move || is_connected() && session.live_hold().is_none()
                class:broken=move || live.missing_lines().is_some()
            >
                <p role="status"><strong>{state}</strong> " " {note}</p>
                <span hidden=move || !(live.status.read().is_mid_line && is_connected())>"A line is half written."</span>
                <button class="pill" hidden=move || !can_pause() on:click=move |_| *live.is_paused.write() ^= true>
                    {move || if live.is_paused.get() { "Resume" } else { "Pause" }}
                </button>
            </div>
        </Show>
    }
}

fn file_note(status: &FeedStatus, last_line: LineNo) -> Option<String> {
    if status.is_missing {
        return Some("The file was moved or removed. Waiting for a new one.".to_owned());
    }
    let (restart, line) = status.restart?;
    let what = match restart {
        Restart::Truncated => "truncated or replaced",
        Restart::Rotated => "rotated",
    };
    // The feed counts line feeds, which do not number a log that is compressed or is split into its records.
    let is_numbered_alike = line > 0 && last_line <= status.lines;
    let place = if is_numbered_alike { format!(" after line {}", format::number(line)) } else { String::new() };
    Some(format!("The file was {what}{place}. Earlier lines are kept, and the numbering goes on."))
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

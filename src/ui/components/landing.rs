//! The page before a log is open.

use leptos::prelude::*;

use super::{FilePicker, icon::Icon};
use crate::{intake, state::Session};

const EXAMPLES: [(&str, &str, &str); 3] = [
    (
        "stuck-operator.log",
        "An operator stuck in a phase",
        "A restore moves through five phases, then waits for hours.",
    ),
    ("failed-tests.log", "A failed test run", "Seven specs. One of them polls, and gives up."),
    ("service-turns-bad.log", "A service that turns bad", "Steady traffic, a reload, then timeouts."),
];

#[component]
pub fn Landing() -> impl IntoView {
    let (session, picker) = (Session::current(), expect_context::<FilePicker>());
    let is_apple = window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac"));
    let example = move |(file, title, story): (&'static str, &'static str, &'static str)| {
        view! {
            <button class="example" on:click=move |_| intake::open_example(session, file)>
                <strong>{title}</strong>
                <span>{story}</span>
            </button>
        }
    };
    view! {
        <main class="landing">
            <h1>{Icon::Pleats.view()} "logpleat"</h1>
            <p class="lede">"See what happened in a log: its sections, its phases and its repeats, on one screen."</p>
            <div class="drop-target">
                <h2>"Drop a log here"</h2>
                <p>"or paste one with " <kbd>{if is_apple { "⌘" } else { "Ctrl" }}</kbd> " " <kbd>"V"</kbd></p>
                <button class="primary" on:click=move |_| picker.open()>"Choose a file"</button>
                <p class="fine">"Any text log, whatever its name. It is read in this tab and never uploaded."</p>
            </div>
            <h2 class="heading">"Or try a made-up example"</h2>
            <div class="examples">{EXAMPLES.map(example)}</div>
        </main>
    }
}

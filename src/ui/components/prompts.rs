//! The small dialogs: the keys, going to a line or a time, and a mark's note.

use leptos::{ev::SubmitEvent, prelude::*};
use logpleat_model::{Mark, TimeSpec, format};

use super::{filter_sets::FilterSetsDialog, keys::KEYS, modal::Modal};
use crate::{
    dom,
    state::{Prompt, Session},
};

const QUERY_EXAMPLES: [(&str, &str); 8] = [
    ("timeout \"connection reset\"", "Words and phrases, all of which must be there"),
    ("(disk OR volume) -healthy", "Either, and not"),
    ("/status 5\\d\\d/", "A regular expression"),
    ("level>=warn pod=web-*", "Levels and fields"),
    ("req.status>=500 took>2s", "Nested keys, numbers and units"),
    ("time=10:05..10:20", "Times, as the rows show them"),
    ("status>=500 | count, p95(took) by route", "A breakdown"),
    ("| chart took by pod", "A chart"),
];

#[component]
pub fn Prompts() -> impl IntoView {
    let prompt = Session::current().layout.prompt;
    move || {
        prompt.get().map(|open| match open {
            Prompt::Help => view! { <Help /> }.into_any(),
            Prompt::GoTo => view! { <GoTo /> }.into_any(),
            Prompt::FilterSets => view! { <FilterSetsDialog /> }.into_any(),
            Prompt::Note(mark) => view! { <Note mark /> }.into_any(),
        })
    }
}

pub fn close(session: Session) {
    session.layout.prompt.set(None);
    request_animation_frame(dom::focus_rows);
}

#[component]
fn Help() -> impl IntoView {
    let session = Session::current();
    let key = |&(keys, meaning): &(&'static str, &'static str)| view! { <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt> <dd>{meaning}</dd> };
    let group = move |(title, keys): (&'static str, &'static [_])| view! { <section><h3 class="heading">{title}</h3> <dl>{keys.iter().map(key).collect_view()}</dl></section> };
    view! {
        <Modal class="help" title="Keys and queries" on_close=move || close(session)>
            <div class="dialog-body" tabindex="0" role="group" aria-label="Keys and queries">
                {KEYS.map(group)}
                <section class="wide">
                    <h3 class="heading">"Queries"</h3>
                    <dl>{QUERY_EXAMPLES.map(|(query, meaning)| view! { <dt><code>{query}</code></dt> <dd>{meaning}</dd> })}</dl>
                </section>
            </div>
        </Modal>
    }
}

#[component]
fn GoTo() -> impl IntoView {
    let (session, typed, error) = (Session::current(), RwSignal::new(String::new()), RwSignal::new(None));
    let go = move |event: SubmitEvent| {
        event.prevent_default();
        let (text, last) = (typed.get_untracked(), session.log.progress.read_untracked().last_line);
        match (text.trim().replace(',', "").parse::<u32>(), TimeSpec::parse(&text)) {
            (Ok(line), _) if (1..=last).contains(&line) => session.pane.show_line(line),
            (Ok(_), _) => return error.set(Some(format!("The lines run from 1 to {}.", format::number(last)))),
            (_, Some(_)) if session.log.time_stats.read_untracked().timed_lines == 0 => {
                return error.set(Some("This log has no times. Give a line number.".to_owned()));
            }
            (_, Some(time)) => session.pane.go_to_time(time),
            _ => return error.set(Some("Give a line number, or a time such as 10:05 or 2024-03-01T10:05.".to_owned())),
        }
        close(session);
    };
    view! {
        <Modal class="prompt" title="Go to a line or a time" on_close=move || close(session)>
            <form class="dialog-body" on:submit=go>
                <div class="controls">
                    <input type="text" autofocus aria-label="Line or time" placeholder="1200, or 10:05:30" on:input:target=move |event| typed.set(event.target().value()) />
                    <button class="primary">"Go"</button>
                </div>
                {move || error.get().map(|error| view! { <p class="warning" role="alert">{error}</p> })}
            </form>
        </Modal>
    }
}

#[component]
fn Note(mark: Mark) -> impl IntoView {
    let (session, note) = (Session::current(), RwSignal::new(mark.note.clone()));
    let label = format!("Note on {}", format::line_range(mark.start, mark.end));
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        session.marks.save(mark.clone(), note.get_untracked().trim().to_owned());
        close(session);
    };
    view! {
        <Modal class="prompt" title="Write a note" on_close=move || close(session)>
            <form class="dialog-body" on:submit=save>
                <div class="controls">
                    <input type="text" autofocus aria-label=label.clone() placeholder=label prop:value=note on:input:target=move |event| note.set(event.target().value()) />
                    <button class="primary">"Save"</button>
                </div>
            </form>
        </Modal>
    }
}

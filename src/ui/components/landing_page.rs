//! The page before a log is open.

use leptos::{ev::SubmitEvent, prelude::*};

use super::{
    FilePicker,
    bookmarklet::Bookmarklet,
    icon::Icon,
    recent_logs::{KeepSwitches, RecentList},
    text,
};
use crate::{
    dom, intake, site,
    state::{Notice, Session},
};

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
pub fn LandingPage() -> impl IntoView {
    let (session, picker) = (Session::current(), expect_context::<FilePicker>());
    let is_apple = window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac"));
    let example = move |(file, title, description): (&'static str, &'static str, &'static str)| {
        view! {
            <button class="example" on:click=move |_| intake::open_example(session, file, None)>
                <strong>{title}</strong>
                <span>{description}</span>
            </button>
        }
    };
    let linked_log = move || {
        session.loader.pending_link.read().as_deref().map(|link| text::printable(&Notice::describe_linked_log(link)))
    };
    let hides_examples = move || site::is_standalone() || session.loader.pending_link.read().is_some();
    view! {
            <main class="landing">
                <h1>{Icon::Pleats.view()} "logpleat"</h1>
                // This sample makes the rows' fonts load now, and not while the user waits for a log.
                <code class="type-sample" aria-hidden="true">"0 a…×→⏎" <b>"0 a"</b></code>
                <p class="lede">"See what happened in a log: its sections, its phases and its repeats, on one screen."</p>
                <div class="drop-target">
                    {move || linked_log().map(|_| view! { <p>"This link holds a view, but not the log itself."</p> })}
                    <h2>{move || {
    let log = linked_log().unwrap_or("a log".to_owned());
    if dom::is_touch_screen() { format!("Open {log}") } else { format!("Drop {log} here") }
    }}</h2>
                    <p hidden=dom::is_touch_screen()>"or paste it with " <kbd>{if is_apple { "⌘" } else { "Ctrl" }}</kbd> " " <kbd>"V"</kbd></p>
                    <button class="primary" on:click=move |_| FilePicker::open(picker.files)>"Choose a file"</button>
                    {dom::is_touch_screen().then(|| view! { <textarea class="paste-box" rows="1" aria-label="Paste a log" placeholder="Or press here, and paste" /> })}
                    <p class="fine">"Any text log, several at once, a zip, a tar or " <button class="text-button" on:click=move |_| FilePicker::open(picker.folder)>"a folder"</button> ". It is read in this tab and never uploaded."</p>
                    {(!site::is_standalone()).then(|| view! { <KeepSwitches /> })}
                </div>
                {move || session.bundle.name.get().map(|name| view! {
                    <p><button class="text-button" on:click=move |_| session.bundle.is_shown.set(true)>{format!("Back to the files of “{}”", text::printable(&name))}</button></p>
                })}
                <div hidden=hides_examples>
                    <AddressBox />
                    <Bookmarklet />
                    <RecentList />
                    <h2 class="heading">"Or try a made-up example"</h2>
                    <div class="examples">{EXAMPLES.map(example)}
                        <button class="example" on:click=move |_| intake::open_example(session, "deploy-bad.log", Some("deploy-good.log"))>
                            <strong>"A bad run beside a good one"</strong>
                            <span>"Two deployments. One picks up another version, and stalls."</span>
                        </button>
                    </div>
                </div>
            </main>
        }
}

#[component]
fn AddressBox() -> impl IntoView {
    let (session, address) = (Session::current(), RwSignal::new(String::new()));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let typed = address.get_untracked().trim().to_owned();
        let guessed = (!typed.contains("://")).then(|| format!("https://{typed}"));
        let normalised = guessed.as_ref().and_then(|guessed| web_sys::Url::new(guessed).ok()).map(|url| url.href());
        session.download.guessed_address.set_value(normalised.unwrap_or_default());
        address.set(guessed.unwrap_or(typed));
        intake::open_address(session, &address.get_untracked(), true);
    };
    view! {
        <form class="address-box" on:submit=submit>
            <input
                type="text"
                inputmode="url"
                required
                aria-label="URL of a log"
                placeholder="Or a URL: GitHub, a gist, GitLab, Prow, Bugzilla or any raw file"
                spellcheck="false"
                bind:value=address
            />
            <button>"Open URL"</button>
        </form>
    }
}

//! What the recipient gets, the thing itself, and the button that takes it away.

use leptos::{html::Input, prelude::*};
use logpleat_model::{LINK_LIMITS, ShareOutput, format};
use wasm_bindgen_futures::spawn_local;

use crate::{
    components::text,
    dom, site,
    state::{Form, Outcome, Session},
};

const PREVIEW_CHARACTERS: usize = 4000;

#[component]
pub fn ResultPanel() -> impl IntoView {
    let session = Session::current();
    let sharing = session.sharing;
    move || match sharing.outcome.get() {
        Outcome::Ready(shared) => ready(session, sharing.form.get_untracked(), shared).into_any(),
        Outcome::Failed(reason) => {
            view! { <div class="result"><p class="warning" role="alert">{text::visible(&reason)}</p></div> }.into_any()
        }
        Outcome::Working { percent } => {
            let doing = match percent {
                _ if !session.is_analysed() => "Waiting for the log to be read…",
                0..50 => "Looking for secrets…",
                _ => "Packing…",
            };
            view! { <div class="result working"><p>{doing}</p> <progress aria-label=doing max="100" value=percent.to_string() /></div> }.into_any()
        }
    }
}

fn sentence(form: Form, shared: &ShareOutput, last_line: u32) -> String {
    let all = format::count(last_line, "line");
    let lines =
        if shared.is_excerpt { format!("{} of the {all}", format::number(shared.lines)) } else { format!("all {all}") };
    match form {
        Form::Whole | Form::Excerpt => format!("The link contains {lines} of the log: anyone who has it sees your view."),
        Form::Source => "The link does not contain the log: their browser fetches it, unmasked, from its address and shows your view.".to_owned(),
        Form::ViewOnly => "The link does not contain the log: they drop their own copy of the same file and land on your view.".to_owned(),
        Form::Page => format!("One file contains the viewer, your view and {lines} of the log, and opens from disk with no network."),
        Form::Markdown => format!("A code block with {lines}, under their own numbers."),
        Form::Summary => "The findings with their evidence, your marks, the phases and the top repeats, as Markdown.".to_owned(),
        Form::Text => format!("A text file with {lines}, as they were written."),
    }
}

fn ready(session: Session, form: Form, shared: std::sync::Arc<ShareOutput>) -> impl IntoView {
    let (field, done) = (NodeRef::<Input>::new(), RwSignal::new(""));
    let action = match form {
        Form::Page => "Download the HTML file",
        Form::Text => "Download the lines",
        Form::Markdown => "Copy as Markdown",
        Form::Summary => "Copy summary",
        _ => "Copy link",
    };
    let sentence = sentence(form, &shared, session.progress.read_untracked().last_line);
    let link = form.is_link().then(|| {
        view! { <input type="text" readonly aria-label="Link" node_ref=field prop:value=shared.text.clone() on:focus:target=|event| event.target().select() /> }
    });
    let is_markdown = matches!(form, Form::Markdown | Form::Summary);
    let markdown = is_markdown.then(|| {
        let preview: String = shared.text.chars().take(PREVIEW_CHARACTERS).collect();
        view! { <pre class="preview" tabindex="0" aria-label="Preview">{preview}</pre> }
    });
    let fit = (form.is_link() || is_markdown).then(|| fit(shared.text.len(), form.is_link()));
    let broken = shared.breaks_address.then(|| {
        view! { <p class="warning">"The address holds a secret. While that is masked, the link will not load: untick it below, or choose another form."</p> }
    });
    let take = move |_| {
        let shared = shared.clone();
        spawn_local(async move { _ = done.try_set(deliver(session, form, &shared).await) });
    };
    view! {
        <div class="result">
            <p>{sentence}</p>
            {markdown}
            <div class="controls">{link} <button class="primary" on:click=take>{action}</button></div>
            <p class="fit">{fit} <span class="done" role="status">{done}</span></p>
            {broken}
        </div>
    }
}

/// Gives what to tell the reader.
async fn deliver(session: Session, form: Form, shared: &ShareOutput) -> &'static str {
    let stem = shared.name.trim_end_matches(".log").trim_end_matches(".txt");
    match form {
        Form::Text => dom::save(&format!("{stem} (lines).log"), &dom::join_blobs(&session.sharing.parts(shared))),
        Form::Page => match site::one_file(&shared.text).await {
            Ok(file) => dom::save(&format!("{stem}.html"), &file),
            Err(_) => return "The viewer’s own files did not load. Reload the page and try again.",
        },
        _ if dom::copy(&shared.text).await => return "Copied",
        _ => return "The browser refused the clipboard. Select the text and copy it.",
    }
    "Saved to your downloads"
}

fn fit(length: usize, is_link: bool) -> impl IntoView {
    let places = LINK_LIMITS.iter().filter(|place| length <= place.1).map(|place| place.0);
    let places = match places.filter(|&place| place != "browsers").collect::<Vec<_>>()[..] {
        [] if is_link => "browsers only".to_owned(),
        [] => "none of chat, Jira and GitHub".to_owned(),
        [only] => only.to_owned(),
        [ref others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    let too_long =
        LINK_LIMITS.iter().filter(|place| length > place.1).map(|place| place.0).collect::<Vec<_>>().join(", ");
    view! {
        <span>{format::count(length as u32, "character")} " · fits " <b>{places}</b> {(!too_long.is_empty()).then(|| format!(" · too long for {too_long}"))}</span>
    }
}

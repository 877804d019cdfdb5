//! Shows the output: what it holds, and a preview.

use leptos::prelude::*;
use logpleat_model::{LINK_LIMITS, ShareOutput, format};

use super::comment::CommentEditor;
use crate::{
    components::text,
    state::{Session, ShareContent, ShareForm, ShareStatus},
};

const BROKEN_ADDRESS: &str = "The address holds a secret. While that is masked, the link will not load: untick it below, or choose another form.";

#[component]
pub fn ResultPanel() -> impl IntoView {
    let session = Session::current();
    let sharing = session.sharing;
    let ready =
        Memo::new(move |_| if let ShareStatus::Ready(output) = sharing.status.get() { Some(output) } else { None });
    let link = move || {
        let output = ready.get().filter(|_| sharing.form.get_untracked() == ShareForm::Link)?;
        Some(
            view! { <input type="text" readonly aria-label="Link" prop:value=output.text.clone() on:focus:target=|event| event.target().select() /> },
        )
    };
    let state = move || match sharing.status.get() {
        ShareStatus::Ready(output) => output_view(session, sharing.form.get_untracked(), &output).into_any(),
        ShareStatus::Failed(reason) => {
            view! { <p class="warning" role="alert">{text::printable(&reason)}</p> }.into_any()
        }
        ShareStatus::Working { percent } => {
            let doing = match percent {
                _ if !session.log.is_analysed() => "Waiting for the log to be read…",
                0..70 => "Looking for secrets…",
                _ => "Packing…",
            };
            view! { <div class="working"><p>{doing}</p> <progress aria-label=doing max="100" value=percent.to_string() /></div> }.into_any()
        }
    };
    view! {
        <div class="result">
            {link}
            <Show when=move || sharing.form.get() == ShareForm::Comment><CommentEditor /></Show>
            {state}
        </div>
    }
}

fn description(form: ShareForm, content: ShareContent, output: &ShareOutput, last_line: u32) -> String {
    let all = format::count(last_line, "line");
    let lines = if output.lines < last_line {
        format!("{} of the {all}", format::number(output.lines))
    } else {
        format!("all {all}")
    };
    match (form, content) {
        (ShareForm::Comment, _) => format!("A link is added at the end. It contains {lines} of the log."),
        (_, ShareContent::Address) => "The link does not contain the log: their browser fetches it, unmasked, from its address and shows your view.".to_owned(),
        (_, ShareContent::ViewOnly) => "The link does not contain the log: they drop their own copy of the same file and land on your view.".to_owned(),
        (_, ShareContent::File(_)) => format!("A text file with {lines}, as they were written."),
        (ShareForm::Link, _) => format!("The link contains {lines} of the log: anyone who has it sees your view."),
        (ShareForm::Page, _) => format!("One HTML file contains the viewer, your view and {lines} of the log, and opens from disk with no network."),
        (ShareForm::Text, _) => format!("Plain text for a chat or a language model, with {lines} under their own numbers."),
    }
}

fn output_view(session: Session, form: ShareForm, output: &ShareOutput) -> impl IntoView + use<> {
    let (content, last_line) = untrack(|| (session.sharing.content.get(), session.log.progress.read().last_line));
    let description = description(form, content, output, last_line);
    let has_preview = form == ShareForm::Text && !untrack(|| session.sharing.is_file());
    // If the browser refuses the clipboard, the user must be able to select all of it.
    let is_refused = move || form == ShareForm::Comment && session.sharing.is_refused();
    let text = output.text.clone();
    let preview = move || {
        (has_preview || is_refused())
            .then(|| view! { <pre class="preview" tabindex="0" aria-label="Preview">{text.clone()}</pre> })
    };
    let length_note = match form {
        ShareForm::Comment => Some(
            format!(
                "{} · fits {}",
                format::count(output.text.len() as u32, "character"),
                session.sharing.destination.get_untracked().name()
            )
            .into_any(),
        ),
        _ => (form == ShareForm::Link || has_preview).then(|| length_note(output.text.len(), !has_preview).into_any()),
    };
    let notes =
        output.breaks_address.then_some(BROKEN_ADDRESS).into_iter().chain(output.notes.iter().map(String::as_str));
    let notes = notes.map(|note| view! { <p class="warning">{text::printable(note)}</p> }).collect_view();
    view! { <p>{description}</p> {preview} <p class="fit">{length_note}</p> {notes} }
}

fn length_note(length: usize, is_link: bool) -> impl IntoView {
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

//! Shows the output: what it holds, a preview, and whether it was copied or saved.

use leptos::prelude::*;
use logpleat_model::{LINK_LIMITS, ShareOutput, format};

use crate::{
    components::text,
    state::{Session, ShareForm, ShareStatus},
};

const BROKEN_ADDRESS: &str = "The address holds a secret. While that is masked, the link will not load: untick it below, or choose another form.";

/// The button stays in its place while the output is made again, so that a click on it is never lost.
#[component]
pub fn ResultPanel() -> impl IntoView {
    let session = Session::current();
    let sharing = session.sharing;
    let ready =
        Memo::new(move |_| if let ShareStatus::Ready(output) = sharing.status.get() { Some(output) } else { None });
    let link = move || {
        let output = ready.get().filter(|_| sharing.form.get_untracked().is_link())?;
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
            <div class="controls" hidden=move || !sharing.shows_more.get() && !sharing.form.get().is_link()>
                <Show when=move || sharing.shows_more.get()>
                    <button class="primary" on:click=move |_| sharing.deliver()>{move || sharing.form.get().action()}</button>
                </Show>
                {link}
            </div>
            <p class="done" role="status">{sharing.outcome}</p>
            {state}
        </div>
    }
}

fn description(form: ShareForm, output: &ShareOutput, last_line: u32) -> String {
    let all = format::count(last_line, "line");
    let lines = if output.lines < last_line {
        format!("{} of the {all}", format::number(output.lines))
    } else {
        format!("all {all}")
    };
    match form {
        ShareForm::Comment => format!("The comment has the findings, your marks, and a link that contains {lines} of the log."),
        ShareForm::FittedLink | ShareForm::WholeLogLink | ShareForm::ExcerptLink => format!("The link contains {lines} of the log: anyone who has it sees your view."),
        ShareForm::SourceLink => "The link does not contain the log: their browser fetches it, unmasked, from its address and shows your view.".to_owned(),
        ShareForm::ViewOnlyLink => "The link does not contain the log: they drop their own copy of the same file and land on your view.".to_owned(),
        ShareForm::HtmlFile => format!("One file contains the viewer, your view and {lines} of the log, and opens from disk with no network."),
        ShareForm::Text => format!("Plain text with {lines}, under their own numbers. Each gap is named."),
        ShareForm::Summary => "The findings with their evidence, your marks, the phases and the top repeats, as Markdown.".to_owned(),
        ShareForm::Lines => format!("A text file with {lines}, as they were written."),
    }
}

fn output_view(session: Session, form: ShareForm, output: &ShareOutput) -> impl IntoView + use<> {
    let description = description(form, output, session.log.progress.read_untracked().last_line);
    let has_preview = matches!(form, ShareForm::Comment | ShareForm::Text | ShareForm::Summary);
    // If the browser refuses the clipboard, the user must be able to select all of it.
    let preview = has_preview
        .then(|| view! { <pre class="preview" tabindex="0" aria-label="Preview">{output.text.clone()}</pre> });
    let length_note = match form {
        ShareForm::Comment => Some(
            format!(
                "{} · fits {}",
                format::count(output.text.len() as u32, "character"),
                session.sharing.destination.get_untracked().name()
            )
            .into_any(),
        ),
        _ => (form.is_link() || has_preview).then(|| length_note(output.text.len(), form.is_link()).into_any()),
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

//! Shows the output: a description, a preview, and the button that copies or downloads it.

use leptos::{html::Input, prelude::*};
use logpleat_model::{LINK_LIMITS, ShareOutput, format};
use wasm_bindgen_futures::spawn_local;

use crate::{
    components::text,
    dom, site,
    state::{Session, ShareForm, ShareStatus},
};

const PREVIEW_CHARACTERS: usize = 4000;

#[component]
pub fn ResultPanel() -> impl IntoView {
    let session = Session::current();
    let sharing = session.sharing;
    move || match sharing.status.get() {
        ShareStatus::Ready(output) => output_view(session, sharing.form.get_untracked(), output).into_any(),
        ShareStatus::Failed(reason) => {
            view! { <div class="result"><p class="warning" role="alert">{text::printable(&reason)}</p></div> }
                .into_any()
        }
        ShareStatus::Working { percent } => {
            let doing = match percent {
                _ if !session.log.is_analysed() => "Waiting for the log to be read…",
                0..50 => "Looking for secrets…",
                _ => "Packing…",
            };
            view! { <div class="result working"><p>{doing}</p> <progress aria-label=doing max="100" value=percent.to_string() /></div> }.into_any()
        }
    }
}

fn description(form: ShareForm, output: &ShareOutput, last_line: u32) -> String {
    let all = format::count(last_line, "line");
    let lines =
        if output.is_excerpt { format!("{} of the {all}", format::number(output.lines)) } else { format!("all {all}") };
    match form {
        ShareForm::WholeLogLink | ShareForm::ExcerptLink => format!("The link contains {lines} of the log: anyone who has it sees your view."),
        ShareForm::SourceLink => "The link does not contain the log: their browser fetches it, unmasked, from its address and shows your view.".to_owned(),
        ShareForm::ViewOnlyLink => "The link does not contain the log: they drop their own copy of the same file and land on your view.".to_owned(),
        ShareForm::HtmlFile => format!("One file contains the viewer, your view and {lines} of the log, and opens from disk with no network."),
        ShareForm::Markdown => format!("A code block with {lines}, under their own numbers."),
        ShareForm::Summary => "The findings with their evidence, your marks, the phases and the top repeats, as Markdown.".to_owned(),
        ShareForm::Text => format!("A text file with {lines}, as they were written."),
    }
}

fn output_view(session: Session, form: ShareForm, output: std::sync::Arc<ShareOutput>) -> impl IntoView {
    let (field, done) = (NodeRef::<Input>::new(), RwSignal::new(""));
    let action = match form {
        ShareForm::HtmlFile => "Download the HTML file",
        ShareForm::Text => "Download the lines",
        ShareForm::Markdown => "Copy as Markdown",
        ShareForm::Summary => "Copy summary",
        _ => "Copy link",
    };
    let description = description(form, &output, session.log.progress.read_untracked().last_line);
    let link = form.is_link().then(|| {
        view! { <input type="text" readonly aria-label="Link" node_ref=field prop:value=output.text.clone() on:focus:target=|event| event.target().select() /> }
    });
    let is_markdown = matches!(form, ShareForm::Markdown | ShareForm::Summary);
    let markdown = is_markdown.then(|| {
        let preview: String = output.text.chars().take(PREVIEW_CHARACTERS).collect();
        view! { <pre class="preview" tabindex="0" aria-label="Preview">{preview}</pre> }
    });
    let length_note = (form.is_link() || is_markdown).then(|| length_note(output.text.len(), form.is_link()));
    let broken_link_warning = output.breaks_address.then(|| {
        view! { <p class="warning">"The address holds a secret. While that is masked, the link will not load: untick it below, or choose another form."</p> }
    });
    let on_click = move |_| {
        let output = output.clone();
        spawn_local(async move { _ = done.try_set(copy_or_save(session, form, &output).await) });
    };
    view! {
        <div class="result">
            <p>{description}</p>
            {markdown}
            <div class="controls">{link} <button class="primary" on:click=on_click>{action}</button></div>
            <p class="fit">{length_note} <span class="done" role="status">{done}</span></p>
            {broken_link_warning}
        </div>
    }
}

/// Returns a status message for the user.
async fn copy_or_save(session: Session, form: ShareForm, output: &ShareOutput) -> &'static str {
    let stem = output.name.trim_end_matches(".log").trim_end_matches(".txt");
    match form {
        ShareForm::Text => dom::save(&format!("{stem} (lines).log"), &dom::join_blobs(&session.sharing.parts(output))),
        ShareForm::HtmlFile => match site::standalone_file(&output.text).await {
            Ok(file) => dom::save(&format!("{stem}.html"), &file),
            Err(_) => return "The viewer’s own files did not load. Reload the page and try again.",
        },
        _ if dom::copy(&output.text).await => return "Copied",
        _ => return "The browser refused the clipboard. Select the text and copy it.",
    }
    "Saved to your downloads"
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

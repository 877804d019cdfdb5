//! The Share dialog: a tab for each form, a choice of what it holds, and the output.

mod comment;
mod local_warning;
mod masking;
mod result;

use leptos::prelude::*;
use logpleat_model::{Destination, ShareScope, format};

use self::{local_warning::LocalWarning, masking::MaskingPanel, result::ResultPanel};
use super::{modal::Modal, roving_focus::move_focus};
use crate::state::{Session, ShareContent, ShareForm};

const FORMS: [(ShareForm, &str); 4] = [
    (ShareForm::Link, "Link"),
    (ShareForm::Comment, "Bug comment"),
    (ShareForm::Text, "Text"),
    (ShareForm::Page, "Page"),
];

#[component]
pub fn ShareDialog() -> impl IntoView {
    let Session { sharing, comparison, .. } = Session::current();
    let tab = move |(form, title): (ShareForm, &'static str)| {
        view! { <button role="tab" aria-selected=move || (sharing.form.get() == form).to_string() on:click=move |_| sharing.choose(form)>{title}</button> }
    };
    let action = move || match sharing.form.get() {
        ShareForm::Link => "Copy link",
        ShareForm::Comment => "Copy bug comment",
        ShareForm::Text if sharing.is_file() => "Save the lines",
        ShareForm::Text => "Copy as text",
        ShareForm::Page => "Save page",
    };
    let loses_comparison = move || {
        comparison.good_run.read().is_some()
            && matches!(sharing.content.get(), ShareContent::Address | ShareContent::ViewOnly)
    };
    view! {
        <Modal class="share" title="Send this view to a teammate" on_close=move || sharing.close()>
            <div class="dialog-body">
                <div class="tabs" role="tablist" on:keydown=move_focus>{FORMS.map(tab)}</div>
                // The button stays in its place while the output is made again, so that a click on it is never lost.
                <div class="controls">
                    <button class="primary" autofocus on:click=move |_| sharing.deliver()>{action}</button>
                    <Show when=move || sharing.form.get() == ShareForm::Comment fallback=ContentChoice><DestinationChoice /></Show>
                    <p class="done" role="status">{sharing.outcome}</p>
                </div>
                <ResultPanel />
                <p class="fine" role="note" hidden=move || !loses_comparison()>
                    "The good run stays here, so they see no comparison. A link with lines inside lists what is new."
                </p>
                <LocalWarning />
                <MaskingPanel />
            </div>
        </Modal>
    }
}

#[component]
fn DestinationChoice() -> impl IntoView {
    let sharing = Session::current().sharing;
    let option = move |&destination: &Destination| {
        view! { <option prop:selected=move || sharing.destination.get() == destination>{destination.name()}</option> }
    };
    let choose =
        move |name: String| Destination::named(&name).into_iter().for_each(|named| sharing.set_destination(named));
    view! { <label>"for" <select aria-label="Destination" on:change:target=move |event| choose(event.target().value())>{Destination::ALL.iter().map(option).collect_view()}</select></label> }
}

#[component]
fn ContentChoice() -> impl IntoView {
    let Session { sharing, pane, log, .. } = Session::current();
    let lines = move |scope: ShareScope| match (scope, pane.view.read_untracked().selection) {
        (ShareScope::Selection, Some((start, end))) => format::line_range(start, end),
        (ShareScope::Whole | ShareScope::Selection, _) => "the whole log".to_owned(),
        (ShareScope::Filtered, _) => "the filtered lines".to_owned(),
        (ShareScope::Folded | ShareScope::Chat, _) => "the folded log".to_owned(),
    };
    let label = move |content: ShareContent| match content {
        ShareContent::Lines(scope) => lines(scope),
        ShareContent::Fitted(destination) => format!("what fits in {}", destination.name()),
        ShareContent::Address => "the log’s address".to_owned(),
        ShareContent::ViewOnly => "no lines: they have the file".to_owned(),
        ShareContent::File(scope) => format!("{}, uncut, as a file", lines(scope)),
    };
    // An excerpt from an older release does not say which file it is from.
    let knows_file = untrack(|| {
        !log.current.read().as_ref().is_some_and(|log| log.is_excerpt)
            || log.overview.read().as_ref().is_some_and(|overview| overview.whole_log.is_some())
    });
    let contents = Memo::new(move |_| {
        let contents = sharing.contents(sharing.form.get()).into_iter();
        contents.filter(|&content| knows_file || content != ShareContent::ViewOnly).collect::<Vec<_>>()
    });
    let option = move |content: ShareContent| view! { <option prop:selected=move || sharing.content.get() == content>{label(content)}</option> };
    let choose = move |at: i32| {
        contents.get_untracked().get(at as usize).into_iter().for_each(|&content| sharing.choose_content(content))
    };
    view! { <label>"with" <select aria-label="What it holds" on:change:target=move |event| choose(event.target().selected_index())>{move || contents.get().into_iter().map(option).collect_view()}</select></label> }
}

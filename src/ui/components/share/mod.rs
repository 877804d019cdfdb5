//! The Share dialog: the main actions, or under More a list of all forms, and the output of the chosen one.

mod actions;
mod local_warning;
mod masking;
mod result;

use leptos::prelude::*;
use logpleat_model::{ShareScope, format};

use self::{actions::MainActions, local_warning::LocalWarning, masking::MaskingPanel, result::ResultPanel};
use super::modal::Modal;
use crate::state::{Session, ShareForm};

const FORMS: [(ShareForm, &str, &str); 8] = [
    (ShareForm::WholeLogLink, "Link with the log inside", "Needs nothing else"),
    (ShareForm::ExcerptLink, "Link with an excerpt", "Shorter; keeps line numbers"),
    (ShareForm::SourceLink, "Link to the source", "Fetches the log again"),
    (ShareForm::ViewOnlyLink, "View only", "They drop their own copy"),
    (ShareForm::HtmlFile, "HTML file", "To attach; works offline"),
    (ShareForm::Summary, "Summary", "What stands out, for a bug"),
    (ShareForm::Text, "Text", "For a chat or a language model"),
    (ShareForm::Lines, "Shown lines", "As a text file"),
];

#[component]
pub fn ShareDialog() -> impl IntoView {
    let sharing = Session::current().sharing;
    let choice = move |&(form, title, hint): &(ShareForm, &'static str, &'static str)| {
        view! {
            <label>
                <input type="radio" name="form" prop:checked=move || sharing.form.get() == form on:change=move |_| sharing.choose(form) />
                <strong>{title}</strong>
                <span>{hint}</span>
            </label>
        }
    };
    // An excerpt from an older release does not say which file it is from.
    let log = Session::current().log;
    let knows_file = untrack(|| {
        !log.current.read().as_ref().is_some_and(|log| log.is_excerpt)
            || log.overview.read().as_ref().is_some_and(|overview| overview.whole_log.is_some())
    });
    let is_offered = move |choice: &&(ShareForm, &str, &str)| match choice.0 {
        ShareForm::SourceLink => sharing.has_source(),
        ShareForm::ViewOnlyLink => knows_file,
        _ => true,
    };
    view! {
        <Modal class="share" title="Send this view to a teammate" on_close=move || sharing.close()>
            <Show when=move || sharing.shows_more.get()>
                <div class="forms">
                    <div role="radiogroup" aria-label="Form">{FORMS.iter().filter(is_offered).map(choice).collect_view()}</div>
                    <button class="text-button" on:click=move |_| sharing.show_more(false)>"Back to the bug comment"</button>
                </div>
            </Show>
            <div class="dialog-body">
                <Show when=move || sharing.shows_more.get() fallback=MainActions><ScopeChoices /></Show>
                <ResultPanel />
                <ComparisonNote />
                <LocalWarning />
                <MaskingPanel />
            </div>
        </Modal>
    }
}

#[component]
fn ComparisonNote() -> impl IntoView {
    let Session { sharing, comparison, .. } = Session::current();
    let loses_comparison = move || comparison.good_run.read().is_some() && !sharing.form.get().has_lines();
    view! {
        <p class="fine" role="note" hidden=move || !loses_comparison()>
            "The good run stays here, so they see no comparison. A link with the log or an excerpt inside lists what is new."
        </p>
    }
}

#[component]
fn ScopeChoices() -> impl IntoView {
    let Session { sharing, pane, .. } = Session::current();
    let label = move |scope: ShareScope| match (scope, pane.view.read_untracked().selection) {
        (ShareScope::Selection, Some((start, end))) => format!("Selected {}", format::line_range(start, end)),
        (ShareScope::Whole | ShareScope::Selection, _) => "Whole log".to_owned(),
        (ShareScope::Filtered, _) => "Filter’s result".to_owned(),
        (ShareScope::Folded, _) => "Folded view".to_owned(),
        (ShareScope::Chat, _) => "Fit in chat".to_owned(),
    };
    let choice = move |scope: ShareScope| {
        let is_chosen = move || (sharing.scope.get() == scope).to_string();
        view! { <button class="pill" aria-pressed=is_chosen on:click=move |_| sharing.choose_scope(scope)>{label(scope)}</button> }
    };
    move || {
        let scopes = Some(sharing.scopes(sharing.form.get())).filter(|scopes| scopes.len() > 1)?;
        Some(
            view! { <div class="controls" role="group" aria-label="Lines">{scopes.into_iter().map(choice).collect_view()}</div> },
        )
    }
}

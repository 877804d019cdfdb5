//! The Share dialog: a list of forms, and beside it the output of the chosen form.

mod local_warning;
mod masking;
mod result;

use leptos::prelude::*;
use logpleat_model::{ShareScope, format};

use self::{local_warning::LocalWarning, masking::MaskingPanel, result::ResultPanel};
use super::modal::Modal;
use crate::state::{Session, ShareForm};

const FORMS: [(ShareForm, &str, &str); 8] = [
    (ShareForm::WholeLogLink, "Link with the log inside", "Needs nothing else"),
    (ShareForm::ExcerptLink, "Link with an excerpt", "Shorter; keeps line numbers"),
    (ShareForm::SourceLink, "Link to the source", "Fetches the log again"),
    (ShareForm::ViewOnlyLink, "View only", "They drop their own copy"),
    (ShareForm::HtmlFile, "HTML file", "To attach; works offline"),
    (ShareForm::Summary, "Summary", "What stands out, for a bug"),
    (ShareForm::Markdown, "Markdown", "To paste in a comment"),
    (ShareForm::Text, "Shown lines", "As a text file"),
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
    let forms = FORMS.iter().filter(move |choice| choice.0 != ShareForm::SourceLink || sharing.has_source());
    view! {
        <Modal class="share" title="Send this view to a teammate" on_close=move || sharing.close()>
            <div class="forms" role="radiogroup" aria-label="Form">{forms.map(choice).collect_view()}</div>
            <div class="dialog-body">
                <ScopeChoices />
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
    let loses_comparison = move || {
        comparison.good_run.read().is_some()
            && (sharing.form.get().is_link() || sharing.form.get() == ShareForm::HtmlFile)
    };
    view! {
        <p class="fine" role="note" hidden=move || !loses_comparison()>
            "The good run stays here, so they see no comparison. To send what is new, fold the rest away and send that excerpt, or the summary."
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

//! The Share dialog: the forms down one side, and beside them what the chosen one gives.

mod masking;
mod reach;
mod result;

use leptos::prelude::*;
use logpleat_model::{ShareScope, format};

use self::{masking::MaskingPanel, reach::LocalWarning, result::ResultPanel};
use super::modal::Modal;
use crate::state::{Form, Session};

const FORMS: [(Form, &str, &str); 8] = [
    (Form::Whole, "Link with the log inside", "Needs nothing else"),
    (Form::Excerpt, "Link with an excerpt", "Shorter; keeps line numbers"),
    (Form::Source, "Link to the source", "Fetches the log again"),
    (Form::ViewOnly, "View only", "They drop their own copy"),
    (Form::Page, "HTML file", "To attach; works offline"),
    (Form::Summary, "Summary", "What stands out, for a bug"),
    (Form::Markdown, "Markdown", "To paste in a comment"),
    (Form::Text, "Shown lines", "As a text file"),
];

#[component]
pub fn ShareDialog() -> impl IntoView {
    let sharing = Session::current().sharing;
    let choice = move |&(form, title, hint): &(Form, &'static str, &'static str)| {
        view! {
            <label>
                <input type="radio" name="form" prop:checked=move || sharing.form.get() == form on:change=move |_| sharing.choose(form) />
                <strong>{title}</strong>
                <span>{hint}</span>
            </label>
        }
    };
    let forms = FORMS.iter().filter(move |choice| choice.0 != Form::Source || sharing.has_source());
    view! {
        <Modal class="share" title="Send this view to a teammate" on_close=move || sharing.close()>
            <div class="forms" role="radiogroup" aria-label="Form">{forms.map(choice).collect_view()}</div>
            <div class="dialog-body">
                <Extents />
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
    let Session { sharing, good, .. } = Session::current();
    let loses_it = move || good.read().is_some() && (sharing.form.get().is_link() || sharing.form.get() == Form::Page);
    view! {
        <p class="fine" role="note" hidden=move || !loses_it()>
            "The good run stays here, so they see no comparison. To send what is new, fold the rest away and send that excerpt, or the summary."
        </p>
    }
}

#[component]
fn Extents() -> impl IntoView {
    let Session { sharing, pane, .. } = Session::current();
    let label = move |extent: ShareScope| match (extent, pane.view.read_untracked().selection) {
        (ShareScope::Selection, Some((start, end))) => format!("Selected {}", format::line_range(start, end)),
        (ShareScope::Whole | ShareScope::Selection, _) => "Whole log".to_owned(),
        (ShareScope::Filtered, _) => "Filter’s result".to_owned(),
        (ShareScope::Folded, _) => "Folded view".to_owned(),
        (ShareScope::Chat, _) => "Fit in chat".to_owned(),
    };
    let choice = move |extent: ShareScope| {
        let is_chosen = move || (sharing.extent.get() == extent).to_string();
        view! { <button class="pill" aria-pressed=is_chosen on:click=move |_| sharing.choose_extent(extent)>{label(extent)}</button> }
    };
    move || {
        let extents = Some(sharing.extents(sharing.form.get())).filter(|extents| extents.len() > 1)?;
        Some(
            view! { <div class="controls" role="group" aria-label="Lines">{extents.into_iter().map(choice).collect_view()}</div> },
        )
    }
}

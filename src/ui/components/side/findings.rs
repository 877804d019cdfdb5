//! The list of findings: a sentence for each, with its evidence under it.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Evidence, FIRST_FINDINGS, Finding, FindingKind, Overview, Severity, SortOn};

use super::{causes::Causes, more_button};
use crate::{
    components::{icon::Icon, roving_focus::move_focus, text},
    state::{Prompt, Session, ShareForm},
};

#[component]
pub fn Findings(overview: Arc<Overview>) -> impl IntoView {
    let (session, shows_all, count) = (Session::current(), RwSignal::new(false), overview.findings.len());
    let shown = Memo::new(move |_| {
        let is_open_beyond_first = session.layout.open_finding.get().is_some_and(|at| at >= FIRST_FINDINGS);
        if shows_all.get() || is_open_beyond_first { count } else { count.min(FIRST_FINDINGS) }
    });
    let copy = move |_| {
        session.sharing.open(ShareForm::Comment);
        session.sharing.deliver();
    };
    let has_dismissed = move || !session.pane.view.read().dismissed.is_empty();
    let set_aside = overview.set_aside_note().map(|note| {
        view! {
            <p class="set-aside" role="status">
                {note}
                <button class="text-button" hidden=move || !has_dismissed() on:click=move |_| session.undo_dismissal()>"Undo"</button>
                <button class="text-button" on:click=move |_| session.layout.prompt.set(Some(Prompt::FilterSets))>"Save for other logs"</button>
            </p>
        }
    });
    view! {
        <section class="findings" aria-label="What stands out" on:keydown=move_focus>
            <header>
                <h2 class="heading">"What stands out"</h2>
                <button class="text-button" title="Copy the findings, your marks and a link" on:click=copy>"Copy for a bug"</button>
            </header>
            <div class="findings-body">
                <Causes overview=overview.clone() />
                {overview.preface().map(|preface| view! { <p class="calm">{preface}</p> })}
                <For each=move || 0..shown.get() key=|at| *at let:at>
                    <Card finding=overview.findings[at].clone() at />
                </For>
                {move || more_button(count - shown.get(), move || shows_all.set(true))}
            </div>
            {set_aside}
        </section>
    }
}

#[component]
fn Card(finding: Finding, at: usize) -> impl IntoView {
    let (session, card) = (Session::current(), NodeRef::<leptos::html::Div>::new());
    let is_open = Memo::new(move |_| session.layout.open_finding.get() == Some(at));
    Effect::new(move || {
        if let Some(card) = card.get()
            && is_open.get()
        {
            // Only the list scrolls. On a phone the page has just scrolled to the finding's lines.
            request_animation_frame(move || {
                if let Some(list) = card.parent_element() {
                    crate::dom::scroll_list_to(&list, &card);
                }
            });
        }
    });
    let toggle =
        move |_| if is_open.get_untracked() { session.layout.open_finding.set(None) } else { session.show_finding(at) };
    let (best, mut evidence) = (finding.line(), finding.evidence);
    evidence.sort_on(|evidence| evidence.line);
    let line = move |Evidence { line, text }: Evidence| {
        let text = text::printable(&text);
        view! {
            <button class:best=line == best title=text.clone() on:click=move |_| session.pane.show_line(line)>
                <span class="number">{line}</span> <span class="text">{text.clone()}</span>
            </button>
        }
    };
    // The headline of a failure names the work, and its detail quotes the reason.
    let has_reason = finding.detail.starts_with('“') || finding.kind == FindingKind::Failure;
    let mut detail = finding.detail;
    if let Some(initial) = detail.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    if !["line", "lines"].iter().any(|noun| detail.to_lowercase().contains(&format!("{noun} {best} "))) {
        detail += &format!("{}\u{a0}{best}", if detail.is_empty() { "Line" } else { " · line" });
    }
    view! {
        <div class="finding" class:problem={finding.severity == Severity::Problem} class:has-reason=has_reason node_ref=card>
            <button class="sentence" aria-expanded=move || is_open.get().to_string() on:click=toggle>
                <span class="headline">
                    <span class="sign" role="img" aria-label=finding.severity.name()>{if finding.severity == Severity::Problem { "◆" } else { "◇" }}</span>
                    {text::printable(&finding.short_headline)}
                </span>
                <span class="figures">{text::printable(&detail)}</span>
            </button>
            <button class="icon-button dismiss" aria-label="Dismiss" title="Dismiss this finding" on:click=move |_| session.dismiss(at)>{Icon::Close.view()}</button>
            <div class="evidence" hidden=move || !is_open.get()>
                {evidence.into_iter().map(line).collect_view()}
                <p class="actions">
                    <button class="text-button" on:click=move |_| session.marks.set_cause((best, best))>"This is the cause"</button>
                </p>
            </div>
        </div>
    }
}

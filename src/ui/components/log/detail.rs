//! One line in full, wrapped: its message, its fields, and how it was written.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{LineDetail, Run, wording};

use crate::{
    components::{icon::Icon, text},
    state::Pane,
};

#[component]
pub fn Detail(detail: Arc<LineDetail>) -> impl IntoView {
    let pane = Pane::current();
    let needle = pane.needle.get().ok().flatten();
    let matcher = needle.as_ref().map(|needle| needle.matcher());
    let header =
        [detail.time.as_deref(), detail.level.map(|level| level.name()), Some(&detail.origin), Some(&detail.format)];
    let header = header.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ");
    let field = |(key, value): &(String, String)| view! { <dt>{text::plain(key, matcher)}</dt> <dd>{text::plain(value, matcher)}</dd> };
    let is_parsed = Run::plain_text(&detail.raw) != Run::plain_text(&detail.message);
    let pattern_buttons = detail.pattern.filter(|(_, count)| *count > 1).map(|(first, count)| {
        view! {
            <button class="pill" on:click=move |_| pane.filter(|filter| filter.show_only_like(first))>
                {format!("Only the {} like this", wording::number(count))}
            </button>
            <button class="pill" on:click=move |_| pane.filter(|filter| filter.toggle_hide_like(first))>"Hide them"</button>
        }
    });
    view! {
        <section class="detail" aria-label="Line details">
            <header>
                <h2>{format!("Line {}", detail.line)}</h2>
                <span>{text::visible(&header)}</span>
                {pattern_buttons}
                <button class="icon-button" aria-label="Close details" on:click=move |_| pane.detail.set(None)>{Icon::Close.view()}</button>
            </header>
            <div class="detail-body" tabindex="0">
                <pre>{text::styled(&detail.message, matcher)}</pre>
                <dl>
                    {detail.fields.iter().map(field).collect_view()}
                    {is_parsed.then(|| view! { <dt class="written">"As written"</dt> <dd class="written">{text::styled(&detail.raw, matcher)}</dd> })}
                </dl>
            </div>
        </section>
    }
}

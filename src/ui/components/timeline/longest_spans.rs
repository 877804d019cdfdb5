//! The open lane's spans as a table, the longest first.

use leptos::prelude::*;
use logpleat_model::{Span, format};

use super::{TimelineMemo, lanes::go_to_span};
use crate::{
    components::{icon::status_badge, text},
    state::Session,
};

#[component]
pub fn LongestSpans(shown: TimelineMemo) -> impl IntoView {
    let session = Session::current();
    let spans = Memo::new(move |_| shown.read().longest.clone());
    let row = move |span: Span| {
        let open = if span.open { ", unfinished" } else { "" };
        let (duration, lines) =
            (span.duration.map(|duration| format::duration(duration) + open), format::line_range(span.start, span.end));
        let (badge, label) = (span.status.map(status_badge), text::printable(&span.label));
        view! {
            <tr>
                <td>{duration}</td>
                <td><button class="text-button" on:click=move |_| go_to_span(session, &span)>{badge} {label}</button></td>
                <td>{lines}</td>
            </tr>
        }
    };
    view! {
        <div class="longest" on:keydown=crate::components::roving_focus::move_focus hidden=move || spans.read().is_empty()>
            <table aria-label="Longest first"><tbody>{move || spans.get().into_iter().map(row).collect_view()}</tbody></table>
        </div>
    }
}

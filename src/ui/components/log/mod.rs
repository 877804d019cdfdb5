//! The log pane with its toolbar and the details of one line.

mod chips;
mod column_widths;
mod copying;
mod detail;
mod notes;
mod row;
mod row_content;
mod scroller;
mod strip;
mod times;
mod toolbar;
mod wrapping;

use leptos::prelude::*;

use self::{chips::NoRows, detail::Detail, scroller::Scroller, strip::Strip, toolbar::Toolbar};
use super::splitter::Splitter;
use crate::state::Pane;

#[component]
pub fn LogPanel() -> impl IntoView {
    let pane = Pane::current();
    view! {
        <section class="log-panel" aria-label="Log">
            <Toolbar />
            <div class="rows-frame"><Scroller /> <Strip /> <NoRows /></div>
            <Show when=move || pane.detail.read().is_some()>
                <Splitter label="Height of the details" upright=false size=|settings| &mut settings.detail_height />
                {move || pane.detail.get().map(|detail| view! { <Detail detail /> })}
            </Show>
        </section>
    }
}

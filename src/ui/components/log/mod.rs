//! The log pane with its toolbar and the details of one line.

mod detail;
mod notes;
mod row;
mod scroller;
mod toolbar;

use leptos::prelude::*;

use self::{detail::Detail, scroller::Scroller, toolbar::Toolbar};
use crate::state::Pane;

#[component]
pub fn LogPanel() -> impl IntoView {
    let pane = Pane::current();
    view! {
        <section class="log-panel" aria-label="Log">
            <Toolbar />
            <Scroller />
            {move || pane.detail.get().map(|detail| view! { <Detail detail /> })}
        </section>
    }
}

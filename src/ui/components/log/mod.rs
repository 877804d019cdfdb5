//! [`LogPanel`] shows the log's rows, with the toolbar above them and the details of one line below.

mod chips;
mod column_heads;
mod column_widths;
mod detail;
mod drag_selection;
mod live_bar;
mod notes;
mod row;
mod row_content;
mod scroll_marks;
mod scroller;
mod times;
mod toolbar;
mod view_menu;
mod wrapping;

use leptos::prelude::*;

use self::{
    chips::NoRows,
    detail::Detail,
    live_bar::{LiveBar, NewLines},
    scroll_marks::ScrollMarks,
    scroller::Scroller,
    toolbar::Toolbar,
};
use super::splitter::Splitter;
use crate::state::Pane;

#[component]
pub fn LogPanel() -> impl IntoView {
    let pane = Pane::current();
    view! {
        <section class="log-panel" aria-label="Log">
            <LiveBar />
            <Toolbar />
            <div class="rows-frame"><Scroller /> <ScrollMarks /> <NoRows /> <NewLines /></div>
            <Show when=move || pane.detail.read().is_some()>
                <Splitter label="Height of the details" is_vertical=false size=|settings| &mut settings.detail_height />
                {move || pane.detail.get().map(|detail| view! { <Detail detail /> })}
            </Show>
        </section>
    }
}

//! The strip beside the scrollbar: where the errors, warnings, hits and marks lie among the rows.

use leptos::{ev::MouseEvent, prelude::*};
use logpleat_model::ScrollMark;

use crate::state::Pane;

/// Each kind with its CSS class, left edge and width. The kinds differ in position too, not in colour alone.
const KINDS: [(ScrollMark, &str, u8, u8); 4] = [
    (ScrollMark::Warning, "warn", 0, 2),
    (ScrollMark::Error, "error", 0, 4),
    (ScrollMark::Hit, "hit", 4, 3),
    (ScrollMark::Mark, "mark", 7, 3),
];

#[component]
pub fn ScrollMarks() -> impl IntoView {
    let pane = Pane::current();
    let ticks = Memo::new(move |_| pane.window.read().ticks.clone());
    // If the rows do not fill the screen, the strip gets extra slices, so that each mark lies beside its row.
    let slices = move || {
        f64::max(
            ticks.read().len() as f64,
            ticks.read().len() as f64 * pane.height.get() / f64::from(pane.window.read().total_rows.max(1)),
        )
        .max(1.0)
    };
    let path = move |(kind, class, left, width): (ScrollMark, &'static str, u8, u8)| {
        let height = move || (slices() / 200.0).max(1.0);
        let tick = move |(slice, _): (usize, &u8)| format!("M{left} {slice}h{width}v{:.2}h-{width}z", height());
        let outline = move || -> String {
            ticks.read().iter().enumerate().filter(|(_, bits)| *bits & kind.bit() != 0).map(tick).collect()
        };
        view! { <path class=class d=outline /> }
    };
    let jump = move |event: MouseEvent| {
        let (rows, height) = (f64::from(pane.window.read_untracked().total_rows), pane.height.get_untracked());
        pane.scroll_to(f64::from(event.offset_y()) / (height * crate::state::ROW_HEIGHT) * rows - height / 2.0);
    };
    view! { <svg class="strip" aria-hidden="true" viewBox=move || format!("0 0 10 {}", slices()) preserveAspectRatio="none" on:click=jump>{KINDS.map(path)}</svg> }
}

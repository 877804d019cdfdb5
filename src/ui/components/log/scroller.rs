//! The virtual list. The browser scrolls a spacer, and the rows are drawn in a layer that sticks to the screen, so the
//! position is a row, never a pixel. A list too tall for the browser gets a scaled scrollbar.

use leptos::{ev, html::Div, prelude::*};
use logpleat_model::{Millis, TimeMode};

use super::{
    column_heads::ColumnHeads,
    column_widths::{size_columns, size_file_column},
    drag_selection::DragSelection,
    row::{RowView, render_key},
    times::new_date,
    wrapping::Wrapping,
};
use crate::{
    dom,
    state::{MAX_STICKY_HEADERS, Pane, ROW_HEIGHT, Session},
};

/// `scrollTop` loses whole pixels from about twice this.
const MAX_SCROLL_PIXELS: f64 = 4_000_000.0;
/// Above this many lines, a fold's row has room for its first line number only.
const MAX_LINES_WITH_RANGES: u32 = 99_999;

/// Every row is drawn again when one of these changes.
#[derive(Debug, Hash, PartialEq)]
struct DrawMode {
    raw: bool,
    search: String,
    filters: Vec<String>,
    highlights: Vec<String>,
    columns: Vec<String>,
    times: TimeMode,
    zero_time: Option<Millis>,
}

#[component]
pub fn Scroller() -> impl IntoView {
    let (session, pane) = (Session::current(), Pane::current());
    let (scroller, viewport) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    let (size, drawn) = (dom::use_size(scroller), NodeRef::<Div>::new());
    let (on_scroll, wrapping, drag_selection) =
        (bind_scrollbar(pane, scroller, size), Wrapping::new(pane, drawn, size), DragSelection::new(pane));
    keep_hit_visible(pane, viewport);
    let (frame, was_left) = (NodeRef::<Div>::new(), RwSignal::new(false));
    size_columns(pane, frame);
    size_file_column(pane, frame);
    scroller.on_load(|scroller| {
        request_animation_frame(move || {
            if !dom::has_dialog() && !dom::is_anything_focused() && !crate::site::is_embedded() {
                // On a small screen, the page would scroll its top bar out of sight.
                let options = web_sys::FocusOptions::new();
                options.set_prevent_scroll(true);
                _ = scroller.focus_with_options(&options);
            }
        })
    });

    let mode = Memo::new(move |_| {
        let view = pane.view.read();
        DrawMode {
            raw: view.raw,
            search: view.search.clone(),
            filters: view.filter.queries.clone(),
            highlights: view.highlights.clone(),
            columns: view.columns.clone(),
            times: view.times,
            zero_time: pane.window.read().zero_time,
        }
    });
    let is_raw = Memo::new(move |_| mode.read().raw);
    let show_ranges = Memo::new(move |_| session.log.progress.read().last_line <= MAX_LINES_WITH_RANGES);
    let digits = move || session.log.progress.read().last_line.max(99).ilog10() + 1;
    let number_width =
        move || format!("{}ch", if show_ranges.get() && !is_raw.get() { 2 * digits() + 1 } else { digits() });
    // A copy takes the newest selection, so a selection of lines ends one of text.
    let selection = Memo::new(move |_| pane.view.read().selection);
    Effect::new(move || {
        if selection.get().is_some() && !dom::is_typing_now() {
            dom::clear_text_selection();
        }
    });
    let rows = move || {
        let window = pane.window.read();
        (wrapping.first_drawn.get()..pane.on_screen.read().end)
            .filter_map(|index| Some((index, window.row(index)?.clone())))
            .collect::<Vec<_>>()
    };
    let sticky = Memo::new(move |_| pane.sticky_headers());
    let has_levels = move || {
        session
            .log
            .progress
            .with(|progress| progress.counts.get(logpleat_model::LevelClass::None) < progress.counts.records())
    };

    view! {
        <div
            class="rows-column"
            node_ref=frame
            class:raw=is_raw
            class:wrapped=wrapping.is_on
            class:relative=move || matches!(mode.read().times, TimeMode::FromPrevious | TimeMode::From(_))
            class:timed=move || { session.log.time_stats.read().timed_lines > 0 }
            class:precise=move || session.log.time_stats.read().is_precise()
            class:levelled=has_levels
            style=("--row-height", format!("{ROW_HEIGHT}px"))
            style=("--number-width", number_width)
            style=("--short-number-width", move || format!("{}ch", digits()))
        >
        <ColumnHeads />
        <div
            class="scroller"
            class:was-left=was_left
            on:blur=move |_| was_left.set(true)
            node_ref=scroller
            tabindex="0"
            role="grid"
            aria-label="Log rows"
            aria-multiselectable="true"
            aria-rowcount=move || pane.window.read().total_rows
            aria-activedescendant=move || pane.cursor_index().and(pane.cursor.get()).map(|key| format!("row-{key}"))
            on:scroll=move |_| on_scroll()
            on:wheel=move |event| on_wheel(pane, wrapping, &event)
            on:keydown=move |event| on_key(session, wrapping, &event)
            on:mousedown=move |event| { pane.leave_end(); drag_selection.press(&event) }
        >
            <div class="viewport" tabindex=move || is_raw.get().then_some("-1") role="rowgroup" node_ref=viewport style:height=move || format!("{}px", pane.height.get() * ROW_HEIGHT)>
                <div class="rows" node_ref=drawn on:mousedown=move |event| wrapping.hold_pressed_row(&event)>
                    <For each=rows key=move |(index, row)| render_key(row, &(index, &*mode.read())) let:((index, row))>
                        <RowView date=new_date(session, index) row show_ranges index=Some(index) />
                    </For>
                </div>
                <div class="stuck" aria-hidden="true">
                    {move || mode.with(|_| sticky.get()).into_iter().map(|row| view! { <RowView row show_ranges index=None date=None /> }).collect_view()}
                </div>
            </div>
            <div class="spacer"></div>
        </div>
        </div>
    }
}

fn scroll_pixels(pane: Pane) -> f64 {
    (pane.last_position() * ROW_HEIGHT).min(MAX_SCROLL_PIXELS)
}

/// Keeps the scrollbar at the pane's position. Returns the `scroll` handler, which does the reverse.
fn bind_scrollbar(pane: Pane, scroller: NodeRef<Div>, size: Memo<(f64, f64)>) -> impl Fn() {
    Effect::new(move |top_before: Option<Option<f64>>| {
        let (height, scroller) = (Some(size.get().1).filter(|&height| height > 0.0)?, scroller.get_untracked()?);
        let top = scroller.get_bounding_client_rect().top() + window().scroll_y().unwrap_or(0.0);
        pane.resize(height / ROW_HEIGHT, (top - top_before.flatten().unwrap_or(top)) / ROW_HEIGHT);
        Some(top)
    });
    // The scroll offset and the position that were last known to agree.
    let synced = StoredValue::new((0, 0.0));
    let last_position = Memo::new(move |_| pane.last_position());
    Effect::new(move |last_position_before: Option<f64>| {
        let (position, last_position) = (pane.position.get(), last_position.get());
        let Some(scroller) = scroller.get() else { return f64::NAN };
        // Setting the offset while the user scrolls would cut the browser's animation short.
        if last_position_before != Some(last_position) || position != synced.get_value().1 {
            let pixels = untrack(|| scroll_pixels(pane));
            web_sys::HtmlElement::style(&scroller).set_property("--scroll-pixels", &format!("{pixels}px")).ok();
            scroller.set_scroll_top((position / last_position.max(f64::EPSILON) * pixels).round() as i32);
            synced.set_value((scroller.scroll_top(), position));
        }
        last_position
    });
    move || {
        let Some(scroller) = scroller.get_untracked() else { return };
        let (offset, end) = (scroller.scroll_top(), scroller.scroll_height() - scroller.client_height());
        // When the pane grows, the browser pulls the offset back to the new end. The user did not scroll.
        if synced.get_value().0 > end && offset + 1 >= end {
            synced.update_value(|synced| synced.0 = offset);
        } else if offset != synced.get_value().0 {
            let (pixels, last) = untrack(|| (scroll_pixels(pane), pane.last_position()));
            // On a zoomed page the offset stops a fraction short of the end.
            let position =
                if f64::from(offset) + 1.0 >= pixels { last } else { f64::from(offset.max(0)) / pixels * last };
            synced.set_value((offset, position));
            // The last rows may turn out to be taller once they are drawn.
            pane.scroll_to(if position == last { f64::MAX } else { position });
        }
    }
}

/// Takes over wheel scrolling when needed. The browser's own steps would skip rows with a scaled scrollbar, and would
/// be uneven with wrapped rows.
fn on_wheel(pane: Pane, wrapping: Wrapping, event: &ev::WheelEvent) {
    if (untrack(|| scroll_pixels(pane)) < MAX_SCROLL_PIXELS && !wrapping.is_on.get_untracked())
        || event.ctrl_key()
        || event.shift_key()
        || event.delta_x().abs() > event.delta_y().abs()
    {
        return;
    }
    event.prevent_default();
    let rows_per_unit = match event.delta_mode() {
        ev::WheelEvent::DOM_DELTA_PIXEL => 1.0 / ROW_HEIGHT,
        ev::WheelEvent::DOM_DELTA_LINE => 1.0,
        _ => pane.height.get_untracked(),
    };
    wrapping.scroll_by(event.delta_y() * rows_per_unit * ROW_HEIGHT);
}

fn on_key(session: Session, wrapping: Wrapping, event: &ev::KeyboardEvent) {
    let pane = session.pane;
    if event.alt_key() || event.target() != event.current_target() {
        return;
    }
    let page = (pane.height.get_untracked() - 1.0 - f64::from(MAX_STICKY_HEADERS)).floor().max(1.0) * ROW_HEIGHT;
    let step = if event.shift_key() { Pane::extend_selection } else { Pane::move_cursor };
    match event.key().as_str() {
        "ArrowDown" => step(pane, 1),
        "ArrowUp" => step(pane, -1),
        key @ ("ArrowRight" | "ArrowLeft") if pane.view.with_untracked(|view| view.raw) => {
            if let Ok(Some(viewport)) = document().query_selector(".viewport") {
                viewport.scroll_by_with_x_and_y(if key == "ArrowRight" { page } else { -page } / 4.0, 0.0);
            }
        }
        key @ ("ArrowRight" | "ArrowLeft") => pane.set_open(key == "ArrowRight"),
        key @ ("PageDown" | "PageUp") if event.shift_key() => {
            pane.extend_selection((page / ROW_HEIGHT) as i32 * if key == "PageUp" { -1 } else { 1 })
        }
        key @ ("Home" | "End") if event.shift_key() => {
            let line = if key == "End" { session.log.progress.read_untracked().last_line } else { 1 };
            pane.select_to((line, line));
            pane.reveal_line(line);
        }
        "PageDown" => wrapping.scroll_by(page),
        "PageUp" => wrapping.scroll_by(-page),
        "Home" => pane.scroll_to(0.0),
        "End" => pane.scroll_to(f64::MAX),
        "Escape" => pane.back_out(),
        "a" if event.ctrl_key() || event.meta_key() => {
            let last = session.log.progress.read_untracked().last_line;
            pane.select_between((1, 1), (last, last));
        }
        "Enter" | " " => {
            if let Some(row) = pane.cursor_row() {
                pane.activate(&row);
            }
        }
        _ => return,
    }
    event.prevent_default();
}

/// Raw rows scroll sideways, so a hit may lie beyond the edge.
fn keep_hit_visible(pane: Pane, viewport: NodeRef<Div>) {
    Effect::new(move || {
        pane.cursor.track();
        request_animation_frame(move || {
            let Some(viewport) = viewport.try_get_untracked().flatten() else { return };
            let Ok(Some(hit)) = viewport.query_selector(".raw .cursor mark") else { return };
            let (frame, hit) = (viewport.get_bounding_client_rect(), hit.get_bounding_client_rect());
            if hit.right() > frame.right() || hit.left() < frame.left() + frame.width() / 8.0 {
                viewport
                    .set_scroll_left(viewport.scroll_left() + (hit.left() - frame.left() - frame.width() / 2.0) as i32);
            }
        });
    });
}

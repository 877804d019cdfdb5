//! A row that wraps is taller than the rest. This module measures the rows once drawn, and converts between rows and
//! pixels.

use leptos::{
    ev::{self, MouseEvent},
    html::Div,
    prelude::*,
};
use web_sys::Element;

use crate::state::{MAX_STICKY_HEADERS, Pane, ROW_HEIGHT, Session};

/// When all rows wrap, this many are drawn above the top row, so that their heights are known before they scroll in.
const ROWS_ABOVE: u32 = 12;

/// Where the cursor's row must be.
#[derive(Clone, Copy)]
enum CursorPlacement {
    OnScreen,
    AtMostPixelsDown(f64),
}

#[derive(Clone, Copy)]
pub struct Wrapping {
    pane: Pane,
    rows: NodeRef<Div>,
    /// The row under the mouse button, and how far down the screen it was.
    pressed: StoredValue<Option<(Element, f64)>, LocalStorage>,
    /// Whether all rows wrap, and not only the cursor's and the evidence.
    pub is_on: Memo<bool>,
    /// The index of the first row that is drawn.
    pub first_drawn: Memo<u32>,
}

impl Wrapping {
    pub fn new(pane: Pane, rows: NodeRef<Div>, size: Memo<(f64, f64)>) -> Self {
        let session = Session::current();
        let is_on = Memo::new(move |_| pane.view.read().wrap);
        let first_drawn = Memo::new(move |_| {
            pane.on_screen
                .read()
                .start
                .saturating_sub(if is_on.get() { ROWS_ABOVE } else { 0 })
                .max(pane.window.read().first)
        });
        let wrapping = Self { pane, rows, pressed: StoredValue::new_local(None), is_on, first_drawn };
        // By the frame after a click, the cursor has moved or never will.
        let release = move || _ = wrapping.pressed.try_set_value(None);
        let listener = window_event_listener(ev::click, move |_| {
            request_animation_frame(move || request_animation_frame(release))
        });
        on_cleanup(move || listener.remove());
        Effect::new(move |before: Option<(_, bool)>| {
            pane.position.track();
            pane.window.track();
            session.layout.open_finding.track();
            session.log.overview.track();
            let now = ((size.get(), pane.cursor.get()), is_on.get());
            // When wrapping is turned on, the cursor's row keeps its place on the screen.
            let placement = match before {
                Some((_, false)) if now.1 => {
                    untrack(|| Some((f64::from(pane.cursor_index()?) - pane.position.get()) * ROW_HEIGHT))
                        .map(CursorPlacement::AtMostPixelsDown)
                }
                _ => (before != Some(now)).then_some(CursorPlacement::OnScreen),
            };
            request_animation_frame(move || {
                if rows.try_get_untracked().flatten().is_some() {
                    untrack(|| wrapping.measure_and_place(placement));
                }
            });
            now
        });
        wrapping
    }

    fn heights(self) -> Vec<f64> {
        let first = self.rows.get_untracked().and_then(|rows| rows.first_element_child());
        std::iter::successors(first, |row| row.next_element_sibling())
            .map(|row| f64::from(row.client_height()).max(ROW_HEIGHT))
            .collect()
    }

    /// How far below the first drawn row a position lies.
    fn pixels(self, heights: &[f64], position: f64) -> f64 {
        let rows = position - f64::from(self.first_drawn.get_untracked());
        (0..).zip(heights).map(|(row, height)| height * (rows - f64::from(row)).clamp(0.0, 1.0)).sum()
    }

    /// The position that lies this far below the first drawn row. Rows that are not drawn count as one line high.
    fn position(self, heights: &[f64], pixels: f64) -> f64 {
        let (mut position, mut left) = (f64::from(self.first_drawn.get_untracked()), pixels);
        for height in heights.iter().take_while(|_| pixels > 0.0) {
            position += (left / height).min(1.0);
            left = (left - height).max(0.0);
        }
        position + left / ROW_HEIGHT
    }

    pub fn scroll_by(self, pixels: f64) {
        let heights = self.heights();
        self.pane
            .scroll_to(self.position(&heights, self.pixels(&heights, self.pane.position.get_untracked()) + pixels));
    }

    pub fn hold_pressed_row(self, event: &MouseEvent) {
        let row = event_target::<Element>(event).closest(".line:not(.cursor)").ok().flatten();
        self.pressed.set_value(row.map(|row| (row.clone(), row.get_bounding_client_rect().top())));
    }

    fn measure_and_place(self, placement: Option<CursorPlacement>) {
        let Self { pane, .. } = self;
        // The row that had the cursor shrinks. The row that was clicked stays under the mouse for a second click.
        if let Some((row, top)) = self.pressed.write_value().take_if(|_| placement.is_some())
            && row.is_connected()
            && row.get_bounding_client_rect().top() < top
        {
            self.scroll_by(row.get_bounding_client_rect().top() - top);
        }
        let (heights, room, total) = (self.heights(), pane.height.get() * ROW_HEIGHT, pane.window.read().total_rows);
        if pane.on_screen.read().end == total {
            let last_position = self.position(&heights, heights.iter().sum::<f64>() - room).max(0.0);
            pane.set_tail_rows(Some(f64::from(total) - last_position));
        }
        if let Some((cursor, placement)) = pane.cursor_index().map(f64::from).zip(placement) {
            let top = match placement {
                CursorPlacement::OnScreen => self.pixels(&heights, cursor + 1.0) - room,
                CursorPlacement::AtMostPixelsDown(pixels) => self.pixels(&heights, cursor) - pixels,
            };
            // A row that is taller than the pane shows its start, clear of the sticky headers.
            let covered = pane.cursor_row().map_or(0, |row| row.depth).min(MAX_STICKY_HEADERS);
            let min_position = self.position(&heights, top).min(cursor - f64::from(covered));
            if min_position > pane.position.get() {
                pane.scroll_to(min_position);
            }
        }
        let shift = format!("{}px", -self.pixels(&heights, pane.position.get()).round());
        if let Some(rows) = self.rows.get() {
            _ = web_sys::HtmlElement::style(&rows).set_property("--shift", &shift);
        }
    }
}

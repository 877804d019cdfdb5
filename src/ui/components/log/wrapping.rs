//! Wrapped rows differ in height. This module measures them once drawn, and converts between rows and pixels.

use leptos::{html::Div, prelude::*};

use crate::state::{Pane, ROW_HEIGHT};

/// This many rows are drawn above the top row, so that their heights are known before they scroll in.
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
    pub is_on: Memo<bool>,
    /// The index of the first row that is drawn.
    pub first_drawn: Memo<u32>,
}

impl Wrapping {
    pub fn new(pane: Pane, rows: NodeRef<Div>, size: Memo<(f64, f64)>) -> Self {
        let is_on = Memo::new(move |_| pane.view.read().wrap);
        let first_drawn = Memo::new(move |_| {
            pane.on_screen
                .read()
                .start
                .saturating_sub(if is_on.get() { ROWS_ABOVE } else { 0 })
                .max(pane.window.read().first)
        });
        let wrapping = Self { pane, rows, is_on, first_drawn };
        Effect::new(move |before: Option<(_, bool)>| {
            pane.position.track();
            pane.window.track();
            let now = ((size.get(), pane.cursor.get()), is_on.get());
            // When wrapping is turned on, the cursor's row keeps its place on the screen.
            let placement = match before {
                Some((_, false)) => {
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

    fn measure_and_place(self, placement: Option<CursorPlacement>) {
        let Self { pane, .. } = self;
        if !self.is_on.get() {
            return pane.set_tail_rows(None);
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
            let min_position = self.position(&heights, top).min(cursor);
            if min_position > pane.position.get() {
                pane.scroll_to(min_position);
            }
        }
        let shift = format!("{}px", -self.pixels(&heights, pane.position.get()).round());
        if let Some(rows) = self.rows.get() {
            _ = web_sys::HtmlElement::style(&rows).set_property("--wrapped-shift", &shift);
        }
    }
}

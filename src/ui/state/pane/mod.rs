//! The log pane's state: the view, the scroll position, and the one window of rows that the page holds.

mod actions;
mod fetching;
mod moves;

use std::{ops::Range, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{Hits, LineDetail, Needle, Query, RowKey, RowWindow, View};

use self::fetching::Tickets;
use crate::worker_link::Line;

/// In pixels. `--row-height` is set from it.
pub const ROW_HEIGHT: f64 = 24.0;

/// What to mark in text.
#[derive(Default)]
pub struct Marker {
    pub search: Option<Needle>,
    pub highlights: Vec<Option<Needle>>,
    /// Why the search is taken as plain text.
    pub error: Option<String>,
}

impl Marker {
    fn new(search: &str, highlights: &[String]) -> Self {
        let query = Query::parse(search);
        let highlights = highlights.iter().map(|highlight| Query::parse(highlight)?.highlighter()).collect();
        Self {
            search: query.as_ref().and_then(Query::highlighter),
            highlights,
            error: query.and_then(|query| query.error),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pane {
    line: Line,
    tickets: StoredValue<Tickets>,
    /// The position that was asked for, which may be out of reach until the pane is measured or the log is read.
    wanted_position: StoredValue<f64>,
    /// The row that a link puts at the top, until the log has been read that far or the reader moves.
    destination: RwSignal<Option<RowKey>>,
    /// Counts the moves that Back should undo.
    pub jumps: RwSignal<u32>,
    pub view: RwSignal<View>,
    pub marker: Memo<Arc<Marker>>,
    pub window: RwSignal<Arc<RowWindow>>,
    /// The index of the top row, with the fraction of it that is scrolled away.
    pub position: RwSignal<f64>,
    /// How many rows fit.
    pub height: RwSignal<f64>,
    /// How many of the last rows fit, when they wrap.
    tail_rows: RwSignal<Option<f64>>,
    /// What was just done, for the toolbar and for screen readers.
    pub announcement: RwSignal<Option<String>>,
    /// The indices of the rows to draw. They lie in the window even while it lags behind the position.
    pub on_screen: Memo<Range<u32>>,
    pub cursor: RwSignal<Option<RowKey>>,
    pub hits: RwSignal<Option<Hits>>,
    pub hit_number: RwSignal<Option<u32>>,
    pub detail: RwSignal<Option<Arc<LineDetail>>>,
}

impl Pane {
    pub(super) fn new(line: Line) -> Self {
        let (view, window) = (RwSignal::new(View::default()), RwSignal::new(Arc::new(RowWindow::default())));
        let (position, height) = (RwSignal::new(0.0_f64), RwSignal::new(40.0_f64));
        let sought = Memo::new(move |_| view.with(|view| (view.search.clone(), view.highlights.clone())));
        let on_screen = Memo::new(move |_| {
            let (window, count) = (window.read(), height.get().ceil() as u32 + 1);
            let end = window.first + window.rows.len() as u32;
            let last_start = if end == window.total_rows { end.saturating_sub(1) } else { end.saturating_sub(count) };
            let start = (position.get() as u32).min(last_start).max(window.first);
            start..end.min(start + count)
        });
        Self {
            line,
            wanted_position: StoredValue::new(0.0),
            destination: RwSignal::new(None),
            jumps: RwSignal::new(0),
            tickets: StoredValue::new(Tickets::default()),
            view,
            marker: Memo::new_with_compare(
                move |_| sought.with(|(search, highlights)| Arc::new(Marker::new(search, highlights))),
                |_, _| true,
            ),
            tail_rows: RwSignal::new(None),
            announcement: RwSignal::new(None),
            window,
            position,
            height,
            on_screen,
            cursor: RwSignal::new(None),
            hits: RwSignal::new(None),
            hit_number: RwSignal::new(None),
            detail: RwSignal::new(None),
        }
    }

    pub fn current() -> Self {
        super::Session::current().pane
    }
}

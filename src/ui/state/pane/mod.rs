//! The log pane's state: the view, the scroll position, and the one window of rows that the page holds.
//!
//! The methods of [`Pane`] are in several files: `actions` and `pipeline` change the view, `selection` selects lines,
//! `navigation` moves through the log, and
//! `fetching` gets the rows from the worker.

mod actions;
mod fetching;
#[cfg(test)]
mod jump_tests;
mod navigation;
mod pipeline;
mod selection;
#[cfg(test)]
mod tests;

use std::{ops::Range, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{ErrorGroup, Hits, LineDetail, LineNo, Needle, Pipeline, Query, RowKey, RowWindow, View};

use self::fetching::PendingRequests;
use crate::{clipboard::PendingCopy, worker_handle::WorkerHandle};

/// In pixels. The CSS variable `--row-height` is set from this.
pub const ROW_HEIGHT: f64 = 21.0;
pub const MAX_STICKY_HEADERS: u8 = 3;

/// The compiled search and highlights, for marking their matches in text.
#[derive(Default)]
pub struct Highlighter {
    pub search: Option<Needle>,
    pub highlights: Vec<Option<Needle>>,
    /// What the kept filters match.
    pub filters: Vec<Needle>,
    /// The syntax error that made the search fall back to plain text.
    pub error: Option<String>,
}

impl Highlighter {
    fn new(search: &str, highlights: &[String], filters: &[String]) -> Self {
        let query = Query::parse(Pipeline::split(search).0);
        let highlights = highlights.iter().map(|highlight| Query::parse(highlight)?.highlighter()).collect();
        Self {
            search: query.as_ref().and_then(Query::highlighter),
            highlights,
            filters: filters
                .iter()
                .filter(|filter| !filter.starts_with(ErrorGroup::QUERY_KEY))
                .filter_map(|filter| Query::parse(filter)?.highlighter())
                .collect(),
            error: Pipeline::error_in(search).or(query.and_then(|query| query.error)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pane {
    worker: WorkerHandle,
    requests: StoredValue<PendingRequests>,
    /// The requested scroll position. It may be out of range until the pane is measured or the log is read, so every
    /// move must set it: the rows that a move brings may put an old one in range.
    wanted_position: StoredValue<f64>,
    /// The row that a link puts at the top, until the log has been read that far or the user moves.
    link_row: RwSignal<Option<RowKey>>,
    /// Counts the moves that Back should undo.
    pub history_steps: RwSignal<u32>,
    pub view: RwSignal<View>,
    pub highlighter: Memo<Arc<Highlighter>>,
    /// The rows that the page holds: those on screen, and some on each side.
    pub window: RwSignal<Arc<RowWindow>>,
    /// The index of the top row, with the fraction of it that is scrolled away.
    pub position: RwSignal<f64>,
    /// How many rows fit.
    pub height: RwSignal<f64>,
    /// How many of the last rows fit, when they wrap.
    tail_rows: RwSignal<Option<f64>>,
    /// A short message about the last action, for the toolbar and for screen readers.
    pub announcement: RwSignal<Option<String>>,
    /// The indices of the rows to draw. They lie in the window even while it lags behind the position.
    pub on_screen: Memo<Range<u32>>,
    pub cursor: RwSignal<Option<RowKey>>,
    /// The lines of the row from which a selection extends.
    anchor: StoredValue<Option<(LineNo, LineNo)>>,
    pub hits: RwSignal<Option<Hits>>,
    /// Which search hit the cursor is on, from 1.
    pub hit_number: RwSignal<Option<u32>>,
    pub detail: RwSignal<Option<Arc<LineDetail>>>,
    /// The copy that is waiting for the worker's text.
    pub(super) pending_copy: StoredValue<Option<PendingCopy>, LocalStorage>,
    pub(super) is_live: StoredValue<bool>,
    /// The last row stays on screen as a live log grows.
    pub sticks_to_end: RwSignal<bool>,
}

impl Pane {
    pub fn new(worker: WorkerHandle) -> Self {
        let (view, window) = (RwSignal::new(View::default()), RwSignal::new(Arc::new(RowWindow::default())));
        let (position, height) = (RwSignal::new(0.0_f64), RwSignal::new(40.0_f64));
        let queries = Memo::new(move |_| {
            view.with(|view| (view.search.clone(), view.highlights.clone(), view.filter.queries.clone()))
        });
        let on_screen = Memo::new(move |_| {
            let (window, count) = (window.read(), height.get().ceil() as u32 + 1);
            let end = window.first + window.rows.len() as u32;
            let last_start = if end == window.total_rows { end.saturating_sub(1) } else { end.saturating_sub(count) };
            let start = (position.get() as u32).min(last_start).max(window.first);
            start..end.min(start + count)
        });
        Self {
            worker,
            wanted_position: StoredValue::new(0.0),
            link_row: RwSignal::new(None),
            history_steps: RwSignal::new(0),
            requests: StoredValue::new(PendingRequests::default()),
            view,
            highlighter: Memo::new_with_compare(
                move |_| {
                    queries
                        .with(|(search, highlights, filters)| Arc::new(Highlighter::new(search, highlights, filters)))
                },
                |_, _| true,
            ),
            tail_rows: RwSignal::new(None),
            announcement: RwSignal::new(None),
            window,
            position,
            height,
            on_screen,
            cursor: RwSignal::new(None),
            anchor: StoredValue::new(None),
            hits: RwSignal::new(None),
            hit_number: RwSignal::new(None),
            detail: RwSignal::new(None),
            pending_copy: StoredValue::new_local(None),
            is_live: StoredValue::new(false),
            sticks_to_end: RwSignal::new(false),
        }
    }

    pub fn current() -> Self {
        super::Session::current().pane
    }
}

//! Asks the worker for rows, and puts its answers in the right place on the screen.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Hits, LineDetail, Progress, Request, Row, RowKey, RowTarget, RowWindow, RowsRequest, View};

use super::Pane;
use crate::dom;

/// Rows fetched beyond the screen on each side, and how few may be left before more are fetched.
const SPARE_ROWS: u32 = 60;
const LOW_ROWS: u32 = 20;
/// The pane may not have been measured yet when a log opens, but has room for about this many.
const FEATURED_ROWS: f64 = 20.0;

/// Where the row that a request is for should end up.
#[derive(Clone, Copy)]
pub(super) enum Landing {
    /// This many rows below the top.
    At(f64),
    /// Just where it is on the screen, though its index was this one and the reader may scroll meanwhile.
    Still(f64),
    /// Wherever it is if it is on screen, else a third of the way down.
    InSight,
    /// A header goes near the top. A line goes low, because what led up to it is above.
    Featured,
}

#[derive(Default)]
pub(super) struct Tickets {
    last: u32,
    /// Replies before this one are for an older view.
    oldest_valid: u32,
    /// A request that will move the position, and whether it may wait long for a search.
    move_to: Option<(u32, Landing, bool)>,
    /// The row that an unanswered request for scrolling is centred on.
    fetching: Option<u32>,
    seeks_error: Option<u32>,
    /// The reader has scrolled since the last jump.
    is_scrolled: bool,
    /// Performance marks to set when the next rows are drawn.
    marks: Vec<&'static str>,
}

impl Pane {
    /// Starts on a newly opened log.
    pub(in crate::state) fn begin(self, view: View, at: Option<RowKey>) {
        self.window.set(Arc::default());
        self.hits.set(None);
        self.tickets.write_value().marks = vec!["logpleat:first-rows"];
        self.restore(view, at);
    }

    /// Shows a view from a link or from the history.
    pub fn restore(self, view: View, at: Option<RowKey>) {
        if view.search != self.view.read_untracked().search {
            self.hits.set(None);
        }
        self.view.set(view);
        self.cursor.set(None);
        self.hit_number.set(None);
        self.detail.set(None);
        self.move_to(at.map_or(RowTarget::Index(0), RowTarget::Key), Landing::At(0.0));
        self.destination.set(at);
    }

    /// The top row as a link gives it.
    pub fn place(self) -> Option<RowKey> {
        let top = self.on_screen.read().start;
        self.destination.get().or_else(|| self.window.read().row(top).map(|row| row.key))
    }

    pub(in crate::state) fn progressed(self, progress: &Progress) {
        let is_there = |key: &RowKey| untrack(|| self.top_row()).is_some_and(|row| row.key.line == key.line);
        match self.destination.get_untracked().filter(|key| key.line <= progress.last_line && !is_there(key)) {
            Some(key) => self.ask_to_move(RowTarget::Key(key), Landing::At(0.0)),
            None => self.refresh(),
        }
    }

    /// Lays the log out again now that it has sections and folds, without moving what is being read. If nothing is
    /// yet, it goes to the failure.
    pub(in crate::state) fn analysed(self, failure: Option<RowKey>) {
        self.tickets.write_value().marks.push("logpleat:analysed");
        let is_moving = self.tickets.read_value().move_to.is_some();
        match (self.destination.get_untracked(), self.top_row().filter(|_| self.position.get_untracked() > 0.0)) {
            (Some(key), _) => self.ask_to_move(RowTarget::Key(key), Landing::At(0.0)),
            (_, None)
                if failure.is_some()
                    && self
                        .view
                        .with_untracked(|view| *view == View { marks: view.marks.clone(), ..View::default() }) =>
            {
                failure.into_iter().for_each(|key| self.ask_to_move(RowTarget::Reveal(key), Landing::Featured));
            }
            _ if is_moving => {}
            (_, Some(top)) => self
                .ask_to_move(RowTarget::Reveal(top.key), Landing::Still(self.on_screen.get_untracked().start.into())),
            (_, None) => self.ask_to_move(RowTarget::Index(0), Landing::At(0.0)),
        }
    }

    fn request(self, place: RowTarget) -> u32 {
        self.tickets.write_value().last += 1;
        let (ticket, reach) = (self.tickets.read_value().last, self.height.get_untracked() as u32 + SPARE_ROWS);
        self.line.send(&Request::Rows(Box::new(RowsRequest { ticket, view: self.view.get_untracked(), place, reach })));
        ticket
    }

    pub(super) fn move_to(self, place: RowTarget, landing: Landing) {
        self.destination.set(None);
        self.tickets.write_value().is_scrolled = false;
        self.ask_to_move(place, landing);
    }

    fn ask_to_move(self, place: RowTarget, landing: Landing) {
        let ticket = self.request(place);
        let mut tickets = self.tickets.write_value();
        tickets.seeks_error = matches!(place, RowTarget::ErrorFrom(_) | RowTarget::ErrorBefore(_)).then_some(ticket);
        let may_wait = matches!(place, RowTarget::HitFrom(_) | RowTarget::HitBefore(_));
        (tickets.oldest_valid, tickets.move_to, tickets.fetching) = (ticket, Some((ticket, landing, may_wait)), None);
    }

    /// Fetches the rows at the current position again.
    fn refresh(self) {
        if self.tickets.read_value().move_to.is_none_or(|(.., may_wait)| may_wait) {
            let row = self.position.get_untracked() as u32;
            self.request(RowTarget::Index(row));
            self.tickets.write_value().fetching = Some(row);
        }
    }

    fn fetch_if_low(self) {
        let (window, top) = (self.window.get_untracked(), self.position.get_untracked() as u32);
        let wanted =
            top.saturating_sub(LOW_ROWS)..window.total_rows.min(top + self.height.get_untracked() as u32 + LOW_ROWS);
        let is_low = wanted.start < window.first || wanted.end > window.first + window.rows.len() as u32;
        if is_low && self.tickets.read_value().fetching.is_none_or(|row| row.abs_diff(top) > LOW_ROWS) {
            self.refresh();
        }
    }

    pub(in crate::state) fn receive_rows(self, ticket: u32, window: RowWindow) {
        let (landing, marks) = {
            let mut tickets = self.tickets.write_value();
            if ticket < tickets.oldest_valid {
                return;
            }
            if ticket == tickets.last {
                tickets.fetching = None;
            }
            let landing = tickets.move_to.take_if(|(awaited, ..)| *awaited == ticket).map(|(_, landing, _)| landing);
            if landing.is_some() {
                (tickets.oldest_valid, tickets.fetching) = (tickets.last + 1, None);
            }
            (landing, std::mem::take(&mut tickets.marks))
        };
        let is_seeking_error = self.tickets.read_value().seeks_error == Some(ticket);
        if !window.opened.is_empty() {
            self.view.update(|view| window.opened.iter().for_each(|&key| view.folds.set_open(key, true)));
        }
        let (target, position) = (f64::from(window.target), self.position.get_untracked());
        match landing {
            Some(Landing::At(below_top)) => self.wanted_position.set_value(target - below_top),
            Some(Landing::Still(index)) => self.wanted_position.set_value(position + target - index),
            Some(Landing::Featured) => {
                let (row, height) = (window.row(window.target), self.height.get_untracked().min(FEATURED_ROWS));
                let is_line = row.is_some_and(|row| row.key == RowKey::line(row.key.line));
                let below_top = if is_line { height - 6.0 } else { (height / 4.0).floor() };
                self.wanted_position.set_value(if target < height / 2.0 { 0.0 } else { target - below_top.floor() });
                self.cursor.set(row.map(|row| row.key));
            }
            Some(Landing::InSight) if window.arrived.is_some() => {
                let height = self.height.get_untracked();
                let row = window.row(window.target);
                // Sticky headers cover the first rows.
                let clear_from = position + row.map_or(0.0, |row| f64::from(row.depth));
                if !(clear_from..position + height - 1.0).contains(&target) {
                    self.wanted_position.set_value(target - (height / 3.0).floor());
                }
                self.set_cursor(row.map(|row| row.key));
                self.hit_number.set(window.hit_number);
            }
            Some(Landing::InSight) if is_seeking_error => self.announce("No more errors that way".to_owned()),
            _ => {}
        }
        self.window.set(Arc::new(window));
        self.settle();
        marks.into_iter().for_each(dom::mark_when_drawn);
    }

    pub(in crate::state) fn receive_hits(self, hits: Hits) {
        if hits.search == self.view.read_untracked().search {
            self.hits.set(Some(hits).filter(|hits| !hits.search.trim().is_empty()));
            self.refresh();
        }
    }

    pub(in crate::state) fn receive_detail(self, detail: LineDetail) {
        if self.cursor.get_untracked().is_some_and(|cursor| cursor.line == detail.line) {
            self.detail.set(Some(Arc::new(detail)));
        }
    }

    pub fn last_position(self) -> f64 {
        (f64::from(self.window.read().total_rows) - self.tail_rows.get().unwrap_or(self.height.get())).max(0.0)
    }

    pub fn scroll_to(self, position: f64) {
        if self.destination.read_untracked().is_some() {
            self.destination.set(None);
        }
        self.tickets.write_value().is_scrolled = true;
        self.wanted_position.set_value(position);
        self.settle();
    }

    /// The pane's top has moved down by `sunk` rows, as when the timeline gains a lane. What is being read stays still.
    pub fn resize(self, height: f64, sunk: f64) {
        if self.tickets.read_value().is_scrolled && self.position.get_untracked() > 0.0 {
            self.wanted_position.set_value(self.position.get_untracked() + sunk);
        }
        // The details, as they open, must not cover the row that they are of.
        let least = untrack(|| self.cursor_index()).map_or(0.0, |index| f64::from(index) + 1.0 - height);
        self.wanted_position.update_value(|wanted| *wanted = wanted.max(least));
        self.height.set(height);
        self.settle();
    }

    pub fn set_tail_rows(self, rows: Option<f64>) {
        if self.tail_rows.get_untracked() != rows {
            self.tail_rows.set(rows);
            self.settle();
        }
    }

    fn settle(self) {
        self.position.set(self.wanted_position.get_value().clamp(0.0, untrack(|| self.last_position())));
        self.fetch_if_low();
    }

    pub(super) fn top_row(self) -> Option<Row> {
        self.window.read_untracked().row(self.on_screen.get_untracked().start).cloned()
    }

    /// The cursor's row index, if it is on screen.
    pub fn cursor_index(self) -> Option<u32> {
        let (window, cursor) = (self.window.read(), self.cursor.get()?);
        self.on_screen.get().find(|&index| window.row(index).is_some_and(|row| row.key == cursor))
    }
}

//! Requests rows from the worker, and sets the scroll position when they arrive.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{
    Hits, LineDetail, LineNo, Progress, Request, Row, RowKey, RowTarget, RowWindow, RowsRequest, View,
};

use super::{MAX_STICKY_HEADERS, Pane};
use crate::dom;

/// How many rows are fetched beyond the screen on each side.
const OVERSCAN_ROWS: u32 = 60;
/// More rows are fetched when fewer than this many are left beyond the screen.
const REFETCH_MARGIN_ROWS: u32 = 20;
/// The pane may not have been measured when a log opens, but has room for about this many rows.
const ASSUMED_ROWS: f64 = 24.0;

const END: RowTarget = RowTarget::Index(u32::MAX);

/// Where on the screen a requested row should end up.
#[derive(Clone, Copy)]
pub(super) enum ScrollTarget {
    /// This many rows below the top.
    BelowTop(f64),
    /// Where the row is now, even if the user scrolls meanwhile. The value is its index before the request.
    KeepInPlace(f64),
    /// Where the row is if it is on screen, and otherwise a third of the way down.
    Visible,
    /// Near the top for a header. Near the middle for a line, with what led up to it above and its trace below.
    WithContext,
}

/// A request whose reply will move the scroll position.
#[derive(Clone, Copy)]
struct PendingMove {
    ticket: u32,
    scroll_target: ScrollTarget,
    /// The reply may take long, because it waits for a search.
    may_wait: bool,
}

/// Tracks the requests for rows. Each has a ticket number, which comes back with its reply.
#[derive(Default)]
pub(super) struct PendingRequests {
    last_ticket: u32,
    /// Replies with a lower ticket are for an older view.
    oldest_valid: u32,
    pending_move: Option<PendingMove>,
    /// The row at the centre of an unanswered request that scrolling caused.
    prefetch_row: Option<u32>,
    /// The ticket of a request for the next or previous error.
    error_search_ticket: Option<u32>,
    /// The line that the pending move must arrive at.
    pub exact_line: Option<LineNo>,
    /// The line to go to once the log is analysed.
    opening_line: Option<LineNo>,
    /// The line of a link has not been read yet, so the pane waits at the end of the rows.
    is_link_ahead: bool,
    /// The user has scrolled since the last jump.
    is_scrolled: bool,
    /// Performance marks to set when the next rows are drawn.
    performance_marks: Vec<&'static str>,
}

impl Pane {
    /// Starts on a newly opened log.
    pub(in crate::state) fn reset(self, view: View, at: Option<RowKey>) {
        self.window.set(Arc::default());
        self.hits.set(None);
        self.requests.update_value(|requests| {
            (requests.performance_marks, requests.opening_line) = (vec!["logpleat:first-rows"], None)
        });
        self.restore(view, at);
    }

    /// Shows a view from a link or from the history.
    pub fn restore(self, view: View, at: Option<RowKey>) {
        if view.search != self.view.read_untracked().search {
            self.hits.set(None);
        }
        self.view.set(view);
        self.leave_end();
        self.cursor.set(None);
        self.hit_number.set(None);
        self.anchor.set_value(None);
        self.detail.set(None);
        self.move_to(at.map_or(RowTarget::Index(0), RowTarget::Linked), ScrollTarget::BelowTop(0.0));
        self.link_row.set(at);
    }

    /// The key of the top row, for a link.
    pub fn top_key(self) -> Option<RowKey> {
        let top = self.on_screen.read().start;
        self.link_row.get().or_else(|| self.window.read().row(top).map(|row| row.key))
    }

    /// The cursor's line, or else the top row's.
    pub fn current_line(self) -> LineNo {
        untrack(|| self.cursor.get().or(self.top_key())).map_or(1, |key| key.line)
    }

    pub(in crate::state) fn on_progress(self, progress: &Progress) {
        self.requests.write_value().is_link_ahead =
            progress.reading && self.link_row.get_untracked().is_some_and(|key| key.line > progress.last_line);
        let is_there = |key: &RowKey| untrack(|| self.top_row()).is_some_and(|row| row.key.line == key.line);
        match self.link_row.get_untracked().filter(|key| key.line <= progress.last_line && !is_there(key)) {
            Some(key) => self.request_move(RowTarget::Linked(key), ScrollTarget::BelowTop(0.0)),
            None => self.refresh(),
        }
    }

    /// Lays the log out again now that it has sections and folds, without moving what the user is reading. If the user
    /// has not scrolled or changed the view, goes to the failure.
    pub(in crate::state) fn on_analysed(self, failure: Option<RowKey>) {
        self.requests.write_value().performance_marks.push("logpleat:analysed");
        if self.sticks_to_end.get_untracked() {
            return self.stick_to_end();
        }
        let opening_line = self.requests.write_value().opening_line.take();
        if let Some(line) = opening_line.filter(|_| !self.requests.read_value().is_scrolled) {
            return self.request_move(RowTarget::Reveal(RowKey::line(line)), ScrollTarget::WithContext);
        }
        let is_moving = self.requests.read_value().pending_move.is_some();
        let scrolled_to = if self.position.get_untracked() > 0.0 { self.top_row() } else { None };
        let is_default_view =
            self.view.with_untracked(|view| *view == View { marks: view.marks.clone(), ..View::default() });
        let failure = self.view.read_untracked().causes().next().map(|cause| RowKey::line(cause.start)).or(failure);
        match (self.link_row.get_untracked(), scrolled_to, failure) {
            (Some(key), ..) => self.request_move(RowTarget::Linked(key), ScrollTarget::BelowTop(0.0)),
            (_, None, Some(key)) if is_default_view => {
                self.request_move(RowTarget::Reveal(key), ScrollTarget::WithContext)
            }
            _ if is_moving => {}
            (_, Some(top), _) => self.request_move(
                RowTarget::Reveal(top.key),
                ScrollTarget::KeepInPlace(self.on_screen.get_untracked().start.into()),
            ),
            (_, None, _) => self.request_move(RowTarget::Index(0), ScrollTarget::BelowTop(0.0)),
        }
    }

    /// Fetches the rows again, because something other than the view has changed them. A move that is on its way will
    /// bring them anyway.
    pub fn relayout(self) {
        if self.requests.read_value().pending_move.is_none() {
            self.change(|_| {});
        }
    }

    /// Starts a newly opened log at a line, however long it takes to be read and folded.
    pub(in crate::state) fn open_at(self, line: LineNo) {
        self.requests.write_value().opening_line = Some(line);
    }

    /// Fetches the rows of a live log that has been analysed again, holding the top row still.
    pub(in crate::state) fn keep_place(self) {
        let (is_moving, start) =
            (self.requests.read_value().pending_move.is_some(), self.on_screen.get_untracked().start);
        match self.top_row() {
            Some(top) if !is_moving && !self.sticks_to_end.get_untracked() => {
                self.request_move(RowTarget::Reveal(top.key), ScrollTarget::KeepInPlace(start.into()))
            }
            _ => self.refresh(),
        }
    }

    pub fn stick_to_end(self) {
        self.sticks_to_end.set(true);
        self.move_to(END, ScrollTarget::BelowTop(0.0));
    }

    pub fn leave_end(self) {
        self.set_sticks_to_end(false);
    }

    fn set_sticks_to_end(self, sticks_to_end: bool) {
        if self.sticks_to_end.get_untracked() != sticks_to_end {
            self.sticks_to_end.set(sticks_to_end);
        }
    }

    /// Returns the ticket of the request.
    fn request_rows(self, row_target: RowTarget) -> u32 {
        let row_target = if self.sticks_to_end.get_untracked() { END } else { row_target };
        self.requests.write_value().last_ticket += 1;
        let (ticket, rows_per_side) =
            (self.requests.read_value().last_ticket, self.height.get_untracked() as u32 + OVERSCAN_ROWS);
        self.worker.send(Request::Rows(Box::new(RowsRequest {
            ticket,
            view: self.view.get_untracked(),
            target: row_target,
            rows_per_side,
        })));
        ticket
    }

    pub(super) fn move_to(self, row_target: RowTarget, scroll_target: ScrollTarget) {
        // A change of filter keeps to the end, but a jump leaves it.
        if !matches!(row_target, RowTarget::Index(_) | RowTarget::Key(_)) {
            self.leave_end();
        }
        self.link_row.set(None);
        self.requests.write_value().is_scrolled = false;
        self.request_move(row_target, scroll_target);
    }

    fn request_move(self, row_target: RowTarget, scroll_target: ScrollTarget) {
        let ticket = self.request_rows(row_target);
        let mut requests = self.requests.write_value();
        requests.exact_line = None;
        requests.error_search_ticket =
            matches!(row_target, RowTarget::ErrorFrom(_) | RowTarget::ErrorBefore(_)).then_some(ticket);
        let may_wait = matches!(row_target, RowTarget::HitFrom(_) | RowTarget::HitBefore(_));
        requests.pending_move = Some(PendingMove { ticket, scroll_target, may_wait });
        (requests.oldest_valid, requests.prefetch_row) = (ticket, None);
    }

    /// Fetches the rows at the current position again.
    fn refresh(self) {
        if self.requests.read_value().pending_move.is_none_or(|pending| pending.may_wait) {
            let row = self.position.get_untracked() as u32;
            self.request_rows(RowTarget::Index(row));
            self.requests.write_value().prefetch_row = Some(row);
        }
    }

    fn fetch_if_near_edge(self) {
        let (window, top) = (self.window.get_untracked(), self.position.get_untracked() as u32);
        let wanted = top.saturating_sub(REFETCH_MARGIN_ROWS)
            ..window.total_rows.min(top + self.height.get_untracked() as u32 + REFETCH_MARGIN_ROWS);
        let is_near_edge = wanted.start < window.first || wanted.end > window.first + window.rows.len() as u32;
        if is_near_edge
            && self.requests.read_value().prefetch_row.is_none_or(|row| row.abs_diff(top) > REFETCH_MARGIN_ROWS)
        {
            self.refresh();
        }
    }

    pub(in crate::state) fn on_rows(self, ticket: u32, window: RowWindow) {
        let (scroll_target, marks) = {
            let mut requests = self.requests.write_value();
            if ticket < requests.oldest_valid {
                return;
            }
            if ticket == requests.last_ticket {
                requests.prefetch_row = None;
            }
            let scroll_target =
                requests.pending_move.take_if(|pending| pending.ticket == ticket).map(|pending| pending.scroll_target);
            if scroll_target.is_some() {
                (requests.oldest_valid, requests.prefetch_row) = (requests.last_ticket + 1, None);
            }
            (scroll_target, std::mem::take(&mut requests.performance_marks))
        };
        if scroll_target.is_some() && self.unhide_exact_line(&window) {
            return;
        }
        let is_seeking_error = self.requests.read_value().error_search_ticket == Some(ticket);
        if !window.opened.is_empty() {
            self.view.update(|view| window.opened.iter().for_each(|&key| view.folds.set_open(key, true)));
        }
        let (target, position) = (f64::from(window.target), self.position.get_untracked());
        let (row, height) = (window.row(window.target), self.height.get_untracked());
        let covered = f64::from(row.map_or(0, |row| row.depth).min(MAX_STICKY_HEADERS));
        let place = |share: f64| target - (height * share).floor().max(covered).min((height - 1.0).floor().max(0.0));
        let wanted = scroll_target.map(|scroll_target| match scroll_target {
            ScrollTarget::BelowTop(below_top) => target - below_top,
            ScrollTarget::KeepInPlace(index) => position + target - index,
            ScrollTarget::WithContext => {
                self.cursor.set(row.map(|row| row.key));
                let share = if row.is_some_and(|row| row.key == RowKey::line(row.key.line)) { 0.4 } else { 0.25 };
                if target < height.min(ASSUMED_ROWS) / 2.0 {
                    0.0
                } else {
                    place(share * (ASSUMED_ROWS / height).min(1.0))
                }
            }
            ScrollTarget::Visible if window.arrived.is_none() => position,
            ScrollTarget::Visible => {
                self.set_cursor(row.map(|row| row.key));
                self.hit_number.set(window.hit_number);
                // A header that sticks above the row may belong to the section before.
                let is_clear = (position + f64::from(MAX_STICKY_HEADERS)..=position + height - 1.0).contains(&target);
                let is_in_sight =
                    is_clear || (covered == 0.0 && (position..=position + height - 1.0).contains(&target));
                if is_in_sight { position } else { place(1.0 / 3.0) }
            }
        });
        wanted.into_iter().for_each(|wanted| self.wanted_position.set_value(wanted));
        if is_seeking_error && window.arrived.is_none() {
            self.announce("No more errors that way".to_owned());
        } else if window.is_time_outside {
            self.announce("That time is outside the log. This is the nearest line.".to_owned());
        }
        self.window.set(Arc::new(window));
        self.clamp_position();
        marks.into_iter().for_each(dom::mark_when_drawn);
    }

    /// Gives the line that the user asked for a row, if it has none. Returns whether the rows were requested again.
    fn unhide_exact_line(self, window: &RowWindow) -> bool {
        let Some(line) = self.requests.write_value().exact_line.take() else { return false };
        let has_row = window.row(window.target).is_some_and(|row| (row.key.line..=row.end).contains(&line));
        if !has_row {
            self.view.write().expanded.insert((line, line));
            if self.view.read_untracked().is_filtered() {
                self.announce(format!("Line {line} is shown in spite of the filter"));
            }
            self.request_move(RowTarget::Reveal(RowKey::line(line)), ScrollTarget::Visible);
        }
        !has_row
    }

    pub(in crate::state) fn on_hits(self, hits: Hits) {
        if hits.search == self.view.read_untracked().search {
            self.hits.set(Some(hits).filter(|hits| !hits.search.trim().is_empty()));
            self.refresh();
        }
    }

    pub(in crate::state) fn on_detail(self, detail: LineDetail) {
        if self.cursor.get_untracked().is_some_and(|cursor| cursor.line == detail.line) {
            self.detail.set(Some(Arc::new(detail)));
        }
    }

    /// The scroll position at which the last row is at the bottom.
    pub fn last_position(self) -> f64 {
        (f64::from(self.window.read().total_rows) - self.tail_rows.get().unwrap_or(self.height.get())).max(0.0)
    }

    pub fn scroll_to(self, position: f64) {
        // The browser moves the scrollbar at the end of the rows when the page changes, which must not lose the link.
        let is_waiting = self.requests.read_value().is_link_ahead
            && position + self.height.get_untracked() >= self.position.get_untracked();
        if self.link_row.read_untracked().is_some() && !is_waiting {
            self.link_row.set(None);
        }
        self.requests.write_value().is_scrolled = true;
        self.set_sticks_to_end(self.is_live.get_value() && position >= untrack(|| self.last_position()));
        self.wanted_position.set_value(position);
        self.clamp_position();
    }

    /// Sets the pane's height in rows. `top_shift` is how many rows its top edge has moved down, as when the timeline
    /// gains a lane. The rows being read stay still.
    pub fn resize(self, height: f64, top_shift: f64) {
        if self.requests.read_value().is_scrolled && self.position.get_untracked() > 0.0 {
            self.wanted_position.set_value(self.position.get_untracked() + top_shift);
        }
        // The details panel must not cover its own row when it opens.
        let least = untrack(|| self.cursor_index()).map_or(0.0, |index| f64::from(index) + 1.0 - height);
        self.wanted_position.update_value(|wanted| *wanted = wanted.max(least));
        self.height.set(height);
        self.clamp_position();
    }

    pub fn set_tail_rows(self, rows: Option<f64>) {
        if self.tail_rows.get_untracked() != rows {
            self.tail_rows.set(rows);
            self.clamp_position();
        }
    }

    /// Moves as near to the wanted position as the rows allow.
    fn clamp_position(self) {
        if self.sticks_to_end.get_untracked() {
            self.wanted_position.set_value(untrack(|| self.last_position()));
        }
        self.position.set(self.wanted_position.get_value().clamp(0.0, untrack(|| self.last_position())));
        self.fetch_if_near_edge();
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

//! The log pane's state: the view, the scroll position, and the one window of rows that the page holds.

use std::{ops::Range, sync::Arc};

use leptos::prelude::*;
use logpleat_model::{
    Filter, FoldDefault, Folds, Hits, LineDetail, LineNo, Needle, NeedleError, Place, Request, Row, RowBody, RowKey,
    RowsRequest, View, Window,
};

use crate::{dom, worker_link::WorkerLink};

/// In pixels. `--row-height` is set from it.
pub const ROW_HEIGHT: f64 = 24.0;
/// Rows fetched beyond the screen on each side, and how few may be left before more are fetched.
const SPARE_ROWS: u32 = 60;
const LOW_ROWS: u32 = 20;

/// Where the row that a request is for should end up.
#[derive(Clone, Copy)]
enum Landing {
    /// This many rows below the top.
    At(f64),
    /// Wherever it is if it is on screen, else a third of the way down.
    InSight,
}

#[derive(Default)]
struct Tickets {
    last: u32,
    /// Replies before this one are for an older view.
    oldest_valid: u32,
    /// A request that will move the position, and whether it may wait long for a search.
    move_to: Option<(u32, Landing, bool)>,
    /// The row that an unanswered request for scrolling is centred on.
    fetching: Option<u32>,
    /// Performance marks to set when the next rows are drawn.
    marks: Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Pane {
    link: StoredValue<Option<WorkerLink>, LocalStorage>,
    tickets: StoredValue<Tickets>,
    pub view: RwSignal<View>,
    pub needle: Memo<Result<Option<Arc<Needle>>, NeedleError>>,
    pub window: RwSignal<Arc<Window>>,
    /// The index of the top row, with the fraction of it that is scrolled away.
    pub position: RwSignal<f64>,
    /// How many rows fit.
    pub height: RwSignal<f64>,
    /// The indices of the rows to draw. They lie in the window even while it lags behind the position.
    pub on_screen: Memo<Range<u32>>,
    pub cursor: RwSignal<Option<RowKey>>,
    pub hits: RwSignal<Option<Hits>>,
    pub hit_number: RwSignal<Option<u32>>,
    pub detail: RwSignal<Option<Arc<LineDetail>>>,
}

impl Pane {
    pub(super) fn new(link: StoredValue<Option<WorkerLink>, LocalStorage>) -> Self {
        let (view, window) = (RwSignal::new(View::default()), RwSignal::new(Arc::new(Window::default())));
        let (position, height) = (RwSignal::new(0.0_f64), RwSignal::new(40.0_f64));
        let search = Memo::new(move |_| view.read().search.clone());
        let on_screen = Memo::new(move |_| {
            let (window, count) = (window.read(), height.get().ceil() as u32 + 1);
            let end = window.first + window.rows.len() as u32;
            let last_start = if end == window.total_rows { end.saturating_sub(1) } else { end.saturating_sub(count) };
            let start = (position.get() as u32).min(last_start).max(window.first);
            start..end.min(start + count)
        });
        Self {
            link,
            tickets: StoredValue::new(Tickets::default()),
            view,
            needle: Memo::new_with_compare(move |_| Ok(Needle::parse(&search.read())?.map(Arc::new)), |_, _| true),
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

    /// Starts on a newly opened log.
    pub(super) fn begin(self, keep_view: bool) {
        let top = self.top_row().filter(|_| keep_view).map_or(Place::Index(0), |row| Place::Key(row.key));
        if !keep_view {
            self.view.set(View::default());
            self.window.set(Arc::default());
            self.position.set(0.0);
            self.cursor.set(None);
        }
        self.hits.set(None);
        self.detail.set(None);
        self.tickets.write_value().marks = vec!["logpleat:first-rows"];
        self.move_to(top, Landing::At(0.0));
    }

    /// Lays the log out again now that it has sections and folds, without moving what is being read.
    pub(super) fn analysed(self) {
        self.tickets.write_value().marks.push("logpleat:analysed");
        if self.tickets.read_value().move_to.is_some() {
            return;
        }
        match self.top_row().filter(|_| self.position.get_untracked() > 0.0) {
            Some(top) => self.move_to(Place::Reveal(top.key), Landing::At(0.0)),
            None => self.move_to(Place::Index(0), Landing::At(0.0)),
        }
    }

    fn send(self, request: &Request) {
        self.link.with_value(|link| link.iter().for_each(|link| link.send(request)));
    }

    fn request(self, place: Place) -> u32 {
        self.tickets.write_value().last += 1;
        let (ticket, reach) = (self.tickets.read_value().last, self.height.get_untracked() as u32 + SPARE_ROWS);
        self.send(&Request::Rows(RowsRequest { ticket, view: self.view.get_untracked(), place, reach }));
        ticket
    }

    fn move_to(self, place: Place, landing: Landing) {
        let ticket = self.request(place);
        let mut tickets = self.tickets.write_value();
        let may_wait = matches!(place, Place::HitFrom(_) | Place::HitBefore(_));
        (tickets.oldest_valid, tickets.move_to, tickets.fetching) = (ticket, Some((ticket, landing, may_wait)), None);
    }

    /// Fetches the rows at the current position again.
    pub(super) fn refresh(self) {
        if self.tickets.read_value().move_to.is_none_or(|(.., may_wait)| may_wait) {
            let row = self.position.get_untracked() as u32;
            self.request(Place::Index(row));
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

    pub(super) fn receive_rows(self, ticket: u32, window: Window) {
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
        if !window.opened.is_empty() {
            self.view.update(|view| window.opened.iter().for_each(|&key| view.folds.set_open(key, true)));
        }
        let (target, mut position) = (f64::from(window.target), self.position.get_untracked());
        match landing {
            Some(Landing::At(below_top)) => position = target - below_top,
            Some(Landing::InSight) if window.arrived.is_some() => {
                let height = self.height.get_untracked();
                let row = window.row(window.target);
                // Sticky headers cover the first rows.
                let clear_from = position + row.map_or(0.0, |row| f64::from(row.depth));
                if !(clear_from..position + height - 1.0).contains(&target) {
                    position = target - (height / 3.0).floor();
                }
                self.set_cursor(row.map(|row| row.key));
                self.hit_number.set(window.hit_number);
            }
            _ => {}
        }
        self.window.set(Arc::new(window));
        self.scroll_to(position);
        marks.into_iter().for_each(dom::mark_when_drawn);
    }

    pub(super) fn receive_hits(self, hits: Hits) {
        if hits.search == self.view.read_untracked().search {
            self.hits.set(Some(hits));
            self.refresh();
        }
    }

    pub(super) fn receive_detail(self, detail: LineDetail) {
        if self.cursor.get_untracked().is_some_and(|cursor| cursor.line == detail.line) {
            self.detail.set(Some(Arc::new(detail)));
        }
    }

    pub fn last_position(self) -> f64 {
        (f64::from(self.window.read().total_rows) - self.height.get()).max(0.0)
    }

    pub fn scroll_to(self, position: f64) {
        self.position.set(position.clamp(0.0, untrack(|| self.last_position())));
        self.fetch_if_low();
    }

    fn top_row(self) -> Option<Row> {
        self.window.read_untracked().row(self.on_screen.get_untracked().start).cloned()
    }

    /// The cursor's row index, if it is on screen.
    pub fn cursor_index(self) -> Option<u32> {
        let (window, cursor) = (self.window.read(), self.cursor.get()?);
        self.on_screen.get().find(|&index| window.row(index).is_some_and(|row| row.key == cursor))
    }

    /// Changes the view, holding the cursor's row still, or else the top row.
    fn change(self, edit: impl FnOnce(&mut View)) {
        let held = untrack(|| self.cursor_index()).unwrap_or(self.on_screen.get_untracked().start);
        let place = match self.window.read_untracked().row(held) {
            Some(row) if held > 0 => Place::Key(row.key),
            _ => Place::Index(0),
        };
        self.view.update(edit);
        self.move_to(place, Landing::At(f64::from(held) - self.position.get_untracked()));
    }

    pub fn filter(self, edit: impl FnOnce(&mut Filter)) {
        self.hit_number.set(None);
        self.change(|view| edit(&mut view.filter));
    }

    pub fn set_raw(self, raw: bool) {
        self.change(|view| view.raw = raw);
    }

    pub fn fold_all(self, default: FoldDefault) {
        self.change(|view| view.folds = Folds::all(default));
    }

    /// Opens or closes a section or a fold, or shows or hides a line's details.
    pub fn activate(self, row: &Row) {
        let open = match &row.body {
            RowBody::Section { section, open, .. } if section.has_body() => *open,
            RowBody::Fold(fold) => fold.open,
            _ => {
                let is_shown = self.detail.read_untracked().as_ref().is_some_and(|detail| detail.line == row.key.line);
                self.cursor.set(Some(row.key));
                return if is_shown { self.detail.set(None) } else { self.send(&Request::Detail(row.key.line)) };
            }
        };
        self.set_cursor(Some(row.key));
        // A header that was stuck to the top stays where it was drawn.
        let index = untrack(|| self.cursor_index()).map_or(0.0, f64::from);
        let below_top = (index - self.position.get_untracked()).max(f64::from(row.depth));
        self.view.update(|view| view.folds.set_open(row.key, !open));
        self.move_to(Place::Key(row.key), Landing::At(below_top));
    }

    /// The details, if they are shown, follow it.
    fn set_cursor(self, key: Option<RowKey>) {
        self.cursor.set(key);
        match key.filter(|key| *key == RowKey::line(key.line) && self.detail.read_untracked().is_some()) {
            Some(key) => self.send(&Request::Detail(key.line)),
            None => self.detail.set(None),
        }
    }

    pub fn move_cursor(self, rows: i32) {
        let (top, height) = (self.position.get_untracked(), self.height.get_untracked());
        let index =
            untrack(|| self.cursor_index()).map_or(top.ceil() as u32, |index| index.saturating_add_signed(rows));
        let Some(row) = self.window.read_untracked().row(index).cloned() else { return };
        self.set_cursor(Some(row.key));
        self.scroll_to(top.max(f64::from(index) + 1.0 - height).min(f64::from(index) - f64::from(row.depth)));
    }

    pub fn reveal_line(self, line: LineNo) {
        self.move_to(Place::Reveal(RowKey::line(line)), Landing::InSight);
    }

    /// Opens a section and brings its header to the top.
    pub fn reveal_section(self, key: RowKey) {
        self.view.update(|view| view.folds.set_open(key, true));
        self.set_cursor(Some(key));
        self.move_to(Place::Reveal(key), Landing::At(key.rank.into()));
    }

    /// Searches from the cursor, or else from the top of the screen.
    pub fn search(self, search: String) {
        self.hits.set(None);
        self.hit_number.set(None);
        self.view.update(|view| view.search = search);
        self.move_to(Place::HitFrom(self.search_origin()), Landing::InSight);
    }

    pub fn next_hit(self, forward: bool) {
        let (line, is_on_hit) = (
            self.search_origin(),
            self.hit_number.get_untracked().is_some() && untrack(|| self.cursor_index()).is_some(),
        );
        self.move_to(
            if forward { Place::HitFrom(line + u32::from(is_on_hit)) } else { Place::HitBefore(line) },
            Landing::InSight,
        );
    }

    fn search_origin(self) -> LineNo {
        let cursor = untrack(|| self.cursor_index()).and(self.cursor.get_untracked());
        cursor.or(self.top_row().map(|row| row.key)).map_or(1, |key| key.line)
    }
}

//! What the reader can do in the log pane.

use leptos::prelude::*;
use logpleat_model::{Filter, FoldDefault, Folds, LineNo, Place, Request, Row, RowBody, RowKey, Section, View};

use super::{Pane, fetching::Landing};

impl Pane {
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

    fn jump(self) {
        *self.jumps.write() += 1;
    }

    /// Selects a row's lines, or those from the selection to it. Selecting the selection again clears it.
    pub fn select(self, row: &Row, extend: bool) {
        self.jump();
        self.view.update(|view| {
            let lines = (row.key.line, row.end);
            view.selection = match view.selection {
                Some((start, _)) if extend && start <= lines.0 => Some((start, lines.1)),
                Some((_, end)) if extend => Some((lines.0, end.max(lines.1))),
                selected => Some(lines).filter(|&lines| selected != Some(lines)),
            };
        });
    }

    pub fn filter(self, edit: impl FnOnce(&mut Filter)) {
        self.jump();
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
            RowBody::Gap { .. } => return,
            _ => {
                let is_shown = self.detail.read_untracked().as_ref().is_some_and(|detail| detail.line == row.key.line);
                self.cursor.set(Some(row.key));
                return if is_shown { self.detail.set(None) } else { self.line.send(&Request::Detail(row.key.line)) };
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
    pub(super) fn set_cursor(self, key: Option<RowKey>) {
        self.cursor.set(key);
        match key.filter(|key| *key == RowKey::line(key.line) && self.detail.read_untracked().is_some()) {
            Some(key) => self.line.send(&Request::Detail(key.line)),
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
        self.jump();
        self.move_to(Place::Reveal(RowKey::line(line)), Landing::InSight);
    }

    /// A failed section goes to the line that says so.
    pub fn go_to_section(self, section: &Section) {
        match section.focus.filter(|&focus| focus > section.start + self.height.get_untracked() as u32 / 2) {
            Some(line) => {
                self.jump();
                self.move_to(Place::Reveal(RowKey::line(line)), Landing::Featured);
            }
            None => self.reveal_section(section.key()),
        }
    }

    /// Opens a section and brings its header to the top.
    pub fn reveal_section(self, key: RowKey) {
        self.jump();
        self.view.update(|view| view.folds.set_open(key, true));
        self.set_cursor(Some(key));
        self.move_to(Place::Reveal(key), Landing::At(key.rank.into()));
    }

    /// Searches from the cursor, or else from the top of the screen.
    pub fn search(self, search: String) {
        // One search is one step back, however many keys and hits it takes.
        if self.view.read_untracked().search.is_empty() {
            self.jump();
        }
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

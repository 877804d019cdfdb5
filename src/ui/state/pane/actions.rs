//! The user's actions in the log pane: filtering, folding and copying.

use leptos::prelude::*;
use logpleat_model::{Filter, FoldDefault, Folds, Request, Row, RowBody, RowKey, RowTarget, TimeMode, View};

use super::{Pane, fetching::ScrollTarget};

use crate::clipboard::PendingCopy;

const EXPANDED_LINES: u32 = 5;

impl Pane {
    /// Changes the view, holding the cursor's row still, or else the top row.
    pub fn change(self, edit: impl FnOnce(&mut View)) {
        let anchor = untrack(|| self.cursor_index()).unwrap_or(self.on_screen.get_untracked().start);
        let row_target = match self.window.read_untracked().row(anchor) {
            Some(row) if anchor > 0 => RowTarget::Key(row.key),
            _ => RowTarget::Index(0),
        };
        self.view.update(edit);
        self.move_to(row_target, ScrollTarget::BelowTop(f64::from(anchor) - self.position.get_untracked()));
    }

    /// Makes the next change of the view a step that Back undoes.
    pub fn add_history_step(self) {
        *self.history_steps.write() += 1;
    }

    pub fn filter(self, edit: impl FnOnce(&mut Filter)) {
        self.refilter(|view| edit(&mut view.filter));
    }

    /// Changes which lines are shown, as a step that Back undoes.
    pub fn refilter(self, edit: impl FnOnce(&mut View)) {
        self.add_history_step();
        self.hit_number.set(None);
        self.change(|view| {
            let had_queries = !view.filter.queries.is_empty();
            view.expanded.clear();
            edit(view);
            // The time since the previous row is of a followed id, and ends with it.
            if had_queries && !view.is_filtered() && view.times == TimeMode::FromPrevious {
                view.times = TimeMode::default();
            }
        });
    }

    /// Shows some of the lines that a query hides around a row.
    pub fn expand(self, row: &Row, is_above_only: bool) {
        let (line, hidden) = (row.key.line, row.hidden_above);
        self.cursor.set(Some(row.key));
        self.change(|view| {
            view.expanded.insert((
                line.saturating_sub(EXPANDED_LINES).max(1),
                if is_above_only { line } else { row.end + EXPANDED_LINES },
            ));
            if is_above_only && hidden < line - 1 {
                view.expanded.insert((line - hidden, line.min(line - hidden + EXPANDED_LINES - 1)));
            }
        });
    }

    pub fn toggle_column(self, key: &str) {
        self.change(|view| match view.columns.iter().position(|known| known == key) {
            Some(at) => _ = view.columns.remove(at),
            None => view.columns.push(key.to_owned()),
        });
    }

    /// Handles Escape: closes the details, or else clears the selection, or else the search.
    pub fn back_out(self) {
        match (self.detail.get_untracked(), self.view.with_untracked(|view| view.selection)) {
            (Some(_), _) => self.detail.set(None),
            (_, Some(_)) => self.view.write().selection = None,
            _ => self.search(String::new()),
        }
    }

    pub fn copy_lines(self) {
        let selection = self.view.read_untracked().selection;
        let cursor_lines = self.cursor_row().map(|row| (row.key.line, row.end));
        if let Some((start, end)) = selection.or(cursor_lines).or(self.selected_lines()) {
            self.start_copy(Request::Text(start, end));
        }
    }

    /// Copies the text that the worker gives for `request`.
    pub(in crate::state) fn start_copy(self, request: Request) {
        self.pending_copy.set_value(Some(PendingCopy::start()));
        self.worker.send(request);
    }

    pub fn announce_copy(self, is_copied: bool) {
        self.announce(if is_copied { "Copied" } else { "The browser refused the clipboard" }.to_owned());
    }

    /// Shows a short message in the toolbar for three seconds.
    pub fn announce(self, text: String) {
        self.announcement.set(Some(text.clone()));
        let clear = move || _ = self.announcement.write().take_if(|shown| *shown == text);
        crate::dom::after(std::time::Duration::from_secs(3), clear);
    }

    pub fn cursor_row(self) -> Option<Row> {
        untrack(|| self.window.read().row(self.cursor_index()?).cloned())
    }

    pub fn toggle_all_folds(self) {
        let is_unfolded = self.view.read_untracked().folds.default == FoldDefault::AllOpen;
        self.fold_all(if is_unfolded { FoldDefault::Suggested } else { FoldDefault::AllOpen });
    }

    /// Opens or closes the cursor's row. Closing a row that is not open closes the section or fold around it.
    pub fn set_open(self, open: bool) {
        let (window, Some(at)) = (self.window.get_untracked(), untrack(|| self.cursor_index())) else { return };
        let is_open_around =
            |outer: &&Row| outer.is_open() == Some(true) && window.row(at).is_some_and(|row| row.key.line <= outer.end);
        let around = window.above.iter().chain(&window.rows[..=(at - window.first) as usize]).rfind(is_open_around);
        let row = if open { window.row(at).filter(|row| row.is_open() == Some(false)) } else { around };
        if let Some(row) = row {
            self.activate(row);
        }
    }

    pub fn fold_all(self, default: FoldDefault) {
        self.change(|view| view.folds = Folds::all(default));
    }

    /// Opens or closes a section or a fold, or shows or hides a line's details.
    pub fn activate(self, row: &Row) {
        let open = match (row.is_open(), &row.body) {
            (Some(open), _) => open,
            (_, RowBody::Gap { .. }) => return,
            (_, RowBody::Pattern(part)) => return self.reveal_line(part.line),
            _ => {
                let is_shown = self.detail.read_untracked().as_ref().is_some_and(|detail| detail.line == row.key.line);
                self.cursor.set(Some(row.key));
                return if is_shown { self.detail.set(None) } else { self.worker.send(Request::Detail(row.key.line)) };
            }
        };
        self.set_cursor(Some(row.key));
        // A sticky header stays where it was drawn.
        let index = untrack(|| self.cursor_index()).map_or(0.0, f64::from);
        let below_top = (index - self.position.get_untracked()).max(f64::from(row.depth));
        self.view.update(|view| view.folds.set_open(row.key, !open));
        self.move_to(RowTarget::Key(row.key), ScrollTarget::BelowTop(below_top));
    }

    /// Moves the cursor. If the details are shown, they follow it.
    pub(super) fn set_cursor(self, key: Option<RowKey>) {
        self.cursor.set(key);
        match key.filter(|key| *key == RowKey::line(key.line) && self.detail.read_untracked().is_some()) {
            Some(key) => self.worker.send(Request::Detail(key.line)),
            None => self.detail.set(None),
        }
    }
}

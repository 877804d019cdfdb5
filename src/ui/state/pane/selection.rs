//! Selects lines. As in an editor, every way to extend a selection starts from one anchor.

use leptos::prelude::*;
use logpleat_model::{LineNo, Row};

use super::Pane;

impl Pane {
    /// Selects a row's lines, or those from the anchor to it. Selecting the selection again clears it.
    pub fn select(self, row: &Row, extend: bool) {
        self.add_history_step();
        let lines = (row.key.line, row.end);
        if extend {
            self.select_to(lines);
        } else {
            self.anchor.set_value(Some(lines));
            self.view.update(|view| view.selection = Some(lines).filter(|&lines| view.selection != Some(lines)));
        }
        self.set_cursor(Some(row.key));
    }

    /// Moves the cursor, and selects from the anchor to it.
    pub fn extend_selection(self, rows: i32) {
        if self.cursor_row().is_none() {
            self.move_cursor(rows.signum());
            if rows.abs() == 1 {
                return;
            }
        }
        let anchor = self.current_anchor();
        self.move_cursor(rows);
        if let Some((anchor, row)) = anchor.zip(self.cursor_row()) {
            self.select_between(anchor, (row.key.line, row.own_end()));
        }
    }

    /// Selects from the anchor to these lines.
    pub fn select_to(self, lines: (LineNo, LineNo)) {
        self.select_between(self.current_anchor().unwrap_or(lines), lines);
    }

    pub fn select_between(self, anchor: (LineNo, LineNo), lines: (LineNo, LineNo)) {
        self.anchor.set_value(Some(anchor));
        let selection = Some((anchor.0.min(lines.0), anchor.1.max(lines.1)));
        if self.view.read_untracked().selection != selection {
            self.view.write().selection = selection;
        }
    }

    /// The selection, or else the cursor's line.
    pub fn selected_lines(self) -> Option<(LineNo, LineNo)> {
        self.view.read_untracked().selection.or(self.cursor.get_untracked().map(|key| (key.line, key.line)))
    }

    /// Where the selection began. With no selection, it would begin at the cursor.
    fn current_anchor(self) -> Option<(LineNo, LineNo)> {
        match self.view.read_untracked().selection {
            Some((start, end)) => {
                self.anchor.get_value().filter(|anchor| anchor.0 == start || anchor.1 == end).or(Some((start, start)))
            }
            None => self.cursor_row().map(|row| (row.key.line, row.own_end())).or(self.selected_lines()),
        }
    }
}

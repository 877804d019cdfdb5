//! Moves through the log by row, line, time, section, search hit and error.

use leptos::prelude::*;
use logpleat_model::{LineNo, Pipeline, Row, RowKey, RowTarget, Section, TimeSpec};

use super::{MAX_STICKY_HEADERS, Pane, fetching::ScrollTarget};
use crate::dom;

impl Pane {
    pub fn move_cursor(self, rows: i32) {
        let (top, height) = (self.position.get_untracked(), self.height.get_untracked());
        // A cursor that is off screen enters at the top when moving down, and at the bottom when moving up.
        let last = ((top + height) as u32).min(self.on_screen.get_untracked().end).saturating_sub(1);
        let entry = if rows < 0 && top > 0.0 { last } else { top.ceil() as u32 };
        let index = untrack(|| self.cursor_index()).map_or(entry, |index| index.saturating_add_signed(rows));
        let index = index.min(self.window.read_untracked().total_rows.saturating_sub(1));
        let Some(row) = self.window.read_untracked().row(index).cloned() else { return };
        self.set_cursor(Some(row.key));
        self.scroll_to(top.max(f64::from(index) + 1.0 - height).min(f64::from(index) - f64::from(row.depth)));
    }

    /// Goes to exactly this line. If a filter hides it, or it is a marker with no row, it is given a row.
    pub fn show_line(self, line: LineNo) {
        self.reveal_line(line);
        self.requests.write_value().exact_line = Some(line);
    }

    /// Goes to the nearest line that has a row.
    pub fn reveal_line(self, line: LineNo) {
        self.add_history_step();
        dom::scroll_rows_into_view();
        self.move_to(RowTarget::Reveal(RowKey::line(line)), ScrollTarget::Visible);
    }

    /// Goes to a section's header, or to its failure line if that is far below the header.
    pub fn go_to_section(self, section: &Section) {
        dom::scroll_rows_into_view();
        match section.failure_line.filter(|&line| line > section.start + self.height.get_untracked() as u32 / 2) {
            Some(line) => {
                self.add_history_step();
                self.move_to(RowTarget::Reveal(RowKey::line(line)), ScrollTarget::WithContext);
            }
            None => self.reveal_section(section.key()),
        }
    }

    /// Opens a section and brings its header to the top.
    pub fn reveal_section(self, key: RowKey) {
        self.add_history_step();
        self.view.update(|view| view.folds.set_open(key, true));
        self.set_cursor(Some(key));
        self.move_to(RowTarget::Reveal(key), ScrollTarget::BelowTop(key.rank.into()));
    }

    /// Searches from the cursor, or else from the top of the screen.
    pub fn search(self, search: String) {
        // One search is one step back, however many keys and hits it takes.
        if self.view.read_untracked().search.is_empty() {
            self.add_history_step();
        }
        self.hits.set(None);
        self.hit_number.set(None);
        if self.view.with_untracked(|view| view.is_filtering || view.pipeline().is_some())
            || Pipeline::split(&search).1.is_some()
        {
            return self.change(|view| (view.search, view.expanded) = (search, Default::default()));
        }
        self.view.update(|view| view.search = search);
        self.move_to(RowTarget::HitFrom(self.search_origin()), ScrollTarget::Visible);
    }

    pub fn next_hit(self, forward: bool) {
        let (line, is_on_hit) = (
            self.search_origin(),
            self.hit_number.get_untracked().is_some() && untrack(|| self.cursor_index()).is_some(),
        );
        self.move_to(
            if forward { RowTarget::HitFrom(line + u32::from(is_on_hit)) } else { RowTarget::HitBefore(line) },
            ScrollTarget::Visible,
        );
    }

    pub fn next_error(self, forward: bool) {
        let (line, is_on_it) = (self.search_origin(), self.cursor_row().is_some());
        self.move_to(
            if forward { RowTarget::ErrorFrom(line + u32::from(is_on_it)) } else { RowTarget::ErrorBefore(line) },
            ScrollTarget::Visible,
        );
    }

    /// Goes to the next or previous of `sections`.
    pub fn next_section<'a>(self, mut sections: impl DoubleEndedIterator<Item = &'a Section>, forward: bool) {
        let here = self.cursor_row().map_or(RowKey { line: self.search_origin() - 1, rank: u8::MAX }, |row| row.key);
        let next = if forward {
            sections.find(|section| section.key() > here)
        } else {
            sections.rfind(|section| section.key() < here)
        };
        match next {
            Some(section) => self.move_to(RowTarget::Reveal(section.key()), ScrollTarget::Visible),
            None => self.announce("No more sections that way".to_owned()),
        }
    }

    pub fn go_to_time(self, time: TimeSpec) {
        self.add_history_step();
        self.move_to(RowTarget::Time(time), ScrollTarget::Visible);
    }

    /// The headers to stick to the top: for each depth, that of the section around the row that it would cover.
    pub fn sticky_headers(self) -> Vec<Row> {
        let (window, top) = (self.window.read(), self.on_screen.read().start);
        let first_whole = top + u32::from(self.position.get() > f64::from(top));
        let mut stuck: Vec<&Row> = Vec::new();
        for slot in 0..MAX_STICKY_HEADERS {
            let headers = window.headers_of(first_whole + u32::from(slot));
            let is_same_branch = headers.iter().zip(&stuck).all(|(one, other)| one.key == other.key);
            match headers.get(usize::from(slot)) {
                Some(header) if is_same_branch => stuck.push(header),
                _ => break,
            }
        }
        stuck.into_iter().cloned().collect()
    }

    fn search_origin(self) -> LineNo {
        let cursor = untrack(|| self.cursor_index()).and(self.cursor.get_untracked());
        cursor.or(self.top_row().map(|row| row.key)).map_or(1, |key| key.line)
    }
}

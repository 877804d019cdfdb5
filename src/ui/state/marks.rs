//! Adds and removes the user's marks and notes. They live in the pane's view, with a copy in the browser's storage.

use leptos::prelude::*;
use logpleat_model::{Fingerprint, LineNo, Mark, View, sort_with};

use super::{BrowserStorage, LogState, Pane, PanelLayout, Prompt};

#[derive(Clone, Copy)]
pub struct MarkEditor {
    pub(super) log: LogState,
    pub(super) pane: Pane,
    pub(super) layout: PanelLayout,
    pub(super) storage: BrowserStorage,
}

impl MarkEditor {
    /// A mark with a note opens for editing instead, so that one key press cannot delete a note.
    pub fn toggle(self, (start, end): (LineNo, LineNo)) {
        match self.existing(start, end) {
            None => self.save(Mark { start, end, note: String::new() }),
            Some(mark) if mark.note.is_empty() => self.remove(&mark),
            Some(mark) => self.layout.prompt.set(Some(Prompt::Note(mark))),
        }
    }

    pub fn prompt_for_note(self, (start, end): (LineNo, LineNo)) {
        let mark = self.existing(start, end).unwrap_or(Mark { start, end, note: String::new() });
        self.layout.prompt.set(Some(Prompt::Note(mark)));
    }

    /// Replaces any mark on exactly the same lines.
    pub fn save(self, mark: Mark) {
        self.edit(|marks| {
            marks.retain(|known| (known.start, known.end) != (mark.start, mark.end));
            marks.push(mark);
        });
    }

    pub fn remove(self, mark: &Mark) {
        self.edit(|marks| marks.retain(|known| known != mark));
    }

    /// Returns the view with the user's stored marks. A link adds its own to them, and a step in the history does not,
    /// because it may be older than the removal of a mark.
    pub(super) fn add_stored(self, mut view: View, log: &Fingerprint, is_from_history: bool) -> View {
        let (stored, linked) = (self.storage.marks(log), std::mem::take(&mut view.marks));
        let linked = if is_from_history && stored.is_some() { Vec::new() } else { linked };
        view.marks = combine(stored.unwrap_or_default(), &linked);
        if !linked.is_empty() {
            self.storage.save_marks(log, &view.marks);
        }
        view
    }

    /// Shows the marks that another tab has stored for the open log.
    pub(super) fn load(self) {
        let stored = self.log.current.get_untracked().and_then(|log| self.storage.marks(&log.fingerprint));
        if let Some(stored) = stored.filter(|stored| *stored != self.pane.view.read_untracked().marks) {
            self.pane.change(|view| view.marks = stored);
        }
    }

    fn existing(self, start: LineNo, end: LineNo) -> Option<Mark> {
        find_mark(&self.pane.view.read_untracked().marks, start, end).cloned()
    }

    fn edit(self, edit: impl FnOnce(&mut Vec<Mark>)) {
        self.load();
        self.pane.change(|view| {
            edit(&mut view.marks);
            sort_with(&mut view.marks, Ord::cmp);
        });
        if let Some(log) = self.log.current.get_untracked() {
            self.storage.save_marks(&log.fingerprint, &self.pane.view.read_untracked().marks);
        }
    }
}

/// The user's own note on a range wins over a link's.
fn combine(mut own: Vec<Mark>, linked: &[Mark]) -> Vec<Mark> {
    let is_new = |mark: &&Mark| own.iter().all(|known| (known.start, known.end) != (mark.start, mark.end));
    own.extend(linked.iter().filter(is_new).cloned().collect::<Vec<_>>());
    sort_with(&mut own, Ord::cmp);
    own
}

/// A single line finds any mark that covers it. A range finds only a mark on exactly those lines.
fn find_mark(marks: &[Mark], start: LineNo, end: LineNo) -> Option<&Mark> {
    marks.iter().find(|mark| mark.touches(start, end) && (start == end || (mark.start, mark.end) == (start, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_finds_the_mark_around_it_but_a_range_must_match_exactly() {
        let marks = [Mark { start: 5, end: 9, note: String::new() }];
        let is_found = |(start, end)| find_mark(&marks, start, end).is_some();
        assert_eq!([(7, 7), (5, 9), (6, 8), (4, 10), (10, 10)].map(is_found), [true, true, false, false, false]);
    }
}

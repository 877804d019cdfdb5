//! Adds and removes the user's marks and notes. The storage holds them, and the pane's view shows them.

use leptos::prelude::*;
use logpleat_model::{LineNo, Mark, View};

use super::{BrowserStorage, LogState, Pane, PanelLayout, Prompt, notes::Notes, storage::Item};

pub(super) fn item(key: &str) -> Item {
    BrowserStorage::item_of_log("marks", key)
}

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
            None => self.edit(move |notes| notes.add(&Mark::new(start, end))),
            Some(mark) if mark.note.is_empty() => self.remove(mark),
            Some(mark) => self.edit_note(mark),
        }
    }

    pub fn prompt_for_note(self, (start, end): (LineNo, LineNo)) {
        self.edit_note(self.existing(start, end).unwrap_or(Mark::new(start, end)));
    }

    pub fn edit_note(self, mark: Mark) {
        self.layout.prompt.set(Some(Prompt::Note(mark)));
    }

    /// Gives `mark` this note, and leaves other notes on the same lines alone.
    pub fn save(self, mark: Mark, note: String) {
        self.edit(move |notes| {
            if note != mark.note {
                notes.remove(&mark);
            }
            notes.add(&Mark { note: note.clone(), ..mark });
        });
    }

    pub fn remove(self, mark: Mark) {
        self.edit(move |notes| notes.remove(&mark));
    }

    pub fn set_cause(self, lines: (LineNo, LineNo)) {
        self.layout.hides_side.set(false);
        self.layout.open_finding.set(None);
        self.edit(move |notes| notes.set_cause(lines));
    }

    pub fn unset_cause(self, cause: Mark) {
        self.edit(move |notes| notes.unset_cause(&cause));
    }

    /// Whether a cause came in a link, and so is not the user's own.
    pub fn was_received(self, cause: &Mark) -> bool {
        self.item().is_some_and(|item| self.storage.read::<Notes>(&item).was_received(cause))
    }

    /// Adds the marks of a link's view to those of the open log. Returns the view with them all.
    pub fn add_linked(self, mut view: View) -> View {
        let Some(item) = untrack(|| self.item()) else { return view };
        let linked = std::mem::take(&mut view.marks);
        self.storage.edit(item.clone(), move |notes: &mut Notes| notes.add_linked(&linked));
        View { marks: untrack(|| self.storage.read::<Notes>(&item)).marks, ..view }
    }

    /// Shows the open log's stored marks. In an effect, it follows what other tabs store and forget.
    pub(super) fn load(self) {
        let Some(item) = self.item() else { return };
        let stored = self.storage.read::<Notes>(&item).marks;
        if stored != self.pane.view.read_untracked().marks {
            untrack(|| self.pane.change(|view| view.marks = stored));
        }
    }

    /// Whether the open log has stored marks that are damaged or from a later release.
    pub fn has_unreadable(self) -> bool {
        self.item().is_some_and(|item| self.storage.has_unreadable::<Notes>(&item))
    }

    fn item(self) -> Option<Item> {
        self.log.current.read().as_ref().map(|log| item(&log.key))
    }

    fn existing(self, start: LineNo, end: LineNo) -> Option<Mark> {
        find_mark(&self.pane.view.read_untracked().marks, start, end).cloned()
    }

    fn edit(self, edit: impl Fn(&mut Notes) + 'static) {
        if let Some(item) = untrack(|| self.item()) {
            self.storage.edit_or_warn(item, edit);
            untrack(|| self.load());
        }
    }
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
        let marks = [Mark::new(5, 9)];
        let is_found = |(start, end)| find_mark(&marks, start, end).is_some();
        assert_eq!([(7, 7), (5, 9), (6, 8), (4, 10), (10, 10)].map(is_found), [true, true, false, false, false]);
    }
}

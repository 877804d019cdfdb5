//! The reader's marks and notes.

use leptos::prelude::*;
use logpleat_model::{LineNo, Mark};

use super::{Prompt, Session};

impl Session {
    fn edit_marks(self, edit: impl FnOnce(&mut Vec<Mark>)) {
        self.pane.change(|view| {
            edit(&mut view.marks);
            view.marks.sort();
        });
        if let Some(log) = self.log.get_untracked() {
            self.storage.save_marks(&log.fingerprint, &self.pane.view.read_untracked().marks);
        }
    }

    /// The mark that lies on some of these lines, or else a new one on all.
    fn mark_at(self, (start, end): (LineNo, LineNo)) -> (Mark, bool) {
        let known = self
            .pane
            .view
            .read_untracked()
            .marks
            .iter()
            .find(|mark| mark.touches(start, end) && (start == end || (mark.start, mark.end) == (start, end)))
            .cloned();
        (known.clone().unwrap_or(Mark { start, end, note: String::new() }), known.is_some())
    }

    /// A note is never dropped by one key.
    pub fn toggle_mark(self, lines: (LineNo, LineNo)) {
        match self.mark_at(lines) {
            (mark, false) => self.save_mark(mark),
            (mark, true) if mark.note.is_empty() => self.remove_mark(&mark),
            (mark, true) => self.layout.prompt.set(Some(Prompt::Note(mark))),
        }
    }

    pub fn ask_for_note(self, lines: (LineNo, LineNo)) {
        self.layout.prompt.set(Some(Prompt::Note(self.mark_at(lines).0)));
    }

    pub fn save_mark(self, mark: Mark) {
        self.edit_marks(|marks| {
            marks.retain(|known| (known.start, known.end) != (mark.start, mark.end));
            marks.push(mark);
        });
    }

    pub fn remove_mark(self, mark: &Mark) {
        self.edit_marks(|marks| marks.retain(|known| known != mark));
    }

    pub fn forget_stored(self) {
        self.pane.change(|view| view.marks.clear());
        self.storage.forget();
        self.tell("All marks, past queries and settings are gone from this browser.".to_owned());
    }
}

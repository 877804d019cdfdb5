//! Dismisses findings, and brings them back.

use leptos::prelude::*;

use super::Session;

impl Session {
    pub fn dismiss(self, index: usize) {
        let overview = self.log.overview.get_untracked().unwrap_or_default();
        if let Some(finding) = overview.findings.get(index) {
            self.pane.add_history_step();
            self.pane.change(|view| view.dismiss(&finding.template));
        }
    }

    /// Undoes the last dismissal.
    pub fn undo_dismissal(self) {
        self.pane.add_history_step();
        self.pane.change(|view| _ = view.dismissed.pop());
    }
}

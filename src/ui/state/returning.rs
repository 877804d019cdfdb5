//! Writes and restores the parts of a history entry that go with the log: its bundle and its good run.

use leptos::prelude::*;

use super::{HistoryEntry, Session};

impl Session {
    /// The entry for what is shown now.
    pub fn history_entry(self) -> HistoryEntry {
        let (log, is_saved) = (self.log.current.get(), self.storage.is_all_saved());
        HistoryEntry {
            fragment: None,
            name: log.as_ref().map(|log| log.name.clone()).unwrap_or_default(),
            key: log.filter(|_| is_saved).map(|log| log.key.clone()),
            masks: if is_saved { Default::default() } else { self.sharing.own_masks() },
            log: self.loader.reload_copy.get(),
            good_run: self.comparison.reload_copy.get(),
            bundle: self.bundle.reload_copy.get(),
            shows_files: self.bundle.is_shown.get(),
            picks: self.bundle.opened_picks.get(),
        }
    }

    pub(super) fn restore_beside_log(self, entry: HistoryEntry) {
        if let Some(copy) = entry.good_run {
            self.comparison.restore(copy);
        }
        if let Some(copy) = entry.bundle {
            self.bundle_loader.restore(copy, entry.shows_files);
            self.bundle.opened_picks.set(entry.picks);
        }
    }

    /// Shows the files of the bundle of the entry that the user has returned to, if it has one.
    pub fn restore_file_list(self) {
        if let Some(copy) = self.loader.returned_to.get_value().and_then(|entry| entry.bundle) {
            self.bundle_loader.restore(copy, true);
        }
    }
}

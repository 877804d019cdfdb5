//! Deletes what is stored, and sets what may be.

use logpleat_model::{Origin, RecentLog};
use wasm_bindgen_futures::spawn_local;

use super::{Session, content_store, growth, marks, past_queries, sharing::OwnMasks};
use crate::site;

impl Session {
    /// Deletes a log with its view, marks and masks.
    pub fn forget(self, log: &RecentLog) {
        self.recent.remove(log.hash.clone());
        self.loader.forget(|known| known.fingerprint.hash == log.hash);
        self.forget_items_of(&log.hash);
        if let Origin::Url { address, .. } = &log.link.origin {
            growth::Versions::of(self.storage, address).keys().for_each(|key| self.forget_items_of(key));
            self.storage.remove(growth::item(address));
        }
        // An encrypted copy does not tell which log it holds.
        if log.is_composed || site::shares_origin() {
            self.copies.clear();
        }
    }

    fn forget_items_of(self, key: &str) {
        [marks::item(key), OwnMasks::item(key), past_queries::item(key)]
            .into_iter()
            .for_each(|item| self.storage.remove(item));
    }

    /// Deletes all that is stored, and says so.
    pub fn forget_everything(self) {
        self.delete_everything();
        self.notices.show("All logs, marks, masks, filter sets, past queries and settings are forgotten.".to_owned());
    }

    fn delete_everything(self) {
        self.storage.clear();
        self.loader.forget(|_| true);
        self.copies.clear();
        spawn_local(async { _ = content_store::clear().await });
    }

    pub fn set_keeps_nothing(self, is_on: bool) {
        self.storage.set_keeps_nothing(is_on);
        if is_on {
            self.delete_everything();
        }
    }

    /// Switching this off deletes the logs and queries that other pages could read.
    pub fn set_keeps_recent(self, is_on: bool) {
        self.storage.set_keeps_recent(is_on);
        if !is_on {
            self.recent.clear();
            self.storage.change(|settings| settings.history.clear());
        }
    }
}

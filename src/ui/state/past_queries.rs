//! The queries that the user has searched for.
//!
//! A query is often a piece of a log. So where other pages could read the settings, it is sealed with its log instead.

use leptos::prelude::*;
use logpleat_model::Settings;

use super::{BrowserStorage, LogState, storage::Item};

const MAX_QUERIES: usize = 30;

pub(super) fn item(key: &str) -> Item {
    BrowserStorage::item_of_log("queries", key)
}

#[derive(Clone, Copy)]
pub struct PastQueries {
    pub(super) log: LogState,
    pub(super) storage: BrowserStorage,
}

impl PastQueries {
    /// Most recent first.
    pub fn all(self) -> Vec<String> {
        let of_log = self.item().map(|item| self.storage.read::<Settings>(&item).history).unwrap_or_default();
        let mut others = self.storage.settings.get().history;
        others.retain(|query| !of_log.contains(query));
        [of_log, others].concat()
    }

    pub fn add(self, query: &str) {
        if query.trim().is_empty() {
            return;
        }
        let query = query.to_owned();
        let add = move |settings: &mut Settings| {
            settings.history.retain(|known| *known != query);
            settings.history.insert(0, query.clone());
            settings.history.truncate(MAX_QUERIES);
        };
        match untrack(|| self.item().filter(|_| !self.storage.keeps_recent() && !self.storage.keeps_nothing())) {
            Some(item) => self.storage.edit(item, add),
            None => self.storage.change(add),
        };
    }

    fn item(self) -> Option<Item> {
        self.log.current.read().as_ref().map(|log| item(&log.key))
    }
}

//! Keeps the settings, each log's marks and other small items in `localStorage`.

use leptos::prelude::*;
use logpleat_model::{Fingerprint, Mark, Settings};

use super::NoticeState;

const PREFIX: &str = "logpleat.";
const SETTINGS: &str = "settings";
const KEEP_NOTHING: &str = "keep-nothing";
const MAX_HISTORY: usize = 30;
const STORAGE_UNAVAILABLE: &str = "This browser’s storage is full or blocked, so marks and settings last only until the tab closes. \
                       A link or the summary keeps the marks.";

#[derive(Clone, Copy)]
pub struct BrowserStorage {
    pub settings: RwSignal<Settings>,
    /// The user has chosen to store nothing but that choice.
    pub keeps_nothing: RwSignal<bool>,
    notices: NoticeState,
    has_warned: StoredValue<bool>,
}

fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

fn read(name: &str) -> String {
    local_storage().and_then(|storage| storage.get_item(&format!("{PREFIX}{name}")).ok()?).unwrap_or_default()
}

fn write(name: &str, value: Option<String>) -> bool {
    let key = format!("{PREFIX}{name}");
    local_storage().is_some_and(|storage| {
        value.map_or_else(|| storage.remove_item(&key), |value| storage.set_item(&key, &value)).is_ok()
    })
}

fn marks_key(hash: &str) -> String {
    format!("marks.{hash}")
}

impl BrowserStorage {
    pub(super) fn new(notices: NoticeState) -> Self {
        Self {
            settings: RwSignal::new(Settings::parse(&read(SETTINGS))),
            keeps_nothing: RwSignal::new(!read(KEEP_NOTHING).is_empty()),
            notices,
            has_warned: StoredValue::new(false),
        }
    }

    /// Returns an empty string if the item is missing or storage is blocked.
    pub(super) fn read(self, name: &str) -> String {
        read(name)
    }

    /// Stores `value`, or removes the item if it is `None`. Returns whether the browser and the user allowed that.
    pub(super) fn write(self, name: &str, value: Option<String>) -> bool {
        (value.is_none() || !self.keeps_nothing.get_untracked()) && write(name, value)
    }

    pub(super) fn set_keeps_nothing(self, keeps_nothing: bool) {
        self.keeps_nothing.set(keeps_nothing);
        write(KEEP_NOTHING, keeps_nothing.then(|| "1".to_owned()));
    }

    /// Takes up what another tab has stored.
    pub(super) fn load(self) {
        self.keeps_nothing.set(!read(KEEP_NOTHING).is_empty());
    }

    /// Edits the settings. Returns whether the browser stored them.
    pub fn change(self, edit: impl FnOnce(&mut Settings)) -> bool {
        self.settings.update(edit);
        self.write(SETTINGS, Some(self.settings.read_untracked().stored()))
    }

    pub fn remember_query(self, query: &str) {
        if !query.trim().is_empty() {
            self.change(|settings| {
                settings.history.retain(|known| known != query);
                settings.history.insert(0, query.to_owned());
                settings.history.truncate(MAX_HISTORY);
            });
        }
    }

    /// Returns `None` if the log has never had marks here. An empty list means that the user removed them.
    pub fn marks(self, log: &Fingerprint) -> Option<Vec<Mark>> {
        let stored = read(&marks_key(&log.hash));
        (!stored.is_empty()).then(|| Mark::parse_stored(&stored))
    }

    pub(super) fn save_marks(self, log: &Fingerprint, marks: &[Mark]) {
        let is_saved =
            self.write(&marks_key(&log.hash), Some(Mark::stored(marks))) || self.keeps_nothing.get_untracked();
        if !is_saved && !std::mem::replace(&mut self.has_warned.write_value(), true) {
            self.notices.show(STORAGE_UNAVAILABLE.to_owned());
        }
    }

    pub(super) fn forget_marks(self, hash: &str) {
        write(&marks_key(hash), None);
    }

    /// Removes only logpleat's items, because other pages may share the origin. The choice to keep nothing stays.
    pub(super) fn clear(self) {
        self.settings.set(Settings::default());
        if let Some(storage) = local_storage() {
            let keys: Vec<String> = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?).collect();
            keys.iter().filter(|key| key.starts_with(PREFIX)).for_each(|key| _ = storage.remove_item(key));
        }
        self.set_keeps_nothing(self.keeps_nothing.get_untracked());
    }
}

//! Keeps the settings and each log's marks in `localStorage`.

use leptos::prelude::*;
use logpleat_model::{Fingerprint, Mark, Settings};

use super::NoticeState;

const PREFIX: &str = "logpleat.";
const SETTINGS: &str = "settings";
const MAX_HISTORY: usize = 30;
const STORAGE_UNAVAILABLE: &str = "This browser’s storage is full or blocked, so marks and settings last only until the tab closes. \
                       A link or the summary keeps the marks.";

#[derive(Clone, Copy)]
pub struct BrowserStorage {
    pub settings: RwSignal<Settings>,
    notices: NoticeState,
    has_warned: StoredValue<bool>,
}

fn local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

fn read(name: &str) -> String {
    local_storage().and_then(|storage| storage.get_item(&format!("{PREFIX}{name}")).ok()?).unwrap_or_default()
}

/// Stores `value`, or removes the item if it is `None`. Returns whether the browser allowed that.
fn write(name: &str, value: Option<String>) -> bool {
    let key = format!("{PREFIX}{name}");
    local_storage().is_some_and(|storage| {
        value.map_or_else(|| storage.remove_item(&key), |value| storage.set_item(&key, &value)).is_ok()
    })
}

fn marks_key(log: &Fingerprint) -> String {
    format!("marks.{}", log.hash)
}

impl BrowserStorage {
    pub(super) fn new(notices: NoticeState) -> Self {
        Self { settings: RwSignal::new(Settings::parse(&read(SETTINGS))), notices, has_warned: StoredValue::new(false) }
    }

    /// Edits the settings. Returns whether the browser stored them.
    pub fn change(self, edit: impl FnOnce(&mut Settings)) -> bool {
        self.settings.update(edit);
        write(SETTINGS, Some(self.settings.read_untracked().stored()))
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

    pub fn marks(self, log: &Fingerprint) -> Vec<Mark> {
        Mark::parse_stored(&read(&marks_key(log)))
    }

    pub(super) fn save_marks(self, log: &Fingerprint, marks: &[Mark]) {
        let is_saved = write(&marks_key(log), (!marks.is_empty()).then(|| Mark::stored(marks)));
        if !is_saved && !std::mem::replace(&mut self.has_warned.write_value(), true) {
            self.notices.show(STORAGE_UNAVAILABLE.to_owned());
        }
    }

    /// Removes only logpleat's items, because other pages may share the origin.
    pub(super) fn clear(self) {
        self.settings.set(Settings::default());
        if let Some(storage) = local_storage() {
            let keys: Vec<String> = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?).collect();
            keys.iter().filter(|key| key.starts_with(PREFIX)).for_each(|key| _ = storage.remove_item(key));
        }
    }
}

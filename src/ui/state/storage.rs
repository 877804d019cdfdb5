//! What this browser remembers between visits: settings, and each log's marks.

use leptos::prelude::*;
use logpleat_model::{Fingerprint, Mark, Settings};

use super::Notice;

const PREFIX: &str = "logpleat.";
const SETTINGS: &str = "settings";
const MAX_HISTORY: usize = 30;
const REFUSED: &str = "This browser’s storage is full or blocked, so marks and settings last only until the tab closes. \
                       A link or the summary keeps the marks.";

#[derive(Clone, Copy)]
pub struct Storage {
    pub settings: RwSignal<Settings>,
    notice: RwSignal<Option<Notice>>,
    has_complained: StoredValue<bool>,
}

fn local() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

fn read(name: &str) -> String {
    local().and_then(|storage| storage.get_item(&format!("{PREFIX}{name}")).ok()?).unwrap_or_default()
}

/// Says whether the browser took it. Without a value, the item goes.
fn write(name: &str, value: Option<String>) -> bool {
    let key = format!("{PREFIX}{name}");
    local().is_some_and(|storage| {
        value.map_or_else(|| storage.remove_item(&key), |value| storage.set_item(&key, &value)).is_ok()
    })
}

fn marks_name(log: &Fingerprint) -> String {
    format!("marks.{}", log.hash)
}

impl Storage {
    pub(super) fn new(notice: RwSignal<Option<Notice>>) -> Self {
        Self {
            settings: RwSignal::new(Settings::parse(&read(SETTINGS))),
            notice,
            has_complained: StoredValue::new(false),
        }
    }

    /// Says whether the browser will remember it.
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
        Mark::parse_stored(&read(&marks_name(log)))
    }

    pub(super) fn save_marks(self, log: &Fingerprint, marks: &[Mark]) {
        let is_saved = write(&marks_name(log), (!marks.is_empty()).then(|| Mark::stored(marks)));
        if !is_saved && !std::mem::replace(&mut self.has_complained.write_value(), true) {
            self.notice.set(Some(Notice { text: REFUSED.to_owned(), action: None }));
        }
    }

    /// Other pages may share the origin, so only this one's items go.
    pub(super) fn forget(self) {
        self.settings.set(Settings::default());
        if let Some(storage) = local() {
            let keys: Vec<String> = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?).collect();
            keys.iter().filter(|key| key.starts_with(PREFIX)).for_each(|key| _ = storage.remove_item(key));
        }
    }
}

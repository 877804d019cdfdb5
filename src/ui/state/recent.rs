//! The logs that this browser keeps, so that a reload or a click brings one back with its view.
//!
//! The list is an item, which the landing page can read at once. The content is in `content_store`. Every page of the
//! origin can read both, so on a shared origin they are added to only if the user has switched that on.

use leptos::prelude::*;
use logpleat_model::{Link, Origin, RecentLog, RecentLogs};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{BrowserStorage, LogInput, OpenLog, content_store, storage::Item};
use crate::site;

const ITEM: &str = "recent";

#[derive(Clone, Copy)]
pub struct RecentState {
    storage: BrowserStorage,
    pub logs: Memo<RecentLogs>,
}

impl RecentState {
    pub(super) fn new(storage: BrowserStorage) -> Self {
        Self { storage, logs: Memo::new(move |_| storage.read(&Item::named(ITEM))) }
    }

    fn stored(self) -> RecentLogs {
        untrack(|| self.storage.read(&Item::named(ITEM)))
    }

    /// Deletes the content of the logs that the edit takes off the list. Other content may be another release's.
    fn edit(self, edit: impl Fn(&mut RecentLogs) + 'static) {
        let before = self.stored();
        self.storage.edit(Item::named(ITEM), edit);
        let after = self.stored();
        let is_dropped = |hash: &String| after.0.iter().all(|log| log.hash != *hash);
        let dropped: Vec<String> = before.0.into_iter().map(|log| log.hash).filter(is_dropped).collect();
        if !dropped.is_empty() {
            spawn_local(async move { _ = content_store::delete(&dropped).await });
        }
    }

    /// Whether logs are added to the list, and their views kept up to date.
    pub(super) fn is_on(self) -> bool {
        untrack(|| self.storage.keeps_recent() && self.storage.is_saving())
            && !site::is_standalone()
            && !site::is_served()
    }

    /// Adds a log that has just opened. One that came inside a link is kept by that link.
    pub(super) fn add(self, log: &OpenLog, input: &LogInput, link: Link) {
        if !self.is_on() || input.is_live || matches!(log.origin, Origin::Carried { .. }) {
            return;
        }
        let (hash, size) = (log.fingerprint.hash.clone(), input.blob.size() as u64);
        let is_file = matches!(log.origin, Origin::File(_));
        let is_copied = is_file && size <= RecentLogs::MAX_LOG_BYTES;
        let content =
            if is_copied { Some(input.blob.clone().into()) } else { input.handle.clone().filter(|_| is_file) };
        let entry = RecentLog {
            hash: hash.clone(),
            link: without_marks(link),
            opened: js_sys::Date::now() as i64,
            stored_bytes: if is_copied { size } else { 0 },
            is_composed: input.is_from_bundle,
            truncation_reason: input.truncation_reason.clone(),
            unknown: Vec::new(),
        };
        let is_stored = input.is_from_storage && self.find(&hash).is_some();
        self.edit(move |logs| logs.add(entry.clone()));
        // Content that no stored list names would never be deleted.
        if let Some(content) = content.filter(|_| !is_stored && self.is_on()) {
            spawn_local(self.store_content(hash, content));
        }
    }

    async fn store_content(self, hash: String, content: JsValue) {
        if !content_store::put(&hash, &content).await {
            // The log will be asked for by name.
            self.edit(move |logs| {
                logs.0.iter_mut().filter(|log| log.hash == hash).for_each(|log| log.stored_bytes = 0)
            });
        } else if self.find(&hash).is_none() {
            // The log was forgotten meanwhile.
            _ = content_store::delete(&[hash]).await;
        }
    }

    /// Keeps the view of a listed log up to date.
    pub fn save_view(self, log: &OpenLog, link: &Link) {
        if self.is_on() {
            let (hash, link) = (log.fingerprint.hash.clone(), without_marks(link.clone()));
            self.edit(move |logs| logs.set_link(&hash, &link));
        }
    }

    pub fn find(self, hash: &str) -> Option<RecentLog> {
        self.stored().0.into_iter().find(|log| log.hash == hash)
    }

    /// The log's `Blob` or its file's handle.
    pub async fn content(self, hash: &str) -> Option<JsValue> {
        content_store::get(hash).await.ok()?
    }

    pub(super) fn remove(self, hash: String) {
        self.edit(move |logs| logs.0.retain(|log| log.hash != hash));
    }

    pub(super) fn clear(self) {
        self.edit(|logs| logs.0.clear());
    }
}

/// Marks have an item of their own, and a second copy could bring back one that was removed.
fn without_marks(mut link: Link) -> Link {
    link.view.marks.clear();
    link
}

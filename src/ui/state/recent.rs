//! The logs that this browser keeps, so that a reload or a click brings one back with its view.
//!
//! The list is in `localStorage`, where the landing page can read it at once. The content is in `content_store`.

use leptos::prelude::*;
use logpleat_model::{Link, Origin, RecentLog, RecentLogs};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{BrowserStorage, LogInput, OpenLog, content_store};
use crate::site;

const ITEM: &str = "recent";

#[derive(Clone, Copy)]
pub struct RecentState {
    storage: BrowserStorage,
    pub logs: RwSignal<RecentLogs>,
}

impl RecentState {
    pub(super) fn new(storage: BrowserStorage) -> Self {
        Self { storage, logs: RwSignal::default() }
    }

    /// Reads the list again, which another tab may have changed.
    pub fn load(self) {
        self.logs.set(RecentLogs::parse(&self.storage.read(ITEM)));
    }

    fn edit(self, edit: impl FnOnce(&mut RecentLogs)) {
        let mut logs = RecentLogs::parse(&self.storage.read(ITEM));
        edit(&mut logs);
        self.storage.write(ITEM, (!logs.0.is_empty()).then(|| logs.stored()));
        self.load();
    }

    /// Adds a log that has just opened. One that came inside a link or a page is kept by that link or page.
    pub(super) fn add(self, log: &OpenLog, input: &LogInput, link: Link) {
        let is_carried = matches!(log.origin, Origin::Carried { .. }) || site::is_standalone() || site::is_served();
        if is_carried || input.is_live || self.storage.keeps_nothing.get_untracked() {
            return;
        }
        let (hash, size) = (log.fingerprint.hash.clone(), input.blob.size() as u64);
        let is_file = matches!(log.origin, Origin::File(_));
        let is_copied = is_file && size <= RecentLogs::MAX_LOG_BYTES;
        let content =
            if is_copied { Some(input.blob.clone().into()) } else { input.handle.clone().filter(|_| is_file) };
        let entry = RecentLog {
            hash: hash.clone(),
            link,
            opened: js_sys::Date::now() as i64,
            stored_bytes: if is_copied { size } else { 0 },
            is_composed: input.is_from_bundle,
            truncation_reason: input.truncation_reason.clone(),
        };
        self.edit(|logs| logs.add(entry));
        let is_stored = input.is_from_storage;
        spawn_local(async move {
            // If the browser refuses the content, the log is later asked for by name.
            if let Some(content) = content.filter(|_| !is_stored)
                && !content_store::put(&hash, &content).await
            {
                self.edit(|logs| logs.0.iter_mut().filter(|log| log.hash == hash).for_each(|log| log.stored_bytes = 0));
            }
            self.drop_unlisted_content().await;
        });
    }

    /// Keeps the view of a listed log up to date.
    pub fn save_view(self, log: &OpenLog, link: &Link) {
        if self.find(&log.fingerprint.hash).is_some() {
            self.edit(|logs| logs.set_link(&log.fingerprint.hash, link));
        }
    }

    pub fn find(self, hash: &str) -> Option<RecentLog> {
        self.logs.read_untracked().0.iter().find(|log| log.hash == hash).cloned()
    }

    /// The log's `Blob` or its file's handle.
    pub async fn content(self, hash: &str) -> Option<JsValue> {
        content_store::get(hash).await.ok()?
    }

    /// Deletes a log with its view and its marks.
    pub fn forget(self, hash: &str) {
        self.edit(|logs| logs.0.retain(|log| log.hash != hash));
        self.storage.forget_marks(hash);
        spawn_local(self.drop_unlisted_content());
    }

    pub fn forget_all(self) {
        self.logs.get_untracked().0.iter().for_each(|log| self.storage.forget_marks(&log.hash));
        self.edit(|logs| logs.0.clear());
        spawn_local(self.drop_unlisted_content());
    }

    async fn drop_unlisted_content(self) {
        let is_listed = |hash: &str| RecentLogs::parse(&self.storage.read(ITEM)).0.iter().any(|log| log.hash == hash);
        _ = content_store::retain(is_listed).await;
    }
}

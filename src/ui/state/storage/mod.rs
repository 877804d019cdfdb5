//! Keeps the settings, each log's marks and other small items.
//!
//! The page holds no copy of an item that it could write back. It reads the stored item, and describes each change as
//! an edit of that. `local` and `served` are the two places for items, and `item` keeps what cannot be read.

mod item;
mod local;
mod seal;
mod served;

use std::{collections::BTreeMap, rc::Rc};

use leptos::{ev, prelude::*};
use logpleat_model::{RecentLogs, Settings};
use wasm_bindgen_futures::spawn_local;

use self::{
    item::{Changes, Items},
    local::LocalItems,
    served::ServedItems,
};
pub(super) use self::{
    item::{Format, Item, PairFormat, encode_pairs, values},
    seal::{Seal, TAG_BYTES, digest},
};
use super::NoticeState;
use crate::site;

const SETTINGS: &str = "settings";
const KEEP_NOTHING: &str = "keep-nothing";
const KEEP_RECENT: &str = "keep-recent";
const STORAGE_UNAVAILABLE: &str = "This browser’s storage is full or blocked, so marks and settings last only until the tab closes. \
                       A link or the summary keeps the marks.";
const COMMAND_UNAVAILABLE: &str = "The logpleat command has ended or cannot write to its data folder, so marks and settings last \
                       only until the tab closes. A link or the summary keeps the marks.";

/// It may run more than once, each time on newer items.
type Edit = Rc<dyn Fn(&dyn Items) -> Changes>;

impl PairFormat for Settings {
    fn parse(text: &str) -> Self {
        Settings::parse(text)
    }

    fn stored(&self) -> String {
        Settings::stored(self)
    }
}

impl PairFormat for RecentLogs {
    fn parse(text: &str) -> Self {
        RecentLogs::parse(text)
    }

    fn stored(&self) -> String {
        RecentLogs::stored(self)
    }
}

/// The stored items, under the changes that last only as long as the page.
struct Store {
    served: Option<ServedItems>,
    unsaved: BTreeMap<String, Option<String>>,
}

impl Store {
    fn saved(&self) -> &dyn Items {
        self.served.as_ref().map_or(&LocalItems as &dyn Items, |served| &served.current)
    }

    /// Returns whether the changes were accepted.
    fn save(&mut self, edit: Edit) -> bool {
        let changes = edit(self);
        if let Some(served) = &mut self.served {
            served.push(edit);
        } else if !changes.iter().all(|(name, text)| LocalItems::set(name, text.as_deref())) {
            self.unsaved.extend(changes);
            return false;
        }
        changes.iter().for_each(|(name, _)| _ = self.unsaved.remove(name));
        true
    }
}

impl Items for Store {
    fn text(&self, name: &str) -> Option<String> {
        self.unsaved.get(name).cloned().unwrap_or_else(|| self.saved().text(name))
    }

    fn names(&self) -> Vec<String> {
        self.saved().names().into_iter().chain(self.unsaved.keys().cloned()).collect()
    }
}

#[derive(Clone, Copy)]
pub struct BrowserStorage {
    store: StoredValue<Store, LocalStorage>,
    /// Fires when this page or another has changed an item.
    changed: Trigger,
    /// Something could not be stored.
    has_failed: RwSignal<bool>,
    has_warned: StoredValue<bool>,
    notices: NoticeState,
    pub settings: Memo<Settings>,
}

impl BrowserStorage {
    pub(super) fn new(notices: NoticeState) -> Self {
        let store = StoredValue::new_local(Store { served: ServedItems::of_page(), unsaved: BTreeMap::new() });
        let changed = Trigger::new();
        let settings = Memo::new(move |_| {
            changed.track();
            Item::named(SETTINGS).read(&*store.read_value())
        });
        Self {
            store,
            changed,
            has_failed: RwSignal::new(false),
            has_warned: StoredValue::new(false),
            notices,
            settings,
        }
    }

    /// Takes up what other pages store.
    pub(super) fn watch_other_pages(self) {
        window_event_listener(ev::storage, move |_| self.changed.notify());
        // The browser tells a page nothing while it waits in the history, or of what the command stores.
        window_event_listener(ev::pageshow, move |_| self.changed.notify());
        window_event_listener(ev::focus, move |_| self.exchange_with_command());
    }

    fn with_items<T>(self, read: impl FnOnce(&dyn Items) -> T) -> T {
        self.changed.track();
        read(&*self.store.read_value())
    }

    pub(super) fn read<T: Format>(self, item: &Item) -> T {
        self.with_items(|items| item.read(items))
    }

    pub(super) fn has_unreadable<T: Format>(self, item: &Item) -> bool {
        self.with_items(|items| item.has_unreadable::<T>(items))
    }

    /// Returns whether the change will outlast the page.
    pub(super) fn edit<T: Format>(self, item: Item, edit: impl Fn(&mut T) + 'static) -> bool {
        let edit: Edit = Rc::new(move |items| item.edit(items, &edit));
        let changes = edit(&*self.store.read_value());
        if changes.is_empty() {
            return untrack(|| self.is_saving());
        }
        if untrack(|| self.keeps_nothing()) {
            self.store.write_value().unsaved.extend(changes);
            self.changed.notify();
            return false;
        }
        self.save(edit)
    }

    /// Like [`Self::edit`], but tells the user once if the storage fails.
    pub(super) fn edit_or_warn<T: Format>(self, item: Item, edit: impl Fn(&mut T) + 'static) {
        if !self.edit(item, edit) && !untrack(|| self.keeps_nothing()) {
            self.warn(STORAGE_UNAVAILABLE);
        }
    }

    pub(super) fn remove(self, item: Item) {
        self.save(Rc::new(move |items| item.remove(items)));
    }

    /// Edits the settings. Returns whether they were stored.
    pub fn change(self, edit: impl Fn(&mut Settings) + 'static) -> bool {
        self.edit(Item::named(SETTINGS), edit)
    }

    /// The item of this kind for the log with this key.
    pub(super) fn item_of_log(kind: &str, key: &str) -> Item {
        Item::of_log(kind, key, site::shares_origin())
    }

    /// Whether edits outlast the page.
    pub(super) fn is_saving(self) -> bool {
        !self.has_failed.get() && !self.keeps_nothing()
    }

    /// Whether a reload at this moment would find every edit.
    pub(super) fn is_all_saved(self) -> bool {
        self.is_saving() && self.store.read_value().served.as_ref().is_none_or(|served| served.unconfirmed_edits() == 0)
    }

    /// Whether the user has chosen to store nothing but that choice.
    pub fn keeps_nothing(self) -> bool {
        self.with_items(|items| items.text(KEEP_NOTHING).is_some())
    }

    /// Whether logs and queries may be stored where every page of the origin can read them.
    pub fn keeps_recent(self) -> bool {
        !self.keeps_nothing() && (!site::shares_origin() || self.with_items(|items| items.text(KEEP_RECENT).is_some()))
    }

    pub(super) fn set_keeps_nothing(self, is_on: bool) {
        self.set_switch(KEEP_NOTHING, is_on);
    }

    pub(super) fn set_keeps_recent(self, is_on: bool) {
        self.set_switch(KEEP_RECENT, is_on);
    }

    fn set_switch(self, name: &'static str, is_on: bool) {
        self.save(Rc::new(move |_| vec![(name.to_owned(), is_on.then(|| "1".to_owned()))]));
    }

    /// Removes all items but the user's choices of what to keep.
    pub(super) fn clear(self) {
        let is_switch = |name: &String| [KEEP_NOTHING, KEEP_RECENT].contains(&name.as_str());
        self.save(Rc::new(move |items| {
            items.names().into_iter().filter(|name| !is_switch(name)).map(|name| (name, None)).collect()
        }));
    }

    fn save(self, edit: Edit) -> bool {
        let is_saved = self.store.write_value().save(edit);
        if !is_saved {
            self.has_failed.set(true);
        }
        self.changed.notify();
        self.exchange_with_command();
        is_saved
    }

    fn warn(self, text: &str) {
        if !std::mem::replace(&mut *self.has_warned.write_value(), true) {
            self.notices.show(text.to_owned());
        }
    }

    fn with_served<T>(self, act: impl FnOnce(&mut ServedItems) -> T) -> Option<T> {
        self.store.write_value().served.as_mut().map(act)
    }

    /// Sends the edits that the command lacks, and takes up what it has. After a failure, the next call tries again.
    fn exchange_with_command(self) {
        if self.with_served(|served| std::mem::replace(&mut served.is_sending, true)) != Some(false) {
            return;
        }
        spawn_local(async move {
            while let Some((edits, changes)) = self.with_served(|served| (served.unconfirmed_edits(), served.changes()))
            {
                let Some(answer) = served::send(&changes).await else {
                    if edits > 0 {
                        self.has_failed.set(true);
                        self.warn(COMMAND_UNAVAILABLE);
                    }
                    break;
                };
                self.with_served(|served| served.confirm(edits, answer));
                self.changed.notify();
                if self.with_served(|served| served.unconfirmed_edits()) == Some(0) {
                    break;
                }
            }
            self.with_served(|served| served.is_sending = false);
        });
    }
}

//! Keeps what a reload needs of the log that has opened, and finds the key of its marks and masks.

use leptos::prelude::*;
use logpleat_model::{Fingerprint, Link, Origin};
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::LogLoader;
use crate::{
    site,
    state::{
        HistoryEntry, LogInput, OpenLog,
        growth::{self, Versions},
        storage::digest,
    },
};

/// Where the log could be read again after it has grown.
fn source(input: &LogInput) -> Option<&str> {
    match &input.origin {
        Some(Origin::Url { address, .. }) => Some(address),
        None if site::is_served() => Some(&input.name),
        _ => None,
    }
}

/// The key of a log's marks and masks.
pub(super) fn key(input: &LogInput, fingerprint: &Fingerprint, entry: Option<&HistoryEntry>) -> String {
    let known = entry.and_then(|entry| entry.key.clone()).or(input.key.clone());
    // A pipe's fingerprint is of its first lines, with which another run may start too.
    known.unwrap_or_else(|| match input.is_live && site::is_served() {
        true => digest(site::address()),
        false => fingerprint.hash.clone(),
    })
}

impl LogLoader {
    /// Submits the log, with the key of the marked log that it has grown from, if there is one.
    pub(super) fn submit_with_key(self, input: LogInput) {
        let versions = source(&input).map(|source| Versions::of(self.storage, source)).unwrap_or_default();
        if versions.keys().next().is_none() {
            return self.submit(input, false);
        }
        self.opening_name.set(Some(input.name.clone()));
        spawn_local(async move {
            let key = versions.key_for(&self.content(&input)).await;
            // The user may have cancelled, or opened another log.
            if self.opening_name.get_untracked().as_ref() == Some(&input.name) {
                self.submit(LogInput { key, ..input }, false);
            }
        });
    }

    /// Records the shown log as one that has marks or masks, so that it is recognised when it has grown.
    pub(in crate::state) fn remember_version(self) {
        let Some((input, log)) = self.shown_input().zip(self.log.current.get_untracked()) else { return };
        if let Some(source) = source(&input) {
            spawn_local(growth::remember(self.storage, source.to_owned(), log.key.clone(), self.content(&input)));
        }
    }

    fn content(self, input: &LogInput) -> Blob {
        if input.is_live { self.live.blob() } else { input.blob.clone() }
    }

    /// Takes the history entry that the user has returned to, if `link` is that entry's.
    pub(super) fn take_entry(self, link: Option<&Link>) -> Option<HistoryEntry> {
        let entry = self.returned_to.write_value().take();
        entry.filter(|entry| link.is_some_and(|link| entry.name.is_empty() || entry.name == link.name))
    }

    /// Stores a log that the user has just given, in the list of recent logs or else for a reload alone.
    pub(super) fn keep(self, log: &OpenLog, input: &LogInput, link: Link) {
        self.recent.add(log, input, link);
        let is_own_file = matches!(log.origin, Origin::File(_)) && !site::is_served() && !site::is_standalone();
        let needs_copy = is_own_file && !input.is_live && !input.is_from_storage && !self.recent.is_on();
        self.reload_copy.set(if needs_copy { self.copies.keep_log(input) } else { None });
    }

    /// Drops these logs from those that Back can return to.
    pub(in crate::state) fn forget(self, is_forgotten: impl Fn(&OpenLog) -> bool) {
        self.history.write_value().recent.retain(|(log, _)| !is_forgotten(log));
    }
}

//! The open bundle: its files, what the reader has chosen among them, and the worker that holds them.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use logpleat_model::{BundleRequest, BundleUpdate, Member, Millis};
use web_sys::Blob;

use crate::worker_link::WorkerLink;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    /// It is the good run for the open log.
    Compare,
}

pub(super) struct Holder {
    pub id: u32,
    pub link: WorkerLink,
    /// The first members, which need no unpacking.
    pub files: Vec<Blob>,
    /// The name of the log that is being composed, and what it is for.
    pub awaited: Option<(String, Purpose)>,
    /// How many logs have been asked for. Only the last is awaited.
    pub orders: u32,
}

#[derive(Clone, Copy)]
pub struct Bundle {
    pub(super) holder: StoredValue<Option<Holder>, LocalStorage>,
    /// A bundle, with its name, that replaces this one once it has a file to list.
    pub(super) incoming: StoredValue<Option<(Holder, String)>, LocalStorage>,
    /// `None` without a bundle.
    pub name: RwSignal<Option<String>>,
    pub is_shown: RwSignal<bool>,
    pub members: RwSignal<Vec<Member>>,
    /// How many are still to be read or searched.
    pub left: RwSignal<u32>,
    pub is_paused: RwSignal<bool>,
    /// In percent, while a log is being made of them.
    pub composed: RwSignal<Option<u8>>,
    pub query: RwSignal<String>,
    pub chosen: RwSignal<BTreeSet<u32>>,
    /// What to add to a member's times, or the text that was written in place of that.
    pub offsets: RwSignal<BTreeMap<u32, Result<Millis, String>>>,
    /// Why the last choice could not be opened.
    pub fault: RwSignal<Option<String>>,
}

impl Bundle {
    pub(super) fn new() -> Self {
        let (name, is_shown, members, left, is_paused, composed, query, chosen, offsets, fault) = Default::default();
        Self {
            holder: StoredValue::new_local(None),
            incoming: StoredValue::new_local(None),
            name,
            is_shown,
            members,
            left,
            is_paused,
            composed,
            query,
            chosen,
            offsets,
            fault,
        }
    }

    fn send(self, request: &BundleRequest) {
        self.holder.read_value().iter().for_each(|holder| holder.link.send(request));
    }

    /// Ending its worker frees all that it has unpacked.
    pub fn close(self) {
        self.holder.set_value(None);
        self.is_shown.set(false);
        self.name.set(None);
        self.members.write().clear();
        self.is_paused.set(false);
        self.composed.set(None);
        self.query.write().clear();
        self.chosen.write().clear();
        self.offsets.write().clear();
        self.fault.set(None);
    }

    pub fn offset(self, member: u32) -> Result<Millis, String> {
        self.offsets.read().get(&member).cloned().unwrap_or(Ok(0))
    }

    /// Each member with its offset. If one of those makes no sense, it tells the reader.
    pub fn checked_offsets(self, members: &[u32]) -> Option<Vec<(u32, Millis)>> {
        let picks: Result<Vec<_>, String> = members.iter().map(|&at| Ok((at, self.offset(at)?))).collect();
        let fault = |text| format!("“{text}” is no clock offset. Write one as +2h, -90s, 250ms or +05:30.");
        self.fault.set(picks.as_ref().err().map(fault));
        picks.ok()
    }

    pub fn pause(self, is_paused: bool) {
        self.is_paused.set(is_paused);
        self.send(&BundleRequest::Pause(is_paused));
    }

    pub fn search(self, query: String) {
        self.is_paused.set(false);
        self.send(&BundleRequest::Search(query.clone()));
        self.query.set(query);
    }

    /// With no picks, and nothing awaited, it stops.
    pub(super) fn compose(self, picks: Vec<(u32, Millis)>, awaited: Option<(String, Purpose)>) {
        self.composed.set(awaited.as_ref().map(|_| 0));
        if let Some(holder) = &mut *self.holder.write_value() {
            (holder.awaited, holder.orders) = (awaited, holder.orders + 1);
        }
        self.send(&BundleRequest::Compose(picks));
    }

    pub fn stop_composing(self) {
        self.compose(Vec::new(), None);
    }

    /// Brings the list back, to say that one of its files did not open.
    pub(super) fn refuse(self, name: &str, reason: &str) {
        self.fault.set(Some(format!("Could not open “{name}”. {reason}")));
        self.is_shown.set(self.name.read_untracked().is_some());
    }

    pub(super) fn update(self, BundleUpdate { changed, left, composed }: BundleUpdate) {
        self.left.set(left);
        if composed.is_some() && self.composed.get_untracked().is_some() {
            self.composed.set(composed);
        }
        for (at, member) in changed {
            let mut members = self.members.write();
            match members.get_mut(at as usize) {
                Some(known) => *known = member,
                None => members.push(member),
            }
        }
    }
}

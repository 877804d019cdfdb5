//! The open bundle: its files, the user's selection among them, and the worker that holds them.
//!
//! A bundle is an archive, a folder or several files. Each file in it is a member, known by its index.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use logpleat_model::{BundleRequest, BundleUpdate, LineNo, Member, Millis};
use logpleat_wire::ToWorker;
use web_sys::Blob;

use super::{LogInput, ReloadCopy};
use crate::worker_handle::WorkerConnection;

#[derive(Clone, Copy, PartialEq)]
pub enum OpenPurpose {
    Open,
    /// Open the log, and follow the id that the bundle was searched for.
    Follow,
    /// Use the log as the good run for the open log.
    Compare,
    /// Open this member next, with the log as its good run.
    GoodRunOf(u32),
    /// Open the log with the good run that was composed before it.
    OpenCompared,
    /// Open the log at this line.
    ShowLine(LineNo),
}

pub(super) struct BundleWorker {
    pub id: u32,
    pub connection: WorkerConnection,
    /// The files that the user gave. They are the first members, and need no unpacking.
    pub files: Vec<Blob>,
    /// The name and purpose of the log that is being composed.
    pub pending_log: Option<(String, OpenPurpose)>,
    /// How many `Compose` requests were sent. Only the answer to the last one is used.
    pub compose_requests: u32,
    pub reload_copy: Option<ReloadCopy>,
    /// Whether to show the list of files once there is one.
    pub shows_files: bool,
    /// The good run for the log that is being composed.
    pub good_run: Option<LogInput>,
}

#[derive(Clone, Copy)]
pub struct BundleState {
    pub(super) worker: StoredValue<Option<BundleWorker>, LocalStorage>,
    /// A bundle, with its name, that replaces this one once it has a file to list.
    pub(super) incoming: StoredValue<Option<(BundleWorker, String)>, LocalStorage>,
    /// The members that the open log is made of, with their clock offsets.
    pub(super) opened_picks: RwSignal<Vec<(u32, Millis)>>,
    /// The search is for an id that the user is following.
    pub(super) is_following: StoredValue<bool>,
    pub(super) reload_copy: RwSignal<Option<ReloadCopy>>,
    /// The bundle from before a reload is being fetched.
    pub(super) is_restoring: RwSignal<bool>,
    /// The secrets that the members have shown. They outlast the bundle, because one of its logs may stay open.
    pub(super) secrets: StoredValue<BTreeSet<String>>,
    /// `None` without a bundle.
    pub name: RwSignal<Option<String>>,
    pub is_shown: RwSignal<bool>,
    pub members: RwSignal<Vec<Member>>,
    /// How many members are still to be read or searched.
    pub remaining: RwSignal<u32>,
    pub is_paused: RwSignal<bool>,
    /// The progress of composing a log, while that is going on.
    pub compose_percent: RwSignal<Option<u8>>,
    pub query: RwSignal<String>,
    pub selected: RwSignal<BTreeSet<u32>>,
    /// Each member's clock offset, or the user's text if that could not be parsed.
    pub offsets: RwSignal<BTreeMap<u32, Result<Millis, String>>>,
    /// Why the last selection could not be opened.
    pub error: RwSignal<Option<String>>,
    pub list_filter: RwSignal<ListFilter>,
}

#[derive(Clone, PartialEq)]
pub struct ListFilter {
    /// Only paths that contain this text are listed.
    pub name: String,
    pub sorts_by_problems: bool,
    /// The paths of the collapsed folders.
    pub closed: BTreeSet<String>,
    /// The paths of the rotated logs whose parts are listed.
    pub taken_apart: BTreeSet<String>,
}

impl ListFilter {
    /// The path and the label of the group of files that are no logs. A folder's path ends in a slash.
    pub const CONFIGURATION: &str = "Configuration and manifests";
}

impl Default for ListFilter {
    fn default() -> Self {
        Self {
            name: String::new(),
            sorts_by_problems: true,
            closed: [Self::CONFIGURATION.to_owned()].into(),
            taken_apart: BTreeSet::new(),
        }
    }
}

impl BundleState {
    pub(super) fn new() -> Self {
        let (name, is_shown, members, remaining, is_paused, compose_percent, query, selected, offsets, error) =
            Default::default();
        Self {
            worker: StoredValue::new_local(None),
            incoming: StoredValue::new_local(None),
            list_filter: RwSignal::default(),
            reload_copy: RwSignal::new(None),
            opened_picks: RwSignal::default(),
            is_following: StoredValue::new(false),
            is_restoring: RwSignal::new(false),
            secrets: StoredValue::default(),
            name,
            is_shown,
            members,
            remaining,
            is_paused,
            compose_percent,
            query,
            selected,
            offsets,
            error,
        }
    }

    fn send(self, request: BundleRequest) {
        if let Some(worker) = &*self.worker.read_value() {
            worker.connection.post(&ToWorker::BundleRequest(request));
        }
    }

    pub(super) fn cancel_incoming(self) {
        self.incoming.set_value(None);
        self.is_restoring.set(false);
    }

    /// How much of the bundle has been read, in percent, or `None` if all of its secrets are known.
    pub(super) fn percent_read(self) -> Option<u8> {
        let (members, remaining) = (self.members.read().len(), self.remaining.get() as usize);
        let is_reading = self.is_restoring.get() || self.name.read().is_some() && remaining > 0;
        is_reading.then(|| (100 * members.saturating_sub(remaining) / members.max(1)) as u8)
    }

    /// Ends the bundle's worker, which frees all that it has unpacked.
    pub fn close(self) {
        self.worker.set_value(None);
        self.is_restoring.set(false);
        self.is_shown.set(false);
        self.is_following.set_value(false);
        self.name.set(None);
        self.reload_copy.set(None);
        self.opened_picks.write().clear();
        self.members.write().clear();
        self.is_paused.set(false);
        self.compose_percent.set(None);
        self.query.write().clear();
        self.selected.write().clear();
        self.offsets.write().clear();
        self.list_filter.set(ListFilter::default());
        self.error.set(None);
    }

    /// An offset counts only while its member is selected, which is when its box is shown.
    pub fn offset(self, member: u32) -> Result<Millis, String> {
        let offset = self.offsets.read().get(&member).cloned();
        offset.filter(|_| self.selected.read().contains(&member)).unwrap_or(Ok(0))
    }

    /// Pairs each member with its clock offset. If an offset is invalid, shows an error and returns `None`.
    pub fn checked_offsets(self, members: &[u32]) -> Option<Vec<(u32, Millis)>> {
        let picks: Result<Vec<_>, String> = members.iter().map(|&index| Ok((index, self.offset(index)?))).collect();
        let error = |text| format!("“{text}” is no clock offset. Write one as +2h, -90s, 250ms or +05:30.");
        self.error.set(picks.as_ref().err().map(error));
        picks.ok()
    }

    pub fn pause(self, is_paused: bool) {
        self.is_paused.set(is_paused);
        self.send(BundleRequest::Pause(is_paused));
    }

    pub(super) fn follow(self, query: String) {
        self.members.write().iter_mut().for_each(|member| member.hits = None);
        self.search(query);
        self.is_following.set_value(true);
    }

    pub fn search(self, query: String) {
        self.is_following.set_value(false);
        self.is_paused.set(false);
        self.send(BundleRequest::Search(query.clone()));
        self.query.set(query);
    }

    /// Asks the worker for one log made of `picks`. Empty `picks` stop the composing.
    pub(super) fn compose(self, picks: Vec<(u32, Millis)>, pending_log: Option<(String, OpenPurpose)>) {
        self.compose_percent.set(pending_log.as_ref().map(|_| 0));
        if let Some(worker) = &mut *self.worker.write_value() {
            (worker.pending_log, worker.compose_requests) = (pending_log, worker.compose_requests + 1);
        }
        self.send(BundleRequest::Compose(picks));
    }

    pub fn stop_composing(self) {
        self.compose(Vec::new(), None);
    }

    /// Shows the list of files again, with the reason why one of them did not open.
    pub(super) fn show_open_error(self, name: &str, reason: &str) {
        self.error.set(Some(format!("Could not open “{name}”. {reason}")));
        self.is_shown.set(self.name.read_untracked().is_some());
    }

    pub(super) fn update(
        self,
        BundleUpdate { changed, left: remaining, composed: compose_percent, secrets }: BundleUpdate,
    ) {
        self.secrets.write_value().extend(secrets);
        self.remaining.set(remaining);
        if compose_percent.is_some() && self.compose_percent.get_untracked().is_some() {
            self.compose_percent.set(compose_percent);
        }
        for (index, member) in changed {
            let mut members = self.members.write();
            match members.get_mut(index as usize) {
                Some(known) => *known = member,
                None => members.push(member),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invalid_offset_matters_only_for_a_selected_member() {
        let bundle = BundleState::new();
        bundle.offsets.write().extend([(1, Ok(500)), (2, Err("soon".to_owned()))]);
        bundle.selected.write().extend([1, 2]);
        assert_eq!(bundle.checked_offsets(&[1, 2]), None);
        assert!(bundle.error.get_untracked().unwrap().starts_with("“soon” is no clock offset"));
        bundle.selected.write().remove(&2);
        assert_eq!(bundle.checked_offsets(&[1, 2]), Some(vec![(1, 500), (2, 0)]));
        assert_eq!(bundle.error.get_untracked(), None);
    }
}

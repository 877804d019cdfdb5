//! Opens a bundle in a worker of its own, and opens logs that are made of the bundle's files.

use leptos::prelude::*;
use logpleat_model::{BundleUpdate, MAX_MERGED_FILES, Member, MemberState, Millis, SortOn, format};
use logpleat_wire::{BundleFile, FromWorker, LogBlob, ToWorker};
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

use super::{
    BundleState, ComparisonState, DownloadState, HistoryEntry, LogInput, LogLoader, NoticeState, OpenPurpose,
    ReloadCopy, bundle::BundleWorker,
};
use crate::{site, worker_handle::WorkerConnection};

const CRASHED: &str = "Its reader crashed. It may be too large for this browser's memory: unpack it, and open a part.";
const NO_FILES: &str = "It is an archive with no files in it. Check that it was made in full.";

#[derive(Clone, Copy)]
pub struct BundleLoader {
    bundle: BundleState,
    loader: LogLoader,
    comparison: ComparisonState,
    download: DownloadState,
    notices: NoticeState,
    last_worker_id: StoredValue<u32>,
}

impl BundleLoader {
    pub(super) fn new(
        bundle: BundleState,
        loader: LogLoader,
        comparison: ComparisonState,
        download: DownloadState,
        notices: NoticeState,
    ) -> Self {
        Self { bundle, loader, comparison, download, notices, last_worker_id: StoredValue::new(0) }
    }

    /// `files` has the path and the content of each file. A single file is an archive.
    pub fn open(self, name: String, files: Vec<(String, Blob)>) {
        self.download.stop();
        self.loader.cancel_opening();
        self.notices.clear();
        // After a reload, the command sends its files again.
        let reload_copy = if site::is_served() { None } else { self.loader.copies.keep(&name, &files) };
        self.start(name, files, reload_copy, true);
    }

    /// Opens the bundle from before a reload or Back, unless it is still open.
    pub(super) fn restore(self, copy: ReloadCopy, shows_files: bool) {
        let bundle = self.bundle;
        let is_current = move |copy: &ReloadCopy| bundle.reload_copy.read_untracked().as_ref() == Some(copy);
        if is_current(&copy) {
            return bundle.is_shown.set(shows_files && bundle.name.read_untracked().is_some());
        }
        bundle.close();
        bundle.reload_copy.set(Some(copy.clone()));
        bundle.is_restoring.set(true);
        spawn_local(async move {
            match copy.files().await {
                _ if !is_current(&copy) => {}
                _ if self.loader.opening_name.read_untracked().is_some() => bundle.is_restoring.set(false),
                Some(files) => self.start(copy.name.clone(), files, Some(copy), shows_files),
                None => {
                    bundle.close();
                    self.notices.add(format!("{}. Drop it again to see its files.", copy.why_missing()));
                }
            }
        });
    }

    fn start(self, name: String, files: Vec<(String, Blob)>, reload_copy: Option<ReloadCopy>, shows_files: bool) {
        let id = self.last_worker_id.get_value() + 1;
        self.last_worker_id.set_value(id);
        let on_crash = move || queue_microtask(move || self.fail(id, CRASHED));
        let Ok(connection) = WorkerConnection::start(move |message| self.on_message(id, message), on_crash) else {
            self.bundle.is_restoring.set(false);
            return self.notices.show_open_error(&name, CRASHED);
        };
        let blobs: Vec<Blob> = files.iter().map(|(_, blob)| blob.clone()).collect();
        connection
            .post(&ToWorker::OpenBundle(files.into_iter().map(|(path, blob)| BundleFile { path, blob }).collect()));
        let has_several_files = blobs.len() > 1;
        let worker = BundleWorker {
            id,
            connection,
            files: blobs,
            pending_log: None,
            compose_requests: 0,
            reload_copy,
            shows_files,
            good_run: None,
        };
        self.loader.opening_name.set(Some(name.clone()));
        self.bundle.incoming.set_value(Some((worker, name)));
        if has_several_files {
            self.show_incoming();
        }
    }

    /// Opens one member, or merges several by time. Lines with equal times keep the order of `members`.
    pub fn open_members(self, members: &[u32], purpose: OpenPurpose) {
        if let Some(picks) = untrack(|| self.bundle.checked_offsets(members)) {
            self.open_picks(picks, purpose);
        }
    }

    fn open_picks(self, picks: Vec<(u32, Millis)>, purpose: OpenPurpose) {
        let bundle = self.bundle;
        let name = bundle.members.with_untracked(|all| composed_name(all, &picks));
        if !matches!(purpose, OpenPurpose::Compare | OpenPurpose::GoodRunOf(_)) {
            bundle.opened_picks.set(picks.clone());
        }
        // A single dropped file with no clock offset needs no composing.
        if let [(index, 0)] = picks[..]
            && let Some(blob) = bundle.worker.with_value(|worker| worker.as_ref()?.files.get(index as usize).cloned())
        {
            bundle.stop_composing();
            return self.open_composed(LogInput::new(name, blob), purpose);
        }
        bundle.compose(picks, Some((name, purpose)));
    }

    pub fn compare(self, good: u32, bad: u32) {
        self.open_picks(vec![(good, 0)], OpenPurpose::GoodRunOf(bad));
    }

    /// Replaces the open bundle with the incoming one.
    fn show_incoming(self) {
        let bundle = self.bundle;
        let Some((worker, name)) = bundle.incoming.write_value().take() else { return };
        // A bundle that is being restored is still the open log's.
        if worker.reload_copy.is_none() || worker.reload_copy != bundle.reload_copy.get_untracked() {
            bundle.close();
        }
        self.loader.opening_name.set(None);
        bundle.remaining.set(worker.files.len() as u32);
        bundle.reload_copy.set(worker.reload_copy.clone());
        bundle.is_shown.set(worker.shows_files);
        bundle.worker.set_value(Some(worker));
        bundle.name.set(Some(name));
        bundle.is_restoring.set(false);
        if bundle.is_following.get_value() {
            bundle.follow(bundle.query.get_untracked());
        }
    }

    /// Drops the incoming or open bundle whose worker has this id, and tells the user why.
    fn fail(self, id: u32, reason: &str) {
        let bundle = self.bundle;
        if let Some((_, name)) = bundle.incoming.write_value().take_if(|(worker, _)| worker.id == id) {
            self.loader.opening_name.set(None);
            bundle.is_restoring.set(false);
            self.notices.show_open_error(&name, reason);
        } else if bundle.worker.read_value().as_ref().is_some_and(|worker| worker.id == id) {
            self.notices.show_open_error(&bundle.name.get_untracked().unwrap_or_default(), reason);
            bundle.close();
        }
    }

    fn open_composed(self, input: LogInput, purpose: OpenPurpose) {
        let next_good_run = matches!(purpose, OpenPurpose::GoodRunOf(_)).then(|| input.clone());
        self.bundle.is_shown.set(next_good_run.is_some());
        let good_run = (self.bundle.worker.write_value().as_mut())
            .and_then(|worker| std::mem::replace(&mut worker.good_run, next_good_run));
        match purpose {
            OpenPurpose::Open => {
                self.loader.open(LogInput { is_from_bundle: true, search: self.bundle.query.get_untracked(), ..input })
            }
            OpenPurpose::GoodRunOf(bad) => self.open_picks(vec![(bad, 0)], OpenPurpose::OpenCompared),
            OpenPurpose::OpenCompared => {
                self.loader.open(LogInput { is_from_bundle: true, good_run: good_run.map(Box::new), ..input })
            }
            OpenPurpose::ShowLine(line) => {
                self.loader.open(LogInput { is_from_bundle: true, line: Some(line), ..input })
            }
            OpenPurpose::Follow => {
                let followed = Some(std::mem::take(&mut *self.bundle.query.write()));
                self.loader.open(LogInput { is_from_bundle: true, followed, ..input });
            }
            OpenPurpose::Compare => {
                self.notices.clear();
                self.comparison.start(input);
            }
        }
    }

    fn on_message(self, id: u32, message: FromWorker) {
        let is_incoming = self.bundle.incoming.read_value().as_ref().is_some_and(|(worker, _)| worker.id == id);
        match message {
            FromWorker::BundleUpdate(update) if is_incoming => self.on_incoming_update(id, update),
            FromWorker::BundleUpdate(update) => self.on_update(update),
            FromWorker::Composed { request_number, log } => self.on_composed(request_number, log),
            // Only the main worker sends these.
            FromWorker::Reply(_) | FromWorker::ReplaceScanWorkers(_) => {}
        }
    }

    /// An archive in which nothing can be listed leaves the open bundle in place.
    fn on_incoming_update(self, id: u32, update: BundleUpdate) {
        let reason = match &update.changed[..] {
            [(0, Member { state: MemberState::Faulty(cause), .. })] => cause.clone(),
            [(0, Member { state: MemberState::Archive, .. })] if update.left == 0 => NO_FILES.to_owned(),
            _ => {
                self.show_incoming();
                return self.on_update(update);
            }
        };
        // `fail` drops the listener that is running now, so it waits until this call has returned.
        queue_microtask(move || self.fail(id, &reason));
    }

    fn on_update(self, update: BundleUpdate) {
        let bundle = self.bundle;
        let has_just_ended = update.left == 0 && bundle.remaining.get_untracked() > 0;
        bundle.update(update);
        if bundle.remaining.get_untracked() == 0 && bundle.is_following.get_value() {
            return self.merge_followed();
        }
        let is_user_waiting = bundle.query.read_untracked().is_empty() && bundle.is_shown.get_untracked();
        if !has_just_ended || !is_user_waiting {
            return;
        }
        if let Some(picks) = self.awaited_picks() {
            self.open_picks(picks, OpenPurpose::Open);
        } else if bundle.members.with_untracked(|all| is_archive_of_one_log(all)) {
            self.open_members(&[1], OpenPurpose::Open);
        }
    }

    /// The members of the log that was shown before a reload, if it has no copy and this bundle has them.
    fn awaited_picks(self) -> Option<Vec<(u32, Millis)>> {
        let HistoryEntry { name, picks, .. } = self.loader.returned_to.get_value()?;
        let members = self.bundle.members.read_untracked();
        let are_listed = !picks.is_empty() && picks.iter().all(|&(at, _)| (at as usize) < members.len());
        (are_listed && composed_name(&members, &picks) == name).then_some(picks)
    }

    /// Merges the files in which the followed id was found, unless the open log has them all.
    fn merge_followed(self) {
        let (bundle, members) = (self.bundle, self.bundle.members.get_untracked());
        if members.iter().any(|member| member.summary().is_some() && member.hits.is_none()) {
            return;
        }
        bundle.is_following.set_value(false);
        let mut found: Vec<u32> =
            (0..).zip(&members).filter(|(_, member)| member.hits > Some(0)).map(|(at, _)| at).collect();
        found.sort_on(|&at| members[at as usize].unrotated());
        if found.iter().all(|at| bundle.opened_picks.read_untracked().iter().any(|(opened, _)| opened == at)) {
            bundle.search(String::new());
        } else if found.len() > MAX_MERGED_FILES {
            bundle.is_shown.set(true);
        } else {
            self.open_members(&found, OpenPurpose::Follow);
        }
    }

    fn on_composed(self, request_number: u32, log: Result<LogBlob, String>) {
        let bundle = self.bundle;
        let pending_log = match &mut *bundle.worker.write_value() {
            Some(worker) if worker.compose_requests == request_number => worker.pending_log.take(),
            _ => None,
        };
        let Some((name, purpose)) = pending_log else { return };
        bundle.compose_percent.set(None);
        match log {
            Ok(LogBlob { blob, truncation_reason, .. }) => {
                self.open_composed(LogInput { truncation_reason, ..LogInput::new(name, blob) }, purpose)
            }
            Err(reason) => bundle.error.set(Some(format!("Could not open that. {reason}"))),
        }
    }
}

/// The title of the log made of `picks`, which are member indices with their clock offsets.
fn composed_name(members: &[Member], picks: &[(u32, Millis)]) -> String {
    let file_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let unrotated_path = |(index, _): &(u32, Millis)| members[*index as usize].unrotated().0;
    let first_name = |at: usize| file_name(&unrotated_path(&picks[at]));
    let mut logs: Vec<usize> = (0..picks.len()).collect();
    logs.dedup_by_key(|at| unrotated_path(&picks[*at]));
    let name = match (picks, &logs[..]) {
        ([(only, _)], _) => members[*only as usize].path.clone(),
        (_, [_]) => format!("{} (rotated)", unrotated_path(&picks[0])),
        (_, &[_, other]) if first_name(other) != first_name(0) => format!("{} + {}", first_name(0), first_name(other)),
        _ => format!("{} + {} more", first_name(0), format::number(logs.len() as u32 - 1)),
    };
    match picks.iter().filter(|(_, offset)| *offset != 0).count() {
        0 => name,
        shifted if shifted == picks.len() => format!("{name}, shifted in time"),
        shifted => format!("{name}, {shifted} shifted in time"),
    }
}

/// An archive of one complete log opens as that log, without the list of files.
fn is_archive_of_one_log(members: &[Member]) -> bool {
    let [archive, only] = members else { return false };
    archive.state == MemberState::Archive && only.summary().is_some_and(|summary| summary.truncation_reason.is_none())
}

#[cfg(test)]
mod tests {
    use logpleat_model::FileSummary;

    use super::*;
    use crate::test_data::member;

    #[test]
    fn a_composed_log_is_named_after_its_members() {
        let members = ["pods/till.log.1", "pods/till.log", "api.json"].map(member);
        let name = |picks: &[(u32, Millis)]| composed_name(&members, picks);
        assert_eq!(name(&[(0, 0)]), "pods/till.log.1");
        assert_eq!(name(&[(0, 0), (1, 0)]), "pods/till.log (rotated)");
        assert_eq!(name(&[(2, 500)]), "api.json, shifted in time");
        assert_eq!(name(&[(1, 500), (2, 0)]), "till.log + api.json, 1 shifted in time");
    }

    #[test]
    fn only_an_archive_of_one_complete_log_opens_by_itself() {
        let archive = || Member { state: MemberState::Archive, ..member("a.zip") };
        let log = |truncation_reason| {
            let summary = FileSummary { truncation_reason, ..FileSummary::default() };
            Member { state: MemberState::Log(summary), ..member("a.zip/a.log") }
        };
        assert!(is_archive_of_one_log(&[archive(), log(None)]));
        assert!(!is_archive_of_one_log(&[archive(), log(Some("cut short".to_owned()))]));
        assert!(!is_archive_of_one_log(&[archive(), log(None), log(None)]));
        assert!(!is_archive_of_one_log(&[log(None), log(None)]));
    }
}

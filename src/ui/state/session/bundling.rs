//! Opens a bundle, and logs that are made of its files.

use js_sys::Array;
use leptos::prelude::*;
use logpleat_model::{BundleReply, BundleUpdate, Member, MemberState, format};
use logpleat_wire::{decode, member, object};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::Session;
use crate::{
    state::{Input, Purpose, bundle::Holder},
    worker_link::WorkerLink,
};

const CRASHED: &str = "Its reader crashed. It may be too large for this browser's memory: unpack it, and open a part.";
const NO_FILES: &str = "It is an archive with no files in it. Check that it was made in full.";

impl Session {
    /// Each file comes with its path.
    pub fn open_bundle(self, name: String, files: Vec<(String, Blob)>) {
        self.set_download(None);
        self.cancel_opening();
        self.notice.set(None);
        let id = self.next_id();
        let on_crash = move || queue_microtask(move || self.lose_bundle(id, CRASHED));
        let Ok(link) = WorkerLink::start(move |message| self.hear_bundle(id, &message), on_crash) else {
            return self.refuse(&name, CRASHED);
        };
        let list: Array =
            files.iter().map(|(path, blob)| object(&[("path", path.into()), ("blob", blob.into())])).collect();
        link.post(&[("files", list.into())]);
        let (count, files) = (files.len(), files.into_iter().map(|file| file.1).collect());
        self.opening.set(Some(name.clone()));
        self.bundle.incoming.set_value(Some((Holder { id, link, files, awaited: None, orders: 0 }, name)));
        if count > 1 {
            self.take_up_bundle();
        }
    }

    fn take_up_bundle(self) {
        let bundle = self.bundle;
        let Some((holder, name)) = bundle.incoming.write_value().take() else { return };
        bundle.close();
        self.opening.set(None);
        bundle.left.set(holder.files.len() as u32);
        bundle.holder.set_value(Some(holder));
        bundle.name.set(Some(name));
        bundle.is_shown.set(true);
    }

    fn lose_bundle(self, id: u32, reason: &str) {
        let bundle = self.bundle;
        if let Some((_, name)) = bundle.incoming.write_value().take_if(|(holder, _)| holder.id == id) {
            self.opening.set(None);
            self.refuse(&name, reason);
        } else if bundle.holder.read_value().as_ref().is_some_and(|holder| holder.id == id) {
            self.refuse(&bundle.name.get_untracked().unwrap_or_default(), reason);
            bundle.close();
        }
    }

    /// Several are merged, in this order where their times are equal.
    pub fn open_members(self, members: &[u32], purpose: Purpose) {
        let bundle = self.bundle;
        let Some(picks) = untrack(|| bundle.checked_offsets(members)) else { return };
        let shifted = picks.iter().filter(|pick| pick.1 != 0).count();
        let name = bundle.members.with_untracked(|all| {
            let path = |at: &u32| all[*at as usize].rotation().0;
            match members {
                [only] => all[*only as usize].path.rsplit('/').next().unwrap_or_default().to_owned(),
                _ if members.iter().all(|at| path(at) == path(&members[0])) => {
                    format!("{} (rotated)", path(&members[0]).rsplit('/').next().unwrap_or_default())
                }
                _ => format!("{} merged", format::count(members.len() as u32, "file")),
            }
        });
        let name = match shifted {
            0 => name,
            _ if shifted == picks.len() => format!("{name}, shifted in time"),
            _ => format!("{name}, {shifted} shifted in time"),
        };
        let dropped =
            |holder: &Holder| if let [(at, 0)] = picks[..] { holder.files.get(at as usize).cloned() } else { None };
        if let Some(blob) = bundle.holder.with_value(|holder| holder.as_ref().and_then(dropped)) {
            bundle.stop_composing();
            return self.take_composed(Input::new(name, blob), purpose);
        }
        bundle.compose(picks, Some((name, purpose)));
    }

    fn take_composed(self, input: Input, purpose: Purpose) {
        self.bundle.is_shown.set(false);
        match purpose {
            Purpose::Open => {
                self.open(Input { is_from_bundle: true, search: self.bundle.query.get_untracked(), ..input })
            }
            Purpose::Compare => self.compare(input),
        }
    }

    fn hear_bundle(self, id: u32, message: &JsValue) -> Option<()> {
        let is_incoming = self.bundle.incoming.read_value().as_ref().is_some_and(|(holder, _)| holder.id == id);
        match decode(&member(message, "reply"))? {
            BundleReply::Update(update) if is_incoming => self.hear_incoming(id, update),
            BundleReply::Update(update) => self.hear_update(update),
            BundleReply::Composed(outcome) => self.hear_composed(outcome, message),
        }
        Some(())
    }

    /// An archive in which nothing can be listed leaves the open bundle in place.
    fn hear_incoming(self, id: u32, update: BundleUpdate) {
        let reason = match &update.changed[..] {
            [(0, Member { state: MemberState::Faulty(cause), .. })] => cause.clone(),
            [(0, Member { state: MemberState::Archive, .. })] if update.left == 0 => NO_FILES.to_owned(),
            _ => {
                self.take_up_bundle();
                return self.hear_update(update);
            }
        };
        // This ends the worker that is being heard, so it waits until that is over.
        queue_microtask(move || self.lose_bundle(id, &reason));
    }

    fn hear_update(self, update: BundleUpdate) {
        let bundle = self.bundle;
        let has_just_ended = update.left == 0 && bundle.left.get_untracked() > 0;
        bundle.update(update);
        let is_awaited = bundle.query.read_untracked().is_empty() && bundle.is_shown.get_untracked();
        if has_just_ended && is_awaited && bundle.members.with_untracked(|all| is_one_sound_log(all)) {
            self.open_members(&[1], Purpose::Open);
        }
    }

    fn hear_composed(self, outcome: Result<(), String>, message: &JsValue) {
        let (bundle, order) = (self.bundle, member(message, "order").as_f64());
        let is_last = |holder: &&mut Holder| order == Some(holder.orders.into());
        let awaited = bundle.holder.write_value().as_mut().filter(is_last).and_then(|holder| holder.awaited.take());
        let Some((name, purpose)) = awaited else { return };
        bundle.composed.set(None);
        let (blob, shortfall) = (member(message, "blob").unchecked_into(), member(message, "shortfall").as_string());
        match outcome {
            Ok(()) => self.take_composed(Input { shortfall, ..Input::new(name, blob) }, purpose),
            Err(reason) => bundle.fault.set(Some(format!("Could not open that. {reason}"))),
        }
    }
}

/// An archive of one log is that log.
fn is_one_sound_log(members: &[Member]) -> bool {
    let [archive, only] = members else { return false };
    archive.state == MemberState::Archive && only.digest().is_some_and(|digest| digest.shortfall.is_none())
}

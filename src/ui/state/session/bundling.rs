//! Opens a bundle, and logs that are made of its files.

use js_sys::Array;
use leptos::prelude::*;
use logpleat_model::{BundleReply, BundleRequest, MemberState, wording};
use logpleat_wire::{decode, member, object};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::Session;
use crate::{
    state::{Input, Purpose, bundle::Holder},
    worker_link::WorkerLink,
};

const CRASHED: &str = "Its reader crashed. It may be too large for this browser's memory: unpack it, and open a part.";

impl Session {
    /// Each file comes with its path.
    pub fn open_bundle(self, name: String, files: Vec<(String, Blob)>) {
        let (bundle, on_reply) = (self.bundle, move |message| self.hear_bundle(&message));
        let on_crash = move || {
            queue_microtask(move || {
                self.refuse(&bundle.name.get_untracked().unwrap_or_default(), CRASHED);
                bundle.close();
            })
        };
        bundle.close();
        let Ok(link) = WorkerLink::start(on_reply, on_crash) else { return self.refuse(&name, CRASHED) };
        let list: Array =
            files.iter().map(|(path, blob)| object(&[("path", path.into()), ("blob", blob.into())])).collect();
        link.post(&[("files", list.into())]);
        bundle.left.set(files.len() as u32);
        bundle.holder.set_value(Some(Holder {
            link,
            files: files.into_iter().map(|file| file.1).collect(),
            awaited: None,
        }));
        self.notice.set(None);
        bundle.name.set(Some(name));
        bundle.is_shown.set(true);
    }

    /// Several are merged, in this order where their times are equal.
    pub fn open_members(self, members: &[u32], purpose: Purpose) {
        let bundle = self.bundle;
        let picks: Vec<_> =
            members.iter().map(|at| (*at, bundle.offsets.read_untracked().get(at).copied().unwrap_or(0))).collect();
        let name = bundle.members.with_untracked(|all| {
            let path = |at: &u32| all[*at as usize].rotation().0;
            match members {
                [only] => all[*only as usize].path.rsplit('/').next().unwrap_or_default().to_owned(),
                _ if members.iter().all(|at| path(at) == path(&members[0])) => {
                    format!("{} (rotated)", path(&members[0]).rsplit('/').next().unwrap_or_default())
                }
                _ => format!("{} merged", wording::count(members.len() as u32, "file")),
            }
        });
        bundle.fault.set(None);
        let dropped =
            |holder: &Holder| if let [(at, 0)] = picks[..] { holder.files.get(at as usize).cloned() } else { None };
        if let Some(blob) = bundle.holder.with_value(|holder| holder.as_ref().and_then(dropped)) {
            bundle.stop_composing();
            return self.take_composed(name, purpose, blob);
        }
        bundle.holder.write_value().iter_mut().for_each(|holder| holder.awaited = Some((name.clone(), purpose)));
        bundle.composed.set(Some(0));
        bundle.send(&BundleRequest::Compose(picks));
    }

    fn take_composed(self, name: String, purpose: Purpose, blob: Blob) {
        self.bundle.is_shown.set(false);
        match purpose {
            Purpose::Open => self.open(Input {
                is_from_bundle: true,
                search: self.bundle.query.get_untracked(),
                ..Input::new(name, blob)
            }),
            Purpose::Compare => self.compare(name, blob),
        }
    }

    fn hear_bundle(self, message: &JsValue) -> Option<()> {
        let bundle = self.bundle;
        match decode(&member(message, "reply"))? {
            BundleReply::Update(update) => {
                let has_just_ended = update.left == 0 && bundle.left.get_untracked() > 0;
                bundle.update(update);
                // An archive of one log is that log.
                let only = bundle.members.with_untracked(|all| matches!(&all[..], [archive, only] if archive.state == MemberState::Archive && only.digest().is_some_and(|digest| digest.shortfall.is_none())));
                if has_just_ended && only && bundle.query.read_untracked().is_empty() && bundle.is_shown.get_untracked()
                {
                    self.open_members(&[1], Purpose::Open);
                }
            }
            BundleReply::Composed(outcome) => {
                bundle.composed.set(None);
                let awaited = bundle.holder.write_value().as_mut().and_then(|holder| holder.awaited.take());
                match (awaited, outcome) {
                    (Some((name, purpose)), Ok(())) => {
                        self.take_composed(name, purpose, member(message, "blob").unchecked_into())
                    }
                    (Some(_), Err(reason)) => bundle.fault.set(Some(format!("Could not open that. {reason}"))),
                    (None, _) => {}
                }
            }
        }
        Some(())
    }
}

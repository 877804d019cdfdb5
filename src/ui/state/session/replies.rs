//! Passes each of the worker's replies to the state that it is for.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{Overview, Reply, WarmupData, format};

use super::Session;
use crate::dom;

impl Session {
    pub(super) fn receive(self, reply: Reply) {
        match reply {
            Reply::Opened { log, fingerprint } => self.opened(log, fingerprint),
            Reply::Refused { log, reason } => self.refused(log, &reason),
            Reply::IsArchive { log } => self.found_archive(log),
            Reply::Progress(progress) => {
                self.pane.progressed(&progress);
                self.progress.set(progress);
            }
            Reply::Timeline(request, timeline) => self.timeline.shown.set(Some((request, Arc::new(*timeline)))),
            Reply::Preview(preview) => self.preview.set(preview),
            Reply::Share { ticket, reply } => self.sharing.receive(ticket, reply),
            Reply::Glimpsed(overview) => self.show(*overview),
            Reply::Analysed(overview) => {
                self.pane.analysed(overview.failure);
                self.show(*overview);
            }
            Reply::Comparing(id) => self.heard_of_good_run(id),
            Reply::Compare(reply) => self.compared(reply),
            Reply::Overview(overview) => self.revise(*overview),
            Reply::Rows { ticket, window } => self.pane.receive_rows(ticket, window),
            Reply::Hits(hits) => self.pane.receive_hits(hits),
            Reply::Detail(detail) => self.pane.receive_detail(detail),
            Reply::Slots(line, slots) => _ = self.slots.write().insert(line, Some(Arc::new(slots))),
            Reply::Text(text) => self.copy(text),
            Reply::Rehearsed(log) => self.rehearse(*log),
            Reply::Trouble(reason) => self.tell(format!("Could not read the log any further. {reason}")),
        }
    }

    fn show(self, overview: Overview) {
        self.timeline.begin(overview.timeline.clone());
        self.overview.set(Some(Arc::new(overview)));
    }

    fn rehearse(self, WarmupData { progress, overview, window }: WarmupData) {
        if self.opening.read_untracked().is_none() {
            let understudy = Self::without_worker();
            understudy.progress.set(progress);
            understudy.show(overview);
            understudy.pane.receive_rows(0, window);
            self.understudy.set(Some(understudy));
        }
    }

    /// For other findings on the same log.
    pub(super) fn revise(self, overview: Overview) {
        self.layout.finding.set(None);
        self.show(overview);
        self.pane.change(|_| {});
    }

    fn copy(self, text: Result<(String, u32), String>) {
        wasm_bindgen_futures::spawn_local(async move {
            match text {
                Ok((text, lines)) if dom::copy(&text).await => {
                    self.pane.announce(format!("Copied {}", format::count(lines, "line")))
                }
                Ok(_) => self.tell("The browser refused the clipboard. Download the lines from Share.".to_owned()),
                Err(reason) => self.tell(reason),
            }
        });
    }
}

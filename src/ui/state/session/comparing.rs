//! The good run that the open log is compared with.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{CompareReply, Contrast, Request};
use web_sys::Blob;

use super::Session;

#[derive(Clone)]
pub struct GoodRun {
    pub name: String,
    blob: Blob,
    /// `None` until both have been read.
    pub contrast: Option<Arc<Contrast>>,
}

impl Session {
    pub fn compare(self, name: String, blob: Blob) {
        self.stop_comparing();
        self.line.send_good_run(&blob);
        self.layout.hides_side.set(false);
        self.good.set(Some(GoodRun { name, blob, contrast: None }));
    }

    pub fn stop_comparing(self) {
        if self.good.write().take().is_some() {
            self.line.send(&Request::StopComparing);
            self.pane.change(|view| view.filter.only_new = false);
        }
    }

    /// The same log, read again, is compared again. Another is not.
    pub(super) fn carry_comparison(self, is_again: bool, given: Option<(String, Blob)>) {
        let kept = self.good.write().take().filter(|_| is_again).map(|good| (good.name, good.blob));
        given.or(kept).into_iter().for_each(|(name, blob)| self.compare(name, blob));
    }

    pub(super) fn compared(self, reply: CompareReply) {
        let Some(good) = self.good.get_untracked() else { return };
        match reply {
            CompareReply::Done(contrast, overview) => {
                self.good.set(Some(GoodRun { contrast: Some(Arc::new(*contrast)), ..good }));
                self.revise(*overview);
            }
            CompareReply::Failed(reason) => {
                self.stop_comparing();
                self.tell(format!("Could not compare with “{}”. {reason}", good.name));
            }
        }
    }
}

//! The good run that the open log is compared with.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::{CompareReply, Request, RunDiff};

use super::Session;
use crate::state::Input;

#[derive(Clone)]
pub struct GoodRun {
    pub input: Input,
    /// Until the worker has heard of this id, what it says is of an earlier good run.
    unheard_id: Option<u32>,
    /// `None` until both have been read.
    pub contrast: Option<Arc<RunDiff>>,
}

impl Session {
    pub fn compare(self, input: Input) {
        self.stop_comparing();
        let id = self.next_id();
        self.line.send_good_run(id, &input.blob, input.shortfall.as_deref());
        self.layout.hides_side.set(false);
        self.good.set(Some(GoodRun { input, unheard_id: Some(id), contrast: None }));
    }

    pub fn stop_comparing(self) {
        if self.good.write().take().is_some() {
            self.line.send(&Request::StopComparing);
            self.pane.change(|view| view.filter.only_new = false);
        }
    }

    /// The same log, read again, is compared again. Another is not.
    pub(super) fn carry_comparison(self, is_again: bool, given: Option<Input>) {
        let kept = self.good.write().take().filter(|_| is_again).map(|good| good.input);
        given.or(kept).into_iter().for_each(|input| self.compare(input));
    }

    pub(super) fn heard_of_good_run(self, id: u32) {
        self.good.write_untracked().iter_mut().for_each(|good| _ = good.unheard_id.take_if(|unheard| *unheard == id));
    }

    pub(super) fn compared(self, reply: CompareReply) {
        let Some(good) = self.good.get_untracked().filter(|good| good.unheard_id.is_none()) else { return };
        match reply {
            CompareReply::Done(contrast, overview) => {
                self.good.set(Some(GoodRun { contrast: Some(Arc::new(*contrast)), ..good }));
                self.revise(*overview);
            }
            CompareReply::Failed(reason) => {
                self.stop_comparing();
                self.tell(format!("Could not compare with “{}”. {reason}", good.input.name));
            }
        }
    }
}

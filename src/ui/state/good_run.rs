//! Opens the good run of a comparison at one of its lines, and returns to the comparison.

use std::sync::Arc;

use leptos::prelude::*;
use logpleat_model::LineNo;

use super::{LogInput, NoticeAction, Session};

impl Session {
    pub fn open_good_run(self, line: LineNo) {
        let (Some(good), Some(bad), Some(log)) =
            (self.comparison.good_run.get_untracked(), self.loader.shown_input(), self.log.current.get_untracked())
        else {
            return;
        };
        let link = untrack(|| log.link(self.pane.view.get(), self.pane.top_key()));
        let opened = LogInput { line: Some(line), is_from_bundle: bad.is_from_bundle, ..good.input.clone() };
        let left = LogInput { link: Some(Arc::new(link)), good_run: Some(Box::new(good.input)), ..bad };
        self.comparison.left.set_value(Some(left));
        self.loader.open(opened);
        self.notices.show_with_action("This is the good run.".to_owned(), NoticeAction::ReturnToComparison);
    }

    pub fn return_to_comparison(self) {
        let left = self.comparison.left.write_value().take();
        self.pane.add_history_step();
        left.into_iter().for_each(|input| self.loader.open(input));
    }
}

//! Copies a whole line or value. The worker supplies the text, because the page has only the ends of a long one.

use leptos::prelude::*;
use logpleat_model::{FieldAddress, LineNo, Request};

use super::{Pane, Session};

impl Pane {
    pub fn copy_whole(self, line: LineNo, field: Option<FieldAddress>) {
        self.start_copy(Request::WholeText(line, field));
    }
}

impl Session {
    pub(super) fn on_whole_text(self, text: Result<String, String>) {
        match (self.pane.pending_copy.write_value().take(), text) {
            (Some(copy), Ok(text)) => copy.finish(&text, move |is_copied| self.pane.announce_copy(is_copied)),
            (_, Err(reason)) => self.notices.show(reason),
            (None, Ok(_)) => {}
        }
    }
}

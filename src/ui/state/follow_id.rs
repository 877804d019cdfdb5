//! Follows an id through the open log, and through the other files of its bundle.

use leptos::prelude::*;
use logpleat_model::{Query, TimeMode, View};

use super::Session;

/// Shows only the lines that `query` finds, each with the time since the one before.
pub(super) fn follow_in(view: &mut View, query: String) {
    view.clear_filters();
    (view.search, view.filter.queries, view.times) = (String::new(), vec![query], TimeMode::FromPrevious);
}

impl Session {
    /// Shows the lines that have `id` whole, whatever was filtered or searched for before.
    pub fn follow_id(self, id: &str) {
        let query = Query::for_id(id);
        self.pane.hits.set(None);
        self.pane.refilter(|view| follow_in(view, query.clone()));
        // After a reload, the bundle's files may not have been listed yet.
        let is_listing = untrack(|| self.bundle.is_restoring.get() || self.bundle.remaining.get() > 0);
        if is_listing
            || self.bundle.members.read_untracked().iter().filter(|member| member.may_be_log()).nth(1).is_some()
        {
            self.pane.announce("Looking in the other files too".to_owned());
            self.bundle.follow(query);
        }
    }
}

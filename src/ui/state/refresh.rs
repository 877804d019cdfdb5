//! Shows a live log's newer analysis without moving what the user is reading.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;
use logpleat_model::Overview;

use super::Session;
use crate::dom;

/// The panels are drawn anew, which would cancel a click, a drag or the keyboard's focus in them.
const IN_USE: &str = ":is(.side, .timeline):active, :is(.side, .timeline) :focus-visible";
const SCROLLED_LISTS: &str = ".findings-body, .tab-panel, .tab-panel .list, .lanes";
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

impl Session {
    /// Says why a live log is not being followed now. An export and a comparison need a log that holds still.
    pub fn live_hold(self) -> Option<&'static str> {
        let reasons = [
            (self.live.is_paused.get(), "Paused"),
            (self.sharing.is_open.get(), "Paused while you share"),
            (self.comparison.good_run.read().is_some(), "Paused while you compare"),
        ];
        reasons.into_iter().find(|reason| reason.0).map(|reason| reason.1)
    }

    pub(super) fn on_refreshed(self, overview: Overview) {
        self.pane.keep_place();
        if self.log.newer_overview.write_value().replace(overview).is_none() {
            self.show_newer_overview();
        }
    }

    fn show_newer_overview(self) {
        if dom::has_match(IN_USE) {
            return set_timeout(move || self.show_newer_overview(), RETRY_INTERVAL);
        }
        let Some(overview) = self.log.newer_overview.write_value().take() else { return };
        let before = self.log.overview.get_untracked().unwrap_or_default();
        let open_line = self.layout.open_finding.get_untracked().and_then(|at| Some(before.findings.get(at)?.line()));
        let still_open = overview.findings.iter().position(|finding| Some(finding.line()) == open_line);
        self.layout.open_finding.set(still_open);
        self.layout.trouble_step.set(still_open);
        dom::keep_scroll_offsets(SCROLLED_LISTS);
        self.timeline.refresh(overview.timeline.clone());
        self.log.slots.write().clear();
        self.log.overview.set(Some(Arc::new(overview)));
    }
}

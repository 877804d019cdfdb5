//! Which panels and dialogs are open.

use std::collections::BTreeMap;

use leptos::prelude::*;
use logpleat_model::{LineNo, Mark, RowKey};

#[derive(Clone, PartialEq)]
pub enum Prompt {
    Help,
    GoTo,
    FilterSets,
    Note(Mark),
}

#[derive(Clone, Copy, Default)]
pub struct PanelLayout {
    pub hides_side: RwSignal<bool>,
    pub expands_timeline: RwSignal<bool>,
    /// The finding whose evidence is open.
    pub open_finding: RwSignal<Option<usize>>,
    /// How many times the key for findings has moved on, less 1. It goes on past the findings, to the other errors.
    pub trouble_step: RwSignal<Option<usize>>,
    pub prompt: RwSignal<Option<Prompt>>,
    /// The word that was last clicked in a row, with its line.
    pub clicked_word: RwSignal<Option<(LineNo, String)>>,
    pub outline_filter: RwSignal<OutlineFilter>,
    /// The outline's entries that the user has expanded or collapsed.
    pub outline_toggles: RwSignal<BTreeMap<RowKey, bool>>,
}

impl PanelLayout {
    /// Forgets what belongs to one log.
    pub(super) fn reset(self) {
        self.open_finding.set(None);
        self.trouble_step.set(None);
        self.outline_filter.set(OutlineFilter::default());
        self.outline_toggles.write().clear();
    }
}

#[derive(Clone, Default)]
pub struct OutlineFilter {
    pub search: String,
    pub only_failures: bool,
    pub slowest_first: bool,
}

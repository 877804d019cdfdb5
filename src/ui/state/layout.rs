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

#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
pub enum SideTab {
    Outline,
    Errors,
    Repeats,
    Fields,
    Marks,
    Compare,
    New,
}

impl SideTab {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// It is kept here, and not in the panels, because a live log draws them anew.
#[derive(Clone, Copy, Default)]
pub struct PanelLayout {
    /// The tab that the user has chosen.
    pub tab: RwSignal<Option<SideTab>>,
    /// The index of the order that the repeats are listed in.
    pub repeats_order: RwSignal<usize>,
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
    pub fn show_tab(self, tab: SideTab) {
        self.hides_side.set(false);
        self.tab.set(Some(tab));
    }

    /// Forgets what belongs to one log.
    pub(super) fn reset(self) {
        self.tab.set(None);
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

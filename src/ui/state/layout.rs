//! Which panels and dialogs are open.

use leptos::prelude::*;
use logpleat_model::Mark;

#[derive(Clone, PartialEq)]
pub enum Prompt {
    Help,
    GoTo,
    Note(Mark),
}

#[derive(Clone, Copy, Default)]
pub struct PanelLayout {
    pub hides_side: RwSignal<bool>,
    pub hides_timeline: RwSignal<bool>,
    /// The finding whose evidence is open.
    pub open_finding: RwSignal<Option<usize>>,
    pub prompt: RwSignal<Option<Prompt>>,
}

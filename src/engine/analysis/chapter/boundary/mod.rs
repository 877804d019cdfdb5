//! Proposes the places where a chapter may begin, describes them, and scores them.

mod features;
mod survey;
mod trees;

use std::sync::LazyLock;

use strum::{IntoStaticStr, VariantArray};

pub use features::{Describer, Features, ratio};
pub use survey::{Age, Candidate, PatternHabits, SAME_VISIT_RECORDS, STEP_CUES, Survey};
pub use trees::Trees;

/// What may begin at a boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum ChapterKind {
    /// The program starts again.
    Run,
    /// Its log turns to something else, as it does at any of the following, or where trouble sets in.
    Change,
    /// It begins its real work.
    Running,
    /// It begins to stop.
    Shutdown,
    /// A named piece of work begins.
    Step,
}

impl ChapterKind {
    /// Whether a run has it once at most.
    pub fn is_phase(self) -> bool {
        matches!(self, Self::Running | Self::Shutdown)
    }
}

/// A model for each kind of chapter, in their order. docs/models.md says how to fit them again.
pub struct ChapterModels(pub [Trees; ChapterKind::VARIANTS.len()]);

impl ChapterModels {
    /// The models that are built in.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<ChapterModels> = LazyLock::new(|| {
            let texts = [
                include_str!("models/run.trees"),
                include_str!("models/change.trees"),
                include_str!("models/running.trees"),
                include_str!("models/shutdown.trees"),
                include_str!("models/step.trees"),
            ];
            ChapterModels(texts.map(Trees::parse))
        });
        &FITTED
    }

    /// The odds that a chapter of this kind begins at the candidate with these features.
    pub fn odds(&self, kind: ChapterKind, features: &[f32]) -> f32 {
        self.0[kind as usize].score(features).exp()
    }
}

pub fn probability(odds: f32) -> f32 {
    odds / (1.0 + odds)
}

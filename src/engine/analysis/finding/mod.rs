//! What stands out in a log: facts, then features, then one score, then sentences.
//!
//! Each detector in [`detect`] proposes [`Candidate`]s that hold typed facts. [`rank`] weighs them against each other
//! and against "nothing is wrong". [`render`] writes the sentences, and nothing reads those back. [`evidence`] finds
//! the lines that say why a build failed.

mod candidate;
mod context;
pub mod detect;
pub mod evidence;
mod limits;
mod log_text;
pub mod rank;
pub mod render;

pub use candidate::{Candidate, Facts};
pub use context::FindingContext;
pub use limits::{MAX_EVIDENCE, MAX_FINDINGS};
pub use log_text::LogText;

/// Runs the detectors that suit a log, one at a time, so that the worker can answer the page in between.
#[derive(Default)]
pub struct DetectorRun {
    detectors_done: usize,
    candidates: Vec<Candidate>,
}

impl DetectorRun {
    /// Runs one detector. Returns the candidates once all have run.
    pub fn step(&mut self, context: &FindingContext) -> Option<Vec<Candidate>> {
        let Some(detector) = detect::detectors(context).get(self.detectors_done) else {
            return Some(std::mem::take(&mut self.candidates));
        };
        self.candidates.extend(detector(context).into_iter().filter(|candidate| !candidate.evidence.is_empty()));
        self.detectors_done += 1;
        None
    }
}

//! Proposes each group of errors or other trouble in a program's log.
//!
//! `scene` gathers what happened around them, `features` describes each for the ranker, and `facts` for the reader.

mod facts;
mod features;
mod scene;

pub use facts::complete;

use self::scene::Scene;
use crate::analysis::finding::{Candidate, FindingContext};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let scene = Scene::of(context);
    let propose = |suspect| Candidate { features: scene.describe(suspect), ..scene.candidate(suspect) };
    scene.suspects.iter().map(propose).collect()
}

//! The detectors. Each looks for one kind of finding and proposes candidates.

mod changed;
mod crash;
mod failure;
mod flaky;
mod http;
mod incident;
mod operations;
mod restarts;
mod silence;
mod stuck;
mod twice;

#[cfg(feature = "fitting")]
pub use failure::read_output;

pub use incident::complete;

use super::{Candidate, FindingContext};
use crate::analysis::chapter::outline::LogKind;

type Detector = fn(&FindingContext) -> Vec<Candidate>;

/// A build gets few detectors, because work that passes may print anything.
const BUILD_DETECTORS: &[Detector] = &[failure::find, flaky::find, crash::find];

const PROGRAM_DETECTORS: &[Detector] = &[
    changed::find,
    failure::find,
    flaky::find,
    http::find,
    incident::find,
    operations::find,
    restarts::find,
    silence::find,
    stuck::find,
    twice::find,
];

pub fn detectors(context: &FindingContext) -> &'static [Detector] {
    if context.kind == LogKind::Build { BUILD_DETECTORS } else { PROGRAM_DETECTORS }
}

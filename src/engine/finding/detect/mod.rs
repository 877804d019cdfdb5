//! The detectors. Each looks for one kind of finding and proposes candidates.

mod changed;
mod crash;
mod errors;
mod failure;
mod flaky;
mod flood;
mod http;
mod operations;
mod replaced;
mod restarts;
mod silence;
mod stuck;
mod twice;

#[cfg(feature = "fitting")]
pub use failure::read_output;

use super::{Candidate, FindingContext};

type Detector = fn(&FindingContext) -> Vec<Candidate>;

const DETECTORS: [Detector; 13] = [
    failure::find,
    flaky::find,
    crash::find,
    restarts::find,
    stuck::find,
    replaced::find,
    changed::find,
    operations::find,
    twice::find,
    http::find,
    errors::find,
    flood::find,
    silence::find,
];
/// A build gets only the first few detectors, because work that passes may print anything.
const BUILD_DETECTORS: usize = 3;

pub fn detectors(context: &FindingContext) -> &'static [Detector] {
    if context.is_build() { &DETECTORS[..BUILD_DETECTORS] } else { &DETECTORS }
}

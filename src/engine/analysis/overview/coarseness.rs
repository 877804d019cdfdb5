//! Says what a log has so much of that it is described coarsely.

use logpleat_model::Overview;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coarse {
    Messages,
    Traces,
    Objects,
    Outliers,
    Sections,
}

impl Coarse {
    fn description(self) -> &'static str {
        match self {
            Self::Messages => "the rarest kinds of message are counted together",
            Self::Traces => "some stack traces are grouped by their exception alone",
            Self::Objects => "only the failed, slow and latest objects and operations are followed",
            Self::Outliers => "later folds may hide an unusual value",
            Self::Sections => "the outline lacks some sections",
        }
    }
}

/// The sentence is a warning, because every output has those.
pub fn fill(overview: &mut Overview, coarse: &[Coarse]) {
    let parts: Vec<&str> = coarse.iter().map(|part| part.description()).collect();
    overview.coarseness = (!parts.is_empty()).then(|| format!("The log is so large that {}.", parts.join(", and ")));
    overview.warnings.extend(overview.coarseness.clone());
}

//! How grave a message is, by a fitted model of its words and word pairs.

use std::sync::LazyLock;

use strum::{IntoStaticStr, VariantArray};

use super::terms::{TermWeights, Terms};

/// What a message reports. Each grade includes those after it.
#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Grade {
    /// Something is amiss, if only as healthy systems print it: a deprecation, a fallback, a client that left.
    Amiss,
    /// A symptom, which matters if it persists.
    Symptom,
    /// A specific failure that its owner would fix.
    Failure,
    /// The program or its main job stops.
    Fatal,
}

/// How many grades there are.
pub const GRADES: usize = Grade::VARIANTS.len();

/// For each grade, the probability that a message has it, in 255ths.
#[derive(Clone, Copy, Default)]
pub struct Gravity(pub(super) [u8; GRADES]);

impl Gravity {
    /// Weighs a message.
    pub fn of(text: &str) -> Self {
        GravityModel::current().gravity(text)
    }

    /// The probability that the message has this grade or a graver one.
    pub fn at_least(self, grade: Grade) -> f32 {
        f32::from(self.0[grade as usize]) / 255.0
    }

    /// Whether something may be amiss.
    pub fn is_suspect(self) -> bool {
        self.at_least(Grade::Amiss) >= 0.35
    }

    /// Whether something failed. A harmless failure is one too, so what is surely amiss need not be a likely symptom.
    pub fn says_failure(self) -> bool {
        self.at_least(Grade::Symptom) >= if self.at_least(Grade::Amiss) >= 0.6 { 0.1 } else { 0.3 }
    }

    /// Whether the program, or a part of it, cannot go on. Few messages say so, so the probability is seldom high.
    pub fn gives_up(self) -> bool {
        self.at_least(Grade::Fatal) >= 0.2
    }

    /// The expected grade, from 0 for no trouble to 4.
    pub fn mean(self) -> f32 {
        Grade::VARIANTS.iter().map(|&grade| self.at_least(grade)).sum()
    }
}

/// For each grade, a logistic model of whether a message has it, given that it has the one before.
pub struct GravityModel(TermWeights<GRADES>);

#[cfg(feature = "fitting")]
thread_local! {
    /// The fitting tool reads each log with a model that has not seen the log's project.
    pub static HELD_OUT_MODEL: std::cell::Cell<Option<&'static GravityModel>> = const { std::cell::Cell::new(None) };
}

impl GravityModel {
    fn current() -> &'static Self {
        static FITTED: LazyLock<GravityModel> = LazyLock::new(|| GravityModel::parse(include_str!("gravity.tsv")));
        #[cfg(feature = "fitting")]
        if let Some(model) = HELD_OUT_MODEL.get() {
            return model;
        }
        &FITTED
    }

    /// Reads a table of weights.
    pub fn parse(table: &'static str) -> Self {
        Self(TermWeights::parse(table))
    }

    /// Weighs a message.
    pub fn gravity(&self, text: &str) -> Gravity {
        let mut probability = 1.0;
        Gravity(self.0.probabilities(Terms::of(text).all()).map(|given_last| {
            probability *= given_last;
            (255.0 * probability).round() as u8
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grades_tell_noise_from_a_failure_and_from_the_end() {
        let grade = |text| Grade::VARIANTS.iter().filter(|&&grade| Gravity::of(text).at_least(grade) > 0.5).count();
        assert_eq!(grade("There are no corrupt loaves"), 0);
        assert_eq!(grade("The gas setting is deprecated and will be removed"), 1);
        assert_eq!(grade("Cannot write the recipe: no space left on device"), 3);
        assert_eq!(grade("Fatal: the oven failed to start, exiting"), 4);
    }
}

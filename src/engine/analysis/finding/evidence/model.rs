//! A log-linear model of which line of a failed build is the cause.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{BuildOutput, features};

/// The fitted weight of each feature. A line's score is the sum of its features' weights.
pub struct LineModel {
    weights: HashMap<String, f32>,
}

impl LineModel {
    /// The weights that are built in. docs/models.md says how to fit them again.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<LineModel> = LazyLock::new(|| LineModel::parse(include_str!("weights.tsv")));
        &FITTED
    }

    /// The built-in weights of the ranker.
    pub fn ranker() -> &'static Self {
        static FITTED: LazyLock<LineModel> = LazyLock::new(|| LineModel::parse(include_str!("../ranker.tsv")));
        &FITTED
    }

    /// Each line of `table` is a weight, a tab and a feature's name. Other lines are comments.
    pub fn parse(table: &str) -> Self {
        let entry = |line: &str| {
            let (weight, name) = line.split_once('\t')?;
            Some((name.to_owned(), weight.parse().ok()?))
        };
        Self { weights: table.lines().filter_map(entry).collect() }
    }

    /// Returns the weight of a feature, or 0 for one that the model lacks.
    pub fn weight(&self, feature: &str) -> f32 {
        self.weights.get(feature).copied().unwrap_or(0.0)
    }

    /// Returns the sum of each value times its feature's weight.
    pub fn score_of(&self, features: &[(&str, f32)]) -> f32 {
        features.iter().map(|(name, value)| self.weight(name) * value).sum()
    }

    /// Sets the probability of each line of `output`. They add up to 1, unless no line is a candidate.
    pub fn score(&self, output: &mut BuildOutput) {
        let mut scores: Vec<Option<f32>> = vec![None; output.lines.len()];
        features::describe(output, &mut |at, feature| *scores[at].get_or_insert(0.0) += self.weight(feature));
        let best = scores.iter().flatten().copied().fold(f32::MIN, f32::max);
        let total: f32 = scores.iter().flatten().map(|score| (score - best).exp()).sum();
        for (line, score) in output.lines.iter_mut().zip(scores) {
            line.probability = score.map_or(0.0, |score| ((score - best).exp() / total).max(f32::MIN_POSITIVE));
        }
    }
}

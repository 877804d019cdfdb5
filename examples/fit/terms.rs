//! Fits logistic models of a message's terms.

use std::collections::HashMap;

use logpleat_engine::fitting::WEIGHT_SCALE;

use crate::train::{Schedule, optimise};

/// A term is left out unless one of its weights is this large.
const MIN_WEIGHT: f64 = 0.45;
/// A smaller weight is written as 0, so that the table compresses well.
const LEAST_WEIGHT: f64 = 0.15;

/// One message, for `N` models.
pub struct Row<'a, const N: usize> {
    pub terms: Vec<(&'a str, f32)>,
    /// The right answer of each model that the message teaches.
    pub answers: [Option<bool>; N],
    pub weight: f64,
}

/// Returns the lines of a table for the engine's `TermWeights`. Only `terms` may get weights.
pub fn fit<'a, const N: usize>(rows: &[Row<'a, N>], terms: Vec<&'a str>, penalty: f64, schedule: Schedule) -> String {
    let mut weights = solve(rows, terms, penalty, schedule);
    weights.retain(|(term, weights)| !term.is_empty() && weights.iter().any(|weight| weight.abs() >= MIN_WEIGHT));
    let line = |(term, weights): (&str, Vec<f64>)| {
        let whole = weights
            .iter()
            .map(|&weight| if weight.abs() < LEAST_WEIGHT { 0.0 } else { weight })
            .map(|weight| ((weight * f64::from(WEIGHT_SCALE)).round() as i8).to_string());
        format!("{term}\t{}\n", whole.collect::<Vec<_>>().join(" "))
    };
    solve(rows, weights.iter().map(|row| row.0).collect(), penalty, schedule).into_iter().map(line).collect()
}

/// Returns the weights of the bias, whose term is empty, and of each term.
fn solve<'a, const N: usize>(
    rows: &[Row<N>],
    mut names: Vec<&'a str>,
    penalty: f64,
    schedule: Schedule,
) -> Vec<(&'a str, Vec<f64>)> {
    names.insert(0, "");
    let numbers: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let number = |row: &Row<N>| -> Vec<(usize, f64)> {
        let known = row.terms.iter().filter_map(|(term, share)| Some((numbers.get(term)? * N, f64::from(*share))));
        known.chain([(0, 1.0)]).collect()
    };
    let numbered: Vec<_> = rows.iter().map(number).collect();
    let weights = optimise(&vec![penalty; names.len() * N], schedule, |weights, gradient| {
        for (row, terms) in rows.iter().zip(&numbered) {
            for (model, answer) in (0..).zip(row.answers).filter_map(|(model, answer)| Some((model, answer?))) {
                let score: f64 = terms.iter().map(|(at, share)| weights[at + model] * share).sum();
                let slope = row.weight * (1.0 / (1.0 + (-score).exp()) - f64::from(answer));
                terms.iter().for_each(|(at, share)| gradient[at + model] += slope * share);
            }
        }
    });
    names.into_iter().zip(weights.chunks(N).map(Vec::from)).collect()
}

//! Prints why the built-in model chose a log's lines, so that a miss can be understood.

use logpleat_engine::fitting::{CandidateLine, LineModel};
use logpleat_model::{FIRST_FINDINGS, format::printable};

use crate::dataset::LabelledLog;

const BEST_LINES: usize = 3;
const SHOWN_FEATURES: usize = 14;

pub fn print(case: &LabelledLog, model: &LineModel) {
    println!("{}, with the cause at {:?}\n", case.label.file, case.label.cause);
    for finding in case.log.summary().findings.iter().take(FIRST_FINDINGS) {
        println!("{} {:?}\n", printable(&finding.text), finding.evidence);
    }
    let shares = |candidate: &CandidateLine| -> Vec<(String, f32)> {
        candidate.features.iter().map(|(name, value)| (name.clone(), model.weight(name) * value)).collect()
    };
    let score = |candidate: &CandidateLine| shares(candidate).iter().map(|share| share.1).sum::<f32>();
    let mut ranked: Vec<&CandidateLine> = case.candidates.iter().collect();
    ranked.sort_by(|one, other| score(other).total_cmp(&score(one)));
    let best_cause = ranked.iter().position(|candidate| case.label.is_cause(candidate.line));
    for (rank, candidate) in
        ranked.iter().enumerate().filter(|&(rank, _)| rank < BEST_LINES || Some(rank) == best_cause)
    {
        let mark = if case.label.is_cause(candidate.line) { ", a cause line" } else { "" };
        println!(
            "{} of {}: line {}{mark}: {}",
            rank + 1,
            ranked.len(),
            candidate.line,
            printable(candidate.text.trim())
        );
        print_shares(shares(candidate));
    }
    if best_cause.is_none() && !case.label.healthy {
        println!("No cause line is among the {} candidates.\n", ranked.len());
    }
}

fn print_shares(mut shares: Vec<(String, f32)>) {
    shares.retain(|share| share.1 != 0.0);
    shares.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
    let sum = |shares: &[(String, f32)]| shares.iter().map(|share| share.1).sum::<f32>();
    let (shown, rest) = shares.split_at(shares.len().min(SHOWN_FEATURES));
    shown.iter().for_each(|(name, share)| println!("  {share:+8.2}  {}", printable(name)));
    if !rest.is_empty() {
        println!("  {:+8.2}  {} other features", sum(rest), rest.len());
    }
    println!("  {:+8.2}  in all\n", sum(&shares));
}

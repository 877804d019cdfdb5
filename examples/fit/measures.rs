//! Scores a log's findings against its label. docs/findings.md defines the measures.

use std::{collections::BTreeMap, fmt};

use logpleat_model::{FIRST_FINDINGS, Finding, Severity};

use crate::dataset::LabelledLog;

const MEASURES: [&str; 6] = ["noticed", "best", "first", "says", "screen", "calm"];
const MAX_SENTENCE_CHARS: usize = 300;
const QUOTE_CHARS: usize = 20;
const MIN_QUOTE_CHARS: usize = 8;

/// For each set and measure: how many logs met the measure, and how many it applied to.
#[derive(Default)]
pub struct Scores(BTreeMap<String, [(u32, u32); MEASURES.len()]>);

impl Scores {
    /// Returns the measures that were missed.
    pub fn add(&mut self, case: &LabelledLog, findings: &[Finding]) -> Vec<&'static str> {
        let (label, first) = (&case.label, findings.first());
        let is_problem = |finding: &Finding| finding.severity == Severity::Problem;
        let cites = |finding: &Finding, lines: usize| {
            finding.evidence.iter().take(lines).any(|evidence| label.is_cause(evidence.line))
        };
        let has_cause = !label.cause.is_empty();
        let results = [
            (!label.healthy).then(|| first.is_some_and(is_problem)),
            has_cause.then(|| first.is_some_and(|first| cites(first, 1))),
            has_cause.then(|| first.is_some_and(|first| cites(first, 3))),
            has_cause.then(|| first.is_some_and(|first| quotes(&first.sentence(), &case.cause_texts))),
            has_cause.then(|| findings.iter().take(FIRST_FINDINGS).any(|finding| cites(finding, usize::MAX))),
            label.healthy.then(|| !findings.iter().any(is_problem)),
        ];
        for (counts, is_met) in self.0.entry(label.set.clone()).or_default().iter_mut().zip(results) {
            *counts = (counts.0 + u32::from(is_met == Some(true)), counts.1 + u32::from(is_met.is_some()));
        }
        MEASURES.into_iter().zip(results).filter(|(_, is_met)| *is_met == Some(false)).map(|(name, _)| name).collect()
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (set, counts) in &self.0 {
            let cell = |(name, (met, all)): (&&str, &(u32, u32))| {
                format!("{name} {:.3} ({all})", f64::from(*met) / f64::from(*all))
            };
            let cells: Vec<String> = MEASURES.iter().zip(counts).filter(|(_, counts)| counts.1 > 0).map(cell).collect();
            writeln!(out, "{set}: {}", cells.join(", "))?;
        }
        Ok(())
    }
}

/// Lower-case words with single spaces between.
fn normalise(text: &str) -> String {
    let words =
        text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn quotes(sentence: &str, cause_texts: &[String]) -> bool {
    let sentence_words = normalise(sentence);
    let pieces: Vec<String> =
        sentence_words.chars().collect::<Vec<_>>().windows(QUOTE_CHARS).map(String::from_iter).collect();
    let is_quoted = |line: String| match line.chars().count() {
        MIN_QUOTE_CHARS..QUOTE_CHARS => sentence_words.contains(&line),
        _ => pieces.iter().any(|piece| line.contains(piece)),
    };
    sentence.chars().count() <= MAX_SENTENCE_CHARS && cause_texts.iter().map(|text| normalise(text)).any(is_quoted)
}

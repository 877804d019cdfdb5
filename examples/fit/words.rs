//! Lists the words that are common in logs. The masker leaves them alone where no key calls them secret.

use std::collections::{BTreeMap, BTreeSet};

use logpleat_engine::ReadError;

use crate::dataset::LabelledLog;

const MIN_PROJECTS: usize = 5;
const LINE_WIDTH: usize = 120;

pub fn common(cases: &[LabelledLog]) -> Result<String, ReadError> {
    let mut projects: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for case in cases {
        for line in case.log.lines() {
            let text = line?.text;
            let words =
                text.split_whitespace().map(|word| word.trim_matches(|sign: char| "\"'()[]:,.;!".contains(sign)));
            for word in words.filter(|word| is_plain(word)) {
                projects.entry(word.to_ascii_lowercase()).or_default().insert(&case.label.project);
            }
        }
    }
    let words: Vec<String> =
        projects.into_iter().filter(|word| word.1.len() >= MIN_PROJECTS).map(|word| word.0).collect();
    Ok(textwrap::fill(&words.join(" "), LINE_WIDTH) + "\n")
}

/// Two or more letters, of which only the first may be a capital.
fn is_plain(word: &str) -> bool {
    matches!(word.as_bytes(), [first, rest @ ..] if first.is_ascii_alphabetic() && !rest.is_empty() && rest.iter().all(u8::is_ascii_lowercase))
}

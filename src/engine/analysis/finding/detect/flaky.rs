//! Tests that passed only when they were tried again.

use logpleat_model::{Exemption, Section, SectionKind};

use crate::analysis::finding::{Candidate, Facts, FindingContext, limits::failure::MAX_EXAMINED};

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let tests = || context.sections.iter().filter(|section| section.kind == SectionKind::Test);
    let failed: Vec<&Section> = tests().filter(|test| test.has_failed()).take(MAX_EXAMINED).collect();
    let mut seen = foldhash::HashSet::default();
    let retried: Vec<&Section> = tests()
        .filter(|test| test.exemption == Some(Exemption::Retried))
        .filter(|test| !failed.iter().any(|failed| test.title.ends_with(&failed.title)) && seen.insert(&test.title))
        .collect();
    let Some(first) = retried.first() else { return Vec::new() };
    let facts = Facts::Flaky { first_test: first.title.clone(), count: retried.len() as u32 };
    vec![Candidate::new(facts, retried.iter().map(|test| test.failure_line.unwrap_or(test.start)))]
}

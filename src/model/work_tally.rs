//! How much of a run's work failed and passed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Section, SectionKind, Status, TestTally};

/// The counts of a run's tests if they show its outcome, or else of its tasks, or else of its steps.
///
/// Excerpts store this, so a member may be added but never changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkTally {
    /// What is counted.
    pub kind: SectionKind,
    /// How many failed. One that fails on each attempt counts once.
    pub failed: u32,
    /// How many passed.
    pub passed: u32,
    /// How many failures were retried or ignored.
    pub exempt: u32,
    /// The outline met a limit, so the counts are lower bounds.
    pub partial: bool,
}

impl WorkTally {
    /// The runners' own `tally` comes before a count of sections, because most runners list only some of their tests.
    pub fn of(sections: &[Section], tally: Option<TestTally>, partial: bool) -> Option<Self> {
        let has_failed = sections.iter().any(Section::has_failed);
        // A section that groups others like it, as a play does its tasks, is not one of them.
        let listed = |kind: SectionKind, test: &dyn Fn(&Section) -> bool| {
            let all: Vec<&Section> = sections.iter().filter(|section| section.kind == kind && test(section)).collect();
            let is_group = |at: usize| all.get(at + 1).is_some_and(|next| all[at].contains(next.start));
            (0..all.len()).filter(|&at| !is_group(at) && !all[at].resumes).map(|at| all[at]).collect::<Vec<_>>()
        };
        let count = |kind: SectionKind, test: &dyn Fn(&Section) -> bool| listed(kind, test).len() as u32;
        let is_passed = |section: &Section| section.status == Some(Status::Passed);
        let tally = tally.filter(|tally| (tally.failed > 0) == has_failed && !sections.is_empty());
        let shows_outcome = |&kind: &SectionKind| {
            tally.is_some() || count(kind, if has_failed { &Section::has_failed } else { &is_passed }) > 0
        };
        let kind = [SectionKind::Test, SectionKind::Task, SectionKind::Stage].into_iter().find(shows_outcome)?;
        let failed = listed(kind, &Section::has_failed).into_iter();
        let failed = failed.map(|section| &section.title).collect::<BTreeSet<_>>().len() as u32;
        let (failed, passed) = tally.map_or((failed, count(kind, &is_passed)), |tally| (tally.failed, tally.passed));
        Some(Self { kind, failed, passed, exempt: count(kind, &|section| section.exemption.is_some()), partial })
    }
}

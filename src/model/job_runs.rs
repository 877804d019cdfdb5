//! What several runs of one job have in common: which passed, which failed alike, and how often each test failed.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use crate::{LineNo, Member, SortOn, format};

/// Two builds are runs of one job if one part in this many of the shorter one's messages are in the other.
const SHARED_DIVISOR: usize = 2;
/// Each of the first this many builds is tried as the one that the others resemble.
const MAX_TRIED: usize = 20;

/// What is kept of a build's log, to set it beside other runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BuildSummary {
    /// Whether the log says that it passed.
    pub has_passed: bool,
    /// If it failed, a value that is equal for the same failed work and the same first reason.
    pub failure: Option<u64>,
    /// The title and the first line of each test that failed.
    pub failed_tests: Vec<(String, LineNo)>,
    /// The least [`Self::SKETCH_HASHES`] hashes of its messages, sorted.
    pub sketch: Vec<u32>,
}

impl BuildSummary {
    /// The size of [`Self::sketch`].
    pub const SKETCH_HASHES: usize = 128;

    fn resembles(&self, other: &Self) -> bool {
        // Both sketches are complete only up to the lesser of their last hashes.
        let last = |sketch: &[u32]| sketch.get(Self::SKETCH_HASHES - 1).copied().unwrap_or(u32::MAX);
        let bound = last(&self.sketch).min(last(&other.sketch));
        let [own, others] =
            [self, other].map(|build| &build.sketch[..build.sketch.partition_point(|&hash| hash <= bound)]);
        let shared = own.iter().filter(|hash| others.binary_search(hash).is_ok()).count();
        shared > 0 && shared * SHARED_DIVISOR >= own.len().min(others.len())
    }
}

/// The members of a bundle that are runs of one job. Each is given by its index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobRuns {
    /// The runs that passed.
    pub passed: Vec<u32>,
    /// The runs that failed, grouped by their reason, the largest group first.
    pub failed: Vec<Vec<u32>>,
    /// The runs whose logs do not say how they ended.
    pub unknown: Vec<u32>,
    /// Each failed test, the most frequent first, with the runs that it failed in and its line there.
    pub tests: Vec<(String, Vec<(u32, LineNo)>)>,
}

impl JobRuns {
    /// Returns the largest group of builds that resemble one another, if two of them have an outcome.
    pub fn of(members: &[Member]) -> Option<Self> {
        let builds: Vec<(u32, &BuildSummary)> =
            (0..).zip(members).filter_map(|(at, member)| Some((at, member.summary()?.build.as_ref()?))).collect();
        let like = |one: &BuildSummary| builds.iter().filter(|build| build.1.resembles(one)).collect::<Vec<_>>();
        let alike = builds.iter().take(MAX_TRIED).map(|build| like(build.1)).max_by_key(Vec::len)?;
        let (mut runs, mut failed) = (Self::default(), BTreeMap::<u64, Vec<u32>>::new());
        let mut tests = BTreeMap::<String, Vec<(u32, LineNo)>>::new();
        for &(at, build) in alike {
            match build.failure {
                Some(reason) => failed.entry(reason).or_default().push(at),
                None if build.has_passed => runs.passed.push(at),
                None => runs.unknown.push(at),
            }
            for (title, line) in &build.failed_tests {
                let places = tests.entry(title.clone()).or_default();
                places.extend(places.last().is_none_or(|last| last.0 != at).then_some((at, *line)));
            }
        }
        (runs.failed, runs.tests) = (failed.into_values().collect(), tests.into_iter().collect());
        runs.failed.sort_on(|group| (Reverse(group.len()), group[0]));
        runs.tests.sort_on(|(_, places)| Reverse(places.len()));
        (runs.members().count() >= runs.unknown.len() + 2).then_some(runs)
    }

    /// Returns every run.
    pub fn members(&self) -> impl Iterator<Item = u32> {
        self.failed.iter().flatten().chain(&self.passed).chain(&self.unknown).copied()
    }

    /// Sums the runs up: `5 runs: 3 failed, 2 passed`.
    pub fn headline(&self) -> String {
        let counts = [
            (self.failed.iter().map(Vec::len).sum(), "failed"),
            (self.passed.len(), "passed"),
            (self.unknown.len(), "with no outcome"),
        ];
        let counts = counts.into_iter().filter(|count| count.0 > 0).map(|(count, what)| format!("{count} {what}"));
        format!("{}: {}", format::count(self.members().count() as u32, "run"), counts.collect::<Vec<_>>().join(", "))
    }

    /// Says how often a test failed: `failed in 3 of 5`.
    pub fn how_often(&self, failures: usize) -> String {
        format!("failed in {failures} of {}", self.members().count())
    }

    /// Names a group of [`Self::failed`] that has this many runs.
    pub fn label(runs: usize) -> &'static str {
        if runs > 1 { "Failed alike" } else { "Failed" }
    }
}

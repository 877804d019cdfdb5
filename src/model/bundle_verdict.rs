//! What happened across the files of a bundle: their top findings, with the same failure in many files as one.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use crate::{FIRST_FINDINGS, Finding, FindingKind, LineNo, Member, Millis, Severity, SortOn, TimeStats, format};

/// How much a finding's score grows each time the number of its files doubles.
const SCORE_PER_DOUBLING: f32 = 0.25;

/// One of a file's top findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileFinding {
    /// What was detected.
    pub kind: FindingKind,
    /// How serious it is.
    pub severity: Severity,
    /// The whole sentence, which is about this file alone.
    pub sentence: String,
    /// The best evidence.
    pub line: LineNo,
    /// The time of that line.
    pub time: Option<Millis>,
    /// Equal for findings whose best lines differ only in their values.
    pub signature: u64,
    /// Orders the findings of one severity.
    pub score: f32,
}

impl FileFinding {
    /// Sums up a finding.
    pub fn new(finding: &Finding, signature: u64, score: f32) -> Self {
        let Finding { kind, severity, time, .. } = *finding;
        Self { kind, severity, sentence: finding.sentence(), line: finding.line(), time, signature, score }
    }
}

/// A finding, and every file that has one like it.
#[derive(Clone, Debug, PartialEq)]
pub struct BundleFinding {
    /// Each member's index with its own finding. It is never empty.
    pub files: Vec<(u32, FileFinding)>,
    /// Whether the files' clocks can be compared. The earliest file is then the first.
    pub is_in_time_order: bool,
    /// Whether this is known to be the earliest of several problems in the verdict.
    pub came_first: bool,
    /// The clock of the first file.
    pub clock: TimeStats,
}

impl BundleFinding {
    /// Returns the first file's finding, which stands for all.
    pub fn lead(&self) -> &FileFinding {
        &self.files[0].1
    }

    /// Says when it happened, and in how many files: `1 Mar 2024 10:00:02 · and later in 3 other files`.
    pub fn circumstances(&self) -> String {
        let zone = if self.clock.is_utc() { " UTC" } else { "" };
        let time = self.lead().time.map(|time| format!("{}{}{zone}", self.clock.date(time, true), format::clock(time)));
        let is_first = self.is_in_time_order && self.files.get(1).is_some_and(|next| next.1.time > self.lead().time);
        let others = (self.files.len() > 1).then(|| {
            format!(
                "{} in {}",
                if is_first { "later" } else { "also" },
                format::count(self.files.len() as u32 - 1, "other file")
            )
        });
        let order = self.came_first.then(|| "the earliest of these problems".to_owned());
        [time, order, others].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

/// Whether times on these clocks can be put in order: all have a date, and all or none a year and a zone.
fn are_comparable(mut clocks: impl Iterator<Item = (Option<Millis>, TimeStats)>) -> bool {
    let kind = |(time, clock): (Option<Millis>, TimeStats)| {
        time.filter(|_| clock.day_known).map(|_| (clock.year_known, clock.is_utc()))
    };
    let first = clocks.next().and_then(kind);
    first.is_some() && clocks.all(|clock| kind(clock) == first)
}

/// Returns the top findings of the members that have been read, most important first.
pub fn bundle_verdict(members: &[Member]) -> Vec<BundleFinding> {
    let clock = |at: u32| members[at as usize].summary().map(|summary| summary.clock).unwrap_or_default();
    let mut groups = BTreeMap::<(Severity, u64), Vec<(u32, &FileFinding)>>::new();
    for (at, summary) in (0..).zip(members).filter_map(|(at, member)| Some((at, member.summary()?))) {
        for finding in &summary.findings {
            let files = groups.entry((finding.severity, finding.signature)).or_default();
            files.extend(files.last().is_none_or(|last| last.0 != at).then_some((at, finding)));
        }
    }
    let mut groups: Vec<Vec<(u32, &FileFinding)>> = groups.into_values().collect();
    groups.sort_on(|files| {
        let best = files.iter().map(|file| file.1.score).fold(f32::MIN, f32::max);
        (
            files[0].1.severity,
            Reverse(((best + SCORE_PER_DOUBLING * (files.len() as f32).log2()) * 1e4) as i64),
            files[0].0,
        )
    });
    let describe = |mut files: Vec<(u32, &FileFinding)>| {
        let is_in_time_order = are_comparable(files.iter().map(|(at, finding)| (finding.time, clock(*at))));
        files.sort_on(|(_, finding)| finding.time.filter(|_| is_in_time_order));
        let clock = clock(files[0].0);
        BundleFinding {
            files: files.into_iter().map(|(at, finding)| (at, finding.clone())).collect(),
            is_in_time_order,
            came_first: false,
            clock,
        }
    };
    let mut verdict: Vec<BundleFinding> = groups.into_iter().take(FIRST_FINDINGS).map(describe).collect();
    let mut problems: Vec<&mut BundleFinding> =
        verdict.iter_mut().filter(|finding| finding.lead().severity == Severity::Problem).collect();
    problems.sort_on(|finding| finding.lead().time);
    let can_order = problems.iter().all(|finding| finding.is_in_time_order)
        && are_comparable(problems.iter().map(|finding| (finding.lead().time, finding.clock)));
    if let [first, second, ..] = &mut problems[..] {
        first.came_first = can_order && first.lead().time < second.lead().time;
    }
    verdict
}

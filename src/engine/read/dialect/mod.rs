//! Recognises the section markers of CI systems, build tools and test runners. A `Dialect` describes one tool's
//! markers.
//!
//! During the scan, [`Markers`] collects each dialect's candidate lines, one line at a time. Afterwards each dialect
//! turns its candidates into [`SectionDraft`]s with a `SectionBuilder`, if the log gives it enough evidence. The
//! `outline` module nests the drafts into one tree.

mod build;
mod builder;
mod candidates;
mod ci;
mod draft;
mod marker_list;
mod merged;
mod plain;
mod tally;
mod test;

use std::sync::LazyLock;

use enumset::EnumSet;
use logpleat_model::{LineNo, Millis, TestTally, quantity};
use serde::{Deserialize, Serialize};

use builder::SectionBuilder;
use candidates::{CandidateTest, Hint};
pub use draft::SectionDraft;
use marker_list::{MAX_MARKERS, MarkerLine, MarkerList};

use crate::read::{
    record::{FormatId, Record},
    text,
};

registry! {
    /// All dialects. Where the sections of two dialects of one kind cross, those of the earlier stay whole.
    #[derive(PartialOrd, Ord)]
    enum DialectId: Dialect {
        GitHub => ci::github::DIALECT,
        Azure => ci::azure::DIALECT,
        GitLab => ci::gitlab::DIALECT,
        Travis => ci::travis::DIALECT,
        Buildkite => ci::buildkite::DIALECT,
        Jenkins => ci::jenkins::DIALECT,
        TeamCity => ci::teamcity::DIALECT,
        BuildKit => build::buildkit::DIALECT,
        Maven => build::maven::DIALECT,
        Gradle => build::gradle::DIALECT,
        Ansible => build::ansible::DIALECT,
        Terraform => build::terraform::DIALECT,
        ResultsPage => test::results_page::DIALECT,
        Junit => test::junit::DIALECT,
        GoTest => test::go::DIALECT,
        GinkgoV1 => test::ginkgo_v1::DIALECT,
        GinkgoV2 => test::ginkgo_v2::DIALECT,
        Pytest => test::pytest::DIALECT,
        Unittest => test::unittest::DIALECT,
        CargoTest => test::cargo::DIALECT,
        Nextest => test::nextest::DIALECT,
        Jest => test::jest::DIALECT,
        Surefire => test::surefire::DIALECT,
        Numbered => test::numbered::DIALECT,
        Ctest => test::ctest::DIALECT,
        DotnetTest => test::dotnet::DIALECT,
        Tally => tally::DIALECT,
        Goroutines => build::goroutines::DIALECT,
        Plain => plain::DIALECT,
    }
}

type DialectSet = EnumSet<DialectId>;

static CI_DIALECTS: LazyLock<DialectSet> = LazyLock::new(|| DialectKind::Ci.dialects().collect());

const MAX_MARKER_BYTES: usize = 700;

/// Decides when a dialect runs. Where the sections of two kinds cross, those of the earlier stay whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DialectKind {
    /// A CI system, which divides a job into steps. It sees each line with its header.
    Ci,
    /// A build tool or a test runner. It runs on each step separately.
    Tool,
    /// It is used only if no other kind finds a section.
    Fallback,
}

impl DialectKind {
    fn dialects(self) -> impl Iterator<Item = DialectId> {
        DialectId::all().filter(move |dialect| dialect.kind() == self)
    }
}

impl DialectId {
    fn kind(self) -> DialectKind {
        self.entry().kind
    }

    /// The [`SectionDraft::rank`] of the dialect's sections.
    fn rank(self) -> usize {
        Self::all().filter(|&other| (other.kind(), other) < (self.kind(), self)).count()
    }
}

struct Dialect {
    kind: DialectKind,
    /// A line is a candidate marker if it starts with one of these, after any indentation.
    prefixes: &'static [&'static str],
    candidate_test: Option<CandidateTest>,
    /// Turns the candidates, which are in line order, into sections. It must ignore those that are not really markers.
    build_sections: fn(&[MarkerLine], &mut SectionBuilder),
    /// Sample logs, each with the outline that it must give. A test runs them against all dialects. An outline lists
    /// `first-last title (status)` for each section, with a `>` for each level of depth.
    samples: &'static [(&'static str, &'static str)],
}

/// Gives a dialect access to the lines between its markers.
pub trait LineLookup {
    fn count(&self) -> LineNo;
    /// Also true for a line beyond either end of the log.
    fn is_blank(&self, line: LineNo) -> bool;
    /// Returns the text inside the line's wrappers, trimmed. It is empty beyond either end of the log.
    fn text(&self, line: LineNo) -> String;
    /// The `job` or the `step` that `gh run view --log` put before the line.
    fn gh_run_field(&self, line: LineNo, key: &str) -> Option<String>;
    fn is_from_buildkite(&self) -> bool;
}

/// The candidate markers of each dialect.
#[derive(Clone, Serialize, Deserialize)]
pub struct Markers(Vec<MarkerList>);

impl Default for Markers {
    fn default() -> Self {
        Self(DialectId::all().map(|_| MarkerList::default()).collect())
    }
}

impl Markers {
    /// Adds the line to the candidates of each dialect that may have a use for it. Returns whether any may.
    pub fn recognise(&mut self, record: &Record, line: LineNo) -> bool {
        let event = (record.format == FormatId::Json).then(|| test::go::event(record)).flatten();
        if event.is_none() && !record.format.may_hold_markers() {
            return false;
        }
        // A CI system's markers may share a line, with carriage returns between them.
        let message = event.as_deref().or_else(|| build::ansible::failure(record));
        let message =
            message.unwrap_or(if record.format == FormatId::Junit { record.body } else { record.message.raw });
        let (body, message) = (record.body.trim_ascii_end(), message.trim_ascii_end());
        let accepting = |text: &str, dialects| candidates::accepting(text.trim_ascii_start(), dialects);
        let dialects = match std::ptr::eq(body, message) {
            true => accepting(body, DialectSet::all()),
            false => accepting(body, *CI_DIALECTS) | accepting(message, !*CI_DIALECTS),
        };
        for dialect in dialects {
            let text = text::head(if dialect.kind() == DialectKind::Ci { body } else { message }, MAX_MARKER_BYTES);
            let text = if dialect == DialectId::Jenkins { ci::jenkins::needed_part(text) } else { text };
            self.0[dialect as usize].push(MarkerLine { line, text });
        }
        !dialects.is_empty()
    }

    fn of(&self, dialect: DialectId) -> &MarkerList {
        &self.0[dialect as usize]
    }

    fn without_fallback(&self) -> impl Iterator<Item = &MarkerList> {
        DialectId::all().filter(|dialect| dialect.kind() != DialectKind::Fallback).map(|dialect| self.of(dialect))
    }

    /// Adds the markers of a chunk that starts after line `base`.
    pub fn append(&mut self, chunk: Self, base: LineNo) {
        self.0.iter_mut().zip(&chunk.0).for_each(|(kept, found)| kept.append(found, base));
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(MarkerList::len).sum()
    }

    /// Whether a tool's dialect has reached [`MAX_MARKERS`].
    pub fn is_full(&self) -> bool {
        self.without_fallback().any(|markers| markers.len() >= MAX_MARKERS)
    }

    /// Returns the lines of the candidates of all tools' dialects from line `first` on, sorted.
    pub fn lines_from(&self, first: LineNo) -> Vec<LineNo> {
        let later = self.without_fallback().flat_map(|markers| markers.within(first..=LineNo::MAX));
        let mut lines: Vec<LineNo> = later.map(|marker| marker.line).collect();
        lines.sort_unstable();
        lines
    }

    /// Returns the sections that the tools' dialects find. In a merge, `files` has the lines at which the file changes.
    pub fn sections(&self, lines: &dyn LineLookup, files: &[(LineNo, u16)]) -> DialectSections {
        if !files.is_empty() {
            return merged::sections(self, lines, files);
        }
        let mut found = DialectSections::default();
        DialectKind::Ci.dialects().for_each(|dialect| self.run(dialect, 1, lines.count(), lines, &mut found));
        let steps = found.drafts.iter().filter(|draft| draft.kind == logpleat_model::SectionKind::Stage);
        let mut cuts: Vec<LineNo> =
            steps.flat_map(|step| [step.start, step.end + 1]).chain([1, lines.count() + 1]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        for dialect in DialectKind::Tool.dialects() {
            let mut from = 1;
            while let Some(marker) = self.of(dialect).within(from..=LineNo::MAX).next()
                && let Some(&[first, next]) = cuts.windows(2).nth(cuts.partition_point(|&cut| cut <= marker.line) - 1)
            {
                self.run(dialect, first, next - 1, lines, &mut found);
                from = next;
            }
        }
        found
    }

    /// Returns the sections that file headers and shell prompts give.
    pub fn plain_sections(&self, lines: &dyn LineLookup) -> Vec<SectionDraft> {
        let mut found = DialectSections::default();
        DialectKind::Fallback.dialects().for_each(|dialect| self.run(dialect, 1, lines.count(), lines, &mut found));
        found.drafts
    }

    fn run(
        &self,
        dialect: DialectId,
        first: LineNo,
        last: LineNo,
        lines: &dyn LineLookup,
        found: &mut DialectSections,
    ) {
        let markers: Vec<MarkerLine> = self.of(dialect).within(first..=last).collect();
        if !markers.is_empty() {
            let mut builder = SectionBuilder::new(lines, first, last);
            (dialect.entry().build_sections)(&markers, &mut builder);
            builder.finish(dialect.rank(), found);
        }
    }
}

#[derive(Default)]
pub struct DialectSections {
    /// In no particular order.
    pub drafts: Vec<SectionDraft>,
    /// Marker lines that are of no use to a reader, such as `##[endgroup]`.
    pub hidden_markers: Vec<LineNo>,
    pub tally: Option<TestTally>,
}

impl DialectSections {
    fn add_tally(&mut self, more: Option<TestTally>) {
        self.tally = self.tally.into_iter().chain(more).reduce(TestTally::plus);
    }
}

/// Parses a duration such as `1h2m3.5s`, `1m 14s`, `0.25 seconds` or `40ms`.
pub fn duration(text: &str) -> Option<Millis> {
    quantity(text)
        .filter(|millis| (0.0..1e12).contains(millis) && text.trim_end().ends_with(['s', 'c', 'm', 'n', 'h']))
        .map(|millis| millis.round() as Millis)
}

fn seconds(text: &str) -> Option<Millis> {
    duration(&format!("{text}s"))
}

/// Returns every dialect's sample logs, each with its expected outline.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    DialectId::all().flat_map(|dialect| dialect.entry().samples.iter().copied())
}

#[test]
fn every_dialect_has_samples() {
    assert_eq!(DialectId::all().find(|dialect| dialect.entry().samples.is_empty()), None);
}

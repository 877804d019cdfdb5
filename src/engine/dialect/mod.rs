//! Section markers. During the scan a dialect picks out candidate lines, knowing nothing of their neighbours. Later it
//! turns them into sections, if the log gives it enough evidence.

mod build;
mod builder;
mod ci;
mod draft;
mod plain;
mod test;

use std::sync::LazyLock;

use logpleat_model::{LineNo, Millis, quantity};
use serde::{Deserialize, Serialize};

use builder::SectionBuilder;
pub use draft::SectionDraft;

use crate::{
    lexicon,
    record::{FormatId, Record},
    text,
};

/// Those that divide a job come first; the others are then run on each part by itself. The last serves when none does.
static DIALECTS: [Dialect; 25] = [
    ci::github::DIALECT,
    ci::azure::DIALECT,
    ci::gitlab::DIALECT,
    ci::travis::DIALECT,
    ci::buildkite::DIALECT,
    ci::jenkins::DIALECT,
    ci::teamcity::DIALECT,
    build::buildkit::DIALECT,
    build::maven::DIALECT,
    build::gradle::DIALECT,
    build::ansible::DIALECT,
    build::terraform::DIALECT,
    test::results_page::DIALECT,
    test::junit::DIALECT,
    test::go::DIALECT,
    test::ginkgo_v1::DIALECT,
    test::ginkgo_v2::DIALECT,
    test::pytest::DIALECT,
    test::unittest::DIALECT,
    test::cargo::DIALECT,
    test::nextest::DIALECT,
    test::jest::DIALECT,
    test::surefire::DIALECT,
    build::goroutines::DIALECT,
    plain::DIALECT,
];
const CI_DIALECTS: usize = 7;
const PLAIN: usize = DIALECTS.len() - 1;

/// Past this many of one dialect, only those that speak of failure are kept, up to twice as many.
const MAX_MARKERS: usize = 100_000;
const MAX_MARKER_BYTES: usize = 700;

struct Dialect {
    /// A candidate starts with one of these, after any indentation, or else passes `also`.
    starts: &'static [&'static str],
    also: Option<fn(&str) -> bool>,
    sections: fn(&[Marker], &mut SectionBuilder),
    /// Logs, each with the outline that it gives.
    samples: &'static [(&'static str, &'static str)],
}

/// What a dialect may ask about the lines between its markers.
pub trait LineLookup {
    fn count(&self) -> LineNo;
    /// True beyond either end of the log too.
    fn is_blank(&self, line: LineNo) -> bool;
    /// What lies inside the line's wrappers, trimmed; empty beyond either end.
    fn text(&self, line: LineNo) -> String;
    fn is_from_buildkite(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub line: LineNo,
    /// With its indentation.
    text: Box<str>,
}

/// Candidates by dialect, each in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Markers([Vec<Marker>; DIALECTS.len()]);

/// By first byte, a bit for each dialect that has such a start.
static STARTERS: LazyLock<[u32; 256]> = LazyLock::new(|| {
    let mut starters = [0; 256];
    for (index, dialect) in DIALECTS.iter().enumerate() {
        dialect.starts.iter().for_each(|start| starters[usize::from(start.as_bytes()[0])] |= 1 << index);
    }
    starters
});

impl Markers {
    pub fn recognise(&mut self, record: &Record, line: LineNo) {
        let event = (record.format == FormatId::JSON).then(|| test::go::event(record)).flatten();
        if event.is_none() && !record.format.may_hold_markers() {
            return;
        }
        // A CI system's markers may share a line, with carriage returns between them.
        let message =
            event.as_deref().unwrap_or(if record.format == FormatId::JUNIT { record.body } else { record.message.raw });
        for (dialects, whole) in [(0..CI_DIALECTS, record.body), (CI_DIALECTS..DIALECTS.len(), message)] {
            let (whole, text) = (whole.trim_ascii_end(), whole.trim_ascii());
            let Some(first) = text.bytes().next() else { continue };
            let starters = STARTERS[usize::from(first)];
            for index in dialects {
                let Dialect { starts, also, .. } = &DIALECTS[index];
                let is_start = |start: &&str| start.as_bytes()[0] == first && text.starts_with(start);
                if (starters >> index & 1 == 1 && starts.iter().any(is_start)) || also.is_some_and(|also| also(text)) {
                    self.0[index].push(Marker { line, text: text::head(whole, MAX_MARKER_BYTES).into() });
                }
            }
        }
    }

    /// Adds those of a chunk that starts after line `base`.
    pub fn append(&mut self, chunk: Self, base: LineNo) {
        for (kept, found) in self.0.iter_mut().zip(chunk.0) {
            for marker in found {
                if kept.len() < MAX_MARKERS
                    || (kept.len() < 2 * MAX_MARKERS && lexicon::may_mention_failure(&marker.text))
                {
                    kept.push(Marker { line: marker.line + base, ..marker });
                }
            }
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn is_full(&self) -> bool {
        self.0[..PLAIN].iter().any(|markers| markers.len() >= MAX_MARKERS)
    }

    /// Every candidate, in order.
    pub fn lines(&self) -> Vec<LineNo> {
        let mut lines: Vec<LineNo> = self.0[..PLAIN].iter().flatten().map(|marker| marker.line).collect();
        lines.sort_unstable();
        lines
    }

    /// The sections of every dialect that knows a tool.
    pub fn sections(&self, lines: &dyn LineLookup) -> DialectSections {
        let mut found = DialectSections::default();
        (0..CI_DIALECTS).for_each(|index| self.run(index, 1, lines.count(), lines, &mut found));
        let steps = found.drafts.iter().filter(|draft| draft.kind == logpleat_model::SectionKind::Stage);
        let mut cuts: Vec<LineNo> =
            steps.flat_map(|step| [step.start, step.end + 1]).chain([1, lines.count() + 1]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        for index in CI_DIALECTS..PLAIN {
            cuts.windows(2).for_each(|part| self.run(index, part[0], part[1] - 1, lines, &mut found));
        }
        found
    }

    /// Those of banners, file headers and shell prompts.
    pub fn plain_sections(&self, lines: &dyn LineLookup) -> Vec<SectionDraft> {
        let mut found = DialectSections::default();
        self.run(PLAIN, 1, lines.count(), lines, &mut found);
        found.drafts
    }

    fn run(&self, index: usize, first: LineNo, last: LineNo, lines: &dyn LineLookup, found: &mut DialectSections) {
        let all = &self.0[index];
        let markers =
            &all[all.partition_point(|marker| marker.line < first)..all.partition_point(|marker| marker.line <= last)];
        if !markers.is_empty() {
            let mut tree = SectionBuilder::new(lines, first, last);
            (DIALECTS[index].sections)(markers, &mut tree);
            tree.finish(index, found);
        }
    }
}

#[derive(Default)]
pub struct DialectSections {
    /// In no particular order.
    pub drafts: Vec<SectionDraft>,
    /// Markers that say nothing to a reader.
    pub hidden_markers: Vec<LineNo>,
}

/// `1h2m3.5s`, `1m 14s`, `0.25 seconds`, `40ms`
pub fn duration(text: &str) -> Option<Millis> {
    quantity(text)
        .filter(|millis| (0.0..1e12).contains(millis) && text.trim_end().ends_with(['s', 'c', 'm', 'n', 'h']))
        .map(|millis| millis.round() as Millis)
}

fn seconds(text: &str) -> Option<Millis> {
    duration(&format!("{text}s"))
}

pub fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    DIALECTS.iter().flat_map(|dialect| {
        debug_assert!(!dialect.samples.is_empty());
        dialect.samples.iter().copied()
    })
}

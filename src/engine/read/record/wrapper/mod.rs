//! Wrappers are the prefixes that runtimes, system logs and CI systems put before a program's own lines. They nest in
//! any order. Each file exports a [`Wrapper`], and [`peel`] removes the outermost one from a line.

mod build_server;
mod buildkit;
pub mod buildkite;
mod cri;
mod gh_run;
pub mod merged;
mod prefix;
pub mod stamp;
mod syslog;
pub mod task;
mod timestamp;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{FormatId, LineStart, Record, line_start::ByLineStart, parser::ParseContext};

/// All wrappers, in the order in which they are tried on each layer of a line.
pub(super) static WRAPPERS: [Wrapper; 11] = [
    cri::WRAPPER,
    syslog::WRAPPER,
    timestamp::WRAPPER,
    prefix::KUBECTL,
    prefix::COMPOSE,
    buildkit::WRAPPER,
    merged::WRAPPER,
    gh_run::WRAPPER,
    build_server::TEAMCITY,
    build_server::BAMBOO,
    task::WRAPPER,
];

static BY_LINE_START: LazyLock<ByLineStart> =
    LazyLock::new(|| ByLineStart::new(WRAPPERS.iter().map(|wrapper| wrapper.starts)));

pub(super) struct Wrapper {
    pub name: &'static str,
    /// The wrapper is offered only lines that start in one of these ways.
    pub starts: &'static [LineStart],
    /// Returns the text inside the wrapper. If the line has no such wrapper, it must leave the record unchanged.
    pub peel: for<'a> fn(&'a str, &mut Record<'a>, &ParseContext) -> Option<&'a str>,
    /// Test cases: a line, and the `time | level | origin | message | fields` that it parses to.
    #[cfg_attr(not(test), expect(dead_code))]
    pub samples: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrapperSet(u16);

impl WrapperSet {
    const OTHERS: [&str; 3] = ["Buildkite times", "JSON envelopes", "table"];
    const CRI: Self = Self(1);
    const SYSLOG: Self = Self(1 << 1);
    pub(super) const TIMESTAMP: Self = Self(1 << 2);
    const GH_RUN: Self = Self(1 << 7);
    const BUILD_SERVERS: Self = Self(0b11 << 8);
    const BUILDKITE: Self = Self(1 << WRAPPERS.len());

    pub(super) fn envelope(format: FormatId) -> Self {
        Self(Self::BUILDKITE.0 << if format == FormatId::TABLE { 2 } else { 1 })
    }

    pub fn has_buildkite(self) -> bool {
        self.intersects(Self::BUILDKITE)
    }

    /// Whether a container runtime or a build server gave the lines their times, and the program did not.
    pub fn has_only_collectors_times(self) -> bool {
        let collectors = Self::CRI.union(Self::envelope(FormatId::JSON)).union(Self::BUILD_SERVERS);
        self.intersects(collectors) && !self.intersects(Self::TIMESTAMP)
    }

    pub fn has_syslog(self) -> bool {
        self.intersects(Self::SYSLOG)
    }

    pub fn has_gh_run(self) -> bool {
        self.intersects(Self::GH_RUN)
    }

    fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = WRAPPERS.iter().map(|wrapper| wrapper.name).chain(Self::OTHERS);
        names.enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name)
    }
}

/// Removes the outermost wrapper, if there is one. Returns the text inside and which wrapper it was.
pub(super) fn peel<'a>(
    text: &'a str,
    start: LineStart,
    record: &mut Record<'a>,
    context: &ParseContext,
) -> Option<(&'a str, WrapperSet)> {
    // No wrapper starts as JSON, klog or an indented line does.
    if matches!(text.as_bytes(), [b'{' | b' ' | b'\t', ..] | [b'A'..=b'Z', b'0'..=b'9', ..]) {
        return None;
    }
    let (inside, bit) =
        BY_LINE_START.positions(start, 0).find_map(|bit| Some(((WRAPPERS[bit].peel)(text, record, context)?, bit)))?;
    record.wrappers = WrapperSet(1 << bit);
    Some((inside, record.wrappers))
}

pub(super) use prefix::service;

#[test]
fn wrapper_set_constants_match_the_list() {
    let sets =
        [WrapperSet::CRI, WrapperSet::SYSLOG, WrapperSet::TIMESTAMP, WrapperSet::GH_RUN, WrapperSet::BUILD_SERVERS];
    let names = sets.map(|set| set.names().collect::<Vec<_>>().join(", "));
    assert_eq!(names, ["CRI", "syslog", "timestamps", gh_run::WRAPPER.name, "TeamCity columns, Bamboo columns"]);
}

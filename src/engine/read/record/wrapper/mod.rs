//! Wrappers are the prefixes that runtimes, system logs and CI systems put before a program's own lines. They nest in
//! any order. Each file exports a [`Wrapper`], and [`peel`] removes the outermost one from a line.

mod build_server;
mod buildkit;
pub mod buildkite;
mod cri;
mod gh_run;
pub mod merged;
pub mod names;
mod prefix;
pub mod stamp;
mod syslog;
pub mod task;
mod timestamp;

use std::sync::LazyLock;

use enumset::EnumSet;
use serde::{Deserialize, Serialize};

use super::{FormatId, LineStart, Record, line_start::ByLineStart, parser::ParseContext};

registry! {
    /// All wrappers, in the order in which they are tried on each layer of a line.
    pub(super) enum WrapperId: Wrapper {
        Cri => cri::WRAPPER,
        Syslog => syslog::WRAPPER,
        Timestamp => timestamp::WRAPPER,
        GitLab => timestamp::GITLAB,
        Kubectl => prefix::KUBECTL,
        Compose => prefix::COMPOSE,
        BuildKit => buildkit::WRAPPER,
        Merged => merged::WRAPPER,
        GhRun => gh_run::WRAPPER,
        TeamCity => build_server::TEAMCITY,
        Bamboo => build_server::BAMBOO,
        Task => task::WRAPPER,
        Columns => names::WRAPPER,
        Buildkite => Wrapper::removed_by_parser("Buildkite times"),
        JsonEnvelope => Wrapper::removed_by_parser("JSON envelopes"),
        TableEnvelope => Wrapper::removed_by_parser("table"),
        Relay => Wrapper { samples: RELAYED, ..Wrapper::removed_by_parser("another logger's records") },
    }
}

const RELAYED: &[(&str, &str)] = &[
    (
        "[2024-03-01 10:00:00,120] {shop.py:7} INFO - [2024-03-01 10:00:00,118] {oven.py:9} ERROR - burnt",
        "2024-03-01T10:00:00.120 | error | oven.py:9 | burnt |",
    ),
    (
        r#"{"time":"2024-03-01T10:00:00Z","level":"info","msg":"{\"level\":\"warn\",\"msg\":\"hot\"}"}"#,
        "2024-03-01T10:00:00Z | warn |  | hot |",
    ),
];

static BY_LINE_START: LazyLock<ByLineStart<WrapperId>> =
    LazyLock::new(|| ByLineStart::new(|wrapper: WrapperId| wrapper.entry().starts));

pub(super) struct Wrapper {
    pub name: &'static str,
    /// The wrapper is offered only lines that start in one of these ways.
    pub starts: &'static [LineStart],
    /// Returns the text inside the wrapper. If the line has no such wrapper, it must leave the record unchanged.
    pub peel: for<'a> fn(&'a str, &mut Record<'a>, &ParseContext<'a>) -> Option<&'a str>,
    /// Test cases: a line, and the `time | level | origin | message | fields` that it parses to.
    #[cfg_attr(not(test), expect(dead_code))]
    pub samples: &'static [(&'static str, &'static str)],
}

impl Wrapper {
    /// A wrapper that is no prefix of the plain text, so [`peel`] offers it no line.
    const fn removed_by_parser(name: &'static str) -> Self {
        Self { name, starts: &[], peel: |_, _, _| None, samples: &[] }
    }
}

impl WrapperId {
    /// The wrapper that a record in this format is, if its message is a line of another log.
    pub(super) fn envelope(format: FormatId) -> Self {
        if format == FormatId::Table { Self::TableEnvelope } else { Self::JsonEnvelope }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrapperSet(EnumSet<WrapperId>);

impl WrapperSet {
    pub(super) fn only(wrapper: WrapperId) -> Self {
        Self(EnumSet::only(wrapper))
    }

    pub(super) fn contains(self, wrapper: WrapperId) -> bool {
        self.0.contains(wrapper)
    }

    pub fn has_buildkite(self) -> bool {
        self.contains(WrapperId::Buildkite)
    }

    /// Whether a container runtime or a build server gave the lines their times, and the program did not.
    pub fn has_only_collectors_times(self) -> bool {
        let collectors = WrapperId::Cri | WrapperId::JsonEnvelope | WrapperId::TeamCity | WrapperId::Bamboo;
        !self.0.is_disjoint(collectors) && !self.contains(WrapperId::Timestamp)
    }

    pub fn has_prefix_columns(self) -> bool {
        self.contains(WrapperId::Columns)
    }

    pub fn has_syslog(self) -> bool {
        self.contains(WrapperId::Syslog)
    }

    pub fn has_gh_run(self) -> bool {
        self.contains(WrapperId::GhRun)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        WrapperId::all().filter(move |&wrapper| self.contains(wrapper)).map(|wrapper| wrapper.entry().name)
    }
}

/// Removes the outermost wrapper, if there is one. Returns the text inside and which wrapper it was.
pub(super) fn peel<'a>(
    text: &'a str,
    start: LineStart,
    record: &mut Record<'a>,
    context: &ParseContext<'a>,
) -> Option<(&'a str, WrapperId)> {
    if context.outer == WrapperSet::default()
        && let Some((time, inside)) = timestamp::after_known_time(text, context.parser)
    {
        record.time = Some(time);
        return Some((inside, WrapperId::Timestamp));
    }
    // No known wrapper starts as JSON, klog or an indented line does.
    if matches!(text.as_bytes(), [b'{' | b' ' | b'\t', ..] | [b'A'..=b'Z', b'0'..=b'9', ..]) {
        let may_have_columns = context.parser.prefix_columns.is_some() && !text.starts_with("{\"");
        return may_have_columns.then(|| (names::WRAPPER.peel)(text, record, context))?.zip(Some(WrapperId::Columns));
    }
    for wrapper in BY_LINE_START.accepting(start) {
        if let Some(inside) = (wrapper.entry().peel)(text, record, context) {
            return Some((inside, wrapper));
        }
    }
    None
}

pub(super) use prefix::service;
pub(super) use timestamp::appended_text;

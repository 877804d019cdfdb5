//! The plain data that logpleat's engine, worker, page and command exchange. This crate does no I/O and parses no logs.
//!
//! | To | Use |
//! |---|---|
//! | Talk to the engine's `Service` | [`Request`] and [`Reply`] |
//! | Say what to show | [`View`] and its [`Filter`] |
//! | Draw the log | [`RowWindow`] and [`Row`] |
//! | Read the analysis | [`Overview`], with its [`Finding`]s, [`Section`]s, [`Pattern`]s and [`Timeline`] |
//! | Read a comparison | [`RunDiff`] |
//! | Parse a query | [`Query`] |
//! | Share a log | [`ExportRequest`] and [`Link`] |
//! | Read the command's JSON | [`report`] |
//! | Write counts, sizes and times | [`format`](mod@format) |
//!
//! Line numbers start at 1, and a `start` and `end` pair includes both ends.
//!
//! # Example
//!
//! A view can be encoded as a link, and decoded again:
//!
//! ```
//! use logpleat_model::{LevelClass, Link, Origin};
//!
//! let origin = Origin::Url { address: "https://ci.example/build.log".to_owned(), fingerprint: None };
//! let mut link = Link::new(origin, "build.log");
//! link.view.search = "timeout".to_owned();
//! link.view.filter.levels.insert(LevelClass::Error);
//!
//! let fragment = link.fragment();
//! assert_eq!(fragment, "v=1&name=build.log&q=timeout&level=error&url=https%3A%2F%2Fci.example%2Fbuild.log");
//! assert_eq!(Link::parse(&fragment)?, link);
//! # Ok::<(), logpleat_model::LinkError>(())
//! ```

#![warn(missing_docs)]

mod bundle;
mod bundle_verdict;
mod criterion;
mod excerpt;
mod explore;
mod export;
mod filter_set;
mod finding;
pub mod format;
#[doc(hidden)]
pub mod framing;
mod job_runs;
mod level;
mod level_scale;
mod link;
mod mark;
mod message;
mod needle;
mod overview;
mod parse_options;
mod pipeline;
mod quantity;
mod query;
mod recent;
mod remote;
pub mod report;
mod rows;
mod run_diff;
#[doc(hidden)]
pub mod served;
#[doc(hidden)]
pub mod served_items;
mod settings;
mod share;
mod slots;
mod sort;
pub mod standalone;
mod stats;
#[doc(hidden)]
pub mod tail;
pub mod template;
mod time_spec;
mod timeline;
mod view;
mod work_tally;

pub use bundle::{
    BundleReply, BundleRequest, BundleUpdate, FileSummary, MAX_MERGED_FILES, Member, MemberState, offset_name,
    parse_offset,
};
pub use bundle_verdict::{BundleFinding, FileFinding, bundle_verdict};
pub use excerpt::WholeLog;
pub use explore::{Difference, DifferenceKind, ExploreReply, ExploreRequest, ExploreScope, Facets, Occurrences};
pub use export::{Destination, ExportForm, ExportRequest, TEXT_CHARS};
pub use filter_set::{FilterSet, SetFileHeader};
pub use finding::{Evidence, FIRST_FINDINGS, Finding, FindingKind, Severity};
pub use job_runs::{BuildSummary, JobRuns};
pub use level::{Level, LevelClass, LevelCounts};
pub use level_scale::LevelScale;
pub use link::{BROWSER_LINK_LIMIT, CHAT_LINK_LIMIT, Fingerprint, LINK_LIMITS, Link, LinkError, Origin};
pub use mark::Mark;
pub use message::{
    FieldAddress, FieldNode, Hits, LineDetail, OpenParams, Packing, Progress, Reply, Request, RowTarget, RowsRequest,
    ShareReply, WarmupData,
};
pub use needle::{Needle, NeedleError, with_ascii_classes};
pub use overview::{
    ErrorGroup, Exemption, Overview, Pattern, Rhythm, Section, SectionKind, Status, TestTally, TimeStats,
};
pub use parse_options::{DateOrder, ParseOptionError, ParseOptions, Preview, PreviewLine, zone_name};
pub use pipeline::{Aggregate, Measure, Pipeline};
pub use quantity::{quantity, starts_thousands};
pub use query::{Comparison, FieldTest, Query, Term};
pub use recent::{RecentLog, RecentLogs};
pub use remote::Remote;
pub use rows::{
    CauseNote, Colour, FoldKind, FoldPart, FoldRow, LineRow, Provenance, Row, RowBody, RowWindow, ScrollMark, Style,
    StyledText,
};
pub use run_diff::{
    CompareReply, Divergence, NewValue, PatternChange, RunDiff, SectionChange, SectionPair, SectionRun,
};
pub use settings::Settings;
pub use share::{Masking, Secret, ShareFormat, ShareOutput, ShareScope};
pub use slots::{Slot, Slots};
pub use sort::{SortOn, sort_with};
pub use stats::{StatsRow, StatsTable, Unit};
pub use time_spec::TimeSpec;
pub use timeline::{Axis, AxisKind, Bar, Bin, Chart, Lane, Span, Timeline, TimelineRequest};
pub use view::{Criterion, Filter, FoldDefault, Folds, RowKey, SPLIT_WILDCARD, TimeMode, View, split_like};
pub use work_tally::WorkTally;

/// A line's number, as an editor counts it.
pub type LineNo = u32;

/// Milliseconds since 1970. A time without a zone counts as if it were UTC.
pub type Millis = i64;

#[cfg(test)]
mod tests {
    use super::*;

    /// The names come from the variants, so a rename would change what links, flags and JSON spell.
    #[test]
    fn names_keep_their_spelling() {
        assert_eq!(Level::ALL.map(Level::name), ["trace", "debug", "info", "warn", "error", "fatal"]);
        assert_eq!(LevelClass::ALL.map(LevelClass::name), ["error", "warn", "info", "debug", "none"]);
        assert_eq!(DateOrder::ALL.map(DateOrder::name), ["month-first", "day-first", "year-first"]);
        assert_eq!(
            Vec::from_iter(LevelScale::ALL.iter().map(|scale| scale.name())),
            ["syslog", "zap", "zerolog", "slog", "dotnet", "windows", "pino", "python", "opentelemetry"]
        );
        assert_eq!(Vec::from_iter(Destination::ALL.iter().map(|place| place.name())), ["GitHub", "Jira", "Slack"]);
        assert_eq!(
            [Status::Failed, Status::Passed, Status::Skipped].map(Status::name),
            ["failed", "passed", "skipped"]
        );
        assert_eq!([Severity::Problem, Severity::Notice].map(Severity::name), ["problem", "notice"]);
        assert_eq!(
            [Exemption::Ignored, Exemption::Retried, Exemption::Tolerated].map(Exemption::name),
            ["ignored", "retried", "allowed to fail"]
        );
    }
}

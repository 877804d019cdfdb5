//! Plain data that crosses a boundary: between the engine, the worker, the page and the command line.
//!
//! Line numbers start at 1, and a `start` and `end` pair includes both ends.

mod bundle;
mod contrast;
mod finding;
mod level;
mod link;
mod mark;
mod message;
mod moment;
mod overview;
mod quantity;
mod query;
mod reading;
mod remote;
pub mod report;
mod rows;
mod search;
mod settings;
mod share;
mod slots;
mod sort;
pub mod standalone;
mod timeline;
mod view;
pub mod wording;

pub use bundle::{
    BundleReply, BundleRequest, BundleUpdate, Digest, MAX_MERGED_FILES, Member, MemberState, offset_name, parse_offset,
};
pub use contrast::{CompareReply, Contrast, NewValue, Parting, PatternChange, SectionChange, SectionPair, SectionRun};
pub use finding::{Evidence, FIRST_FINDINGS, Finding, FindingKind, Severity};
pub use level::{Level, LevelClass, LevelCounts};
pub use link::{BROWSER_LINK_LIMIT, CHAT_LINK_LIMIT, Fingerprint, LINK_LIMITS, Link, LinkError, Origin};
pub use mark::Mark;
pub use message::{
    FieldNode, Hits, LineDetail, Opening, Packing, Place, Progress, Rehearsed, Reply, Request, RowsRequest, ShareReply,
};
pub use moment::Moment;
pub use overview::{Clock, Excuse, Overview, Pattern, Rhythm, Section, SectionKind, Status};
pub use quantity::quantity;
pub use query::{Comparison, FieldTest, Query, Term};
pub use reading::{DateOrder, PreviewLine, Reading, zone_name};
pub use remote::Remote;
pub use rows::{Colour, FoldKind, FoldPart, FoldRow, LineRow, Provenance, Row, RowBody, Run, Style, Tick, Window};
pub use search::{Needle, NeedleError, with_ascii_classes};
pub use settings::Settings;
pub use share::{Extent, Masking, Product, Secret, ShareRequest, Shared};
pub use slots::{Slot, Slots};
pub use sort::SortOn;
pub use timeline::{Axis, AxisKind, Bar, Bin, Chart, Lane, Span, Timeline, TimelineRequest};
pub use view::{Criterion, Filter, FoldDefault, Folds, RowKey, TimeMode, View};

/// A line's number, as an editor counts it.
pub type LineNo = u32;

/// Milliseconds since 1970. A time without a zone counts as if it were UTC.
pub type Millis = i64;

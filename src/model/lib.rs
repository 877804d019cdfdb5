//! Plain data that crosses a boundary: between the engine, the worker, the page and the command line.
//!
//! Line numbers start at 1, and a `start` and `end` pair includes both ends.

mod level;
mod message;
mod overview;
pub mod report;
mod rows;
mod search;
mod timeline;
mod view;
pub mod wording;

pub use level::{Level, LevelClass, LevelCounts};
pub use message::{Hits, LineDetail, Place, Progress, Reply, Request, RowsRequest};
pub use overview::{Clock, Overview, Pattern, Rhythm, Section, SectionKind, Status};
pub use rows::{Colour, FoldKind, FoldPart, FoldRow, LineRow, Row, RowBody, Run, Style, Window};
pub use search::{Needle, NeedleError};
pub use timeline::{Axis, Bin, Chart, Span, Timeline};
pub use view::{Filter, FoldDefault, Folds, RowKey, View};

/// A line's number, as an editor counts it.
pub type LineNo = u32;

/// Milliseconds since 1970. A time without a zone counts as if it were UTC.
pub type Millis = i64;

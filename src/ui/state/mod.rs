//! The page's state, and the only code that talks to the worker.
//!
//! [`Session`] holds one struct for each job. Each is a `Copy` bundle of signals: components read the signals and call
//! the methods.

mod bundle;
mod bundle_loader;
mod comparison;
mod content_store;
mod copying;
mod corrections;
mod download;
mod explore;
mod filter_sets;
mod follow_id;
mod forgetting;
mod good_run;
mod growth;
mod history_entry;
mod input;
mod layout;
mod live;
mod loader;
mod log;
mod marks;
mod notes;
mod notice;
mod pane;
mod past_queries;
mod recent;
mod refresh;
mod reload_copy;
mod returning;
mod session;
mod sharing;
mod storage;
mod timeline;

pub use bundle::{BundleState, ListFilter, OpenPurpose};
pub use bundle_loader::BundleLoader;
pub use comparison::ComparisonState;
pub use download::{DownloadProgress, DownloadState};
pub use explore::{ExploreState, StatsResult};
pub use filter_sets::FilterSets;
pub use history_entry::HistoryEntry;
pub use input::LogInput;
pub use layout::{OutlineFilter, PanelLayout, Prompt, SideTab};
pub use live::{Connection, LiveState};
pub use loader::LogLoader;
pub use log::{LogState, OpenLog};
pub use marks::MarkEditor;
pub use notice::{Notice, NoticeAction, NoticeState};
pub use pane::{Highlighter, MAX_STICKY_HEADERS, Pane, ROW_HEIGHT};
pub use past_queries::PastQueries;
pub use recent::RecentState;
pub use reload_copy::{ReloadCopies, ReloadCopy};
pub use session::Session;
pub use sharing::{ShareContent, ShareForm, ShareState, ShareStatus};
pub use storage::BrowserStorage;
pub use timeline::TimelineState;

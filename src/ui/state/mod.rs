//! The page's state, and the only code that talks to the worker. Components read its signals and call its methods.

mod bundle;
mod input;
mod layout;
mod marks;
mod notice;
mod pane;
mod session;
mod sharing;
mod storage;
mod timeline;

pub use bundle::{Bundle, Purpose};
pub use input::{Input, OpenLog};
pub use layout::{Layout, Prompt};
pub use notice::{Action, Notice};
pub use pane::{Marker, Pane, ROW_HEIGHT};
pub use session::{Download, Session};
pub use sharing::{Form, Outcome, Sharing};
pub use storage::Storage;
pub use timeline::TimelineState;

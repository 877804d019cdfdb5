//! The page's state, and the only code that talks to the worker. Components read its signals and call its methods.

mod input;
mod notice;
mod pane;
mod session;
pub mod settings;
mod sharing;
mod timeline;

pub use input::{Input, OpenLog};
pub use notice::{Action, Notice};
pub use pane::{Pane, ROW_HEIGHT};
pub use session::{Download, Session};
pub use sharing::{Form, Outcome, Sharing};
pub use timeline::TimelineState;

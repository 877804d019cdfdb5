//! The page's state, and the only code that talks to the worker. Components read its signals and call its methods.

mod input;
mod notice;
mod pane;
mod session;
pub mod settings;
mod sharing;

pub use input::Input;
pub use notice::{Action, Notice};
pub use pane::{Pane, ROW_HEIGHT};
pub use session::{Download, OpenLog, Session};
pub use sharing::{Form, Outcome, Sharing};

//! The page's state, and the only code that talks to the worker. Components read its signals and call its methods.

mod pane;
mod session;

pub use pane::{Pane, ROW_HEIGHT};
pub use session::Session;

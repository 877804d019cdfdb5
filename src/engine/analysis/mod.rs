//! From columns to meaning. Each module owns one question, and the others ask it.

// Each module imports only from those listed before it.
pub mod message;

pub mod pattern;

pub mod errors;

pub mod fold;

pub mod chapter;

pub mod timeline;

pub mod finding;

pub mod overview;

mod analyser;

pub mod compare;

pub use analyser::{Analyser, Analysis};

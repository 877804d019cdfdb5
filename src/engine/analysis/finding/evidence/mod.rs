//! Finds the lines that say why a build failed.
//!
//! [`BuildOutput`] reads a bounded set of lines. [`features`] describes each, and the fitted [`LineModel`] turns that into a
//! probability. [`passage`] then picks the lines around the likeliest that a reader needs.

pub mod features;
mod model;
mod output;
pub mod passage;

pub use model::LineModel;
pub use output::{BuildOutput, OutputLine};

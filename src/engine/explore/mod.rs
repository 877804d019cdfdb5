//! The reader's questions: which lines match, which rows to show, and what their values add up to.

// Each module imports only from those listed before it.
pub mod query;

pub mod view;

pub mod stats;

//! From bytes to columns: each line's offset, time, level and shape, and the markers of sections.
//!
//! This layer knows the syntax of formats and tools. It does not judge what a message means.

// Each module imports only from those listed before it.

pub mod capacity;

pub mod source;

pub mod text;

pub mod record;

pub mod dialect;

pub mod index;

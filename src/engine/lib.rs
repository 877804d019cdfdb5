//! logpleat's engine: bytes in, answers out. It knows no browser, no files and no clock.
//!
//! [`Log`] reads a whole [`Source`] at once; [`Service`] does the same a step at a time and serves rows meanwhile.
//! Each module below imports only from those listed before it.

mod source;

mod text;

mod record;

mod dialect;

mod index;

mod pattern;

mod phase;

mod outline;

mod timeline;

mod analysis;

mod view;

mod share;

mod service;

#[cfg(test)]
mod tests;

pub use index::OpenError;
pub use service::{Log, Service};
pub use source::{ReadError, Source, Spool};

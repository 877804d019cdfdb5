//! logpleat's engine: bytes in, answers out. It knows no browser, no files and no clock.
//!
//! [`Log`] reads a whole [`Source`] at once; [`Service`] does the same a step at a time and serves rows meanwhile.
//! Each module below imports only from those listed before it.

/// The groups of a regular expression in a text, with an empty string for one that took no part.
macro_rules! groups {
    ($text:expr, $pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&logpleat_model::with_ascii_classes($pattern)).expect("a fixed pattern")
        });
        REGEX
            .captures($text)
            .map(|found| std::array::from_fn(|at| found.get(at + 1).map_or("", |group| group.as_str())))
    }};
}

/// Whether a regular expression matches anywhere in a text.
macro_rules! is_match {
    ($text:expr, $pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&logpleat_model::with_ascii_classes($pattern)).expect("a fixed pattern")
        });
        REGEX.is_match($text)
    }};
}

/// `str::contains`, with the searcher built once and not for each line.
macro_rules! contains {
    ($text:expr, $part:literal) => {{
        static FINDER: std::sync::LazyLock<memchr::memmem::Finder> =
            std::sync::LazyLock::new(|| memchr::memmem::Finder::new($part));
        FINDER.find($text.as_bytes()).is_some()
    }};
}

mod source;

mod text;

mod lexicon;

mod record;

mod dialect;

mod index;

mod pattern;

mod fold;

mod phase;

mod outline;

mod timeline;

mod finding;

mod analysis;

mod compare;

mod query;

mod view;

mod share;

mod log;

mod service;

mod bundle;

mod deprecated;

#[cfg(feature = "fitting")]
pub mod fitting;

#[cfg(test)]
mod tests;

pub use bundle::{Bundle, BundleOutput};
#[allow(deprecated)]
pub use deprecated::*;
pub use index::OpenError;
pub use log::{Log, ScanStep, ScanWorker};
pub use service::{Service, Warmup};
pub use share::ShareError;
pub use source::{ReadError, Source, Spool};

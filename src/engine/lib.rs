//! logpleat's engine parses a log and finds its sections, phases, repeats and problems. It uses no browser, file system
//! or clock, so the page and the command run the same code.
//!
//! | Type | Job |
//! |---|---|
//! | [`Source`] | Gives random access to a log's bytes. `Vec<u8>` implements it. |
//! | [`Log`] | Reads a whole source in one call, and then summarises, searches, compares or exports it. |
//! | [`Service`] | Reads a source a step at a time, and serves rows meanwhile. The page uses this. |
//! | [`LineStream`] | Gives a log's lines while it is still being written. |
//! | [`LogMasker`] | Gives copies of logs with their secrets masked. |
//! | [`ScanWorker`] | Scans part of a large file on another thread, for a `Service`. |
//! | [`Bundle`] | Lists, searches and merges several files and archives. |
//!
//! The requests and results are defined in [`logpleat_model`].
//!
//! # Examples
//!
//! Read a log and search it:
//!
//! ```
//! use logpleat_engine::Log;
//!
//! let text = "level=info msg=\"listening\" port=8080\n\
//!             level=error msg=\"query timed out\" took=31s\n\
//!             level=info msg=\"query done\" took=2ms\n";
//! let log = Log::read(Box::new(text.as_bytes().to_vec()))?;
//! assert_eq!(log.progress().counts.errors(), 1);
//!
//! let slow = log.find("took>1s")?.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!((slow[0].line, slow[0].message.as_str()), (2, "query timed out"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Drive a [`Service`] as the page does:
//!
//! ```
//! use logpleat_engine::Service;
//! use logpleat_model::{OpenParams, Reply, Request, RowTarget, RowsRequest, View};
//!
//! let mut service = Service::default();
//! service.open(1, Box::new(b"starting\nready\n".to_vec()), &OpenParams::default());
//! while service.step() {}
//!
//! let request = RowsRequest { ticket: 1, view: View::default(), target: RowTarget::Index(0), rows_per_side: 50 };
//! service.handle(Request::Rows(Box::new(request)));
//! while service.step() {}
//!
//! let Some(Reply::Rows { window, .. }) = service.take_replies().pop() else { panic!("no rows") };
//! assert_eq!(window.rows.len(), 2);
//! ```

#![warn(missing_docs)]

/// A regular expression that is compiled once. The pattern must be a constant, so that a test can compile them all.
macro_rules! regex {
    ($pattern:expr) => {{
        #[cfg(test)]
        inventory::submit!(crate::read::text::fixed_regex::FixedPattern($pattern));
        static REGEX: std::sync::OnceLock<crate::read::text::fixed_regex::Regex> = std::sync::OnceLock::new();
        crate::read::text::fixed_regex::compiled(&REGEX, $pattern)
    }};
}

/// The groups of a regular expression in a text, with an empty string for one that took no part.
macro_rules! groups {
    ($text:expr, $pattern:expr) => {
        crate::read::text::fixed_regex::groups(regex!($pattern), $text)
    };
}

/// The byte range of a regular expression's first match. Finding it is several times faster than finding groups.
macro_rules! find {
    ($text:expr, $pattern:expr) => {
        regex!($pattern).find($text).map(|found| found.range())
    };
}

/// Whether a regular expression matches anywhere in a text.
macro_rules! is_match {
    ($text:expr, $pattern:expr) => {
        crate::read::text::fixed_regex::is_match(regex!($pattern), $text)
    };
}

/// `str::contains`, with the searcher built once and not for each line.
macro_rules! contains {
    ($text:expr, $part:literal) => {{
        static FINDER: std::sync::LazyLock<memchr::memmem::Finder> =
            std::sync::LazyLock::new(|| memchr::memmem::Finder::new($part));
        FINDER.find($text.as_bytes()).is_some()
    }};
}

/// Declares an enum whose variants each stand for a constant, which `entry` returns. A set of them is an `EnumSet`,
/// which iterates in the order of declaration.
macro_rules! registry {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident: $entry_type:ty {
            $($(#[$variant_attribute:meta])* $variant:ident => $entry:expr,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, enumset::EnumSetType)]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant,)+
        }

        impl $name {
            pub fn all() -> impl Iterator<Item = Self> {
                enumset::EnumSet::all().iter()
            }

            #[inline]
            pub(super) fn entry(self) -> &'static $entry_type {
                match self {
                    $(Self::$variant => const { &$entry },)+
                }
            }
        }
    };
}

// Each module imports only from those listed before it.
mod read;

mod analysis;

mod explore;

mod share;

mod log;

mod service;

mod bundle;

#[cfg(feature = "fitting")]
pub mod fitting;

#[cfg(test)]
mod tests;

pub use bundle::{Bundle, BundleOutput};
pub use explore::query::set_local_zone;
pub use log::{LineStream, Log, LogMasker, ScanStep, ScanWorker, ThreadOptions};
pub use read::index::OpenError;
pub use read::source::{ReadError, Source, Spool};
#[cfg(feature = "host-tables")]
pub use read::text::tables::{HostTables, set_host_tables};
pub use service::{Service, Warmup};
pub use share::ShareError;

//! The meaning of the common words of logs. Every word list about success and failure is in this module.
//!
//! Most items are tests on a word or a line. [`Verdict`] recognises the lines that say how a run ended, and
//! [`EvidenceKind`] classifies build output. The words are those of English and of widely used tools. None belongs to
//! one project.

mod english;
mod evidence;
mod failure;
mod lists;
mod verdict;

pub use english::*;
pub use evidence::{EvidenceKind, is_diagnostic};
pub use failure::*;
pub use lists::{is_among, key_ends_in};
pub use verdict::{RunOutcome, Verdict, VerdictScope};

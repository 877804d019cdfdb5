//! The meaning of the common words of logs. Every word list about success and failure is in this module.
//!
//! Most items are tests on a word or a line. [`Verdict`] recognises the lines that say how a run ended, and
//! [`EvidenceKind`] classifies build output. The words are those of English and of widely used tools. None belongs to
//! one project.

mod evidence;
mod failure;
mod frames;
mod lifecycle;
mod verdict;

pub use evidence::{EvidenceKind, calls_itself_error, is_diagnostic, is_located_problem};
pub use failure::*;
pub use frames::is_library_frame;
pub use lifecycle::*;
pub use verdict::{RunOutcome, Verdict, VerdictScope};

//! Decides what the reader has already seen.
//!
//! The first record of each pattern is new, and so are the few that [`novelty`] adds. The view shows those, and makes
//! one row of each stretch between them, which a [`Tally`] describes. A document or the rest of a record is a
//! [`Block`], which folds whether it is new or not.

mod blocks;
mod document_diff;
mod documents;
mod habits;
pub mod novelty;
mod repeats;
mod tally;
pub mod traces;

pub use blocks::{Block, block_at, borders};
pub use document_diff::{DocumentChange, DocumentComparer, DocumentDiff};
pub use documents::{DocumentFinder, count_document_lines};
pub use habits::HabitFinder;
pub use repeats::repeats;
pub use tally::{Member, Tally};

//! Folds: the ranges of lines that collapse to one row, such as repeats, documents and stack traces.

mod document_diff;
mod documents;
mod finder;
mod inspector;
mod repeat;
mod sequence;
pub mod traces;

pub use document_diff::{DocumentChange, DocumentComparer, DocumentDiff};
pub use finder::{Fold, FoldFinder};
pub use inspector::FoldInspector;

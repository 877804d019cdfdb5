//! Fills in the lists and notes of the overview, which is all that the page shows of a log apart from its rows.

pub mod coarseness;
pub mod error_list;
pub mod excerpt;
mod findings;
pub mod parse_notes;
pub mod pattern_lists;

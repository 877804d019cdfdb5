//! Runs queries over a log.
//!
//! The main type is [`Search`], which evaluates one query a chunk at a time and collects the matching lines in a
//! [`LineSet`]. The parser is [`logpleat_model::Query`]. It lives in the model crate because the page also parses
//! queries, to highlight matches and report syntax errors.

mod field;
mod line_set;
mod matcher;
mod search;
mod zone;

pub use field::{field_value, value_in_record};
pub use line_set::LineSet;
pub use search::{Search, compile_needle, count_hits, filter_part};
pub use zone::{set_local_zone, zone_shift};

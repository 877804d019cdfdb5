//! Exports a log as a link, the data of an HTML file, a summary or text, with secrets masked.
//!
//! The main type is [`ShareJob`], which makes one export a step at a time. It first runs a `SecretScan` over the whole
//! log, and then passes the chosen lines through a `Masker` to a `ShareWriter`. Findings and titles come from a
//! `MaskedLog`.

mod cache;
mod carrier;
mod comment;
mod digest;
mod edited_source;
mod error;
mod excerpt;
mod fitter;
mod job;
mod markup;
mod mask;
mod masked_log;
mod masked_view;
mod packed;
mod queries;
mod secret;
mod sent_view;
mod summary;
mod text;
mod writer;

pub use cache::ShareCache;
pub use error::ShareError;
pub use job::ShareJob;
pub use mask::Masker;
pub use masked_log::MaskedLog;
pub use packed::{Unpacked, unpack};
pub use secret::{ChunkFilter, FilteredChunk, SecretScan};

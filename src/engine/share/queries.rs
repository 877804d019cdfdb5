//! Decides whether a query would give away part of a secret, in another case or as a regular expression.

use logpleat_model::{LineNo, SortOn};

use super::{mask::Masker, secret::SecretScan};
use crate::read::{index::Index, source::ReadError};

/// A query that shares fewer bytes in a row with a secret says nothing about it.
const MIN_PIECE_BYTES: usize = 4;

/// Whether `query` holds a piece of a secret that the masked log does not show anyway. The word `payment` is no secret
/// if the log is full of it, although the password is `payment-db-2024`.
pub fn reveals_secret(
    query: &str,
    masker: &Masker,
    secret_scan: &SecretScan,
    index: &Index,
) -> Result<bool, ReadError> {
    let query = query.replace(['\\', '[', ']'], "").to_ascii_lowercase();
    if query.len() < MIN_PIECE_BYTES {
        return Ok(false);
    }
    let mut pieces: Vec<&[u8]> = Vec::new();
    for value in masker.masked_spellings(secret_scan) {
        pieces.extend(shared_pieces(query.as_bytes(), &value.to_ascii_lowercase()));
    }
    pieces.sort_on(|piece| *piece);
    pieces.dedup();
    let (mut masker, mut reader, mut line): (_, _, LineNo) = (masker.clone(), index.reader(), 0);
    let holds = |text: &[u8], piece: &[u8]| memchr::memmem::find(text, piece).is_some();
    while !pieces.is_empty() && line < index.columns.len() {
        line += 1;
        let bytes = reader.head(line, usize::MAX)?;
        let lower = bytes.to_ascii_lowercase();
        if pieces.iter().any(|piece| holds(&lower, piece)) {
            let masked = masker.mask(secret_scan, bytes, Some(line)).to_ascii_lowercase();
            pieces.retain(|piece| !holds(&masked, piece));
        }
    }
    Ok(!pieces.is_empty())
}

/// The longest runs of `query` that `value` has too.
fn shared_pieces<'a>(query: &'a [u8], value: &[u8]) -> Vec<&'a [u8]> {
    let (mut pieces, mut covered) = (Vec::new(), 0);
    for start in 0..query.len() {
        let ends = (start + MIN_PIECE_BYTES).max(covered + 1)..=query.len();
        if let Some(end) = ends.take_while(|&end| memchr::memmem::find(value, &query[start..end]).is_some()).last() {
            pieces.push(&query[start..end]);
            covered = end;
        }
    }
    pieces
}

//! Splits a row into cells, with the quoting of RFC 4180.

use crate::read::record::{Value, pairs::Escaping};

/// Calls `take` with each cell of `row`. Returns whether the last cell's quote is still open.
///
/// `csv-core` copies each cell, so a record could not borrow from its line, and on wasm it takes twice as long.
pub fn cells<'a>(row: &'a str, delimiter: char, mut take: impl FnMut(Value<'a>)) -> bool {
    let mut rest = row;
    loop {
        let Some(body) = rest.trim_start_matches(' ').strip_prefix('"') else {
            let (cell, after) = rest.split_once(delimiter).map_or((rest, None), |(cell, after)| (cell, Some(after)));
            take(Value::plain(cell.trim_matches(' ')));
            let Some(after) = after else { return false };
            rest = after;
            continue;
        };
        let mut quotes = memchr::memchr_iter(b'"', body.as_bytes());
        let mut escaped = false;
        let end = loop {
            match quotes.next() {
                Some(at) if body[at + 1..].starts_with('"') => escaped = quotes.next().is_some(),
                end => break end,
            }
        };
        take(Value { raw: &body[..end.unwrap_or(body.len())], escaped, escaping: Escaping::DoubledQuotes });
        match end.and_then(|end| body[end + 1..].split_once(delimiter)) {
            Some((_, after)) => rest = after,
            None => return end.is_none(),
        }
    }
}

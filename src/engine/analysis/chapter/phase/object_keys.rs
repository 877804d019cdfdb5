//! Picks the values that identify the object which a line is about.

use logpleat_model::{SortOn, quantity};
use smallvec::SmallVec;

use crate::read::{index::shaped_words, record::Record, text::english};

/// Returns the values that may identify what a line is about, the likeliest first: naming fields, then values in the
/// message.
pub fn object_keys<'a>(record: &'a Record, message: &'a str) -> SmallVec<[&'a str; 4]> {
    let mut fields: SmallVec<[_; 4]> = record
        .fields
        .iter()
        .filter(|field| english::names_object(field.key) && field.value.raw != record.source)
        .collect();
    fields.sort_on(|field| !english::key_ends_in(field.key, "id"));
    let is_measure = |value: &str, rest: &str| {
        let has_unit = rest
            .strip_prefix(' ')
            .and_then(|rest| english::plain_words(rest).next().filter(|word| rest.starts_with(word)))
            .is_some_and(english::is_unit);
        has_unit || (quantity(value).is_some() && value.parse::<u64>().is_err())
    };
    let values = shaped_words(message)
        .filter(|word| word.is_value && !is_measure(&message[word.range.clone()], &message[word.range.end..]));
    fields.iter().map(|field| field.value.raw).chain(values.map(|word| &message[word.range])).take(6).collect()
}

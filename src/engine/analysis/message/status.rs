//! The HTTP status that a message reports.

use crate::read::{
    index::{Index, Shape},
    record::Record,
    text::english,
};

fn is_status_key(key: &str) -> bool {
    english::is_among(key, "status status_code statusCode http_status http.status_code response_code resp sc-status")
}

fn is_request(shape: &Shape) -> bool {
    shape.fields.iter().any(|(key, value)| is_status_key(key) && code(value).is_some())
        || (!shape.is_overflow && shape.may_be_request())
}

fn code(text: &str) -> Option<u32> {
    text.split(' ').next()?.parse().ok().filter(|code| (100..600).contains(code))
}

fn status(record: &Record) -> Option<u32> {
    let field = record.fields.iter().find(|field| is_status_key(field.key)).and_then(|field| code(field.value.raw));
    field.or_else(|| code(&record.request_field("status")?))
}

/// All lines of a shape have the same status, so only its first is read.
pub fn http_status(index: &Index, shape: &Shape) -> Option<u32> {
    let read = || is_request(shape).then(|| index.reader().with_record(shape.first, status).ok()?)?;
    if shape.count == 0 { None } else { *shape.answers.http_status.get_or_init(read) }
}

/// Most logs have no such status, and a look at the shape's text saves reading its line.
pub fn is_server_error(index: &Index, shape: &Shape) -> bool {
    let mut texts = [&shape.request, &shape.example].into_iter().chain(shape.fields.iter().map(|field| &field.1));
    let has_code = |text: &String| {
        text.split(|sign: char| !sign.is_ascii_digit()).any(|number| number.len() == 3 && number.starts_with('5'))
    };
    texts.any(has_code) && http_status(index, shape) >= Some(500)
}

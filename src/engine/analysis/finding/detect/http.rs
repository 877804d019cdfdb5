//! Requests that got a failing HTTP status, whatever level they were logged at.

use std::collections::BTreeMap;

use logpleat_model::{LineNo, SortOn};

use crate::{
    analysis::finding::{
        Candidate, Facts, FindingContext, MAX_EVIDENCE,
        candidate::HttpFacts,
        weights::{Feature, http::*},
    },
    read::{
        index::{Shape, ShapeId},
        record::Record,
        text::english,
    },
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

/// The requests that got one status.
#[derive(Default)]
struct StatusCount {
    count: u32,
    shapes: Vec<ShapeId>,
    first: LineNo,
    last: LineNo,
}

/// All lines of a shape have the same status, so only its first is read.
fn count_statuses(context: &FindingContext) -> BTreeMap<u32, StatusCount> {
    let mut counts = BTreeMap::<u32, StatusCount>::new();
    for (id, shape) in (0..).zip(&context.index.shapes.all).filter(|(_, shape)| shape.count > 0 && is_request(shape)) {
        let Some(status) = context.log.read(shape.first, status).flatten() else { continue };
        let known = counts.entry(status).or_insert(StatusCount { first: shape.first, ..StatusCount::default() });
        (known.count, known.first, known.last) =
            (known.count + shape.count, known.first.min(shape.first), known.last.max(shape.last));
        known.shapes.push(id);
    }
    counts
}

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let (columns, counts) = (&context.index.columns, count_statuses(context));
    let requests: u32 = counts.values().map(|status| status.count).sum();
    let first_lines = |status: &StatusCount| -> Vec<LineNo> {
        let has_status = |&line: &LineNo| {
            columns.record_shape(line).is_some_and(|shape| status.shapes.binary_search(&shape).is_ok())
        };
        (status.first..=status.last).filter(has_status).take(LINES_OF_STATUS).collect()
    };
    let propose = |statuses: std::ops::Range<u32>| {
        let mut kinds: Vec<(&u32, &StatusCount)> = counts.range(statuses.clone()).collect();
        kinds.sort_on(|(_, kind)| std::cmp::Reverse(kind.count));
        let (count, is_server) = (kinds.iter().map(|kind| kind.1.count).sum::<u32>(), statuses.start == 500);
        let facts = Facts::Http(HttpFacts {
            is_server_error: is_server,
            statuses: kinds.iter().map(|(status, kind)| (**status, kind.count)).collect(),
            requests,
            first: kinds.iter().map(|kind| kind.1.first).min()?,
            last: kinds.iter().map(|kind| kind.1.last).max()?,
        });
        let examples: Vec<Vec<LineNo>> = kinds.iter().take(MAX_EVIDENCE).map(|kind| first_lines(kind.1)).collect();
        let lines =
            (0..LINES_OF_STATUS).flat_map(|nth| examples.iter().filter_map(move |lines| lines.get(nth).copied()));
        let is_problem = is_server && count >= MIN_ERRORS && u64::from(count) * SERVER_ERROR_RATE >= requests.into();
        let feature = match (is_problem, is_server) {
            (true, _) => Feature::FrequentServerErrors,
            (_, true) => Feature::ServerErrors,
            _ => Feature::ClientErrors,
        };
        (is_server || count >= MIN_ERRORS).then(|| Candidate::new(facts, feature, lines).problem_if(is_problem))
    };
    [500..600, 400..500].into_iter().filter_map(propose).collect()
}

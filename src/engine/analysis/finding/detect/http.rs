//! Requests that got a failing HTTP status, whatever level they were logged at.

use std::collections::BTreeMap;

use logpleat_model::{LineNo, SortOn};

use crate::{
    analysis::finding::{
        Candidate, Facts, FindingContext,
        candidate::HttpFacts,
        weights::{Feature, http::*},
    },
    read::{index::Shape, record::Record, text::english},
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

pub fn find(context: &FindingContext) -> Vec<Candidate> {
    let index = context.index;
    let wanted: Vec<bool> = index.shapes.all.iter().map(is_request).collect();
    let last = if wanted.contains(&true) { index.columns.len() } else { 0 };
    let lines = (1..=last).filter(|&line| index.columns.record_shape(line).is_some_and(|shape| wanted[shape as usize]));
    let (mut by_status, mut requests, mut read) = (BTreeMap::<u32, Vec<LineNo>>::new(), 0, 0);
    for line in lines.take(MAX_REQUESTS) {
        read += 1;
        let Some(status) = context.log.read(line, status).flatten() else { continue };
        requests += 1;
        if status >= 400 {
            by_status.entry(status).or_default().push(line);
        }
    }
    let propose = |statuses: std::ops::Range<u32>| {
        let mut kinds: Vec<(&u32, &Vec<LineNo>)> = by_status.range(statuses.clone()).collect();
        kinds.sort_on(|(_, lines)| std::cmp::Reverse(lines.len()));
        let (count, is_server) = (kinds.iter().map(|kind| kind.1.len() as u32).sum::<u32>(), statuses.start == 500);
        let (first, last) =
            (kinds.iter().map(|kind| kind.1[0]).min()?, *kinds.iter().filter_map(|kind| kind.1.last()).max()?);
        let statuses = kinds.iter().map(|(status, lines)| (**status, lines.len() as u32)).collect();
        let facts = Facts::Http(HttpFacts {
            is_server_error: is_server,
            statuses,
            requests,
            is_sample: read == MAX_REQUESTS,
            first,
            last,
        });
        let lines = (0..3).flat_map(|nth| kinds.iter().filter_map(move |kind| kind.1.get(nth).copied()));
        let is_problem = is_server && count >= MIN_ERRORS && count * SERVER_ERROR_RATE >= requests;
        let feature = match (is_problem, is_server) {
            (true, _) => Feature::FrequentServerErrors,
            (_, true) => Feature::ServerErrors,
            _ => Feature::ClientErrors,
        };
        (is_server || count >= MIN_ERRORS).then(|| Candidate::new(facts, feature, lines).problem_if(is_problem))
    };
    [500..600, 400..500].into_iter().filter_map(propose).collect()
}

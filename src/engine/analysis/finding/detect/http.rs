//! Requests that got a server error, whatever level they were logged at.

use std::collections::BTreeMap;

use logpleat_model::{LineNo, SortOn};

use crate::{
    analysis::{
        errors::ErrorGroup,
        finding::{
            Candidate, Facts, FindingContext, MAX_EVIDENCE,
            candidate::{HttpFacts, magnitude},
            limits::http::*,
        },
        message::http_status,
    },
    read::index::ShapeId,
};

/// The requests that got one status.
#[derive(Default)]
struct StatusCount {
    count: u32,
    shapes: Vec<ShapeId>,
    first: LineNo,
    last: LineNo,
}

fn count_statuses(context: &FindingContext) -> BTreeMap<u32, StatusCount> {
    let mut counts = BTreeMap::<u32, StatusCount>::new();
    for (id, shape) in (0..).zip(&context.index.shapes.all) {
        let Some(status) = http_status(context.index, shape) else { continue };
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
    let mut kinds: Vec<(&u32, &StatusCount)> = counts.range(500..).collect();
    kinds.sort_on(|(_, kind)| std::cmp::Reverse(kind.count));
    let ends = kinds.iter().map(|kind| (kind.1.first, kind.1.last));
    let Some((first, last)) = ends.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))) else {
        return Vec::new();
    };
    let statuses: Vec<(u32, u32)> = kinds.iter().map(|(status, kind)| (**status, kind.count)).collect();
    let count: u32 = statuses.iter().map(|status| status.1).sum();
    let examples: Vec<Vec<LineNo>> = kinds.iter().take(MAX_EVIDENCE).map(|kind| first_lines(kind.1)).collect();
    let lines = (0..LINES_OF_STATUS).flat_map(|nth| examples.iter().filter_map(move |lines| lines.get(nth).copied()));
    // Failing requests are a symptom if an error says why.
    let is_just_before = |group: &ErrorGroup| {
        group.is_error()
            && group.first < first
            && context.index.records(group.first..=first).nth(LEAD_RECORDS).is_none()
    };
    let candidate = Candidate::new(Facts::Http(HttpFacts { statuses, requests, first, last }), lines)
        .with("http", true)
        .with("http-follows-error", context.errors.all.iter().any(is_just_before))
        .with("http-count", magnitude(count, 30))
        .with("http-share", magnitude(100.0 * count as f32 / requests as f32, 30));
    vec![candidate]
}

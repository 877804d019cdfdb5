//! Requests that got a failing HTTP status, whatever level they were logged at.

use std::collections::BTreeMap;

use logpleat_model::{FindingKind, LineNo, SortOn, wording};

use super::{Proposal, Scene, scene::facts};
use crate::{index::Shape, record::Record, text::sense};

/// Only this many requests are read.
const MAX_REQUESTS: usize = 200_000;
const MIN_CLIENT_ERRORS: u32 = 3;
/// Server errors are a problem from one request in this many.
const SERVER_ERROR_RATE: u32 = 50;

fn is_status_key(key: &str) -> bool {
    sense::is_among(key, "status status_code statusCode http_status http.status_code response_code resp")
}

fn is_request(shape: &Shape) -> bool {
    shape.fields.iter().any(|(key, value)| is_status_key(key) && code(value).is_some())
        || (sense::wording(&shape.example).take(12).any(sense::is_http_method) && in_message(&shape.example).is_some())
}

fn code(text: &str) -> Option<u32> {
    text.split(' ').next()?.parse().ok().filter(|code| (100..600).contains(code))
}

fn in_message(message: &str) -> Option<u32> {
    let [status] = groups!(
        message,
        r#"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) \S+(?: HTTP/[\d.]+)?"?,? (?:-> |- |returned |status[:=]? ?)?(\d\d\d)\b"#
    )?;
    code(status)
}

fn status(record: &Record) -> Option<u32> {
    let field = record.fields.iter().find(|field| is_status_key(field.key)).and_then(|field| code(field.value.raw));
    field.or_else(|| in_message(crate::text::head(&record.plain_message(), 2000)))
}

pub fn find(scene: &Scene) -> Vec<Proposal> {
    let index = scene.index;
    let wanted: Vec<bool> = index.shapes.all.iter().map(is_request).collect();
    let last = if wanted.contains(&true) { index.columns.len() } else { 0 };
    let lines = (1..=last).filter(|&line| index.columns.record_shape(line).is_some_and(|shape| wanted[shape as usize]));
    let (mut by_status, mut requests, mut read) = (BTreeMap::<u32, Vec<LineNo>>::new(), 0, 0);
    for line in lines.take(MAX_REQUESTS) {
        read += 1;
        let Some(status) = scene.read(line, status).flatten() else { continue };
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
        let listed: Vec<String> = kinds
            .iter()
            .take(4)
            .map(|(status, lines)| format!("{status} ×{}", wording::number(lines.len() as u32)))
            .collect();
        let of = if read == MAX_REQUESTS { "the first " } else { "" };
        let headline = format!(
            "{} of {of}{} got a {} error",
            wording::number(count),
            wording::count(requests, "HTTP request"),
            if is_server { "server" } else { "client" }
        );
        let detail =
            facts([Some(listed.join(", ")), Some(format!("from {}", scene.when(first))), scene.over(first, last)]);
        let lines = (0..3).flat_map(|nth| kinds.iter().filter_map(move |kind| kind.1.get(nth).copied()));
        let is_problem = is_server && count >= MIN_CLIENT_ERRORS && count * SERVER_ERROR_RATE >= requests;
        let weight = if is_problem { 72 } else { 36 + 10 * u32::from(is_server) };
        (is_server || count >= MIN_CLIENT_ERRORS)
            .then(|| Proposal::new(FindingKind::Http, weight, headline, detail, lines).problem_if(is_problem))
    };
    [500..600, 400..500].into_iter().filter_map(propose).collect()
}

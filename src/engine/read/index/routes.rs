//! The routes of a request log. A line's method and route are part of its shape, as its status is.
//!
//! Only the routes that recur in the sample count, so that a scanner's paths cannot fill the table of shapes.

use foldhash::HashMap;
use logpleat_model::{SortOn, sort_with};

use crate::read::{
    record::{LineBuffer, Record, RecordParser, route_segments},
    text::{self, english::is_http_method},
};

const MAX_ROUTES: usize = 40;
const MIN_ROUTE_LINES: u32 = 2;
/// A request log has a request in one of this many lines.
const LINES_PER_REQUEST: usize = 10;
/// This many requests are read in full, to see whether the quick search finds their routes.
const CHECKED_REQUESTS: usize = 50;
/// What a pattern has in place of a route that is not among the log's.
pub const OTHER_ROUTE: &str = "*";

/// The hashes of the routes, sorted, or `None` if the log is no request log.
#[derive(Clone, Debug, Default)]
pub struct Routes(Option<Vec<u64>>);

impl Routes {
    #[inline(never)]
    pub fn learn(lines: &[LineBuffer], parser: &RecordParser) -> Self {
        let mut counts = HashMap::<u64, u32>::default();
        let (mut requests, mut agreeing) = (0, 0);
        for record in lines.iter().filter(|line| find(line.plain()).is_some()).map(|line| parser.parse(line)) {
            let Some((_, route)) = find(record.body) else { continue };
            *counts.entry(route).or_default() += 1;
            requests += 1;
            if requests <= CHECKED_REQUESTS {
                agreeing += usize::from(record.request_field("path").is_some_and(|path| route_hash(&path) == route));
            }
        }
        if requests * LINES_PER_REQUEST < lines.len() || agreeing * 10 < requests.clamp(1, CHECKED_REQUESTS) * 9 {
            return Self(None);
        }
        let mut counts: Vec<(u64, u32)> = counts.into_iter().filter(|(_, count)| *count >= MIN_ROUTE_LINES).collect();
        counts.sort_on(|&(route, count)| (std::cmp::Reverse(count), route));
        let mut routes: Vec<u64> = counts.into_iter().take(MAX_ROUTES).map(|(route, _)| route).collect();
        sort_with(&mut routes, Ord::cmp);
        Self(Some(routes))
    }

    pub fn is_request_log(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the record's method, and its route if that is one of the log's.
    #[inline]
    fn of<'a>(&self, record: &Record<'a>) -> Option<(&'a str, Option<u64>)> {
        let (routes, (method, route)) = (self.0.as_ref()?, find(record.body)?);
        Some((method, routes.binary_search(&route).is_ok().then_some(route)))
    }

    /// Adds the record's method and route to `hash`.
    #[inline]
    pub fn hash(&self, hash: u64, record: &Record) -> u64 {
        self.of(record).map_or(hash, |(method, route)| text::hash(hash ^ route.unwrap_or(0), method.as_bytes()))
    }

    /// Returns text such as `GET /loaves/{id} 200`, which holds for all records with this one's shape. It is empty if
    /// the record is no request.
    pub fn label(&self, record: &Record) -> String {
        let Some((method, known)) = self.of(record) else { return String::new() };
        let fields = record.request_fields();
        let field = |key: &str| fields.iter().find(|field| field.0 == key).map(|field| field.1.as_str());
        let route = field("route").filter(|_| field("path").map(route_hash) == known).unwrap_or(OTHER_ROUTE);
        let status = field("status").map(|status| format!(" {status}")).unwrap_or_default();
        if field("method") == Some(method) { format!("{method} {route}{status}") } else { String::new() }
    }
}

/// Finds a line's method and the hash of its route, in any layout and without allocating.
#[inline(never)]
fn find(line: &str) -> Option<(&str, u64)> {
    let method = line.split(|letter: char| !letter.is_ascii_uppercase()).find(|word| is_http_method(word))?;
    let after_method = &line[method.as_ptr().addr() - line.as_ptr().addr()..];
    Some((method, route_hash(first_path(after_method).or_else(|| first_path(line))?)))
}

/// The first path that stands alone or in a URL, without its query.
fn first_path(text: &str) -> Option<&str> {
    let starts = |&at: &usize| {
        text[..at].ends_with([' ', '\t', '"', '=']) || (text[..at].ends_with(':') && text[at..].starts_with("//"))
    };
    let target = &text[memchr::memchr_iter(b'/', text.as_bytes()).find(starts)?..];
    let target = &target[..target.find([' ', '\t', '"', '?', '#']).unwrap_or(target.len())];
    Some(target.strip_prefix("//").map_or(target, |host| host.find('/').map_or("/", |slash| &host[slash..])))
}

fn route_hash(path: &str) -> u64 {
    route_segments(path).flatten().fold(0, |hash, part| text::hash(hash, part.as_bytes()))
}

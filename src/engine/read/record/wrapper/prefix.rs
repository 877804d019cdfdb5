//! The names that `kubectl logs --prefix` and `docker compose logs` put before the lines of several containers.

use super::Wrapper;
use crate::read::record::{
    LineStart, Record,
    pairs::{after_space, is_number, word},
    parser::ParseContext,
};

pub(super) const KUBECTL: Wrapper = Wrapper {
    name: "kubectl prefixes",
    starts: &[LineStart::Bracket],
    peel: pod,
    samples: &[(
        r#"[pod/oven-0/app] 2024-03-01T10:00:00Z {"level":"warn","msg":"hot"}"#,
        "2024-03-01T10:00:00Z | warn |  | hot | container=app,pod=oven-0",
    )],
};

pub(super) const COMPOSE: Wrapper = Wrapper {
    name: "Compose prefixes",
    starts: &[LineStart::Word, LineStart::Name],
    peel: compose,
    samples: &[
        ("oven-1   | 2024-03-01 10:00:00 ERROR burnt", "2024-03-01T10:00:00 | error |  | burnt | service=oven-1"),
        ("till_2 |", "|  |  |  | service=till_2"),
    ],
};

fn pod<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    let (names, rest) = line.strip_prefix("[pod/")?.split_once(']')?;
    let (pod, container) = names.split_once('/')?;
    record.add("container", container);
    record.add_source("pod", pod);
    Some(after_space(rest))
}

/// Splits `NAME | TEXT` into the service's name and the text.
pub fn service(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.bytes().next()?.is_ascii_lowercase().then(|| word(line))?;
    let rest = rest.strip_prefix('|').filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@".contains(&byte));
    is_name.then(|| (name, after_space(rest)))
}

/// A table's row looks the same, so a name without a replica's number needs the whole log's evidence.
fn compose<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let (name, rest) = service(line)?;
    let is_replica = name.rsplit_once(['-', '_']).is_some_and(|(_, number)| is_number(number));
    (is_replica || context.parser.has_services).then(|| {
        record.add_source("service", name);
        rest
    })
}

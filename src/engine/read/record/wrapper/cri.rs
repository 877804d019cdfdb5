//! Container runtimes' files: `TIME STREAM TAG CONTENT`, where the tag `P` says that the next line goes on with it.

use super::Wrapper;
use crate::read::{
    record::{LineStart, OpenConstruct, Record, parser::ParseContext, time::Timestamp},
    text::cut,
};

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "CRI",
    starts: &[LineStart::Digit],
    peel,
    samples: &[
        (
            "2024-03-01T10:00:00.123456789Z stderr F W0301 11:00:00.123400 1 oven.go:7] too hot",
            "2024-03-01T10:00:00.123456789Z | warn | oven.go:7 | too hot | stream=stderr",
        ),
        (
            "2024-03-01T11:00:00.5+01:00 stdout F:x   indented",
            "2024-03-01T10:00:00.5Z |  |  |   indented | stream=stdout",
        ),
    ],
};

fn peel<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    // The stream is checked first, because that is cheaper than parsing the time.
    (line.as_bytes().first()?.is_ascii_digit() && cut(line, b' ')?.1.starts_with("std")).then_some(())?;
    let (time, rest) = Timestamp::parse_rfc3339(line)?;
    let (stream, rest) =
        rest.strip_prefix(' ')?.split_once(' ').filter(|(stream, _)| ["stdout", "stderr"].contains(stream))?;
    let (tags, content) = rest.split_once(' ').unwrap_or((rest, ""));
    let tag = tags.split(':').next().filter(|tag| ["F", "P"].contains(tag))?;
    (record.time, record.open) = (Some(time), (tag == "P").then_some(OpenConstruct::Partial));
    record.add("stream", stream);
    Some(content)
}

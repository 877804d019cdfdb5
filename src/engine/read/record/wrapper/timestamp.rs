//! A time before each line. One in RFC 3339, as from a CI service or `kubectl logs --timestamps`, is known on any line.
//! Any other must be learnt from the log, or be given by the user.

use super::{Wrapper, WrapperId};
use crate::read::{
    record::{LineStart, Record, RecordParser, parser::ParseContext, time::Timestamp},
    text::cut,
};

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "timestamps",
    starts: &[LineStart::Digit, LineStart::Bracket],
    peel,
    samples: &[
        ("2024-03-01T10:00:00.5000000Z   rolled out", "2024-03-01T10:00:00.5000000Z |  |  |   rolled out |"),
        ("[2024-03-01T10:00:00.500Z] + make rye", "2024-03-01T10:00:00.500Z |  |  | + make rye |"),
        ("2024-03-01T10:00:00Z 10%\r60%\r100% baked\r", "2024-03-01T10:00:00Z |  |  | 100% baked |"),
        (
            "2024-03-01T10:00:00Z Mar 01 09:00:00 shop oven[7]: E0301 09:00:00.1 7 a.go:1] burnt",
            "2024-03-01T10:00:00Z | error | a.go:1 | burnt | unit=oven,pid=7,host=shop",
        ),
        (
            "2024-03-01T10:00:00.5Z  WARN bake{tray=2}: shop::oven: too hot celsius=260",
            "2024-03-01T10:00:00.5Z | warn |  | too hot | span=bake{tray=2},logger=shop::oven,celsius=260",
        ),
        ("2024-03-01T10:00:00.500Z error: no flour", "2024-03-01T10:00:00.500Z | error |  | no flour |"),
    ],
};

/// GitLab's runner puts a stream's number after the time, and whether that is output or error.
pub(super) const GITLAB: Wrapper = Wrapper {
    name: "GitLab streams",
    starts: &[LineStart::Digit],
    peel: |line, _, context| {
        after_stream(line).filter(|_| context.after_time && !context.outer.contains(WrapperId::GitLab))
    },
    samples: &[
        ("2024-03-01T10:00:00.500000Z 01E [WARN] low", "2024-03-01T10:00:00.500000Z | warn |  | low |"),
        ("2024-03-01T10:00:00.500000Z 00O+more", "2024-03-01T10:00:00.500000Z |  |  | more |"),
    ],
};

fn after_stream(text: &str) -> Option<&str> {
    match text.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9' | b'a'..=b'f', b'O' | b'E', b' ' | b'+', ..] => Some(&text[4..]),
        [b'0', b'0'..=b'9', b'O' | b'E'] => Some(""),
        _ => None,
    }
}

/// Returns the text of a line that GitLab's runner has marked with `+` as the rest of `first`.
pub fn appended_text<'a>(first: &str, line: &'a str) -> Option<&'a str> {
    let ((_, first), (_, line)) = (cut(first, b' ')?, cut(line, b' ')?);
    line.strip_prefix(first.get(..3)?)?.strip_prefix('+')
}

/// Splits a line after a time that the user has described, or that the log has before each line.
#[inline]
pub(super) fn after_known_time<'a>(line: &'a str, parser: &RecordParser) -> Option<(Timestamp, &'a str)> {
    let given = parser.time_format.as_ref().and_then(|format| format.peel(line));
    given.or_else(|| parser.stamps?.peel(line, parser.dates))
}

fn peel<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    let (time, rest) = match line.strip_prefix('[') {
        Some(inside) => {
            Timestamp::parse_rfc3339(inside).and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)))?
        }
        None => Timestamp::parse_rfc3339(line)?,
    };
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    record.time = Some(time);
    Some(rest)
}

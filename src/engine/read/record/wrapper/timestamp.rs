//! An RFC 3339 time before each line, as from GitHub Actions, Azure, GitLab, Jenkins and `kubectl logs --timestamps`.

use super::Wrapper;
use crate::read::record::{LineStart, Record, parser::ParseContext, time::Timestamp};

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "timestamps",
    starts: &[LineStart::Digit, LineStart::Bracket],
    peel,
    samples: &[
        ("2024-03-01T10:00:00.5000000Z   rolled out", "2024-03-01T10:00:00.5000000Z |  |  |   rolled out |"),
        ("[2024-03-01T10:00:00.500Z] + make rye", "2024-03-01T10:00:00.500Z |  |  | + make rye |"),
        ("2024-03-01T10:00:00.500000Z 01E [WARN] low", "2024-03-01T10:00:00.500000Z | warn |  | low |"),
        ("2024-03-01T10:00:00.500000Z 00O+more", "2024-03-01T10:00:00.500000Z |  |  | more |"),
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

fn peel<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<&'a str> {
    let (time, rest) = match line.strip_prefix('[') {
        Some(inside) => {
            Timestamp::parse_rfc3339(inside).and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)))?
        }
        None => Timestamp::parse_rfc3339(line)?,
    };
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    record.time = Some(time);
    // GitLab adds a stream's number, and whether it is output or error.
    Some(match rest.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9' | b'a'..=b'f', b'O' | b'E', b' ' | b'+', ..] | [b'0', b'0'..=b'9', b'O' | b'E'] => {
            &rest[rest.len().min(4)..]
        }
        _ => rest,
    })
}

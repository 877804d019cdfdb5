//! Text. It has a time if it starts with an ISO date and time, and a level if one in capitals or brackets comes next.

use logpleat_model::Level;

use super::{Format, Record, level_named, pairs::Value, time::Stamp};

pub(super) const FORMAT: Format = Format {
    name: "text",
    parse,
    samples: &[
        ("2024-03-01T10:00:00.5Z   rolled out", "2024-03-01T10:00:00.5Z |  |  |   rolled out |"),
        ("[2024-03-01 10:00:00,120] WARN  - slow", "2024-03-01T10:00:00.120 | warn |  | slow |"),
        ("2024/03/01 10:00:00 [error] burnt", "2024-03-01T10:00:00 | error |  | burnt |"),
        ("2024-03-01 10:00:00 Error rate is fine", "2024-03-01T10:00:00 |  |  | Error rate is fine |"),
        ("INFO: nothing", "| info |  | nothing |"),
        ("OVEN=on MODE=fan", "|  |  | OVEN=on MODE=fan |"),
        (r#"{"a": 1},"#, r#"|  |  | {"a": 1}, |"#),
        ("I1301 00:00:00.0 1 a.go:1] no such month", "|  |  | I1301 00:00:00.0 1 a.go:1] no such month |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>) -> Option<()> {
    let mut rest = line;
    if let Some((time, after)) = leading_time(line) {
        (record.time, rest) = (Some(time), after);
    }
    if let Some((level, after)) = leading_level(if record.time.is_some() { rest.trim_ascii_start() } else { rest }) {
        (record.level, rest) = (Some(level), after);
    }
    record.message = Value::plain(rest);
    Some(())
}

fn leading_time(line: &str) -> Option<(Stamp, &str)> {
    let (time, rest) = match line.strip_prefix('[') {
        Some(inside) => Stamp::parse_iso(inside).and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)))?,
        None => Stamp::parse_iso(line)?,
    };
    Some((time, if rest.is_empty() { rest } else { rest.strip_prefix([' ', '\t'])? }))
}

fn leading_level(text: &str) -> Option<(Level, &str)> {
    let (name, rest) = match text.strip_prefix('[') {
        Some(inside) => inside.split_once(']')?,
        None => text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count()),
    };
    let level = level_named(name.trim_ascii())?;
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    let message = rest.trim_ascii_start();
    (rest.is_empty() || message.len() < rest.len()).then(|| (level, message.strip_prefix("- ").unwrap_or(message)))
}

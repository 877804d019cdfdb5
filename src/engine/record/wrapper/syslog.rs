//! syslog in the forms of RFC 3164 and RFC 5424, and journalctl's: `TIME HOST UNIT[PID]: CONTENT`.

use super::Wrapper;
use crate::record::{
    Record, level,
    pairs::{after_space, bracketed, is_number, word},
    parser::ParseContext,
    time::{Day, Timestamp},
};

/// A unit's name may have a space or two in it.
const MAX_TAG_WORDS: usize = 3;
const MAX_TAG_BYTES: usize = 80;

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "syslog",
    peel,
    samples: &[
        (
            "Mar  1 10:00:00 shop kernel:   low on flour",
            "--03-01T10:00:00 |  |  |   low on flour | unit=kernel,host=shop",
        ),
        ("<27>Mar  1 10:00:00 shop oven[7]: burnt", "--03-01T10:00:00 | error |  | burnt | unit=oven,pid=7,host=shop"),
        (
            "Mar 01 10:00:00 shop oven[7]: W0301 10:00:00.250000 7 a.go:1] hot",
            "--03-01T10:00:00.250000 | warn | a.go:1 | hot | unit=oven,pid=7,host=shop",
        ),
        ("2024-03-01T11:00:00+0100 shop oven[7]: lit", "2024-03-01T10:00:00Z |  |  | lit | unit=oven,pid=7,host=shop"),
        ("[   12.500000] shop oven[7]: lit", "|  |  | lit | unit=oven,pid=7,host=shop"),
        (
            r#"<164>1 2024-03-01T10:00:00Z shop oven 7 HOT [tray@1 n="2"][x y="]"] too hot"#,
            r#"2024-03-01T10:00:00Z | warn |  | too hot | unit=oven,pid=7,host=shop,id=HOT,data=[tray@1 n="2"][x y="]"]"#,
        ),
        ("<14>1 - - oven - - - lit", "| info |  | lit | unit=oven"),
    ],
};

fn peel<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let priority = line
        .strip_prefix('<')
        .and_then(|rest| rest.split_once('>'))
        .filter(|(number, _)| is_number(number) && number.len() <= 3);
    let rest = priority.map_or(line, |(_, rest)| rest);
    let inside = match rest.strip_prefix("1 ") {
        Some(rest) if priority.is_some() => peel_rfc5424(rest, record),
        _ => peel_rfc3164(rest, record, context),
    }?;
    record.level = priority.and_then(|(number, _)| number.parse().ok()).map(level::from_priority);
    Some(inside)
}

fn peel_rfc3164<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let (time, rest) = match line.as_bytes() {
        [b'[', ..] => Timestamp::parse_uptime(line[1..].trim_ascii_start())
            .and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)))?,
        [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b' ', ..] => Timestamp::parse(line, context.parser.dates)?,
        // The tag is checked first, because that is cheaper than parsing the time.
        [b'0'..=b'9', ..] if word(word(word(line).1).1).0.ends_with(':') => Timestamp::parse_rfc3339(line)?,
        _ => return None,
    };
    let (host, rest) = word(rest.strip_prefix(' ')?);
    let is_host = host.starts_with(char::is_alphanumeric)
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if !is_host || level::from_name(host).is_some() {
        return None;
    }
    let tag_end = rest.bytes().take(MAX_TAG_BYTES).position(|byte| byte == b':')?;
    let (tag, content) = (&rest[..tag_end], &rest[tag_end + 1..]);
    let (unit, pid) = tag
        .strip_suffix(']')
        .and_then(|tag| tag.rsplit_once('['))
        .filter(|(_, pid)| is_number(pid))
        .unwrap_or((tag, ""));
    // After any other time than syslog's own, two words and a colon may well be the message.
    let is_sure = match time.day {
        Day::Yearless { .. } => {
            unit.split(' ').count() <= if host.starts_with(char::is_uppercase) { 1 } else { MAX_TAG_WORDS }
        }
        _ => (!pid.is_empty() || unit == "kernel") && !unit.contains(' '),
    };
    (is_sure && !unit.is_empty() && (content.is_empty() || content.starts_with(' '))).then(|| {
        fill(record, Some(time), [unit, pid, host]);
        after_space(content)
    })
}

fn peel_rfc5424<'a>(text: &'a str, record: &mut Record<'a>) -> Option<&'a str> {
    let mut parts = text.splitn(6, ' ');
    let [time, host, unit, pid, id, rest] = [(); 6].map(|()| parts.next());
    let rest = rest?;
    let mut content = rest.strip_prefix('-').unwrap_or(rest);
    while let Some((_, after)) = bracketed(content) {
        content = after;
    }
    fill(record, Timestamp::parse_rfc3339(time?).map(|(time, _)| time), [unit?, pid?, host?]);
    record.add("id", id?);
    record.add("data", &rest[..rest.len() - content.len()]);
    Some(after_space(content).trim_start_matches('\u{feff}'))
}

fn fill<'a>(record: &mut Record<'a>, time: Option<Timestamp>, [unit, pid, host]: [&'a str; 3]) {
    record.time = time;
    record.add_source("unit", unit);
    record.add("pid", pid);
    record.add("host", host);
}

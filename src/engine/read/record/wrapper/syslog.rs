//! syslog in the forms of RFC 3164 and RFC 5424, and journalctl's: `TIME HOST UNIT[PID]: CONTENT`.

use logpleat_model::Level;

use super::Wrapper;
use crate::read::record::{
    LineStart, Record, level,
    pairs::{after_space, bracketed, is_number, word},
    parser::ParseContext,
    time::{DateOptions, Day, Timestamp},
};

/// A unit's name may have a space or two in it.
const MAX_TAG_WORDS: usize = 3;
const MAX_TAG_BYTES: usize = 80;
const MAX_PRIORITY: u32 = 191;

pub(super) const WRAPPER: Wrapper = Wrapper {
    name: "syslog",
    starts: &[LineStart::Name, LineStart::Digit, LineStart::Bracket, LineStart::Sign],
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
        ("<14>1 2024-03-01T10:00:00 - oven - - - lit", "2024-03-01T10:00:00 | info |  | lit | unit=oven"),
        ("<14>1 - - oven - - - lit", "| info |  | lit | unit=oven"),
        ("Mar  1 10:00:00 2001:db8::7 oven[7]: lit", "--03-01T10:00:00 |  |  | lit | unit=oven,pid=7,host=2001:db8::7"),
        ("mars 01 10:00:00 shop oven[7]: lit", "--03-01T10:00:00 |  |  | lit | unit=oven,pid=7,host=shop"),
        (
            "<28>Mar  1 10:00:00 shop said the same twice",
            "--03-01T10:00:00 | warn |  | said the same twice | host=shop",
        ),
        ("<27>2024-03-01T10:00:00Z shop oven: burnt", "2024-03-01T10:00:00Z | error |  | burnt | unit=oven,host=shop"),
        ("<3>no gas", "| error |  | no gas |"),
        ("Mar  1 10:00:00 oven[7]: lit: twice", "--03-01T10:00:00 |  |  | lit: twice | unit=oven,pid=7"),
        ("2024-03-01T10:00:00+00:00 app[web.1]: lit", "2024-03-01T10:00:00Z |  |  | lit | unit=app[web.1]"),
        (
            "Fri Mar  1 10:00:00 2024 daemon.err oven[7]: burnt",
            "2024-03-01T10:00:00 | error |  | burnt | unit=oven,pid=7,facility=daemon",
        ),
        (
            "Mar  1 10:00:00 shop user.warn oven: hot",
            "--03-01T10:00:00 | warn |  | hot | unit=oven,host=shop,facility=user",
        ),
    ],
};

fn peel<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<&'a str> {
    let Some((priority, rest)) = priority(line) else { return peel_rfc3164(line, false, record, context) };
    let inside = match rest.strip_prefix("1 ") {
        Some(rest) => peel_rfc5424(rest, record),
        None => peel_rfc3164(rest, true, record, context),
    };
    // A priority alone is enough, as systemd accepts it. Before an uptime it belongs to the dmesg format.
    let inside = inside.or((!rest.starts_with(['[', ' '])).then_some(rest))?;
    record.level = Some(level::from_priority(priority));
    Some(inside)
}

fn priority(line: &str) -> Option<(u32, &str)> {
    let (number, rest) = line.strip_prefix('<')?.split_once('>')?;
    Some((number.parse().ok().filter(|&priority| priority <= MAX_PRIORITY)?, rest))
}

fn peel_rfc3164<'a>(
    line: &'a str,
    has_priority: bool,
    record: &mut Record<'a>,
    context: &ParseContext,
) -> Option<&'a str> {
    // The tag is checked first, because that is cheaper than parsing the time.
    let has_tag = |(second, rest): (&str, &str)| second.ends_with("]:") || word(rest).0.ends_with(':');
    let (time, rest) = match line.as_bytes() {
        [b'[', ..] => Timestamp::parse_uptime(line[1..].trim_ascii_start())
            .and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)))?,
        [b'0'..=b'9', ..] if has_priority || has_tag(word(word(line).1)) => Timestamp::parse_rfc3339(line)?,
        [b'A'..=b'Z' | b'a'..=b'z' | 0x80.., ..] => Timestamp::parse(line, context.parser.dates)?,
        _ => return None,
    };
    let after_time = rest.strip_prefix(' ')?;
    let (host, after_host) = Some(word(after_time)).filter(|(host, _)| is_host(host)).unwrap_or(("", after_time));
    // BusyBox and OpenWrt spell the priority out, after the host or in its place.
    let (host, named_priority, rest) = match (facility_and_level(host), facility_and_level(word(after_host).0)) {
        (Some(named), _) => ("", Some(named), after_host),
        (_, Some(named)) => (host, Some(named), word(after_host).1),
        _ => (host, None, after_host),
    };
    let is_declared = (has_priority && time.day != Day::Uptime) || named_priority.is_some();
    let is_tag = |(unit, pid, _): &(&str, &str, &str)| match time.day {
        _ if is_declared => !unit.contains(' '),
        _ if host.is_empty() => time.has_day() && !unit.contains(' ') && (!pid.is_empty() || unit.ends_with(']')),
        Day::Yearless { .. } => {
            unit.split(' ').count() <= if host.starts_with(char::is_uppercase) { 1 } else { MAX_TAG_WORDS }
        }
        // After any other time than syslog's own, two words and a colon may well be the message.
        _ => (!pid.is_empty() || *unit == "kernel") && !unit.contains(' '),
    };
    let (unit, pid, content) = tag(rest).filter(is_tag).or(is_declared.then_some(("", "", rest)))?;
    fill(record, Some(time), [unit, pid, host]);
    if let Some((facility, level)) = named_priority {
        record.add("facility", facility);
        record.level = Some(level);
    }
    Some(content)
}

fn is_host(word: &str) -> bool {
    let is_name = word.starts_with(char::is_alphanumeric)
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if is_name { level::from_name(word).is_none() } else { word.parse::<std::net::Ipv6Addr>().is_ok() }
}

/// Parses `daemon.err`.
fn facility_and_level(word: &str) -> Option<(&str, Level)> {
    const FACILITIES: &str = "kern user mail daemon auth syslog lpr news uucp cron authpriv ftp local";
    let (facility, name) = crate::read::text::cut(word, b'.')?;
    let level = level::from_name(name)?;
    FACILITIES.split(' ').any(|known| known == facility.trim_end_matches(char::is_numeric)).then_some((facility, level))
}

/// Splits `UNIT[PID]: CONTENT`.
fn tag(text: &str) -> Option<(&str, &str, &str)> {
    let (tag, rest) = text.split_at(text.bytes().take(MAX_TAG_BYTES).position(|byte| byte == b':')?);
    let content = if rest == ":" { "" } else { rest.strip_prefix(": ")? };
    let with_pid = tag.strip_suffix(']').and_then(|tag| tag.rsplit_once('[')).filter(|(_, pid)| is_number(pid));
    let (unit, pid) = with_pid.unwrap_or((tag, ""));
    let is_level = level::from_name(unit.split('[').next().unwrap_or(unit)).is_some();
    (!unit.is_empty() && !unit.starts_with(['[', '%']) && !unit.contains(" %") && !is_level)
        .then_some((unit, pid, content))
}

fn peel_rfc5424<'a>(text: &'a str, record: &mut Record<'a>) -> Option<&'a str> {
    let mut parts = text.splitn(6, ' ');
    let [time, host, unit, pid, id, rest] = [(); 6].map(|()| parts.next());
    let rest = rest?;
    let mut content = rest.strip_prefix('-').unwrap_or(rest);
    while let Some((_, after)) = bracketed(content) {
        content = after;
    }
    fill(record, Timestamp::parse_value(time?, DateOptions::default()), [unit?, pid?, host?]);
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

//! Android's logcat, in each layout of `logcat -v` and of Android Studio.

use super::Format;
use crate::read::record::{
    LineStart, OpenConstruct, Record, Value, level,
    pairs::{after_space, is_number, word},
    parser::ParseContext,
    time::{DateOptions, Timestamp},
};

pub(super) const FORMAT: Format = Format {
    name: "logcat",
    starts: &[LineStart::Name, LineStart::Digit, LineStart::Bracket],
    parse,
    samples: &[
        (
            "03-01 10:00:00.250  71  72 E Oven    : \tburnt: yes",
            "--03-01T10:00:00.250 | error |  | \tburnt: yes | tag=Oven,pid=71,thread=72",
        ),
        (
            "  1709287200.250 u0_a7  71  72 W Oven: hot",
            "2024-03-01T10:00:00.250Z | warn |  | hot | tag=Oven,pid=71,thread=72,uid=u0_a7",
        ),
        ("    12.500  71  72 I Oven: lit", "| info |  | lit | tag=Oven,pid=71,thread=72"),
        ("03-01 10:00:00.250 W/Oven(   71): hot", "--03-01T10:00:00.250 | warn |  | hot | tag=Oven,pid=71"),
        (
            "2024-03-01 10:00:00.250 71-72/shop.app D/Oven: warm",
            "2024-03-01T10:00:00.250 | debug |  | warm | tag=Oven,pid=71,thread=72",
        ),
        (
            "2024-03-01 10:00:00.250    71-72    Oven door     shop.app      E  stuck",
            "2024-03-01T10:00:00.250 | error |  | stuck | tag=Oven door,pid=71,thread=72,package=shop.app",
        ),
        ("V/Oven(71): idle", "| trace |  | idle | tag=Oven,pid=71"),
        ("W/Oven    : hot", "| warn |  | hot | tag=Oven"),
        ("E(   71) burnt (again)  (Oven)", "| error |  | burnt (again) | tag=Oven,pid=71"),
        ("I(   71:   72) lit", "| info |  | lit | pid=71,thread=72"),
        (
            "[ 03-01 10:00:00.250    71:   72 W/Oven     ]",
            "--03-01T10:00:00.250 | warn |  |  | tag=Oven,pid=71,thread=72",
        ),
    ],
};

/// The parts of a line after its time.
#[derive(Default)]
struct LogcatParts<'a> {
    level: &'a str,
    tag: &'a str,
    pid: &'a str,
    thread: &'a str,
    uid: &'a str,
    package: &'a str,
    message: &'a str,
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let (time, parts) = match line.as_bytes() {
        [b'A'..=b'W', b'/', ..] => (None, tagged(line)?),
        [b'A'..=b'W', b'(', ..] => (None, process_first(line)?),
        [b'[', b' ', ..] => {
            let (time, rest) = time(&line[2..])?;
            let parts = long(rest)?;
            record.open = line.ends_with(" ]").then_some(OpenConstruct::NextLine);
            (Some(time), parts)
        }
        _ => {
            let (time, rest) = time(line)?;
            (Some(time), thread_time(rest).or_else(|| studio(rest)).or_else(|| tagged(rest))?)
        }
    };
    // Logcat writes the month first, whatever the rest of the log does.
    record.time = time.map(Timestamp::in_fixed_order);
    (record.level, record.message) = (Some(level::from_letter(parts.level)?), Value::plain(parts.message));
    record.add_source("tag", parts.tag.trim_ascii());
    for (key, value) in [("pid", parts.pid), ("thread", parts.thread), ("uid", parts.uid), ("package", parts.package)] {
        record.add(key, value);
    }
    Some(())
}

fn time(text: &str) -> Option<(Timestamp, &str)> {
    let text = Some(text.trim_ascii_start()).filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))?;
    let (time, rest) =
        Timestamp::parse(text, DateOptions::default().accepting_epoch()).or_else(|| Timestamp::parse_uptime(text))?;
    Some((time, rest.trim_ascii_start()))
}

fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    match text.find(": ") {
        Some(colon) => Some((&text[..colon], after_space(&text[colon + 1..]))),
        None => Some((text.strip_suffix(':')?, "")),
    }
}

/// `L/TAG(PID): MESSAGE`, where the process id may be left out.
fn tagged(text: &str) -> Option<LogcatParts<'_>> {
    let (tag, message) = split_at_colon(text.get(1..)?.strip_prefix('/')?)?;
    let with_pid = tag.strip_suffix(')').and_then(|tag| tag.rsplit_once('('));
    let with_pid = with_pid.map(|(tag, ids)| (tag, ids.rsplit(':').next().unwrap_or(ids).trim_ascii()));
    let (tag, pid) = with_pid.filter(|(_, pid)| is_number(pid)).unwrap_or((tag, ""));
    // Without a process id, `I/O error: …` and `D/x/y.c: …` must not be taken for a header.
    let is_header = !pid.is_empty() || (word(tag).0.len() > 1 && !tag.contains('/'));
    is_header.then(|| LogcatParts { level: &text[..1], tag, pid, message, ..LogcatParts::default() })
}

/// `L(PID) MESSAGE  (TAG)` or `L(PID:THREAD) MESSAGE`.
fn process_first(text: &str) -> Option<LogcatParts<'_>> {
    let (ids, rest) = text[2..].split_once(") ")?;
    let (pid, thread) = ids.split_once(':').unwrap_or((ids, ""));
    let with_tag = if thread.is_empty() { rest.strip_suffix(')')?.rsplit_once("  (")? } else { (rest, "") };
    let ((message, tag), pid, thread) = (with_tag, pid.trim_ascii(), thread.trim_ascii());
    is_number(pid).then(|| LogcatParts { level: &text[..1], tag, pid, thread, message, ..LogcatParts::default() })
}

/// `[UID] PID THREAD L TAG: MESSAGE`
fn thread_time(text: &str) -> Option<LogcatParts<'_>> {
    let (first, rest) = word(text);
    let (second, rest) = Some(word(rest)).filter(|(second, _)| is_number(second))?;
    let (uid, pid, thread, rest) = match word(rest) {
        (third, rest) if is_number(third) => (first, second, third, rest),
        _ => ("", first, second, rest),
    };
    let (tag, message) = split_at_colon(rest.get(1..)?.strip_prefix([' ', '/'])?)?;
    is_number(pid).then(|| LogcatParts { level: &rest[..1], tag, pid, thread, uid, message, package: "" })
}

/// Android Studio's `PID-THREAD/PACKAGE L/TAG: MESSAGE`, and its later `PID-THREAD  TAG  PACKAGE  L  MESSAGE`.
fn studio(text: &str) -> Option<LogcatParts<'_>> {
    let (ids, rest) = word(text);
    let (pid, thread) =
        ids.split('/').next()?.split_once('-').filter(|(pid, thread)| is_number(pid) && is_number(thread))?;
    if let Some(parts) = tagged(rest) {
        return Some(LogcatParts { pid, thread, ..parts });
    }
    let is_level = |window: &[u8]| matches!(window, [b' ', b'A'..=b'W', b' ', b' ']);
    let at = rest.as_bytes().windows(4).position(is_level)?;
    let names = rest[..at].trim_ascii_end();
    let (tag, package) = names.rsplit_once(' ').unwrap_or((names, ""));
    Some(LogcatParts { level: &rest[at + 1..at + 2], tag, pid, thread, package, message: &rest[at + 4..], uid: "" })
}

/// `PID:THREAD L/TAG ]`, with the message after it once the next line has been joined on.
fn long(text: &str) -> Option<LogcatParts<'_>> {
    let (header, message) = text.split_once(" ]")?;
    let (before, tag) = header.split_once('/')?;
    let (ids, level) = before.rsplit_once(' ')?;
    let mut ids = ids.rsplit(':').map(str::trim_ascii);
    let (thread, pid) = (ids.next()?, ids.next().filter(|pid| is_number(pid))?);
    Some(LogcatParts { level, tag, pid, thread, message: after_space(message), ..LogcatParts::default() })
}

//! Android's logcat: `TIME PID TID L TAG: MESSAGE`, or the older `[TIME] L/TAG(PID): MESSAGE`.

use super::Format;
use crate::record::{
    Record, Value, level,
    pairs::{after_space, is_number, word},
    parser::ParseContext,
    time::{Dates, Timestamp},
};

pub(super) const FORMAT: Format = Format {
    name: "logcat",
    parse,
    samples: &[
        (
            "03-01 10:00:00.250  71  72 E Oven    : \tburnt: yes",
            "--03-01T10:00:00.250 | error |  | \tburnt: yes | tag=Oven,pid=71,thread=72",
        ),
        ("03-01 10:00:00.250 W/Oven(   71): hot", "--03-01T10:00:00.250 | warn |  | hot | tag=Oven,pid=71"),
        (
            "2024-03-01 10:00:00.250 71-72/shop.app D/Oven: warm",
            "2024-03-01T10:00:00.250 | debug |  | warm | tag=Oven,pid=71,thread=72",
        ),
        ("V/Oven(71): idle", "| trace |  | idle | tag=Oven,pid=71"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let timed = line
        .starts_with(|first: char| first.is_ascii_digit())
        .then(|| Timestamp::parse(line, Dates::default()))
        .flatten();
    let rest = timed.map_or(line, |(_, rest)| rest.trim_ascii_start());
    (timed.is_some() || line.as_bytes().get(1) == Some(&b'/')).then_some(())?;
    let (first, after_first) = word(rest);
    let ((mut pid, thread), rest) = match first.split('/').next()?.split_once('-') {
        _ if timed.is_none() => (("", ""), rest),
        Some((pid, thread)) if is_number(pid) => ((pid, thread), after_first),
        None if is_number(first) => {
            ((first, Some(word(after_first).0).filter(|thread| is_number(thread))?), word(after_first).1)
        }
        _ => (("", ""), rest),
    };
    let rest_after_level = rest.get(1..)?.strip_prefix(if thread.is_empty() { &['/'][..] } else { &['/', ' '] })?;
    let level = level::from_letter(&rest[..1])?;
    let (mut tag, message) = match rest_after_level.find(": ") {
        Some(colon) => (&rest_after_level[..colon], after_space(&rest_after_level[colon + 1..])),
        None => (rest_after_level.strip_suffix(':')?, ""),
    };
    if pid.is_empty()
        && let Some((name, number)) = tag.strip_suffix(')').and_then(|tag| tag.rsplit_once('('))
    {
        (tag, pid) = (name, number.trim_ascii());
    }
    is_number(pid).then_some(())?;
    // Logcat writes the month first, whatever the rest of the log does.
    record.time = timed.map(|(time, _)| time.in_fixed_order());
    (record.level, record.message) = (Some(level), Value::plain(message));
    record.add_source("tag", tag.trim_ascii());
    record.add("pid", pid);
    record.add("thread", thread);
    Some(())
}

//! Cisco's system messages: `%FACILITY-SEVERITY-MNEMONIC: MESSAGE`, after any sequence number, host and time.

use super::Format;
use crate::read::{
    record::{LineStart, Record, Value, infer::first_time, level, parser::ParseContext},
    text::head,
};

const MAX_HEADER_BYTES: usize = 160;

pub(super) const FORMAT: Format = Format {
    name: "Cisco",
    starts: LineStart::ALL,
    parse,
    samples: &[
        (
            "000041: *Mar  1 10:00:00.250: %LINK-3-UPDOWN: Interface Gi0/1 is down",
            "--03-01T10:00:00.250 | error |  | Interface Gi0/1 is down | code=LINK-3-UPDOWN,before=000041",
        ),
        (
            "Mar 01 2024 10:00:00 shop : %ASA-4-106023: Deny tcp",
            "2024-03-01T10:00:00 | warn |  | Deny tcp | code=ASA-4-106023,host=shop",
        ),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (header, rest) = line.split_at(memchr::memchr(b'%', head(line, MAX_HEADER_BYTES).as_bytes())?);
    let [code, severity, message] = groups!(rest, r"^%([A-Z][\w-]*-([0-7])-\w+) ?: ?(.*)")?;
    let trim = |text: &'a str| text.trim_matches([' ', ':', '*', '.']);
    let (before, after) = match first_time(header, context.parser.dates) {
        Some((time, range)) => {
            record.time = Some(time);
            (&header[..range.start], &header[range.end..])
        }
        None => ("", header),
    };
    (record.level, record.message) = (Some(level::from_priority(severity.parse().ok()?)), Value::plain(message));
    [("code", code), ("before", trim(before)), ("host", trim(after))]
        .into_iter()
        .for_each(|(key, value)| record.add(key, value));
    Some(())
}

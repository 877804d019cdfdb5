//! The access logs of nginx and Apache: `CLIENT - USER [TIME] "REQUEST" STATUS BYTES "REFERER" "AGENT"`.

use super::Format;
use crate::read::record::{
    LineStart, Record,
    pairs::{is_number, quoted, read_pairs, word},
    parser::ParseContext,
    time::Timestamp,
};

/// A smaller number is no request's duration in microseconds.
const MIN_MICROS: u64 = 20;

pub(super) const FORMAT: Format = Format {
    name: "access log",
    starts: LineStart::ALL,
    parse,
    samples: &[
        (
            r#"192.0.2.7 - ann [01/Mar/2024:11:00:00 +0100] "GET /rye HTTP/1.1" 404 19 "-" "curl/8" 0.002"#,
            "2024-03-01T10:00:00Z |  |  | GET /rye HTTP/1.1 | status=404,bytes=19,client=192.0.2.7,user=ann,agent=curl/8,request_time=0.002",
        ),
        (
            r#"192.0.2.8, 192.0.2.7 - - [01/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "-" 1500"#,
            "2024-03-01T10:00:00Z |  |  | GET / HTTP/1.1 | status=200,bytes=5,client=192.0.2.7,forwarded_for=192.0.2.8,duration_us=1500",
        ),
        (
            r#"192.0.2.7 - - [01/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "-" "2.75""#,
            r#"2024-03-01T10:00:00Z |  |  | GET / HTTP/1.1 | status=200,bytes=5,client=192.0.2.7,more="2.75""#,
        ),
        (
            r#"shop:80 ::1 - - [01/Mar/2024 10:00:00] "PUT / HTTP/1.0" 200 -"#,
            "2024-03-01T10:00:00 |  |  | PUT / HTTP/1.0 | status=200,client=::1,host=shop:80",
        ),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (names, rest) = line.split_at(memchr::memchr(b'[', line.as_bytes())?);
    contains!(rest, "] \"").then_some(())?;
    let (time, rest) = Timestamp::parse(&rest[1..], context.parser.dates)?;
    let (request, rest) = quoted(rest.strip_prefix("] ")?)?;
    let (status, rest) = word(rest.trim_ascii_start());
    let (bytes, mut rest) = word(rest);
    // A proxy lists the addresses that a request was forwarded for, and the last is the client's column.
    let (forwarded, names) = names.rsplit_once(", ").unwrap_or(("", names));
    let mut names = names.split_ascii_whitespace().rev();
    let (user, client, host) = (names.next()?, names.nth(1)?, names.next().unwrap_or_default());
    (is_number(status) && names.next().is_none() && !forwarded.contains(['"', '=', '{'])).then_some(())?;
    (record.time, record.message) = (Some(time), request);
    for (key, value) in [("status", status), ("bytes", bytes), ("client", client), ("user", user), ("host", host)] {
        record.add(key, value);
    }
    record.add("forwarded_for", forwarded);
    for key in ["referer", "agent"] {
        let Some((value, after)) = quoted(rest) else { break };
        record.add(key, value.raw);
        rest = after.trim_ascii_start();
    }
    take_additions(rest, record);
    Some(())
}

/// Adds what a site has appended to the combined format. Most add the request's duration: nginx in seconds with
/// three decimals, and Apache in whole microseconds.
fn take_additions<'a>(text: &'a str, record: &mut Record<'a>) {
    let mut words = text.split(' ').map(|word| word.trim_matches('"'));
    if let Some(seconds) = words.find(|word| {
        word.split_once('.').is_some_and(|(whole, part)| is_number(whole) && is_number(part) && part.len() >= 3)
    }) {
        record.add("request_time", seconds);
    } else if let Some(millis) = text.rsplit(' ').next().filter(|last| last.strip_suffix("ms").is_some_and(is_number)) {
        record.add("took", millis);
    } else if text.parse().is_ok_and(|micros: u64| micros >= MIN_MICROS) {
        record.add("duration_us", text);
    }
    let pairs = text.find('=').map_or(text.len(), |equals| text[..equals].rfind(' ').map_or(0, |space| space + 1));
    let has_pairs = read_pairs(&text[pairs..], |_, _| {}).is_some();
    let more = if has_pairs { text[..pairs].trim_ascii() } else { text };
    if more != "\"-\"" && record.fields.last().is_none_or(|last| last.value.raw != more) {
        record.add("more", more);
    }
    if has_pairs {
        read_pairs(&text[pairs..], |key, value| record.add(key, value.raw));
    }
}

//! klog and glog: `Lmmdd hh:mm:ss.uuuuuu PID FILE:LINE] MESSAGE`. A structured message is quoted, with pairs after it.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    Field, LineStart, OpenConstruct, Record,
    pairs::{Value, after_space, quoted, read_pairs},
    parser::ParseContext,
    time::{Timestamp, number, yearless},
};
use crate::read::text::{after_byte, cut};

pub(super) const FORMAT: Format = Format {
    name: "klog",
    starts: &[LineStart::Name],
    parse,
    samples: &[
        (
            "W0229 07:01:02.000300   41 oven.go:7] too hot: n=9",
            "--02-29T07:01:02.000300 | warn | oven.go:7 | too hot: n=9 |",
        ),
        (
            r#"E1231 23:59:59.999999 1 oven.go:8] "Bake failed" err="no \"gas\"" trays=[1 2] hot=true"#,
            r#"--12-31T23:59:59.999999 | error | oven.go:8 | Bake failed | err=no "gas",trays=[1 2],hot=true"#,
        ),
        (r#"I0101 00:00:00.1 1 a.go:1] "rye" is ready"#, r#"--01-01T00:00:00.1 | info | a.go:1 | "rye" is ready |"#),
        ("I20240301 10:00:00.5 7 oven.cc:3] lit", "2024-03-01T10:00:00.5 | info | oven.cc:3 | lit |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let line = line.trim_ascii_start();
    record.level = Some(match line.bytes().next()? {
        b'I' => Level::Info,
        b'W' => Level::Warn,
        b'E' => Level::Error,
        b'F' => Level::Fatal,
        _ => return None,
    });
    let text = &line[1..];
    number(text, 0, 4)?;
    let (time, rest) = match text.as_bytes().get(4) {
        Some(b' ') => yearless_time(text)?,
        _ => Timestamp::parse(text, context.parser.dates)?,
    };
    let (header, message) = cut(rest, b']')?;
    let (process, origin) = cut(header.trim_ascii_start(), b' ')?;
    if !process.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let message = after_space(message);
    (record.time, record.time_text) = (Some(time), &text[..text.len() - rest.len()]);
    record.origin = origin;
    record.open = message.ends_with("=<").then_some(OpenConstruct::KlogValue);
    record.message = structured(message, record).unwrap_or_else(|| {
        record.fields.clear();
        Value::plain(message)
    });
    Some(())
}

/// Parses `mmdd hh:mm:ss.uuuuuu`, and returns the text after it too.
#[inline]
pub fn yearless_time(text: &str) -> Option<(Timestamp, &str)> {
    let day = yearless(number(text, 0, 2)?, number(text, 2, 2)?)?;
    Timestamp::parse_clock(day, after_byte(&text[4..], b' ')?)
}

fn structured<'a>(text: &'a str, record: &mut Record<'a>) -> Option<Value<'a>> {
    let (message, rest) = quoted(text)?;
    read_pairs(rest, |key, value| record.fields.push(Field { key, value }))?;
    Some(message)
}

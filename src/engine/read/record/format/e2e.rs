//! The Kubernetes end-to-end test framework: `Mon D hh:mm:ss.mmm: LEVEL: MESSAGE`.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    LineStart, Record, level,
    pairs::Value,
    parser::ParseContext,
    time::{Timestamp, month_number, yearless},
};

pub(super) const FORMAT: Format = Format {
    name: "e2e",
    starts: &[LineStart::Name],
    parse,
    samples: &[
        ("Jul  4 09:00:01.250: INFO: waiting: 3 left", "--07-04T09:00:01.250 | info |  | waiting: 3 left |"),
        ("  Jul 14 09:00:01.250: FAIL: no reply", "--07-14T09:00:01.250 | error |  | no reply |"),
        ("Jul 4 09:00:01.250: Note: odd", "--07-04T09:00:01.250 |  |  | Note: odd |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let line = line.trim_ascii_start();
    let month = line.get(3..4).filter(|&space| space == " ").and_then(|_| month_number(line))?;
    let (day, rest) = line[3..].strip_prefix(' ')?.trim_ascii_start().split_once(' ')?;
    let (time, rest) = Timestamp::parse_clock(yearless(month, day.parse().ok()?)?, rest)?;
    let rest = rest.strip_prefix(": ")?;
    let (label, message) = rest.split_once(':').unwrap_or(("", rest));
    record.time = Some(time);
    record.level = if label == "FAIL" { Some(Level::Error) } else { level::from_name(label) };
    record.message =
        Value::plain(if record.level.is_some() { message.strip_prefix(' ').unwrap_or(message) } else { rest });
    Some(())
}

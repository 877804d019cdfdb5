//! The kernel's ring buffer: `[SECONDS] MESSAGE`, with `<PRIORITY>` before it in raw form.

use super::Format;
use crate::read::record::{LineStart, Record, Value, level, pairs::after_space, parser::ParseContext, time::Timestamp};

pub(super) const FORMAT: Format = Format {
    name: "dmesg",
    starts: &[LineStart::Bracket, LineStart::Sign],
    parse,
    samples: &[
        ("[    1.250000] oven0: link up", "|  |  | oven0: link up |"),
        ("<3>[12345.000001] no gas", "| error |  | no gas |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let (priority, rest) = line.strip_prefix('<').and_then(|rest| rest.split_once('>')).unwrap_or(("", line));
    let (time, rest) = Timestamp::parse_uptime(rest.strip_prefix('[')?.trim_ascii_start())?;
    record.message = Value::plain(after_space(rest.strip_prefix(']')?));
    (record.time, record.level) = (Some(time), priority.parse().ok().map(level::from_priority));
    Some(())
}

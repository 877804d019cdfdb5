//! The JVM's own log, as of the garbage collector: `[TIME][UPTIME][LEVEL][TAGS] MESSAGE`. The time may be left out.

use super::Format;
use crate::read::record::{LineStart, Record, Value, level, pairs::after_space, parser::ParseContext, time::Timestamp};

pub(super) const FORMAT: Format = Format {
    name: "JVM",
    starts: &[LineStart::Bracket],
    parse,
    samples: &[
        ("[0.867s][info][gc,phases   ] GC(5)   Other: 0.1ms", "| info |  | GC(5)   Other: 0.1ms | tags=gc,phases"),
        (
            "[2024-03-01T10:00:00.120+0000][0.120s][warning][os] No large pages",
            "2024-03-01T10:00:00.120Z | warn |  | No large pages | tags=os",
        ),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let first = line.strip_prefix('[').filter(|first| first.starts_with(|first: char| first.is_ascii_digit()))?;
    let uptime =
        |text: &'a str| Timestamp::parse_uptime(text).and_then(|(time, rest)| Some((time, rest.strip_prefix("s][")?)));
    let (time, rest) = uptime(first).or_else(|| {
        let (time, rest) = first.split_once(']')?;
        let (_, rest) = uptime(rest.strip_prefix('[')?)?;
        Some((Timestamp::parse(time, context.parser.dates)?.0, rest))
    })?;
    let (name, rest) = rest.split_once("][")?;
    let (tags, message) = rest.split_once(']')?;
    (record.time, record.level) = (Some(time), Some(level::from_name(name.trim_ascii_end())?));
    record.add("tags", tags.trim_ascii_end());
    record.message = Value::plain(after_space(message));
    Some(())
}

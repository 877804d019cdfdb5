//! .NET's console logger: `LEVL: CATEGORY[EVENT]`, with the message after it or on the indented lines below.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    LineStart, Record, Value, level,
    pairs::{is_number, word},
    parser::ParseContext,
};

pub(super) const FORMAT: Format = Format {
    name: ".NET",
    starts: &[LineStart::Word, LineStart::Name],
    parse,
    samples: &[
        ("fail: Shop.Oven[13]", "| error |  | Shop.Oven | event=13"),
        ("dbug: Shop.Oven[0] warming", "| debug |  | warming | logger=Shop.Oven,event=0"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let (category, message) = word(line.get(4..)?.strip_prefix(": ")?);
    let (logger, event) = category.strip_suffix(']')?.split_once('[').filter(|(_, event)| is_number(event))?;
    // Java's logger prints `INFO: Server[80] started`. .NET's levels are in lower case.
    line.starts_with(|first: char| first.is_ascii_lowercase()).then_some(())?;
    record.level = Some(if line.starts_with("fail") { Level::Error } else { level::from_name(&line[..4])? });
    record.message = Value::plain(if message.is_empty() { logger } else { message });
    record.add("logger", if message.is_empty() { "" } else { logger });
    record.add("event", event);
    Some(())
}

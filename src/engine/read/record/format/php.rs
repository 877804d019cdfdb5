//! PHP's error log: `[TIME] PHP KIND:  MESSAGE`. On standard error there is no time.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{LineStart, Record, Value, parser::ParseContext, time::Timestamp};

pub(super) const FORMAT: Format = Format {
    name: "PHP",
    starts: &[LineStart::Word, LineStart::Bracket],
    parse,
    samples: &[
        ("[01-Mar-2024 10:00:00 UTC] PHP Fatal error:  No oven", "2024-03-01T10:00:00Z | fatal |  | No oven |"),
        ("[01-Mar-2024 10:00:00 Europe/Oslo] PHP Notice:  Old yeast", "2024-03-01T10:00:00 | info |  | Old yeast |"),
        ("[01-Mar-2024 10:00:00 UTC] PHP   1. bake() /a.php:3", "2024-03-01T10:00:00Z |  |  |   1. bake() /a.php:3 |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let rest = match line.as_bytes() {
        [b'[', _, _, b'-', b'A'..=b'Z', ..] => {
            let (time, rest) = Timestamp::parse(&line[1..], context.parser.dates)?;
            record.time = Some(time);
            rest.strip_prefix("] PHP ")?
        }
        _ => line.strip_prefix("PHP ")?,
    };
    let (kind, message) = rest.split_once(':').unwrap_or_default();
    record.level = match kind {
        "Fatal error" | "Parse error" => Some(Level::Fatal),
        "Recoverable fatal error" | "Catchable fatal error" | "Unknown error" => Some(Level::Error),
        "Warning" | "Deprecated" => Some(Level::Warn),
        "Notice" | "Strict Standards" => Some(Level::Info),
        _ => None,
    };
    // The lines of a stack trace have the time and the prefix too.
    record.is_continuation = record.time.is_some() && (kind == "Stack trace" || rest.starts_with(' '));
    record.message = Value::plain(if record.level.is_some() { message.trim_ascii_start() } else { rest });
    (record.level.is_some() || record.is_continuation).then_some(())
}

//! zap's console encoder: time, level, logger, call site, message and a JSON object, with tabs between them.

use super::{Format, json};
use crate::read::record::{LineStart, Record, Value, keys::is_call_site, level, parser::ParseContext, time::Timestamp};

pub(super) const FORMAT: Format = Format {
    name: "zap console",
    starts: &[LineStart::Name, LineStart::Digit],
    parse,
    samples: &[
        (
            "2024-03-01T11:00:00.500+0100\tERROR\tshop.oven\toven/bake.go:7\tburnt\t{\"tray\": 2}",
            "2024-03-01T10:00:00.500Z | error | oven/bake.go:7 | burnt | tray=2,logger=shop.oven",
        ),
        ("1.7092872e+09\tinfo\tlit", "2024-03-01T10:00:00.0Z | info |  | lit |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (time, rest) = crate::read::text::cut(line, b'\t')?;
    let (level, mut rest) = rest.split_once('\t')?;
    record.level = Some(level::from_name(level)?);
    record.time = Some(Timestamp::parse_value(time, context.parser.dates)?);
    if let Some((before, object)) = rest.rsplit_once('\t').filter(|(_, last)| last.starts_with("{\"")) {
        json::take_fields(object, record)?;
        rest = before;
    }
    for _ in 0..2 {
        let Some((name, after)) = rest.split_once('\t').filter(|(name, _)| !name.contains(' ')) else { break };
        if is_call_site(name) {
            record.origin = name
        } else {
            record.add("logger", name)
        }
        rest = after;
    }
    record.message = Value::plain(rest);
    Some(())
}

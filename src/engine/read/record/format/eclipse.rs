//! The log of the Eclipse platform and other OSGi programs: `!ENTRY PLUG-IN SEVERITY CODE TIME`, then `!MESSAGE TEXT`.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    LineStart, OpenConstruct, Record, Value, pairs::word, parser::ParseContext, time::Timestamp,
};

pub(super) const FORMAT: Format = Format {
    name: "Eclipse",
    starts: &[LineStart::Sign],
    parse,
    samples: &[
        (
            "!ENTRY shop.oven 4 0 2024-03-01 10:00:00.250 !MESSAGE burnt",
            "2024-03-01T10:00:00.250 | error |  | burnt | logger=shop.oven,code=0",
        ),
        ("!SESSION 2024-03-01 10:00:00.250 -----", "2024-03-01T10:00:00.250 |  |  | !SESSION |"),
    ],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, context: &ParseContext) -> Option<()> {
    let (keyword, rest) = line.starts_with('!').then(|| word(line))?;
    if keyword == "!SESSION" {
        (record.time, record.message) = (Some(Timestamp::parse(rest, context.parser.dates)?.0), Value::plain(keyword));
        return Some(());
    }
    record.is_continuation = keyword == "!SUBENTRY";
    let (logger, rest) =
        word(if record.is_continuation { word(rest).1 } else { (keyword == "!ENTRY").then_some(rest)? });
    let (severity, rest) = word(rest);
    let (code, rest) = word(rest);
    let (time, rest) = Timestamp::parse(rest, context.parser.dates)?;
    record.level = Some(match severity {
        "4" => Level::Error,
        "2" => Level::Warn,
        _ => Level::Info,
    });
    (record.time, record.message) = (Some(time), Value::plain(word(rest.trim_ascii_start()).1));
    record.open = rest.trim_ascii().is_empty().then_some(OpenConstruct::NextLine);
    record.add("logger", logger);
    record.add("code", code);
    Some(())
}

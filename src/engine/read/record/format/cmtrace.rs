//! The CMTrace format of Microsoft's management tools: `<![LOG[MESSAGE]LOG]!><ATTRIBUTES>`.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{
    LineStart, OpenConstruct, Record, Value,
    pairs::read_pairs,
    parser::ParseContext,
    time::{DateOptions, Day, Timestamp},
};

const MESSAGE_END: &str = "]LOG]!><";

pub(super) const FORMAT: Format = Format {
    name: "CMTrace",
    starts: &[LineStart::Sign],
    parse,
    samples: &[(
        r#"<![LOG[too hot]LOG]!><time="10:00:00.250-60" date="3-1-2024" component="Oven" context="" type="2" thread="7">"#,
        "2024-03-01T10:00:00.250 | warn |  | too hot | component=Oven,thread=7",
    )],
};

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let rest = line.strip_prefix("<![LOG[")?;
    let (message, attributes) = rest.rsplit_once(MESSAGE_END).unwrap_or((rest, ""));
    record.message = Value::plain(message.trim_end());
    record.open = attributes.is_empty().then_some(OpenConstruct::Until(MESSAGE_END));
    let (mut clock, mut date) = (None, None);
    read_pairs(attributes.trim_end().trim_end_matches('>'), |key, value| match (key, value.raw) {
        // The number after the time is left out, because writers disagree on its sign.
        ("time", time) => clock = Timestamp::parse_clock(Day::Unknown, time),
        ("date", text) => date = Timestamp::parse_date_value(text, DateOptions::default()),
        ("type", "2") => record.level = Some(Level::Warn),
        ("type", "3") => record.level = Some(Level::Error),
        ("type", _) => record.level = Some(Level::Info),
        (key, value) => record.add(key, value),
    });
    record.time = clock.map(|(time, _)| date.map_or(time, |date| time.on_day_of(&date)).in_fixed_order());
    Some(())
}

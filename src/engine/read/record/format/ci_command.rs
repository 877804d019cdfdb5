//! The lines in which a step speaks to its CI system: `##[error]MESSAGE` and TeamCity's service messages.

use logpleat_model::Level;

use super::Format;
use crate::read::record::{Field, LineStart, Record, Value, level, pairs::Escaping, parser::ParseContext};

pub(super) const FORMAT: Format = Format {
    name: "CI annotation",
    starts: &[LineStart::Sign],
    parse,
    samples: &[
        ("##[warning]Low on flour", "| warn |  | Low on flour |"),
        (
            "##teamcity[testFailed name='bakes' message='was |'cold|'' details='at oven:3']",
            "| error |  | was 'cold' | name=bakes,details=at oven:3",
        ),
        ("##teamcity[message text='Low on flour' status='WARNING']", "| warn |  | Low on flour |"),
    ],
};

/// Returns the value of `key='…'` in a service message.
pub fn teamcity_attribute<'a>(text: &'a str, key: &str) -> Option<Value<'a>> {
    let [raw] = groups!(text.split_once(&format!(" {key}='"))?.1, r"^((?:[^'|]|\|.)*)")?;
    Some(Value { raw, escaped: raw.contains('|'), escaping: Escaping::Bars })
}

fn parse<'a>(line: &'a str, record: &mut Record<'a>, _: &ParseContext) -> Option<()> {
    let command = line.strip_prefix("##")?;
    if let Some(message) = command.strip_prefix("teamcity[") {
        return parse_teamcity(message, record);
    }
    let (name, message) = command.strip_prefix('[')?.split_once(']')?;
    (record.level, record.message) = (Some(level::from_name(name)?), Value::plain(message));
    Some(())
}

fn parse_teamcity<'a>(message: &'a str, record: &mut Record<'a>) -> Option<()> {
    let attribute = |key: &str| teamcity_attribute(message, key);
    let (key, level) = match message.split(' ').next()? {
        "testFailed" => ("message", Some(Level::Error)),
        "buildProblem" => ("description", Some(Level::Error)),
        "testStdOut" | "testStdErr" => ("out", None),
        "message" => ("text", attribute("status").and_then(|status| level::from_name(status.raw))),
        _ => return None,
    };
    (record.level, record.message) = (level, attribute(key)?);
    let fields =
        ["name", "details", "errorDetails"].into_iter().filter_map(|key| Some(Field { key, value: attribute(key)? }));
    record.fields.extend(fields);
    Some(())
}

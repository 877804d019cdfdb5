//! Levels that are written as numbers. Loggers disagree: 2 is critical in syslog, an error in Windows and zap, a warning
//! in zerolog, and information in .NET. So the scale is inferred for the whole log, and without one a small number gives
//! no level.

use std::collections::BTreeSet;

use logpleat_model::{Level, LevelScale};

use super::{Record, level};

/// The level that `number` stands for. A number from 10 on has a usual meaning, unless `scale` gives it another.
pub fn level_of(number: i32, scale: Option<LevelScale>) -> Option<Level> {
    use Level::*;
    let nth = |levels: &[Level], index: i32| levels.get(usize::try_from(index).ok()?).copied();
    match (scale, number) {
        (Some(LevelScale::Python), 0..60) => nth(&Level::ALL, number / 10),
        (Some(LevelScale::OpenTelemetry), 1..=24) => nth(&Level::ALL, (number - 1) / 4),
        (Some(LevelScale::Slog), -8..=12) => nth(&Level::ALL, (number + 8) / 4),
        // pino and bunyan
        (_, 10..70) => nth(&Level::ALL, number / 10 - 1),
        // Monolog
        (_, 100 | 200 | 250 | 300 | 400 | 500 | 550 | 600) => nth(&Level::ALL, (number / 100).min(5)),
        // log4j and logback
        (_, 5000 | 10_000 | 20_000 | 30_000 | 40_000 | 50_000) => nth(&Level::ALL, number / 10_000),
        (Some(LevelScale::Syslog), 0..=7) => Some(level::from_priority(number as u32)),
        (Some(LevelScale::Zap), ..=-2) => Some(Trace),
        (Some(LevelScale::Zap), -1..=5) => nth(&[Debug, Info, Warn, Error, Error, Fatal, Fatal], number + 1),
        (Some(LevelScale::Zerolog), -1..=5) => nth(&[Trace, Debug, Info, Warn, Error, Fatal, Fatal], number + 1),
        (Some(LevelScale::Dotnet), _) => nth(&Level::ALL, number),
        (Some(LevelScale::Windows), _) => nth(&[Info, Fatal, Error, Warn, Info, Trace], number),
        _ => None,
    }
}

/// The scale that a level's key names by itself, whatever the rest of the log is.
pub fn of_key(key: &str) -> Option<LevelScale> {
    let is = |name: &str| key.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter | 0x20).eq(name.bytes());
    match key {
        "level" => None,
        "PRIORITY" => Some(LevelScale::Syslog),
        _ if is("syslogseverity") || is("syslogseveritycode") => Some(LevelScale::Syslog),
        _ if is("levelno") => Some(LevelScale::Python),
        _ if is("severitynumber") => Some(LevelScale::OpenTelemetry),
        _ => None,
    }
}

/// Infers the scale from the keys of the records that have a numeric level, and from the numbers in use.
pub fn infer<'a>(records: impl Iterator<Item = Record<'a>>) -> Option<LevelScale> {
    let (mut keys, mut numbers, mut example) = (BTreeSet::new(), BTreeSet::new(), None);
    for record in records {
        if let Some(level) = record.numeric_level.filter(|level| of_key(level.key).is_none()) {
            numbers.insert(level.value.raw.parse::<i32>().ok()?);
            keys.extend(record.fields.iter().map(|field| field.key.replace(['_', '-'], "").to_ascii_lowercase()));
            example.get_or_insert((level.key, record.body));
        }
    }
    let ((&least, &most), (level_key, line)) = (numbers.first().zip(numbers.last())?, example?);
    let has_field = |names: &str| names.split(' ').any(|name| keys.contains(name));
    let has_members = |names: [&str; 3]| names.iter().all(|name| line.contains(&format!("\"{name}\"")));
    let is_python = has_field("funcname lineno pathname threadname processname") && !has_field("hostname v");
    let is_dotnet = level_key == "LogLevel" || has_field("category sourcecontext") && has_field("eventid state scopes");
    let rules = [
        (is_python && least >= 10, Some(LevelScale::Python)),
        (least >= 10, None),
        (is_dotnet, Some(LevelScale::Dotnet)),
        (has_field("eventid eventrecordid recordid providername logname"), Some(LevelScale::Windows)),
        (level_key == "severityLevel" || has_field("reqid") && most <= 4, Some(LevelScale::Zerolog)),
        (has_field("facility") || has_members(["version", "host", "short_message"]), Some(LevelScale::Syslog)),
        // No other scale is in use as far as 6 or 7, or in steps of four.
        (least >= 0 && matches!(most, 6 | 7), Some(LevelScale::Syslog)),
        (numbers.iter().all(|number| number % 4 == 0) && (least < 0 || most == 8), Some(LevelScale::Slog)),
        (has_members(["level", "ts", "msg"]) && least <= 0, Some(LevelScale::Zap)),
        (has_members(["level", "time", "message"]) && least <= 1, Some(LevelScale::Zerolog)),
    ];
    rules.into_iter().find(|rule| rule.0)?.1
}

//! The user's overrides for how a log is parsed.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::{Level, LevelScale, LineNo};

/// Overrides for what the engine detects. A field that is empty or `None` is detected from the log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParseOptions {
    /// An encoding label such as `utf-16le` or `windows-1252`.
    pub encoding: String,
    /// The year of the earliest line that gives none.
    pub year: Option<i16>,
    /// Minutes east of UTC, for lines that give no zone.
    pub zone: Option<i16>,
    /// The name of a zone such as `Europe/Berlin`, for lines that give none. It takes the place of `zone`.
    pub region: String,
    /// How the time is written, as for `strptime`.
    pub time_format: String,
    /// The order of day, month and year in ambiguous dates.
    pub dates: Option<DateOrder>,
    /// The key of the time in JSON, logfmt or a table.
    pub time_key: String,
    /// The key of the level.
    pub level_key: String,
    /// What levels that are written as numbers mean.
    pub level_scale: Option<LevelScale>,
    /// The key of the message.
    pub message_key: String,
    /// A regular expression with groups named `time`, `level` and `message`. Other named groups become fields.
    pub layout: String,
}

/// How to read a date such as `03/04/05`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    /// 4 March 2005.
    #[default]
    MonthFirst,
    /// 3 April 2005.
    DayFirst,
    /// 5 April 2003.
    YearFirst,
}

impl DateOrder {
    /// Every order.
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// Returns the name that links and the `--dates` flag use.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why [`ParseOptions::try_set`] rejected a value. Its `Display` text is advice for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.advice())]
pub enum ParseOptionError {
    /// The year is not a number from 1970 to 2999.
    InvalidYear,
    /// The zone is neither UTC nor an offset of under 15 hours.
    InvalidZone,
    /// The value is not the [name](DateOrder::name) of a date order.
    InvalidDateOrder,
    /// The value is not the [name](LevelScale::name) of a level scale.
    InvalidLevelScale,
}

impl ParseOptionError {
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::InvalidYear => "Give a year of four digits, such as 2024.",
            Self::InvalidZone => {
                "Give the zone as UTC, as an offset such as +02:00, or as a name such as Europe/Berlin."
            }
            Self::InvalidDateOrder => "Dates are day-first, month-first or year-first.",
            Self::InvalidLevelScale => {
                "The scales are syslog, zap, zerolog, slog, dotnet, windows, pino, python and opentelemetry."
            }
        }
    }
}

impl ParseOptions {
    /// The names of the options, as links, the command's flags and the page's form spell them.
    pub const KEYS: &[&str] = &[
        "encoding",
        "year",
        "zone",
        "dates",
        "time-key",
        "level-key",
        "message-key",
        "layout",
        "level-scale",
        "time-format",
    ];

    /// Returns the option named `key` as text, which is empty if it is not set. An unknown key means `layout`.
    pub fn get(&self, key: &str) -> String {
        match key {
            "encoding" => self.encoding.clone(),
            "year" => self.year.map(|year| year.to_string()).unwrap_or_default(),
            "zone" if !self.region.is_empty() => self.region.clone(),
            "time-format" => self.time_format.clone(),
            "zone" => self.zone.map(zone_name).unwrap_or_default(),
            "dates" => self.dates.map_or("", DateOrder::name).to_owned(),
            "time-key" => self.time_key.clone(),
            "level-key" => self.level_key.clone(),
            "message-key" => self.message_key.clone(),
            "level-scale" => self.level_scale.map_or("", LevelScale::name).to_owned(),
            _ => self.layout.clone(),
        }
    }

    /// Sets the option named `key` from text. Blank text clears it. An unknown key means `layout`.
    ///
    /// The encoding, the layout, the time format and a zone's name are not checked here. The engine checks them when it opens a log.
    pub fn try_set(&mut self, key: &str, value: &str) -> Result<(), ParseOptionError> {
        let given = Some(value.trim()).filter(|value| !value.is_empty());
        let text = given.unwrap_or_default().to_owned();
        match key {
            "encoding" => self.encoding = text,
            "year" => {
                let year = |year: &str| year.parse().ok().filter(|year| (1970..3000).contains(year));
                self.year = given.map(|text| year(text).ok_or(ParseOptionError::InvalidYear)).transpose()?;
            }
            "zone" if text.contains('/') => (self.zone, self.region) = (None, text),
            "zone" => {
                self.zone = given.map(|text| parse_zone(text).ok_or(ParseOptionError::InvalidZone)).transpose()?;
                self.region.clear();
            }
            "time-format" => self.time_format = text,
            "dates" => {
                let order = |name: &str| DateOrder::ALL.into_iter().find(|order| order.name() == name);
                self.dates = given.map(|text| order(text).ok_or(ParseOptionError::InvalidDateOrder)).transpose()?;
            }
            "time-key" => self.time_key = text,
            "level-key" => self.level_key = text,
            "message-key" => self.message_key = text,
            "level-scale" => {
                let scale = |name: &str| LevelScale::from_name(name).ok_or(ParseOptionError::InvalidLevelScale);
                self.level_scale = given.map(scale).transpose()?;
            }
            _ => self.layout = given.map_or("", |_| value).to_owned(),
        }
        Ok(())
    }
}

/// Formats minutes east of UTC: `UTC`, `+05:30`.
pub fn zone_name(minutes: i16) -> String {
    let sign = if minutes < 0 { '-' } else { '+' };
    if minutes == 0 { "UTC".to_owned() } else { format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60) }
}

fn parse_zone(text: &str) -> Option<i16> {
    let upper = text.to_ascii_uppercase();
    let offset = ["UTC", "GMT", "Z"].iter().fold(upper.as_str(), |text, name| text.trim_start_matches(name));
    let digits = offset.strip_prefix(['+', '-']).unwrap_or(if offset.is_empty() { "0" } else { offset });
    let without_colon = if digits.len() == 4 { digits.split_at_checked(2) } else { None };
    let (hours, minutes) = digits.split_once(':').or(without_colon).unwrap_or((digits, "0"));
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    (hours < 15 && minutes < 60)
        .then(|| (i16::from(hours) * 60 + i16::from(minutes)) * if offset.starts_with('-') { -1 } else { 1 })
}

/// What other [`ParseOptions`] would make of a log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    /// A few lines.
    pub lines: Vec<PreviewLine>,
    /// Says for a layout, a key or a time format how many lines it matches.
    pub matches: Vec<String>,
}

/// One line as it would be parsed with other [`ParseOptions`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewLine {
    /// The line's number.
    pub line: LineNo,
    /// The name of the format that parsed the line.
    pub format: String,
    /// The time in ISO 8601, as far as the log gives it.
    pub time: Option<String>,
    /// The level that the line declares.
    pub level: Option<Level>,
    /// The message, shortened to fit a row.
    pub message: String,
    /// The first few fields, as keys and shortened values.
    pub fields: Vec<(String, String)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_in_each_spelling() {
        let zones = ["utc", "Z", "+02:00", "-0330", "UTC+5", "9", "+15", "Mars", "+-1"].map(parse_zone);
        assert_eq!(zones, [Some(0), Some(0), Some(120), Some(-210), Some(300), Some(540), None, None, None]);
    }
}

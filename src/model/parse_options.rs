//! How a log is to be read, where the reader overrides what was detected.

use serde::{Deserialize, Serialize};

use crate::{Level, LineNo};

/// Empty members leave the choice to detection.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParseOptions {
    /// A label such as `utf-16le` or `windows-1252`.
    pub encoding: String,
    /// Of the earliest line that gives none.
    pub year: Option<i16>,
    /// Minutes east of UTC, for lines that give no zone.
    pub zone: Option<i16>,
    pub dates: Option<DateOrder>,
    pub time_key: String,
    pub level_key: String,
    pub message_key: String,
    /// A regular expression with named groups.
    pub layout: String,
}

/// How to read a date such as `03/04/05`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DateOrder {
    #[default]
    MonthFirst,
    DayFirst,
    YearFirst,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::MonthFirst, Self::DayFirst, Self::YearFirst];

    pub fn name(self) -> &'static str {
        ["month-first", "day-first", "year-first"][self as usize]
    }
}

/// Why [`ParseOptions::try_set`] rejected a value. Its `Display` text is advice for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.advice())]
#[non_exhaustive]
pub enum ParseOptionError {
    /// The year is not a number from 1970 to 2999.
    InvalidYear,
    /// The zone is neither UTC nor an offset of under 15 hours.
    InvalidZone,
    /// The value is not the [name](DateOrder::name) of a date order.
    InvalidDateOrder,
}

impl ParseOptionError {
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::InvalidYear => "Give a year of four digits, such as 2024.",
            Self::InvalidZone => "Give the zone as UTC or as an offset, such as +02:00.",
            Self::InvalidDateOrder => "Dates are day-first, month-first or year-first.",
        }
    }
}

impl ParseOptions {
    /// Links, the command's options and the page's form all use these names.
    pub const KEYS: [&str; 8] = ["encoding", "year", "zone", "dates", "time-key", "level-key", "message-key", "layout"];

    pub fn get(&self, key: &str) -> String {
        match key {
            "encoding" => self.encoding.clone(),
            "year" => self.year.map(|year| year.to_string()).unwrap_or_default(),
            "zone" => self.zone.map(zone_name).unwrap_or_default(),
            "dates" => self.dates.map_or("", DateOrder::name).to_owned(),
            "time-key" => self.time_key.clone(),
            "level-key" => self.level_key.clone(),
            "message-key" => self.message_key.clone(),
            _ => self.layout.clone(),
        }
    }

    pub fn try_set(&mut self, key: &str, value: &str) -> Result<(), ParseOptionError> {
        let given = Some(value.trim()).filter(|value| !value.is_empty());
        let text = given.unwrap_or_default().to_owned();
        match key {
            "encoding" => self.encoding = text,
            "year" => {
                let year = |year: &str| year.parse().ok().filter(|year| (1970..3000).contains(year));
                self.year = given.map(|text| year(text).ok_or(ParseOptionError::InvalidYear)).transpose()?;
            }
            "zone" => {
                self.zone = given.map(|text| parse_zone(text).ok_or(ParseOptionError::InvalidZone)).transpose()?
            }
            "dates" => {
                let order = |name: &str| DateOrder::ALL.into_iter().find(|order| order.name() == name);
                self.dates = given.map(|text| order(text).ok_or(ParseOptionError::InvalidDateOrder)).transpose()?;
            }
            "time-key" => self.time_key = text,
            "level-key" => self.level_key = text,
            "message-key" => self.message_key = text,
            _ => self.layout = given.map_or("", |_| value).to_owned(),
        }
        Ok(())
    }
}

/// `UTC`, `+05:30`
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

/// Some lines as a [`ParseOptions`] would have them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PreviewLine {
    pub line: LineNo,
    pub format: String,
    pub time: Option<String>,
    pub level: Option<Level>,
    pub message: String,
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

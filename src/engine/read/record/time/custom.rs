//! The user's own way to write a time, as a format for `strptime`.

use jiff::fmt::strtime::BrokenDownTime;

use super::{Day, EPOCH, OrderUse, Timestamp, yearless};
use crate::read::{
    record::{Record, UserOption},
    text::head,
};

/// The time is looked for in this much of a line.
const MAX_BYTES: usize = 1000;

#[derive(Clone, Debug)]
pub struct TimeFormat(String);

impl TimeFormat {
    /// Returns `None` unless the format can read a time that it has written itself.
    pub fn new(format: &str) -> Option<Self> {
        let example = jiff::Timestamp::from_second(1_700_000_000).ok()?.to_zoned_datetime(jiff::tz::TimeZone::UTC);
        let written = jiff::fmt::strtime::format(format, &example).ok()?;
        Some(Self(format.to_owned())).filter(|format| format.parse(&written).is_some())
    }

    fn parse<'a>(&self, text: &'a str) -> Option<(Timestamp, &'a str)> {
        let (parts, length) = BrokenDownTime::parse_prefix(&self.0, text).ok()?;
        let (day, seconds, nanos, east) = match parts.timestamp() {
            Some(time) => (Day::Dated(EPOCH), time.as_second(), time.subsec_nanosecond(), Some(0)),
            None => {
                let without_year = || yearless(parts.month()? as u32, parts.day()? as u32);
                let day = parts.to_date().ok().map(Day::Dated).or_else(without_year).unwrap_or(Day::Unknown);
                let (clock, east) =
                    (parts.hour().and(parts.to_time().ok())?, parts.offset().map(|offset| offset.seconds()));
                let seconds =
                    clock.duration_since(jiff::civil::Time::midnight()).as_secs() - i64::from(east.unwrap_or(0));
                (day, seconds, clock.subsec_nanosecond(), east)
            }
        };
        let digits = if parts.subsec_nanosecond().is_none() {
            0
        } else if nanos % 1_000_000 == 0 {
            3
        } else {
            9
        };
        let zone = east.map(|east| (east / 60) as i16);
        let time = Timestamp { day, seconds, nanos: nanos.try_into().ok()?, digits, zone, order: OrderUse::Unneeded };
        time.is_in_range().then_some((time, text.get(length..)?))
    }

    /// Splits a line after the time that it starts with, which may be in brackets.
    pub fn peel<'a>(&self, line: &'a str) -> Option<(Timestamp, &'a str)> {
        let in_brackets =
            || self.parse(line.strip_prefix('[')?).and_then(|(time, rest)| Some((time, rest.strip_prefix(']')?)));
        self.parse(line).or_else(in_brackets).map(|(time, rest)| (time, rest.strip_prefix([' ', '\t']).unwrap_or(rest)))
    }

    /// Gives the record the first time in `line` that has this format, whatever other time it has.
    pub fn apply(&self, line: &str, record: &mut Record) {
        let starts_word = |&at: &usize| !line[..at].ends_with(char::is_alphanumeric);
        let mut starts = head(line, MAX_BYTES).char_indices().map(|(at, _)| at).filter(starts_word);
        if let Some((time, _)) = starts.find_map(|at| self.parse(&line[at..])) {
            record.time = Some(time);
            record.used_options |= UserOption::TimeFormat;
        }
    }
}

impl Timestamp {
    fn is_in_range(&self) -> bool {
        !matches!(self.day, Day::Dated(_)) || self.date().is_some_and(|date| (1970..3000).contains(&date.year()))
    }
}

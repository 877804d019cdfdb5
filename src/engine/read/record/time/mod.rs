//! [`Timestamp`] is a time as a line wrote it, which may lack the year, the date or the zone. A [`Calendar`], inferred
//! from the whole log, supplies the missing parts.

mod custom;
mod date;
mod names;
mod parse;
mod region;

use jiff::{civil::Date, tz::Offset};
use logpleat_model::Millis;

pub use custom::TimeFormat;
pub use date::{month_number, parse_date, yearless};
pub use names::starts_with_other_word;
pub use parse::{DateOptions, ElapsedColumn, number};
pub use region::Region;

const DAY_SECONDS: i64 = 86_400;
pub const DAY_MILLIS: Millis = DAY_SECONDS * 1000;
const EPOCH: Date = Date::constant(1970, 1, 1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timestamp {
    pub day: Day,
    /// Seconds from the start of `day`, in UTC if the zone is known. They may be negative or exceed a day.
    seconds: i64,
    nanos: u32,
    /// How many digits the fraction was written with.
    digits: u8,
    /// The offset that it was written with, in minutes east.
    pub zone: Option<i16>,
    pub order: OrderUse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Day {
    Dated(Date),
    Yearless {
        month: i8,
        day: i8,
    },
    /// Only the time of day is given.
    Unknown,
    /// The time is since a machine started.
    Uptime,
}

/// Whether a date depends on the log's order of day and month, and whether it fits that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderUse {
    /// The date can be read only one way, as `2024-03-01` can.
    Unneeded,
    /// The date was read in the log's order.
    Followed,
    /// The date is valid only in another order.
    Contradicted,
}

/// The year and the zone for times that leave them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calendar {
    /// A day with no year gets the one that puts it nearest to this month.
    pub year: i16,
    pub month: i8,
    /// When false, `year` only serves to measure durations and is never shown.
    pub year_known: bool,
    /// Minutes east of UTC, for times with no zone.
    pub zone: Option<i16>,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { year: 2001, month: 6, year_known: false, zone: None }
    }
}

impl Calendar {
    pub fn year_of(&self, month: i8) -> i16 {
        self.year + i16::from(self.month - month > 5) - i16::from(month - self.month > 6)
    }

    /// Days since 1970. In a common year, 29 February counts as 1 March.
    pub fn day_number(&self, day: Day) -> i64 {
        let (year, month, day) = match day {
            Day::Dated(date) => (date.year(), date.month(), date.day()),
            Day::Yearless { month, day } => (self.year_of(month), month, day),
            Day::Unknown | Day::Uptime => return 0,
        };
        // Years that start in March end with their leap day. This runs for each line, where a library's span is slow.
        let (year, month) = (i32::from(year) - i32::from(month < 3), (i32::from(month) + 9) % 12);
        i64::from(year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i32::from(day) - 719_469)
    }
}

pub fn date_of(time: Millis) -> Option<Date> {
    Some(Offset::UTC.to_datetime(jiff::Timestamp::from_millisecond(time).ok()?).date())
}

impl Timestamp {
    pub fn is_precise(&self) -> bool {
        self.digits > 0
    }

    /// Marks the date as unambiguous, for a format that fixes the order of day and month.
    pub fn in_fixed_order(self) -> Self {
        Self { order: OrderUse::Unneeded, ..self }
    }

    /// Gives a bare time of day the date of `other`.
    pub fn on_day_of(self, other: &Self) -> Self {
        if self.day == Day::Unknown { Self { day: other.day, order: other.order, ..self } } else { self }
    }

    /// Sets the zone to UTC, for a format that always uses it and does not say so.
    pub fn in_utc(self) -> Self {
        Self { zone: self.zone.or(Some(0)), ..self }
    }

    /// Gives a date and time with no zone the offset that `region` had then.
    pub fn in_region(self, region: &Region) -> Self {
        let east =
            self.date().filter(|_| self.zone.is_none()).and_then(|_| region.offset(self.millis(&Calendar::default())));
        east.map_or(self, |east| Self { seconds: self.seconds - i64::from(east) * 60, zone: Some(east), ..self })
    }

    /// Sets the fraction of the second, for a format that writes it apart.
    pub fn with_nanos(self, nanos: u32) -> Self {
        Self { nanos: nanos.min(999_999_999), digits: 9, ..self }
    }

    /// Converts a spreadsheet's serial date, which counts days from 30 December 1899.
    pub fn from_serial_days(days: f64) -> Option<Self> {
        const DAYS_TO_EPOCH: f64 = 25_569.0;
        // A fraction of five or six digits is exact only to the second.
        let seconds = ((days - DAYS_TO_EPOCH) * DAY_SECONDS as f64).round() as i64;
        let (day, order) = (Day::Dated(date_of(seconds * 1000)?), OrderUse::Unneeded);
        (seconds > 0).then_some(Self { day, seconds: seconds % DAY_SECONDS, nanos: 0, digits: 0, zone: None, order })
    }

    pub fn has_day(&self) -> bool {
        matches!(self.day, Day::Dated(_) | Day::Yearless { .. })
    }

    pub fn is_zoned_by(&self, calendar: &Calendar) -> bool {
        self.zone.is_some() || (calendar.zone.is_some() && self.day != Day::Uptime)
    }

    /// Whether both have the same time of day, within two seconds.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.seconds - other.seconds).abs() <= 2
    }

    fn utc_seconds(&self, calendar: &Calendar) -> i64 {
        let east = if self.zone.is_none() && self.day != Day::Uptime { calendar.zone.unwrap_or(0) } else { 0 };
        calendar.day_number(self.day) * DAY_SECONDS + self.seconds - i64::from(east) * 60
    }

    pub fn millis(&self, calendar: &Calendar) -> Millis {
        self.utc_seconds(calendar) * 1000 + Millis::from(self.nanos / 1_000_000)
    }

    /// The date, in UTC if the zone is known. `None` if the line gave no year.
    pub fn date(&self) -> Option<Date> {
        let Day::Dated(_) = self.day else { return None };
        date_of(self.millis(&Calendar::default()))
    }

    /// Formats the time as ISO 8601: in UTC with `Z` when the zone is known, and as written when not. It starts with `--`
    /// when the year is unknown, and with `T` when the date is. An uptime gives `None`.
    pub fn iso(&self, calendar: &Calendar) -> Option<String> {
        // With no year to go by, 29 February must stay what it is.
        let calendar = &if calendar.year_known { *calendar } else { Calendar { year: 2000, month: 6, ..*calendar } };
        let (date, is_zoned) = (date_of(self.millis(calendar))?, self.is_zoned_by(calendar));
        let date = match self.day {
            Day::Uptime => return None,
            Day::Unknown => String::new(),
            Day::Yearless { .. } if !calendar.year_known => format!("--{:02}-{:02}", date.month(), date.day()),
            _ => date.to_string(),
        };
        let second = self.utc_seconds(calendar).rem_euclid(DAY_SECONDS);
        let fraction = format!(".{:09}", self.nanos);
        let fraction = if self.digits == 0 { "" } else { &fraction[..=self.digits.into()] };
        let zone = if is_zoned { "Z" } else { "" };
        Some(format!("{date}T{:02}:{:02}:{:02}{fraction}{zone}", second / 3600, second / 60 % 60, second % 60))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn day_numbers_agree_with_the_calendar() {
        for (number, date) in (0..160_000).zip(EPOCH.series(jiff::Span::new().days(1))) {
            assert_eq!(Calendar::default().day_number(Day::Dated(date)), number);
        }
    }
}

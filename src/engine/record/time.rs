//! Times as lines write them. What a line leaves out, a year or a zone, stays out.

use jiff::{Timestamp, civil::Date, tz::Offset};
use logpleat_model::Millis;

const DAY_SECONDS: i64 = 86_400;
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub day: Day,
    /// From the start of `day`; a zone's offset may take it outside the day.
    seconds: i64,
    nanos: u32,
    /// How many digits the fraction was written with.
    digits: u8,
    pub zoned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Day {
    Dated(Date),
    Yearless { month: i8, day: i8 },
}

/// Gives a year to times that have none: the one that puts them nearest to a date in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calendar {
    pub year: i16,
    pub month: i8,
    /// When false, `year` only serves to measure durations and is never shown.
    pub year_known: bool,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { year: 2001, month: 6, year_known: false }
    }
}

impl Calendar {
    pub fn year_of(&self, month: i8) -> i16 {
        self.year + i16::from(self.month - month > 6) - i16::from(month - self.month > 6)
    }

    /// Days since 1970. In a common year, 29 February counts as 1 March.
    pub fn day_number(&self, day: Day) -> i64 {
        let (date, extra_days) = match day {
            Day::Dated(date) => (date, 0),
            Day::Yearless { month, day } => (Date::new(self.year_of(month), month, 1).unwrap_or(EPOCH), day - 1),
        };
        date.duration_since(EPOCH).as_secs() / DAY_SECONDS + i64::from(extra_days)
    }
}

const EPOCH: Date = Date::constant(1970, 1, 1);

impl Stamp {
    /// `hh:mm:ss` with any fraction, on `day`; and the text after it.
    pub fn parse_clock(day: Day, text: &str) -> Option<(Self, &str)> {
        let &[_, _, b':', _, _, b':', ..] = text.as_bytes() else { return None };
        let [hour, minute, second] = [number(text, 0, 2)?, number(text, 3, 2)?, number(text, 6, 2)?];
        if hour > 23 || minute > 59 || second > 60 {
            return None;
        }
        let (nanos, digits, rest) = fraction(&text[8..]);
        Some((Self { day, seconds: (hour * 3600 + minute * 60 + second).into(), nanos, digits, zoned: false }, rest))
    }

    /// `2024-05-14T11:19:20.5+02:00` or a near miss; and the text after it.
    pub fn parse_iso(text: &str) -> Option<(Self, &str)> {
        let date = parse_date(text)?;
        let (mut stamp, rest) = Self::parse_clock(Day::Dated(date), text[10..].strip_prefix(['T', ' '])?)?;
        let Some((offset, rest)) = zone(rest) else { return Some((stamp, rest)) };
        stamp.seconds -= offset;
        stamp.zoned = true;
        Some((stamp, rest))
    }

    /// The whole value of a time field: ISO 8601, or time since 1970 in any unit from seconds to nanoseconds.
    pub fn parse_value(text: &str) -> Option<Self> {
        Self::parse_epoch(text).or_else(|| Self::parse_iso(text).map(|(stamp, _)| stamp))
    }

    fn parse_epoch(text: &str) -> Option<Self> {
        let whole = text.bytes().take_while(u8::is_ascii_digit).count();
        // Ten digits of seconds cover 2001 to 2286; each finer unit adds three.
        if !matches!(whole, 10 | 13 | 16 | 19) {
            return None;
        }
        let (mut nanos, mut digits, "") = fraction(&text[whole..]) else { return None };
        if whole > 10 {
            (nanos, digits) = scaled(&text[10..whole]);
        }
        Some(Self { day: Day::Dated(EPOCH), seconds: text[..10].parse().ok()?, nanos, digits, zoned: true })
    }

    pub fn is_precise(&self) -> bool {
        self.digits > 0
    }

    pub fn millis(&self, calendar: &Calendar) -> Millis {
        (calendar.day_number(self.day) * DAY_SECONDS + self.seconds) * 1000 + Millis::from(self.nanos / 1_000_000)
    }

    /// The day it falls on, in UTC if its zone is known, when the line gives the year.
    pub fn date(&self) -> Option<Date> {
        let Day::Dated(_) = self.day else { return None };
        let instant = Timestamp::from_millisecond(self.millis(&Calendar::default())).ok()?;
        Some(Offset::UTC.to_datetime(instant).date())
    }

    /// In UTC with `Z` when the zone is known, as written when not, and starting `--` when the year is not.
    pub fn iso(&self, calendar: &Calendar) -> String {
        let date = match self.day {
            Day::Dated(written) => self.date().unwrap_or(written).to_string(),
            Day::Yearless { month, day } if calendar.year_known => {
                format!("{:04}-{month:02}-{day:02}", calendar.year_of(month))
            }
            Day::Yearless { month, day } => format!("--{month:02}-{day:02}"),
        };
        let second = self.seconds.rem_euclid(DAY_SECONDS);
        let fraction = format!(".{:09}", self.nanos);
        let fraction = if self.digits == 0 { "" } else { &fraction[..=self.digits.into()] };
        let zone = if self.zoned { "Z" } else { "" };
        format!("{date}T{:02}:{:02}:{:02}{fraction}{zone}", second / 3600, second / 60 % 60, second % 60)
    }
}

pub fn yearless(month: u32, day: u32) -> Option<Day> {
    let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
    // A leap year has every day that any year has.
    Date::new(2000, month, day).ok().map(|_| Day::Yearless { month, day })
}

/// The `2024-05-14` or `2024/05/14` that `text` starts with.
pub fn parse_date(text: &str) -> Option<Date> {
    let &[_, _, _, _, first @ (b'-' | b'/'), _, _, second, ..] = text.as_bytes() else { return None };
    let date = Date::new(number(text, 0, 4)? as i16, number(text, 5, 2)? as i8, number(text, 8, 2)? as i8).ok()?;
    // Year 1 is Go's way to write "no time".
    (first == second && (1970..3000).contains(&date.year())).then_some(date)
}

/// From 1, for the English month that `text` starts with.
pub fn month_number(text: &str) -> Option<u32> {
    let name = text.get(..3)?;
    MONTHS.iter().position(|month| *month == name).map(|index| index as u32 + 1)
}

/// The number in exactly `length` digits at `at`.
pub fn number(text: &str, at: usize, length: usize) -> Option<u32> {
    let digits = text.as_bytes().get(at..at + length)?;
    digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + u32::from(digit - b'0')))
}

fn fraction(text: &str) -> (u32, u8, &str) {
    let after = text.strip_prefix(['.', ',']).unwrap_or_default();
    let (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
    let (nanos, kept) = scaled(digits);
    (nanos, kept, if digits.is_empty() { text } else { rest })
}

/// The digits of a fraction as nanoseconds, and how many of them count.
fn scaled(digits: &str) -> (u32, u8) {
    let kept = digits.len().min(9);
    (number(digits, 0, kept).unwrap_or(0) * 10_u32.pow(9 - kept as u32), kept as u8)
}

/// The zone that `text` starts with, in seconds east of UTC.
fn zone(text: &str) -> Option<(i64, &str)> {
    if let Some(rest) = text.strip_prefix('Z').or_else(|| text.strip_prefix(" UTC")) {
        return Some((0, rest));
    }
    let signed = text.strip_prefix(' ').unwrap_or(text);
    let digits = signed.strip_prefix(['+', '-'])?;
    let minutes_at = if digits.get(2..3) == Some(":") { 3 } else { 2 };
    let (hours, minutes) = (number(digits, 0, 2)?, number(digits, minutes_at, 2)?);
    let east = i64::from(hours * 3600 + minutes * 60) * if signed.starts_with('-') { -1 } else { 1 };
    (hours < 15 && minutes < 60).then(|| (east, &digits[minutes_at + 2..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_values_in_each_spelling() {
        let iso = |text| Stamp::parse_value(text).map(|stamp| stamp.iso(&Calendar::default())).unwrap_or_default();
        for (text, expected) in [
            ("2024-01-01T00:30:00.25+02:00", "2023-12-31T22:30:00.25Z"),
            ("2024-05-14 11:19:20,123", "2024-05-14T11:19:20.123"),
            ("2024-05-14 11:19:20 -0700", "2024-05-14T18:19:20Z"),
            ("1700000000.1234567", "2023-11-14T22:13:20.1234567Z"),
            ("1700000000123", "2023-11-14T22:13:20.123Z"),
            ("1700000000123456789", "2023-11-14T22:13:20.123456789Z"),
            ("2023-02-29T00:00:00Z", ""),
            ("0001-01-01T00:00:00Z", ""),
            ("12.5", ""),
        ] {
            assert_eq!(iso(text), expected, "{text}");
        }
    }

    #[test]
    fn a_yearless_log_crosses_new_year() {
        let calendar = Calendar { year: 2023, month: 12, year_known: true };
        let at = |month, day, clock| Stamp::parse_clock(yearless(month, day).unwrap(), clock).unwrap().0;
        let (before, after) = (at(12, 31, "23:59:59"), at(1, 1, "00:00:01"));
        assert_eq!(after.millis(&calendar) - before.millis(&calendar), 2000);
        assert_eq!(after.iso(&calendar), "2024-01-01T00:00:01");
    }
}

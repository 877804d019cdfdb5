//! A time as someone types it: `10:05`, `10:05:30.2`, `2024-03-01` or `2024-03-01T10:05`.

use std::cmp::Ordering;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::Millis;

const DAY: Millis = 86_400_000;

/// A typed time, which covers the whole of its last unit: `10:05` is all of that minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeSpec {
    /// Counted from 1970, or from midnight if there is no date.
    start: Millis,
    length: Millis,
    has_day: bool,
}

impl TimeSpec {
    /// Parses a time of day, a date, or both. Returns `None` for anything else, including a zone offset.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches('Z');
        let (date, clock) =
            if text.contains('-') { text.split_once(['T', ' ']).unwrap_or((text, "")) } else { ("", text) };
        let day = match date {
            "" => None,
            date => Some(date.parse::<Date>().ok()?.duration_since(Date::constant(1970, 1, 1)).as_millis() as Millis),
        };
        let (start, length) = if clock.is_empty() { day.map(|_| (0, DAY))? } else { time_of_day(clock)? };
        Some(Self { start: start + day.unwrap_or(0), length, has_day: day.is_some() })
    }

    /// Returns whether `time` is before (`Less`), within (`Equal`) or after this period. Without a date, only the time
    /// of day is compared.
    pub fn compare(self, time: Millis) -> Ordering {
        let since = if self.has_day { time } else { time.rem_euclid(DAY) } - self.start;
        since.div_euclid(self.length).cmp(&0)
    }

    /// Returns the start of this period's first occurrence in a log that runs from `earliest` to `latest`.
    pub fn first_in(self, (earliest, latest): (Millis, Millis)) -> Millis {
        let that_day = if self.has_day { self.start } else { earliest - earliest.rem_euclid(DAY) + self.start };
        if !self.has_day && that_day + self.length <= earliest && that_day + DAY <= latest {
            that_day + DAY
        } else {
            that_day
        }
    }
}

fn time_of_day(clock: &str) -> Option<(Millis, Millis)> {
    let (whole, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, ""));
    let number = |text: &str, limit: u32| text.parse().ok().filter(|&number: &u32| number < limit).map(Millis::from);
    let (seconds, length) = match whole.split(':').collect::<Vec<_>>()[..] {
        [hour, minute] if fraction.is_empty() => (number(hour, 24)? * 3600 + number(minute, 60)? * 60, 60_000),
        [hour, minute, second] => (number(hour, 24)? * 3600 + number(minute, 60)? * 60 + number(second, 60)?, 1000),
        _ => return None,
    };
    if !fraction.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let digits = &fraction[..fraction.len().min(3)];
    let length = length / 10_i64.pow(digits.len() as u32);
    Some((seconds * 1000 + digits.parse().unwrap_or(0) * length, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_spec_lasts_as_long_as_its_last_unit() {
        let compare_all =
            |text: &str, times: [Millis; 3]| times.map(|time| TimeSpec::parse(text).unwrap().compare(time));
        let all = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        assert_eq!(compare_all("0:01", [59_999, DAY + 119_999, 120_000]), all);
        assert_eq!(compare_all("00:00:01.5", [1499, 1599, 1600]), all);
        assert_eq!(compare_all("1970-01-02", [DAY - 1, DAY, 2 * DAY]), all);
        assert_eq!(compare_all("1970-01-02T00:00:01Z", [1000, DAY + 1000, DAY + 2000]), all);
        assert_eq!(["", "10", "25:00", "10:00:00+02:00", "2024-13-01", "1:2:3.é"].map(TimeSpec::parse), [None; 6]);
    }
}

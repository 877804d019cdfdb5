//! Finds the year for lines that leave it out, from the full dates elsewhere in the log.

use std::{cmp::Reverse, collections::BTreeMap, sync::LazyLock};

use jiff::civil::Date;

use crate::read::{
    record::time::{Calendar, Day, Timestamp, month_number, parse_date},
    text::fixed_regex::{self, Regex},
};

/// A date in a message that lies further than this from every line's day is about something else.
const NEAR_DAYS: i64 = 31;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
    let year = "(?:19|20)[0-9]{2}";
    let iso = format!("{year}[-/][01][0-9][-/][0-3][0-9]");
    let month_first = format!("{month} +[0-9]{{1,2}},? (?:[0-9:]{{8}} (?:[A-Z]{{3,4}} )?)?{year}");
    let day_first = format!("[0-9]{{1,2}} {month},? {year}");
    fixed_regex::compile(&format!(r"\b(?:{iso}|(?:{month_first}|{day_first})\b)")).expect("a fixed pattern")
});

/// Words that introduce a date other than today's, such as a certificate's expiry.
const OTHER_DATE_WORDS: [&str; 6] = ["expir", "until", "notafter", "not after", "build", "built"];

/// Builds the calendar for a log's `times`. `chosen` is the year that the user gave for the earliest line.
pub fn calendar<'a>(
    times: &[Timestamp],
    is_newest_first: bool,
    lines: impl Iterator<Item = &'a str>,
    chosen: Option<i16>,
) -> Calendar {
    let header_dates = || times.iter().filter_map(Timestamp::date);
    let mut days: Vec<Day> = Vec::new();
    for time in times.iter().filter(|time| matches!(time.day, Day::Yearless { .. })) {
        days.extend((!days.contains(&time.day)).then_some(time.day));
    }
    if is_newest_first {
        days.reverse();
    }
    let (Some(&Day::Yearless { month: first, .. }), Some(&Day::Yearless { month: last, .. })) =
        (days.first(), days.last())
    else {
        // Year-less lines may still turn up outside the sample.
        let chosen = chosen.map(|year| Calendar { year, year_known: true, ..Calendar::default() });
        return chosen.or(header_dates().next().map(around)).unwrap_or_default();
    };
    // The calendar is centred on the log, so that it covers up to a year of it. If the last line is from the month
    // before the first, it is taken as out of order and not as eleven months later.
    let middle = first + Some((last - first).rem_euclid(12)).filter(|&months| months < 11).unwrap_or(0) / 2;
    let from_year = |year: i16| Calendar {
        year: year + i16::from(middle > 12),
        month: (middle - 1) % 12 + 1,
        year_known: true,
        zone: None,
    };
    let from_date = |date: Date| Calendar {
        year: date.year() * 2 - from_year(date.year()).year_of(date.month()) + i16::from(middle > 12),
        ..from_year(0)
    };
    let date = || {
        best_date(header_dates(), &days)
            .or_else(|| best_date(lines.flat_map(dates_in), &days))
            .or(header_dates().next())
    };
    let has_leap_day = days.contains(&Day::Yearless { month: 2, day: 29 });
    let unknown =
        Calendar { year_known: false, ..from_year(if has_leap_day { 2000 - i16::from(first > 2) } else { 2001 }) };
    chosen.map(from_year).or_else(|| date().map(from_date)).unwrap_or(unknown)
}

fn around(date: Date) -> Calendar {
    Calendar { year: date.year(), month: date.month(), year_known: true, zone: None }
}

/// The date nearest to one of the log's days; among equals the most frequent, then the earliest.
fn best_date(dates: impl Iterator<Item = Date>, days: &[Day]) -> Option<Date> {
    let mut mentions: BTreeMap<Date, u32> = BTreeMap::new();
    dates.for_each(|date| *mentions.entry(date).or_default() += 1);
    let ranked = mentions.into_iter().filter_map(|(date, count)| {
        let calendar = around(date);
        let distance = |&day: &Day| (calendar.day_number(day) - calendar.day_number(Day::Dated(date))).abs();
        let nearest = days.iter().map(distance).min().filter(|&days| days <= NEAR_DAYS)?;
        Some((nearest, Reverse(count), date))
    });
    ranked.min().map(|(.., date)| date)
}

fn dates_in(line: &str) -> impl Iterator<Item = Date> {
    DATE.find_iter(line).filter_map(move |found| {
        let text = &line[found.range()];
        let before = line.as_bytes()[found.start().saturating_sub(24)..found.start()].to_ascii_lowercase();
        // After a syslog time, `2001:db8::1` is the host.
        let is_address = matches!(line.as_bytes()[found.end()..], [b':', next, ..] if next != b' ');
        let is_other_date = (is_address && !text.starts_with(char::is_numeric))
            || OTHER_DATE_WORDS.iter().any(|word| memchr::memmem::find(&before, word.as_bytes()).is_some());
        if is_other_date { None } else { parse_date(text).or_else(|| spelled_date(text)) }
    })
}

fn spelled_date(text: &str) -> Option<Date> {
    let parts: Vec<&str> = text.split([' ', ',']).filter(|part| !part.is_empty()).collect();
    let [first, second, ..] = parts[..] else { return None };
    let (month, day) = month_number(first).map_or((month_number(second), first), |month| (Some(month), second));
    Date::new(parts.last()?.parse().ok()?, month? as i8, day.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    fn year_with(other: &str) -> Option<i16> {
        let log = format!("I1230 03:04:05.000006 1 a.go:1] up\n{other}").into_bytes();
        let calendar = crate::read::index::Profile::sniff(&vec![log], &Default::default()).unwrap().timing.calendar;
        calendar.year_known.then(|| calendar.year_of(12))
    }

    #[test]
    fn a_nearby_date_gives_the_year() {
        assert_eq!(year_with("Log file created at: 2017/12/30 03:04:00"), Some(2017));
        assert_eq!(year_with("Uploaded January 3, 2021 by a reader"), Some(2020));
        assert_eq!(year_with("Date: Sat, 30 Dec 2017 03:04:05 GMT"), Some(2017));
        assert_eq!(year_with("Sat Dec 30 03:04:05 UTC 2017"), Some(2017));
        assert_eq!(year_with(r#"{"time":"2022-11-01T00:00:00Z","msg":"saw 2019-12-30"}"#), Some(2019));
        assert_eq!(year_with(r#"{"time":"2022-12-29T00:00:00Z","msg":"saw 2019-12-30"}"#), Some(2022));
    }

    #[test]
    fn a_date_about_something_else_does_not() {
        for other in [
            "since 0001-01-01 00:00:00",
            "released 2016-06-01",
            "certificate expires 2031-12-30",
            "no date",
            "part 2020-19-39",
        ] {
            assert_eq!(year_with(other), None, "{other}");
        }
    }
}

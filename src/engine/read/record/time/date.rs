//! Parses the date that a time begins with, in numbers or with a month's name.

use jiff::civil::Date;
use logpleat_model::DateOrder;

use super::{
    Day, OrderUse, names,
    parse::{DateOptions, digits, number},
};

pub(super) fn dated(year: u32, month: u32, day: u32) -> Option<Day> {
    // Year 1 is Go's way to write "no time".
    let year = i16::try_from(year).ok().filter(|year| (1970..3000).contains(year))?;
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok().map(Day::Dated)
}

#[inline]
pub fn yearless(month: u32, day: u32) -> Option<Day> {
    const MAX_DAYS: [u32; 13] = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    (1..=*MAX_DAYS.get(month as usize)?).contains(&day).then_some(Day::Yearless { month: month as i8, day: day as i8 })
}

fn full_year(year: u32, length: usize) -> u32 {
    match (length, year) {
        (2, 0..70) => 2000 + year,
        (2, _) => 1900 + year,
        _ => year,
    }
}

/// The `2024-05-14` that `text` starts with, which may be divided by slashes, dots or colons.
pub fn parse_date(text: &str) -> Option<Date> {
    let &[_, _, _, _, first @ (b'-' | b'/' | b'.' | b':'), _, _, second, ..] = text.as_bytes() else { return None };
    match dated(number(text, 0, 4)?, number(text, 5, 2)?, number(text, 8, 2)?)? {
        Day::Dated(date) if first == second => Some(date),
        _ => None,
    }
}

#[inline]
pub(super) fn any_date(text: &str, dates: DateOptions) -> Option<(Day, OrderUse, &str)> {
    match parse_date(text) {
        Some(date) => Some((Day::Dated(date), OrderUse::Unneeded, &text[10..])),
        None => numeric_date(text, dates)
            .or_else(|| date_with_month_name(text).map(|(day, rest)| (day, OrderUse::Unneeded, rest))),
    }
}

fn numeric_date(text: &str, dates: DateOptions) -> Option<(Day, OrderUse, &str)> {
    let (first, length, rest) = digits(text)?;
    if length == 8 || (length == 6 && dates.accepts_epoch) {
        let day = dated(full_year(first / 10_000, length - 4), first / 100 % 100, first % 100)?;
        return Some((day, OrderUse::Unneeded, rest));
    }
    let separator = rest.chars().next().filter(|next| "-/.".contains(*next))?;
    let (second, second_length @ 1..=2, rest) = digits(&rest[1..])? else { return None };
    let (third, third_length, rest) = rest.strip_prefix(separator).and_then(digits).unwrap_or((0, 0, rest));
    let read = |order: DateOrder| match (order, length, third_length) {
        (DateOrder::MonthFirst, 2, 0) if second_length == 2 => yearless(first, second),
        (DateOrder::DayFirst, 2, 0) if second_length == 2 => yearless(second, first),
        (DateOrder::MonthFirst, 1 | 2, 2 | 4) => dated(full_year(third, third_length), first, second),
        (DateOrder::DayFirst, 1 | 2, 2 | 4) => dated(full_year(third, third_length), second, first),
        (DateOrder::YearFirst, 2 | 4, 1 | 2) => dated(full_year(first, length), second, third),
        _ => None,
    };
    if length == 4 {
        return Some((read(DateOrder::YearFirst)?, OrderUse::Unneeded, rest));
    }
    match read(dates.order) {
        Some(day) => Some((day, OrderUse::Followed, rest)),
        None => Some((DateOrder::ALL.into_iter().find_map(read)?, OrderUse::Contradicted, rest)),
    }
}

/// `Mar 4`, `March 4th, 2024`, `4 Mar 2024`, `04/Mar/2024`, `2024-Mar-04`
fn date_with_month_name(text: &str) -> Option<(Day, &str)> {
    fn skip(text: &str) -> &str {
        let has_ordinal = matches!(text.as_bytes().first_chunk(), Some(b"st" | b"nd" | b"rd" | b"th"));
        let text = text[if has_ordinal { 2 } else { 0 }..].trim_start_matches([' ', '-', '/', ',', '.']);
        text.strip_prefix("de ").unwrap_or(text)
    }
    let (month, day, rest) = match digits(text) {
        Some((year, 4, rest)) => {
            let (month, rest) = names::month(skip(rest))?;
            return digits(skip(rest)).and_then(|(day, _, rest)| Some((dated(year, month, day)?, rest)));
        }
        Some((day, _, rest)) => names::month(skip(rest)).map(|(month, rest)| (month, day, rest))?,
        None => {
            names::month(text).and_then(|(month, rest)| digits(skip(rest)).map(|(day, _, rest)| (month, day, rest)))?
        }
    };
    match digits(skip(rest)) {
        Some((year, length, after))
            if length == 4 || (length == 2 && rest.starts_with(['-', '/']) && after.starts_with(' ')) =>
        {
            Some((dated(full_year(year, length), month, day)?, after))
        }
        _ => Some((yearless(month, day)?, rest)),
    }
}

pub fn month_number(text: &str) -> Option<u32> {
    names::month(text).map(|(month, _)| month)
}

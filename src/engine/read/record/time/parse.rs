//! Parses times in all their spellings. Each parser returns its value and the text after it.

use logpleat_model::DateOrder;

use super::{
    Day, EPOCH, OrderUse, Timestamp,
    date::{any_date, dated, parse_date, yearless},
    names,
};

/// Zone abbreviations, with their offsets in minutes east of UTC.
const ZONES: [(&str, i64); 20] = [
    ("UTC", 0),
    ("GMT", 0),
    ("WET", 0),
    ("WEST", 60),
    ("CET", 60),
    ("CEST", 120),
    ("EET", 120),
    ("EEST", 180),
    ("MSK", 180),
    ("JST", 540),
    ("KST", 540),
    ("AEST", 600),
    ("AEDT", 660),
    ("EDT", -240),
    ("EST", -300),
    ("CDT", -300),
    ("MDT", -360),
    ("MST", -420),
    ("PDT", -420),
    ("PST", -480),
];
/// The nanoseconds in the last digit of a fraction, indexed by its number of digits.
const NANOS: [u32; 10] = [0, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
/// Room for a weekday and a month before the first digit, as in `Wednesday, September 4`.
const MAX_NAME_BYTES: usize = 28;
/// Abbreviations that name several zones. They are skipped, and the zone stays unknown.
const AMBIGUOUS_ZONES: [&str; 3] = ["CST", "IST", "BST"];

/// Options for parsing a log's dates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DateOptions {
    pub order: DateOrder,
    /// Accept a bare number, such as a Unix time. Set only under a time key or for a whole column of them.
    pub accepts_epoch: bool,
    pub elapsed: Option<ElapsedColumn>,
}

/// The column of a header that counts the time since the program started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ElapsedColumn {
    pub column: u8,
    /// The numbers are whole, and are taken as milliseconds.
    pub is_ticks: bool,
}

impl DateOptions {
    pub fn accepting_epoch(self) -> Self {
        Self { accepts_epoch: true, ..self }
    }
}

impl Timestamp {
    fn new(day: Day, seconds: i64, (nanos, digits): (u32, u8), zoned: bool) -> Self {
        Self { day, seconds, nanos, digits, zone: zoned.then_some(0), order: OrderUse::Unneeded }
    }

    /// The time that `text` starts with. A bare number is one only if `dates` accepts that, or for [`Self::parse_value`].
    pub fn parse(text: &str, dates: DateOptions) -> Option<(Self, &str)> {
        if names::starts_with_other_word(text) {
            return None;
        }
        if let Some(label) = text.strip_prefix('@') {
            return Self::parse_tai64n(label);
        }
        // Only names and their separators come before a time's first digit.
        let is_in_name = |byte: &u8| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b' ' | b','..=b'/' | 0x80..);
        text.bytes().take(MAX_NAME_BYTES).find(|byte| !is_in_name(byte)).filter(u8::is_ascii_digit)?;
        let mut after_weekday = names::after_weekday(text);
        let text = after_weekday.unwrap_or(text);
        // Some weekdays are also months, such as `mar`, so these are tried second.
        let with_translated_weekday = || {
            after_weekday = Some(names::after_translated_weekday(text)?);
            Self::parse_dated(after_weekday?, dates)
        };
        let parsed = Self::parse_dated(text, dates).or_else(with_translated_weekday).or_else(|| {
            let (time, rest) = Self::parse_clock(Day::Unknown, text)
                .or_else(|| Self::parse_loose_clock(Day::Unknown, text).filter(|_| text.contains('M')))?;
            Some(time.with_meridiem(rest)).filter(|(_, rest)| !rest.starts_with(':') || rest.starts_with(": "))
        });
        let Some((time, rest)) = parsed else {
            return if dates.accepts_epoch { Self::parse_epoch(text) } else { None };
        };
        let (mut time, mut rest) = time.with_zone(rest);
        // As `date` and ctime write it, the year comes last.
        if let (Day::Yearless { month, day }, Some(_)) = (time.day, after_weekday)
            && let Some((year, 4, after)) = rest.strip_prefix(' ').and_then(digits)
            && !after.starts_with([':', '.']) | after.starts_with(": ")
        {
            (time.day, rest) = (dated(year, month as u32, day as u32)?, after);
        }
        Some((time, rest))
    }

    /// The whole value of a time field.
    pub fn parse_value(text: &str, dates: DateOptions) -> Option<Self> {
        let is_epoch = |(_, rest): &(Self, &str)| rest.is_empty();
        Self::parse_epoch(text)
            .filter(is_epoch)
            .or_else(|| Self::parse(text, dates.accepting_epoch()))
            .map(|(time, _)| time)
    }

    /// A date with no time of day, as midnight. The whole of `text` must be the date.
    pub fn parse_date_value(text: &str, dates: DateOptions) -> Option<Self> {
        let (day, order, rest) = any_date(names::after_weekday(text).unwrap_or(text), dates)?;
        rest.is_empty().then_some(Self { order, ..Self::new(day, 0, (0, 0), false) })
    }

    /// RFC 3339 exactly, as container runtimes and CI systems write it.
    pub fn parse_rfc3339(text: &str) -> Option<(Self, &str)> {
        let (time, rest) = Self::parse_clock(Day::Dated(parse_date(text)?), text[10..].strip_prefix('T')?)?;
        Some(time.with_zone(rest)).filter(|(time, _)| time.zone.is_some() && !rest.starts_with(' '))
    }

    /// `hh:mm:ss` with any fraction, on `day`.
    pub fn parse_clock(day: Day, text: &str) -> Option<(Self, &str)> {
        let &[_, _, b':', _, _, b':', ..] = text.as_bytes() else { return None };
        let seconds = second_of_day(number(text, 0, 2)?, number(text, 3, 2)?, number(text, 6, 2)?)?;
        let (fraction, rest) = fraction(&text[8..]);
        Some((Self::new(day, seconds, fraction, false), rest))
    }

    /// Seconds since a machine started, with a fraction.
    pub fn parse_uptime(text: &str) -> Option<(Self, &str)> {
        let (seconds, _, rest) = digits(text)?;
        let (fraction, rest) = fraction(rest);
        (fraction.1 >= 3).then(|| (Self::new(Day::Uptime, seconds.into(), fraction, false), rest))
    }

    /// Seconds with a fraction, or whole milliseconds, since a program started.
    pub fn parse_elapsed(text: &str) -> Option<(Self, &str)> {
        let (whole, _, rest) = digits(text)?;
        Some(match rest.strip_prefix('.').map(fraction_digits) {
            Some((fraction @ (_, 1..), rest)) => (Self::new(Day::Uptime, whole.into(), fraction, false), rest),
            _ => (Self::new(Day::Uptime, (whole / 1000).into(), (whole % 1000 * 1_000_000, 3), false), rest),
        })
    }

    /// The label of daemontools, runit and s6, without its `@`. Most writers count ten seconds more than Unix does.
    fn parse_tai64n(text: &str) -> Option<(Self, &str)> {
        let hex = |range| u32::from_str_radix(text.strip_prefix("40000000")?.get(range)?, 16).ok();
        let (seconds, nanos) = (hex(0..8)?.checked_sub(10)?, hex(8..16).filter(|&nanos| nanos < 1_000_000_000)?);
        Some((Self::new(Day::Dated(EPOCH), seconds.into(), (nanos, 9), true), &text[24..]))
    }

    fn parse_dated(text: &str, dates: DateOptions) -> Option<(Self, &str)> {
        let Some((day, order, rest)) = any_date(text, dates) else {
            return Self::parse_chromium(text).or_else(|| Self::parse_unbroken(text, dates));
        };
        if let Some(clock) = rest.strip_prefix(" [") {
            let (time, rest) = Self::parse_clock(day, clock)?;
            return Some((Self { order, ..time }, rest.strip_prefix(']')?));
        }
        let between =
            ["T", " - ", " @ ", " at ", " | ", " ", ",", "_", "--", "-", "::", ":", "\t", "|", ";", "][", "] [", "/"];
        let clock = between.iter().find_map(|between| rest.strip_prefix(between))?.trim_ascii_start();
        let is_compact = text.as_bytes()[..text.len() - rest.len()].iter().all(u8::is_ascii_digit);
        let (time, rest) = Self::parse_clock(day, clock)
            .or_else(|| Self::parse_loose_clock(day, clock))
            .or_else(|| if is_compact { Self::parse_compact_clock(day, clock) } else { None })?;
        Some(Self { order, ..time }.with_meridiem(rest))
    }

    /// `0301/100000.123456`, as Chromium and Electron write it.
    fn parse_chromium(text: &str) -> Option<(Self, &str)> {
        let &[_, _, _, _, b'/', _, _, _, _, _, _, b'.' | b':', ..] = text.as_bytes() else { return None };
        Self::parse_compact_clock(yearless(number(text, 0, 2)?, number(text, 2, 2)?)?, &text[5..])
    }

    /// `20240301100000`, where a bare number is accepted.
    fn parse_unbroken(text: &str, dates: DateOptions) -> Option<(Self, &str)> {
        let year = number(text, 0, 4).filter(|year| dates.accepts_epoch && (1990..2100).contains(year))?;
        Self::parse_compact_clock(dated(year, number(text, 4, 2)?, number(text, 6, 2)?)?, &text[8..])
    }

    /// `9:05:01`, `09.05.01`, `09-05-01`, `9:05PM`, or with a full date `9:05`.
    fn parse_loose_clock(day: Day, text: &str) -> Option<(Self, &str)> {
        let (hour, 1..=2, rest) = digits(text)? else { return None };
        let separator =
            rest.chars().next().filter(|&next| next == ':' || (".-".contains(next) && matches!(day, Day::Dated(_))))?;
        let (minute, 1..=2, rest) = digits(&rest[1..])? else { return None };
        let (second, rest) = match rest.strip_prefix(separator).and_then(digits) {
            Some((second, 1..=2, rest)) => (second, rest),
            None if separator == ':'
                && (matches!(day, Day::Dated(_)) || rest.starts_with("AM") || rest.starts_with("PM")) =>
            {
                (0, rest)
            }
            _ => return None,
        };
        let (fraction, rest) = fraction(rest);
        Some((Self::new(day, second_of_day(hour, minute, second)?, fraction, false), rest))
    }

    fn parse_compact_clock(day: Day, text: &str) -> Option<(Self, &str)> {
        let (clock, 6, rest) = digits(text)? else { return None };
        let (fraction, rest) = fraction(rest);
        Some((Self::new(day, second_of_day(clock / 10_000, clock / 100 % 100, clock % 100)?, fraction, false), rest))
    }

    /// Time since 1970 in any unit from seconds to nanoseconds, between 2001 and 2064.
    fn parse_epoch(text: &str) -> Option<(Self, &str)> {
        let whole = text.bytes().take_while(u8::is_ascii_digit).count();
        // A float may be printed as 1.7092872005e+09, or in milliseconds as 1.7092872005E12.
        if whole == 1
            && text.starts_with("1.")
            && let Some([mantissa, rest]) = groups!(text, r"^(1\.\d{1,20})[eE]\+?(?:0?9|12)\b(.*)")
        {
            let padded = format!("{:0<10}", mantissa.replace('.', ""));
            let (time, after) = Self::parse_epoch(&format!("{}.{}0", padded.get(..10)?, &padded[10..]))
                .map(|(time, after)| (time, after.len()))?;
            return (after == 0).then_some((time, rest));
        }
        if !matches!(whole, 10 | 13 | 16 | 19) || !matches!(text.as_bytes(), [b'1' | b'2', ..]) {
            return None;
        }
        let (written, rest) = fraction(&text[whole..]);
        let fraction = if whole > 10 { fraction_digits(&text[10..whole]).0 } else { written };
        Some((Self::new(Day::Dated(EPOCH), number(text, 0, 10)?.into(), fraction, true), rest))
    }

    fn with_meridiem(mut self, text: &str) -> (Self, &str) {
        let word = text.trim_start_matches([' ', '\u{202f}']);
        let is_half = |half: &str| {
            word.get(..2).is_some_and(|word| word.eq_ignore_ascii_case(half))
                && !word[2..].starts_with(char::is_alphabetic)
        };
        let (is_pm, hour) = (is_half("pm"), self.seconds / 3600);
        if !(is_pm || is_half("am")) || !(1..=12).contains(&hour) {
            return (self, text);
        }
        self.seconds += (hour % 12 + 12 * i64::from(is_pm) - hour) * 3600;
        (self, &word[2..])
    }

    fn with_zone(mut self, text: &str) -> (Self, &str) {
        let (name, after_name) = zone_name(text).or_else(|| Some((None, after_region(text)?))).unwrap_or((None, text));
        let (east, rest) = match offset(after_name) {
            // Go adds the name after the offset.
            Some((east, rest)) => (Some(east), zone_name(rest).map_or(rest, |(_, rest)| rest)),
            None => (name, after_name),
        };
        (self.seconds, self.zone) = (self.seconds - east.unwrap_or(0) * 60, east.map(|east| east as i16));
        (self, rest)
    }
}

fn second_of_day(hour: u32, minute: u32, second: u32) -> Option<i64> {
    (hour < 24 && minute < 60 && second <= 60).then(|| (hour * 3600 + minute * 60 + second).into())
}

/// The number that `text` starts with, if it has up to nine digits, and how many it has.
pub(super) fn digits(text: &str) -> Option<(u32, usize, &str)> {
    let length = text.bytes().take(10).take_while(u8::is_ascii_digit).count();
    (1..10).contains(&length).then(|| (number(text, 0, length).unwrap_or(0), length, &text[length..]))
}

/// The number in exactly `length` digits at `at`.
#[inline]
pub fn number(text: &str, at: usize, length: usize) -> Option<u32> {
    let digits = text.as_bytes().get(at..at + length)?;
    digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + u32::from(digit - b'0')))
}

/// Parses a fraction of a second after a point or a comma, or milliseconds after a colon.
#[inline]
fn fraction(text: &str) -> ((u32, u8), &str) {
    let [mark @ (b'.' | b',' | b':'), b'0'..=b'9', ..] = *text.as_bytes() else { return ((0, 0), text) };
    let ((nanos, kept), rest) = fraction_digits(&text[1..]);
    // After a colon, a few digits are a count of milliseconds.
    (if mark == b':' && kept <= 3 { (nanos / NANOS[usize::from(kept)] * 1_000_000, 3) } else { (nanos, kept) }, rest)
}

/// The digits that `text` starts with as nanoseconds, how many of them count, and what follows them.
#[inline]
fn fraction_digits(text: &str) -> ((u32, u8), &str) {
    let (mut value, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.as_bytes().get(length) {
        value = if length < 9 { value * 10 + u32::from(digit - b'0') } else { value };
        length += 1;
    }
    ((value * NANOS[length.min(9)], length.min(9) as u8), &text[length..])
}

fn zone_name(text: &str) -> Option<(Option<i64>, &str)> {
    let word = text.strip_prefix(' ').unwrap_or(text);
    let (name, rest) = word.split_at(word.bytes().take(5).take_while(u8::is_ascii_uppercase).count());
    let known = match name {
        "" => return None,
        "Z" => (word.len() == text.len()).then_some(0),
        _ => ZONES.iter().find(|zone| zone.0 == name).map(|zone| zone.1),
    };
    ((known.is_some() || AMBIGUOUS_ZONES.contains(&name)) && !rest.starts_with(char::is_alphanumeric))
        .then_some((known, rest))
}

/// Skips a zone such as ` Europe/Oslo`. Its offset would need the zone database, so the time stays as written.
fn after_region(text: &str) -> Option<&str> {
    const AREAS: [&str; 9] =
        ["Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/", "US/"];
    let name = text.strip_prefix(' ').filter(|name| name.starts_with(['A', 'E', 'I', 'P', 'U']))?;
    let place = AREAS.iter().find_map(|area| name.strip_prefix(area))?;
    Some(place.trim_start_matches(|character: char| character.is_ascii_alphabetic() || "/_-".contains(character)))
}

/// `+02:00`, `-0700` or `+02`, in minutes.
fn offset(text: &str) -> Option<(i64, &str)> {
    let signed = text.strip_prefix(' ').unwrap_or(text);
    let (hours, minutes, rest) = match digits(signed.strip_prefix(['+', '-'])?)? {
        (both, 4, rest) => (both / 100, both % 100, rest),
        (hours, 2, rest) => match rest.strip_prefix(':').and_then(digits) {
            Some((minutes, 2, rest)) => (hours, minutes, rest),
            _ => (hours, 0, rest),
        },
        _ => return None,
    };
    let east = i64::from(hours * 60 + minutes) * if signed.starts_with('-') { -1 } else { 1 };
    (hours < 15 && minutes % 15 == 0 && minutes < 60 && !rest.starts_with(char::is_alphabetic)).then_some((east, rest))
}

#[cfg(test)]
mod tests {
    use super::{super::Calendar, *};

    #[test]
    fn times_in_each_spelling() {
        let iso =
            |text| Timestamp::parse_value(text, DateOptions::default()).and_then(|time| time.iso(&Calendar::default()));
        for (text, expected) in [
            ("2024-01-01T00:30:00.25+02:00", "2023-12-31T22:30:00.25Z"),
            ("2024-05-14 11:19:20,123", "2024-05-14T11:19:20.123"),
            ("2024-05-14 11:19:20 -0700 PDT", "2024-05-14T18:19:20Z"),
            ("2024-05-14 11:19:20.5+02", "2024-05-14T09:19:20.5Z"),
            ("2024-05-14 11:19:20 CEST", "2024-05-14T09:19:20Z"),
            ("2024-05-14 11:19:20 IST", "2024-05-14T11:19:20"),
            ("2024-05-14T11:19Z", "2024-05-14T11:19:00Z"),
            ("2024/5/4 1:02:03", "2024-05-04T01:02:03"),
            ("2024-05-14-11.19.20.500000", "2024-05-14T11:19:20.500000"),
            ("20240514T111920Z", "2024-05-14T11:19:20Z"),
            ("20240514-11:19:20:7", "2024-05-14T11:19:20.007"),
            ("20240514111920", "2024-05-14T11:19:20"),
            ("2024:05:14-11:19:20", "2024-05-14T11:19:20"),
            ("2024-05-14 [11:19:20]", "2024-05-14T11:19:20"),
            ("@400000006553f10a1dcd6500", "2023-11-14T22:13:20.500000000Z"),
            ("240514 111920", "2024-05-14T11:19:20"),
            ("14/May/2024:11:19:20 +0330", "2024-05-14T07:49:20Z"),
            ("14-May-2024 11:19:20.123", "2024-05-14T11:19:20.123"),
            ("Tue, 14 May 2024 11:19:20 GMT", "2024-05-14T11:19:20Z"),
            ("Tue May 14 11:19:20 UTC 2024", "2024-05-14T11:19:20Z"),
            ("September 4th, 2024 12:19:20 AM", "2024-09-04T00:19:20"),
            ("May 14, 2024 @ 11:19:20.123", "2024-05-14T11:19:20.123"),
            ("5/14/2024, 1:19:20 pm", "2024-05-14T13:19:20"),
            ("14.05.2024 11:19:20", "2024-05-14T11:19:20"),
            ("May  4 11:19:20 2041", "--05-04T11:19:20"),
            ("05-14 11:19:20.123", "--05-14T11:19:20.123"),
            ("05-14|11:19:20.123", "--05-14T11:19:20.123"),
            ("0514/111920.123456:", "--05-14T11:19:20.123456"),
            ("14-May-2024::11:19:20", "2024-05-14T11:19:20"),
            ("2024-05-14_11-19-20", "2024-05-14T11:19:20"),
            ("déc. 01 08:15:09", "--12-01T08:15:09"),
            ("Mär  4 11:19:20", "--03-04T11:19:20"),
            ("mar. 14 mai 2024 11:19:20", "2024-05-14T11:19:20"),
            ("Di 2024-05-14 11:19:20 CEST", "2024-05-14T09:19:20Z"),
            ("14 de agosto de 2024 11:19:20", "2024-08-14T11:19:20"),
            ("4. Oktober 2024, 11:19:20", "2024-10-04T11:19:20"),
            ("мая 14 11:19:20", "--05-14T11:19:20"),
            ("11:19:20.123", "T11:19:20.123"),
            ("1:19PM", "T13:19:00"),
            ("1:19:20 PM", "T13:19:20"),
            ("1700000000.1234567", "2023-11-14T22:13:20.1234567Z"),
            ("1700000000123", "2023-11-14T22:13:20.123Z"),
            ("1700000000123456789", "2023-11-14T22:13:20.123456789Z"),
            ("1.7000000005e+09", "2023-11-14T22:13:20.50Z"),
        ] {
            assert_eq!(iso(text).as_deref(), Some(expected), "{text}");
        }
        for text in [
            "2023-02-29T00:00:00Z",
            "0001-01-01T00:00:00Z",
            "12.5",
            "2024-05-14",
            "10.0.0.1:80",
            "9999999999",
            "00:11:22:aa:44:55",
        ] {
            assert_eq!(iso(text), None, "{text}");
        }
    }
}

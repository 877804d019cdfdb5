//! How counts, sizes, times and durations are written, on the page and in the terminal alike.

use jiff::{Timestamp, civil::DateTime, tz::Offset};

use crate::{CauseNote, FoldKind, FoldRow, Millis, Rhythm, SectionKind};

const DAY: Millis = 86_400_000;
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// Formats a number with thousands separators: `1,234,567`.
pub fn number(value: impl Into<u64>) -> String {
    let digits = value.into().to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// Formats a count with its noun: `1 line`, `2 lines`.
pub fn count(value: u32, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// Formats bytes in decimal units: `870 B`, `1.2 MB`, `500 MB`.
pub fn size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1000 => return format!("{bytes} B"),
        1000..999_500 => (1000, "KB"),
        999_500..999_500_000 => (1_000_000, "MB"),
        _ => (1_000_000_000, "GB"),
    };
    format!("{} {name}", short_decimal(bytes, unit))
}

/// Formats a duration in at most two units, without a sign: `107 ms`, `1.5 s`, `19 min 56 s`, `18 h 44 min`.
pub fn duration(millis: Millis) -> String {
    let millis = millis.unsigned_abs();
    let seconds = (millis + 500) / 1000;
    let two_units = |total: u64, per: u64, large: &str, small: &str| match total % per {
        0 => format!("{} {large}", total / per),
        rest => format!("{} {large} {rest} {small}", total / per),
    };
    match seconds {
        _ if millis < 1000 => format!("{millis} ms"),
        0..60 => format!("{} s", short_decimal(millis, 1000)),
        60..3600 => two_units(seconds, 60, "min", "s"),
        3600..172_800 => two_units(seconds / 60, 60, "h", "min"),
        _ => two_units(seconds / 3600, 24, "d", "h"),
    }
}

/// Formats a signed time difference: `+0.042`, `-3:07.500`, `+26:00:05`.
pub fn offset(millis: Millis) -> String {
    let (sign, seconds) = (if millis < 0 { '-' } else { '+' }, millis.abs() / 1000);
    match seconds {
        0..60 => format!("{sign}{seconds}{}", fraction(millis.abs())),
        60..3600 => format!("{sign}{}:{:02}{}", seconds / 60, seconds % 60, fraction(millis.abs())),
        _ => format!("{sign}{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

/// Formats `value / unit`, with one decimal place if it is below ten.
fn short_decimal(value: u64, unit: u64) -> String {
    match (value * 10 + unit / 2) / unit {
        tenths if tenths < 100 && !tenths.is_multiple_of(10) => format!("{}.{}", tenths / 10, tenths % 10),
        _ => ((value + unit / 2) / unit).to_string(),
    }
}

/// Formats a rhythm: `every 8 s`, `in bursts every 15 s`.
pub fn rhythm(rhythm: Rhythm) -> String {
    format!("{}every {}", if rhythm.in_bursts { "in bursts " } else { "" }, duration(rhythm.period))
}

/// Says what a fold holds besides its messages, most important first: `300 lines in all`, `over 20 min`.
pub fn fold_facts(fold: &FoldRow, times: Option<(Millis, Millis)>) -> Vec<String> {
    let what = match fold.kind {
        FoldKind::Document => Some("document"),
        FoldKind::Continuation { is_trace: true } => Some("stack trace"),
        FoldKind::Continuation { .. } => Some("continued"),
        FoldKind::Stretch => None,
    };
    let lines = fold.counts.total();
    let lasted = times.map(|(from, to)| to - from).filter(|&millis| millis >= 1000);
    let facts = [
        what.map(str::to_owned),
        // A lone message has its count before it.
        (fold.parts.len() != 1 || fold.parts[0].count != lines || fold.sections.is_some())
            .then(|| count(lines, "line") + if fold.kind == FoldKind::Stretch { " in all" } else { "" }),
        fold.rhythm.map(rhythm),
        lasted.map(|millis| format!("over {}", duration(millis))),
        fold.compared.map(|(earlier, differences)| comparison(earlier, differences)),
    ];
    facts.into_iter().flatten().collect()
}

/// Counts the runs or tests of a fold: `200 more runs like those above`.
pub fn more_sections(kind: SectionKind, sections: u32) -> String {
    count(sections, if kind == SectionKind::Run { "more run" } else { "more test" }) + " like those above"
}

/// Describes an exception of a stack trace: `root cause, 31 library frames`. It may be empty.
pub fn cause(note: CauseNote) -> String {
    let frames = (note.library_frames > 0).then(|| count(note.library_frames, "library frame"));
    note.is_innermost.then(|| "root cause".to_owned()).into_iter().chain(frames).collect::<Vec<_>>().join(", ")
}

/// Describes how a document differs from the one at line `earlier`: `1 difference from line 40`.
fn comparison(earlier: u32, differences: u32) -> String {
    match differences {
        0 => format!("same as line {earlier}"),
        _ => format!("{} from line {earlier}", count(differences, "difference")),
    }
}

/// Describes lines that an excerpt omits: `296 lines left out: in a closed section`.
pub fn gap(lines: Option<u32>, note: &str) -> String {
    format!(
        "{} left out{}{note}",
        lines.map_or("Lines".to_owned(), |lines| count(lines, "line")),
        if note.is_empty() { "" } else { ": " }
    )
}

/// Formats an inclusive range of lines: `line 7`, `lines 7 to 12`.
pub fn line_range(start: u32, end: u32) -> String {
    if start == end { format!("line {start}") } else { format!("lines {start} to {end}") }
}

/// Returns whether a character could control a terminal, or change the direction of the text after it.
pub fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes control and text-direction characters, so that log text cannot control a terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(
            |character| {
                if needs_escape(character) { character.escape_default().to_string() } else { character.to_string() }
            },
        )
        .collect()
}

fn civil(time: Millis) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_millisecond(time).unwrap_or(Timestamp::UNIX_EPOCH))
}

/// Formats the time of day: `18:38:59`.
pub fn clock(time: Millis) -> String {
    let time = civil(time);
    format!("{:02}:{:02}:{:02}", time.hour(), time.minute(), time.second())
}

/// Formats the milliseconds of a time: `.042`.
pub fn fraction(time: Millis) -> String {
    format!(".{:03}", time.rem_euclid(1000))
}

/// Formats a date: `13 Oct`, or `13 Oct 2019` when the log gives the year, or `day 2` when it gives no date.
pub fn date(time: Millis, year_known: bool) -> String {
    // Times with no day are counted from the start of 1970.
    if !year_known && time < 365 * DAY {
        return format!("day {}", time.div_euclid(DAY) + 1);
    }
    let time = civil(time);
    let day = format!("{} {}", time.day(), MONTHS[time.month() as usize - 1]);
    if year_known { format!("{day} {}", time.year()) } else { day }
}

/// Returns whether two times are on the same day in UTC.
pub fn same_day(one: Millis, other: Millis) -> bool {
    civil(one).date() == civil(other).date()
}

/// Formats a range of times: `18:38:59 to 19:07:02`, with dates when they differ, and years if it is longer than one.
pub fn time_range(from: Millis, to: Millis) -> String {
    let write = |time: Millis| match to - from {
        _ if !same_day(from, to) => format!("{} {}", date(time, to - from > 366 * DAY), clock(time)),
        1..2000 => clock(time) + &fraction(time),
        _ => clock(time),
    };
    if from == to { write(from) } else { format!("{} to {}", write(from), write(to)) }
}

/// Wraps text as Markdown code, so that nothing in it is markup.
pub fn code_span(text: &str) -> String {
    let ticks = backticks(text, 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", printable(text))
}

/// Wraps lines as a block of Markdown code.
pub fn fenced(lines: &str) -> String {
    format!("{0}text\n{lines}{0}\n", backticks(lines, 3))
}

fn backticks(content: &str, min_length: usize) -> String {
    let longest = content.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(min_length.max(longest + 1))
}

/// What is said of a log with no findings. `is_part` is true if some of it was not read.
pub fn nothing_stands_out(is_part: bool) -> &'static str {
    if is_part { "Nothing stands out in the part that was read." } else { "Nothing stands out." }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_keep_two_units_at_most() {
        let written = [0, 107, 1000, 1450, 8027, 22_596, 59_700, 1_196_000, 67_468_800, 200_000_000].map(duration);
        let expected =
            ["0 ms", "107 ms", "1 s", "1.5 s", "8 s", "23 s", "1 min", "19 min 56 s", "18 h 44 min", "2 d 7 h"];
        assert_eq!(written, expected);
    }

    #[test]
    fn offsets_have_a_sign_and_as_many_units_as_they_need() {
        assert_eq!([42, -187_500, 93_605_000].map(offset), ["+0.042", "-3:07.500", "+26:00:05"]);
    }

    #[test]
    fn numbers_and_sizes() {
        assert_eq!([0u32, 999, 1000, 1_234_567].map(number), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([870, 1200, 999_999, 500_000_000].map(size), ["870 B", "1.2 KB", "1 MB", "500 MB"]);
        assert_eq!([count(1, "line"), count(2, "line")], ["1 line", "2 lines"]);
    }

    #[test]
    fn a_range_shows_what_differs() {
        let noon = 43_200_000;
        assert_eq!(time_range(noon, noon + 5000), "12:00:00 to 12:00:05");
        assert_eq!(time_range(noon, noon + 42), "12:00:00.000 to 12:00:00.042");
        assert_eq!(time_range(noon, noon * 3), "day 1 12:00:00 to day 2 12:00:00");
        assert_eq!(time_range(noon * 731, noon * 733), "1 Jan 12:00:00 to 2 Jan 12:00:00");
        assert_eq!(time_range(noon * 731, noon * 1465), "1 Jan 1971 12:00:00 to 3 Jan 1972 12:00:00");
    }
}

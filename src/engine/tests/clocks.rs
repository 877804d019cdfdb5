//! Strays, breaks, elapsed times, and the user's zone and time format.

use logpleat_model::{Level, ShareFormat, View};

use super::{
    Page,
    logs::{line, lines},
    read, read_as,
    sharing::share,
    summary,
};
use crate::Log;

fn sales(seconds: std::ops::Range<u32>) -> String {
    lines(seconds, |n| line(n, "info", &format!("Sold loaf {n}"), ""))
}

fn heading(log: &str) -> String {
    share(log, ShareFormat::Summary, View::default()).text.lines().next().unwrap().to_owned()
}

fn times(log: &Log) -> Vec<String> {
    log.lines().map(|line| line.unwrap().time.unwrap_or_default()).collect()
}

#[test]
fn a_stray_time_stretches_nothing_and_its_row_shows_it_as_written() {
    for (year, count, at) in [("2019", 1, 60), ("2031", 1, 60), ("2019", 5, 60), ("2019", 1, 0), ("2019", 1, 121)] {
        let strays = sales(at..at + count).replace("2024", year);
        let log = sales(0..at) + &strays + &sales(at..121);
        assert!(heading(&log).contains("· 2 min"), "{year} {count} {at}: {}", heading(&log));
        let mut page = Page::open(&log);
        page.view.raw = true;
        page.view.filter.queries.push(year.to_owned());
        let (row, total) = (page.rows().remove(0), read(&log).index.times().unwrap());
        assert!(row.times.is_some_and(|(time, _)| time < total.0 || time > total.1));
    }
}

#[test]
fn no_duration_is_measured_across_a_clock_that_was_set() {
    let retries = |seconds| lines(seconds, |n| line(n, "error", "The mill refused", ""));
    let set_back = sales(18_000..18_060) + &retries(18_060..18_120) + &retries(120..240);
    let first_set = (sales(0..60) + &retries(60..120)).replace("2024-03-01", "2000-01-01") + &retries(120..240);
    for log in [set_back, first_set] {
        let (found, text) = (summary(&log), share(&log, ShareFormat::Summary, View::default()).text);
        assert!(found.remarks.contains(&"the clock jumps at line 121".to_owned()), "{:?}", found.remarks);
        assert!(
            found.spans.iter().all(|span| span.seconds < Some(300.0))
                && found.sections.iter().all(|section| section.seconds < Some(300.0))
        );
        assert!(!is_match!(&text, r"\d [hd]\b"), "{text}");
    }
}

#[test]
fn a_silence_and_another_sources_earlier_lines_are_no_break() {
    let of = |service: &str, log: String| log.lines().map(|line| format!("{service} | {line}\n")).collect::<String>();
    assert!(heading(&(sales(0..60) + &sales(18_000..18_060))).contains("· 5 h"));
    assert!(heading(&(of("oven-1", sales(3600..3660)) + &of("till-1", sales(0..60)))).contains("· 1 h"));
}

#[test]
fn elapsed_seconds_and_ticks_are_a_clock_and_a_count_is_not() {
    let log = |write: fn(u32, usize) -> String| lines(0..13, |n| write(n * n * 250, n as usize % 3) + "\n");
    let seconds = log(|ms, at| {
        format!("{:>4}.{:03} {} Oven.cpp:5: warming", ms / 1000, ms % 1000, ["Info", "Warning", "Error"][at])
    });
    let ticks = log(|ms, at| format!("{} ({ms}) oven: warming", ["I", "W", "E"][at]));
    for log in [seconds, ticks] {
        assert_eq!(
            (read(&log).index.times(), read(&log).index.columns.level(3)),
            (Some((0, 36_000)), Some(Level::Error)),
            "{log}"
        );
    }
    assert_eq!(read(lines(0..13, |n| format!("{n} INFO warming\n"))).index.times(), None);
}

#[test]
fn a_level_between_colons_is_read_and_a_compilers_is_left_in_its_message() {
    let log = lines(0..8, |n| {
        format!("00{n}4:{}:oven:light the pilot is out\n", ["err", "warn", "fixme", "trace"][n as usize % 4])
    });
    assert_eq!(read(log).index.columns.level(1), Some(Level::Error));
    assert_eq!(read(lines(0..8, |n| format!("oven.c:{n}: error: no heat\n"))).index.columns.level(1), None);
}

#[test]
fn dates_inside_lines_are_a_clock_only_if_they_advance() {
    let entry = |second: u32| format!("Order of the day, taken at 2024-03-01 10:00:{second:02}\nrye\nspelt\n");
    assert_eq!(read(lines(0..9, |n| entry(n * 5))).index.times().map(|(from, to)| to - from), Some(40_000));
    assert_eq!(read(lines(0..9, |n| entry(n * 37 % 60))).index.times(), None);
}

#[test]
fn a_time_inside_a_sentence_or_a_payload_is_used_and_the_text_stays_whole() {
    for form in ["Oven came to life at 10:00:0N and is warm", r#"sent {"at":"2024-03-01T10:00:0N","trays":2} ok"#] {
        let log = read(lines(0..8, |n| form.replace('N', &n.to_string()) + "\n"));
        assert_eq!(log.index.times().map(|(from, to)| to - from), Some(7000));
        assert!(log.lines().map(Result::unwrap).all(|line| line.message == line.text));
    }
}

#[test]
fn a_named_zone_follows_summer_time() {
    let log = read_as("2024-03-30 12:00:00 INFO lit\n2024-03-31 12:00:00 INFO out\n", &[("zone", "Europe/Berlin")]);
    assert_eq!(times(&log), ["2024-03-30T11:00:00Z", "2024-03-31T10:00:00Z"]);
    let mut options = logpleat_model::ParseOptions::default();
    options.try_set("zone", "Europe/Atlantis").unwrap();
    assert!(
        Log::read_with_options(Box::new(b"lit\n".to_vec()), options)
            .is_err_and(|error| error.to_string().contains("no zone called"))
    );
}

#[test]
fn a_time_format_and_a_layouts_time_are_used() {
    let format = [("time-format", "%Hh%M %d/%m/%Y")];
    let log = read_as("10h05 01/03/2024 ERROR burnt\n{\"level\":\"info\",\"x\":\"10h06 01/03/2024\"}\n", &format);
    assert_eq!(times(&log), ["2024-03-01T10:05:00", "2024-03-01T10:06:00"]);
    assert_eq!(log.lines().next().unwrap().unwrap().message, "burnt");
    let layout = [("layout", r"^(?<time>[\d.]+)~(?<message>.*)")];
    assert_eq!(times(&read_as("20240301101540~lit\n", &layout)), ["2024-03-01T10:15:40"]);
    assert_eq!(read_as("12.790~lit\n14.000~out\n", &layout).index.times(), Some((12_790, 14_000)));
}

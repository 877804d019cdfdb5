use logpleat_model::DateOrder;

use super::{logs, read, read_as};
use crate::Log;

fn times(log: &Log) -> Vec<String> {
    log.lines().filter_map(|line| line.unwrap().time).collect()
}

fn seconds(log: &Log) -> i64 {
    let (from, to) = log.overview().timeline.unwrap().times.unwrap();
    (to - from) / 1000
}

#[test]
fn one_date_anywhere_decides_the_order_for_all() {
    let log = read("03/04/2024 10:00:00 a\n13/04/2024 10:00:00 b\n");
    assert_eq!((times(&log)[0].as_str(), log.overview().warnings.len()), ("2024-04-03T10:00:00", 0));
}

#[test]
fn even_one_that_the_sample_missed() {
    let filler = format!("03/04/2024 10:00:00 {}\n", "crumb ".repeat(100));
    let log = read(filler.repeat(150) + "13/04/2024 10:00:00 b\n" + &filler.repeat(2000));
    assert_eq!((times(&log)[0].as_str(), log.overview().other_date_order), ("2024-04-03T10:00:00", None));
}

#[test]
fn an_ambiguous_order_is_owned_up_to_and_can_be_switched() {
    let text = "03/04/2024 10:00:00 a\n";
    assert_eq!(read(text).overview().warnings, ["Dates were read month-first, but could be day-first."]);
    let switched = read_as(text, &[("dates", "day-first")]);
    assert_eq!(
        (times(&switched), switched.overview().other_date_order),
        (vec!["2024-04-03T10:00:00".to_owned()], None)
    );
    assert_eq!(
        read("03/04/2024 10:00:00 a\n04/04/2024 10:00:00 b\n").overview().detected.dates,
        Some(DateOrder::DayFirst)
    );
}

#[test]
fn a_yearless_log_crosses_new_year_however_long_it_is() {
    let text = "Jul 31 23:59:59 shop oven: a\nDec 31 23:59:59 shop oven: b\nApr  1 00:00:00 shop oven: c\n";
    assert_eq!(seconds(&read(text)), 243 * 86_400 + 1);
    let expected = ["2022-07-31T23:59:59", "2022-12-31T23:59:59", "2023-04-01T00:00:00"];
    assert_eq!(times(&read_as(text, &[("year", "2022")])), expected);
    assert_eq!(times(&read(format!("Saved 2023-04-02\n{text}"))), expected);
}

#[test]
fn a_time_of_day_crosses_midnight_and_claims_no_date() {
    let log = read("23:59:58 INFO a\n23:59:57 INFO b\n00:00:03 INFO c\n");
    assert_eq!((seconds(&log), times(&log)[2].as_str(), log.progress().clock.day_known), (6, "T00:00:03", false));
    assert_eq!(seconds(&read("2024-03-01 10:00:00 INFO a\n10:00:05 INFO b\n")), 5);
}

#[test]
fn uptime_makes_a_timeline_but_no_clock_time() {
    let log = read("[    0.000000] boot\n[   90.500000] up\n");
    assert_eq!((seconds(&log), times(&log).len()), (90, 0));
}

#[test]
fn lines_without_a_zone_join_their_zoned_neighbours() {
    let pair =
        |second: u32| logs::line(second, "info", "zoned", "") + &format!("I0301 05:30:{second:02}.5 1 a.go:1] local\n");
    let log = read(pair(0) + &pair(30));
    assert_eq!((seconds(&log), times(&log)[1].as_str()), (30, "2024-03-01T00:00:00.5Z"));
    assert!(log.overview().remarks.contains(&"times with no zone matched to their neighbours at +05:30".to_owned()));
    assert_eq!(times(&read_as("2024-03-01 10:00:00 a", &[("zone", "-01:00")])), ["2024-03-01T11:00:00Z"]);
    assert_eq!(times(&read("2024-03-01 10:00:00 it is 2024-03-01T09:00:00Z")), ["2024-03-01T10:00:00"]);
}

#[test]
fn one_line_without_a_zone_takes_the_stated_one_if_that_fits() {
    let log = |zone: &str| read(format!("2024-03-01T10:00:00{zone} INFO lit\n2024-03-01 10:00:05 INFO out\n"));
    assert_eq!([seconds(&log("+01:00")), seconds(&log("-08:00"))], [5, 5]);
}

#[test]
fn a_newest_first_log_keeps_its_order_and_has_the_same_periods() {
    let log = read(logs::oven().lines().rev().map(|line| format!("{line}\n")).collect::<String>());
    let summary = log.summary();
    assert!(summary.remarks.contains(&"newest first".to_owned()));
    assert_eq!(summary.repeats[0].period_seconds, Some(5.0));
}

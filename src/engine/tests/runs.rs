//! Runs of a program, the phases inside them, and times that are no clock.

use expect_test::expect;

use super::{
    logs::{java, line, lines},
    read, summary,
};

fn starts(log: &str) -> Vec<u32> {
    summary(log).runs.iter().map(|run| run.start).collect()
}

fn outline(log: &str) -> String {
    let sections = summary(log).sections;
    sections.iter().map(|section| format!("{}{}\n", "  ".repeat(section.depth.into()), section.title)).collect()
}

fn work(from: u32) -> String {
    lines(from..from + 20, |n| java(n, "info", &format!("Sold loaf {n}")))
}

/// A run of 24 lines that starts with a version and ends with `last`.
fn run(from: u32, level: &str, last: &str) -> String {
    java(from, "info", "Starting shop 2.1 with pid 7")
        + &java(from, "info", "Loading recipes")
        + &java(from + 1, "info", "Ready to accept connections")
        + &work(from + 2)
        + &java(from + 22, level, last)
}

#[test]
fn an_error_that_may_come_last_by_chance_is_not_said_to_have_ended_a_run() {
    let sentence = |level: &str| {
        let log = lines(0..2, |n| run(100 * n, "info", "Shutting down")) + &run(200, level, "Cannot reach the mill");
        summary(log).findings[0].text.clone()
    };
    assert_eq!(sentence("error"), "“Cannot reach the mill”: at 00:03:42 · the log ends there.");
    assert_eq!(sentence("fatal"), "“Cannot reach the mill”: at 00:03:42 · ended the last of 3 runs.");
}

#[test]
fn a_run_does_not_end_in_an_error_that_it_has_survived() {
    let ending = |count: u32| {
        let failures = lines(3..3 + count, |n| java(10 * n, "error", "Cannot reach the mill"));
        summary(run(0, "info", "Sweeping") + &failures + &run(200, "info", "Sweeping")).runs[0].error.clone()
    };
    assert_eq!((ending(6), ending(1)), (None, Some("Cannot reach the mill".to_owned())));
}

#[test]
fn runs_say_how_they_ended() {
    let log = run(0, "info", "Shutting down") + &lines(1..5, |n| run(100 * n, "error", "Cannot bind port 80"));
    assert_eq!(starts(&log), [1, 25, 49, 73, 97]);
    expect![[r#"
        Run 1 · 00:00 · shut down
        Run 2 · 00:01 · ended in “Cannot bind port 80”
        Run 3 · 00:03 · ended in “Cannot bind port 80”
        Run 4 · 00:05 · ended in “Cannot bind port 80”
        Run 5 · 00:06 · ended in “Cannot bind port 80”
        “Cannot bind port 80”: 4 times · 00:02:02 to 00:07:02 · ended 4 of 5 runs."#]]
    .assert_eq(&(outline(&log) + &summary(&log).findings[0].text));
}

#[test]
fn a_new_process_or_an_uptime_that_resets_starts_a_run() {
    let process = |pid: u32| {
        let say = |n: u32, message: &str| line(600 * pid + n, "info", message, &format!("pid={pid}"));
        say(0, "Reading recipes") + &say(0, "Counting the till") + &lines(2..40, |n| say(n, "Sold a loaf"))
    };
    assert_eq!(starts(&(process(1) + &process(2))), [1, 41]);
    let boot = lines(0..30, |n| format!("[{n:5}.000000] usb 1-{n}: new device\n"));
    assert_eq!(starts(&boot.repeat(2)), [1, 31]);
}

#[test]
fn a_loop_a_worker_and_processes_that_interleave_start_no_run() {
    let pass = |n: u32| java(60 * n, "info", "Starting job") + &java(60 * n, "info", "Reading orders") + &work(60 * n);
    let looping = java(0, "info", "Loading recipes") + &java(0, "info", "Counting the till") + &lines(0..5, pass);
    let workers = run(0, "info", "Started worker with pid 8") + &java(30, "info", "Started worker with pid 9");
    let mixed = lines(0..90, |n| line(n, "info", "Sold a loaf", &format!("pid={}", n % 3)));
    assert_eq!([looping, workers, mixed].map(|log| starts(&log)), [[1], [1], [1]]);
}

#[test]
fn a_date_that_a_log_quotes_is_not_its_clock() {
    let log = "2021-05-01 10:00:00 built by the mill\n".to_owned()
        + &lines(0..300, |n| format!("compiling part {n}\n"))
        + "2024-03-01 10:00:00 tests ran\n";
    let log = read(log);
    assert!(log.summary().spans.iter().all(|span| span.seconds.is_none()));
    assert!(!log.analysis().unwrap().has_clock());
}

#[test]
fn the_tally_is_the_runners_own() {
    let log = "===== test session starts =====\ntide.py ..F.s\n===== FAILURES =====\n_____ test_tide _____\nE   assert 3 > 4\n===== 1 failed, 3 passed, 1 skipped in 0.1s =====\n";
    expect!["Some(TestTally { passed: 3, failed: 1, skipped: 1 })"]
        .assert_eq(&format!("{:?}", read(log).overview().tally));
}

#[test]
fn what_a_process_writes_before_it_announces_its_start_is_no_run() {
    let day =
        |n: u32| java(3000 * n, "warn", "The gas setting is deprecated") + &run(3000 * n, "info", "Shutting down");
    assert_eq!(starts(&lines(0..4, day)), [1, 26, 51, 76]);
}

#[test]
fn a_heading_above_the_first_start_is_no_run() {
    let log = "# Log of the shop\n".to_owned() + &lines(0..4, |n| run(3000 * n, "info", "Shutting down"));
    assert_eq!(starts(&log), [1, 26, 50, 74]);
}

#[test]
fn a_run_has_failed_only_if_its_last_error_is_known_to_have_ended_it() {
    let first = |level: &str| {
        let section =
            summary(run(0, level, "Cannot reach the mill") + &run(100, "info", "Sweeping")).sections.remove(0);
        (section.title, section.status.is_some())
    };
    assert_eq!(first("error"), ("Run 1 · 00:00 · last logged “Cannot reach the mill”".to_owned(), false));
    assert_eq!(first("fatal"), ("Run 1 · 00:00 · ended in “Cannot reach the mill”".to_owned(), true));
}

#[test]
fn a_stop_after_a_pause_belongs_to_the_run_that_it_ends() {
    let stopped =
        |from: u32| run(from, "info", "Sweeping") + &java(from + 900, "warn", "Caught SIGTERM, shutting down");
    assert_eq!(starts(&lines(0..3, |n| stopped(901 * n))), [1, 26, 51]);
}

#[test]
fn a_banner_that_only_the_first_start_has_is_no_run() {
    let parts = ["till", "scales", "oven", "mixer", "slicer", "fridge", "van", "shelf", "door", "lamp", "bell", "sign"];
    let banner = java(0, "info", "Starting launcher 4.0")
        + &parts.map(|part| java(0, "info", &format!("The {part} is of the usual kind"))).concat();
    assert_eq!(starts(&(banner + &lines(0..3, |n| run(100 * n, "info", "Shutting down")))), [1, 38, 62]);
}

#[test]
fn a_part_that_starts_while_a_machine_boots_is_no_run() {
    let till = ["Starting till 4.2 with pid 9", "Loading recipes", "Opened the till", "Found 3 ovens", "Using gas"];
    let boot = |from: u32| {
        java(from, "info", "Starting bakery 2.1")
            + &lines(0..60, |n| java(from, "info", &format!("Found oven {n}")))
            + &till.map(|message| java(from + 1, "info", message)).concat()
            + &work(from + 2)
    };
    assert_eq!(starts(&(boot(0) + &boot(600) + &boot(1200))), [1, 87, 173]);
}

#[test]
fn a_start_in_other_words_is_not_lost_behind_a_crash_loop() {
    let crash = |n: u32| java(n, "info", "Starting shop 2.1 with pid 7") + &java(n, "error", "Cannot find the key");
    let stop = |second: u32| java(second, "info", "Shutting down");
    let repair = |from: u32| {
        java(from, "info", "Starting repair 1.4")
            + &java(from, "info", "Loading recipes")
            + &work(from + 1)
            + &stop(from + 22)
    };
    let log = lines(0..8, crash) + &stop(8) + &repair(9000) + &repair(12_000);
    assert_eq!(starts(&log), [1, 3, 5, 7, 9, 11, 13, 15, 18, 41]);
}

#[test]
fn an_error_has_not_ended_a_run_that_got_ready_after_it_or_had_survived_it() {
    let error = |log: String| summary(log + &run(900, "info", "Sweeping")).runs[0].error.clone();
    let fails = |second: u32| java(second, "error", "Unable to start the mixer, giving up");
    assert!(error(run(0, "info", "Sweeping") + &fails(30)).is_some());
    assert_eq!(error(run(0, "info", "Sweeping") + &lines(1..5, |n| fails(30 * n))), None);
    assert_eq!(error(run(0, "info", "Sweeping") + &fails(30) + &java(30, "info", "Ready for connections")), None);
}

#[test]
fn a_program_that_exits_on_a_signal_to_stop_has_shut_down() {
    let log = run(0, "error", "shop exiting on signal 15 (Terminated)") + &run(100, "info", "Sweeping");
    assert!(outline(&log).starts_with("Run 1 · 00:00 · shut down"), "{}", outline(&log));
}

#[test]
fn alike_runs_are_one_band_only_if_they_are_many() {
    let bars = |count: u32| {
        let spans = summary(lines(0..count, |n| run(100 * n, "info", "Shutting down"))).spans;
        spans.iter().filter(|span| span.lane == "Runs").count()
    };
    assert_eq!([bars(8), bars(40)], [8, 1]);
}

#[test]
fn a_run_whose_first_time_comes_late_has_no_time_in_its_title() {
    let second_title = |before: u32| {
        let ovens = |range| lines(range, |n| format!("Found oven {n}\n"));
        let run = |n: u32| {
            "Starting shop 2.1 with pid 7\nLoading recipes\n".to_owned()
                + &ovens(0..before)
                + &java(600 * n, "info", "Sold a loaf")
                + &ovens(before..40)
                + "Shutting down\n"
        };
        outline(&lines(0..3, run)).lines().find(|title| title.starts_with("Run 2")).unwrap().to_owned()
    };
    assert_eq!([3, 36].map(second_title), ["Run 2 · 00:10 · shut down", "Run 2 · shut down"]);
}

#[test]
fn a_long_clean_up_does_not_hide_the_error_that_ended_a_run() {
    let clean_up = java(22, "info", "Shutdown complete")
        + &lines(0..16, |n| java(22, "info", &format!("Shelf {n} has no loaves")));
    let log = run(0, "fatal", "Cannot find the key, aborting") + &clean_up + &run(100, "info", "Sweeping");
    assert!(outline(&log).starts_with("Run 1 · 00:00 · ended in “Cannot find the key"), "{}", outline(&log));
}

//! An incident is found however much of everything the log has had before it.

use super::{
    logs::{java, line, lines},
    read, summary,
};

/// Words that no other number has.
fn phrase(number: u32) -> String {
    let syllable = |n: u32| ["ba", "do", "fi", "gu", "ke", "lo", "mu", "ni", "pa", "ro"][n as usize % 10];
    let word = |n: u32| (0..6).map(|place| syllable(n / 10_u32.pow(place))).collect::<String>();
    format!("{} {} {}", word(number), word(number * 3 + 1), word(number * 7 + 2))
}

fn routine(seconds: std::ops::Range<u32>) -> String {
    lines(seconds, |n| line(n, "info", &format!("Sold loaf {n}"), ""))
}

#[track_caller]
fn assert_leads_with(log: &str, words: &str) {
    let first = summary(log).findings.into_iter().next().map(|finding| finding.text).unwrap_or_default();
    assert!(first.contains(words), "{first}");
}

#[test]
fn a_fatal_line_after_more_messages_than_are_kept_is_found_and_every_output_says_that_the_rest_is_coarse() {
    let chatter = lines(0..60_000, |n| line(n / 10, "info", &phrase(n), ""));
    let log = chatter.clone() + &line(6000, "fatal", "The oven has cracked", "");
    assert_leads_with(&log, "cracked");
    assert!(summary(&log).warnings.iter().any(|warning| warning.contains("counted together")));
    let diff = read(&log).compare_with(read(&chatter)).unwrap();
    assert!(diff.remarks.iter().any(|remark| remark.contains("counted together")), "{:?}", diff.remarks);
}

#[test]
fn a_fatal_line_after_many_different_errors_is_found() {
    let errors = lines(0..900, |n| line(n * 10, "error", &phrase(n), "") + &routine(n * 10 + 1..n * 10 + 4));
    assert_leads_with(&(errors + &line(9000, "fatal", "The oven has cracked", "") + &routine(9001..9100)), "cracked");
}

#[test]
fn a_new_exception_after_many_different_traces_is_found() {
    let trace =
        |exception: &str| format!("{exception}\n\tat shop.Till.open(Till.java:1)\n\tat shop.Main.run(Main.java:2)\n");
    let failure =
        |n: u32| java(n, "warn", "Order failed") + &trace(&format!("java.lang.IllegalStateException: {}", phrase(n)));
    let last = java(62_000, "error", "Order failed") + &trace("java.lang.OutOfMemoryError: Java heap space");
    assert_leads_with(
        &(lines(0..62_000, |n| failure(n) + &java(n, "info", "Sold a loaf")) + &last),
        "OutOfMemoryError",
    );
}

#[test]
fn a_late_cause_in_a_field_has_its_own_group() {
    let cause = |n: u32| if n < 25_000 { "read: no such tray" } else { "write: no space left on device" };
    let errors =
        summary(lines(0..25_040, |n| line(n, "error", "Sync failed", &format!("err=\"{}\"", cause(n))))).errors;
    assert!(errors.iter().any(|group| group.title.contains("no space") && group.count == 40));
}

#[test]
fn server_errors_after_many_good_requests_are_found() {
    let status = |n: u32| if n < 210_000 { 200 } else { 503 };
    let request = |n: u32| line(n / 10, "info", "Served", &format!("method=GET path=/rye status={}", status(n)));
    assert_leads_with(&lines(0..240_000, request), "503");
}

#[test]
fn an_object_that_is_stuck_after_many_others_is_found() {
    let state = |second: u32, order: u32, phase: &str| {
        line(second, "info", "Working", &format!("name=order-{order} phase={phase}"))
    };
    let phases = ["Pending", "Mixing", "Baking", "Done"];
    let done = lines(0..10_000, |n| state(n * 2, n / 4, phases[n as usize % 4]));
    let stuck = lines(0..60, |n| state(20_000 + n * 30, 2500, phases[usize::from(n > 0)]));
    assert_leads_with(&(done + &stuck), "Mixing");
}

#[test]
fn a_bad_exit_code_is_found_after_a_good_one() {
    let exit = |second: u32, code: u32| line(second, "info", &format!("Helper exited with exit code {code}"), "");
    assert_leads_with(
        &(routine(0..100) + &exit(100, 0) + &routine(101..200) + &lines(200..220, |n| exit(n, 137))),
        "137",
    );
}

#[test]
fn what_a_logger_says_of_a_job_is_no_verdict_on_the_log() {
    let refused = |n: u32| line(n, "error", "Connection to the mill refused", "");
    let log = routine(0..300)
        + &lines(300..340, refused)
        + &line(340, "info", "Job succeeded", "")
        + &lines(341..350, refused);
    assert_leads_with(&log, "refused");
}

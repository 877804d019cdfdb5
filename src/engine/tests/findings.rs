//! Each kind of finding is tested on two logs with different words and formats, and on a near miss that must give none.

use expect_test::{Expect, expect};

use super::{
    Page,
    logs::{self, java, klog, line, lines},
    summary,
};

fn findings(log: &str) -> String {
    let describe = |finding: &logpleat_model::report::Finding| {
        format!("{:?} {:?} {:?}\n  {}\n", finding.severity, finding.kind, finding.evidence, finding.text)
    };
    summary(log).findings.iter().map(describe).collect()
}

fn check(logs: [String; 2], near_miss: String, expected: Expect) {
    assert!(logs.iter().all(|log| !findings(log).is_empty()));
    expected.assert_eq(&logs.map(|log| findings(&log)).concat());
    assert_eq!(findings(&near_miss), "");
}

pub fn info(second: u32, message: &str) -> String {
    line(second, "info", message, "")
}

/// Returns ordinary lines with no regular period.
fn routine_lines(seconds: std::ops::Range<u32>) -> String {
    lines(seconds, |n| if n % 7 < 3 { info(n, &format!("Wiped shelf {}", n % 5)) } else { String::new() })
}

#[test]
fn a_failed_test_has_its_name_its_assertion_and_its_place() {
    let go = "=== RUN   TestRye\n    mixing\n    rye_test.go:9: got 3 loaves, want 4\n--- FAIL: TestRye (2.00s)\nFAIL\nFAIL\tshop\t2.1s\n";
    let python = "===== test session starts =====\ntide.py F\n===== FAILURES =====\n_____ test_tide _____\n>   assert depth() > 4\nE   assert 3 > 4\n\ntide.py:7: AssertionError\n===== 1 failed in 0.1s =====\n";
    let passed = "=== RUN   TestRye\n    error: expected, and handled\n    panic: also expected\n--- PASS: TestRye (2.00s)\nok  \tshop\t2.1s\n";
    check(
        [go, python].map(str::to_owned),
        passed.to_owned(),
        expect![[r#"
            Problem Failure [3, 1, 2, 6]
              The test “TestRye” failed after 2 s: “rye_test.go:9: got 3 loaves, want 4”.
            Problem Failure [6, 4, 5, 8]
              The test “test_tide” failed: “assert 3 > 4”.
        "#]],
    );
}

#[test]
fn a_failed_step_puts_the_compilers_error_first_and_the_exit_code_last() {
    let step = |body: &str| {
        format!(
            "##[group]Run make\nmake\n##[endgroup]\nwarning: old flour\n{body}Post job cleanup.\nerror: nothing to clean\n"
        )
    };
    let rust = step(
        "error[E0308]: mismatched types\n --> src/oven.rs:4:9\nmake: *** [all] Error 1\n##[error]Process completed with exit code 2.\n",
    );
    let shell = "section_start:1:step_script\r\x1b[0KExecuting the script\n$ dredge --all\nsh: 1: dredge: not found\nsection_end:9:step_script\r\x1b[0K\nERROR: Job failed: exit code 127\n";
    check(
        [rust, shell.to_owned()],
        step("built with 0 errors\n"),
        expect![[r#"
            Problem Failure [5, 6, 4, 1, 8]
              The step “Run make” failed: “error[E0308]: mismatched types”.
            Problem Failure [3, 2, 1]
              The step “Executing the script” failed after 8 s: “sh: 1: dredge: not found”.
        "#]],
    );
}

#[test]
fn ninety_tests_that_fail_alike_are_one_finding() {
    let log = lines(0..90, |n| {
        format!("--- FAIL: TestTray{n} (0.00s)\n    tray_test.go:{n}: dial 10.0.0.1:{n}: connection refused\n")
    }) + "FAIL\tshop\t1s\n";
    expect![[r#"
        Problem Failure [2, 1, 3, 5, 181]
          90 tests failed alike: “TestTray0” and 89 more, with “tray_test.go:0: dial 10.0.0.1:0: connection refused”.
    "#]]
    .assert_eq(&findings(&log));
}

#[test]
fn tests_that_share_one_report_failed_alike() {
    let log = "⎯⎯⎯ Failed Tests 2 ⎯⎯⎯\n FAIL  oven.test.ts > bakes\n FAIL  oven.test.ts > cools\nError: the oven has no gas\n\
               \x20❯ oven.test.ts:4:9\n⎯⎯⎯[1/2]⎯\n Test Files  1 failed\n";
    expect![[r#"
        Problem Failure [4, 2, 3, 5]
          2 tests failed alike: “oven.test.ts > bakes” and 1 more, with “Error: the oven has no gas”.
    "#]]
    .assert_eq(&findings(log));
}

#[test]
fn crashes_and_kills() {
    let panic = info(0, "Lighting") + "panic: no gas\n\ngoroutine 1 [running]:\nmain.light()\n\t/shop/oven.go:9 +0x1\n";
    let kill = java(0, "info", "Loading the manifest") + &java(5, "info", "Container crane-2 ended: OOMKilled");
    check(
        [panic, kill],
        info(0, "No panic: the oven is lit") + &info(1, "Memory is fine"),
        expect![[r#"
            Problem Crash [2, 5]
              “panic: no gas”: at 00:00:00 · the log ends there.
            Problem Crash [2]
              “Container crane-2 ended: OOMKilled”: at 00:00:05 · the log ends there.
        "#]],
    );
}

#[test]
fn a_restart_loop() {
    let run = |write: &dyn Fn(u32, &str, &str) -> String, start: u32, words: [&str; 4], fails: bool| {
        lines(0..3, |n| write(start, "info", words[n as usize]))
            + &lines(0..16, |n| write(start + 1, "info", &format!("Checked part {n}")))
            + &write(start + 2, if fails { "error" } else { "info" }, words[3])
    };
    let shop = |second: u32, level: &str, message: &str| line(second, level, message, "");
    let (bakery, harbour) = (
        ["Starting the shop", "Till is on", "Door is open", "No flour"],
        ["Harbour version 4", "Radar is up", "Radio is up", "Chart is missing"],
    );
    let logs = [lines(0..5, |n| run(&shop, 10 * n, bakery, true)), lines(0..5, |n| run(&java, 30 * n, harbour, true))];
    check(
        logs,
        lines(0..5, |n| run(&shop, 3600 * n, bakery, false)),
        expect![[r#"
            Problem Restarts [20, 100]
              “No flour”: 5 times · 00:00:02 to 00:00:42 · ended every run.
            Problem Restarts [20, 100]
              “Chart is missing”: 5 times · 00:00:02 to 00:02:02 · ended every run.
        "#]],
    );
}

#[test]
fn an_object_that_is_stuck() {
    let order = |last: &str| {
        let state = |second: u32, phase: &str| line(second, "info", "Working", &format!("name=order-4 phase={phase}"));
        state(0, "Mixing") + &state(20, "Proving") + &lines(1..30, |n| state(30 * n + n % 4, last))
    };
    let ship = |name: &str, second: u32, from: &str, to: &str| {
        java(second, "info", &format!("{name} went from {from} to {to}"))
    };
    let peers = lines(0..3, |n| {
        ship(&format!("ship-{n}"), n, "Anchored", "Hailed") + &ship(&format!("ship-{n}"), n + 1, "Hailed", "Towed")
    }) + &lines(0..2, |n| ship(&format!("ship-{n}"), 30 + n, "Towed", "Done"))
        + &java(900, "info", "Closing the office");
    check(
        [order("Cooling"), peers],
        order("Ready"),
        expect![[r#"
            Problem Stuck [3, 2, 31]
              “name order-4” is still in “Cooling” when the log ends: for 14 min · since 00:00:31 · logged 29 times · its 2 other phases took 31 s.
            Problem Stuck [6, 5]
              “ship-2” is still in “Towed” when the log ends: for 14 min 57 s · since 00:00:03 · others left it within 29 s.
        "#]],
    );
}

#[test]
fn a_steady_message_that_is_replaced() {
    let fog = lines(0..20, |n| java(10 * n, "info", "Foghorn sounded"))
        + &lines(20..40, |n| java(10 * n, "warn", "The foghorn has no air"));
    let progress =
        lines(0..20, |n| info(10 * n, "Dough is rising")) + &lines(20..40, |n| info(10 * n, "Bread is in the oven"));
    check(
        [logs::oven(), fog],
        progress,
        expect![[r#"
            Problem Replaced [47, 45, 46, 76]
              “Oven is cold”: 30 times · every 5 s · 00:03:30 to the end · in place of “Checking the crust”.
            Problem Replaced [21, 20, 40]
              “The foghorn has no air”: 20 times · every 10 s · 00:03:20 to the end · in place of “Foghorn sounded”.
        "#]],
    );
}

#[test]
fn a_value_that_changed_between_two_printings() {
    let json = |name: &str, heat: u32| {
        format!(
            "{{\n \"name\": \"{name}\",\n \"heat\": {heat},\n \"trays\": 4,\n \"steam\": true,\n \"fan\": 2\n}}\nprinted\n"
        )
    };
    let yaml = |depth: u32| {
        format!(
            "kind: Harbour\nspec:\n  berths: 4\n  depth: {depth}\n  lights:\n    - red\n    - green\nstatus:\n  open: true\n  tide: low\n"
        )
    };
    check(
        [json("big", 200) + &json("big", 20), yaml(9) + &yaml(2)],
        json("big", 200) + &json("small", 20),
        expect![[r#"
            Notice Changed [11, 3]
              “heat” changed from “200” to “20” at line 11: the only difference in a document of 7 lines.
            Notice Changed [14, 4]
              “spec.depth” changed from “9” to “2” at line 14: the only difference in a document of 10 lines.
        "#]],
    );
}

#[test]
fn an_operation_far_slower_than_its_peers() {
    let bakes = |slow: u32| {
        lines(0..12, |n| {
            info(100 * n, &format!("Baking tray t-{n}"))
                + &info(100 * n + if n == 5 { slow } else { 2 }, &format!("Tray t-{n} baked"))
        })
    };
    let lift = |n: u32| {
        java(100 * n, "info", &format!("Started lift of crate c-{n}"))
            + &java(100 * n + if n == 3 { 80 } else { 1 }, "info", &format!("Finished lift of crate c-{n}"))
    };
    check(
        [bakes(60), lines(0..8, lift)],
        bakes(6),
        expect![[r#"
            Notice Slow [11, 12]
              “Baking tray t-5” took 1 min: at 00:08:20 · 11 like it usually took 2 s.
            Notice Slow [7, 8]
              “Started lift of crate c-3” took 1 min 20 s: at 00:05:00 · 7 like it usually took 1 s.
        "#]],
    );
}

#[test]
fn a_step_that_happened_twice() {
    let charges =
        |again: u32| lines(0..20, |n| info(n * n, &format!("Charged order o-{}", if n == 13 { again } else { n })));
    let change =
        |second: u32, from: &str, to: &str| klog(second, 8, &format!("Permit p-7 changed status from {from} to {to}"));
    let twice = klog(0, 5, "Stamping permit p-7")
        + &change(0, "Open", "Granted")
        + &klog(1, 6, "Tide is low")
        + &klog(2, 5, "Stamping permit p-7")
        + &change(2, "Open", "Granted");
    check(
        [charges(4), twice],
        charges(13)
            + &change(400, "Open", "Granted")
            + &change(401, "Granted", "Open")
            + &change(402, "Open", "Granted"),
        expect![[r#"
            Notice Twice [5, 14]
              One step happened twice, 2 min 33 s apart: “Charged order o-4” · only once for 18 others.
            Problem Twice [1, 4, 2, 5]
              One step happened twice, 2 s apart: “Stamping permit p-7” · “p-7” went from “Open” to “Granted” both times.
        "#]],
    );
}

#[test]
fn retries_at_info_level() {
    let oven = routine_lines(0..60)
        + &lines(60..64, |n| info(n, &format!("Failed to light the oven, retry {n}/99")))
        + &routine_lines(64..200);
    let radio = lines(0..4, |n| klog(n * n, 7, "No answer from the pilot, retrying"))
        + &lines(0..6, |n| klog(30 + n * n, 9, "Tide is low"));
    check(
        [oven, radio],
        lines(0..9, |n| info(n * n, "Finished without error, retries=0 errors=0")),
        expect![[r#"
            Notice Retries [28, 31]
              “Failed to light the oven, retry 60/99”: 4 similar messages · every 1 s · 00:01:00 to 00:01:03.
            Notice Retries [1, 4]
              “No answer from the pilot, retrying”: 4 times · 00:00:00 to 00:00:09.
        "#]],
    );
}

#[test]
fn failing_http_statuses_at_info_level() {
    let shop = |bad: u32| {
        lines(0..40, |n| {
            line(n * n, "info", "Served", &format!("path=/rye status={}", if n % 8 == 3 { bad } else { 200 }))
        })
    };
    let harbour = lines(0..12, |n| {
        klog(
            n * n,
            4,
            &format!("PUT https://harbour.example/berths/{n} {} in 404 ms", if n % 3 == 1 { 502 } else { 200 }),
        )
    });
    check(
        [shop(503), harbour],
        shop(404),
        expect![[r#"
            Problem Http [4, 12, 20]
              5 of 40 HTTP requests got a server error: 503 ×5 · 00:00:09 to 00:20:25.
            Problem Http [2, 5, 8]
              4 of 12 HTTP requests got a server error: 502 ×4 · 00:00:01 to 00:01:40.
        "#]],
    );
}

#[test]
fn a_burst_of_errors_and_a_rare_one() {
    let burst = routine_lines(0..300)
        + &lines(0..12, |n| line(300, "error", &format!("Tray {n} is burnt"), ""))
        + &routine_lines(301..600);
    let rare = java(0, "info", "Office open")
        + &java(5, "error", "The logbook is wet")
        + &lines(0..8, |n| java(10 + n * n, "info", "Tide is low"));
    check(
        [burst, rare],
        routine_lines(0..300) + &line(300, "warn", "One tray is dark", "") + &routine_lines(301..600),
        expect![[r#"
            Notice Errors [130, 141]
              “Tray 0 is burnt”: 12 similar messages · at 00:05:00.
            Notice Errors [2]
              “The logbook is wet”: at 00:00:05.
        "#]],
    );
}

#[test]
fn trouble_that_lasts_is_a_problem_but_a_deprecation_is_not_however_often_it_comes() {
    let severities = |message: &str| -> Vec<_> {
        let log = routine_lines(0..100) + &lines(100..400, |n| line(n, "warn", message, "") + &info(n, "Sold a loaf"));
        summary(log).findings.iter().map(|finding| finding.severity.name()).collect()
    };
    assert_eq!(severities("Cannot reach the mill: connection refused"), ["problem"]);
    assert_eq!(severities("The tare field is deprecated; please use the metric one"), ["notice"]);
    assert_eq!(findings(&(routine_lines(0..100) + &info(100, "There are no corrupt loaves"))), "");
}

#[test]
fn trouble_has_recovered_only_if_the_same_work_succeeds() {
    let sentence = |later: &str| {
        let failures = lines(100..130, |n| line(n, "error", "Cannot connect to the flour mill", ""));
        summary(routine_lines(0..100) + &failures + &info(140, later) + &routine_lines(141..600))
            .findings
            .remove(0)
            .text
    };
    assert!(sentence("Connected to the flour mill").ends_with("00:01:40 to 00:02:09 · recovered at 00:02:20."));
    assert!(sentence("Connected to the till").ends_with("00:01:40 to 00:02:09."));
    assert!(sentence("Connecting to the flour mill").ends_with("00:01:40 to 00:02:09."));
}

#[test]
fn a_log_with_no_clear_failure_offers_three_things_at_most() {
    let noise = ["theme", "logo", "font", "banner", "jingle", "motto"].iter().zip(1..).map(|(thing, at)| {
        line(100 * at, "error", &format!("The optional {thing} was skipped"), &format!("{thing}=off"))
            + &routine_lines(100 * at + 1..100 * at + 99)
    });
    let found = summary(noise.collect::<String>() + &routine_lines(700..2000)).findings;
    assert!(found.len() <= 3 && found.iter().all(|finding| finding.severity.name() == "notice"), "{found:?}");
}

#[test]
fn a_trace_is_not_logged_as_the_ordinary_line_above_it() {
    let trace = "Traceback (most recent call last):\n  File \"/shop/oven.py\", line 4, in heat\nKeyError: 'gas'\n";
    let sentence = |level: &str, message: &str| {
        summary(lines(0..9, |n| java(n, "info", "Sold a loaf")) + &java(9, level, message) + trace)
            .findings
            .remove(0)
            .text
    };
    assert!(!sentence("info", "Using the large oven").contains("large oven"));
    assert!(sentence("error", "Cannot heat the large oven").contains("logged as “Cannot heat the large oven”"));
}

#[test]
fn a_step_done_twice_is_found_when_a_field_names_its_object() {
    let create = |n: u32, crate_id: u32| line(n, "info", "label created", &format!("crate=ab{crate_id:06}"));
    let log = lines(0..30, |n| create(n, n)) + &create(30, 7);
    assert_eq!(summary(log).findings[0].evidence, [8, 31]);
}

#[test]
fn a_long_silence_in_a_busy_log() {
    let crates = |seconds: std::ops::Range<u32>| lines(seconds, |n| klog(n, 3, &format!("Crate {n} is aboard")));
    let nightly = lines(0..4, |n| routine_lines(1000 * n..1000 * n + 100));
    check(
        [routine_lines(0..100) + &routine_lines(700..800), crates(0..40) + &crates(100..140)],
        nightly,
        expect![[r#"
            Notice Silence [44, 45]
              Nothing is logged for 10 min 1 s from 00:01:39: after “Wiped shelf 4” · the next longest gap is 5 s.
            Notice Silence [40, 41]
              Nothing is logged for 1 min 1 s from 00:00:39: after “Crate 39 is aboard” · the next longest gap is 1 s.
        "#]],
    );
}

#[test]
fn first_evidence_is_not_buried_in_a_fold() {
    let mut page = Page::open(lines(0..40, |n| {
        line(n, "info", "Served", &format!("status={}", if n % 8 == 3 { 503 } else { 200 }))
    }));
    assert_eq!(
        page.rows().iter().map(|row| (row.key.line, row.end)).collect::<Vec<_>>(),
        [(1, 1), (2, 2), (3, 3), (4, 4), (5, 39), (40, 40)]
    );
}

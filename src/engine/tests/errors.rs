//! Errors are grouped by root cause, and what a sentence says of a group can be checked against the lines.

use expect_test::expect;
use logpleat_model::{Level, format};
use proptest::prelude::*;

use super::{
    logs::{java, line, lines},
    properties::seeded,
    read, summary,
};

/// Each group as `count × title | frame`.
fn groups(log: &str) -> String {
    let describe = |group: &logpleat_model::report::ErrorGroup| {
        format!("{} × {} | {}\n", group.count, group.title, group.frame.as_deref().unwrap_or("no frame"))
    };
    summary(log).errors.iter().map(describe).collect()
}

/// A log in which `trace` comes twice from the function `bake`, with other values, and once from `slice`.
fn three_traces(trace: &str) -> String {
    let record = |(second, function): (u32, &str)| {
        let trace = trace.replace("FUNCTION", function).replace("VALUE", &(second + 40).to_string());
        java(second, "info", "Order taken") + &java(second, "error", "Order failed") + &trace
    };
    [(1, "bake"), (2, "slice"), (3, "bake")].map(record).concat()
}

#[test]
fn traces_are_grouped_by_innermost_cause_and_the_programs_own_frame_in_each_language() {
    let traces = [
        "java.lang.RuntimeException: wrapped\n\tat shop.Main.run(Main.java:5)\nCaused by: java.lang.NullPointerException: tray VALUE\n\tat java.base/java.util.Objects.requireNonNull(Objects.java:208)\n\tat shop.Oven.FUNCTION(Oven.java:12)\n\t... 1 more\n",
        "Traceback (most recent call last):\n  File \"/srv/oven.py\", line 3, in FUNCTION\n    get(tray)\n  File \"/venv/site-packages/trays/api.py\", line 9, in get\n    raise KeyError(tray)\nKeyError: VALUE\n",
        "TypeError: tray VALUE is not a function\n    at get (/srv/node_modules/trays/index.js:3:9)\n    at FUNCTION (/srv/oven.js:7:1)\n",
        "System.InvalidOperationException: No heat\n ---> System.IO.IOException: Valve VALUE is stuck\n   at System.IO.File.Open(String path)\n   at Shop.Oven.FUNCTION() in /srv/Oven.cs:line 7\n   --- End of inner exception stack trace ---\n",
        "panic: tray VALUE is missing\n\ngoroutine 1 [running]:\nruntime.gopanic(0x1)\n\t/usr/local/go/src/runtime/panic.go:7 +0x1d\nmain.FUNCTION(0xc000010000)\n\t/srv/oven.go:12 +0x1d\n",
        "thread 'main' panicked at src/oven.rs:2:5:\ntray VALUE is missing\nstack backtrace:\n   0: core::panicking::panic_fmt\n   1: shop::FUNCTION\n",
        "/srv/gems/trays-1.0/lib/trays.rb:3:in `fetch': tray VALUE is missing (KeyError)\n\tfrom /srv/oven.rb:7:in `FUNCTION'\n",
        "RuntimeException: tray VALUE is missing in /srv/vendor/trays/Rack.php:3\nStack trace:\n#0 /srv/vendor/trays/Rack.php(9): get()\n#1 /srv/Oven.php(7): FUNCTION()\n#2 {main}\n",
    ];
    let with_frames = |trace: &&str| {
        groups(&three_traces(trace))
            .split_inclusive('\n')
            .filter(|group| !group.contains("no frame"))
            .collect::<String>()
    };
    expect![[r#"
        2 × java.lang.NullPointerException: tray 41 | at shop.Oven.bake(Oven.java:12)
        1 × java.lang.NullPointerException: tray 42 | at shop.Oven.slice(Oven.java:12)
        2 × KeyError: 41 | File "/srv/oven.py", line 3, in bake
        1 × KeyError: 42 | File "/srv/oven.py", line 3, in slice
        2 × TypeError: tray 41 is not a function | at bake (/srv/oven.js:7:1)
        1 × TypeError: tray 42 is not a function | at slice (/srv/oven.js:7:1)
        2 × System.IO.IOException: Valve 41 is stuck | at Shop.Oven.bake() in /srv/Oven.cs:line 7
        1 × System.IO.IOException: Valve 42 is stuck | at Shop.Oven.slice() in /srv/Oven.cs:line 7
        2 × panic: tray 41 is missing | main.bake(0xc000010000)
        1 × panic: tray 42 is missing | main.slice(0xc000010000)
        2 × tray 41 is missing | 1: shop::bake
        1 × tray 42 is missing | 1: shop::slice
        2 × /srv/gems/trays-1.0/lib/trays.rb:3:in `fetch': tray 41 is missing (KeyError) | from /srv/oven.rb:7:in `bake'
        1 × /srv/gems/trays-1.0/lib/trays.rb:3:in `fetch': tray 42 is missing (KeyError) | from /srv/oven.rb:7:in `slice'
        2 × RuntimeException: tray 41 is missing in /srv/vendor/trays/Rack.php:3 | #1 /srv/Oven.php(7): bake()
        1 × RuntimeException: tray 42 is missing in /srv/vendor/trays/Rack.php:3 | #1 /srv/Oven.php(7): slice()
    "#]].assert_eq(&traces.iter().map(with_frames).collect::<String>());
}

#[test]
fn errors_with_no_trace_are_grouped_by_pattern_and_by_the_last_cause_in_their_error_field() {
    let causes =
        ["dial 10.0.0.1: connection refused", "load tray 2: disk is full", "dial 10.0.0.3: connection refused"];
    let log = lines(0..3, |n| line(n, "error", "Sync failed", &format!("err=\"{}\"", causes[n as usize])))
        + &lines(3..5, |n| line(n, "error", &format!("Tray {n} is burnt"), ""));
    expect![[r#"
        2 × Sync failed err=dial 10.0.0.1: connection refused | no frame
        2 × Tray 3 is burnt | no frame
        1 × Sync failed err=load tray 2: disk is full | no frame
    "#]]
    .assert_eq(&groups(&log));
}

#[test]
fn a_report_under_a_bare_header_is_titled_by_its_telling_line() {
    let report =
        "\n*****\nSHOP DID NOT START\n*****\n\nThe till on port 80 failed to start, because the port is taken.\n\n";
    let log = java(0, "info", "Opening") + &java(1, "error", "") + report + &java(1, "info", "Closing");
    assert_eq!(groups(&log), "1 × The till on port 80 failed to start, because the port is taken. | no frame\n");
}

#[test]
fn a_request_logged_as_an_error_and_an_order_to_stop_are_no_errors() {
    let log = line(0, "error", "handled request", "method=GET uri=/rye status=404")
        + &line(1, "error", "Worker 7 exited with code 143", "");
    assert_eq!((groups(&log).as_str(), summary(&log).findings.len()), ("", 0));
}

#[test]
fn code_that_would_print_an_error_is_no_error() {
    assert_eq!(groups("Error: tray 7 is burnt\n"), "1 × Error: tray 7 is burnt | no frame\n");
    assert_eq!(groups("Error: \"tray %d is burnt\" % tray\n"), "");
}

#[test]
fn a_query_shows_or_hides_one_group() {
    let log = read(three_traces("java.io.IOException: tray VALUE\n\tat shop.Oven.FUNCTION(Oven.java:12)\n"));
    let errors = |query: &str| -> Vec<u32> {
        log.find(query)
            .unwrap()
            .map(Result::unwrap)
            .filter(|line| line.level == Some(Level::Error))
            .map(|line| line.line)
            .collect()
    };
    assert_eq!((errors("$error=2"), errors("-$error=2")), (vec![2, 10], vec![6]));
}

#[test]
fn one_error_on_many_routes_is_one_finding() {
    let findings = summary(include_str!("../../../public/examples/service-turns-bad.log")).findings;
    let timeouts: Vec<_> = findings.iter().filter(|finding| finding.text.contains("timed out")).collect();
    assert!(timeouts.len() == 1 && timeouts[0].text.contains("151 similar messages"), "{findings:?}");
}

#[test]
fn traces_that_differ_only_in_the_file_of_their_own_frame_are_two_errors() {
    let fail = |n: u32| {
        let file = if n < 2 { "cart" } else { "user" };
        java(n, "error", "TypeError: loaf is undefined") + &format!("    at /shop/routes/{file}.js:2:46\n")
    };
    assert_eq!(Vec::from_iter(summary(lines(0..5, fail)).errors.iter().map(|group| group.count)), [3, 2]);
}

const ERRORS: [&str; 3] = ["Gas valve failed to open", "Cannot reach the mill", "The scale is broken"];

proptest! {
    #![proptest_config(seeded())]

    /// A record is a pause in seconds and a message. Numbers past the errors are ordinary messages.
    #[test]
    fn what_a_sentence_says_of_an_error_is_true_of_its_lines(records in prop::collection::vec((1..40_u32, 0..12_usize), 20..150), calm_end in 0..60_usize, calm_pause in prop::sample::select(vec![0_u32, 9])) {
        let mut now = 0;
        let records: Vec<(u32, usize)> = records.into_iter().chain(vec![(calm_pause, 11); calm_end]).map(|(pause, what)| { now += pause; (now, what) }).collect();
        let write = |&(second, what): &(u32, usize)| ERRORS.get(what).map_or_else(|| line(second, "info", &format!("Wiped shelf {what}"), ""), |error| line(second, "error", error, ""));
        let (start, end) = (records[0].0, now);
        let clock = |seconds: u32| format::clock(i64::from(seconds) * 1000);
        let findings = summary(records.iter().map(write).collect::<String>()).findings;
        for (what, error) in ERRORS.iter().enumerate() {
            let times: Vec<u32> = records.iter().filter(|record| record.1 == what).map(|record| record.0).collect();
            let Some(finding) = findings.iter().find(|finding| finding.text.starts_with(&format!("“{error}”:"))) else { continue };
            let (text, first, last) = (&finding.text, times[0], times[times.len() - 1]);
            let count = match times.len() { 1 => "at".to_owned(), 2 => "twice ·".to_owned(), count => format!("{count} times ·") };
            prop_assert!(text.contains(&format!(": {count} ")), "{text}");
            let periods = [format!("at {}", clock(first)), format!("{} to {}", clock(first), clock(last)), format!("{} to the end", clock(first))];
            prop_assert!(periods[usize::from(first < last)..].iter().any(|period| text.contains(period)), "{text}");
            let lines_after = records.iter().rev().take_while(|record| record.1 != what).count();
            let is_late = (end - last) * 20 <= end - start && lines_after * 10 <= records.len();
            prop_assert!(!text.contains("to the end") || is_late, "{text}");
            prop_assert!(!text.contains("ends there") || end - last <= 10, "{text}");
            let others_after = records.iter().rev().take_while(|record| record.1 >= ERRORS.len()).count();
            prop_assert!(!text.contains("ends there") || others_after <= 3, "{text}");
        }
    }
}

#[test]
fn an_error_comes_so_many_times_only_if_all_its_records_say_the_same() {
    let sentence = |count: u32, other_tray_at: Option<u32>| {
        let tray = |n: u32| if other_tray_at == Some(n) { 8 } else { 7 };
        let calm = lines(0..20, |n| line(n, "info", &format!("Wiped shelf {n}"), ""));
        let errors = lines(0..count, |n| line(20 + n, "error", &format!("Cannot load tray {}", tray(n)), ""));
        summary(calm + &errors).findings.remove(0).text
    };
    // The larger group is too large to be read again.
    for (count, written) in [(500, "500"), (31_000, "31,000")] {
        let says = |other_tray_at: Option<u32>, words: &str| {
            let text = sentence(count, other_tray_at);
            assert!(text.contains(&format!(": {written} {words} ·")), "{text}");
        };
        says(None, "times");
        says(Some(count - 100), "similar messages");
    }
}

#[test]
fn an_error_that_a_third_of_the_lines_follow_does_not_last_to_the_end() {
    let hourly = lines(0..20, |n| line(n * 3600, "error", "Cannot reach the mill", ""));
    let is_ongoing = |calm_lines: u32| {
        let calm = lines(0..calm_lines, |n| line(19 * 3600 + n, "info", &format!("Wiped shelf {n}"), ""));
        read(hourly.clone() + &calm).overview().errors[0].is_ongoing
    };
    assert_eq!((is_ongoing(1), is_ongoing(10)), (true, false));
}

#[test]
fn a_few_times_do_not_make_an_error_last_to_the_end() {
    let run = |hour: u32| {
        let (errors, rest) = ("error: no gas\n".repeat(3), "wiping a shelf\n".repeat(300));
        format!("Start oven at 2024-03-01 {hour}:00:00\n{errors}{rest}")
    };
    let log = read(run(10) + &run(11) + &run(12));
    let group = &log.overview().errors[0];
    assert_eq!((log.index.columns.total().timed_lines, group.count, group.is_ongoing), (3, 9, false));
}

#[test]
fn an_exception_with_a_message_is_the_cause_before_a_bare_name() {
    let log = super::logs::java(0, "error", "Exception")
        + "java.lang.IllegalStateException: no gas\n\tat shop.Oven.light(Oven.java:3)\n";
    assert_eq!(super::summary(log).errors[0].title, "java.lang.IllegalStateException: no gas");
}

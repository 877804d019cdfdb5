//! Episodes of trouble in logs that mark none, and their titles.

use expect_test::expect;

use super::{
    chapters::{SET_UP, chapters, sales, say},
    logs::{self, java, lines},
    read,
};

#[test]
fn trouble_that_sets_in_is_an_episode() {
    expect![[r#"
        46-76 Oven is cold
    "#]]
    .assert_eq(&chapters(&logs::oven()));
}

#[test]
fn a_log_that_runs_newest_first_has_episodes() {
    let log = sales(0, 80) + &lines(80..200, |n| java(n, "error", "Cannot reach the mill: connection refused"));
    let sections = read(log.lines().rev().map(|line| format!("{line}\n")).collect::<String>()).summary().sections;
    assert_eq!(sections.first().map(|section| (section.start, section.end)), Some((1, 120)));
}

#[test]
fn one_error_on_many_routes_is_one_episode() {
    let outline = chapters(include_str!("../../../public/examples/service-turns-bad.log"));
    assert!(outline.matches("timed out").count() == 1 && outline.contains(" 643-"), "{outline}");
}

#[test]
fn requests_name_a_chapter_only_if_they_fail() {
    let request = |n: u32| {
        let is_bad = (2400..2700).contains(&n) && n % 10 < 7;
        let (route, status) = if is_bad { ("cart", 502) } else { (["cart", "rye", "me"][n as usize % 3], 200) };
        format!(
            "10.0.0.1 - - [01/Mar/2024:10:{:02}:{:02} +0000] \"GET /{route} HTTP/1.1\" {status} 9\n",
            n / 70,
            n % 70 * 6 / 7
        )
    };
    let sections = read((0..4000).map(request).collect::<String>()).overview().sections;
    assert_eq!(sections.iter().map(|section| &section.title).collect::<Vec<_>>(), ["GET /cart 502"]);
}

#[test]
fn an_episode_begins_where_its_message_keeps_coming() {
    let fail = |n: u32| java(n, "error", "Cannot reach the mill: connection refused");
    let log = sales(0, 100) + &fail(100) + &sales(101, 240) + &lines(341..600, fail);
    assert!(chapters(&log).ends_with("342-600 Cannot reach the mill: connection refused\n"), "{}", chapters(&log));
}

#[test]
fn errors_that_come_together_are_one_episode() {
    let round = |n: u32| {
        let fails = |message| java(n, "error", message);
        fails("Cannot reach the mill")
            + &say(n, &["Door shut", "Till open", "Van out"])
            + &fails("Order was not delivered")
    };
    let outline = chapters(&(sales(0, 80) + &lines(80..140, round)));
    assert_eq!(outline.matches("Cannot reach").count() + outline.matches("not delivered").count(), 1, "{outline}");
}

#[test]
fn a_list_of_warnings_is_no_episode() {
    let warnings = lines(0..30, |n| java(1, "warn", &format!("The setting heat{n} is deprecated")));
    assert!(!chapters(&(say(0, &SET_UP) + &warnings + &sales(3, 60))).contains("deprecated"));
}

#[test]
fn work_that_resumes_after_trouble_is_a_chapter() {
    let log = sales(0, 80) + &lines(80..140, |n| java(n, "error", "Cannot reach the mill")) + &sales(140, 80);
    assert!(
        chapters(&log).ends_with("81-140 Cannot reach the mill\n141-220 From “Sold loaf 140”\n"),
        "{}",
        chapters(&log)
    );
}

#[test]
fn a_failure_names_no_stretch_in_which_others_outnumber_it() {
    let fail = |message: &'static str| move |n: u32| java(n, "error", message);
    let round = |n: u32| lines(n..n + 9, fail("Order was not delivered")) + &fail("Cannot reach the mill")(n + 9);
    let log = sales(0, 80) + &lines(80..83, fail("Cannot reach the mill")) + &lines(0..8, |n| round(83 + 10 * n));
    let sections = read(log).overview().sections;
    assert!(sections.iter().any(|section| section.title == "Order was not delivered"), "{sections:?}");
    assert!(sections.iter().all(|section| !section.title.contains("mill") || section.lines() < 10), "{sections:?}");
}

#[test]
fn a_title_keeps_the_reason_at_the_end_of_a_long_message() {
    let message = "Order sync went wrong for the northern shop: while reading the list of all the open orders for rye, spelt and barley \
         loaves that are due before noon on the day after tomorrow: access denied";
    let outline = chapters(&(sales(0, 80) + &lines(80..140, |n| java(n, "error", message))));
    assert!(outline.ends_with("81-140 Order sync went wrong for the … access denied\n"), "{outline}");
}

#[test]
fn a_storm_goes_on_past_a_brief_episode() {
    let storm = |from: u32| lines(from..from + 80, |n| java(n, "error", "Cannot reach the mill"));
    let brief = lines(140..148, |n| java(n, "error", "The till is jammed"));
    expect![[r#"
        61-228 Cannot reach the mill
          141-148 The till is jammed
    "#]]
    .assert_eq(&chapters(&(sales(0, 60) + &storm(60) + &brief + &storm(148))));
}

#[test]
fn a_title_leaves_out_the_part_of_a_message_that_changes() {
    let failure = |n: u32| {
        format!(
            "{}java.io.IOException: tray {n} is not in the store\n\tat shop.Store.take(Store.java:7)\n",
            java(n, "error", "Order failed")
        )
    };
    expect![[r#"
        61-120 IOException: tray … is not in the store
    "#]]
    .assert_eq(&chapters(&(sales(0, 60) + &lines(60..80, failure))));
}

#[test]
fn an_episode_holds_the_errors_that_are_printed_under_its_last_record() {
    let storm = lines(80..140, |n| java(n, "error", "Cannot reach the mill"));
    let report = "\n\n\nProcess Baker-1:\nTraceback (most recent call last):\n  File \"oven.py\", line 3, in bake\n    \
                  order()\nOSError: no route to the mill\n";
    let outline = chapters(&(sales(0, 80) + &storm + report + &sales(140, 80)));
    assert!(outline.starts_with("81-148 Cannot reach the mill\n"), "{outline}");
}

#[test]
fn a_storm_that_returns_long_after_work_has_resumed_is_another_episode() {
    let storm = |from: u32| lines(from..from + 60, |n| java(n, "error", "Cannot reach the mill"));
    let outline = chapters(&(sales(0, 80) + &storm(80) + &sales(140, 80) + &storm(3000)));
    assert!(outline.starts_with("81-140 Cannot") && outline.ends_with("221-280 Cannot reach the mill\n"), "{outline}");
}

#[test]
fn a_warning_that_goes_on_through_the_log_names_no_small_part_of_it() {
    let warning = |n: u32| java(n, "warn", "The setting heat is deprecated");
    let storm = lines(120..200, |n| java(n, "error", "Cannot reach the mill"));
    let outline = chapters(&(sales(0, 80) + &lines(80..120, warning) + &storm + &lines(200..400, warning)));
    assert!(!outline.contains("81-120 The setting") && outline.contains("121-200 Cannot reach"), "{outline}");
}

#[test]
fn a_title_does_not_repeat_an_error_that_is_also_an_object() {
    let record = |n: u32, level: &str, rest: &str| {
        format!("{{\"time\":\"2024-03-01T10:{:02}:{:02}Z\",\"level\":\"{level}\",{rest}}}\n", n / 60, n % 60)
    };
    let failure = r#""message":"Cannot reach the mill","error":{"message":"Cannot reach the mill","type":"Refused"}"#;
    let log = lines(0..80, |n| record(n, "info", r#""message":"Sold a loaf""#))
        + &lines(80..140, |n| record(n, "error", failure));
    assert_eq!(chapters(&log), "81-140 Cannot reach the mill\n");
}

#[test]
fn an_episode_begins_at_its_message_and_counts_it_if_most_lines_are_others() {
    let round = |n: u32| {
        say(5 * n, &["Dialling the mill", "Waiting for flour"]) + &java(5 * n, "error", "Cannot reach the mill")
    };
    assert_eq!(chapters(&(sales(0, 80) + &lines(20..50, round))), "83-170 30× Cannot reach the mill\n");
}

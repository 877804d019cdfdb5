//! The log as text of a given length.

use expect_test::expect;
use logpleat_model::{ExportForm, ShareScope, View};
use proptest::prelude::*;

use super::{
    logs::{self, line, lines},
    properties::{any_log, seeded},
    read,
    sharing::request_form,
};
use crate::ShareError;

fn text(log: impl AsRef<[u8]>, view: View, max_chars: usize) -> Result<String, ShareError> {
    let scope = if view.is_filtered() { ShareScope::Filtered } else { ShareScope::Folded };
    read(log).export(request_form(ExportForm::Text(scope, max_chars), view)).map(|output| output.text)
}

#[test]
fn the_text_has_the_findings_the_outline_and_the_folded_log() {
    expect![[r#"
        Log oven.log: 76 lines · 5 min 55 s (00:00:00 to 00:05:55 UTC) · 1 error · 30 warnings

        What stands out
        - Problem: “Oven is cold”: 30 times · every 5 s · 00:03:30 to the end · in place of “Checking the crust”. (lines 47, 45, 46, 76)

        Outline
        - 46-76 Oven is cold  (31 lines, 1 error, 30 warnings, 2 min 30 s)

        1: time=2024-03-01T00:00:00Z level=info msg="Lighting"
        2: time=2024-03-01T00:00:01Z level=info msg="Reading recipes"
        3: time=2024-03-01T00:00:02Z level=info msg="Weighing flour"
        4: time=2024-03-01T00:00:03Z level=info msg="Greasing trays"
        5: time=2024-03-01T00:00:04Z level=info msg="Opening the shop"
        6: time=2024-03-01T00:00:10Z level=info msg="Checking the crust"
        7: time=2024-03-01T00:00:10Z level=info msg="Crust is 1 mm"
        [lines 8 to 44: 19 like line 6 every 10 s, 18 like line 7 every 10 s, over 3 min]
        45: time=2024-03-01T00:03:20Z level=info msg="Crust is 20 mm"
        46: time=2024-03-01T00:03:25Z level=error msg="Gas valve closed" valve=3
        47: time=2024-03-01T00:03:30Z level=warn msg="Oven is cold"
        [lines 48 to 75: 28 like line 47 every 5 s, over 2 min 15 s]
        76: time=2024-03-01T00:05:55Z level=warn msg="Oven is cold"
    "#]].assert_eq(&text(logs::oven(), View::default(), 4000).unwrap());
}

#[test]
fn a_small_budget_goes_to_the_cause_whole() {
    let cause = format!("Cannot light the oven: {}no gas", "the valve said that ".repeat(15));
    let chatter = |range| lines(range, |n| line(n, "info", &format!("{} is ready", "ab".repeat(n as usize + 1)), ""));
    let text =
        text(chatter(0..200) + &line(200, "fatal", &cause, "") + &chatter(201..300), View::default(), 3000).unwrap();
    assert!(text.lines().any(|line| line.starts_with("201: ") && line.contains(&cause)), "{text}");
}

#[test]
fn lines_that_were_asked_for_come_in_order_and_the_rest_is_named() {
    let mut view = View::default();
    view.filter.queries.push("crust".to_owned());
    view.filter.lines = Some((10, 60));
    expect![[r#"
        Log oven.log: 76 lines · 5 min 55 s (00:00:00 to 00:05:55 UTC) · 1 error · 30 warnings

        [lines 1 to 9: left out]
        10: time=2024-03-01T00:00:30Z level=info msg="Checking the crust"
        11: time=2024-03-01T00:00:30Z level=info msg="Crust is 3 mm"
        12: time=2024-03-01T00:00:40Z level=info msg="Checking the crust"
        13: time=2024-03-01T00:00:40Z level=info msg="Crust is 4 mm"
        [lines 14 to 76: left out, 1 error, 30 warnings, 32 that were asked for]
    "#]]
    .assert_eq(&text(logs::oven(), view, 500).unwrap());
}

#[test]
fn a_budget_without_room_for_a_line_is_refused() {
    assert!(matches!(text(logs::oven(), View::default(), 50), Err(ShareError::TextTooShort { max_chars: 50 })));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_text_fits_and_each_line_is_given_or_in_a_named_gap(bytes in any_log(), max_chars in 1000..6000_usize) {
        let (log, text) = (read(&bytes), text(&bytes, View::default(), max_chars).unwrap());
        prop_assert!(text.chars().count() <= max_chars);
        prop_assert!(!text.contains(|sign: char| sign.is_control() && sign != '\n'));
        let mut next = 1;
        for line in text.lines() {
            if let Some([number]) = groups!(line, r"^ *(\d+): ") {
                prop_assert_eq!(number.parse(), Ok(next));
                next = log.index.columns.last_joined(next) + 1;
            } else if let Some([start, end]) = groups!(line, r"^\[lines? (\d+)(?: to (\d+))?: ") {
                prop_assert_eq!(start.parse(), Ok(next));
                next = end.parse().unwrap_or(next) + 1;
            }
        }
        prop_assert_eq!(next, log.summary().lines + 1);
    }
}

use expect_test::{Expect, expect};

use super::{
    Page,
    logs::{self, line, lines},
    read, summary,
};

fn check_spans(log: &str, expected: Expect) {
    let describe = |span: &logpleat_model::report::Span| {
        let (seconds, open) = (span.seconds.unwrap_or(f64::NAN), if span.open { " open" } else { "" });
        format!("{}: {} {}-{} {seconds} s{open}\n", span.lane, span.label, span.start, span.end)
    };
    expected.assert_eq(&summary(log).spans.iter().map(describe).collect::<String>());
}

fn order(second: u32, name: &str, phase: &str) -> String {
    line(second, "info", "Working", &format!("name={name} phase={phase}"))
}

#[test]
fn each_object_gets_a_lane_and_only_an_unfinished_one_is_open() {
    let steps = [("a", "Mixing"), ("b", "Mixing"), ("a", "Baking"), ("b", "Baking"), ("a", "Done"), ("b", "Baking")];
    let log = lines(0..6, |n| order(n * 10, steps[n as usize].0, steps[n as usize].1));
    check_spans(
        &log,
        expect![[r#"
        a: Mixing 1-2 20 s
        a: Baking 3-4 20 s
        a: Done 5-5 0 s
        b: Mixing 2-3 20 s
        b: Baking 4-6 20 s open
    "#]],
    );
}

#[test]
fn a_field_that_flaps_is_no_phase() {
    let log = lines(0..40, |n| line(n, "info", "Door", &format!("state={}", ["open", "shut"][n as usize % 2])));
    assert_eq!(summary(log).spans, []);
}

#[test]
fn steady_stretches_are_phases_when_nothing_names_any() {
    check_spans(
        &logs::oven(),
        expect![[r#"
        Phases: Beginning 1-5 10 s
        Phases: Checking the crust 6-45 200 s
        Phases: Oven is cold 47-76 145 s open
    "#]],
    );
}

#[test]
fn a_short_phase_keeps_a_readable_width_beside_a_long_one() {
    let log = order(0, "a", "Mixing") + &order(1, "a", "Proving") + &order(64_800, "a", "Proving");
    let timeline = read(log).overview().timeline.unwrap();
    let mixing = &timeline.lanes[0].bars[0];
    assert!(timeline.chart.kind == logpleat_model::AxisKind::Fitted && mixing.right - mixing.left > 0.1);
}

#[test]
fn times_that_run_backwards_stay_as_written() {
    let log = read(line(9, "info", "late", "") + &line(2, "info", "early", ""));
    let times: Vec<_> = log.lines().map(|line| line.unwrap().time.unwrap()).collect();
    assert_eq!(times, ["2024-03-01T00:00:09Z", "2024-03-01T00:00:02Z"]);
}

#[test]
fn failed_tests_start_open_and_passed_ones_closed() {
    Page::open(logs::SPECS).check(expect![[r#"
        + 1-8 # bakes (passed)
        - 9-14 # cools (failed)
          - 9-12 # [It] cools
            - 10-12 # STEP: waiting
              11 fan is on
              12 still hot
          13 • Failure [5.0 seconds]
          14 ------------------------------
    "#]]);
    check_spans(
        logs::SPECS,
        expect![[r#"
        Tests: bakes 1-8 2 s
        Tests: cools 9-14 5 s
        Parts: [It] bakes 3-6 2 s
        Parts: [It] cools 9-12 5 s
    "#]],
    );
}

#[test]
fn a_page_around_a_quoted_log_is_folded_unless_it_is_alarming() {
    let quoted = ["mix", "prove", "shape", "score", "bake", "cool", "slice", "wrap"];
    let quoted = lines(0..8, |n| format!("> {}", line(n, "info", quoted[n as usize], "")));
    Page::open(format!("Home\nBugs\nAttachment\n{quoted}panic: burnt\n\nmain.bake()\n")).check(expect![[r#"
        + 1-3 # Text before the log
        4 mix
        5 prove
        6 shape
        7 score
        8 bake
        9 cool
        10 slice
        11 wrap
        - 12-14 # Text after the log
          12 panic: burnt
          13
          14 main.bake()
    "#]]);
}

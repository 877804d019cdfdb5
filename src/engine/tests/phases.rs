//! Phases, operations and their spans on the timeline.

use expect_test::{Expect, expect};

use super::{
    Page,
    logs::{self, java, klog, line, lines},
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
fn a_stretch_that_would_crush_the_rest_is_cut_by_a_break() {
    let timeline = |last: u32| {
        let log = order(0, "a", "Mixing") + &order(1, "a", "Proving") + &order(last, "a", "Proving");
        read(log).overview().timeline.unwrap()
    };
    let long = timeline(64_800);
    let (mixing, breaks) = (&long.lanes[0].bars[0], &long.chart.axis.breaks);
    assert!(mixing.right - mixing.left > 0.1);
    assert_eq!(breaks.iter().map(|(from, to)| to - from).collect::<Vec<_>>(), [64_799_000]);
    assert_eq!(timeline(3).chart.axis.breaks, []);
    // A short start with no bar is no reason to cut the work.
    let busy =
        lines(0..30, |_| line(0, "info", "Lighting", "")) + &lines(1..400, |n| line(8 * n, "info", "Stirring", ""));
    assert_eq!(read(busy).overview().timeline.unwrap().chart.axis.breaks, []);
}

#[test]
fn an_operation_takes_the_time_that_its_end_states() {
    let tray = |n: u32| {
        line(20 * n, "info", &format!("Baking tray t-{n}"), "")
            + &line(20 * n + 9, "info", &format!("Baked tray t-{n} in 2.5 s"), "")
    };
    assert_eq!(summary(lines(0..3, tray)).spans.iter().map(|span| span.seconds).collect::<Vec<_>>(), [Some(2.5); 3]);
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
fn text_around_a_log_starts_closed_unless_it_mentions_a_failure() {
    let quoted = ["mix", "prove", "shape", "score", "bake", "cool", "slice", "wrap"];
    let quoted = lines(0..8, |n| format!("> {}", line(n, "info", quoted[n as usize], "")));
    Page::open(format!("Home\nBugs\nAttachment\n{quoted}The bake failed.\n\nAny ideas?\n")).check(expect![[r#"
        + 1-3 # Other text at the start
        4 mix
        5 prove
        6 shape
        7 score
        8 bake
        9 cool
        10 slice
        11 wrap
        - 12-14 # Other text at the end
          12 The bake failed.
          13
          14 Any ideas?
    "#]]);
    // A crash is the log's own.
    assert_eq!(read(format!("{quoted}panic: burnt\n\nmain.bake()\n")).overview().sections, []);
}

#[test]
fn beginnings_and_ends_pair_by_their_key_and_may_overlap() {
    let steps = [
        "Baking tray t-1",
        "Baking tray t-2",
        "Tray t-2 baked",
        "Tray t-1 baked",
        "Baking tray t-3",
        "Baking tray t-4",
        "Failed to bake tray t-4",
        "Sweeping",
    ];
    check_spans(
        &lines(0..8, |n| line(n, "info", steps[n as usize], "")),
        expect![[r#"
            Baking tray: Baking tray t-1 1-4 3 s
            Baking tray: Baking tray t-2 2-3 1 s
            Baking tray: Baking tray t-4 6-7 1 s
        "#]],
    );
    let steps = [
        "Waiting for the tug to moor",
        "Waiting for the ferry to moor",
        "Waiting for the barge to moor",
        "The ferry is moored",
        "The barge is moored",
        "The tug is moored",
    ];
    check_spans(
        &lines(0..6, |n| java(n * n, "info", steps[n as usize])),
        expect![[r#"
            Waiting for: Waiting for the tug to moor 1-6 25 s
            Waiting for: Waiting for the ferry to moor 2-4 8 s
            Waiting for: Waiting for the barge to moor 3-5 12 s
        "#]],
    );
}

#[test]
fn messages_that_only_look_like_beginnings_and_ends_make_no_spans() {
    let steps =
        ["Starting mixer", "Started oven 2", "Starting till", "Finished sweeping", "Loading tray 4", "Loaded tray 9"];
    assert_eq!(summary(lines(0..6, |n| line(n, "info", steps[n as usize], ""))).spans, []);
}

#[test]
fn an_end_belongs_to_the_latest_beginning_unless_that_only_goes_on_waiting() {
    let lines_of = |steps: [&str; 3]| {
        let log = lines(0..9, |n| line(5 * n, "info", &steps[n as usize % 3].replace('#', &(n / 3).to_string()), ""));
        Vec::from_iter(summary(log).spans.iter().map(|span| (span.start, span.end)))
    };
    assert_eq!(lines_of(["Baking tray t-#", "Baking tray t-#", "Tray t-# baked"]), [(2, 3), (5, 6), (8, 9)]);
    let waiting = "Waiting for ship-# to moor";
    assert_eq!(lines_of([waiting, waiting, "Finished waiting for ship-# to moor"]), [(1, 3), (4, 6), (7, 9)]);
}

#[test]
fn a_pass_may_have_any_of_several_closers() {
    let separator = "-".repeat(20);
    let pass = |n: u32| {
        let work =
            klog(10 * n, 11, &separator) + &klog(10 * n, 40, "Counting crates") + &klog(10 * n, 41, "Weighing crates");
        work + &if n % 3 == 1 {
            klog(10 * n + 4, 17, "Error: a crate is wet") + &klog(10 * n + 4, 18, &separator)
        } else {
            klog(10 * n + 2, 14, "All dry") + &klog(10 * n + 2, 15, &separator)
        }
    };
    check_spans(
        &lines(0..5, pass),
        expect![[r#"
        Passes: Pass 1 1-5 2 s
        Passes: Pass 2 6-10 4 s
        Passes: Pass 3 11-15 2 s
        Passes: Pass 4 16-20 2 s
        Passes: Pass 5 21-25 4 s
    "#]],
    );
    let pass = |n: u32| {
        line(10 * n, "info", "Begin the morning batch", "")
            + &line(10 * n, "info", "Flour", "")
            + &line(10 * n, "info", "Water", "")
            + &line(10 * n, "info", "Salt", "")
            + &line(
                10 * n + 3,
                "info",
                ["Batch done, shelves are full again", "Batch aborted, someone left the door open"][n as usize % 2],
                "",
            )
    };
    assert_eq!(summary(lines(0..6, pass)).spans.iter().filter(|span| span.seconds == Some(3.0)).count(), 6);
}

#[test]
fn a_box_around_a_message_is_no_pass() {
    let boxed =
        |n: u32| klog(n, 11, &"=".repeat(20)) + &klog(n, 12, &format!("Crate {n}")) + &klog(n, 13, &"=".repeat(20));
    assert_eq!(summary(lines(0..6, boxed)).spans, []);
}

#[test]
fn from_a_to_b_messages_give_each_object_a_lane() {
    let steps = [
        "ship-1 went from Anchored to Towed",
        "ship-2 went from Anchored to Towed",
        "ship-1 went from Towed to Moored",
        "ship-2 went from Towed to Failed",
    ];
    check_spans(
        &lines(0..4, |n| java(n * 10, "info", steps[n as usize])),
        expect![[r#"
        ship-1: Towed 1-2 20 s
        ship-1: Moored 3-3 10 s open
        ship-2: Towed 2-3 20 s
        ship-2: Failed 4-4 0 s
    "#]],
    );
    let steps = ["dough: flat -> rising", "dough: rising -> ready", "Sweeping"];
    check_spans(
        &lines(0..3, |n| line(n * 10, "info", steps[n as usize], "")),
        expect![[r#"
        dough: rising 1-1 10 s
        dough: ready 2-2 10 s open
    "#]],
    );
    assert_eq!(
        summary(lines(0..3, |n| line(
            n,
            "info",
            ["Carried from cellar to shop", "Carried from van to attic"][n as usize % 2],
            ""
        )))
        .spans,
        []
    );
}

#[test]
fn a_hundred_thousand_spans_make_a_timeline_of_bounded_size() {
    let log = read(lines(0..110_000, |n| {
        java(n / 2, "info", &format!("Lifting crate c-{n}")) + &java(n / 2 + 1, "info", &format!("Lifted crate c-{n}"))
    }));
    let overview = log.overview();
    let lanes = overview.timeline.unwrap().lanes;
    assert!(lanes.iter().any(|lane| lane.spans >= 50_000) && lanes.iter().all(|lane| lane.bars.len() < 2000));
    assert!(overview.coarseness.is_some_and(|warning| warning.contains("operations")));
}

#[test]
fn the_name_of_a_job_pairs_none_of_its_lines() {
    let say = |second: u32, message: &str| format!("bake\tLight\t2024-03-01T10:00:{second:02}.0000000Z {message}\n");
    let log = say(0, "Weighing the flour") + &lines(1..20, |n| say(n, &format!("Sack {n}"))) + &say(30, "#4 2kB done");
    assert!(summary(&log).spans.iter().all(|span| !span.label.starts_with("Weighing")));
}

#[test]
fn the_keys_of_a_dump_are_no_operation() {
    let task = |n: u32| {
        let at = |second: u32| format!("2024-03-01T10:0{n}:{second:02}Z");
        format!("{}     end: '2024-03-01 10:00:00'\n{}     start: '2024-03-01 10:00:00'\n", at(0), at(1))
    };
    assert_eq!(read(lines(0..8, task)).summary().spans.len(), 0);
}

#[test]
fn an_end_that_is_awaited_or_is_that_of_other_work_closes_nothing() {
    let spans = |steps: [&str; 2]| {
        let log = lines(0..8, |n| line(5 * n, "info", &steps[n as usize % 2].replace('#', &(n / 2).to_string()), ""));
        summary(log).spans.len()
    };
    assert_eq!(spans(["Deleting oven image i-#", "Oven image i-# deleted"]), 4);
    assert_eq!(spans(["Deleting oven image i-#", "Oven image i-# is ready"]), 0);
    assert_eq!(spans(["Starting oven fans", "Waiting for oven fans to stop"]), 0);
    assert_eq!(spans(["tray-#: Waiting", "tray-#: Glaze complete"]), 0);
}

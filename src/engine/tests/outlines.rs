//! Sections: the samples of every dialect, how they nest, and the outlines of logs with no markers.

use expect_test::expect;
use logpleat_model::{AxisKind, RowKey, RowTarget, Section};
use proptest::{prelude::*, sample::select};

use super::{
    Page,
    logs::{line, lines},
    properties::seeded,
    read, summary,
};
use crate::read::dialect;

/// Writes each section as a `>` for each level of depth, its lines, its title, and its status and duration.
fn outline(log: &str) -> String {
    let describe = |section: &Section| {
        let marks = [
            section.status.map(|status| status.name()),
            section.exemption.map(|exemption| exemption.name()),
            section.resumes.then_some("resumed"),
            section.unfinished.then_some("unfinished"),
        ];
        let marks: Vec<String> = marks
            .into_iter()
            .flatten()
            .map(str::to_owned)
            .chain(section.duration.map(|took| format!("{took} ms")))
            .collect();
        let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
        format!("{}{}-{} {}{marks}", ">".repeat(section.depth.into()), section.start, section.end, section.title)
    };
    read(log).overview().sections.iter().map(describe).collect::<Vec<_>>().join("; ")
}

#[test]
fn every_sample_gives_its_outline_with_all_dialects_active() {
    let mismatches: String = dialect::samples()
        .filter(|(log, expected)| outline(log) != *expected)
        .map(|(log, _)| format!("{log:.60?}\n=> {}\n", outline(log)))
        .collect();
    assert!(mismatches.is_empty(), "{mismatches}");
}

const NESTED: &str = "\
##[group]Run docker build .
shell: bash
##[endgroup]
#1 [test 1/1] RUN pytest
#1 0.100 === test session starts ===
#1 0.200 === FAILURES ===
#1 0.200 ___ test_rye ___
#1 0.200 E  burnt
#1 0.200 oven.py:3
#1 0.300 === 1 failed in 0.2s ===
#1 ERROR: exit code: 1
##[error]Process completed with exit code 1.
##[group]Run make clean
##[endgroup]
swept
Cleaning up orphan processes";

#[test]
fn dialects_nest_and_the_log_opens_at_the_innermost_failure_with_markers_hidden() {
    Page::open(NESTED).check(expect![[r#"
        - 1-12 # Run docker build . (failed)
          + 2-3 # Command and environment
          - 4-11 # [test 1/1] RUN pytest (failed)
            - 5-10 # pytest: 1 failed (failed)
              - 6-9 # FAILURES (failed)
                - 7-9 # test_rye (failed)
                  8 E  burnt
                  9 oven.py:3
              10 === 1 failed in 0.2s ===
            11 #1 ERROR: exit code: 1
          12 Process completed with exit code 1.
        + 13-15 # Run make clean (passed)
        + 16-16 # Complete job (passed)
    "#]]);
    assert_eq!(read(NESTED).overview().failure, Some(RowKey::section(7, 4)));
}

#[test]
fn a_long_failed_step_with_no_reason_opens_at_its_last_output() {
    let log =
        format!("##[group]Run make\n##[endgroup]\n{}##[error]Process completed with exit code 2.", "cc\n".repeat(50));
    assert_eq!(read(log).overview().failure, Some(RowKey::line(52)));
}

#[test]
fn thousands_of_passed_tests_are_one_row() {
    let passed = lines(0..3000, |n| format!("test case_{n} ... ok\n"));
    Page::open(format!("running 3001 tests\n{passed}test last ... FAILED\ntest result: FAILED. finished in 2s")).check(
        expect![[r#"
            - 1-3003 # 3001 tests (failed)
              + 2-3001 # 3,000 tests passed (passed)
              - 3002-3002 # last (failed)
              3003 test result: FAILED. finished in 2s
        "#]],
    );
}

#[test]
fn a_section_filter_shows_all_segments_of_interleaved_work() {
    let mut page = Page::open("=== RUN   TestA\na1\n=== RUN   TestB\nb1\n=== CONT  TestA\na2\n=== NAME  TestB\nb2\n");
    page.view.filter.section = Some(RowKey::section(5, 0));
    page.check(expect![[r#"
        - 1-2 # TestA
          2 a1
        - 5-6 # TestA
          6 a2
    "#]]);
    assert_eq!(page.window(RowTarget::Index(0)).shown_lines, 4);
}

#[test]
fn a_step_of_github_actions_lasts_until_the_next_begins_and_has_one_bar() {
    let step = |minute: u32, name: &str| {
        let line =
            |second: u32, text: &str| format!("shop\t{name}\t2024-03-01T10:0{minute}:0{second}.0000000Z {text}\n");
        line(0, "##[group]Run make") + &line(0, "##[endgroup]") + &lines(1..6, |second| line(second, "working"))
    };
    let summary = summary(&(step(0, "Mix") + &step(1, "Bake") + &step(5, "Pack")));
    let seconds = [Some(60.0), Some(240.0), Some(5.0)];
    assert_eq!(Vec::from_iter(summary.sections.iter().map(|section| section.seconds)), seconds);
    assert_eq!(Vec::from_iter(summary.spans.iter().map(|span| span.seconds)), seconds);
}

#[test]
fn without_clock_times_the_axis_goes_by_stated_durations_or_else_by_lines() {
    let best = |log: &str| read(log).overview().timeline.unwrap().chart;
    let stated = best("ok  \tshop/oven\t9s\nok  \tshop/till\t1s\n");
    assert!(stated.kind == AxisKind::Durations && stated.axis.position(2) > 0.8);
    let mostly_untimed =
        "Weighing\n".repeat(20) + "ok  \tshop/oven\t9s\nok  \tshop/till\t1s\n" + &"Sweeping\n".repeat(20);
    assert_eq!(best(&mostly_untimed).kind, AxisKind::Lines);
    assert_eq!(best("TASK [a] ***\nok: [h]\nTASK [b] ***\nok: [h]\n").kind, AxisKind::Lines);
}

#[test]
fn the_slow_steps_get_lanes_of_their_own() {
    let step = |second: u32, name: &str| {
        format!(
            "2024-03-01T10:{:02}:{:02}Z ##[group]Run {name}\n2024-03-01T10:{0:02}:{1:02}Z x\n",
            second / 60,
            second % 60
        )
    };
    let log = step(0, "quick") + &step(1, "slow") + "2024-03-01T10:09:00Z done\n" + &step(540, "last");
    let lanes: Vec<String> = summary(log).spans.into_iter().map(|span| span.lane).collect();
    assert_eq!(lanes, ["Run slow", "Other steps"]);
}

#[test]
fn an_unmarked_log_is_divided_at_restarts_and_not_by_the_clock() {
    let chatter = |n: u32| line(n, "info", &"ab".repeat(1 + (n * n % 97) as usize % 40), "");
    let run = |from: u32| {
        line(from, "info", "Starting oven 2.1", "")
            + &line(from, "info", "Lit", "")
            + &line(from, "info", "Warm", "")
            + &lines(from..from + 30, chatter)
    };
    assert_eq!(outline(&(run(0) + &run(100))), "1-33 Run 1 · 00:00 (29000 ms); 34-66 Run 2 · 00:01 (29000 ms)");
    let titles = |log: String| summary(log).sections.into_iter().map(|section| section.title).collect::<Vec<_>>();
    assert_eq!(titles(lines(0..600, chatter) + &lines(7799..8400, chatter)), [""; 0]);
    assert_eq!(titles(lines(0..1100, chatter)), [""; 0]);
}

#[test]
fn the_steps_of_several_jobs_are_under_their_jobs() {
    let job = |name: &str, code: &str| {
        let lines = [
            ("Set up job", "Current runner version: '2.320.0'"),
            ("Make", "##[group]Run make"),
            ("Make", "##[endgroup]"),
            ("Make", code),
            ("Complete job", "Cleaning up orphan processes"),
        ];
        let write = |(at, (step, text))| format!("{name}\t{step}\t2024-03-01T00:00:0{at}.0000000Z {text}\n");
        lines.into_iter().enumerate().map(write).collect::<String>()
    };
    let log = job("rye", "done") + &job("buns", "##[error]Process completed with exit code 2.");
    let sections = summary(log).sections;
    let jobs = sections.iter().filter(|section| section.depth == 0);
    assert_eq!(
        jobs.map(|job| (job.title.as_str(), job.start, job.status)).collect::<Vec<_>>(),
        [("rye", 1, Some(logpleat_model::Status::Passed)), ("buns", 6, Some(logpleat_model::Status::Failed))]
    );
}

/// Pieces of every dialect's samples, in any order.
fn any_markers() -> impl Strategy<Value = String> {
    let pool: Vec<&str> = dialect::samples().flat_map(|(log, _)| log.split('\n')).collect();
    let starts: Vec<usize> = (0..pool.len()).collect();
    let piece = (select(starts), 1..9_usize)
        .prop_map(move |(start, length)| pool[start..pool.len().min(start + length)].join("\n") + "\n");
    prop::collection::vec(piece, 1..25).prop_map(|pieces| format!("top\n{}", pieces.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded() })]

    #[test]
    fn every_outline_is_a_proper_tree_inside_the_file(log in any_markers()) {
        let (summary, mut parents) = (summary(&log), Vec::<(u32, u32)>::new());
        for section in &summary.sections {
            let depth = usize::from(section.depth);
            prop_assert!(depth <= parents.len() && section.start <= section.end);
            prop_assert!(parents.get(depth).is_none_or(|sibling| sibling.1 < section.start));
            parents.truncate(depth);
            let (first, last) = parents.last().copied().unwrap_or((1, summary.lines));
            prop_assert!(first <= section.start && section.end <= last);
            parents.push((section.start, section.end));
        }
        prop_assert!(Page::open(&log).rows().is_sorted_by_key(|row| row.key));
    }
}

/// The title and the seconds of each section at `depth`, in lines that have a `prefix` and come a second apart.
fn timed_sections(lines: &[(&str, &str)], depth: u8) -> Vec<(String, Option<f64>)> {
    let stamp = |(n, (prefix, text))| format!("{prefix}2024-03-01T10:00:{n:02}.0000000Z {text}\n");
    let sections = super::summary(lines.iter().copied().enumerate().map(stamp).collect::<String>()).sections;
    sections
        .into_iter()
        .filter(|section| section.depth == depth)
        .map(|section| (section.title, section.seconds))
        .collect()
}

#[test]
fn the_step_that_each_line_names_says_where_steps_begin() {
    let [set_up, start, install] = ["bake\tSet up job\t", "bake\tStart ovens\t", "bake\tInstall\t"];
    let lines = [
        (set_up, "Current runner version: '2.1'"),
        (start, "warming"),
        (start, "##[command]docker start oven"),
        (install, "##[group]Run bakers/install@v1"),
        (install, "##[endgroup]"),
        (install, "##[group]Run make flour"),
        (install, "##[endgroup]"),
    ];
    let steps = [("Set up job", 1.0), ("Start ovens", 2.0), ("Install", 3.0)];
    assert_eq!(timed_sections(&lines, 0), steps.map(|(title, seconds)| (title.to_owned(), Some(seconds))));
}

#[test]
fn a_step_is_not_named_by_a_command_that_may_never_have_run() {
    let lines = ["##[group]Run if [ -f rye ]", "if [ -f rye ]", "then", "  cat rye", "fi", "shell: sh", "##[endgroup]"];
    assert_eq!(timed_sections(&lines.map(|text| ("", text)), 0)[0].0, "Run if [ -f rye ]");
}

#[test]
fn the_silence_before_a_gradle_header_is_that_task_at_work() {
    let lines = ["Starting a daemon", "> Task :mix", "", "", "> Task :bake", "BUILD SUCCESSFUL"];
    let tasks = timed_sections(&lines.map(|text| ("", text)), 0);
    assert_eq!(tasks, [(":mix".to_owned(), None), (":bake".to_owned(), Some(3.0))]);
}

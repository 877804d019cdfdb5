//! Whether a build failed, and which line is given as the reason.

use expect_test::{Expect, expect};
use logpleat_model::{Exemption, Severity};

use super::{logs::lines, read, summary};

fn first_finding(log: &str) -> String {
    summary(log).findings.first().map_or("nothing".to_owned(), |first| format!("{}: {}", first.evidence[0], first.text))
}

fn check(logs: &[&str], expected: Expect) {
    expected.assert_eq(&logs.iter().map(|log| first_finding(log) + "\n").collect::<String>());
}

/// A GitHub Actions step that prints `output` and then fails.
fn failed_step(output: &str) -> String {
    format!(
        "##[group]Run ./bake\necho 'error: only an echo'\nshell: bash\n##[endgroup]\n{output}##[error]Process completed with exit code 1.\n"
    )
}

#[test]
fn plain_output_has_an_error_only_if_a_line_states_one() {
    check(
        &[
            "oven.go:12: lighting\noven.go:14: listening on :80\n",
            "lighting\n10.0.0.1:5000 - asked for rye\n",
            "lighting\noven.c:3:9: note: built with gas\n",
            "round 1 error: 0.5\nround 2 error: 0.2\n",
            "serving\n^C\nProcess finished with exit code 130\n",
            "lighting\noven.py:3:1: E302 two blank lines go here\n",
            "lighting\nrecipes.txt:9: cannot weigh a pinch\n",
            "simple\t01-Mar-2024 10:00:00\tFailing task since return code of [bake] was 2 while expected 0\n",
        ],
        expect![[r#"
            nothing
            nothing
            nothing
            nothing
            nothing
            2: The output has an error: “oven.py:3:1: E302 two blank lines go here”.
            2: The output has an error: “recipes.txt:9: cannot weigh a pinch”.
            1: The run failed.
        "#]],
    );
}

#[test]
fn the_last_verdict_decides_whether_a_run_failed() {
    let failed_test = "--- FAIL: TestRye (0.00s)\n    rye_test.go:9: got 3, want 4\nFAIL\tshop\t1s\n";
    check(
        &[
            &format!("{failed_test}Finished: SUCCESS\n"),
            "error: no flour, using rye\nBUILD SUCCESSFUL in 2s\n",
            "BUILD SUCCESSFUL in 2s\nfatal: the shelf is full\n",
            "12 passing\nERROR: the shelf is full\nFinished: FAILURE\n",
            "mixing\nmixed\n",
        ],
        expect![[r#"
            nothing
            nothing
            2: “fatal: the shelf is full”: the log ends there.
            2: The run failed: “the shelf is full”.
            nothing
        "#]],
    );
    let passed = summary(format!("{failed_test}Finished: SUCCESS\n"));
    assert!(passed.sections.iter().any(|section| section.excuse == Some(Exemption::Tolerated)));
}

#[test]
fn a_step_that_the_runner_let_pass_is_no_failure() {
    let log = "##[group]Run go test || true\nshell: bash\n##[endgroup]\n--- FAIL: TestRye (0.00s)\nFAIL\tshop\t1s\n\
               ##[error]rye_test.go:9: too salty\nPost job cleanup.\nCleaning up orphan processes\n";
    assert_eq!(first_finding(log), "nothing");
}

#[test]
fn a_run_that_was_stopped_names_the_step_that_was_running() {
    let travis = "travis_time:start:0a\r$ make lint\nrye.c:4: error: too salty\ntravis_time:end:0a:duration=1\r\
                  The command \"make lint\" exited with 2.\ntravis_time:start:0b\r$ make bake\nheating\n\
                  No output has been received in the last 10m0s\nThe build has been terminated\n";
    check(
        &[travis, "##[group]Run ./bake\n##[endgroup]\nheating\n"],
        expect![[r#"
            5: The step “$ make bake” timed out: “No output has been received in the last 10m0s” · its last output is “heating”.
            3: The log ends before the step “Run ./bake” does: its last output is “heating”.
        "#]],
    );
}

#[test]
fn the_reason_is_no_wrapper_echo_help_link_or_passed_line() {
    check(
        &[
            &failed_step(
                "recipes.txt:9: unknown word pinch\nmake: *** [Makefile:5: book] Error 2\nSee https://help.example/errors\n",
            ),
            &failed_step("PASS: survives a fatal error: no gas\nrye.txt and rye.out differ: byte 4\n"),
            &failed_step("tray 1: 0 errors\ntray 2: 7 errors\ntray 3: 0 errors\nswept the floor\n"),
            &failed_step("mixing\nswept the floor\n"),
            &failed_step(""),
        ],
        expect![[r#"
            5: The step “Run ./bake” failed: “recipes.txt:9: unknown word pinch”.
            6: The step “Run ./bake” failed: no line stands out as the cause · its last output is “rye.txt and rye.out differ: byte 4”.
            6: The step “Run ./bake” failed: “tray 2: 7 errors”.
            6: The step “Run ./bake” failed: no line stands out as the cause · its last output is “swept the floor”.
            1: The step “Run ./bake” failed.
        "#]],
    );
}

#[test]
fn a_long_path_gives_way_to_the_message_and_like_errors_are_counted() {
    let folder = "/a-folder-with-a-long-name".repeat(12);
    let errors =
        lines(1..40, |n| format!("{folder}/oven.c:{n}:9: error: 'gas' undeclared (first use in this function)\n"));
    check(
        &[&failed_step(&errors)],
        expect![[r#"
            5: The step “Run ./bake” failed: “…/a-folder-with-a-long-name/oven.c:1:9: error: 'gas' undeclared (first use in this function)” · 38 more like it.
        "#]],
    );
}

#[test]
fn an_error_far_above_the_end_of_a_long_step_is_found() {
    let log = failed_step(&format!(
        "oven.c:4:9: error: 'gas' undeclared\n{}",
        lines(0..5000, |n| format!("cc -c tray{n}.c\n"))
    ));
    assert!(first_finding(&log).starts_with("5: "), "{}", first_finding(&log));
}

#[test]
fn a_failure_that_took_longer_is_still_the_same_failure() {
    let run = |seconds: u32, reason: &str| {
        read(format!("--- FAIL: TestRye ({seconds}.00s)\n    rye_test.go:9: {reason}\nFAIL\tshop\t9s\n"))
    };
    let compared = |reason: &str| {
        let mut log = run(7, reason);
        log.compare_with(run(2, "got 3 loaves, want 4")).unwrap();
        log.summary().findings[0].severity
    };
    assert_eq!(
        [compared("got 2 loaves, want 4"), compared("the oven is not lit")],
        [Severity::Notice, Severity::Problem]
    );
}

#[test]
fn a_count_of_errors_comes_before_the_plain_output_after_it() {
    check(
        &[&failed_step(
            "rack 1 weighed: 0 errors\nrack 2 weighed: 4 errors\nrack 3 weighed: 0 errors\nscales zeroed\n",
        )],
        expect![[r#"
            6: The step “Run ./bake” failed: “rack 2 weighed: 4 errors”.
        "#]],
    );
}

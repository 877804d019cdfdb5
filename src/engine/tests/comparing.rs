//! Comparing a bad run with a good one.

use logpleat_model::{FindingKind, RunDiff, SectionChange, Severity};

use super::read;

fn compare(good: &str, bad: &str) -> RunDiff {
    read(bad).compare_with(read(good)).unwrap()
}

/// Returns a made-up run. `seed` changes its ids, amounts, times and order.
fn run(seed: usize, polls: usize, tail: &str) -> String {
    let line = |at: usize, text: String| format!("2024-03-0{seed}T10:{:02}:{:02}Z INFO {text}\n", at / 60, at % 60);
    let mut steps = ["Sifted the flour", "Weighed the salt", "Warmed the water"];
    steps.rotate_left(seed % 3);
    let scratch = format!("Notes are kept in {}", ["xkqzptw", "bRtKmWqZ", "tmpabc"][seed % 3]);
    let polls = (0..polls).map(|poll| format!("Tray t-{} weighs {} g", seed * 977 + poll, seed * 31 + poll * 7));
    let texts =
        steps.map(str::to_owned).into_iter().chain([scratch]).chain(polls).chain(tail.lines().map(str::to_owned));
    texts.enumerate().map(|(at, text)| line(at, text)).collect()
}

#[test]
fn times_ids_amounts_and_order_are_no_difference() {
    let diff = compare(&run(1, 20, "Closed on Monday"), &run(2, 31, "Closed on Monday"));
    assert_eq!((diff.differences(), diff.divergence), (0, None));
}

#[test]
fn a_run_that_ends_early_diverges_at_its_end() {
    let diff = compare(&run(1, 5, "Sold the last loaf\nLocked up"), &run(2, 5, ""));
    assert_eq!(diff.gone.iter().map(|gone| gone.first).collect::<Vec<_>>(), [10, 11]);
    let divergence = diff.divergence.unwrap();
    assert_eq!((divergence.bad, divergence.good.map(|good| good.0)), (None, Some(10)));
}

#[test]
fn a_longer_run_is_not_a_shift_but_one_message_taking_over_is() {
    let day = run(1, 20, "");
    assert_eq!(compare(&day, &day.repeat(8)).shifted, []);
    let shifted = compare(&day, &run(2, 200, "")).shifted;
    assert_eq!(shifted.iter().map(|shift| (shift.good_count, shift.count)).collect::<Vec<_>>(), [(20, 200)]);
}

#[test]
fn a_version_a_word_or_a_code_is_a_new_value_and_an_address_is_not() {
    let tail =
        |version, host, mode, code| format!("Mixer {version} is at {host} with mode={mode}\nLeft with code {code}");
    let diff =
        compare(&run(1, 0, &tail("1.2.3", "10.0.0.1", "slow", 0)), &run(2, 0, &tail("1.3.0", "10.0.0.2", "fast", 9)));
    assert_eq!(diff.values.iter().map(|new| new.value.as_str()).collect::<Vec<_>>(), ["1.3.0", "fast", "9"]);
}

#[test]
fn sections_are_matched_in_any_order() {
    let test = |name, verdict, seconds| format!("=== RUN   {name}\n--- {verdict}: {name} ({seconds}.00s)\n");
    let good = [
        test("TestMix", "PASS", 1),
        test("TestBake", "PASS", 2),
        test("TestCool", "PASS", 1),
        test("TestOld", "PASS", 1),
    ];
    let bad = [test("TestCool", "PASS", 1), test("TestBake", "PASS", 9), test("TestMix", "FAIL", 1)];
    let sections = compare(&good.concat(), &bad.concat()).sections;
    let changes: Vec<_> = sections.iter().map(|pair| (pair.title.as_str(), pair.change)).collect();
    use SectionChange::*;
    assert_eq!(
        changes,
        [("TestCool", None), ("TestOld", Some(Gone)), ("TestBake", Some(Slower)), ("TestMix", Some(Status))]
    );
}

#[test]
fn what_the_good_run_has_too_goes_last_and_is_no_problem() {
    let noise = "2024-03-01T10:09:00Z ERROR The radio is off\n".repeat(12);
    let (good, mut bad) =
        (read(run(1, 40, "") + &noise), read(run(1, 40, "") + "2024-03-01T10:08:00Z WARN The gas is low\n" + &noise));
    let kinds = |log: &crate::Log| {
        log.summary().findings.iter().map(|finding| (finding.kind, finding.severity)).collect::<Vec<_>>()
    };
    assert_eq!(kinds(&bad)[0], (FindingKind::Errors, Severity::Problem));
    bad.compare_with(good).unwrap();
    assert_eq!(kinds(&bad).first(), Some(&(FindingKind::New, Severity::Notice)));
    assert_eq!(kinds(&bad).last(), Some(&(FindingKind::Errors, Severity::Notice)));
}

#[test]
fn the_divergence_is_found_after_a_long_common_start() {
    let divergence = compare(&run(1, 1500, "Locked up"), &run(1, 1500, "The gas ran out")).divergence.unwrap();
    assert_eq!([divergence.good, divergence.bad].map(|side| side.map(|side| side.0)), [Some(1505); 2]);
}

#[test]
fn failures_from_none_no_tests_and_versions_in_names_are_new_values() {
    let tail = |[passed, failed, tests]: [u32; 3], [wheel, mixer, build, took]: [&str; 4]| {
        let text = format!(
            "{passed} passed, {failed} failed\nFound {tests} tests\nGot rye-{wheel}-any.whl\nMixer version {mixer}"
        );
        run(1, 0, &format!("{text}\nBuilt oven-1.0.0-{build}\nTook {took}"))
    };
    let values = compare(
        &tail([12, 0, 120], ["1.26.1", "3.11", "a1f", "1.5"]),
        &tail([9, 3, 0], ["2.2.1", "3.12", "b2e", "2.5"]),
    )
    .values;
    assert_eq!(
        values.iter().map(|new| new.value.as_str()).collect::<Vec<_>>(),
        ["3", "0", "rye-2.2.1-any.whl", "3.12"]
    );
}

#[test]
fn a_new_value_is_set_against_what_it_replaced_and_names_its_field() {
    let log = |rye| format!("level=info msg=got name=rye v={rye}\nlevel=info msg=got name=salt v=0.7.3\n");
    assert_eq!(compare(&log("3.8.2"), &log("4.0.0")).values[0].change(), "v: 3.8.2 → 4.0.0");
}

#[test]
fn a_run_with_no_sections_can_be_slower_but_a_longer_one_is_not() {
    let end = |polls| run(1, polls, "") + "2024-03-01T10:45:00Z INFO Locked up\n";
    let changes =
        |bad: &str| compare(&run(1, 5, "Locked up"), bad).sections.iter().map(|pair| pair.change).collect::<Vec<_>>();
    assert_eq!((changes(&end(5)), changes(&end(50))), (vec![Some(SectionChange::Slower)], vec![]));
}

#[test]
fn what_the_good_run_says_inside_a_record_is_not_new() {
    let (good, bad) =
        (run(1, 3, "Mixing") + "by hand\n" + &run(1, 3, ""), "by hand\n".to_owned() + &run(1, 3, "Mixing"));
    assert_eq!(compare(&good, &bad).new, []);
}

#[test]
fn a_test_or_a_session_whose_title_changes_with_its_outcome_is_still_paired() {
    let changes = |good: &str, bad: &str| -> Vec<String> {
        compare(good, bad)
            .changed_sections()
            .map(|pair| format!("{}: {}", pair.title, pair.change_in_words()))
            .collect()
    };
    let jest = |verdict: &str, sign: &str, report: &str| {
        format!(
            "{verdict} oven.test.js\n  oven\n    {sign} heats\n    ✓ cools\n\n{report}Test Suites: 1 total\nTests:       2 total\n"
        )
    };
    let (good, bad) =
        (jest("PASS", "✓", ""), jest("FAIL", "✕", "  ● oven › heats\n\n    expect(received).toBe(expected)\n\n"));
    assert_eq!(changes(&good, &bad), ["oven.test.js: passed → failed", "oven › heats: passed → failed"]);
    let pytest = |dots: &str, tally: &str| {
        format!(
            "===== test session starts =====\ncollected 2 items\n\ntest_oven.py {dots}  [100%]\n\n===== {tally} in 1.00s =====\n"
        )
    };
    let session = &changes(&pytest("..", "2 passed"), &pytest("F.", "1 failed, 1 passed"))[0];
    assert_eq!(session, "pytest: 1 failed, 1 passed: passed, 1 s → failed, 1 s");
}

#[test]
fn a_line_that_differs_only_in_its_tick_or_cross_is_new() {
    let run = |sign: char| format!("✔ cools (1.2ms)\n{sign} heats (2.5ms)\nℹ tests 2\n");
    assert_eq!(compare(&run('✔'), &run('✖')).new.iter().map(|new| new.first).collect::<Vec<_>>(), [2]);
}

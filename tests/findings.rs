//! The findings and the runs of the logs in the repository: the captured builds and programs, and the examples in the docs.

use std::fs;

use logpleat_engine::Log;
use logpleat_model::{Severity, report::Finding};
use serde_json::Value;

fn findings(path: &str) -> Vec<Finding> {
    Log::read(Box::new(fs::read(path).unwrap())).unwrap().summary().findings
}

/// Lists the logs of a folder that are healthy and have a problem, or whose first finding does not cite their cause.
/// The models were fitted on these logs, so this guards against regressions and measures nothing.
fn misjudged(folder: &str) -> Vec<String> {
    let labels: Vec<Value> = serde_json::from_slice(&fs::read(format!("{folder}/labels.json")).unwrap()).unwrap();
    let is_right = |label: &&Value| {
        let findings = findings(&format!("{folder}/{}", label["file"].as_str().unwrap()));
        let cause: Vec<(u32, u32)> = serde_json::from_value(label["cause"].clone()).unwrap();
        let is_cause = |line: &u32| cause.iter().any(|range| (range.0..=range.1).contains(line));
        match findings.first().filter(|first| first.severity == Severity::Problem) {
            Some(first) => first.evidence.iter().take(3).any(is_cause),
            None => label["healthy"] == true,
        }
    };
    labels.iter().filter(|label| !is_right(label)).map(|label| label["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn captured_programs_have_no_problem_if_healthy_and_cite_their_cause_if_not() {
    // The ranker is wrong on two healthy logs, and unsure of three causes. In the other log, two clients take turns to
    // push each other out, in messages with no sign of trouble.
    let known = [
        "etcd-quota",
        "java-healthy",
        "mosquitto-duplicate-id",
        "mosquitto-refused-logins",
        "postgres-healthy",
        "redis-corrupt-aof",
    ];
    assert_eq!(misjudged("tests/programs"), known.map(|name| format!("{name}.log.gz")));
}

#[test]
fn captured_builds_have_no_problem_if_they_passed_and_cite_their_cause_if_not() {
    // Prettier reports a failed check in warnings alone, and prints no verdict. In the other, the line model prefers
    // a later line about the same failure.
    let known = ["prettier-unformatted.log", "vite-missing-export.log"];
    assert_eq!(misjudged("tests/builds"), known);
}

#[test]
fn captured_programs_have_their_number_of_runs() {
    let labels: Vec<Value> = serde_json::from_slice(&fs::read("tests/programs/labels.json").unwrap()).unwrap();
    let miscounted = labels.iter().filter_map(|label| {
        let file = label["file"].as_str().unwrap();
        let log = Log::read(Box::new(fs::read(format!("tests/programs/{file}")).unwrap())).unwrap();
        (log.summary().runs.len() != label["runs"].as_array()?.len()).then_some(file)
    });
    // Most of these announce a part or a reload as they would a start. Postgres fails before it says that it starts.
    let known = [
        "celery-healthy",
        "etcd-healthy",
        "etcd-quota",
        "postgres-bad-config",
        "supervisord-gives-up",
        "supervisord-healthy",
    ];
    assert_eq!(Vec::from_iter(miscounted), known.map(|name| format!("{name}.log.gz")));
}

#[test]
fn no_notice_repeats_a_failed_test_or_quotes_the_code_under_a_warning() {
    let findings = findings("tests/builds/pytest-assertion.log");
    assert_eq!(findings.iter().map(|finding| finding.evidence[0]).collect::<Vec<_>>(), [37, 47]);
}

#[test]
fn a_build_has_the_same_verdict_and_cause_behind_any_prefix() {
    // The first evidence of the first problem, and each section that has a status.
    let outcome = |log: String| {
        let summary = Log::read(Box::new(log.into_bytes())).unwrap().summary();
        let problem = summary.findings.first().filter(|first| first.severity == Severity::Problem);
        let sections = summary.sections.iter().filter(|section| section.status.is_some());
        let sections: Vec<_> = sections.map(|section| (section.title.clone(), section.start, section.status)).collect();
        (problem.map(|problem| problem.evidence[0]), sections)
    };
    let prefixes = [
        "10:00:00  ",
        "[2024-03-01 10:00:00] ",
        "Mar 01 10:00:00 ",
        "2024-03-01 10:00:00.000001 | ",
        "2024-03-01T10:00:00Z ",
        "2024-03-01T10:00:00.000000001Z stdout F ",
        "10:00:00 web.1  | ",
        "[10:00:00] :\t [Step 1/1] ",
        "build\t01-Mar-2024 10:00:00\t",
        "@shop/web:build: ",
        "[api] ",
        "Step #1 - \"bake\": ",
    ];
    let names = [
        "cargo-test-assertion",
        "cargo-test-pass",
        "make-check-pass",
        "make-compile-error",
        "maven-compile-error",
        "mocha-timeout",
        "pytest-fixture-error",
        "unittest-key-error",
    ];
    for name in names {
        let log = fs::read_to_string(format!("tests/builds/{name}.log")).unwrap();
        let expected = outcome(log.clone());
        for prefix in prefixes {
            let prefixed = log.lines().map(|line| format!("{prefix}{line}\n")).collect();
            assert_eq!(outcome(prefixed), expected, "{name} after {prefix:?}");
        }
    }
}

#[test]
fn each_example_in_the_docs_gives_the_sentence_under_it() {
    let page = fs::read_to_string("docs/findings.md").unwrap();
    let examples: Vec<&str> = page.split("](examples/").skip(1).collect();
    assert_eq!(examples.len(), fs::read_dir("docs/examples").unwrap().count());
    for example in examples {
        let (name, rest) = example.split_once(")\n\n```text\n").unwrap();
        let (excerpt, rest) = rest.split_once("```\n\n> ").unwrap();
        let path = format!("docs/examples/{name}");
        let log = fs::read_to_string(&path).unwrap();
        assert!(excerpt.split("…\n").all(|lines| log.contains(lines)), "{name}");
        assert_eq!(Some(findings(&path)[0].text.as_str()), rest.lines().next());
    }
}

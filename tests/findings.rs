//! The findings on the logs in the repository: the captured builds, and the examples in the docs.

use std::fs;

use logpleat_engine::Log;
use logpleat_model::{Severity, report::Finding};
use serde_json::Value;

fn findings(path: &str) -> Vec<Finding> {
    Log::read(Box::new(fs::read(path).unwrap())).unwrap().summary().findings
}

/// The model was fitted on these logs, so this guards against regressions and measures nothing.
#[test]
fn captured_builds_have_no_problem_if_they_passed_and_cite_their_cause_if_not() {
    let labels: Vec<Value> = serde_json::from_slice(&fs::read("tests/builds/labels.json").unwrap()).unwrap();
    let is_right = |label: &&Value| {
        let findings = findings(&format!("tests/builds/{}", label["file"].as_str().unwrap()));
        let cause: Vec<(u32, u32)> = serde_json::from_value(label["cause"].clone()).unwrap();
        let is_cause = |line: &u32| cause.iter().any(|range| (range.0..=range.1).contains(line));
        match findings.first().filter(|first| first.severity == Severity::Problem) {
            Some(first) => first.evidence.iter().take(3).any(is_cause),
            None => label["healthy"] == true,
        }
    };
    let wrong: Vec<&Value> = labels.iter().filter(|label| !is_right(label)).map(|label| &label["file"]).collect();
    // Prettier reports a failed check in warnings alone, and prints no verdict.
    assert_eq!(wrong, ["prettier-unformatted.log"]);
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

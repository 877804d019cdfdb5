//! Several runs of one job in a bundle.

use logpleat_model::JobRuns;

use super::logs::oven;
use crate::{Bundle, Source};

fn run(failed: &[&str]) -> String {
    let tests = ["heats", "cools", "weighs", "rings"];
    let outcome = |test: &&str| format!("test {test} ... {}\n", if failed.contains(test) { "FAILED" } else { "ok" });
    let report = |test: &&str| {
        format!(
            "---- {test} stdout ----\nthread '{test}' panicked at src/lib.rs:4:5:\nassertion failed: oven.{test}()\n\n"
        )
    };
    let verdict = if failed.is_empty() { "ok" } else { "FAILED" };
    format!(
        "   Compiling oven v0.1.0\n{}running 4 tests\n{}\n{}{}test result: {verdict}. {} passed; {} failed; 0 ignored\n",
        if failed.is_empty() { "   Restored the cache of trays\n" } else { "" },
        tests.iter().map(outcome).collect::<String>(),
        if failed.is_empty() { "" } else { "failures:\n\n" },
        failed.iter().map(report).collect::<String>(),
        tests.len() - failed.len(),
        failed.len()
    )
}

fn read_all(logs: &[String]) -> Bundle {
    let file = |(at, log): (usize, &String)| {
        (format!("build-2025030{}.log", at + 1), Box::new(log.clone().into_bytes()) as Box<dyn Source>)
    };
    let mut bundle = Bundle::new(logs.iter().enumerate().map(file).collect());
    bundle.read_all(&mut |_| {});
    bundle
}

#[test]
fn runs_are_grouped_by_outcome_and_each_failed_test_is_counted() {
    let other_job =
        "> Task :app:compileJava\n> Task :app:jar\n\nBUILD SUCCESSFUL in 4s\n2 actionable tasks: 2 executed\n"
            .to_owned();
    let logs =
        [run(&["heats"]), run(&[]), run(&["heats", "rings"]), run(&["weighs"]), run(&["heats"]), oven(), other_job];
    let bundle = read_all(&logs);
    let runs = JobRuns::of(bundle.members()).unwrap();
    assert_eq!(runs.headline(), "5 runs: 4 failed, 1 passed");
    assert_eq!((&runs.passed[..], &runs.failed[..]), (&[1][..], &[vec![0, 4], vec![2], vec![3]][..]));
    let tests: Vec<String> =
        runs.tests.iter().map(|(title, places)| format!("{title} {}", runs.how_often(places.len()))).collect();
    assert_eq!(tests, ["heats failed in 3 of 5", "rings failed in 1 of 5", "weighs failed in 1 of 5"]);
    // Their names have dates, but they are no parts of one rotated log.
    assert_eq!(bundle.members()[0].unrotated().0, "build-20250301.log");
    assert_eq!(JobRuns::of(read_all(&logs[4..]).members()), None);
}

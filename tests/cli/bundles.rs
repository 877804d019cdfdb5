//! Several files, folders and globs.

use serde_json::Value;

use super::{folder, run};

fn service(second: u32, error: &str) -> String {
    let line = |at: u32, level: &str, text: &str| format!("2024-03-01T10:00:{at:02}Z {level} {text}\n");
    line(second, "INFO", "Serving") + &line(second + 4, "FATAL", error)
}

fn cluster() -> tempfile::TempDir {
    let refused = "cannot connect to the database: connection refused";
    folder(&[
        ("web/1.log", &service(10, refused)),
        ("web/2.log", &service(11, refused)),
        ("db.log", &service(1, "No space left on ftp://ann:rye4Life@disk")),
        ("calm.log", "2024-03-01T10:00:00Z INFO Serving\n"),
        ("pod.yaml", "kind: Pod\nstatus:\n  error: none\n"),
    ])
}

#[test]
fn the_summary_of_a_folder_joins_alike_failures_and_says_which_came_first() {
    let cluster = cluster();
    let (code, out, _) = run(&["summary", "--fail-on", "problem", cluster.path().to_str().unwrap()], b"");
    assert_eq!(code, 3);
    assert_eq!(out.matches("cannot connect to the database").count(), 1, "{out}");
    assert!(["web/1.log", "web/2.log", "earliest", "MASKED-1"].iter().all(|part| out.contains(part)), "{out}");
    assert!(!out.contains("rye4Life") && !out.contains(cluster.path().parent().unwrap().to_str().unwrap()), "{out}");
}

#[test]
fn other_commands_read_the_merge_by_time() {
    let cluster = cluster();
    let files = |arguments: &[&str]| -> Vec<String> {
        let out = run(&[&["lines", "--query", "level>=error"], arguments].concat(), b"").1;
        let file = |line: &str| {
            serde_json::from_str::<Value>(line).unwrap()["fields"]["log_file"].as_str().unwrap().to_owned()
        };
        out.lines().map(file).collect()
    };
    let path = |name: &str| cluster.path().join(name).to_str().unwrap().to_owned();
    assert_eq!(files(&[&path("")]), ["db.log", "web/1.log", "web/2.log"]);
    assert_eq!(files(&["--merge", &path("web/*.log")]), ["1.log", "2.log"]);
    assert_eq!(files(&[&path("web/2.log"), &path("db.log")]), ["db.log", "web/2.log"]);
}

#[test]
fn a_secret_that_one_file_gives_away_is_masked_in_every_output() {
    let files = folder(&[
        ("app.yaml", "db:\n  password: rye4Life\n"),
        ("a.log", &service(1, "login refused for rye4Life")),
        ("b.log", &service(2, "disk is full")),
    ]);
    let (path, base) = (files.path().to_str().unwrap(), "https://logs.example/");
    let outputs: [&[&str]; 6] = [
        &["summary"],
        &["summary", "--merge"],
        &["summary", "--json", "--merge", "--mask-secrets"],
        &["summary", "--base", base],
        &["lines", "--mask-secrets"],
        &["annotations"],
    ];
    for arguments in outputs {
        let out = run(&[arguments, &[path]].concat(), b"").1;
        assert!(out.contains("refused for MASKED-1") && !out.contains("rye4Life"), "{arguments:?}: {out}");
    }
    assert!(run(&["link", "--base", base, path], b"").1.contains("masked=1"));
}

#[test]
fn runs_of_one_job_say_how_often_each_test_failed() {
    let passed = "running 2 tests\ntest cools ... ok\ntest heats ... ok\n\ntest result: ok. 2 passed; 0 failed\n";
    let failed = "running 2 tests\ntest cools ... ok\ntest heats ... FAILED\n\nfailures:\n\n---- heats stdout ----\n\
        thread 'heats' panicked at src/lib.rs:4:5:\nno gas\n\ntest result: FAILED. 1 passed; 1 failed\n";
    let runs = folder(&[("a.log", failed), ("b.log", passed), ("c.log", failed)]);
    let out = run(&["summary", runs.path().to_str().unwrap()], b"").1;
    let parts = ["3 runs: 2 failed, 1 passed", "Failed alike: a.log, c.log", "failed in 2 of 3  heats"];
    assert!(parts.iter().all(|part| out.contains(part)), "{out}");
    let json: Value = serde_json::from_str(&run(&["summary", "--json", runs.path().to_str().unwrap()], b"").1).unwrap();
    assert_eq!(json["job"]["passed"], serde_json::json!(["b.log"]));
}

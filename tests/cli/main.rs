//! The `logpleat` command, run as a user runs it.

#[cfg(unix)]
mod action;
mod bundles;
mod pipes;
#[cfg(unix)]
mod run_script;
mod serving;
mod sharing;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use expect_test::expect;
use serde_json::{Value, json};

const EXAMPLE: &str = "public/examples/stuck-operator.log";

/// The exit code, standard output and standard error.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_logpleat"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that refuses its arguments may end before it reads.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

/// A new folder with these files in it.
fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn text_fits_its_length_and_goes_on_from_any_line() {
    let (code, text, _) = run(&["text", EXAMPLE, "--max-chars", "3000"], b"");
    assert!(code == 0 && text.chars().count() <= 3000 && text.contains("What stands out"), "{text}");
    let numbered = |arguments: &[&str]| {
        let text = run(&[&["text", "-"], arguments].concat(), b"one\ntwo\nthree password=rye4Life\nfour\nfive\n").1;
        text.lines().skip(2).collect::<Vec<_>>().join("|")
    };
    assert_eq!(numbered(&["--lines", "4-"]), "[lines 1 to 3: left out]|4: four|5: five");
    assert_eq!(
        numbered(&["--query", "three", "--context", "1"]),
        "[line 1: left out]|2: two|3: three password=MASKED-1|4: four|[line 5: left out]"
    );
    for lines in ["9-12", "3-1", "x"] {
        assert_eq!(run(&["text", "-", "--lines", lines], b"one\n").0, 2);
    }
}

#[test]
fn split_makes_chapters_or_says_that_it_made_none() {
    let log = b"Tray rye goes in\nhot\nTray spelt goes in\nhotter\n";
    let summary: Value =
        serde_json::from_str(&run(&["summary", "--json", "-", "--split", "Tray <*> in"], log).1).unwrap();
    let titles: Vec<&Value> = summary["sections"].as_array().unwrap().iter().map(|section| &section["title"]).collect();
    assert_eq!(titles, ["Tray rye goes in", "Tray spelt goes in"]);
    assert!(run(&["summary", "-", "--split", "Oven"], log).2.contains("--split changes nothing"));
}

#[test]
fn a_set_keeps_known_noise_out_of_the_findings() {
    let sets = r#"{"logpleat":"filter sets","version":1,"sets":[{"name":"Other"},
        {"name":"Noise","dismissed":["Lost the event stream: <**>"]}]}"#;
    let files = folder(&[("sets.json", sets)]);
    let path = files.path().join("sets.json");
    let summary = |more: &[&str]| run(&[&["summary", EXAMPLE, "--sets", path.to_str().unwrap()], more].concat(), b"");
    let is_found = |more: &[&str]| summary(more).1.contains("`Lost the event stream");
    assert_eq!([is_found(&[]), is_found(&["--set", "Noise"]), is_found(&["--set", "Other"])], [false, false, true]);
    let (code, _, message) = summary(&["--set", "Quiet"]);
    assert!(code != 0 && message.contains("Quiet"), "{message}");
}

#[test]
fn summary_is_the_first_screen_as_text() {
    expect![[r#"
        `stuck-operator.log`: 1,441 lines · 5 h 31 min (09:14:02 to 14:45:11 UTC) · 14 errors · 2 warnings

        **What stands out**

        1. `restore orders-db-0311` is still in `AttachingVolumes` when the log ends: for 5 h 20 min · since 09:24:52 · logged 641 times · its 5 other phases took 8 min 59 s.

           ```text
            141  Replayed journal segment 7321 entries=7261
            142  Reconciling phase=AttachingVolumes
           1440  Reconciling phase=AttachingVolumes
           ```

        2. `Lost the event stream: connection reset by peer (stream 252)`: 14 similar messages · 11:11:32 to 13:13:05.

           ```text
            572  Lost the event stream: connection reset by peer (stream 252)
           1072  Lost the event stream: connection reset by peer (stream 507)
           ```

        3. `Listing everything again after a lost stream`: twice · 11:11:32 to 13:13:05.

           ```text
            579  Listing everything again after a lost stream
           1073  Listing everything again after a lost stream
           ```

        **Outline**

        ```text
              1  Beginning  (11 lines, 16 s)
             12  restore orders-db-0311  (1,429 lines, 14 errors, 2 warnings, 5 h 29 min)
             12    Pending  (1 line, 120 ms)
             13    Validating  (2 lines, 2.4 s)
             15    Quiescing  (7 lines, 27 s)
             22    CopyingData  (97 lines, 7 min 11 s)
            119    ReplayingJournal  (23 lines, 1 min 19 s)
            142    AttachingVolumes  (1,299 lines, 14 errors, 2 warnings, 5 h 20 min)
        ```

        **Phases**

        ```text
        09:15:53        120 ms  phase: Pending
        09:15:54         2.4 s  phase: Validating
        09:15:56          27 s  phase: Quiescing
        09:16:23    7 min 11 s  phase: CopyingData
        09:23:34    1 min 19 s  phase: ReplayingJournal
        09:24:52    5 h 20 min  phase: AttachingVolumes, still going at the end
        ```

        **Repeats**

        ```text
            ×646  info   Reconciling  (lines 12 to 1440, every 30 s)
            ×640  info   2 of 3 volumes are attached; waiting  (lines 147 to 1441, every 30 s)
             ×48  info   Copied shard <*> of 48  (lines 23 to 117)
             ×48  info   Checksum of shard <*> matches  (lines 24 to 118)
             ×22  info   Replayed journal segment <*>  (lines 120 to 141)
             ×14  error  Lost the event stream: connection reset by peer (stream <*>)  (lines 572 to 1072)
              ×6  info   Scaled down writer <*>  (lines 16 to 21)
              ×5  info   Watching  (lines 6 to 10)
        and 2 more
        ```

        Read as `JSON 1,422 · klog 18 · text 1 · year 2025 taken from a date in the log · times with no zone matched to their neighbours at UTC`
    "#]]
    .assert_eq(&run(&["summary", EXAMPLE], b"").1);
}

#[test]
fn lines_takes_a_query_and_explains_one_that_it_cannot_read() {
    let log = b"level=info msg=rye\nlevel=warn msg=rye\nlevel=warn msg=\"(spelt\"\n";
    let numbers = |out: String| {
        out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["line"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(numbers(run(&["lines", "--query", "-spelt level>=warn", "-"], log).1), [json!(2)]);
    let (code, out, err) = run(&["lines", "--query", "(spelt", "-"], log);
    assert_eq!((code, numbers(out), err.contains("never closed")), (0, vec![json!(3)], true));
}

#[test]
fn summary_as_json_has_every_promised_member() {
    let (code, out, _) = run(&["summary", "--json", EXAMPLE], b"");
    let summary: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((code, &summary["version"], &summary["lines"]), (0, &json!(1), &json!(1441)));
    assert!(summary["findings"].is_array() && summary["folded_rows"].is_u64());
    for (list, members) in [
        ("sections", "title start end depth status"),
        ("spans", "lane label start end seconds open"),
        ("patterns", "id template count first last"),
        ("repeats", "start end rounds period_seconds"),
    ] {
        for member in members.split(' ') {
            assert!(summary[list][0].get(member).is_some(), "{list} lacks {member}");
        }
    }
}

#[test]
fn lines_reads_standard_input() {
    let (_, out, _) = run(&["lines", "-"], b"W0102 03:04:05.000006 1 a.go:1] \x1b[1mhot\x1b[0m\r\n\nplain");
    expect![[r#"
        {"line":1,"text":"W0102 03:04:05.000006 1 a.go:1] hot","time":"--01-02T03:04:05.000006","level":"warn","pattern":0,"record":1,"format":"klog","message":"hot","fields":{}}
        {"line":2,"text":"","time":null,"level":null,"pattern":null,"record":2,"format":"text","message":"","fields":{}}
        {"line":3,"text":"plain","time":null,"level":null,"pattern":1,"record":3,"format":"text","message":"plain","fields":{}}
    "#]].assert_eq(&out);
}

#[test]
fn an_unreadable_file_gives_one_line_and_exit_1() {
    for (file, input, cause) in [
        ("no-such.log", &b""[..], "no such file"),
        ("src/*.none", b"", "matches none"),
        ("-", b"", "empty"),
        ("-", b"\0\x01\x02\x03", "binary"),
    ] {
        let (code, out, error) = run(&["summary", file], input);
        assert_eq!((code, out.as_str(), error.lines().count()), (1, "", 1));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    for arguments in [&["completions", "bash"][..], &["completions", "fish"], &["man"]] {
        let (code, out, _) = run(arguments, b"");
        assert!(code == 0 && out.contains("annotations") && out.contains("summary"), "{arguments:?}");
    }
}

#[test]
fn bad_usage_gives_exit_2() {
    assert_eq!([&[][..], &["summary"], &["fold", "-"]].map(|arguments| run(arguments, b"").0), [2; 3]);
}

#[test]
fn control_characters_in_log_text_are_escaped() {
    let (_, out, _) = run(&["summary", "-"], "{\"msg\":\"ring \\u0007 \u{9b}2J \u{202e}bell\"}\n".repeat(2).as_bytes());
    assert!(out.contains(r"ring \u{7} \u{9b}2J \u{202e}bell"), "{out}");
}

#[test]
fn a_link_says_what_it_masked_but_not_the_value() {
    let (code, link, stderr) =
        run(&["link", "-", "--base", "https://logs.example/#old", "--mask-ips"], b"token=rye4Life 10.0.0.7");
    assert!(code == 0 && link.starts_with("https://logs.example/#v=1&") && link.contains("&masked=2&log="), "{link}");
    assert_eq!(stderr, "logpleat: masked 2 values\n");
}

#[test]
fn a_chat_link_is_a_short_excerpt() {
    let (_, link, stderr) =
        run(&["link", "public/examples/service-turns-bad.log", "--base", "https://logs.example/", "--chat"], b"");
    assert!(link.len() < 4000 && link.contains("&name=service-turns-bad.log&excerpt="), "{link}");
    assert!(stderr.contains("this is an excerpt"), "{stderr}");
}

#[test]
fn sharing_needs_an_address_a_site_and_a_valid_pattern() {
    assert_eq!(run(&["link", EXAMPLE, "--base", "logs.example"], b"").0, 2);
    let (code, _, stderr) = run(&["html", EXAMPLE, "--site", "src"], b"");
    assert!(code == 1 && stderr.contains("no built site in src"), "{stderr}");
    let (code, link, stderr) = run(&["link", EXAMPLE, "--base", "https://logs.example/", "--mask", "/(/"], b"");
    assert!(code == 1 && link.is_empty() && stderr.contains("cannot be used"), "{stderr}");
}

fn compare(tool: &str, other: &str) -> Value {
    let [good, other] = ["good", other].map(|run| format!("tests/runs/{tool}-{run}.log"));
    serde_json::from_str(&run(&["compare", "--json", &good, &other], b"").1).unwrap()
}

#[test]
fn two_healthy_runs_of_a_real_tool_do_not_differ() {
    for report in ["cargo", "unittest"].map(|tool| compare(tool, "good-again")) {
        assert!(["new", "gone", "shifted", "values"].iter().all(|list| report[list] == json!([])), "{report}");
        assert_eq!(report["parting"], Value::Null);
    }
}

#[test]
fn a_failing_run_of_a_real_tool_shows_what_changed() {
    let cargo = compare("cargo", "bad");
    assert_eq!(cargo["new"][0]["example"], "test tests::prices_a_basket ... FAILED");
    let test =
        cargo["sections"].as_array().unwrap().iter().find(|pair| pair["title"] == "tests::prices_a_basket").unwrap();
    assert_eq!([&test["good"]["status"], &test["bad"]["status"], &test["change"]], ["passed", "failed", "status"]);

    let unittest = compare("unittest", "bad");
    assert_eq!([&unittest["values"][0]["value"], &unittest["values"][1]["value"]], ["sqlite", "503"]);
    assert_eq!(
        [&unittest["shifted"][0]["good_count"], &unittest["shifted"][0]["count"], &unittest["parting"]["bad"][0]],
        [2, 30, 2]
    );
    assert_eq!(unittest["gone"][0]["template"], "The refund is settled");
}

#[test]
fn compare_prints_text_and_names_an_unreadable_run() {
    let (_, text, _) = run(&["compare", "tests/runs/unittest-good.log", "tests/runs/unittest-bad.log"], b"");
    assert!(text.contains("New values\n  line 2: postgres → sqlite"), "{text}");
    let (code, _, stderr) = run(&["compare", "no-such.log", EXAMPLE], b"");
    assert!(code == 1 && stderr.contains("cannot read no-such.log"), "{stderr}");
}

/// In the example's output, `…` stands for any text.
#[test]
fn the_example_in_the_crate_doc_runs() {
    let doc_lines = include_str!("../../src/cli/main.rs").lines().filter_map(|line| line.strip_prefix("//! "));
    let doc = doc_lines.collect::<Vec<_>>().join("\n");
    let (example, _) = doc.split_once("```console\n").unwrap().1.split_once("```").unwrap();
    let commands: Vec<&str> = example.split("$ logpleat ").skip(1).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let (arguments, expected) = command.split_once('\n').unwrap();
        let (code, out, _) = run(&arguments.split(' ').collect::<Vec<_>>(), b"");
        let rest = expected.trim_end().split('…').try_fold(out.as_str(), |rest, part| Some(rest.split_once(part)?.1));
        assert!(code == 0 && rest.is_some(), "logpleat {arguments} printed:\n{out}");
    }
}

#[test]
fn stats_prints_a_table_json_or_csv_and_explains_a_bad_query() {
    let log = b"level=info msg=a route=/rye took=1.5s\nlevel=info msg=a route=/rye took=500ms\nlevel=warn msg=a route==x took=2ms\n";
    let stats = |more: &[&str]| run(&[&["stats"], more, &["-"]].concat(), log);
    assert_eq!(stats(&["-warn | count, max(took) by route"]).1, "route  count  max(took)\n/rye       2      1.5 s\n");
    let report: Value = serde_json::from_str(&stats(&["--json", "count, sum(took) by level"]).1).unwrap();
    assert_eq!(
        [&report["columns"], &report["rows"]],
        [&json!(["level", "count", "sum(took)"]), &json!([["info", 2, 2000], ["warn", 1, 2]])]
    );
    assert_eq!(stats(&["--csv", "| count by route"]).1, "\"route\",\"count\"\n\"/rye\",2\n\"'=x\",1\n");
    let (code, _, error) = stats(&["| p95 by route"]);
    assert!(code == 2 && error.contains("Name a field"), "{error}");
}

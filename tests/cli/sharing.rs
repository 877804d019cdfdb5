//! The bug comment, masking on request, and `--fail-on`.

use super::{EXAMPLE, run};

const BASE: &str = "https://logs.example/";

#[test]
fn a_bug_comment_has_the_findings_and_a_link_within_its_limit() {
    for limit in [1500, 4000, 30_000] {
        let (code, comment, _) = run(&["summary", EXAMPLE, "--base", BASE, "--max-chars", &limit.to_string()], b"");
        assert_eq!(code, 0);
        assert!(comment.chars().count() <= limit, "{limit}: {}", comment.len());
        assert!(comment.contains("AttachingVolumes") && comment.contains("]: https://logs.example/#v=1&"), "{comment}");
    }
    let (code, out, message) = run(&["summary", EXAMPLE, "--base", BASE, "--max-chars", "40"], b"");
    assert_eq!((code, out.as_str(), message.lines().count()), (1, "", 1));
    assert!(
        run(&["summary", EXAMPLE, "--base", BASE, "--for", "jira"], b"")
            .1
            .contains("in logpleat|https://logs.example/#v=1&")
    );
}

#[test]
fn raw_outputs_are_masked_on_request_only() {
    let log = b"level=error msg=\"login as rye4Life failed\"\nlevel=info msg=retry password=rye4Life\n";
    for command in [&["lines"][..], &["summary", "--json"], &["stats", "| count by msg"]] {
        assert!(run(&[command, &["-"]].concat(), log).1.contains("rye4Life"), "{command:?}");
        let masked = run(&[command, &["--mask-secrets", "-"]].concat(), log).1;
        assert!(masked.contains("MASKED-1") && !masked.contains("rye4Life"), "{masked}");
    }
}

#[test]
fn fail_on_sets_the_exit_code_and_keeps_the_output() {
    let (code, out, _) = run(&["summary", "--fail-on", "problem", EXAMPLE], b"");
    assert_eq!((code, out), (3, run(&["summary", EXAMPLE], b"").1));
    assert_eq!(run(&["summary", "--fail-on", "problem", "-"], b"all is well\n").0, 0);
}

#[test]
fn json_escapes_what_a_terminal_would_obey() {
    let out = run(&["lines", "-"], "a \u{85}b \u{202e}c\n".as_bytes()).1;
    assert!(out.contains(r"a \u0085b \u202ec") && out.is_ascii(), "{out}");
}
